//! The ends of the links between the nodes of a cluster.

use olympus_ir::network::SECRET_PINS;
use olympus_ir::plan::Plan;
use olympus_netlist::{Expr, Instance, Module, Parameter};

use super::switch::Switch;
use crate::top::fabric::{Fabric, link_nets};

pub fn declare(module: &mut Module, plan: &Plan) {
    for (name, width) in plan.link_ends().flat_map(|(number, _)| link_nets(plan, number)) {
        module.wire(name, width);
    }
}

/// Gives the read data of each end's registers.
pub fn build(
    module: &mut Module,
    plan: &Plan,
    clock: &Expr,
    secrets: &[(&str, Expr)],
    fabric: &Fabric,
    switch: &mut Switch,
) -> Vec<Expr> {
    let ends = plan.link_ends().map(|(number, side)| {
        let (link, kind) = (&plan.links()[number], ["sender", "receiver"][side]);
        let (own, peer) = (link.ends[side], link.ends[1 - side]);
        let (way, protection) = (["to", "from"][side], link.protection.key());
        module
            .section(format!("{}: {way} node {}; protection: {protection}", link.name, peer.node));
        let bits = |width, value: u64| Parameter::Bits(Expr::literal(width, value));
        let read_data = module.wire(format!("link{number}_read_data"), 32);
        let [valid, ready, data] =
            link_nets(plan, number).map(|(name, width)| Expr::net(name, width));
        let mark = match (link.marked, side) {
            (true, _) => data.bit(link.width),
            (false, 0) => Expr::zeros(1),
            (false, _) => module.wire(format!("unused_link{number}_mark"), 1),
        };
        let instance =
            Instance::new(format!("olympus_link_{kind}"), format!("u_link{number}_{kind}"))
                .parameter("WIDTH", link.width)
                .parameter("PIECE_BITS", link.piece_bits())
                .parameter("PROTECTION", link.protection as u64)
                .parameter_as("BASE", bits(12, own.registers().into()))
                .parameter_as("PEER_PORT", bits(16, peer.port().into()))
                .parameter_as("IDENTITY", bits(64, link.key_identities(plan.id)[side]))
                .connect("clk", clock)
                .connect("rst", &fabric.reset)
                .connect("address", &fabric.address)
                .connect("write", &fabric.write)
                .connect("write_data", &fabric.write_data)
                .connect("read_data", &read_data)
                .connect("item_valid", &valid)
                .connect("item_ready", &ready)
                .connect("item_mark", &mark)
                .connect("item_data", &data.slice(0, link.width));
        let instance = secrets.iter().fold(instance, |end, (pin, net)| end.connect(*pin, net));
        let instance = switch.attach(module, instance);
        module.instantiate(instance);
        read_data
    });
    ends.collect()
}

pub fn secrets(module: &mut Module, plan: &Plan, clock: &Expr) -> [(&'static str, Expr); 3] {
    if !plan.has_keys() {
        return SECRET_PINS.map(|(pin, width)| (pin, Expr::zeros(width)));
    }
    module.section("The root key and the entropy, which are supplied at synthesis");
    let nets = SECRET_PINS.map(|(pin, width)| (pin, module.wire(pin, width)));
    let instance = Instance::new("olympus_secrets", "u_secrets").connect("clk", clock);
    module.instantiate(nets.iter().fold(instance, |it, (pin, net)| it.connect(*pin, net)));
    nets
}
