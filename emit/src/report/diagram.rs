//! Block diagrams: the units on the card, and the inside of each design.

use std::ops::Range;

use olympus_ir::memory::BankPlan;
use olympus_ir::plan::{KernelPlan, Plan, SizedKernel, Unit, UnitDesign};
use olympus_ir::system::Role;
use olympus_ir::text::counted;
use olympus_ir::xml::Element;

use super::Part;
use crate::svg::{self, Area, FAINT, PAPER, RULE, WIDTH};

const GAP: f64 = 10.0;
const BOX_HEIGHT: f64 = 44.0;
const UNITS_ABREAST: usize = 4;
const BUS: &str = "#e4e7eb";
const MEMORY: &str = "#fce8b2";

pub fn parts(plan: &Plan) -> Vec<Part> {
    let mut parts = vec![Part::Picture(card(plan))];
    for (number, (kernel, planned)) in plan.kernels().enumerate() {
        for design in &planned.designs {
            parts.push(Part::Heading(format!("Inside {}", design.top)));
            parts.push(Part::Picture(unit(kernel, design, &svg::colour(number))));
        }
    }
    parts
}

/// A box with one line of text, or two.
fn block(area: Area, fill: &str, lines: &[&str]) -> Vec<Element> {
    let frame = area.rectangle(fill).attribute("stroke", RULE).attribute("rx", 3);
    let top = area.y + (area.height - 14.0 * lines.len() as f64) / 2.0;
    let labels = (0..).zip(lines).filter_map(|(row, line)| {
        Area { y: top + 14.0 * f64::from(row), height: 14.0, ..area }.label(line)
    });
    std::iter::once(frame.child(svg::tooltip(lines.join("; ")))).chain(labels).collect()
}

/// The host and the shell on the left, the units by SLR in the middle, and the memories on the right.
fn card(plan: &Plan) -> Element {
    let (left, width) = (140.0, WIDTH - 300.0);
    let pitch = (width - GAP) / UNITS_ABREAST as f64;
    let (mut items, mut y) = (Vec::new(), GAP);
    for slr in 0..plan.board.slrs.len() {
        let units: Vec<(usize, &KernelPlan, &Unit)> = (plan.kernels.iter().enumerate())
            .flat_map(|(number, kernel)| {
                kernel.units.iter().map(move |unit| (number, kernel, unit))
            })
            .filter(|(_, _, unit)| unit.slr == slr)
            .collect();
        let height =
            24.0 + units.len().div_ceil(UNITS_ABREAST).max(1) as f64 * (BOX_HEIGHT + 14.0 + GAP);
        items.push(Area { x: left, y, width, height }.rectangle(PAPER).attribute("stroke", RULE));
        items.push(svg::text(left + GAP, y + 16.0, format!("SLR{slr}")).attribute("fill", FAINT));
        for (place, &(number, kernel, unit)) in units.iter().enumerate() {
            let area = Area {
                x: left + GAP + (place % UNITS_ABREAST) as f64 * pitch,
                y: y + 24.0 + (place / UNITS_ABREAST) as f64 * (BOX_HEIGHT + 14.0 + GAP),
                width: pitch - GAP,
                height: BOX_HEIGHT + 14.0,
            };
            let design = &kernel.designs[unit.design];
            let counts = format!(
                "{}, {}",
                counted(design.cores.into(), "core"),
                counted(design.buffer_sets.into(), "set")
            );
            let channels = unit
                .channels
                .iter()
                .map(|to| format!("{}[{}]", plan.board.memories[to.memory].name, to.index));
            items.extend(block(
                area,
                &svg::colour(number),
                &[&unit.instance, &counts, &channels.collect::<Vec<_>>().join(" ")],
            ));
        }
        if !units.is_empty() {
            items.extend(svg::arrow(
                (left - 30.0, y + height / 2.0),
                (left, y + height / 2.0),
                false,
            ));
            items.extend(svg::arrow(
                (left + width, y + height / 2.0),
                (left + width + 30.0, y + height / 2.0),
                true,
            ));
        }
        y += height + GAP;
    }
    let side = Area { x: 1.0, y: GAP, width: left - 31.0, height: y - 2.0 * GAP };
    items.extend(block(side, BUS, &["host and shell", "AXI4-Lite"]));
    let mut memories = Vec::new();
    for (number, memory) in plan.board.memories.iter().enumerate() {
        let used = plan.channels().iter().filter(|channel| channel.memory == number).count();
        memories.extend([memory.name.clone(), format!("{used} of {} channels", memory.channels)]);
    }
    let memories: Vec<&str> = memories.iter().map(String::as_str).collect();
    items.extend(block(Area { x: left + width + 30.0, width: 129.0, ..side }, MEMORY, &memories));
    svg::picture(WIDTH, y, "The units on the card").children(items)
}

/// From left to right: masters, a mover for each host buffer, buffer sets, the crossbar, and cores.
fn unit(kernel: &SizedKernel, design: &UnitDesign, core_colour: &str) -> Element {
    let buffers = kernel.host_buffers();
    let mut order: Vec<usize> = (0..buffers.len()).collect();
    let goes_to_cores = |&index: &usize| {
        buffers[index].role == Role::Const || kernel.stream_of(&buffers[index].name).is_some()
    };
    order.sort_by_key(|index| (!goes_to_cores(index), design.transfers[*index].master));
    let direct = order.iter().filter(|index| goes_to_cores(index)).count();
    let pitch = BOX_HEIGHT + GAP;
    let rows = order
        .len()
        .max(direct + usize::from(kernel.is_scheduled()))
        .max(design.masters.len())
        .max(2);
    let column = |x: f64, width: f64, rows: Range<usize>| Area {
        x,
        y: GAP + rows.start as f64 * pitch,
        width,
        height: rows.len() as f64 * pitch - GAP,
    };
    let middle = |row: usize| GAP + row as f64 * pitch + BOX_HEIGHT / 2.0;
    let master_pitch = rows as f64 * pitch / design.masters.len().max(1) as f64;
    let mut items = Vec::new();
    for (number, master) in design.masters.iter().enumerate() {
        let area = Area {
            x: 1.0,
            y: GAP + number as f64 * master_pitch,
            width: 169.0,
            height: master_pitch - GAP,
        };
        items.extend(block(
            area,
            BUS,
            &[
                &master.name,
                &format!("{} bits, bursts of {}", master.data_bits, master.burst_beats),
            ],
        ));
    }
    for (row, &index) in order.iter().enumerate() {
        let (buffer, transfer) = (&buffers[index], &design.transfers[index]);
        let title = format!("{} {}x{}", buffer.name, buffer.elements, buffer.element.width);
        let detail =
            format!("FIFO of {}, {}", transfer.fifo_beats, counted(transfer.lanes.into(), "lane"));
        items.extend(block(column(240.0, 200.0, row..row + 1), PAPER, &[&title, &detail]));
        let (top, bottom) = (
            GAP + transfer.master as f64 * master_pitch,
            (transfer.master + 1) as f64 * master_pitch,
        );
        let on_master = (170.0, middle(row).clamp(top + GAP, bottom - GAP));
        let inside = (if row < direct { 880.0 } else { 500.0 }, middle(row));
        for (outer, inner) in [(on_master, (240.0, middle(row))), ((440.0, middle(row)), inside)] {
            let (from, to) = if buffer.role.is_loaded() { (outer, inner) } else { (inner, outer) };
            items.extend(svg::arrow(from, to, buffer.role == Role::Inout));
        }
    }
    let ram = |plan: &BankPlan| {
        super::memories::ram(plan).map(|ram| format!("{ram} each")).unwrap_or_default()
    };
    if kernel.is_scheduled() {
        let sets = counted(design.buffer_sets.into(), "buffer set");
        let ranges =
            super::memories::ram(&design.memories.ranges).map(|ram| format!("{ram} for each core"));
        items.extend(block(
            column(500.0, 200.0, direct..rows),
            MEMORY,
            &[&sets, &ram(&design.memories.per_set), &ranges.unwrap_or_default()],
        ));
        items.extend(block(column(745.0, 90.0, direct..rows), BUS, &["crossbar"]));
        let y = (middle(direct) + middle(rows - 1)) / 2.0;
        items.extend(
            [700.0, 835.0].into_iter().flat_map(|x| svg::arrow((x, y), (x + 45.0, y), true)),
        );
    }
    let cores = counted(design.cores.into(), "core");
    items.extend(block(
        column(880.0, WIDTH - 881.0, 0..rows),
        core_colour,
        &[&cores, kernel.copied_name(), &ram(&design.memories.per_core)],
    ));
    svg::picture(WIDTH, rows as f64 * pitch + GAP, &format!("Inside {}", design.top))
        .children(items)
}
