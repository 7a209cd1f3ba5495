//! Combines schemes of ports, arrangements of slabs and covers into the layouts of an array.

use std::collections::BTreeSet;
use std::rc::Rc;

use olympus_ir::Diagnostic;
use olympus_ir::memory::{MemoryArray, RamKind, RamShape};

use super::ports::{self, Scheme, Wiring};
use super::slab::{self, Slab};
use super::tiling::{Strip, Tiler, tile_rows};
use super::{Layout, Region, TileClass, covers, tile_logic};
use crate::catalogue::{Catalogue, Cost, ShapeSet};
use crate::check::{MAX_BLOCKS, array_error};

/// The most ways that folding may give a read multiplexer. More cost more than a block is worth.
const MAX_FOLDED_WAYS: u64 = 32;
/// How many layouts of one array the heuristic chooses among, and how many the exact search does.
const MAX_LAYOUTS: usize = 8;
const MAX_EXACT_LAYOUTS: usize = 256;

/// Which layouts are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The cheapest, for an array that shares no block.
    Alone,
    /// A few cheap ones that suit different neighbours.
    Shared,
    /// Those, and one for neighbours that take other rows of the same ports.
    Stacked,
    /// All with at most so many tiles.
    Every(usize),
}

#[derive(Debug)]
pub struct Cutter<'a> {
    catalogue: &'a Catalogue<'a>,
    tiler: Tiler<'a>,
    /// The sizes of write enable that the catalogue has.
    bytes: Vec<u32>,
    max_read_ways: u64,
}

/// An array to cut in one scheme and arrangement, and the shapes that may hold it.
#[derive(Clone, Copy)]
struct Subject<'a> {
    number: usize,
    array: &'a MemoryArray,
    shapes: ShapeSet,
    scheme: &'a Scheme,
    slabs: &'a [Slab],
}

impl Subject<'_> {
    fn banks(&self) -> u64 {
        self.scheme.layout.banks.into()
    }

    fn rows(&self) -> u64 {
        self.array.height.div_ceil(self.banks())
    }
}

/// One slab of one replica.
struct Rectangle {
    replica: usize,
    slab: usize,
    shapes: ShapeSet,
}

/// The strips of each rectangle of a subject.
type Covers = Vec<Rc<[Strip]>>;

fn tile_count(covers: &[Rc<[Strip]>]) -> u64 {
    covers.iter().flat_map(|strips| strips.iter()).map(Strip::count).sum()
}

impl<'a> Cutter<'a> {
    pub fn new(catalogue: &'a Catalogue<'a>, max_read_ways: u64) -> Self {
        let bytes: BTreeSet<u32> = (0..catalogue.len()).filter_map(|s| catalogue[s].byte).collect();
        let (tiler, bytes) = (Tiler::new(catalogue), bytes.into_iter().collect());
        Self { catalogue, tiler, bytes, max_read_ways }
    }

    /// The layouts of `array`, the cheapest alone first. There is at least one.
    pub fn layouts(
        &mut self,
        number: usize,
        array: &MemoryArray,
        choice: Choice,
    ) -> Result<Vec<Layout>, Diagnostic> {
        let needs_old_data = array.needs_old_data();
        // A double block never saves anything over its halves, and is harder to share.
        let shapes = self.catalogue.those(|shape| {
            (shape.initialisable || array.initial.is_none())
                && (shape.reads_old_data || shape.kind == RamKind::Macro || !needs_old_data)
                && (choice == Choice::Alone || shape.cost.bram18 <= 1)
        });
        let (mut layouts, mut too_large) = (Vec::<Layout>::new(), false);
        for scheme in &ports::schemes(array) {
            for slabs in &slab::arrangements(array, scheme.layout.banks, &self.bytes) {
                let subject = Subject { number, array, shapes, scheme, slabs };
                let rectangles = self.rectangles(subject);
                for covers in self.covers(subject, &rectangles, choice) {
                    if tile_count(&covers) > MAX_BLOCKS {
                        too_large = true;
                        continue;
                    }
                    let new = self.layout(subject, &rectangles, &covers);
                    if !layouts.iter().any(|old| old.is_like(&new)) {
                        layouts.push(new);
                    }
                }
            }
        }
        layouts.sort_by_cached_key(|layout| (needs_table(layout), layout.cost_alone()));
        let best = layouts.first().ok_or_else(|| refusal(self.catalogue, array, too_large))?;
        let (table, (ceiling, most)) = (
            needs_table(best),
            match choice {
                Choice::Alone => (i64::MAX, 1),
                Choice::Shared | Choice::Stacked => (2 * best.cost_alone().ram, MAX_LAYOUTS),
                Choice::Every(_) => (i64::MAX, MAX_EXACT_LAYOUTS),
            },
        );
        layouts.retain(|other| needs_table(other) == table && other.cost_alone().ram <= ceiling);
        layouts.truncate(most);
        Ok(layouts)
    }

    fn rectangles(&self, subject: Subject) -> Vec<Rectangle> {
        let mut rectangles = Vec::new();
        for (replica, wirings) in subject.scheme.wirings.iter().enumerate() {
            let wired = self.catalogue.those(|shape| wirings.iter().any(|w| w.suits(shape)));
            for (slab, Slab { byte, .. }) in subject.slabs.iter().enumerate() {
                let masked = self.catalogue.those(|shape| byte.is_none() || shape.byte == *byte);
                rectangles.push(Rectangle {
                    replica,
                    slab,
                    shapes: subject.shapes & wired & masked,
                });
            }
        }
        rectangles
    }

    fn covers(
        &mut self,
        subject: Subject,
        rectangles: &[Rectangle],
        choice: Choice,
    ) -> Vec<Covers> {
        let (rows, width) = (subject.rows(), |own: &Rectangle| subject.slabs[own.slab].width);
        let deep: Vec<_> =
            rectangles.iter().map(|own| self.deep_enough(own.shapes, subject)).collect();
        let palettes = match choice {
            Choice::Alone => vec![ShapeSet::ANY],
            _ => self.palettes(choice != Choice::Shared),
        };
        let mut cheapest = |palette| -> Option<Covers> {
            let cover = |(own, &shapes)| self.tiler.cover(shapes & palette, rows, width(own));
            rectangles.iter().zip(&deep).map(cover).map(|strips| strips.map(Rc::from)).collect()
        };
        let mut found: Vec<Covers> = palettes.into_iter().filter_map(&mut cheapest).collect();
        found.dedup();
        let Choice::Every(tiles) = choice else { return found };

        let mut products = vec![Covers::new()];
        for (own, shapes) in rectangles.iter().zip(&deep).take(tiles + 1) {
            let each =
                covers::all(shapes.iter().map(|s| &self.catalogue[s]), rows, width(own), tiles);
            let longer = |(start, strips): (&Covers, &Vec<Strip>)| {
                [&start[..], &[strips[..].into()]].concat()
            };
            let pairs =
                products.iter().flat_map(|start| each.iter().map(move |last| (start, last)));
            products =
                pairs.map(longer).filter(|covers| tile_count(covers) <= tiles as u64).collect();
            products.sort_by_cached_key(|covers| tile_count(covers));
            products.truncate(MAX_EXACT_LAYOUTS);
        }
        [found, products].concat()
    }

    /// Sets of shapes to tile with. The cheapest tiling alone is not always the best to share:
    /// tiles cut for byte-wide shapes fit the most blocks, the shallowest shapes leave the smallest
    /// remainder to stack, and a neighbour may use another kind.
    fn palettes(&self, may_stack: bool) -> Vec<ShapeSet> {
        let with_bytes = self.catalogue.those(|shape| shape.byte.is_some());
        let mut palettes = vec![ShapeSet::ANY, with_bytes];
        let shallowest = with_bytes.iter().map(|shape| self.catalogue[shape].depth).min();
        let shallow = with_bytes & self.catalogue.those(|shape| Some(shape.depth) == shallowest);
        palettes.extend(may_stack.then_some(shallow));
        for kind in [RamKind::Block, RamKind::Ultra, RamKind::Lut] {
            let palette = self.catalogue.those(|shape| shape.kind == kind);
            if (1..self.catalogue.len()).contains(&(palette.len() as usize)) {
                palettes.push(palette);
            }
        }
        palettes
    }

    /// Those of `shapes` that keep the read multiplexer within its limit, or else the deepest.
    fn deep_enough(&self, shapes: ShapeSet, subject: Subject) -> ShapeSet {
        let rows = subject.rows();
        let ways = |shape: &RamShape| subject.banks() * rows.div_ceil(tile_rows(shape.depth, rows));
        let fewest = shapes.iter().map(|shape| ways(&self.catalogue[shape])).min().unwrap_or(0);
        shapes & self.catalogue.those(|shape| ways(shape) <= self.max_read_ways.max(fewest))
    }

    fn layout(&self, subject: Subject, rectangles: &[Rectangle], covers: &Covers) -> Layout {
        let mut classes = Vec::new();
        let copies = subject.scheme.wirings.len() as u64;
        let bits_per_tile =
            subject.array.width.div_ceil((tile_count(covers) / copies.max(1)).max(1) as u32);
        for (&Rectangle { replica, slab, shapes }, strips) in rectangles.iter().zip(covers) {
            let wirings = &subject.scheme.wirings[replica];
            for strip in strips.iter() {
                let ways =
                    subject.banks() * subject.rows().div_ceil(strip.tile_rows.next_power_of_two());
                let folds = (self.max_read_ways.min(MAX_FOLDED_WAYS) / ways).max(1);
                for rows in strip.tiles() {
                    let class = TileClass {
                        array: subject.number,
                        replica,
                        rows: rows.end - rows.start,
                        width: strip.columns.end - strip.columns.start,
                        bits_per_tile,
                        byte: subject.slabs[slab].byte,
                        wirings: wirings.clone(),
                        single_port: wirings.iter().any(Wiring::is_single_port),
                        max_fold: 1 << folds.ilog2(),
                        shapes,
                        cost_alone: Cost::default(),
                        members: vec![Region { slab, rows, columns: strip.columns.clone() }],
                    };
                    self.classify(&mut classes, class);
                }
            }
        }
        classes.sort_by_key(|class: &TileClass| class.shapes.len());
        Layout { structure: subject.scheme.layout.clone(), slabs: subject.slabs.to_vec(), classes }
    }

    /// Adds the tile of `new` to its like among `classes`, or else completes and adds the class.
    fn classify(&self, classes: &mut Vec<TileClass>, mut new: TileClass) {
        let key = |class: &TileClass| (class.replica, class.rows, class.width, class.max_fold);
        if let Some(like) = classes.iter_mut().find(|class| key(class) == key(&new)) {
            like.members.append(&mut new.members);
            return;
        }
        let holds = |shape: &RamShape| new.folds().any(|f| new.folded_span(shape, f).is_some());
        new.shapes = new.shapes & self.catalogue.those(holds);
        let prices = new.shapes.iter().map(|shape| self.catalogue.price(shape, new.width));
        new.cost_alone = Cost { ram: prices.min().unwrap_or(0), logic: tile_logic(new.width) };
        classes.push(new);
    }
}

fn needs_table(layout: &Layout) -> bool {
    layout.structure.writer_groups().len() > 1
}

fn refusal(catalogue: &Catalogue, array: &MemoryArray, too_large: bool) -> Diagnostic {
    let undefined = catalogue.those(|shape| !shape.reads_old_data && shape.kind != RamKind::Macro);
    let (code, fault, help) = if too_large {
        let fault = format!("needs more than the limit of {MAX_BLOCKS} blocks");
        ("array-too-large", fault, "allow a larger kind of RAM, or keep it in external memory")
    } else if ports::schemes(array).is_empty() {
        let fault = "has more writers at once than a block has ports, with lanes".into();
        ("too-many-writers", fault, "make the writes linear")
    } else if array.initial.is_some() {
        let fault = "fits no allowed RAM that can have initial contents".into();
        ("no-suitable-ram", fault, "allow block RAM, or write the contents through a port")
    } else if array.needs_old_data() && undefined.len() > 0 {
        let fault = "fits no allowed RAM that defines a read of a word while it is written".into();
        let help = "allow block RAM; or, if no such data is used, say `read_during_write: unused`";
        ("no-suitable-ram", fault, help)
    } else {
        let fault = "is accessed in more ways at once than the allowed RAMs have ports".into();
        ("no-suitable-ram", fault, "allow a dual-port RAM, or say which ports never coincide")
    };
    array_error(array, code, &fault, help)
}
