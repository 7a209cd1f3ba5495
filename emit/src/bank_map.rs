//! The bank map as a picture.
//!
//! Each block is a card, with its columns across and its rows down. Arrays that take the same rows
//! at different times lie in layers, which are drawn side by side.

use std::ops::Range;

use olympus_ir::memory::{BankPlan, Block, Piece, Tile};
use olympus_ir::xml::Element;
use olympus_mnemosyne::block_names;

use super::svg::{self, Area, CHARACTER, FAINT, PAPER, RULE, WIDTH};

const MARGIN: f64 = 12.0;
const LAYER_WIDTH: f64 = 72.0;
const LAYER_HEIGHT: f64 = 64.0;
const LAYER_GAP: f64 = 4.0;
const LINE: f64 = 14.0;
/// Layers beyond these start another line of their card.
const LAYERS_ABREAST: usize = 13;

/// The blocks of each plan, under its title.
pub fn picture(plans: &[(&str, &BankPlan)]) -> Element {
    coloured(plans, &|place, _| place)
}

/// The same, where `colour` numbers an array's colour from its place among all arrays and its name.
pub fn coloured(plans: &[(&str, &BankPlan)], colour: &dyn Fn(usize, &str) -> usize) -> Element {
    let key = "A box is a RAM block, with columns across and rows down. Where arrays take the same \
               rows at different times, the block is drawn several times under its name.";
    let mut page = Page {
        x: MARGIN,
        y: MARGIN + LINE,
        line_height: 0.0,
        colours: Vec::new(),
        items: Vec::new(),
    };
    page.items.push(svg::text(MARGIN, page.y - 4.0, key).attribute("fill", FAINT));
    let mut places = 0..;
    for (title, plan) in plans {
        let arrays = plan.problem.arrays.iter().zip(&mut places);
        page.colours =
            arrays.map(|(array, place)| svg::colour(colour(place, &array.name))).collect();
        page.heading(title);
        page.legend(plan);
        for (block, name) in plan.blocks.iter().zip(block_names(plan)) {
            page.card(plan, block, &name);
        }
    }
    page.new_line();
    svg::picture(WIDTH, page.y + MARGIN, "Bank map").children(page.items)
}

/// Things flow from left to right, and wrap.
struct Page {
    x: f64,
    y: f64,
    line_height: f64,
    /// Of the arrays of the plan being drawn.
    colours: Vec<String>,
    items: Vec<Element>,
}

impl Page {
    fn new_line(&mut self) {
        (self.x, self.y, self.line_height) = (MARGIN, self.y + self.line_height, 0.0);
    }

    fn place(&mut self, width: f64, height: f64) -> (f64, f64) {
        if self.x + width > WIDTH - MARGIN {
            self.new_line();
        }
        let corner = (self.x, self.y);
        self.x += width + 1.5 * MARGIN;
        self.line_height = self.line_height.max(height);
        corner
    }

    fn heading(&mut self, title: &str) {
        let (_, y) = self.place(WIDTH, 2.4 * LINE);
        self.items.push(
            svg::text(MARGIN, y + 1.7 * LINE, title)
                .attribute("font-size", 13)
                .attribute("font-weight", "bold"),
        );
    }

    fn legend(&mut self, plan: &BankPlan) {
        for (index, array) in plan.problem.arrays.iter().enumerate() {
            let label = format!("{} {}x{}", array.name, array.height, array.width);
            let (x, y) = self.place(LINE + label.len() as f64 * CHARACTER, 1.3 * LINE);
            let swatch = Area { x, y, width: 10.0, height: 10.0 };
            self.items.push(swatch.rectangle(&self.colours[index]));
            self.items.push(svg::text(x + LINE, y + 9.0, label));
        }
        self.new_line();
    }

    fn card(&mut self, plan: &BankPlan, block: &Block, name: &str) {
        let layers = layers(block);
        let columns = if block.shape.any_width { block.width() } else { block.shape.width };
        let shape = format!("{} {}x{columns}", block.shape.primitive, block.shape.depth);
        let (pitch, drop) = (LAYER_WIDTH + LAYER_GAP, LAYER_HEIGHT + LAYER_GAP);
        let width = (layers.len().min(LAYERS_ABREAST) as f64 * pitch)
            .max(shape.len().max(17) as f64 * CHARACTER);
        let height = 3.0 * LINE + layers.len().div_ceil(LAYERS_ABREAST) as f64 * drop;
        let (x, y) = self.place(width, height);
        let room = (width / CHARACTER) as usize;
        self.items.push(svg::text(x, y + LINE, svg::clipped(name, room)));
        self.items.push(svg::text(x, y + 2.0 * LINE - 2.0, shape).attribute("fill", FAINT));
        for (place, layer) in layers.iter().enumerate() {
            let frame = Area {
                x: x + (place % LAYERS_ABREAST) as f64 * pitch,
                y: y + 2.0 * LINE + 3.0 + (place / LAYERS_ABREAST) as f64 * drop,
                width: LAYER_WIDTH,
                height: LAYER_HEIGHT,
            };
            self.items.push(frame.rectangle(PAPER).attribute("stroke", RULE));
            for tile in layer {
                self.tile(plan, tile, frame, (columns, block.shape.depth));
            }
        }
    }

    fn tile(&mut self, plan: &BankPlan, tile: &Tile, frame: Area, (columns, depth): (u32, u64)) {
        let (across, down) = (frame.width / f64::from(columns), frame.height / depth as f64);
        let area = |columns: Range<u32>, rows: u64| Area {
            x: frame.x + f64::from(columns.start) * across,
            y: frame.y + tile.block_row as f64 * down,
            width: columns.len() as f64 * across,
            height: (rows as f64 * down).max(1.0),
        };
        for piece in &tile.pieces {
            let shape = area(piece.columns(), piece.rows.end - piece.rows.start);
            let rectangle = shape.rectangle(&self.colours[tile.array]);
            self.items.push(rectangle.child(svg::tooltip(describe(plan, tile, piece))));
        }
        let rows = tile.block_rows();
        self.items.extend(
            area(0..columns, rows.end - rows.start).label(&plan.problem.arrays[tile.array].name),
        );
    }
}

/// The tiles of `block`, in groups whose rows do not overlap.
fn layers(block: &Block) -> Vec<Vec<&Tile>> {
    let mut layers: Vec<Vec<&Tile>> = Vec::new();
    for tile in &block.tiles {
        let rows = tile.block_rows();
        let clear =
            |other: &&Tile| other.block_rows().end <= rows.start || rows.end <= other.block_row;
        match layers.iter_mut().find(|layer| layer.iter().all(clear)) {
            Some(layer) => layer.push(tile),
            None => layers.push(vec![tile]),
        }
    }
    layers
}

fn describe(plan: &BankPlan, tile: &Tile, piece: &Piece) -> String {
    let layout = &plan.layouts[tile.array];
    let mut text = plan.problem.arrays[tile.array].name.clone();
    if layout.replicas.len() > 1 {
        text += &format!(" copy {}", tile.replica);
    }
    if layout.banks > 1 {
        text += &format!(" bank {} of {}", piece.bank, layout.banks);
    }
    let (rows, bits) = (&piece.rows, &piece.bits);
    format!(
        "{text}: rows {}..{}, bits [{}:{}], from block row {}, column {}",
        rows.start,
        rows.end - 1,
        bits.end - 1,
        bits.start,
        tile.block_row,
        piece.column
    )
}
