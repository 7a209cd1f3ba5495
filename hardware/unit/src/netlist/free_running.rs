//! A core without a start signal, or a pipeline. Neither needs a scheduler: the feeds and drains
//! count the jobs.

use crate::holder::Holder;
use olympus_ir::plan::Pipeline;
use olympus_ir::registers::ArgumentKind;
use olympus_ir::system::{CoreSpec, Role};
use olympus_netlist::{Direction, Expr, Instance};

use super::control::Control;
use super::link::scalar_field;
use super::link_gates::{self, Gate};
use super::movers::Movers;
use super::streams::{self, Progress};
use super::{Top, compute, pipeline, state};
use crate::waits::WaitKind;

/// Returns the jobs that each output has finished.
pub(super) fn core(
    top: &mut Top<'_>,
    control: &Control,
    kernel: &CoreSpec,
    movers: &Movers,
) -> Vec<Expr> {
    let progress = streams::build(top, control, movers, None);
    place_core(top, control, kernel, movers);
    count_jobs(top, control, &progress, &[], None)
}

pub(super) fn pipeline(top: &mut Top<'_>, control: &Control, pipeline: &Pipeline, movers: &Movers) {
    let progress = streams::build(top, control, movers, None);
    let gates = link_gates::build(top, control, &pipeline.graph);
    let busy = pipeline::build(top, control, pipeline, &gates);
    count_jobs(top, control, &progress, &gates, Some(busy));
}

/// The run lasts while any stream or link has jobs to move, and while `busy` is high.
fn count_jobs(
    top: &mut Top<'_>,
    control: &Control,
    progress: &[Progress],
    gates: &[Gate],
    busy: Option<Expr>,
) -> Vec<Expr> {
    let (kernel, is_alone) = (top.context.kernel, top.context.work.is_flushed);
    let module = &mut top.module;
    module.section("Progress");
    let of_role = |role| {
        kernel
            .streams
            .iter()
            .zip(progress)
            .filter(move |(stream, _)| stream.role == role)
            .map(|(_, progress)| progress)
    };
    let sent = gates.iter().filter(|gate| gate.direction == Direction::Output);
    let finished = of_role(Role::Out).map(|output| &output.jobs).chain(sent.map(|gate| &gate.jobs));
    let finished: Vec<Expr> = finished.cloned().collect();
    module.assign(
        &control.jobs_started,
        of_role(Role::In).next().map_or(&finished[0], |input| &input.jobs).clone(),
    );
    module.assign(&control.jobs_finished, finished[0].clone());
    // What a batch leaves of its job is only dropped, and after the last nothing need wait for that.
    let awaited =
        of_role(Role::Out).chain(of_role(Role::In).filter(|_| kernel.batch_steps.is_none()));
    let all = (awaited.chain(of_role(Role::Const).filter(|_| is_alone)))
        .map(|stream| stream.all.clone())
        .chain(gates.iter().map(|gate| gate.all.clone()))
        .chain(busy.map(|busy| !busy))
        .reduce(|a, b| a & b);
    module.assign(&control.all_jobs_finished, all.expect("a kernel has an output"));
    for one in progress {
        module.leave_unused(Expr::concat([&one.finished, &one.jobs, &one.all].map(Expr::clone)));
    }
    leave_out_sets(top, control);
    top.waits.insert(
        WaitKind::CoreDone(0),
        control.running.clone() & !control.all_jobs_finished.clone(),
    );
    finished
}

pub(super) fn leave_out_sets(top: &mut Top<'_>, control: &Control) {
    for pulse in [&control.freed, &control.computed] {
        top.module.assign(pulse, Expr::zeros(1));
        top.module.leave_unused(pulse.clone());
    }
}

pub(super) fn place_core(top: &mut Top<'_>, control: &Control, kernel: &CoreSpec, movers: &Movers) {
    let module = &mut top.module;
    module.section("The core");
    let mut reset = control.core_reset.clone();
    if kernel.is_flushed() {
        module.comment("Zeros pushed the last run's results out, and are still inside.");
        reset = module.define("flushed_core_rst", reset | control.clear.clone());
    }
    // It must keep off its constants while they are being loaded.
    let busy = movers
        .constants_pending
        .iter()
        .fold(Expr::ones(1), |busy, pending| busy & !pending.clone());
    let mut instance = Instance::new(top.context.module_name("core"), "u_core0")
        .connect("clk", &top.clock)
        .connect("rst", &reset)
        .connect("clear", &control.clear)
        .connect("busy", &busy);
    for input in ["start", "response"] {
        instance = instance.connect(input, &Expr::zeros(1));
    }
    for output in ["ready", "done", "enables", "request"] {
        instance = instance.connect(output, &module.wire(format!("unused_core_{output}"), 1));
    }
    for (index, scalar) in kernel.scalars.iter().enumerate() {
        instance =
            instance.connect(scalar_field(scalar), control.argument(ArgumentKind::Scalar(index)));
    }
    instance.connections.extend(state::declare_ports(kernel, module));
    let instance = super::breaches::hear(top, kernel, 0, instance);
    let instance =
        compute::join_movers(top, streams::connect_core(kernel, instance), movers, Holder::Core, 0);
    top.module.instantiate(instance);
}
