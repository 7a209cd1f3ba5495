//! The endpoint through which the host reaches registers and memory.

use olympus_ir::Bits;
use olympus_ir::plan::{BusInterface, Plan};
use olympus_netlist::{Expr, Instance, Module};

use super::switch::Switch;
use crate::cloudfpga::ports;
use crate::top::bundle::Bundle;

const CONTROL: [&str; 12] = [
    "AWVALID", "AWREADY", "AWADDR", "WVALID", "WREADY", "WDATA", "BVALID", "ARVALID", "ARREADY",
    "ARADDR", "RVALID", "RDATA",
];
const MEMORY: [&str; 21] = [
    "AWVALID", "AWREADY", "AWADDR", "AWLEN", "WVALID", "WREADY", "WDATA", "WSTRB", "WLAST",
    "BVALID", "BREADY", "BRESP", "ARVALID", "ARREADY", "ARADDR", "ARLEN", "RVALID", "RREADY",
    "RDATA", "RRESP", "RLAST",
];
/// Between the bridge and its mover.
const MOVES: [(&str, u32); 8] = [
    ("first", 64),
    ("last", 10),
    ("start_read", 1),
    ("done", 1),
    ("failed", 1),
    ("write_valid", 1),
    ("read_taken", 1),
    ("read_data", 64),
];

pub struct Bridge {
    pub control: Bundle,
    pub memory: Bundle,
}

impl Bridge {
    pub fn wires(module: &mut Module, plan: &Plan) -> Self {
        module.section("The buses of the bridge");
        let control = BusInterface::control("control", plan.control_address_bits());
        let mut memory = BusInterface::master("host", 0, Bits(512));
        memory.signals.retain(|signal| MEMORY.contains(&signal.logical.as_str()));
        Self {
            control: Bundle::wires(module, "control", &control),
            memory: Bundle::wires(module, "host", &memory),
        }
    }

    /// Gives the count of malformed datagrams.
    pub fn instantiate(
        &self,
        module: &mut Module,
        [clock, reset]: [&Expr; 2],
        switch: &mut Switch,
    ) -> Expr {
        let block = |name: &str| {
            Instance::new(format!("olympus_{name}"), format!("u_{name}"))
                .connect("clk", clock)
                .connect("rst", reset)
        };
        let malformed = module.wire("malformed", 32);
        let mut bridge = (switch.attach(module, block("bridge")))
            .parameter("CONTROL_BITS", self.control["ARADDR"].width())
            .parameter("MEMORY_BITS", ports::MEMORY_ADDRESS_BITS)
            .connect("malformed", &malformed);
        let mut mover = block("bridge_memory").connect("write_data", switch.received_data());
        for (pin, of_bridge) in [("write_last", "in_last"), ("read_last", "out_last")] {
            let found = bridge.connections.iter().find(|(name, _)| name == of_bridge);
            mover = mover.connect(pin, &found.expect("every endpoint has this pin").1);
        }
        for (pin, width) in MOVES {
            let net = module.wire(format!("move_{pin}"), width);
            bridge = bridge.connect(format!("memory_{pin}"), &net);
            mover = mover.connect(pin, &net);
        }
        for signal in CONTROL {
            let pin = format!("control_{}", signal.to_lowercase());
            bridge = bridge.connect(pin, &self.control[signal]);
        }
        for signal in MEMORY {
            mover = mover.connect(format!("m_axi_{}", signal.to_lowercase()), &self.memory[signal]);
        }
        module.instantiate(bridge);
        module.instantiate(mover);
        for signal in ["WSTRB", "BREADY", "RREADY"] {
            module.assign(&self.control[signal], Expr::ones(self.control[signal].width()));
        }
        module.leave_unused(Expr::concat(["BRESP", "RRESP"].map(|at| self.control[at].clone())));
        malformed
    }
}
