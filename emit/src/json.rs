//! `plan.json`, which `olympus build --json` also prints.

use olympus_ir::plan::totals::{self, MemoryTotals};
use olympus_ir::plan::{KernelPlan, Plan, SizedKernel, Unit, UnitDesign};
use olympus_ir::{OutputFile, Resources, registers};
use serde_json::{Value, json};

/// The version of every JSON object that Olympus prints. Adding a key does not change it.
pub const FORMAT: u32 = 1;

pub fn file(plan: &Plan) -> OutputFile {
    OutputFile::new("plan.json", format!("{:#}\n", self::plan(plan)))
}

pub fn plan(plan: &Plan) -> Value {
    let ceilings = plan.system.ceilings(&plan.board);
    let slrs = plan.board.slrs.iter().zip(&ceilings).enumerate().map(|(slr, (available, ceiling))| {
        json!({"used": plan.used_in(slr), "ceiling": ceiling, "available": available})
    });
    let kernels = plan.kernels().map(|(kernel, of_kernel)| self::kernel(plan, kernel, of_kernel));
    let limit = plan.clock_limit();
    let mut json = json!({
        "format": FORMAT,
        "system": plan.system.name,
        "board": plan.board.name,
        "clock_mhz": clock(plan.clock_mhz),
        "estimated_max_mhz": limit.as_ref().map(|limit| limit.mhz),
        "clock_limited_by": limit.map(|limit| limit.path),
        "sharing": plan.sharing,
        "plan_id": format!("{:08x}", plan.id),
        "optimal": plan.is_optimal(),
        "gap": plan.gap,
        "tops": plan.tops(),
        "used": plan.used(),
        "ceiling": ceilings.iter().copied().sum::<Resources>(),
        "available": plan.board.slrs.iter().copied().sum::<Resources>(),
        "slrs": slrs.collect::<Vec<_>>(),
        "masters": {"used": totals::masters(plan), "available": plan.board.max_masters},
        "kernels": kernels.collect::<Vec<_>>(),
    });
    if let Some(second) = &plan.second_clock {
        let limit = plan.second_clock_limit();
        let kernels = plan.system.kernels.iter().filter(|kernel| plan.clocks(kernel).differ());
        json["second_clock"] = json!({
            "clock_mhz": clock(second.mhz),
            "kernels": kernels.map(|kernel| &kernel.name).collect::<Vec<_>>(),
            "estimated_max_mhz": limit.as_ref().map(|limit| limit.mhz),
            "clock_limited_by": limit.map(|limit| limit.path),
        });
    }
    plan.cluster()
        .into_iter()
        .for_each(|cluster| super::cluster::describe(&mut json, plan, cluster));
    json
}

/// A whole frequency is written without a fraction, as the user wrote it.
pub fn clock(mhz: f64) -> Value {
    if mhz.fract() == 0.0 { json!(mhz as u64) } else { json!(mhz) }
}

fn kernel(plan: &Plan, kernel: &SizedKernel, kernel_plan: &KernelPlan) -> Value {
    let arguments = registers::arguments(kernel).into_iter().map(|argument| {
        json!({"name": argument.name, "offset": argument.offset, "bytes": argument.bytes})
    });
    let designs = kernel_plan.designs.iter().map(|of_kernel| design(kernel, of_kernel));
    let instances = kernel_plan.units.iter().map(|unit| instance(plan, kernel_plan, unit));
    let unused = kernel.cores().into_iter().filter_map(|spec| Some(json!({"kernel": spec.name, "interval": spec.core.interval, "reason": spec.unused_interval()?})));
    let pipeline = match kernel {
        SizedKernel::Core(_) => Value::Null,
        SizedKernel::Pipeline(pipeline) => crate::pipeline::json(pipeline),
    };
    let mut json = json!({
        "name": kernel.name,
        "units": kernel_plan.units.len(),
        "cores": kernel_plan.cores(),
        "buffer_sets": totals::over_units(kernel_plan, |design| u64::from(design.buffer_sets)),
        "jobs_per_second": kernel_plan.jobs_per_second,
        "limited_by": kernel_plan.limited_by.key(),
        "latency": kernel.job_cycles(),
        "interval": kernel.interval(),
        "unused_intervals": unused.collect::<Vec<_>>(),
        "memories": MemoryTotals::of(kernel_plan),
        "core_resources": match kernel {
            SizedKernel::Core(spec) => Some(spec.core.resources),
            SizedKernel::Pipeline(_) => None,
        },
        "pipeline": pipeline,
        "assumed_scalars": kernel.assumed,
        "elementwise": kernel.is_elementwise,
        "buffers": kernel.host_buffers(),
        "arguments": arguments.collect::<Vec<_>>(),
        "designs": designs.collect::<Vec<_>>(),
        "instances": instances.collect::<Vec<_>>(),
    });
    if let SizedKernel::Core(spec) = kernel
        && let Some(design) = &spec.design
    {
        json["core_design"] = json!(design);
    }
    json
}

/// What the hardware of `design` is built from.
fn design(kernel: &SizedKernel, design: &UnitDesign) -> Value {
    let masters = design.masters.iter().map(|master| {
        json!({
            "name": master.name,
            "data_bits": master.data_bits,
            "burst_beats": master.burst_beats,
            "outstanding": master.outstanding,
            "pipelined": master.pipelined,
        })
    });
    let buffers = kernel.host_buffers();
    let transfers = buffers.iter().zip(&design.transfers).map(|(buffer, transfer)| {
        json!({
            "buffer": buffer.name,
            "master": design.masters[transfer.master].name,
            "lanes": transfer.lanes,
            "slot_bits": transfer.slot_bits,
            "fifo_beats": transfer.fifo_beats,
            "protection": kernel.protection(&buffer.name).key(),
            "direct": kernel.is_direct(&buffer.name),
            "length": kernel.length_of(&buffer.name).map(|length| &length.text),
        })
    });
    json!({
        "top": design.top,
        "cores": design.cores,
        "buffer_sets": design.buffer_sets,
        "input_sets": design.input_sets,
        "cycles_per_job": design.timing.cycles_per_job,
        "bytes_per_job": design.timing.bytes_per_job,
        "cost": design.cost,
        "cache_lines": design.cache_lines,
        "memories": MemoryTotals::of_design(design),
        "masters": masters.collect::<Vec<_>>(),
        "transfers": transfers.collect::<Vec<_>>(),
    })
}

fn instance(plan: &Plan, kernel_plan: &KernelPlan, unit: &Unit) -> Value {
    let channels = (unit.channels.iter())
        .map(|channel| format!("{}[{}]", plan.board.memories[channel.memory].name, channel.index));
    json!({
        "name": unit.instance,
        "top": kernel_plan.designs[unit.design].top,
        "slr": unit.slr,
        "channels": channels.collect::<Vec<_>>(),
        "jobs_per_second": unit.jobs_per_second,
    })
}
