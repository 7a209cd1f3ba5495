//! The top module's side of direct arrays: the channels by which `<top>_core` reaches the masters.

use olympus_ir::registers::ArgumentKind;
use olympus_ir::system::CoreSpec;
use olympus_netlist::{Direction, Module};

use super::bus::{Channel, write_progress};
use super::control::Control;
use super::movers::Movers;
use super::{Context, Top};
use crate::direct::{Route, routes};

/// What `<top>_core` and the top module call the nets of one half of a route.
pub fn prefix(route: &Route, half: &str) -> String {
    format!("{}_{half}", route.bus.name.trim_start_matches("m_axi_"))
}

pub fn routes_of<'a>(context: Context<'_>, kernel: &'a CoreSpec) -> Vec<Route<'a>> {
    routes(kernel, &context.design.transfers, context.design.cache_lines)
}

/// The ports of `<top>_core` that carry the registers of the buffers that have a length.
pub fn settings(kernel: &CoreSpec) -> Vec<(String, ArgumentKind, u32)> {
    let mut settings = Vec::new();
    for (index, buffer) in kernel.host_buffers().into_iter().enumerate() {
        let (name, length) = (&buffer.name, ArgumentKind::Length(index));
        let length = (length_port(name), length, super::control::argument_bits(kernel, length));
        if kernel.is_direct(name) {
            settings.extend([(format!("{name}_base"), ArgumentKind::Buffer(index), 64), length]);
        } else if kernel
            .streams_of_fixed_length()
            .any(|own| own.name == *name && own.length.is_some())
        {
            settings.push(length);
        }
    }
    settings
}

pub fn length_port(buffer: &str) -> String {
    format!("{buffer}_length")
}

/// Gives `<top>_core` the ports that all its routes share.
pub fn declare_ports(kernel: &CoreSpec, module: &mut Module) {
    if kernel.has_lengths() {
        module.port_group("Where the buffers are, and how long");
    }
    settings(kernel).into_iter().for_each(|(name, _, width)| drop(module.input(name, width)));
    if kernel.direct_arrays().next().is_some() {
        module.input("running", 1);
        module.port(Direction::Input, "most_len", 8);
    }
}

/// Adds the channels of `kernel` to `movers`, with what its instance is to be connected to.
pub fn build(top: &mut Top<'_>, control: &Control, kernel: &CoreSpec, movers: &mut Movers) {
    let settings = settings(kernel).into_iter();
    movers.direct.extend(settings.map(|(name, kind, _)| (name, control.argument(kind).clone())));
    let routes = routes_of(top.context, kernel);
    if routes.is_empty() {
        return;
    }
    top.module.section("The core's own masters");
    top.module.leave_unused(control.limits.prefetch.clone());
    movers.direct.extend([
        ("running".into(), control.running.clone()),
        ("most_len".into(), control.limits.len.clone()),
    ]);
    for route in &routes {
        let master = &top.context.design.masters[route.master];
        if route.bus.reads() {
            let name = prefix(route, "fetch");
            let channel = Channel::for_reading(&mut top.module, &name, route.master, master);
            movers.direct.extend(channel.named(&name));
            movers.reads.push(channel);
        }
        if route.writes() {
            let name = prefix(route, "put");
            let channel = Channel::for_writing(&mut top.module, &name, route.master, master);
            let written = top.module.wire(format!("{name}_written"), 1);
            let others =
                write_progress(top, master).into_iter().chain([("written", written.clone())]);
            movers.direct.extend(
                channel.named(&name).chain(others.map(|(pin, net)| (format!("{name}_{pin}"), net))),
            );
            movers.written.push(written);
            movers.writes.push(channel);
        }
    }
}
