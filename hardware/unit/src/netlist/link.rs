//! The signals between a core and the buffer set that it runs on, bundled for the crossbar.

use crate::holder::Holder;
use std::collections::BTreeMap;

use olympus_ir::memory::PortSignal;
use olympus_ir::system::{Scalar, ScalarScope};
use olympus_netlist::{Direction, Expr, Module};

use super::Context;
use crate::memories::is_dma_port;

/// Named fields side by side in one vector, the first in the lowest bits.
#[derive(Debug)]
pub struct Bundle {
    pub name: &'static str,
    fields: Vec<(String, u32)>,
}

impl Bundle {
    /// One spare bit stands in for an empty bundle, since Verilog has no empty vectors.
    pub fn width(&self) -> u32 {
        self.fields.iter().map(|(_, width)| width).sum::<u32>().max(1)
    }

    /// Declares a wire for each field, and ties those to the bundle's port.
    fn spread(&self, module: &mut Module, direction: Direction) -> Vec<(String, Expr)> {
        let port = Expr::net(self.name, self.width());
        let wires: Vec<Expr> =
            self.fields.iter().map(|(name, width)| module.wire(name, *width)).collect();
        match (direction, wires.is_empty()) {
            (Direction::Input, true) => module.leave_unused(port),
            (Direction::Output, true) => module.assign(&port, Expr::zeros(1)),
            (Direction::Input, false) => module.assign(&Expr::concat(wires.clone()), port),
            (Direction::Output, false) => module.assign(&port, Expr::concat(wires.clone())),
        }
        self.fields.iter().map(|(name, _)| name.clone()).zip(wires).collect()
    }
}

#[derive(Debug)]
pub struct Link {
    /// The kind of set at its far end.
    pub holder: Holder,
    /// The low bits of the response, which come from memories.
    pub read_bits: u32,
    pub enables: Bundle,
    pub request: Bundle,
    pub response: Bundle,
}

/// The field or port that carries a scalar.
pub fn scalar_field(scalar: &Scalar) -> String {
    value_field(&scalar.name)
}

/// What the register `name` holds.
pub fn value_field(name: &str) -> String {
    format!("{name}_value")
}

/// Whether the core writes the register `name`.
pub fn write_field(name: &str) -> String {
    format!("{name}_write")
}

/// What the core writes to the register `name`.
pub fn result_field(name: &str) -> String {
    format!("{name}_result")
}

impl Link {
    /// One for each kind of set that the unit has.
    pub(super) fn all(context: Context<'_>) -> Vec<Self> {
        let Context { kernel, .. } = context;
        let is_needed = |&holder: &Holder| {
            kernel.overlap.map_or(holder == Holder::Set, |_| holder.is_used(kernel))
        };
        [Holder::InputSet, Holder::Set]
            .into_iter()
            .filter(is_needed)
            .map(|holder| Self::new(context, holder))
            .collect()
    }

    pub(super) fn new(context: Context<'_>, holder: Holder) -> Self {
        let names = match holder {
            Holder::InputSet => ["input_enables", "input_request", "input_response"],
            _ => ["enables", "request", "response"],
        };
        let [enables, request, response] = names.map(|name| Bundle { name, fields: Vec::new() });
        let mut link = Self { holder, read_bits: 0, enables, request, response };
        for array in &context.banks(holder).0.problem.arrays {
            for port in array.ports.iter().filter(|port| !is_dma_port(port)) {
                for signal in port.signals() {
                    let bundle = match signal {
                        PortSignal::Enable | PortSignal::Blank => &mut link.enables,
                        PortSignal::ReadData => &mut link.response,
                        _ => &mut link.request,
                    };
                    let width = array.signal_width(port, signal);
                    bundle.fields.push((array.signal_name(port, signal), width));
                }
            }
        }
        link.read_bits = link.response.fields.iter().map(|(_, width)| width).sum();
        for array in holder.arrays(context.kernel) {
            for value in &array.values {
                let (name, width) = (array.part_name(value.part), array.element.width);
                if value.input.is_some() {
                    link.response.fields.push((value_field(&name), width));
                }
                if value.output.is_some() {
                    link.enables.fields.push((write_field(&name), 1));
                    link.request.fields.push((result_field(&name), width));
                }
            }
        }
        let scalars = context
            .kernel
            .scalars_per(ScalarScope::Job)
            .filter(|_| holder == Holder::of_job_scalars(context.kernel));
        link.response.fields.extend(scalars.map(|s| (scalar_field(s), s.element.width)));
        link
    }

    /// Each bundle with its direction on a module whose requests go in direction `requests`.
    pub fn bundles(&self, requests: Direction) -> [(&Bundle, Direction); 3] {
        [
            (&self.enables, requests),
            (&self.request, requests),
            (&self.response, requests.reversed()),
        ]
    }

    pub fn declare_ports(&self, module: &mut Module, requests: Direction) {
        for (bundle, direction) in self.bundles(requests) {
            module.port(direction, bundle.name, bundle.width());
        }
    }

    /// Declares a wire for every field, and returns them by the fields' names.
    pub fn spread(&self, module: &mut Module, requests: Direction) -> BTreeMap<String, Expr> {
        let bundles = self.bundles(requests).into_iter();
        bundles.flat_map(|(bundle, direction)| bundle.spread(module, direction)).collect()
    }
}
