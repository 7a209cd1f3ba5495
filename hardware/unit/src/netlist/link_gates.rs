//! Where a pipeline's connections leave the unit, for links to other nodes.

use olympus_ir::plan::SizedKernel;
use olympus_ir::registers::ArgumentKind;
use olympus_ir::system::{Connection, Graph, Interface};
use olympus_netlist::{Direction, Expr, Module};

use super::Top;
use super::control::Control;
use super::wire::Wire;

/// The pipeline's side of one link.
pub struct Gate {
    pub link: usize,
    pub direction: Direction,
    pub wire: Wire,
    /// The jobs that have passed, and whether those are all of the run's.
    pub jobs: Expr,
    pub all: Expr,
}

fn width(kernel: &Interface, connection: &Connection) -> u32 {
    connection.element.width + u32::from(kernel.batch_steps.is_some())
}

/// The ports `link<n>_valid`, `_ready` and `_data` of each link, by `link<n>`.
pub(super) fn ports(module: &mut Module, kernel: &SizedKernel) -> Vec<(String, Wire)> {
    let ends = kernel.link_ends().into_iter().map(|(link, direction, connection)| {
        let name = format!("link{link}");
        module.port_group(format!("Link {link}, between this node and another"));
        (name.clone(), Wire::ports(module, &name, width(kernel, connection), direction))
    });
    ends.collect()
}

pub(super) fn build(top: &mut Top<'_>, control: &Control, graph: &Graph) -> Vec<Gate> {
    let gates = graph.link_ends().map(|(link, direction, connection)| {
        let (name, width) = (format!("link{link}"), width(graph, connection));
        top.module.section(format!("Link {link}"));
        let wire = Wire::declare(&mut top.module, &format!("{name}_gated"), width);
        let jobs = top.module.wire(format!("{name}_jobs_moved"), 32);
        let all = top.module.wire(format!("{name}_all_moved"), 1);
        let block = (top.block("olympus_link_gate", format!("u_{name}_gate"), &control.clear))
            .parameter("WIDTH", width)
            .parameter("HEIGHT", connection.most)
            .parameter("MARKED", graph.marked)
            .connect("running", &control.running)
            .connect("jobs", control.argument(ArgumentKind::Jobs))
            .connect("jobs_finished", &jobs)
            .connect("all_finished", &all);
        let [outer, inner] =
            if direction == Direction::Input { ["in", "out"] } else { ["out", "in"] };
        top.module.instantiate(wire.connect(top.ends[&name].connect(block, outer), inner));
        top.module.leave_unused(jobs.clone());
        Gate { link, direction, wire, jobs, all }
    });
    gates.collect()
}
