//! The number by which a driver knows its bitstream.

use olympus_ir::plan::cluster::{Cluster, Scope};
use olympus_ir::plan::{KernelPlan, Plan, SizedKernel};
use olympus_ir::registers;
use olympus_ir::system::Graph;
use olympus_ir::system::{CoreSpec, Interface};
use sha2::{Digest, Sha256};

/// Gives `plan` its id, and the nodes of a cluster theirs.
pub fn identify(plan: &mut Plan) {
    let Scope::Cluster(Cluster { nodes, links, .. }) = &mut plan.scope else {
        plan.id = of_fpga(plan);
        return;
    };
    let mut hash = Hash(Sha256::new());
    hash.add(&(nodes.iter().map(of_fpga).collect::<Vec<_>>(), links));
    plan.id = hash.id();
    // On a network all units report one id, and a node's own register says which node it is. A card
    // keeps its own, so that equal cards take one bitstream.
    for node in nodes {
        node.id = if node.board.shell.is_networked { plan.id } else { of_fpga(node) };
    }
}

/// Hashes what the hardware does and how it is reached, but no path, line number or estimate, so
/// that moving the project or rewording a comment keeps a bitstream valid.
fn of_fpga(plan: &Plan) -> u32 {
    let mut hash = Hash(Sha256::new());
    hash.add(&(env!("CARGO_PKG_VERSION"), &plan.system.name, &plan.board.name, plan.sharing));
    for (kernel, kernel_plan) in plan.kernels() {
        hash.add_kernel(kernel);
        hash.add_units(kernel_plan);
    }
    hash.id()
}

/// Names all that a search for state in `kernel` rests on, when the plan has `cores` of it.
pub fn claim_id(kernel: &SizedKernel, cores: u32) -> String {
    let mut hash = Hash(Sha256::new());
    hash.add(&(env!("CARGO_PKG_VERSION"), cores > 1));
    hash.add_kernel(kernel);
    let members =
        if let SizedKernel::Pipeline(own) = kernel { own.graph.cores() } else { Vec::new() };
    for kernel in members.into_iter().map(|spec| &**spec).chain([&**kernel]) {
        hash.add(&kernel.stateful);
        kernel.host_buffers().iter().for_each(|buffer| hash.add(&kernel.range_of(&buffer.name)));
        kernel.scalars.iter().for_each(|scalar| hash.add(&scalar.range));
    }
    hash.0.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

struct Hash(Sha256);

impl Hash {
    /// Never zero, which is what untouched memory holds.
    fn id(self) -> u32 {
        let digest = self.0.finalize();
        u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]]).max(1)
    }

    fn add(&mut self, value: &impl std::fmt::Debug) {
        self.0.update(format!("{value:?}\n"));
    }

    fn add_kernel(&mut self, kernel: &SizedKernel) {
        self.add_interface(kernel);
        match kernel {
            SizedKernel::Core(spec) => self.add_core(spec),
            SizedKernel::Pipeline(pipeline) => self.add_graph(&pipeline.graph),
        }
    }

    fn add_interface(&mut self, kernel: &Interface) {
        self.add(&(
            &kernel.name,
            kernel.host_buffers(),
            registers::arguments(kernel),
            &kernel.protected,
        ));
        for array in &kernel.arrays {
            self.add(&(&array.name, array.role, array.height, array.element, array.full));
            self.add(&(&array.layout, &array.mapping, &array.length));
        }
        for stream in &kernel.streams {
            self.add(&(stream.packet, &stream.pins, &stream.length));
        }
        for scalar in &kernel.scalars {
            self.add(&(&scalar.name, scalar.element, scalar.per));
        }
    }

    fn add_core(&mut self, kernel: &CoreSpec) {
        if kernel.overlap.is_some() {
            self.add(&"overlap");
        }
        let core = &kernel.core;
        self.add(&(&core.top, &core.reset, &core.vendor_ip, kernel.is_flushed()));
        self.add(&(&kernel.compatibility, kernel.monitored(), &kernel.compartments));
        for file in core.sources.iter().chain(&core.data_files) {
            self.add(&(&file.path, file.contents.len()));
            self.0.update(&file.contents);
        }
    }

    fn add_graph(&mut self, graph: &Graph) {
        for node in &graph.nodes {
            self.add(&(node.replicas, node.dispatch, node.gather, node.operator));
            self.add_interface(&node.kernel);
            self.add_core(&node.kernel);
        }
        for connection in &graph.connections {
            self.add(&(&connection.from, &connection.to, connection.depth, connection.most));
        }
    }

    fn add_units(&mut self, kernel: &KernelPlan) {
        for design in &kernel.designs {
            self.add(&(&design.top, design.cores, design.buffer_sets));
            if design.input_sets > 0 {
                self.add(&design.input_sets);
            }
            if design.has_second_clock {
                self.add(&"second clock");
            }
            self.add(&(&design.masters, &design.transfers, &design.waits));
        }
        for unit in &kernel.units {
            self.add(&(&unit.instance, unit.slr, &unit.channels));
        }
    }
}
