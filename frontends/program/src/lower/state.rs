//! Registers and memories, and their writes.

use std::collections::BTreeSet;

use olympus_dataflow::{Memory, Net, Op, State, When, mask};

use super::learned::Site;
use super::memory::Usage;
use super::{At, Lowerer, Lowering};

/// A shorter array has no RAM of its own.
pub const SHORTEST_RAM: usize = 9;
/// A register or a memory.
pub struct Stored<'a> {
    pub name: String,
    pub at: At<'a>,
    /// The phase of the loop that it was made for, and that loop's number.
    pub phase: usize,
    pub owner: usize,
    pub memory: Option<Memory>,
    /// Each with its phase, whether it happens there, its address and its value.
    pub writes: Vec<(usize, [Net; 3])>,
    pub loads: BTreeSet<(usize, Net)>,
    /// A value stands for all of it, and would change with it.
    pub is_copied: bool,
}

#[derive(Clone, Copy)]
pub struct Looping {
    pub site: Site,
    pub number: usize,
    /// The variables from this one on are its own.
    pub first_variable: usize,
}

#[derive(Default)]
pub struct Held<'a> {
    pub all: Vec<Stored<'a>>,
    pub looping: Option<Looping>,
    pub loops: usize,
    pub usage: Usage,
    /// Counts what makes a loop after the stream worth a cycle for each turn.
    pub accesses: u64,
    /// Counts the panics, and the program's own assignments to what lasts from turn to turn.
    pub effects: usize,
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn new_state(&mut self, name: &str, phase: usize, memory: Option<Memory>) -> usize {
        let (name, at, owner) = (name.to_owned(), self.at, self.state.loops);
        let (writes, loads) = Default::default();
        self.state.all.push(Stored {
            name,
            at,
            phase,
            owner,
            memory,
            writes,
            loads,
            is_copied: false,
        });
        self.state.all.len() - 1
    }

    pub(super) fn write_register(
        &mut self,
        state: usize,
        phase: usize,
        when: Net,
        value: Net,
    ) -> Lowering<()> {
        let (when, value) = (self.during(phase, when)?, self.adapt(value, phase)?);
        self.state.all[state].writes.push((phase, [when, when, value]));
        Ok(())
    }

    /// A register of `phase` that starts at `initial` in the phase `from`, with its value.
    pub(super) fn register(
        &mut self,
        name: &str,
        bits: u32,
        initial: Net,
        from: usize,
        phase: usize,
    ) -> Lowering<(usize, Net)> {
        let (state, always) = (self.new_state(name, phase, None), self.constant(1));
        self.write_register(state, from, always, initial)?;
        Ok((state, self.stage.flow.source(Op::Register(state), &[], mask(bits))))
    }

    /// Gives the register `now` its `next` value, and returns its last.
    pub(super) fn advance(&mut self, now: Net, mut next: Net) -> Lowering<Net> {
        let Op::Register(state) = self.stage.flow.op(now) else {
            unreachable!("a variable is held")
        };
        let mut when = self.constant((next != now).into());
        while let (Op::Select, &[bit, set, clear]) =
            (self.stage.flow.op(next), self.stage.flow.operands(next))
            && (set == now || clear == now)
        {
            let changes = if set == now { self.stage.flow.not(bit) } else { bit };
            (when, next) =
                (self.stage.flow.and(when, changes), if set == now { clear } else { set });
        }
        self.write_register(state, self.state.all[state].phase, when, next)?;
        Ok(self.stage.flow.source(Op::Settled(state), &[], self.stage.flow.most(now)))
    }

    /// Keeps `net`, which the one item of `phase` has, for later phases.
    pub(super) fn capture(&mut self, net: Net, phase: usize) -> Lowering<Net> {
        let (state, always) = (self.new_state("kept", phase, None), self.constant(1));
        self.write_register(state, phase, always, net)?;
        Ok(self.stage.flow.source(Op::Settled(state), &[], self.stage.flow.most(net)))
    }

    /// Gives the graph the writes of all state.
    pub(super) fn write_state(&mut self) {
        let flow = &mut self.stage.flow;
        for (number, stored) in self.state.all.iter().enumerate() {
            let mut merged: Vec<(Vec<Net>, [Net; 3])> = Vec::new();
            for &(_, write) in
                stored.writes.iter().filter(|own| flow.most(own.1[0]) > 0).collect::<Vec<_>>()
            {
                // Writes share a port if they never both happen, or if one replaces the other.
                let shares = |(whens, last): &&mut (Vec<Net>, [Net; 3])| {
                    stored.memory.is_none()
                        || last[1] == write[1]
                        || whens.iter().all(|&own| flow.exclude_each_other(own, write[0]))
                };
                let Some((whens, last)) = merged.last_mut().filter(shares) else {
                    merged.push((vec![write[0]], write));
                    continue;
                };
                // Of two phases, the earlier is the simpler to test for.
                let is_exclusive = whens.len() == 1 && flow.exclude_each_other(whens[0], write[0]);
                let bit = if is_exclusive { flow.not(whens[0]) } else { write[0] };
                let [address, value] = [1, 2].map(|part| flow.select(bit, write[part], last[part]));
                *last = [flow.or(last[0], write[0]), address, value];
                whens.push(write[0]);
            }
            let writes = merged.iter().enumerate().map(|(order, (_, write))| match stored.memory {
                Some(_) => flow.source(Op::Store { memory: number, order }, write, 1),
                None => flow.source(Op::Write(number), &[write[0], write[2]], 1),
            });
            let in_stream = |phase: &usize| self.stage.phases[phase].when == When::Stream;
            let written = stored.writes.iter().map(|(phase, write)| (*phase, write[1]));
            let touched =
                written.chain(stored.loads.iter().copied()).filter(|own| in_stream(&own.0));
            let keys: BTreeSet<Net> = touched.map(|own| own.1).collect();
            let key = keys.first().copied().filter(|_| keys.len() == 1);
            let state = State {
                name: stored.name.clone(),
                span: crate::syntax::span_of(self.source, stored.at),
                writes: writes.collect(),
                memory: stored.memory.map(|memory| Memory { key, ..memory }),
            };
            self.stage.states.insert(number, state);
        }
    }
}
