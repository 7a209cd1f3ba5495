//! Copies what a stage's results need into a new stage, with changes on the way.

use crate::node::{Net, Op, mask};
use crate::stage::{Memory, Output, Panic, Slot, Stage, State};

pub(crate) struct Copier<'a> {
    pub old: &'a Stage,
    pub new: Stage,
    copies: Vec<Option<Net>>,
    /// States that are read, and whose writes are still to be copied.
    open: Vec<usize>,
}

/// What a pass makes of each node.
pub(crate) trait Rewrite {
    fn rewrite(&mut self, copier: &mut Copier, net: Net) -> Net;
}

impl<'a> Copier<'a> {
    pub fn new(old: &'a Stage) -> Self {
        Self { old, new: Stage::default(), copies: vec![None; old.flow.size()], open: Vec::new() }
    }

    pub fn copy(&mut self, pass: &mut impl Rewrite, net: Net) -> Net {
        if let Some(copy) = self.copies[net.place()] {
            return copy;
        }
        let copy = pass.rewrite(self, net);
        let name = &mut self.new.flow.nodes[copy.place()].name;
        *name = name.take().or_else(|| self.old.flow.node(net).name.clone());
        *self.copies[net.place()].insert(copy)
    }

    /// `net` as it is, in at most `width` bits, over the copies of its operands.
    pub fn unchanged(&mut self, pass: &mut impl Rewrite, net: Net, width: u32) -> Net {
        let node = self.old.flow.node(net);
        let operands: Vec<Net> = node.operands.iter().map(|&own| self.copy(pass, own)).collect();
        match node.op.evaluate([0; 3]) {
            Some(_) => self.new.flow.make(node.op, &operands, width.min(node.width())),
            None => self.source(node.op, &operands, node.most.min(mask(width))),
        }
    }

    /// A node that is not pure, with what it refers to.
    pub fn source(&mut self, op: Op, operands: &[Net], most: u128) -> Net {
        let (old, new) = (self.old, &mut self.new);
        match op {
            Op::Scalar { setting, .. } | Op::Word { setting, .. } | Op::Lookup { setting, .. } => {
                new.settings.entry(setting).or_insert_with(|| old.settings[&setting].clone());
            }
            Op::Rom(rom) => {
                new.roms.entry(rom).or_insert_with(|| old.roms[&rom].clone());
            }
            Op::Active(phase) | Op::Index(phase) => {
                new.phases.insert(phase, old.phases[&phase]);
            }
            _ => {}
        }
        if let Some(state) = op.state().filter(|state| !new.states.contains_key(state)) {
            new.states.insert(state, old.states[&state].clone());
            self.open.push(state);
        }
        new.flow.source(op, operands, most)
    }

    pub fn output(&mut self, pass: &mut impl Rewrite, port: usize) {
        let output = &self.old.outputs[&port];
        let slots = output.slots.iter().map(|Slot { when, fields }| Slot {
            when: self.copy(pass, *when),
            fields: fields.iter().map(|&(low, net)| (low, self.copy(pass, net))).collect(),
        });
        let slots = slots.collect();
        self.new.outputs.insert(port, Output { slots, ..output.clone() });
    }

    pub fn panic(&mut self, pass: &mut impl Rewrite, panic: &Panic) {
        let when = self.copy(pass, panic.when);
        if self.new.flow.value(when) != Some(0) {
            self.new.panics.push(Panic { when, ..panic.clone() });
        }
    }

    /// Adds the writes of all state that is read.
    pub fn finish(mut self, pass: &mut impl Rewrite) -> Stage {
        while let Some(number) = self.open.pop() {
            let state = &self.old.states[&number];
            let writes = state.writes.iter().map(|&write| self.copy(pass, write)).collect();
            let memory = state
                .memory
                .map(|memory| Memory { key: memory.key.map(|key| self.copy(pass, key)), ..memory });
            self.new.states.insert(number, State { writes, memory, ..state.clone() });
        }
        self.new
    }
}
