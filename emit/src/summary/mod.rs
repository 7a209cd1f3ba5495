//! The screen that `olympus build` prints: what was chosen, what it takes, and how fast it is.

mod calls;
mod cluster;
mod lengths;

use olympus_ir::plan::totals::{self, MemoryTotals};
use olympus_ir::plan::{ClockLimit, KernelPlan, Plan, SizedKernel, UnitDesign};
use olympus_ir::system::Protection;
use olympus_ir::text::{counted, grouped, rate, table};
use olympus_ir::{Resource, Resources};

pub fn summary(plan: &Plan) -> String {
    if let Some(cluster) = plan.cluster() {
        return cluster::summary(plan, cluster);
    }
    let (system, board) = (&plan.system.name, &plan.board.name);
    let mut text = format!("{system} on {board} at {} MHz\n\n", plan.clock_mhz);
    for (kernel, kernel_plan) in plan.kernels() {
        text += &kernel_section(plan, kernel, kernel_plan);
    }
    text += &format!("\nEstimated use, and its share of each SLR\n{}", use_table(plan));
    text += &traffic(plan);
    text += &highest_clock(plan);
    let (better, does) =
        if plan.meets_target() { ("smaller", "meets the target") } else { ("faster", "fits") };
    text += &if plan.is_optimal() {
        format!("\nOptimal{}: no {better} choice of units {does}.\n", calls::proviso(plan))
    } else {
        let percent = (1000.0 * plan.gap).ceil() / 10.0;
        format!("\nNo choice of units that {does} is more than {percent}% {better}.\n")
    };
    let data = if plan.system.goal.streamed.is_some() { "streamed" } else { "on the card" };
    text + &format!("The estimates assume that the data is {data} and that the clock is met.\n")
}

fn kernel_section(plan: &Plan, kernel: &SizedKernel, kernel_plan: &KernelPlan) -> String {
    let designs = kernel_plan.designs.iter().enumerate();
    let mut rows: Vec<Vec<String>> = designs
        .map(|(index, design)| vec![design.top.clone(), design_line(kernel_plan, index, design)])
        .collect();
    let noun = match kernel {
        SizedKernel::Core(spec) => {
            rows.extend(spec.design.iter().map(|own| vec!["core".into(), own.summary.clone()]));
            rows.push(vec!["memories".into(), memory_line(plan, &MemoryTotals::of(kernel_plan))]);
            "core"
        }
        SizedKernel::Pipeline(pipeline) => {
            rows.extend(crate::pipeline::rows(&pipeline.graph));
            "pipeline"
        }
    };
    let clocks = plan.clocks(kernel);
    let clock = || format!("{} MHz, behind crossings to the bus", clocks.unit_mhz);
    rows.extend(clocks.differ().then(|| vec!["clock".into(), clock()]));
    rows.extend(calls::lines(kernel, kernel_plan).map(|line| vec!["calls".into(), line]));
    rows.extend(lengths::rows(kernel, kernel_plan));
    rows.extend(protection_line(kernel).map(|line| vec!["protected".into(), line]));
    rows.push(vec!["throughput".into(), throughput_line(plan, kernel_plan)]);
    format!(
        "Kernel {}: {} in {}\n{}",
        kernel.name,
        counted(totals::over_units(kernel_plan, |design| design.cores.into()), noun),
        counted(kernel_plan.units.len() as u64, "unit"),
        table("  ", &rows),
    )
}

fn protection_line(kernel: &SizedKernel) -> Option<String> {
    let buffers = kernel.host_buffers().into_iter().filter_map(|buffer| {
        let protection = kernel.protection(&buffer.name);
        (protection != Protection::None).then(|| format!("{} ({})", buffer.name, protection.key()))
    });
    buffers.reduce(|all, next| format!("{all}, {next}"))
}

fn design_line(kernel_plan: &KernelPlan, index: usize, design: &UnitDesign) -> String {
    let units = kernel_plan.units.iter().filter(|unit| unit.design == index);
    let slrs: Vec<usize> = units.map(|unit| unit.slr).collect();
    let places: Vec<String> =
        slrs.chunk_by(|a, b| a == b).map(|run| format!("{} in SLR{}", run.len(), run[0])).collect();
    let widths: Vec<String> =
        design.masters.iter().map(|master| master.data_bits.to_string()).collect();
    format!(
        "{}; each has {}, {}, {}-bit AXI",
        places.join(", "),
        counted(design.cores.into(), "core"),
        counted(design.buffer_sets.into(), "buffer set"),
        widths.join("+"),
    )
}

/// The RAM blocks in `resources`.
fn blocks(resources: &Resources) -> String {
    match (resources.bram18, resources.uram) {
        (0, 0) => "no RAM blocks".into(),
        (bram18, 0) => format!("{} bram18", grouped(bram18)),
        (0, uram) => format!("{} uram", grouped(uram)),
        (bram18, uram) => format!("{} bram18 + {} uram", grouped(bram18), grouped(uram)),
    }
}

fn memory_line(plan: &Plan, memories: &MemoryTotals) -> String {
    let MemoryTotals { used, unshared, lower_bound_bram18 } = memories;
    let saved = unshared.bram18.saturating_sub(used.bram18);
    let sharing = if !plan.sharing {
        "sharing is off".into()
    } else if blocks(used) == blocks(unshared) {
        "sharing saves none".into()
    } else if saved > 0 && used.uram == unshared.uram {
        format!("sharing saves {} of {}", grouped(saved), grouped(unshared.bram18))
    } else {
        format!("{} without sharing", blocks(unshared))
    };
    let bound = grouped(*lower_bound_bram18);
    format!("{}; {sharing}; lower bound {bound} in bram18 alone", blocks(used))
}

fn throughput_line(plan: &Plan, kernel_plan: &KernelPlan) -> String {
    let rate = rate(kernel_plan.jobs_per_second);
    let subject = if plan.kernels.len() > 1 { "; the system is" } else { "," };
    let limit = kernel_plan.limited_by.description();
    format!("{rate} jobs/s (estimate){subject} limited by {limit}")
}

/// A cell for each resource.
fn shares(used: &Resources, available: &Resources) -> Vec<String> {
    let cells = Resource::ALL.map(|resource| {
        let share = used[resource] as f64 / available[resource].max(1) as f64;
        format!("{} ({:.0}%)", grouped(used[resource]), 100.0 * share)
    });
    cells.into()
}

fn use_table(plan: &Plan) -> String {
    let row = |title: String, cell: &dyn Fn(Resource) -> String| {
        std::iter::once(title).chain(Resource::ALL.map(cell)).collect::<Vec<_>>()
    };
    let mut rows = vec![row(String::new(), &|resource| resource.key().into())];
    for (slr, available) in plan.board.slrs.iter().enumerate() {
        rows.push([vec![format!("SLR{slr}")], shares(&plan.used_in(slr), available)].concat());
    }
    let ceilings = plan.system.max_utilisation;
    rows.push(row("ceiling".into(), &|resource| format!("{:.0}%", 100.0 * ceilings[resource])));
    table("  ", &rows)
}

fn traffic(plan: &Plan) -> String {
    let mut parts =
        vec![format!("{} of {} AXI ports", totals::masters(plan), plan.board.max_masters)];
    for (index, memory) in plan.board.memories.iter().enumerate() {
        let used = totals::gb_per_s(plan, index);
        parts.push(format!("{used:.1} of {:.1} GB/s of {}", memory.total_gb_per_s, memory.name));
    }
    format!("  {}\n", parts.join(", "))
}

fn highest_clock(plan: &Plan) -> String {
    let limits = [("clock", plan.clock_limit()), ("second clock", plan.second_clock_limit())];
    let lines = limits.into_iter().filter_map(|(name, limit)| {
        let ClockLimit { mhz, path } = limit?;
        Some(format!("\nHighest {name}: {mhz} MHz (estimate)\n  set by {path}\n"))
    });
    lines.collect()
}
