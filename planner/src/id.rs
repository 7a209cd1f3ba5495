//! The number by which a driver knows its bitstream.

use olympus_ir::plan::{KernelPlan, Plan, SizedKernel};
use olympus_ir::system::{CoreSpec, Interface};
use olympus_ir::{OutputFile, registers};
use sha2::{Digest, Sha256};

/// Hashes what the hardware does and how it is reached, but no path, line number or estimate, so
/// that moving the project or rewording a comment keeps a bitstream valid. Never zero, which is
/// what untouched memory holds.
pub fn plan_id(plan: &Plan) -> u32 {
    let mut hash = Hash(Sha256::new());
    hash.add(&(env!("CARGO_PKG_VERSION"), &plan.system.name, &plan.board.name, plan.sharing));
    for (kernel, kernel_plan) in plan.kernels() {
        hash.add_kernel(kernel);
        hash.add_units(kernel_plan);
    }
    let digest = hash.0.finalize();
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]]).max(1)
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
    fn add(&mut self, value: &impl std::fmt::Debug) {
        self.0.update(format!("{value:?}\n"));
    }

    fn add_kernel(&mut self, kernel: &SizedKernel) {
        match kernel {
            SizedKernel::Core(spec) => self.add_core(spec),
            SizedKernel::Pipeline(pipeline) => {
                let graph = &pipeline.graph;
                self.add(&(&graph.name, &graph.name, [0; 0]));
                self.add(&[0; 0]);
                self.add(&(kernel.host_buffers(), registers::arguments(kernel)));
                kernel.protected.iter().for_each(|buffer| self.add(&buffer));
                self.add(&(&graph.nodes[0].kernel.core.reset, kernel.vendor_ip()));
                self.add(&olympus_ir::plan::describe::rows(graph));
                for node in &graph.nodes {
                    self.add(&(node.dispatch, node.gather, node.operator));
                    self.add_core(&node.kernel);
                }
                let files =
                    [kernel.files(|core| &core.sources), kernel.files(|core| &core.data_files)];
                self.add_rest(kernel, false, files.concat());
            }
        }
    }

    fn add_core(&mut self, kernel: &CoreSpec) {
        let core = &kernel.core;
        self.add(&(&kernel.name, &core.top, kernel.compatibility.edges().collect::<Vec<_>>()));
        self.add(&kernel.monitored());
        self.add(&(kernel.host_buffers(), registers::arguments(kernel)));
        kernel.compartments.iter().for_each(|buffer| self.add(&buffer));
        self.add(&(&core.reset, &core.vendor_ip));
        for array in &kernel.arrays {
            self.add(&(&array.layout, &array.mapping));
            self.add(&(&array.name, array.role, array.height, array.element, array.full));
        }
        self.add_rest(
            kernel,
            kernel.is_flushed(),
            core.sources.iter().chain(&core.data_files).collect(),
        );
    }

    fn add_rest(&mut self, kernel: &Interface, is_flushed: bool, files: Vec<&OutputFile>) {
        for stream in &kernel.streams {
            self.add(&(stream.packet, &stream.pins, is_flushed));
        }
        for scalar in &kernel.scalars {
            self.add(&(&scalar.name, scalar.element, scalar.per));
        }
        for file in files {
            self.add(&(&file.path, file.contents.len()));
            self.0.update(&file.contents);
        }
    }

    fn add_units(&mut self, kernel: &KernelPlan) {
        for design in &kernel.designs {
            self.add(&(&design.top, design.cores, design.buffer_sets));
            self.add(&(&design.masters, &design.transfers, &design.waits));
        }
        for unit in &kernel.units {
            self.add(&(&unit.instance, unit.slr, &unit.channels));
        }
    }
}
