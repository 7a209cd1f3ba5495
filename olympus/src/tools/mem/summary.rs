//! What `olympus mem` prints for people.

use std::collections::BTreeSet;
use std::path::PathBuf;

use olympus_emit::memory::{Memories, primitives};
use olympus_ir::memory::{BankPlan, MemoryArray};
use olympus_ir::text::{counted, grouped, table};

const MOST_LISTED: usize = 12;

pub fn summary(memories: &Memories, verbosity: u32, written: &[PathBuf]) -> String {
    let subsystem = memories.subsystem;
    let (arrays, units) = (subsystem.design.problem.arrays.len() as u64, &subsystem.units);
    let mut text = format!(
        "{}: {} in {}, on {}\n\n",
        subsystem.design.top(),
        counted(arrays, "array"),
        counted(units.len() as u64, "unit"),
        memories.library.technology.name
    );
    if verbosity > 0 {
        text.extend(
            units.iter().map(|unit| {
                format!("{}\n{}\n", unit.name, olympus_mnemosyne::bank_map(&unit.plan))
            }),
        );
    } else if units.len() <= MOST_LISTED {
        let rows: Vec<_> =
            units.iter().map(|unit| vec![unit.name.clone(), ram([&unit.plan])]).collect();
        text += &format!("{}\n", table("  ", &rows));
    }
    text += &table("  ", &totals(memories));
    text.push('\n');
    text.extend(written.iter().map(|path| format!("Wrote {}\n", path.display())));
    text
}

fn totals(memories: &Memories) -> Vec<Vec<String>> {
    let subsystem = memories.subsystem;
    let (used, bound) = (subsystem.resources(), subsystem.lower_bound_bram18);
    let row = |name: &str, value: String| vec![name.to_owned(), value];
    let mut rows = vec![row("RAM", ram(subsystem.units.iter().map(|unit| &unit.plan)))];
    if subsystem.area() > 0.0 {
        rows.push(row("area", format!("{:.1}", subsystem.area())));
    } else if subsystem.optimal {
        rows.push(row("BRAM18", format!("{}, proved the least", grouped(used.bram18))));
    } else {
        let (used, bound) = (grouped(used.bram18), grouped(bound));
        rows.push(row("BRAM18", format!("{used}; block RAM alone takes at least {bound}")));
    }
    let (luts, flip_flops) =
        (counted(used.lut - subsystem.lutram(), "LUT"), counted(used.ff, "flip-flop"));
    rows.push(row("logic", format!("an estimated {luts} and {flip_flops}")));
    rows.extend(masks(memories).map(|groups| row("WEM", groups)));
    rows
}

/// The groups of bits that the write masks are obeyed in, if anything is written.
fn masks(memories: &Memories) -> Option<String> {
    let written =
        memories.subsystem.design.problem.arrays.iter().filter(|array| array.is_written());
    let group = |array: &MemoryArray| {
        array.ports.iter().find_map(|port| port.mask_bits).filter(|&bits| bits < array.width)
    };
    let groups: BTreeSet<Option<u32>> = written.map(group).collect();
    let describe = |group: &Option<u32>| match group {
        None => "whole words".to_owned(),
        Some(1) => "single bits".to_owned(),
        Some(bits) => format!("groups of {bits} bits"),
    };
    let groups: Vec<String> = groups.iter().map(describe).collect();
    (!groups.is_empty()).then(|| format!("writes {}; see --mask-bits", groups.join(" or ")))
}

fn ram<'a>(plans: impl IntoIterator<Item = &'a BankPlan> + Clone) -> String {
    let counts = primitives(plans.clone()).into_iter();
    let mut parts: Vec<String> =
        counts.map(|(name, count)| format!("{} {name}", grouped(count))).collect();
    let lutram: u64 = plans.into_iter().map(|plan| plan.lutram).sum();
    parts.extend((lutram > 0).then(|| format!("{} as memory", counted(lutram, "LUT"))));
    if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
}
