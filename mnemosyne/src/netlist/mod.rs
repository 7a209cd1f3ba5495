//! Builds a plan as one module: guards and liveness flags, then the blocks, then each port's read data.

mod block_port;
mod blocks;
mod builder;
mod guards;
mod liveness;
mod mux;
mod ports;
mod reads;
mod writer_table;

use std::collections::BTreeSet;

use blocks::BlockOutputs;
use builder::{Builder, Logic};
use olympus_ir::memory::{BankPlan, PortSignal, Tile};
use olympus_netlist::{Expr, Module};
use ports::PortNets;
use reads::Reader;

use crate::map;

pub use blocks::is_logic;
pub use reads::disturbed_ports;

/// What every part of the module refers to.
struct Memory<'a> {
    plan: &'a BankPlan,
    /// By array, then by port.
    ports: Vec<Vec<PortNets<'a>>>,
    /// For each array, the flag that its reads wait for, if it needs one.
    live: Vec<Option<Expr>>,
    /// The ports, each after its array, that keep their read data in a register.
    must_hold: BTreeSet<(usize, usize)>,
}

/// The module that holds the plan's arrays. Its ports are `clk`, then the signals of every port of
/// every array. It has no reset.
pub fn netlist(plan: &BankPlan, module_name: &str) -> Module {
    build(plan, Module::new(module_name, map::bank_map(plan))).0
}

/// An estimate of the logic around the plan's blocks.
pub fn logic(plan: &BankPlan) -> Logic {
    build(plan, Module::new("", "")).1
}

fn build(plan: &BankPlan, module: Module) -> (Module, Logic) {
    let mut out = Builder::new(module);
    let mut ports: Vec<Vec<PortNets>> = Vec::new();
    for (array, layout) in plan.problem.arrays.iter().zip(&plan.layouts) {
        let declare = |port| PortNets::declare(&mut out, array, port, layout.banks);
        ports.push(array.ports.iter().map(declare).collect());
    }
    ports.iter_mut().for_each(|ports| guards::apply(&mut out, ports));
    let live = liveness::flags(&mut out, plan, &ports);
    let memory = Memory { plan, ports, live, must_hold: reads::disturbed_ports(plan) };

    let mut outputs = Vec::new();
    for (block, name) in plan.blocks.iter().zip(map::block_names(plan)) {
        out.module.section(format!("{name}: {}", map::describe_block(plan, block)));
        outputs.push(blocks::instantiate(&mut out, &memory, &name, block));
    }
    let mut tiles = vec![Vec::new(); plan.layouts.len()];
    plan.tiles().for_each(|(block, tile)| tiles[tile.array].push((block, tile)));
    for (array, tiles) in tiles.iter().enumerate() {
        if plan.problem.arrays[array].is_read() {
            read_data(&mut out, &memory, &outputs, array, tiles);
        }
    }
    out.finish()
}

fn read_data(
    out: &mut Builder,
    memory: &Memory,
    outputs: &[BlockOutputs],
    array: usize,
    tiles: &[(usize, &Tile)],
) {
    out.module.section(format!("Read data of {}", memory.plan.problem.arrays[array].name));
    let ports = &memory.ports[array];
    let groups = memory.plan.layouts[array].writer_groups();
    let tags = (groups.len() > 1).then(|| writer_table::last_writers(out, ports, &groups));
    let readers = ports.iter().enumerate().filter(|(_, nets)| nets.port.access.reads());
    for (place, (port, nets)) in readers.enumerate() {
        let data = Reader::new(memory, outputs, tiles, array, port)
            .data(out, tags.as_ref().map(|tags| &tags[place][..]));
        let data = guards::within_bounds(out, nets, data);
        out.module.assign(&nets.nets[&PortSignal::ReadData], data);
    }
}
