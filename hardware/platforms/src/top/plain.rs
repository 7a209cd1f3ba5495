//! The top module for a shell that takes plain AXI: one control port, one interrupt, and masters.

use olympus_ir::plan::shell::ShellTop;
use olympus_ir::plan::{BusInterface, Plan};
use olympus_netlist::{Expr, Module};

use super::bundle::Bundle;
use super::fabric::{self, Edge};

pub fn module(plan: &Plan, top: &ShellTop) -> Module {
    let purpose = "The interrupt is high while that of any watched unit is.";
    let mut module = fabric::top_module(plan, top.name.clone(), purpose);
    let ports: Vec<Bundle> = top.buses.iter().map(|bus| Bundle::ports(&mut module, bus)).collect();
    let [clock, reset, interrupt, control, memories @ ..] = &ports[..] else {
        unreachable!("every top has these interfaces")
    };
    let memories = &memories[..plan.channels().len()];
    let edge = Edge { clock: &clock["CLK"], reset_n: &reset["RST"], control, memories };
    let fabric = fabric::build(&mut module, plan, &edge);

    module.section("Interrupt");
    module.assign(&interrupt["INTERRUPT"], fabric.any_pending);
    module.assign(&fabric.read_data, Expr::zeros(32));
    module.leave_unused(Expr::concat([fabric.all_pending, fabric.read]));
    module
}

/// Its outside. Each channel in use has a master, called `m_axi_<port><channel>`.
pub fn outline(plan: &Plan, name: String, port: &str) -> ShellTop {
    ShellTop { name, buses: buses(plan, port), ..ShellTop::default() }
}

fn buses(plan: &Plan, port: &str) -> Vec<BusInterface> {
    let bits = plan.board.memories[0].port_bits[0];
    let masters = plan.channels().into_iter().enumerate().map(|(index, channel)| {
        let mut master =
            BusInterface::master(&format!("m_axi_{port}{}", channel.index), index, bits);
        for signal in &mut master.signals {
            match signal.logical.as_str() {
                "ARADDR" | "AWADDR" => signal.width = plan.board.shell.address_bits.get(),
                "ARLOCK" | "AWLOCK" => signal.width = 1,
                _ => {}
            }
        }
        master
    });
    let control = BusInterface::control("s_axi_control", plan.control_address_bits());
    let usual = BusInterface::clock_reset_interrupt().into_iter().chain([control]).chain(masters);
    usual.chain(plan.second_clock.iter().map(|_| BusInterface::second_clock())).collect()
}
