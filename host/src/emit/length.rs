//! What the driver needs to work out the length of a buffer, and to tell the unit.

use olympus_ir::registers::{Argument, ArgumentKind};
use olympus_ir::system::{GRAIN, Interface, Term};

use super::parameter::Parameter;

pub struct LengthDescription {
    pub text: String,
    /// As `parts/lengths.cpp` reads them.
    pub terms: String,
    pub most: u64,
    /// Its place in `registers::arguments`.
    pub argument: usize,
    pub offset: u32,
    pub is_direct: bool,
}

/// Adds to `parameters`, of which the buffers come first, what follows from the lengths of `kernel`.
pub fn describe(kernel: &Interface, arguments: &[Argument], parameters: &mut [Parameter]) {
    let names: Vec<String> = parameters.iter().map(|own| own.name.clone()).collect();
    let place = |name: &str| names.iter().position(|own| own == name).expect("a scalar of the run");
    for (argument, register) in arguments.iter().enumerate() {
        let ArgumentKind::Length(buffer) = register.kind else { continue };
        let length = kernel.length_of(&names[buffer]).expect("it has the register");
        let terms = length.terms.iter().map(|term| match term {
            Term::Number(number) => number.to_string(),
            Term::Scalar(name) => format!("${}", place(name)),
            Term::Operation(operation) => operation.to_string(),
        });
        let own = &mut parameters[buffer];
        own.length = Some(LengthDescription {
            text: length.text.split_whitespace().collect::<Vec<_>>().join(" "),
            terms: terms.collect::<Vec<_>>().join(" "),
            most: length.most,
            argument,
            offset: register.offset,
            is_direct: kernel.is_direct(&own.name),
        });
        if length.scalars().next().is_some() {
            own.elements = 0;
            own.grain = length
                .value(|_| Some(GRAIN))
                .filter(|_| {
                    kernel.is_elementwise && own.role != Some(olympus_ir::system::Role::Const)
                })
                .unwrap_or(0);
        }
        if let Some(scalar) = length.plain_scalar().filter(|_| own.is_loaded()) {
            parameters[place(scalar)].counts_an_input = true;
        }
    }
    for (name, value) in kernel.trial_scalars() {
        let own = &mut parameters[place(name)];
        own.samples = vec![olympus_ir::element::Number::Integer(value.into())];
        own.grain = if kernel.is_elementwise && kernel.count_scalar() == Some(name) {
            GRAIN as u64
        } else {
            0
        };
    }
}
