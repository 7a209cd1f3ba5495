//! When each step starts, and what follows from that: the pace of calls, lifetimes and ports.
//!
//! Cycle 0 is the one in which a call is taken. A step's counters show its first iteration in the
//! cycle after its start, and it starts as soon as every element will be written before it is read.

use std::ops::Range;

use super::Design;
use crate::program::{Array, Role};

/// From a step's start to its first read.
pub const READ_ISSUE: u64 = 2;
/// Overlap ends all sharing of RAM, which a smaller gain is not worth.
const LEAST_GAIN_PERCENT: u64 = 5;

#[derive(Clone, Debug, Default)]
pub struct Schedule {
    /// For each step.
    pub starts: Vec<u64>,
    /// The cycle of the last write.
    pub latency: u64,
    /// From one call to the next. Unless they overlap, it is one more than the latency.
    pub interval: u64,
    /// For each array, the calls whose values it holds at once.
    pub slots: Vec<u64>,
}

impl Schedule {
    pub fn overlaps(&self) -> bool {
        self.interval <= self.latency
    }
}

impl Design {
    /// The cycles in which `step` asks for its operands.
    pub fn reading(&self, step: usize) -> Range<u64> {
        let first = self.schedule.starts[step] + READ_ISSUE;
        first..first + self.stages[step].unroll.cycles
    }

    pub fn writing(&self, step: usize) -> Range<u64> {
        let (unroll, ready) = (&self.stages[step].unroll, self.stages[step].path.result().ready);
        let before = self.schedule.starts[step] + ready;
        before + unroll.sum_cycles..before + unroll.cycles + 1
    }

    /// Fills in the schedule for one call at a time.
    pub(super) fn schedule_serially(&mut self) {
        self.schedule =
            Schedule { slots: vec![1; self.program.arrays.len()], ..Schedule::default() };
        let mut engine_is_free = 0;
        for (place, stage) in self.stages.iter().enumerate() {
            let after_writers = stage.path.reads.iter().flat_map(|read| {
                let own = self.program.writers(read.array);
                own.filter_map(|writer| {
                    Some(self.head_start(writer) + self.lead(writer, place, read)?.end())
                })
            });
            let mut start = after_writers.fold(0, i64::max) as u64;
            if let Some(old) = self.program.replaced_by(self.program.steps[place].target.array) {
                let others = self.reads_of(old).filter(|(step, ..)| *step != place);
                start = others.map(|(step, ..)| self.reading(step).end).fold(start, u64::max);
            }
            if let Some(node) = stage.path.shared() {
                start = start.max(u64::saturating_sub(engine_is_free, node.enters));
                engine_is_free = start + node.enters + stage.unroll.cycles;
            }
            self.schedule.starts.push(start);
        }
        let ends = (0..self.stages.len()).map(|step| self.writing(step).end);
        self.schedule.interval = ends.max().unwrap_or(1);
        self.schedule.latency = self.schedule.interval - 1;
    }

    /// The earliest start of a step that would read each element in the iteration that finishes it.
    fn head_start(&self, writer: usize) -> i64 {
        (self.schedule.starts[writer] + self.stages[writer].path.result().ready) as i64
    }

    /// Lets calls overlap, if that is possible and gains enough.
    pub(super) fn overlap_calls(&mut self) {
        let (steps, arrays) = (0..self.stages.len(), 0..self.program.arrays.len());
        if self.engine.is_some()
            || arrays.clone().any(|own| self.program.replaced_by(own).is_some())
        {
            return;
        }
        let (serial, mut interval) = (self.schedule.clone(), 0);
        for step in steps {
            let mut reads = self.stages[step].path.reads.iter();
            let takes_input = reads.any(|read| self.program.role(read) == Role::Input);
            if self.program.role(&self.program.steps[step].target) == Role::Output {
                if !takes_input {
                    self.schedule.starts[step] += serial.interval - self.writing(step).end;
                }
                interval = interval.max(serial.interval - self.writing(step).start);
            }
            let last_read = if takes_input { self.reading(step).end } else { 0 };
            interval = interval.max(last_read).max(self.stages[step].unroll.cycles + 1);
        }
        if 100 * serial.interval < (100 + LEAST_GAIN_PERCENT) * interval {
            self.schedule = serial;
            return;
        }
        self.schedule.interval = interval;
        self.schedule.slots = arrays.map(|array| self.slots_for(array)).collect();
    }

    /// A later call may write an element only after its last read.
    fn slots_for(&self, array: usize) -> u64 {
        if self.is_invariant(array) {
            return 1;
        }
        let lifetimes = self.reads_of(array).flat_map(|(reader, _, read)| {
            self.program.writers(array).filter_map(move |writer| {
                let behind = self.schedule.starts[reader] as i64 - self.head_start(writer);
                Some(behind + 1 - self.lead(writer, reader, read)?.start())
            })
        });
        lifetimes.fold(0, i64::max) as u64 / self.schedule.interval + 1
    }

    /// Whether every call writes the same values to `array`.
    pub fn is_invariant(&self, array: usize) -> bool {
        let mut varies: Vec<bool> =
            self.program.arrays.iter().map(|own| own.role == Role::Input).collect();
        for (step, stage) in self.program.steps.iter().zip(&self.stages) {
            varies[step.target.array] |= stage.path.reads.iter().any(|read| varies[read.array]);
        }
        !varies[array]
    }

    /// The cycles in which `array` holds what will be needed, if that is not always.
    pub fn lifetime(&self, array: usize) -> Option<Range<u64>> {
        let (role, name) = (self.program.arrays[array].role, &self.program.arrays[array].name);
        let is_twin =
            |other: &Array| other.name == *name && ![role, Role::Temporary].contains(&other.role);
        if role == Role::Constant
            || role != Role::Temporary && self.program.arrays.iter().any(is_twin)
        {
            return None;
        }
        let start = self.program.writers(array).map(|step| self.writing(step).start).min();
        let writes = self.program.writers(array).map(|step| self.writing(step).end);
        // Read data stays in the memory's output for a cycle more.
        let reads = self.reads_of(array).map(|(step, ..)| self.reading(step).end + 1);
        let end =
            if role == Role::Output { u64::MAX } else { reads.chain(writes).fold(1, u64::max) };
        Some(start.unwrap_or(0)..end)
    }

    /// The reads of `array`, by step and place, in groups that can take turns on one port.
    pub fn read_ports(&self, array: usize) -> Vec<Vec<(usize, usize)>> {
        let mut reads: Vec<_> =
            self.reads_of(array).map(|(step, place, _)| (step, place)).collect();
        reads.sort_by_key(|&(step, _)| self.schedule.starts[step]);
        let mut ports: Vec<Vec<(usize, usize)>> = Vec::new();
        for read in reads {
            let own = self.reading(read.0);
            let has_room = |port: &&mut Vec<(usize, usize)>| {
                self.reading(port[port.len() - 1].0).end <= own.start
                    && own.end - self.reading(port[0].0).start <= self.schedule.interval
            };
            match ports.iter_mut().find(has_room) {
                Some(port) => port.push(read),
                None => ports.push(vec![read]),
            }
        }
        ports
    }
}
