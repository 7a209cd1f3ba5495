//! What is written to and read from a core's `s_axilite` slaves for one job, in order.

use olympus_ip_library::figures::adapter::lite_caller;
use olympus_ir::Cycles;
use olympus_ir::system::{Array, Control, CoreSpec, Mapping, Register, Role, Space};

/// Bits of the control word at offset 0.
const START: u32 = 1;
const CONTINUE: u32 = 1 << 4;

#[derive(Clone, Debug)]
pub struct Step<'k> {
    pub slave: usize,
    pub offset: u64,
    pub action: Action<'k>,
}

#[derive(Clone, Debug)]
pub enum Action<'k> {
    WriteConstant(u32),
    /// This word of a register.
    Write(&'k Register, u32),
    Read(&'k Register, u32),
    ReadValid(&'k Register),
    CopyIn(&'k Array),
    CopyOut(&'k Array),
    Poll,
    /// Through the control pins.
    Call,
}

impl Step<'_> {
    pub fn words(&self) -> u64 {
        match self.action {
            Action::CopyIn(array) | Action::CopyOut(array) => array.mapped_words(),
            _ => 1,
        }
    }
}

/// None for a core without slaves.
pub fn steps(kernel: &CoreSpec) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    if kernel.core.slaves.is_empty() {
        return steps;
    }
    let mut add = |slave, offset, action| steps.push(Step { slave, offset, action });
    let words =
        |register: &Register| (0..register.width.div_ceil(32)).zip((register.offset..).step_by(4));
    let values = || kernel.arrays.iter().flat_map(|array| &array.values);
    let memories = || {
        kernel.arrays.iter().filter_map(|array| match array.mapping {
            Some(Mapping { base, space: Space::Slave(slave), .. }) => Some((array, slave, base)),
            _ => None,
        })
    };

    let inputs = (kernel.scalars.iter().map(|scalar| Some(&scalar.port)))
        .chain(values().map(|value| value.input.as_ref()))
        .chain(kernel.arrays.iter().map(|array| Some(array.pointer()?.0)));
    for input in inputs.filter_map(|port| port?.register()) {
        words(input).for_each(|(word, at)| add(input.slave, at, Action::Write(input, word)));
        input.valid.inspect(|&at| add(input.slave, at, Action::WriteConstant(1)));
    }
    for (array, slave, base) in memories().filter(|(array, ..)| is_copied_in(array)) {
        add(slave, base, Action::CopyIn(array));
    }
    if let Control::Registers { slave } = kernel.core.control {
        add(slave, 0, Action::WriteConstant(START));
        add(slave, 0, Action::Poll);
    } else {
        add(0, 0, Action::Call);
    }
    for output in values().filter_map(|value| value.output.as_ref()?.register()) {
        output.valid.inspect(|&at| add(output.slave, at, Action::ReadValid(output)));
        words(output).for_each(|(word, at)| add(output.slave, at, Action::Read(output, word)));
    }
    for (array, slave, base) in memories().filter(|(array, ..)| array.role.is_stored()) {
        add(slave, base, Action::CopyOut(array));
    }
    // Only `ap_ctrl_chain` needs this. Under `ap_ctrl_hs` the bit is reserved, and ignored.
    if let Control::Registers { slave } = kernel.core.control {
        add(slave, 0, Action::WriteConstant(CONTINUE));
    }
    steps
}

pub fn is_copied_in(array: &Array) -> bool {
    array.role != Role::Out || array.is_zeroed()
}

/// The cycles that the steps add to the core's own latency.
pub fn cycles(kernel: &CoreSpec) -> Cycles {
    let cycles = |step: &Step| match step.action {
        Action::WriteConstant(_) | Action::Write(..) | Action::CopyIn(_) => {
            lite_caller::WRITE * step.words()
        }
        Action::Read(..) | Action::ReadValid(_) | Action::CopyOut(_) => {
            lite_caller::READ * step.words()
        }
        Action::Poll | Action::Call => lite_caller::CALL,
    };
    steps(kernel).iter().map(cycles).sum()
}
