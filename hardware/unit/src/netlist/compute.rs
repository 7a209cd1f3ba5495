//! The cores and buffer sets of the top module, with their scheduler and crossbar.

use crate::holder::Holder;
use olympus_ir::registers::{ArgumentKind, SUSPECT_BITS};
use olympus_ir::system::{CoreSpec, ScalarScope};
use olympus_netlist::{Direction, Expr, Instance};

use super::control::Control;
use super::link::{Link, scalar_field};
use super::movers::Movers;
use super::set::mover_ports;
use super::streams::{self, Call};
use super::{Top, free_running, ranges};
use crate::flow::Mover;
use crate::waits::WaitKind;

/// The scheduler's side of the cores, all cores side by side.
pub(super) struct CoreControl {
    pub start: Expr,
    pub ready: Expr,
    pub done: Expr,
    pub uses: Expr,
}

impl CoreControl {
    /// `holder` is the kind of set that the scheduler gives to a core.
    pub fn declare(top: &mut Top<'_>, holder: Holder) -> Self {
        let size = top.context.size();
        top.module.section("Scheduler");
        let [start, ready, done] = ["start", "ready", "done"]
            .map(|name| top.module.wire(format!("core_{name}"), size.cores));
        Self {
            start,
            ready,
            done,
            uses: top.module.wire("core_uses", size.cores * size.reach(holder)),
        }
    }
}

/// The wires of a crossbar towards the cores or towards the sets, by the names of its ports.
pub(super) struct Side<'l>(&'l Link, [(String, Expr); 3]);

impl Side<'_> {
    /// Connects the core or the set that has this `number`.
    pub fn join(&self, instance: Instance, number: u32) -> Instance {
        let bundles = self.0.bundles(Direction::Output).into_iter().zip(&self.1);
        bundles.fold(instance, |instance, ((bundle, _), (_, all))| {
            instance.connect(bundle.name, &all.slice(number * bundle.width(), bundle.width()))
        })
    }
}

pub(super) fn build(top: &mut Top<'_>, control: &Control, kernel: &CoreSpec, movers: &Movers) {
    if kernel.core.runs_freely() {
        free_running::core(top, control, kernel, movers);
        return;
    }
    let (link, reach) =
        (Link::new(top.context, Holder::Set), top.context.size().reach(Holder::Set));
    let cores = schedule(top, control, movers);
    let block = Instance::new("olympus_crossbar", "u_crossbar");
    let [to_cores, to_sets] = crossbar(top, block, &link, &cores.uses);
    top.module.section("Cores");
    for number in 0..top.context.design.cores {
        let uses = cores.uses.slice(number * reach, reach);
        let busy = uses.clone().any();
        let instance = to_cores.join(core(top, control, kernel, &cores, (number, busy)), number);
        let instance = ranges::join(top, instance, movers, (number, &uses));
        top.module.instantiate(join_movers(top, instance, movers, Holder::Core, 0));
    }
    place_sets(top, control, movers, &to_sets);
}

/// Completes `block` as the crossbar of `link`, and returns its sides towards the cores and the sets.
pub(super) fn crossbar<'l>(
    top: &mut Top<'_>,
    block: Instance,
    link: &'l Link,
    uses: &Expr,
) -> [Side<'l>; 2] {
    let size = top.context.size();
    top.module.section("Crossbar");
    let sides = [("core", size.cores), ("set", size.count(link.holder))].map(|(side, count)| {
        let mut ports = ["enables", "requests", "responses"].into_iter();
        Side(
            link,
            link.bundles(Direction::Output).map(|(bundle, _)| {
                let name = format!("{side}_{}s", bundle.name.trim_end_matches('s'));
                let port = ports.next().expect("a port for each bundle");
                (format!("{side}_{port}"), top.module.wire(name, count * bundle.width()))
            }),
        )
    });
    let mut block = block
        .parameter("CORES", size.cores)
        .parameter("SETS", size.count(link.holder))
        .parameter("REACH", size.reach(link.holder))
        .parameter("ENABLE_BITS", link.enables.width())
        .parameter("REQUEST_BITS", link.request.width())
        .parameter("RESPONSE_BITS", link.response.width())
        .connect("uses", uses);
    block.connections.extend(sides.iter().flat_map(|side| side.1.clone()));
    top.module.instantiate(block);
    sides
}

/// The sets on this `side` of a crossbar.
pub(super) fn place_sets(top: &mut Top<'_>, control: &Control, movers: &Movers, side: &Side) {
    let holder = side.0.holder;
    let (_, part) = top.context.banks(holder);
    top.module.section(if holder == Holder::Set { "Buffer sets" } else { "Input sets" });
    for number in 0..top.context.size().count(holder) {
        let instance = Instance::new(top.context.module_name(part), format!("u_{part}{number}"));
        let instance = instance.connect("clk", &top.clock).connect("clear", &control.clear);
        top.module.instantiate(join_movers(
            top,
            side.join(instance, number),
            movers,
            holder,
            number,
        ));
    }
}

fn schedule(top: &mut Top<'_>, control: &Control, movers: &Movers) -> CoreControl {
    let cores = CoreControl::declare(top, Holder::Set);
    let loaded = match movers.loaded.as_slice() {
        [] => {
            top.module.comment("Nothing is loaded, so a free set is ready at once.");
            vec![hand_back_at_once(top, control, Holder::Set, &control.freed)]
        }
        pulses => pulses.to_vec(),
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
    let block = scheduler(top, control, movers, Holder::Set, [loaded, stored], &cores);
    top.module.instantiate(block.connect("computed", &control.computed));
    cores
}

/// The scheduler that gives each job a core and a `holder`, but for its port `computed`.
pub(super) fn scheduler(
    top: &Top<'_>,
    control: &Control,
    movers: &Movers,
    holder: Holder,
    pulses: [Vec<Expr>; 2],
    cores: &CoreControl,
) -> Instance {
    let (size, [loaded, stored]) = (top.context.size(), pulses.map(Expr::concat));
    let pending = movers.constants_pending.iter().cloned();
    let running = pending.fold(control.running.clone(), |running, pending| running & !pending);
    (top.block("olympus_scheduler", "u_scheduler", &control.clear))
        .parameter("CORES", size.cores)
        .parameter("SETS", size.count(holder))
        .parameter("REACH", size.reach(holder))
        .parameter("LOADERS", loaded.width())
        .parameter("STORERS", stored.width())
        .connect("running", &running)
        .connect("jobs", control.argument(ArgumentKind::Jobs))
        .connect("jobs_started", &control.jobs_started)
        .connect("jobs_finished", &control.jobs_finished)
        .connect("all_finished", &control.all_jobs_finished)
        .connect("freed", &control.freed)
        .connect("loaded", &loaded)
        .connect("stored", &stored)
        .connect("core_start", &cores.start)
        .connect("core_ready", &cores.ready)
        .connect("core_done", &cores.done)
        .connect("core_uses", &cores.uses)
}

/// Stands in for a loader of `holder` that has nothing to do: a pulse for each set that is `freed`.
pub(super) fn hand_back_at_once(
    top: &mut Top<'_>,
    control: &Control,
    holder: Holder,
    freed: &Expr,
) -> Expr {
    let sets = top.context.size().count(holder);
    let name = if holder == Holder::Set { "set" } else { "input_set" };
    let [any, full] = [format!("{name}_is_free"), format!("all_{name}s_free")]
        .map(|name| top.module.wire(name, 1));
    let instance = (top.block("olympus_tokens", format!("u_free_{name}s"), &control.clear))
        .parameter("MOST", sets)
        .parameter("INITIAL", sets)
        .connect("give", freed)
        .connect("take", &any)
        .connect("any", &any)
        .connect("full", &full);
    top.module.instantiate(instance);
    top.module.leave_unused(full);
    any
}

pub(super) fn core(
    top: &mut Top<'_>,
    control: &Control,
    kernel: &CoreSpec,
    cores: &CoreControl,
    (number, busy): (u32, Expr),
) -> Instance {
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

/// Connects the movers that end in this `number` of `holder`. All cores take their constants as number 0.
pub(super) fn join_movers(
    top: &Top<'_>,
    mut instance: Instance,
    movers: &Movers,
    holder: Holder,
    number: u32,
) -> Instance {
    if holder == Holder::Core {
        instance.connections.extend(movers.direct.iter().cloned());
    }
    let ends_here = |mover: &Mover| {
        mover.flow.holder == holder
            && !top.context.design.memories.is_ranged(&mover.flow.buffer.name)
    };
    for (mover, side) in movers.with_sides(top.context).into_iter().filter(|own| ends_here(&own.0))
    {
        for port in mover_ports(&mover) {
            instance = instance.connect(&port.name, &side.net(&port, number));
        }
    }
    instance
}
