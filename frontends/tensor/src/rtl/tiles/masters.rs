//! The pointers and the AXI masters of a tiled core: one for each array in the card's memory.

use std::collections::BTreeMap;

use olympus_netlist::{Direction, Expr, Module};

use crate::design::Tiled;
use crate::program::Role;

pub struct Masters {
    /// For each array. An output has the name of the input that it replaces.
    names: Vec<String>,
    /// By the names of the array and of the signal.
    pins: BTreeMap<(String, &'static str), Expr>,
    /// For each output, what the movers give. All but one of them give zeros.
    drivers: BTreeMap<(String, &'static str), Expr>,
}

/// The name among the signals for the pointer.
pub const BASE: &str = "";

impl Masters {
    pub fn declare(module: &mut Module, tiled: &Tiled, names: &[String]) -> Self {
        use Direction::{Input, Output};
        let (whole, mut pins, mut drivers) = (&tiled.whole, BTreeMap::new(), BTreeMap::new());
        for array in whole.live_arrays().filter(|&own| whole.replaced_by(own).is_none()) {
            let (name, width) =
                (&names[array], tiled.lanes[array] as u32 * tiled.design.format.bits());
            let reads = [
                ("ARVALID", Output, 1),
                ("ARREADY", Input, 1),
                ("ARADDR", Output, 64),
                ("ARLEN", Output, 8),
                ("ARID", Output, 1),
                ("RVALID", Input, 1),
                ("RREADY", Output, 1),
                ("RDATA", Input, width),
                ("RID", Input, 1),
            ];
            let writes = [
                ("AWVALID", Output, 1),
                ("AWREADY", Input, 1),
                ("AWADDR", Output, 64),
                ("AWLEN", Output, 8),
                ("WVALID", Output, 1),
                ("WREADY", Input, 1),
                ("WDATA", Output, width),
                ("WSTRB", Output, width / 8),
                ("WLAST", Output, 1),
                ("BVALID", Input, 1),
                ("BREADY", Output, 1),
            ];
            let is_read = whole.arrays[array].role != Role::Output;
            let is_written = whole.steps.iter().any(|step| names[step.target.array] == *name);
            let signals =
                reads.iter().filter(|_| is_read).chain(writes.iter().filter(|_| is_written));

            module.port_group(format!("{name}, in the card's memory"));
            let base = module.input(name, 64);
            module.leave_unused(base.clone());
            pins.insert((name.clone(), BASE), base);
            for &(signal, direction, width) in signals {
                let pin = module.port(direction, format!("m_axi_{name}_{signal}"), width);
                let key = (name.clone(), signal);
                match (direction, signal) {
                    (Output, "RREADY" | "BREADY") => module.assign(&pin, Expr::ones(1)),
                    (Output, _) => drop(drivers.insert(key.clone(), Expr::zeros(width))),
                    _ => module.leave_unused(pin.clone()),
                }
                pins.insert(key, pin);
            }
        }
        Self { names: names.to_vec(), pins, drivers }
    }

    pub fn pin(&self, array: usize, signal: &'static str) -> Expr {
        self.pins[&(self.names[array].clone(), signal)].clone()
    }

    /// A wire of `mover` that joins this output.
    pub fn driver(
        &mut self,
        module: &mut Module,
        mover: &str,
        array: usize,
        signal: &'static str,
    ) -> Expr {
        let all = self.drivers.get_mut(&(self.names[array].clone(), signal)).expect("an output");
        let own = module.wire(format!("{mover}_{}", signal.to_lowercase()), all.width());
        *all = all.clone() | own.clone();
        own
    }

    pub fn drive(self, module: &mut Module) {
        module.section("The masters; a mover gives zeros while it does not ask");
        for (key, value) in self.drivers {
            module.assign(&self.pins[&key], value);
        }
    }
}
