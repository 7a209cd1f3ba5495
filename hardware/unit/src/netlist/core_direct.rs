//! The masters of a core that lead to the card's memory, inside `<top>_core`.

use std::collections::BTreeMap;

use olympus_ip_library::figures::stream::fifo;
use olympus_ir::Words;
use olympus_ir::plan::Master;
use olympus_ir::system::{Array, Breach, BusProtocol, CoreSpec, DIRECT_LENGTH_BITS, Role};
use olympus_netlist::Direction::{self, Input, Output};
use olympus_netlist::{Expr, Instance, Parameter};

use super::Context;
use super::core::Wiring;
use super::direct::{length_port, prefix, routes_of};
use crate::direct::Route;

/// By the names of the arrays, where the present job starts.
type Pointers<'a> = BTreeMap<&'a str, Expr>;

fn length(array: &Array) -> Expr {
    Expr::net(length_port(&array.name), DIRECT_LENGTH_BITS)
}

/// A bit for each array of `route`.
fn mask(route: &Route, is_set: fn(Role) -> bool) -> Parameter {
    let bits = route.arrays.iter().rev().fold(num_bigint::BigUint::ZERO, |high, own| {
        high << 1 | num_bigint::BigUint::from(is_set(own.role))
    });
    Parameter::Bits(Expr::mask(route.arrays.len() as u32, bits))
}

impl Wiring {
    pub fn connect_direct(&mut self, context: Context<'_>, kernel: &CoreSpec) {
        let pointers =
            kernel.direct_arrays().map(|array| (array.name.as_str(), self.job_pointer(array)));
        let pointers: Pointers = pointers.collect();
        for route in routes_of(context, kernel) {
            let master = &context.design.masters[route.master];
            self.module.section(format!("The master {}, to {}", route.bus.name, master.name));
            if route.bus.reads() {
                self.fetch(&route, master, &pointers);
            }
            if route.writes() {
                self.put(&route, master, &pointers);
            } else if route.bus.writes() {
                self.refuse_puts(&route);
            }
        }
    }

    fn job_pointer(&mut self, array: &Array) -> Expr {
        let base = Expr::net(format!("{}_base", array.name), 64);
        if array.role == Role::Const {
            return base;
        }
        let block = Instance::new("olympus_job_pointer", format!("u_{}_job", array.name));
        let mut block = block
            .connect("clk", &self.clock)
            .connect("rst", &Expr::net("clear", 1))
            .connect("base", &base)
            .connect("bytes", &length(array))
            .connect("next_job", &(self.call.busy.clone() & self.call.done.clone()));
        let pointer = self.expose(&mut block, "pointer", 64);
        self.module.instantiate(block);
        pointer
    }

    fn fetch(&mut self, route: &Route, master: &Master, pointers: &Pointers) {
        let name = prefix(route, "fetch");
        let block = Instance::new("olympus_direct_reader", format!("u_{name}"));
        let block = self
            .bridge(block, route, (master, route.read_fifo), pointers)
            .parameter("CACHE_LINES", route.cache_lines)
            .parameter_as("CONSTANT", mask(route, |role| role == Role::Const));
        let mut block = match route.bus.protocol {
            BusProtocol::Pager => self.page(block, route),
            _ => self.join_reads(block, route.bus, 64),
        };
        self.hear_guards(&mut block, route);
        let beats = [("beat_valid", Input, 1), ("beat_data", Input, master.data_bits.get())];
        self.lead_out(block, &name, &beats);
    }

    fn put(&mut self, route: &Route, master: &Master, pointers: &Pointers) {
        let (name, bits) = (prefix(route, "put"), master.data_bits.get());
        let block = Instance::new("olympus_direct_writer", format!("u_{name}"));
        let block = self
            .bridge(block, route, (master, route.write_fifo(master)), pointers)
            .parameter_as("READ_ONLY", mask(route, |role| !role.is_stored()));
        let mut block = self.join_writes(block, route.bus, 64);
        self.hear_guards(&mut block, route);
        let forbidden = self.expose(&mut block, "forbidden", route.arrays.len() as u32);
        self.module.leave_unused(forbidden.clone());
        for (array, bit) in route.arrays.iter().zip(0..) {
            self.report_write(array, forbidden.bit(bit));
        }
        let beats = [
            ("beat_valid", Output, 1),
            ("beat_ready", Input, 1),
            ("beat_data", Output, bits),
            ("beat_strobes", Output, bits / 8),
            ("port_addressed", Input, 1),
            ("port_answered", Input, 1),
            ("written", Output, 1),
        ];
        self.lead_out(block, &name, &beats);
    }

    /// The write half of a master with nothing to write is never ready, and any burst on it is a fault.
    fn refuse_puts(&mut self, route: &Route) {
        let is_write = |name: &str| name.starts_with(['W', 'B']) || name.starts_with("AW");
        let mut taps = BTreeMap::new();
        for (name, pin) in route.bus.signals.iter().filter(|(name, _)| is_write(name)) {
            if name.starts_with('B') != name.ends_with("READY") {
                self.connect(&pin.name, &Expr::zeros(pin.width));
            } else {
                let net = self.tap(&pin.name, pin.width);
                self.module.leave_unused(net.clone());
                taps.insert(name.as_str(), net);
            }
        }
        let asks = taps["AWVALID"].clone() & self.call.busy.clone();
        let mut is_lost = asks.clone();
        for array in &route.arrays {
            let (bits, origin) = (array.direct_window_bits(), origin(array));
            let window = taps["AWADDR"].resized(64).slice(bits, 64 - bits);
            let is_named = window.equals(Expr::literal(64 - bits, origin >> bits));
            self.report_write(array, asks.clone() & is_named.clone());
            is_lost = is_lost & !is_named;
        }
        self.report_at_any_time(&route.bus.name, Breach::NoArray, is_lost);
    }

    fn report_write(&mut self, array: &Array, sign: Expr) {
        match array.role {
            Role::Const => self.report_at_any_time(&array.name, Breach::ConstantWritten, sign),
            Role::In => self.report_at_any_time(&array.name, Breach::InputWritten, sign),
            _ => {}
        }
    }

    /// What both halves have.
    fn bridge(
        &self,
        block: Instance,
        route: &Route,
        (master, depth): (&Master, Words),
        pointers: &Pointers,
    ) -> Instance {
        let each = |value: &dyn Fn(&Array) -> Expr| {
            Expr::concat(route.arrays.iter().map(|array| value(array)))
        };
        block
            .parameter("DATA_BITS", route.bus.data_bits)
            .parameter("LOW_LANES", route.bus.protocol == BusProtocol::BambuAxi)
            .parameter("BUS_BITS", master.data_bits)
            .parameter("BURST_BEATS", master.burst_beats)
            .parameter("FIFO_BEATS", depth)
            .parameter("FIFO_BLOCK", fifo::is_block(depth.into()))
            .parameter("ARRAYS", route.arrays.len() as u64)
            .parameter_as(
                "ORIGINS",
                Parameter::Bits(each(&|array| Expr::literal(64, origin(array)))),
            )
            .parameter_as(
                "WINDOW_BITS",
                Parameter::Bits(each(&|array| Expr::literal(8, array.direct_window_bits()))),
            )
            .connect("clk", &self.clock)
            .connect("rst", &Expr::net("clear", 1))
            .connect("most_len", &Expr::net("most_len", 8))
            .connect("running", &Expr::net("running", 1))
            .connect("busy", &self.call.busy)
            .connect("pointers", &each(&|array| pointers[array.name.as_str()].clone()))
            .connect("lengths", &each(&length))
    }

    /// A fault may show after the core is done, if that did not wait for its last burst.
    fn hear_guards(&mut self, block: &mut Instance, route: &Route) {
        let beyond = self.expose(block, "beyond", route.arrays.len() as u32);
        for (array, bit) in route.arrays.iter().zip(0..) {
            self.report_at_any_time(&array.name, Breach::AccessBeyond, beyond.bit(bit));
        }
        for (port, breach) in [("no_array", Breach::NoArray), ("bad_burst", Breach::BadBurst)] {
            let sign = self.expose(block, port, 1);
            self.report_at_any_time(&route.bus.name, breach, sign);
        }
    }

    /// Makes the block's side towards the unit's master ports of this module.
    fn lead_out(&mut self, mut block: Instance, name: &str, others: &[(&str, Direction, u32)]) {
        let bursts = [
            ("burst_valid", Output, 1),
            ("burst_taken", Input, 1),
            ("burst_addr", Output, 64),
            ("burst_len", Output, 8),
        ];
        self.module.port_group(format!("The channel {name}, on a master of the unit"));
        for &(pin, direction, width) in bursts.iter().chain(others) {
            block =
                block.connect(pin, &self.module.port(direction, format!("{name}_{pin}"), width));
        }
        self.module.instantiate(block);
    }
}

/// The address that the core is given for `array`.
fn origin(array: &Array) -> u64 {
    array.mapping.as_ref().map_or(0, |mapping| mapping.base)
}
