//! The memory ports of paged arrays, and the clock enable that makes the core wait for them.

use olympus_ir::system::{Array, CoreSpec, DIRECT_LENGTH_BITS, ValuePort};
use olympus_netlist::{Expr, Instance};

use super::core::{Wiring, any_of};
use super::direct::length_port;
use crate::direct::Route;

fn stall_wire(array: &Array) -> String {
    format!("{}_stall", array.name)
}

impl Wiring {
    /// Puts a pager between the ports of the array of `route` and its `reader`.
    pub fn page(&mut self, reader: Instance, route: &Route) -> Instance {
        let (array, line_bits) = (route.arrays[0], route.bus.data_bits);
        let (name, word_bits, count) =
            (&array.name, 8 * array.element.bytes(), array.ports.len() as u32);
        let words = self.module.wire(format!("{name}_words"), word_bits * count);
        let ends = self.call.busy.clone() & self.call.done.clone();
        let (mut reads, mut addresses) = (Vec::new(), Vec::new());
        for (pins, place) in array.ports.iter().zip(0..) {
            reads
                .push(self.tap(&pins.enable, 1) & self.call.busy.clone() & !self.call.done.clone());
            let address = self.tap(&pins.address.name, pins.address.width);
            self.module.leave_unused(address.clone());
            addresses.push(
                address
                    .slice(pins.address_shift, pins.address.width - pins.address_shift)
                    .resized(DIRECT_LENGTH_BITS),
            );
            let word = words.slice(place * word_bits, array.element.width);
            pins.read_data.iter().for_each(|pin| self.connect(pin, &word));
        }
        self.module.leave_unused(words.clone());
        let mut reader = reader
            .parameter("ID_BITS", 1_u32)
            .connect("arlen", &Expr::zeros(8))
            .connect("arsize", &Expr::literal(3, (line_bits / 8).ilog2()))
            .connect("arburst", &Expr::literal(2, 1_u32))
            .connect("arid", &Expr::zeros(1))
            .connect("rready", &Expr::ones(1));
        for pin in ["rlast", "rid"] {
            let unread = self.expose(&mut reader, pin, 1);
            self.module.leave_unused(unread);
        }
        let mut pager = Instance::new("olympus_pager", format!("u_{name}_pager"))
            .parameter("PORTS", count)
            .parameter("WORD_BITS", word_bits)
            .parameter("LINE_BITS", line_bits)
            .connect("clk", &self.clock)
            .connect("rst", &Expr::net("clear", 1))
            .connect("bytes", &Expr::net(length_port(name), DIRECT_LENGTH_BITS))
            .connect("forget", &ends)
            .connect("stall", &self.module.wire(stall_wire(array), 1))
            .connect("reads", &Expr::concat(reads))
            .connect("addresses", &Expr::concat(addresses))
            .connect("words", &words);
        for (pin, width) in
            [("arvalid", 1), ("arready", 1), ("araddr", 64), ("rvalid", 1), ("rdata", line_bits)]
        {
            pager = pager.connect(pin, &self.expose(&mut reader, pin, width));
        }
        self.module.instantiate(pager);
        reader
    }

    /// Comes after all other pins are connected. A core that stands still may leave any strobe high.
    pub fn connect_clock_enable(&mut self, kernel: &CoreSpec) {
        let Some(pin) = &kernel.core.clock_enable else { return };
        let stalls: Vec<Expr> = kernel
            .arrays
            .iter()
            .filter(|array| array.is_paged())
            .map(|array| Expr::net(stall_wire(array), 1))
            .collect();
        if stalls.is_empty() {
            return self.connect(pin, &Expr::ones(1));
        }
        self.module.section("Nothing hears the core while it waits for a paged array");
        let is_enabled = self.module.define("clock_enable", !any_of(stalls, 1));
        self.connect(pin, &is_enabled);
        let strobes = strobes(kernel);
        for (pin, net) in
            self.instance.connections.iter_mut().filter(|(pin, _)| strobes.contains(&pin.as_str()))
        {
            let ungated = self.module.wire(format!("ungated_{pin}"), 1);
            self.module
                .assign(&std::mem::replace(net, ungated.clone()), ungated & is_enabled.clone());
        }
    }
}

/// The outputs by which the core makes something happen.
fn strobes<'k>(kernel: &'k CoreSpec) -> Vec<&'k str> {
    let enables = kernel.arrays.iter().flat_map(|array| &array.ports).map(|port| &port.enable);
    let values = kernel.arrays.iter().flat_map(|array| &array.values);
    let valids = values.clone().filter_map(|value| value.output.as_ref()?.pins()?.valid.as_ref());
    let inputs = values
        .filter_map(|value| value.input.as_ref())
        .chain(kernel.scalars.iter().map(|scalar| &scalar.port));
    let acknowledges = inputs.filter_map(|port: &'k ValuePort| port.pins()?.acknowledge.as_ref());
    enables
        .chain(valids)
        .chain(acknowledges)
        .map(String::as_str)
        .chain(["ap_ready", "ap_done"])
        .collect()
}
