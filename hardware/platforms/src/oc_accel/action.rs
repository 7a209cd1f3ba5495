//! `action_wrapper`, the module that OC-Accel instantiates: all units on the host's memory.

use olympus_ir::component::FieldAccess::ReadWrite;
use olympus_ir::component::Register;
use olympus_ir::plan::shell::{self, ShellTop};
use olympus_ir::plan::{BusInterface, BusSignal, Plan};
use olympus_netlist::Direction::{Input, Output};
use olympus_netlist::{Expr, Instance, Module, Port};
use olympus_unit::component::registers::{self, value, word};

use crate::top::bundle::Bundle;
use crate::top::fabric::{self, Edge};

/// The bits of a control address above these name the process that made the access.
const DECODED_BITS: u32 = 22;

pub fn module(plan: &Plan, top: &ShellTop) -> Module {
    let purpose = "A run of the action lasts until the interrupts of all watched units are high.";
    let mut module = fabric::top_module(plan, top.name.clone(), purpose);
    let ports: Vec<Bundle> = top.buses.iter().map(|bus| Bundle::ports(&mut module, bus)).collect();
    let [clock, reset, interrupt, mut control, mut memory] =
        ports.try_into().expect("an action has these interfaces");
    module.port_group("with each interrupt");
    let [source, context, acknowledged] =
        interrupt_ports().map(|port| module.port(port.direction, port.name, port.width));

    module.comment("One process uses the action at a time, so its context is always 0.");
    module.assign(&context, Expr::zeros(context.width()));
    for signal in ["AWUSER", "WUSER", "ARUSER", "AWCACHE", "ARCACHE"] {
        let port = memory.take(signal);
        module.assign(&port, Expr::zeros(port.width()));
    }
    for signal in ["BUSER", "RUSER"] {
        module.leave_unused(memory.take(signal));
    }
    for signal in ["AWADDR", "ARADDR"] {
        let whole = control.replace(signal, control[signal].slice(0, DECODED_BITS));
        module.leave_unused(whole.slice(DECODED_BITS, whole.width() - DECODED_BITS));
    }
    let edge = Edge {
        clock: &clock["CLK"],
        reset_n: &reset["RST"],
        control: &control,
        memories: &[memory],
    };
    let fabric = fabric::build(&mut module, plan, &edge);

    module.section("The action's own start, done and interrupt");
    module.instantiate(
        Instance::new("olympus_action_control", "u_action")
            .connect("clk", edge.clock)
            .connect("rst", &fabric.reset)
            .connect("address", &fabric.address)
            .connect("write", &fabric.write)
            .connect("write_data", &fabric.write_data)
            .connect("read", &fabric.read)
            .connect("read_data", &fabric.read_data)
            .connect("finished", &fabric.all_pending)
            .connect("irq", &interrupt["INTERRUPT"])
            .connect("irq_source", &source)
            .connect("irq_ack", &acknowledged),
    );
    module.leave_unused(fabric.any_pending);
    module
}

/// The width of a context on OC-Accel, which the `USER` signals carry.
const CONTEXT_BITS: u32 = 9;

/// The ports of `action_wrapper` that go with `interrupt`: its handle, its context and its answer.
pub fn interrupt_ports() -> [Port; 3] {
    [("src", Output, 64), ("ctx", Output, CONTEXT_BITS), ("ack", Input, 1)].map(
        |(part, direction, width)| Port {
            name: format!("interrupt_{part}"),
            direction,
            width,
            heading: None,
        },
    )
}

/// The ports of `action_wrapper`, but for the three that go with `interrupt`.
pub fn buses(plan: &Plan) -> Vec<BusInterface> {
    let bits = plan.board.memories[0].port_bits[0];
    let mut memory = BusInterface::master("m_axi_host_mem", 0, bits);
    let channels = [("AW", Output), ("W", Output), ("B", Input), ("AR", Output), ("R", Input)];
    memory.signals.extend(channels.map(|(channel, direction)| BusSignal {
        logical: format!("{channel}USER"),
        port: format!("{}_{channel}USER", memory.name),
        direction,
        width: CONTEXT_BITS,
    }));
    let mut interfaces = BusInterface::clock_reset_interrupt().to_vec();
    interfaces.extend([BusInterface::control("s_axi_ctrl_reg", 32), memory]);
    for signal in interfaces.iter_mut().flat_map(|interface| &mut interface.signals) {
        signal.port.make_ascii_lowercase();
    }
    interfaces
}

/// The action's own, in window 0.
pub fn own_registers() -> Vec<Register> {
    let mut control = registers::control_block();
    control[0].fields.retain(|field| !["AUTO_RESTART", "SW_RESET"].contains(&&*field.name));
    control[0].description = "Starts a wait for the interrupts of all watched units.".into();
    let description = "What an interrupt carries to the host.";
    let handle = word("HANDLE", shell::INTERRUPT_HANDLE, description, value(64, ReadWrite));
    control.push(Register { bits: 64, ..handle });
    control
}
