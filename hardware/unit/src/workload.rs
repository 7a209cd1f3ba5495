//! What a unit's DMA serves, as far as its design and its speed depend on that.

use olympus_ir::plan::SizedKernel;
use olympus_ir::system::{CoreSpec, Graph, Interface};
use olympus_ir::{Bytes, Cycles};

use super::call_steps;
use super::streams::Tail;

/// Larger units miss timing, so only a pin asks for more.
pub const MOST_CORES: u32 = 16;

#[derive(Clone, Copy, Debug)]
pub struct Workload<'a> {
    pub kernel: &'a Interface,
    /// The cycles that one copy spends on a job.
    pub latency: Cycles,
    /// The cycles that adapters add to each call.
    pub call_overhead: Cycles,
    /// The cycles from a run's first input to its first output, beyond those of a job.
    pub fill: Cycles,
    /// No scheduler starts its jobs.
    pub runs_freely: bool,
    /// Zeros follow the last job of a run.
    pub is_flushed: bool,
    /// What it keeps behind the status record.
    pub state_bytes: Bytes,
    /// The key of the system file that makes a job smaller.
    pub size_key: &'static str,
    /// The one core, if it has direct arrays.
    pub direct: Option<&'a CoreSpec>,
}

impl<'a> Workload<'a> {
    pub fn of(kernel: &'a SizedKernel) -> Self {
        match kernel {
            SizedKernel::Core(spec) => Self::of_core(spec),
            SizedKernel::Pipeline(pipeline) => Self {
                latency: pipeline.pace,
                fill: pipeline.fill,
                state_bytes: pipeline.graph.state_bytes(),
                ..Self::of_buffers(&pipeline.graph)
            },
        }
    }

    pub fn of_core(spec: &'a CoreSpec) -> Self {
        let latency = spec.core.latency;
        // Without a start signal, the core itself lets its jobs overlap.
        let pace =
            spec.core.short_interval().filter(|_| spec.core.runs_freely()).unwrap_or(latency);
        Self {
            kernel: spec,
            latency: pace,
            call_overhead: call_steps::cycles(spec) + Tail::of(spec).cycles(),
            fill: Cycles(latency.get() - pace.get()),
            runs_freely: spec.core.runs_freely(),
            is_flushed: spec.is_flushed(),
            state_bytes: Bytes(0),
            size_key: if spec.has_lengths() { "length" } else { "height" },
            direct: spec.direct_arrays().next().map(|_| spec),
        }
    }

    /// The cycles from one job to the next on one copy.
    pub fn interval(self) -> Cycles {
        self.kernel.overlap.unwrap_or(self.latency)
    }

    /// That of the host buffers of `graph`, which alone set the pace.
    pub fn of_buffers(graph: &'a Graph) -> Self {
        Self {
            kernel: graph,
            latency: Cycles(0),
            call_overhead: Cycles(0),
            fill: Cycles(0),
            runs_freely: true,
            is_flushed: false,
            state_bytes: Bytes(0),
            size_key: "batch",
            direct: None,
        }
    }
}
