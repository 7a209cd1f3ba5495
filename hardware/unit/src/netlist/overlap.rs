//! The cores and sets of a top module whose calls overlap.
//!
//! ```text
//! loaders -> input sets <-> cores <-> buffer sets, or the cores' queues -> storers
//!            `ap_ready` ends this use     `ap_done` ends this one
//! ```
//!
//! The scheduler runs the left half as it would run whole calls, and `olympus_call_ends` the right.

use olympus_ir::system::{CoreSpec, Role};
use olympus_netlist::{Expr, Instance};

use super::Top;
use super::compute::{self, CoreControl, hand_back_at_once, join_movers};
use super::control::Control;
use super::link::Link;
use super::movers::Movers;
use super::streams::{self, Call};
use crate::holder::Holder;

/// The outputs of `olympus_call_ends`, all cores side by side.
struct Ends {
    taken: Expr,
    busy: Expr,
    uses: Expr,
}

pub(super) fn build(top: &mut Top<'_>, control: &Control, kernel: &CoreSpec, movers: &Movers) {
    let cores = CoreControl::declare(top, Holder::InputSet);
    let ends = follow_calls(top, control, &cores);
    schedule(top, control, movers, &cores, &ends);

    let links = Link::all(top.context);
    let crossbars = links.iter().map(|link| {
        let (name, uses) = match link.holder {
            Holder::InputSet => ("u_input_crossbar", &cores.uses),
            _ => ("u_crossbar", &ends.uses),
        };
        let block = Instance::new("olympus_overlap_crossbar", name)
            .parameter("READ_BITS", link.read_bits)
            .connect("clk", &top.clock);
        compute::crossbar(top, block, link, uses)
    });
    let crossbars: Vec<_> = crossbars.collect();
    top.module.leave_unused(Expr::concat([cores.uses.clone(), ends.uses]));

    top.module.section("Cores");
    for number in 0..top.context.design.cores {
        let core = compute::core(top, control, kernel, &cores, (number, ends.busy.bit(number)));
        let core = crossbars.iter().fold(core, |core, [side, _]| side.join(core, number));
        let core = join_movers(top, core, movers, Holder::Core, 0);
        top.module.instantiate(join_movers(top, core, movers, Holder::Queue, number));
    }
    for [_, side] in &crossbars {
        compute::place_sets(top, control, movers, side);
    }
}

fn follow_calls(top: &mut Top<'_>, control: &Control, cores: &CoreControl) -> Ends {
    let size = top.context.size();
    let reach = if Holder::Set.is_used(top.context.kernel) { size.reach(Holder::Set) } else { 1 };
    let ends = Ends {
        taken: top.module.wire("core_taken", size.cores),
        busy: top.module.wire("core_busy", size.cores),
        uses: top.module.wire("core_writes", size.cores * reach),
    };
    let block = (top.block("olympus_call_ends", "u_call_ends", &control.clear))
        .parameter("CORES", size.cores)
        .parameter("REACH", reach)
        .parameter("CALLS", size.calls())
        .connect("core_start", &cores.start)
        .connect("core_ready", &cores.ready)
        .connect("core_done", &cores.done)
        .connect("core_taken", &ends.taken)
        .connect("core_busy", &ends.busy)
        .connect("core_uses", &ends.uses)
        .connect("computed", &control.computed);
    top.module.instantiate(block);
    ends
}

fn schedule(
    top: &mut Top<'_>,
    control: &Control,
    movers: &Movers,
    cores: &CoreControl,
    ends: &Ends,
) {
    let kernel = top.context.kernel;
    let released = movers.released.as_ref().expect("the calls overlap");
    let (mut loaded, mut stored) = (movers.loaded.clone(), movers.stored.clone());
    top.module.comment("A core cannot wait, so a call starts only once its outputs have a place.");
    loaded.push(hand_back_at_once(top, control, Holder::Set, &control.freed));
    if !Holder::InputSet.is_used(kernel) {
        loaded.push(hand_back_at_once(top, control, Holder::InputSet, released));
    }
    if stored.is_empty() {
        stored.push(control.computed.clone());
    }
    if !kernel.streams.is_empty() {
        let call = Call { done: ends.busy.clone() & cores.done.clone(), busy: ends.busy.clone() };
        for (stream, progress) in
            kernel.streams.iter().zip(streams::build(top, control, movers, Some(&call)))
        {
            // An input may run ahead of the calls, and a guard sees that it does not fall behind.
            stored.extend((stream.role == Role::Out).then(|| progress.finished.clone()));
            top.module.leave_unused(Expr::concat([progress.finished, progress.jobs, progress.all]));
        }
        top.module.section("Scheduler");
    }
    let until_ready = CoreControl {
        start: cores.start.clone(),
        ready: ends.taken.clone(),
        done: ends.taken.clone(),
        uses: cores.uses.clone(),
    };
    let block =
        compute::scheduler(top, control, movers, Holder::InputSet, [loaded, stored], &until_ready);
    let block = block.parameter("AHEAD", top.context.design.buffer_sets);
    top.module.instantiate(block.connect("computed", released));
}
