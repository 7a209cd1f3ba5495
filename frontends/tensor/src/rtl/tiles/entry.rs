//! What is said of a tiled core: to the planner, and to its reader.

use std::collections::BTreeMap;

use olympus_ip_library::figures::tile::{tile_axis, tile_bursts, tile_writer};
use olympus_ir::text::{counted, grouped, table};
use olympus_ir::{Bits, Resources};
use serde_json::{Value, json};

use super::movers::place_bits;
use crate::design::{Pass, Tiled};
use crate::program::{Program, Role, index_name, product};
use crate::rtl::entry::{array, short_name};

/// `far_names` are those of the arrays in the card's memory, and `names` those of the design's.
pub fn describe(
    tiled: &Tiled,
    far_names: &[String],
    names: &[String],
    ranges: &[[f64; 2]],
) -> Value {
    let (whole, design) = (&tiled.whole, &tiled.design);
    let pointer = |place: usize| {
        let (own, name) = (&whole.arrays[place], &far_names[place]);
        let mut entry = json!({
            "name": name,
            "bundle": name,
            "length": product(&own.shape),
            "role": crate::rtl::entry::role(whole, place),
            "type": design.format.name(),
            "width": design.format.bits(),
        });
        match own.role {
            Role::Input | Role::Constant => entry["range"] = json!(ranges[place]),
            // Only the host makes buffers in the card's memory.
            Role::Temporary | Role::Output => entry["role"] = "out".into(),
        }
        entry
    };
    let buffers = super::buffers(tiled).map(|own| array(design, own, &names[own], ranges));
    let movers: Resources = tiled.passes.iter().map(|pass| movers_cost(tiled, pass)).sum();
    let on_chip = |array: usize| design.program.arrays[array].role == Role::Temporary;
    json!({
        "latency": tiled.cycles(),
        "resources": design.resources_addressing(on_chip) + movers,
        "arrays": whole.listed_arrays().into_iter().map(pointer).chain(buffers).collect::<Value>(),
        "design": {
            "summary": summary(tiled),
            "multipliers": design.multipliers(),
            "multiplications": tiled.multiplications(),
        },
    })
}

/// How often each array crosses the bus in a job.
pub fn trips(tiled: &Tiled, far_names: &[String]) -> BTreeMap<String, u64> {
    let mut trips = BTreeMap::<String, f64>::new();
    for pass in &tiled.passes {
        for (_, window) in pass.movers() {
            let all = product(&tiled.whole.arrays[window.array].shape) as f64;
            let moved = window.times(&pass.cuts) as f64 * window.elements() as f64;
            *trips.entry(far_names[window.array].clone()).or_default() += moved / all;
        }
    }
    trips.into_iter().map(|(name, trips)| (name, trips.round() as u64)).collect()
}

fn movers_cost(tiled: &Tiled, pass: &Pass) -> Resources {
    let word = |array: usize| tiled.lanes[array] * u64::from(tiled.design.format.bits());
    let each = pass.movers().map(|(_, window)| {
        let axis = tile_axis::cost(Bits(place_bits(window, &pass.cuts)));
        let data = Resources::logic(0, word(window.array));
        axis * window.placed_axes() as u64 + tile_bursts::COST + data
    });
    each.sum::<Resources>() + tile_writer::cost(Bits(word(pass.store.array) as u32))
}

fn summary(tiled: &Tiled) -> String {
    format!(
        "{} tiled through the card's memory, in {}; about {} cycles a job; {}",
        counted(tiled.passes.len() as u64, "step"),
        short_name(tiled.design.format),
        grouped(tiled.cycles()),
        counted(tiled.design.multipliers(), "multiplier"),
    )
}

/// The comment at the head of the module.
pub fn header(tiled: &Tiled, far_names: &[String], origin: &str) -> String {
    let mut rows = vec![["pass", "tiles", "each of", "at once", ""].map(String::from).to_vec()];
    for (number, (pass, step)) in (1..).zip(tiled.passes.iter().zip(&tiled.whole.steps)) {
        let spelled = |counts: &[u64]| {
            let several = counts.iter().enumerate().filter(|(_, count)| **count > 1);
            let each = several.map(|(index, count)| format!("{count} {}", index_name(index)));
            each.collect::<Vec<_>>().join(" x ")
        };
        let computing = pass.computing_step();
        rows.push(vec![
            grouped(number),
            grouped(pass.tiles()),
            spelled(&tiled.design.program.steps[computing].extents),
            spelled(&tiled.design.stages[computing].unroll.factors),
            Program::spell(step, far_names),
        ]);
    }
    format!(
        "Generated from {origin}: {}.\n\n{}\n\
         For each tile, a pass loads the operands that have moved, computes, and stores the result.",
        summary(tiled),
        table("  ", &rows),
    )
}
