//! What is said of a core: to the planner, in the words of the system file, and to its reader.

use olympus_ir::text::{counted, grouped, table};
use serde_json::{Value, json};

use crate::design::Design;
use crate::format::Format;
use crate::program::{Program, Role, index_name};

pub fn describe(design: &Design, names: &[String], ranges: &[[f64; 2]]) -> Value {
    let (program, schedule) = (&design.program, &design.schedule);
    let arrays = program.listed_arrays();
    let lifetimes: Vec<_> =
        arrays.iter().map(|&own| design.lifetime(own).filter(|_| !schedule.overlaps())).collect();
    let pairs = (0..arrays.len()).flat_map(|a| (0..arrays.len()).map(move |b| (a, b)));
    let edges = pairs.filter_map(|(a, b)| {
        let is_apart = lifetimes[a].as_ref()?.end <= lifetimes[b].as_ref()?.start;
        is_apart
            .then(|| json!({"compatibility": [names[arrays[a]], names[arrays[b]]], "type": "a"}))
    });
    json!({
        "latency": schedule.latency,
        "interval": schedule.interval.min(schedule.latency),
        "resources": design.resources(),
        "arrays": arrays.iter().map(|&own| array(design, own, &names[own], ranges)).collect::<Value>(),
        "edges": edges.collect::<Value>(),
        "design": {
            "summary": summary(design),
            "multipliers": design.multipliers(),
            "multiplications": design.multiplications(),
        },
    })
}

/// The word of the system file for it.
pub fn role(program: &Program, array: usize) -> &'static str {
    let is_replaced =
        (0..program.arrays.len()).any(|other| program.replaced_by(other) == Some(array));
    match program.arrays[array].role {
        Role::Input if is_replaced => "inout",
        Role::Input => "in",
        Role::Constant => "const",
        Role::Output => "out",
        Role::Temporary => "temp",
    }
}

pub fn array(design: &Design, array: usize, name: &str, ranges: &[[f64; 2]]) -> Value {
    let (program, slots) = (&design.program, design.schedule.slots[array]);
    let (own, role) = (&program.arrays[array], role(program, array));
    let outer = Vec::from_iter((slots > 1 || own.shape.is_empty()).then_some(slots));
    let split = design.banks[array].iter().zip(outer.len() + 1..).filter(|(banks, _)| **banks > 1);
    let split: Vec<_> =
        split.map(|(banks, dim)| json!({"kind": "cyclic", "dim": dim, "factor": banks})).collect();
    let shape = [&outer[..], &own.shape].concat();
    let mut entry =
        json!({"name": name, "shape": shape, "role": role, "type": design.format.name()});
    if !split.is_empty() {
        entry["partition"] = split.into();
    }
    if own.role == Role::Output {
        entry["full"] = true.into();
        return entry;
    } else if own.role != Role::Temporary {
        entry["range"] = json!(ranges[array]);
    }
    entry["read_latency"] = 2.into();
    entry["read_stages"] = "free".into();
    // A later call may write an invariant value again while an earlier one reads it.
    if own.role != Role::Temporary || !design.schedule.overlaps() || !design.is_invariant(array) {
        entry["read_during_write"] = "unused".into();
    }
    entry
}

fn summary(design: &Design) -> String {
    let (multipliers, schedule) = (design.multipliers(), &design.schedule);
    let steps = counted(design.stages.len() as u64, "step");
    let manner = match design.engine {
        Some(_) => " that share their arithmetic",
        None if design.stages.len() > 1 => " side by side",
        None => "",
    };
    let busy = match multipliers * schedule.interval {
        0 => String::new(),
        all => format!(", {} % busy", 100 * u128::from(design.multiplications()) / u128::from(all)),
    };
    let (cycles, multipliers) = (grouped(schedule.interval), counted(multipliers, "multiplier"));
    format!(
        "{steps}{manner}, in {}; {cycles} cycles a job; {multipliers}{busy}",
        short_name(design.format)
    )
}

pub fn short_name(format: Format) -> String {
    match format {
        Format::Fixed(fixed) => format!("ap_fixed<{},{}>", fixed.bits, fixed.whole_bits),
        real => real.name(),
    }
}

/// The comment at the head of the module.
pub fn header(design: &Design, names: &[String], origin: &str) -> String {
    let mut rows = vec![["step", "starts", "cycles", "at once", ""].map(String::from).to_vec()];
    for (place, (step, stage)) in design.program.steps.iter().zip(&design.stages).enumerate() {
        let unrolled = stage.unroll.factors.iter().enumerate().filter(|(_, factor)| **factor > 1);
        let unrolled: Vec<_> =
            unrolled.map(|(index, by)| format!("{by} {}", index_name(index))).collect();
        let figures =
            [place as u64 + 1, design.schedule.starts[place], stage.unroll.cycles].map(grouped);
        rows.push([&figures[..], &[unrolled.join(" x "), Program::spell(step, names)]].concat());
    }
    format!(
        "Generated from {origin}: {}.\n\n{}\n\
         Nothing waits: each step starts so late that its operands are written just in time. A call\n\
         ends in cycle {}. Read data follows its address by two cycles.",
        summary(design),
        table("  ", &rows),
        grouped(design.schedule.latency),
    )
}
