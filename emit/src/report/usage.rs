//! The share of each SLR that each kernel takes.

use olympus_ir::plan::{KernelPlan, Plan};
use olympus_ir::text::grouped;
use olympus_ir::xml::Element;
use olympus_ir::{Resource, Resources};

use super::Part;
use crate::svg::{self, Area, INK, PAPER, RULE, WIDTH};

const BARS: Area = Area { x: 130.0, y: 0.0, width: 680.0, height: 14.0 };
const ROW: f64 = 20.0;

pub fn parts(plan: &Plan) -> Vec<Part> {
    let key = "Each bar is what the shell leaves free. Kernels have the colours of the block diagram, \
               grey is the rest of the interconnect, and the black mark is the ceiling.";
    vec![Part::Text(key.into()), Part::Picture(bars(plan))]
}

fn bars(plan: &Plan) -> Element {
    let ceilings = plan.system.ceilings(&plan.board);
    let (mut items, mut y) = (Vec::new(), 4.0);
    for (slr, available) in plan.board.slrs.iter().enumerate() {
        let of_kernel = |kernel: &KernelPlan| -> Resources {
            let units = kernel.units.iter().filter(|unit| unit.slr == slr);
            units.map(|unit| kernel.designs[unit.design].cost_on(&plan.board)).sum()
        };
        let (used, shares): (_, Vec<Resources>) =
            (plan.used_in(slr), plan.kernels.iter().map(of_kernel).collect());
        items.push(svg::text(0.0, y + 11.0, format!("SLR{slr}")).attribute("font-weight", "bold"));
        for resource in Resource::ALL.into_iter().filter(|&resource| available[resource] > 0) {
            let share = |amount: u64| amount as f64 / available[resource] as f64;
            let stretch = |from: u64, amount: u64| Area {
                x: BARS.x + BARS.width * share(from),
                y,
                width: BARS.width * share(amount),
                ..BARS
            };
            items.push(svg::text(60.0, y + 11.0, resource));
            items.extend([
                stretch(0, available[resource]).rectangle(PAPER),
                stretch(0, used[resource]).rectangle(RULE),
            ]);
            let mut from = 0;
            for (number, (kernel, taken)) in plan
                .system
                .kernels
                .iter()
                .zip(&shares)
                .enumerate()
                .filter(|(_, (_, taken))| taken[resource] > 0)
            {
                let (area, tip) = (
                    stretch(from, taken[resource]),
                    format!("{}: {}", kernel.name, grouped(taken[resource])),
                );
                items.push(area.rectangle(&svg::colour(number)).child(svg::tooltip(tip)));
                items.extend(area.label(&kernel.name));
                from += taken[resource];
            }
            items.push(Area { width: 2.0, ..stretch(ceilings[slr][resource], 0) }.rectangle(INK));
            let figures = format!(
                "{:.0}%: {} of {}",
                100.0 * share(used[resource]),
                grouped(used[resource]),
                grouped(available[resource])
            );
            items.push(svg::text(BARS.x + BARS.width + 12.0, y + 11.0, figures));
            y += ROW;
        }
        y += ROW / 2.0;
    }
    svg::picture(WIDTH, y, "Use per SLR").children(items)
}
