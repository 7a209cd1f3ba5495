//! What the input files describe, and the pins that follow from it.

use std::ops::Range;

use olympus_ir::memory::{Access, MemoryProblem};
use olympus_ir::{Span, index_bits};
use olympus_netlist::Direction;

#[derive(Clone, Debug)]
pub struct Design {
    pub name: String,
    pub form: Form,
    /// With several accelerators, an array's name here is `<accelerator>_<array>`.
    pub problem: MemoryProblem,
    /// They own the arrays, in order.
    pub accelerators: Vec<Accelerator>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// One array, in a module of its own name.
    Batch,
    /// ESP's list: each array alone, in a module of its own name.
    Memlist,
    /// The arrays of one accelerator, which may share blocks.
    Accelerator,
    /// Several accelerators that run one at a time.
    AcceleratorList,
}

#[derive(Clone, Debug)]
pub struct Accelerator {
    pub name: String,
    pub arrays: Range<usize>,
    pub logic: Option<Logic>,
}

/// The user's module that drives an accelerator's arrays.
#[derive(Clone, Debug)]
pub struct Logic {
    pub module: String,
    pub span: Span,
    pub ports: Vec<LogicPort>,
}

#[derive(Clone, Debug)]
pub struct LogicPort {
    pub name: String,
    pub direction: Direction,
    pub width: u32,
    pub span: Span,
}

/// The signals of an interface, in the order of a module's ports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signal {
    Enable,
    Address,
    WriteData,
    WriteEnable,
    WriteMask,
    ReadData,
}

impl Signal {
    pub const ALL: [Self; 6] = [
        Self::Enable,
        Self::Address,
        Self::WriteData,
        Self::WriteEnable,
        Self::WriteMask,
        Self::ReadData,
    ];

    pub fn stem(self) -> &'static str {
        ["CE", "A", "D", "WE", "WEM", "Q"][self as usize]
    }

    /// As seen from the memory.
    pub fn direction(self) -> Direction {
        if self == Self::ReadData { Direction::Output } else { Direction::Input }
    }

    fn belongs_to(self, access: Access) -> bool {
        match self {
            Self::Enable | Self::Address => true,
            Self::ReadData => access.reads(),
            _ => access.writes(),
        }
    }
}

/// One port of a generated module.
#[derive(Clone, Debug)]
pub struct Pin {
    pub name: String,
    pub array: usize,
    pub interface: usize,
    pub signal: Signal,
    pub width: u32,
}

impl Design {
    /// The module that holds every array.
    pub fn top(&self) -> String {
        format!("{}_PLM", self.name)
    }

    /// `<accelerator>_<array>`.
    pub fn full_name(&self, array: usize) -> String {
        let name = &self.problem.arrays[array].name;
        match self.form {
            Form::AcceleratorList => name.clone(),
            _ => format!("{}_{name}", self.name),
        }
    }

    /// The pins of one interface of an array, on the top module.
    pub fn interface_pins(&self, array: usize, interface: usize) -> Vec<Pin> {
        let prefix = match self.problem.arrays.len() {
            1 => String::new(),
            _ => format!("{}_", self.full_name(array)),
        };
        self.pins_with(&prefix, array, interface)
    }

    /// The pins of one interface of an array, on its unit.
    pub fn unit_pins(&self, array: usize, interface: usize) -> Vec<Pin> {
        match self.form {
            Form::Batch | Form::Memlist => self.pins_with("", array, interface),
            _ => self.interface_pins(array, interface),
        }
    }

    /// Each interface of `arrays`, as an array and an index.
    pub fn interfaces(&self, arrays: impl IntoIterator<Item = usize>) -> Vec<(usize, usize)> {
        let own =
            |array: usize| (0..self.problem.arrays[array].ports.len()).map(move |i| (array, i));
        arrays.into_iter().flat_map(own).collect()
    }

    pub(crate) fn pins_with(&self, prefix: &str, array: usize, interface: usize) -> Vec<Pin> {
        let memory = &self.problem.arrays[array];
        let pin = |signal: Signal| {
            let width = match signal {
                Signal::Enable | Signal::WriteEnable => 1,
                Signal::Address => index_bits(memory.height),
                _ => memory.width,
            };
            let name = format!("{prefix}{}{interface}", signal.stem());
            Pin { name, array, interface, signal, width }
        };
        let access = memory.ports[interface].access;
        Signal::ALL.into_iter().filter(|signal| signal.belongs_to(access)).map(pin).collect()
    }
}
