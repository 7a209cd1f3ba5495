//! What stands behind a core's ports: one model for each kind.

mod address_space;
mod axi;
mod bambu;
mod control;
mod master;
mod memory;
mod scalar;
mod stream;
mod value;

use olympus_ir::system::CoreSpec;
use verilator_sys::{Error, Model};

use self::axi::BusPins;
pub use self::control::Control;
pub use self::master::Master;
pub use self::memory::{Memory, Poison};
pub use self::scalar::ScalarInput;
pub use self::stream::Queue;
pub use self::value::Element;

/// Inputs that no model drives stay low.
#[derive(Clone, Debug)]
pub struct Ports<'a> {
    pub control: Control,
    /// One for each of `Interface::arrays`.
    pub memories: Vec<Memory<'a>>,
    pub scalars: Vec<ScalarInput<'a>>,
    pub masters: Vec<Master<'a>>,
    pub slaves: Vec<BusPins>,
    pub elements: Vec<Element>,
    pub streams: Vec<Queue<'a>>,
}

impl<'a> Ports<'a> {
    pub fn connect(kernel: &'a CoreSpec, model: &Model) -> Result<Self, Error> {
        Ok(Self {
            control: Control::connect(&kernel.core, model)?,
            memories: Memory::connect_all(kernel, model)?,
            masters: Master::connect_all(kernel, model)?,
            slaves: (kernel
                .core
                .slaves
                .iter()
                .map(|slave| BusPins::connect(&slave.signals, model)))
            .collect::<Result<_, _>>()?,
            elements: Element::connect_all(kernel, model)?,
            streams: Queue::connect_all(kernel, model)?,
            scalars: ScalarInput::connect_all(kernel, model)?,
        })
    }
}
