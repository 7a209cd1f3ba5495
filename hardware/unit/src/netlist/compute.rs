//! The cores and buffer sets of the top module, with their scheduler and crossbar.

use olympus_ir::memory::PortSignal;
use olympus_ir::registers::{ArgumentKind, SUSPECT_BITS};
use olympus_ir::system::{CoreSpec, ScalarScope};
use olympus_netlist::{Direction, Expr, Instance};

use super::control::Control;
use super::link::{Link, scalar_field};
use super::movers::Movers;
use super::set::mover_ports;
use super::streams::{self, Call};
use super::{Top, free_running};
use crate::flow::{self, Motion};
use crate::waits::WaitKind;

/// The scheduler's side of the cores, all cores side by side.
struct CoreControl {
    start: Expr,
    ready: Expr,
    done: Expr,
    uses: Expr,
}

pub(super) fn build(
    top: &mut Top<'_>,
    control: &Control,
    kernel: &CoreSpec,
    link: &Link,
    movers: &Movers,
) {
    if kernel.core.runs_freely() {
        free_running::core(top, control, kernel, movers);
        return;
    }
    let design = top.context.design;
    let cores = schedule(top, control, movers);

    top.module.section("Crossbar");
    let sides = [("core", design.cores), ("set", design.buffer_sets)].map(|(side, count)| {
        link.bundles(Direction::Output).map(|(bundle, _)| {
            let name = format!("{side}_{}s", bundle.name.trim_end_matches('s'));
            (name.clone(), top.module.wire(name, count * bundle.width()))
        })
    });
    let mut crossbar = Instance::new("olympus_crossbar", "u_crossbar")
        .parameter("CORES", design.cores)
        .parameter("SETS", design.buffer_sets)
        .parameter("REACH", top.context.reach())
        .parameter("ENABLE_BITS", link.enables.width())
        .parameter("REQUEST_BITS", link.request.width())
        .parameter("RESPONSE_BITS", link.response.width())
        .connect("uses", &cores.uses);
    crossbar.connections.extend(sides.iter().flatten().cloned());
    top.module.instantiate(crossbar);

    let join_link = |instance: Instance, side: &[(String, Expr); 3], number: u32| {
        let bundles = link.bundles(Direction::Output).into_iter().zip(side);
        bundles.fold(instance, |instance, ((bundle, _), (_, all))| {
            instance.connect(bundle.name, &all.slice(number * bundle.width(), bundle.width()))
        })
    };
    top.module.section("Cores");
    for number in 0..design.cores {
        let instance = join_link(core(top, control, kernel, &cores, number), &sides[0], number);
        top.module.instantiate(join_movers(top, instance, movers, None));
    }
    top.module.section("Buffer sets");
    for number in 0..design.buffer_sets {
        let instance = Instance::new(top.context.module_name("set"), format!("u_set{number}"));
        let instance = instance.connect("clk", &top.clock).connect("clear", &control.clear);
        let instance = join_link(instance, &sides[1], number);
        top.module.instantiate(join_movers(top, instance, movers, Some(number)));
    }
}

fn schedule(top: &mut Top<'_>, control: &Control, movers: &Movers) -> CoreControl {
    let (design, reach) = (top.context.design, top.context.reach());
    top.module.section("Scheduler");
    let cores = CoreControl {
        start: top.module.wire("core_start", design.cores),
        ready: top.module.wire("core_ready", design.cores),
        done: top.module.wire("core_done", design.cores),
        uses: top.module.wire("core_uses", design.cores * reach),
    };
    let loaded = match movers.loaded.as_slice() {
        [] => hand_back_at_once(top, control),
        pulses => Expr::concat(pulses.to_vec()),
    };
    let mut stored = movers.stored.clone();
    if stored.is_empty() {
        stored.push(control.computed.clone());
    }
    if !top.context.kernel.streams.is_empty() {
        // Such a unit has one core, and a job ends once its streams have finished with it too.
        let busy = cores.uses.clone().any();
        let call = Call { done: busy.clone() & cores.done.clone(), busy };
        for progress in streams::build(top, control, movers, Some(&call)) {
            stored.push(progress.finished);
            top.module.leave_unused(Expr::concat([progress.jobs, progress.all]));
        }
        top.module.section("Scheduler");
    }
    let stored = Expr::concat(stored);
    let pending = movers.constants_pending.iter().cloned();
    let running = pending.fold(control.running.clone(), |running, pending| running & !pending);
    let instance = (top.block("olympus_scheduler", "u_scheduler", &control.clear))
        .parameter("CORES", design.cores)
        .parameter("SETS", design.buffer_sets)
        .parameter("REACH", reach)
        .parameter("LOADERS", loaded.width())
        .parameter("STORERS", stored.width())
        .connect("running", &running)
        .connect("jobs", control.argument(ArgumentKind::Jobs))
        .connect("jobs_started", &control.jobs_started)
        .connect("jobs_finished", &control.jobs_finished)
        .connect("all_finished", &control.all_jobs_finished)
        .connect("freed", &control.freed)
        .connect("loaded", &loaded)
        .connect("computed", &control.computed)
        .connect("stored", &stored)
        .connect("core_start", &cores.start)
        .connect("core_ready", &cores.ready)
        .connect("core_done", &cores.done)
        .connect("core_uses", &cores.uses);
    top.module.instantiate(instance);
    cores
}

/// Stands in for the loaders of a kernel that has nothing to load.
fn hand_back_at_once(top: &mut Top<'_>, control: &Control) -> Expr {
    let sets = top.context.design.buffer_sets;
    let (any, full) = (top.module.wire("set_is_free", 1), top.module.wire("all_sets_free", 1));
    top.module.comment("Nothing is loaded, so a free set is ready at once.");
    let instance = (top.block("olympus_tokens", "u_free_sets", &control.clear))
        .parameter("MOST", sets)
        .parameter("INITIAL", sets)
        .connect("give", &control.freed)
        .connect("take", &any)
        .connect("any", &any)
        .connect("full", &full);
    top.module.instantiate(instance);
    top.module.leave_unused(full);
    any
}

fn core(
    top: &mut Top<'_>,
    control: &Control,
    kernel: &CoreSpec,
    cores: &CoreControl,
    number: u32,
) -> Instance {
    let reach = top.context.reach();
    let busy = cores.uses.slice(number * reach, reach).any();
    let name = top.context.module_name("core");
    let mut instance = (top.block(&name, format!("u_core{number}"), &control.core_reset))
        .connect("clear", &control.clear)
        .connect("start", &cores.start.bit(number))
        .connect("ready", &cores.ready.bit(number))
        .connect("done", &cores.done.bit(number))
        .connect("busy", &busy);
    top.waits.insert(WaitKind::CoreDone(number), busy);
    if !kernel.monitored().is_empty() {
        let suspects = top.module.wire(format!("core{number}_suspects"), SUSPECT_BITS);
        instance = instance.connect("suspects", &suspects);
        top.suspects.push(suspects);
    }
    for (index, scalar) in kernel.scalars.iter().enumerate() {
        if scalar.per == ScalarScope::Run {
            let value = control.argument(ArgumentKind::Scalar(index));
            instance = instance.connect(scalar_field(scalar), value);
        }
    }
    let instance = super::breaches::hear(top, kernel, 0, instance);
    streams::connect_core(kernel, instance)
}

/// Connects the movers of buffer set `set`, or with `None` those of a core's constants.
pub(super) fn join_movers(
    top: &Top<'_>,
    mut instance: Instance,
    movers: &Movers,
    set: Option<u32>,
) -> Instance {
    let design = top.context.design;
    let all = flow::movers(top.context.flows, &design.transfers, &design.masters);
    let own = all.iter().filter(|mover| !mover.flow.motion.is_streamed()).zip(&movers.memory_sides);
    for (mover, side) in own.filter(|(m, _)| (m.flow.motion == Motion::Broadcast) == set.is_none())
    {
        let number = set.unwrap_or(0);
        for port in mover_ports(mover) {
            let net = match port.signal {
                PortSignal::Enable => side.enable.bit(number),
                PortSignal::Address => side.row.clone(),
                PortSignal::ReadData => side.data.slice(number * port.width, port.width),
                _ => side.data.clone(),
            };
            instance = instance.connect(port.name, &net);
        }
    }
    instance
}
