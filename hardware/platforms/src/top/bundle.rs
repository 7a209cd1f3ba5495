//! The nets of one bus interface, by the standard's names.

use std::collections::BTreeMap;
use std::ops::Index;

use olympus_ir::plan::BusInterface;
use olympus_netlist::{Expr, Module};

/// Indexed by names such as `ARADDR`.
#[derive(Clone, Debug)]
pub struct Bundle(BTreeMap<String, Expr>);

impl Bundle {
    /// Declares `interface` as ports of `module`.
    pub fn ports(module: &mut Module, interface: &BusInterface) -> Self {
        if interface.signals.len() > 1 {
            module.port_group(&interface.name);
        }
        let ports = interface.signals.iter().map(|signal| {
            (signal.logical.clone(), module.port(signal.direction, &signal.port, signal.width))
        });
        Self(ports.collect())
    }

    /// Declares a wire for each signal of `interface`, named `<prefix>_<signal>`.
    pub fn wires(module: &mut Module, prefix: &str, interface: &BusInterface) -> Self {
        let wires = interface.signals.iter().map(|signal| {
            let name = format!("{prefix}_{}", signal.logical.to_lowercase());
            (signal.logical.clone(), module.wire(name, signal.width))
        });
        Self(wires.collect())
    }

    /// Puts `net` in the place of a signal, and gives what was there.
    pub fn replace(&mut self, logical: &str, net: Expr) -> Expr {
        self.0.insert(logical.into(), net).expect("the bus has the signal")
    }

    /// Takes a signal out, for the caller to deal with.
    pub fn take(&mut self, logical: &str) -> Expr {
        self.0.remove(logical).expect("the bus has the signal")
    }

    pub fn get(&self, logical: &str) -> Option<&Expr> {
        self.0.get(logical)
    }
}

impl Index<&str> for Bundle {
    type Output = Expr;

    fn index(&self, logical: &str) -> &Expr {
        &self.0[logical]
    }
}

impl FromIterator<(String, Expr)> for Bundle {
    fn from_iter<I: IntoIterator<Item = (String, Expr)>>(nets: I) -> Self {
        Self(nets.into_iter().collect())
    }
}
