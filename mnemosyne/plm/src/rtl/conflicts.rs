//! Checks in simulation, as ESP's memories do, that the accesses keep to the listed operations.

use std::collections::BTreeSet;

use olympus_ir::memory::BankPlan;
use olympus_netlist::{Expr, Instance, Module};

/// `requests` has the enable and the address of each interface of the one array of `plan`.
pub fn check(module: &mut Module, clock: &Expr, plan: &BankPlan, requests: &[(Expr, Expr)]) {
    let mut pairs = BTreeSet::new();
    for (_, tile) in plan.tiles() {
        for a in &tile.taps {
            let rivals =
                tile.taps.iter().filter(|b| b.block_port == a.block_port && b.port > a.port);
            pairs.extend(rivals.map(|b| (a.port, b.port)));
        }
    }
    let bank_bits = plan.layouts[0].banks.ilog2().min(requests[0].1.width());
    let meet = |&(a, b): &(usize, usize)| {
        let both = requests[a].0.clone() & requests[b].0.clone();
        let bank = |port: usize| requests[port].1.slice(0, bank_bits);
        if bank_bits == 0 { both } else { both & bank(a).equals(bank(b)) }
    };
    for own in Vec::from_iter(pairs).chunk_by(|a, b| a.0 == b.0) {
        let instance = Instance::new("olympus_conflict_check", format!("u_conflicts{}", own[0].0))
            .connect("clk", clock)
            .connect("conflict", &Expr::concat(own.iter().map(meet)).any());
        module.instantiate(instance);
    }
}
