//! `Role_Themisto`, the module that the cloudFPGA shell instantiates.
//!
//! The shell offers only a network and a memory. So a bridge turns the host's datagrams into
//! accesses to the units' registers and to that memory.

mod bridge;
mod links;
mod switch;

use std::collections::BTreeMap;

use olympus_ir::network;
use olympus_ir::plan::Plan;
use olympus_ir::plan::cluster::NODE_NUMBER;
use olympus_netlist::{Direction, Expr, Module};

use self::bridge::Bridge;
use self::switch::Switch;
use crate::cloudfpga::ports;
use crate::top::bundle::Bundle;
use crate::top::fabric::{self, Edge};

/// The ports of the Role that nothing has been connected to yet.
struct Pins(BTreeMap<String, (Direction, Expr)>);

impl Pins {
    fn declare(module: &mut Module) -> Self {
        let mut pins = BTreeMap::new();
        for group in ports::role_ports() {
            module.port_group(group.heading);
            for port in group.ports {
                let net = module.port(port.direction, &port.name, port.width);
                pins.insert(port.name, (port.direction, net));
            }
        }
        Self(pins)
    }

    fn take(&mut self, name: &str) -> Expr {
        self.0.remove(name).expect("a port of the Role, taken once").1
    }

    /// The ports that start with `prefix`, by the rest of their names.
    fn take_bus(&mut self, prefix: &str) -> Bundle {
        let names = self.0.keys().filter_map(|name| name.strip_prefix(prefix));
        let names: Vec<String> = names.map(str::to_owned).collect();
        names
            .into_iter()
            .map(|name| (name.clone(), self.take(&format!("{prefix}{name}"))))
            .collect()
    }

    fn tie_off(self, module: &mut Module) {
        module.section("Ports that are not used; whatever arrives on them is drained");
        for (name, (direction, net)) in self.0 {
            let is_high = ["tready", "TREADY"].iter().any(|suffix| name.ends_with(suffix));
            match direction {
                Direction::Input => module.leave_unused(net),
                Direction::Output => module.assign(&net, Expr::literal(net.width(), is_high)),
            }
        }
    }
}

pub fn module(plan: &Plan, name: String) -> Module {
    let purpose = format!("The host reaches them through UDP port {}.", network::BRIDGE_PORT);
    let mut module = fabric::top_module(plan, name, &purpose);
    let mut pins = Pins::declare(&mut module);
    let clock = pins.take("piSHL_156_25Clk");
    let reset_n = module.register("rst_n_q", 1, Some(Expr::zeros(1)));
    let held = pins.take("piSHL_156_25Rst") | pins.take("piMMIO_Ly7_Rst");
    module.update(&clock, None, &reset_n, pins.take("piMMIO_Ly7_En") & !held);

    let bridge = Bridge::wires(&mut module, plan);
    links::declare(&mut module, plan);
    let secrets = links::secrets(&mut module, plan, &clock);
    let edge = Edge {
        clock: &clock,
        reset_n: &reset_n,
        control: &bridge.control,
        memories: &[pins.take_bus("moMEM_Mp1_")],
    };
    let fabric = fabric::build_with(&mut module, plan, &edge, Some(&bridge.memory));
    let clocking = [&clock, &fabric.reset];

    module.section("The bridge");
    let mut switch = Switch::wires(&mut module);
    let malformed = bridge.instantiate(&mut module, clocking, &mut switch);
    let of_links = links::build(&mut module, plan, &clock, &secrets, &fabric, &mut switch);
    module.section("The switch");
    switch.instantiate(&mut module, clocking, &mut pins);

    module.section("The Role's own registers");
    let words = [
        (network::MALFORMED, malformed),
        (network::RANK, pins.take("piFMC_ROLE_rank")),
        (NODE_NUMBER, Expr::literal(32, plan.node_number())),
    ];
    let of_links = of_links.into_iter().reduce(|a, b| a | b).unwrap_or(Expr::zeros(32));
    let read_data = words.into_iter().fold(of_links, |others, (offset, word)| {
        fabric.address.clone().equals(Expr::literal(12, offset)).select(word, others)
    });
    module.assign(&fabric.read_data, read_data);
    module.assign(&pins.take("poSHL_Mmio_RdReg"), Expr::literal(16, plan.id & 0xffff));
    module.leave_unused(Expr::concat([fabric.any_pending, fabric.all_pending, fabric.read]));

    module.comment("A meta word is a whole transfer.");
    module.assign(&pins.take("soROLE_Nrc_Udp_Meta_TKEEP"), Expr::ones(8));
    module.assign(&pins.take("soROLE_Nrc_Udp_Meta_TLAST"), Expr::ones(1));
    pins.tie_off(&mut module);
    module
}
