//! Gives each operation its step of the pipeline.
//!
//! An operation joins the step of its operands while the logic of that step stays within a budget.
//! A recurrence is laid out by itself, and then placed as a whole where its inputs are in registers.
//! The steps from a state's first read to its last write are the interval between two items.

use olympus_ip_library::figures::dataflow::state_table;
use olympus_ir::Span;

use crate::node::{Net, Op};
use crate::recurrence;
use crate::stage::Stage;

/// Delays are in tenths of a LUT with its wire.
const BUDGET: u32 = 40;
/// A recurrence may take this, where that saves a cycle of the interval.
const TIGHT_BUDGET: u32 = 66;
/// What is left of a step for the choice of an output's register.
const BEFORE_OUTPUT: u32 = 32;
/// Nothing else fits in the step of a multiplier, or after a block RAM.
const WHOLE_STEP: u32 = 100;
/// A longer table of constants is a block RAM.
pub(crate) const LONGEST_ROM_IN_LUTS: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Time {
    pub step: u32,
    /// The logic since the step's registers.
    pub delay: u32,
}

impl Time {
    /// The first step in which the value has at most `delay` behind it.
    fn within(self, delay: u32) -> u32 {
        self.step + u32::from(self.delay > delay)
    }

    pub fn step_in_register(self) -> u32 {
        self.within(0)
    }
}

/// A state that keeps items apart.
#[derive(Clone, Debug)]
pub struct Dependence {
    pub name: String,
    pub span: Span,
    pub interval: u32,
    /// It has several writes an item, and one port for them.
    pub stores: usize,
}

/// Only items with equal keys are kept apart, in the step after `step`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interlock {
    pub key: Net,
    pub step: u32,
    /// The values that the key can have.
    pub keys: u64,
}

#[derive(Debug)]
pub(crate) struct Schedule {
    pub times: Vec<Time>,
    /// In which the outputs take their values.
    pub last: u32,
    pub interval: u32,
    pub interlock: Option<Interlock>,
    /// The slowest first.
    pub dependences: Vec<Dependence>,
}

fn delay(stage: &Stage, net: Net) -> u32 {
    let (flow, operands) = (&stage.flow, stage.flow.operands(net));
    let widest = operands.iter().map(|&own| flow.width(own)).max().unwrap_or(0);
    let has_constant = operands.iter().any(|&own| flow.value(own).is_some());
    let carry = |bits: u32| if bits <= 3 { 10 } else { 16 + bits * 3 / 10 };
    let levels = |inputs: u32| inputs.max(2).next_power_of_two().ilog2().div_ceil(2);
    match flow.op(net) {
        Op::And | Op::Or if has_constant => 0,
        Op::Or if flow.ones(operands[0]) & flow.ones(operands[1]) == 0 => 0,
        Op::Not => 1,
        Op::And | Op::Or | Op::Xor => 6,
        Op::Select if has_constant => 8,
        Op::Select => 11,
        Op::Add | Op::Subtract => carry(flow.width(net)),
        Op::Less | Op::SignedLess(_) => carry(widest),
        Op::Equal => 10 * levels(if has_constant { widest } else { 2 * widest }),
        Op::ShiftLeft | Op::ShiftRight | Op::SignedShiftRight(_) => 7 * flow.width(operands[1]),
        Op::Product | Op::SignedProduct(..) => WHOLE_STEP,
        Op::Rom(_) => 10 + 6 * widest.saturating_sub(4),
        Op::Write(_) => 2,
        Op::Store { .. } => 12,
        _ => 0,
    }
}

/// For a read of a RAM, the steps from its address to its value, and the delay that this then has.
pub(crate) fn latency(stage: &Stage, net: Net) -> Option<Time> {
    match stage.flow.op(net) {
        Op::Load { memory, .. } => {
            let depth = stage.states[&memory].memory?.depth;
            Some(Time { step: state_table::latency(stage.flow.width(net), depth), delay: 0 })
        }
        Op::Rom(rom) if stage.roms[&rom].len() <= LONGEST_ROM_IN_LUTS => None,
        Op::Rom(_) | Op::Lookup { .. } => Some(Time { step: 1, delay: WHOLE_STEP }),
        _ => None,
    }
}

/// When `net` is ready, if its operands are at `start`.
fn finish(stage: &Stage, net: Net, start: Time, budget: u32) -> Time {
    match (latency(stage, net), delay(stage, net)) {
        (Some(Time { step, delay }), _) => Time { step: start.step_in_register() + step, delay },
        (None, own) if own == 0 || start.delay == 0 || start.delay + own <= budget => {
            Time { delay: start.delay + own, ..start }
        }
        (None, delay) => Time { step: start.step + 1, delay },
    }
}

/// A recurrence by itself.
struct Layout {
    times: Vec<Time>,
    /// Of each of its states.
    intervals: Vec<(usize, u32)>,
}

impl Layout {
    fn of(stage: &Stage, group: &[Net]) -> Self {
        let [usual, tight] =
            [BUDGET, TIGHT_BUDGET].map(|budget| Self::within(stage, group, budget));
        if tight.interval() == 1 && usual.interval() > 1 { tight } else { usual }
    }

    fn interval(&self) -> u32 {
        self.intervals.iter().map(|&(_, interval)| interval).max().unwrap_or(1)
    }

    fn within(stage: &Stage, group: &[Net], budget: u32) -> Self {
        let (flow, place) = (&stage.flow, |net: &Net| group.binary_search(net).ok());
        let mut times = vec![Time::default(); group.len()];
        for (at, &net) in group.iter().enumerate() {
            let start = flow.operands(net).iter().filter_map(place).map(|at| times[at]).max();
            times[at] = start.map_or(Time { step: 0, delay: delay(stage, net) }, |start| {
                finish(stage, net, start, budget)
            });
        }
        let mut reads = std::collections::BTreeMap::<usize, (u32, u32)>::new();
        for (&net, &Time { step, .. }) in group.iter().zip(&times) {
            if let Some(state) = flow.op(net).state().filter(|_| !flow.op(net).is_write()) {
                let (first, last) = reads.entry(state).or_insert((step, step));
                (*first, *last) = (step.min(*first), step.max(*last));
            }
        }
        // No write may come before a read of the same item, or in the step of another write.
        let intervals = reads.into_iter().map(|(state, (first, mut free))| {
            for at in stage.states[&state].writes.iter().filter_map(place) {
                times[at].step = times[at].step.max(free);
                free = times[at].step + 1;
            }
            (state, (free - first).max(1))
        });
        Self { intervals: intervals.collect(), times }
    }
}

impl Schedule {
    pub fn of(stage: &Stage) -> Self {
        let (flow, groups) = (&stage.flow, recurrence::groups(stage));
        let has_state = |group: &[Net]| group.iter().any(|&net| flow.op(net).state().is_some());
        let layouts: Vec<Option<Layout>> =
            groups.iter().map(|group| has_state(group).then(|| Layout::of(stage, group))).collect();
        let mut slow: Vec<(usize, u32)> =
            layouts.iter().flatten().flat_map(|layout| layout.intervals.clone()).collect();
        slow.retain(|&(_, interval)| interval > 1);
        slow.sort_by_key(|&(_, interval)| std::cmp::Reverse(interval));

        let mut times = place(stage, &groups, &layouts, 0);
        let interlock = common_key(stage, &slow).map(|(key, keys)| Interlock {
            key,
            step: times[key.place()].step_in_register(),
            keys,
        });
        if let Some(interlock) = interlock {
            times = place(stage, &groups, &layouts, interlock.step + 1);
        }
        let results = stage.results().map(|net| times[net.place()].within(BEFORE_OUTPUT));
        let writes = stage.states.values().flat_map(|state| &state.writes);
        let dependences = slow.iter().map(|&(state, interval)| {
            let state = &stage.states[&state];
            let (name, span) = (state.name.clone(), state.span.clone());
            Dependence { name, span, interval, stores: state.writes.len() }
        });
        Self {
            last: results.chain(writes.map(|net| times[net.place()].step)).max().unwrap_or(0),
            interval: slow.first().map_or(1, |&(_, interval)| interval),
            dependences: dependences.collect(),
            interlock,
            times,
        }
    }
}

/// No state is touched before the step `first`.
fn place(stage: &Stage, groups: &[Vec<Net>], layouts: &[Option<Layout>], first: u32) -> Vec<Time> {
    let (flow, mut times) = (&stage.flow, vec![Time::default(); stage.flow.size()]);
    for (group, layout) in groups.iter().zip(layouts) {
        let Some(layout) = layout else {
            let start = flow.operands(group[0]).iter().map(|own| times[own.place()]).max();
            times[group[0].place()] = finish(stage, group[0], start.unwrap_or_default(), BUDGET);
            continue;
        };
        let earliest = group.iter().zip(&layout.times).map(|(&net, time)| {
            let outer = flow.operands(net).iter().filter(|own| group.binary_search(own).is_err());
            let ready =
                outer.map(|own| times[own.place()].step_in_register()).fold(first, u32::max);
            (ready + latency(stage, net).map_or(0, |own| own.step)).saturating_sub(time.step)
        });
        let base = earliest.max().unwrap_or(0);
        for (net, time) in group.iter().zip(&layout.times) {
            times[net.place()] = Time { step: base + time.step, ..*time };
        }
    }
    times
}

/// The one address of all `slow` states, and their depth, if no state goes into that address.
fn common_key(stage: &Stage, slow: &[(usize, u32)]) -> Option<(Net, u64)> {
    let keys = slow.iter().map(|(state, _)| {
        let state = &stage.states[state];
        let memory = state.memory.filter(|_| state.writes.len() == 1)?;
        Some((memory.key?, memory.depth))
    });
    let keys: Vec<_> = keys.collect::<Option<_>>()?;
    let (flow, &(key, depth)) = (&stage.flow, keys.first()?);
    let mut has_state = Vec::new();
    for net in flow.nets() {
        let inherits = flow.operands(net).iter().any(|own| has_state[own.place()]);
        has_state.push(inherits || flow.op(net).state().is_some());
    }
    let count = flow.most(key).min(u128::from(depth) - 1) as u64 + 1;
    (flow.value(key).is_none() && !has_state[key.place()] && keys.iter().all(|own| own.0 == key))
        .then_some((key, count))
}
