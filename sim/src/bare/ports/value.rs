//! Single values with their handshakes, and the elements of arrays that travel that way.

use olympus_ir::Diagnostic;
use olympus_ir::system::{CoreSpec, ValuePort};
use verilator_sys::{Error, Instance, Model, Port};

use super::{Memory, Poison};
use crate::bare::{Access, AccessKind, Moment, Phase, stream_faults};

#[derive(Clone, Debug)]
pub struct ValuePins {
    data: Port,
    valid: Option<Port>,
    acknowledge: Option<Port>,
    /// An input is offered from the start of a job until it is acknowledged, or the job is done.
    offered: bool,
}

impl ValuePins {
    /// `None` for a register, which the processor sees to.
    pub fn connect(port: Option<&ValuePort>, model: &Model) -> Result<Option<Self>, Error> {
        let Some(port) = port.and_then(ValuePort::pins) else { return Ok(None) };
        let flag = |pin: &Option<String>| pin.as_ref().map(|pin| model.port(pin)).transpose();
        let (valid, acknowledge) = (flag(&port.valid)?, flag(&port.acknowledge)?);
        Ok(Some(Self { data: model.port(&port.data.name)?, valid, acknowledge, offered: false }))
    }

    pub fn offer(&mut self, core: &mut Instance, value: &[u8]) {
        core.set_bytes(self.data, value);
        self.offered = true;
        self.drive(core);
    }

    /// Inverts an input that the core has given back.
    pub fn garble(&self, core: &mut Instance) {
        let inverse: Vec<u8> = core.bytes(self.data).iter().map(|byte| !byte).collect();
        core.set_bytes(self.data, &inverse);
    }

    /// Looks at an input before the clock's edge.
    pub fn watch(&mut self, core: &Instance, done: bool) {
        self.offered &= !done && !self.acknowledge.is_some_and(|pin| core.is_high(pin));
    }

    /// Updates an input after the clock's edge.
    pub fn drive(&self, core: &mut Instance) {
        if let Some(valid) = self.valid {
            core.set(valid, self.offered.into());
        }
    }
}

/// One element of an array. It counts as read in cycle 0, and as written when the core gives it.
#[derive(Clone, Debug)]
pub struct Element {
    /// Less its kind.
    access: Access,
    pub input: Option<ValuePins>,
    output: Option<ValuePins>,
    /// What the core gave before the clock's edge.
    given: Vec<u8>,
    /// The words that an `ap_hs` output has handed over in this call, until that is done.
    words: Option<u64>,
}

impl Element {
    pub fn connect_all(kernel: &CoreSpec, model: &Model) -> Result<Vec<Self>, Error> {
        let mut elements = Vec::new();
        for (index, array) in kernel.arrays.iter().enumerate() {
            for (value, port) in array.values.iter().zip(array.ports.len()..) {
                let address = array.layout.element(value.part, 0).expect("no part is empty");
                let (port, kind) = (Some(port), AccessKind::Read);
                elements.push(Self {
                    access: Access { array: index, port, kind, address, poisoned: false },
                    input: ValuePins::connect(value.input.as_ref(), model)?,
                    output: ValuePins::connect(value.output.as_ref(), model)?,
                    given: Vec::new(),
                    words: None,
                });
            }
        }
        Ok(elements)
    }

    /// Its place in `Interface::arrays`.
    pub fn array(&self) -> usize {
        self.access.array
    }

    pub fn begin(&mut self, core: &mut Instance, memories: &[Memory]) {
        self.words = memories[self.access.array].array.is_handed_over().then_some(0);
        if let Some(input) = &mut self.input {
            input.offer(core, memories[self.access.array].word(self.access.address));
        }
        if let Some(acknowledge) = self.output.as_ref().and_then(|output| output.acknowledge) {
            core.set(acknowledge, 1);
        }
    }

    /// `has_inputs` says that the job keeps them beyond this cycle.
    pub fn sample(
        &mut self,
        core: &Instance,
        (at, done): (Moment, bool),
        has_inputs: bool,
        memories: &[Memory],
        accesses: &mut Vec<Access>,
    ) -> Result<(), Diagnostic> {
        if let Some(input) = &mut self.input {
            input.watch(core, !has_inputs);
            accesses.extend((at.phase == Phase::Cycle(0)).then_some(self.access));
        }
        if let Some(output) = &self.output
            && output.valid.map_or(done, |valid| core.is_high(valid))
        {
            memories[self.access.array].check_write(self.access.address, at)?;
            if self.words > Some(0) && core.bytes(output.data) != self.given {
                return Err(stream_faults::several_words(
                    memories[self.access.array].array,
                    at.job,
                ));
            }
            self.words = self.words.map(|words| words + 1);
            core.bytes(output.data).clone_into(&mut self.given);
            accesses.push(Access { kind: AccessKind::Write, ..self.access });
        }
        self.words.take_if(|_| done);
        Ok(())
    }

    /// Carries out its own `accesses`, after the clock's edge.
    pub fn serve(
        &mut self,
        core: &mut Instance,
        accesses: &[Access],
        memories: &mut [Memory],
        poison: &mut Poison,
    ) {
        let memory = &mut memories[self.access.array];
        let write = accesses.iter().find(|access| access.kind == AccessKind::Write);
        if let Some(write) = write {
            memory.write(write, &self.given, |_| true, poison);
        }
        if let Some(input) = &self.input {
            input.drive(core);
            if write.is_some() {
                core.set_bytes(input.data, memory.word(self.access.address));
            }
        }
    }
}
