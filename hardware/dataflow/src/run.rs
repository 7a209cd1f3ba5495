//! Executes a stage one item after another. It knows nothing of schedules or forwarding.

use std::collections::BTreeMap;

use olympus_ir::ElementType;

use crate::node::{Op, mask};
use crate::stage::{Output, Panic, Stage, When};

/// For each batch, its elements as the host holds them.
pub type Batches = Vec<Vec<u8>>;

#[derive(Debug)]
pub struct Panicked<'a> {
    pub panic: &'a Panic,
    pub when: When,
    /// The elements of the stream that came before.
    pub elements: u64,
}

struct Machine<'a> {
    stage: &'a Stage,
    settings: BTreeMap<usize, &'a [u8]>,
    /// What the item has taken from each input.
    taken: BTreeMap<usize, &'a [u8]>,
    states: BTreeMap<usize, Vec<u128>>,
    values: Vec<u128>,
    outputs: Vec<Batches>,
    elements: u64,
}

fn field(bytes: &[u8], low: u32, width: u32) -> u128 {
    let bit = |at: u32| bytes.get(at as usize / 8).map_or(0, |byte| byte >> (at % 8) & 1);
    (low..low + width).rev().fold(0, |value, at| value << 1 | u128::from(bit(at)))
}

impl Stage {
    /// What each output gives for the batches of each input. `ends` says of each batch whether it
    /// ends a stream, and `setting` gives the bytes of a scalar or a table by its name.
    pub fn run<'a>(
        &'a self,
        inputs: &'a [Batches],
        ends: &[bool],
        setting: impl Fn(&str) -> &'a [u8],
    ) -> Result<Vec<Batches>, Panicked<'a>> {
        let mut machine = Machine {
            stage: self,
            settings: self.settings.iter().map(|(&at, own)| (at, setting(&own.name))).collect(),
            taken: BTreeMap::new(),
            states: BTreeMap::new(),
            values: vec![0; self.flow.size()],
            outputs: vec![Vec::new(); self.outputs.len()],
            elements: 0,
        };
        let mut is_open = false;
        for (batch, &ends_stream) in ends.iter().enumerate() {
            machine.outputs.iter_mut().for_each(|output| output.push(Vec::new()));
            if !is_open {
                machine.begin()?;
            }
            machine.stream(inputs.iter().map(|input| &input[batch][..]).collect())?;
            if ends_stream {
                machine.phases(When::After)?;
            }
            is_open = !ends_stream;
        }
        Ok(machine.outputs)
    }
}

impl<'a> Machine<'a> {
    fn begin(&mut self) -> Result<(), Panicked<'a>> {
        let fresh = self.stage.states.iter().map(|(&number, state)| {
            (number, state.memory.map_or(vec![0], |own| vec![own.initial; own.depth as usize]))
        });
        (self.states, self.elements) = (fresh.collect(), 0);
        self.phases(When::Before)
    }

    fn phases(&mut self, when: When) -> Result<(), Panicked<'a>> {
        let phases = self.stage.phases_of(when);
        let mut items = phases.flat_map(|(phase, count)| (0..count).map(move |at| (phase, at)));
        items.try_for_each(|(phase, index)| self.item(phase, index))
    }

    fn stream(&mut self, mut rests: Vec<&'a [u8]>) -> Result<(), Panicked<'a>> {
        let (phase, _) = self.stage.phases_of(When::Stream).next().expect("a stage has a stream");
        while !rests[0].is_empty() {
            let first = rests[0];
            for ((&port, input), rest) in self.stage.inputs.iter().zip(&mut rests) {
                if input.taken_if.is_none_or(|bit| field(first, bit, 1) == 1) {
                    let size = (input.count * input.element.bytes()) as usize;
                    let (taken, left) = rest.split_at(size.min(rest.len()));
                    *rest = left;
                    self.taken.insert(port, taken);
                }
            }
            self.item(phase, 0)?;
            self.elements += 1;
        }
        Ok(())
    }

    fn item(&mut self, phase: usize, index: u64) -> Result<(), Panicked<'a>> {
        let stage = self.stage;
        for (place, node) in stage.flow.nodes.iter().enumerate() {
            let mut operands = [0; 3];
            for (value, net) in operands.iter_mut().zip(&node.operands) {
                *value = self.values[net.place()];
            }
            let (op, width) = (node.op, node.width());
            let value = op.evaluate(operands);
            let value =
                value.unwrap_or_else(|| self.source(op, operands[0], width, (phase, index)));
            self.values[place] = value & mask(width);
        }
        if let Some(panic) = stage.panics.iter().find(|own| self.values[own.when.place()] == 1) {
            return Err(Panicked {
                panic,
                when: stage.phases[&phase].when,
                elements: self.elements,
            });
        }
        for (state, words) in stage.states.values().zip(self.states.values_mut()) {
            for operands in state.writes.iter().map(|&write| stage.flow.operands(write)) {
                let value = |place: usize| self.values[operands[place].place()];
                let address = if state.memory.is_some() { value(1) as usize } else { 0 };
                if let Some(word) = words.get_mut(address).filter(|_| value(0) == 1) {
                    *word = value(operands.len() - 1);
                }
            }
        }
        for (output, batches) in stage.outputs.values().zip(&mut self.outputs) {
            give(output, &self.values, batches.last_mut().expect("a batch is open"));
        }
        Ok(())
    }

    fn source(&self, op: Op, address: u128, width: u32, (phase, index): (usize, u64)) -> u128 {
        let word = |words: &[u128]| words.get(address as usize).copied().unwrap_or(0);
        let of_setting = |setting: usize, address: usize, low| {
            let size = self.stage.settings[&setting].element.bytes() as usize;
            field(self.settings[&setting].chunks(size).nth(address).unwrap_or(&[]), low, width)
        };
        match op {
            Op::Input { port, low } => {
                let (element, bytes) = (self.stage.inputs[&port].element, self.taken.get(&port));
                let low = low / element.width * 8 * element.bytes() + low % element.width;
                field(bytes.copied().unwrap_or(&[]), low, width)
            }
            Op::Scalar { setting, low } => of_setting(setting, 0, low),
            Op::Word { setting, index, low } => of_setting(setting, index as usize, low),
            Op::Lookup { setting, low } => of_setting(setting, address as usize, low),
            Op::Rom(rom) => word(&self.stage.roms[&rom]),
            Op::Active(own) => (own == phase).into(),
            Op::Index(_) => index.into(),
            Op::Register(state) | Op::Settled(state) => self.states[&state][0],
            Op::Load { memory, .. } => word(&self.states[&memory]),
            _ => 0,
        }
    }
}

fn give(Output { element, slots, .. }: &Output, values: &[u128], batch: &mut Vec<u8>) {
    for slot in slots.iter().filter(|slot| values[slot.when.place()] == 1) {
        let mut bytes = vec![0u8; element.bytes() as usize];
        for &(low, net) in &slot.fields {
            let value = values[net.place()];
            for at in (0..128 - value.leading_zeros()).filter(|at| value >> at & 1 == 1) {
                bytes[(low + at) as usize / 8] |= 1 << ((low + at) % 8);
            }
        }
        if element.kind == ElementType::Int && field(&bytes, element.width - 1, 1) == 1 {
            (element.width as usize..8 * bytes.len()).for_each(|at| bytes[at / 8] |= 1 << (at % 8));
        }
        batch.extend(bytes);
    }
}
