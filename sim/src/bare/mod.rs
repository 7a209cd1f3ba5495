//! The bare core on ideal private memories: the reference that a system must equal.
//!
//! A `Bench` runs jobs one after another on one instance of the core, with a small model behind
//! each port. An [`Observer`] sees every memory access and may poison it. The sharing checker is
//! an observer, and so are the experiments that explain a mismatch.

mod bench;
mod collision;
mod elementwise;
mod fault;
mod free_running;
mod observer;
mod operator;
mod overlap;
mod ports;
mod processor;
mod read_ahead;
mod read_rules;
mod reference;
mod sharing;
mod state;
mod stream_faults;
mod undefined;

use std::path::Path;
use verilator_sys::Waves;

use olympus_ir::system::{CoreSpec, Interface};
use olympus_ir::{Diagnostic, OutputFile};
use verilator_sys::{Design, File, Model};

use self::bench::Bench;
pub use self::observer::{Access, AccessKind, Moment, Observer, Phase};
pub use self::operator::Segment;
use self::ports::Ports;
pub use self::reference::Reference;
pub use self::state::{DOUBTFUL_STATE, Job, StateSearch, kept_state};
use crate::system::Batch;

/// A compiled core.
#[derive(Debug)]
pub struct BareCore<'a> {
    kernel: &'a CoreSpec,
    model: Model,
    /// In their state at power-up.
    ports: Ports<'a>,
}

/// What the core made of a batch.
#[derive(Clone, Debug)]
pub struct Run {
    /// Host bytes for each of `Interface::host_buffers`; empty for one that is not stored.
    pub outputs: Vec<Vec<u8>>,
    /// The latest cycle of `ap_done` in any job, where cycle 0 is the first with `ap_start` high.
    pub latency: u64,
    /// The most cycles that a job spent beyond its latency, on the registers of the core.
    pub register_cycles: u64,
    pub warnings: Vec<Diagnostic>,
}

impl Run {
    fn empty(batch: &Batch) -> Self {
        Self {
            outputs: vec![Vec::new(); batch.inputs.len()],
            latency: 0,
            register_cycles: 0,
            warnings: Vec::new(),
        }
    }
}

impl<'a> BareCore<'a> {
    pub fn compile(kernel: &'a CoreSpec, cache: &Path) -> Result<Self, verilator_sys::Error> {
        Self::of(kernel, &design(kernel)?, cache)
    }

    fn of(
        kernel: &'a CoreSpec,
        design: &Design,
        cache: &Path,
    ) -> Result<Self, verilator_sys::Error> {
        let model = Model::compile(design, cache)?;
        Ok(Self { kernel, ports: Ports::connect(kernel, &model)?, model })
    }

    /// The same model, for its kernel with other lengths.
    pub fn resized<'b>(&self, kernel: &'b CoreSpec) -> BareCore<'b> {
        let ports = Ports::connect(kernel, &self.model).expect("it has the same pins");
        BareCore { kernel, model: self.model.clone(), ports }
    }

    pub fn kernel(&self) -> &'a CoreSpec {
        self.kernel
    }

    /// Runs `batch` from power-up. A job that is not done within `max_cycles` is a fault.
    pub fn run(
        &self,
        batch: &Batch,
        max_cycles: u64,
        observer: &mut impl Observer,
    ) -> Result<Run, Diagnostic> {
        Bench::new(self, max_cycles, None)?.run(batch, 0..batch.jobs, observer)
    }

    /// Records a waveform of `batch`, up to any fault. Of a job that hangs, only the start is kept.
    pub fn record_waves(
        kernel: &'a CoreSpec,
        batch: &Batch,
        cache: &Path,
        file: &Path,
    ) -> Result<(), Diagnostic> {
        let core = design(kernel)
            .and_then(|design| {
                Self::of(kernel, &Design { waves: Some(Waves::of(file)), ..design }, cache)
            })
            .map_err(|error| fault::stopped(kernel, None, &error))?;
        let max_cycles = kernel.core.latency.get().saturating_mul(10).max(100_000);
        let _fault_is_in_the_waves =
            Bench::new(&core, max_cycles, Some(file))?.run(batch, 0..batch.jobs, &mut ());
        Ok(())
    }
}

fn design(kernel: &CoreSpec) -> Result<Design, verilator_sys::Error> {
    let files = |files: &[OutputFile]| {
        files.iter().map(|file| File::new(&file.path, &*file.contents)).collect()
    };
    let core = &kernel.core;
    let sources = crate::vhdl::translate(files(&[&*core.models, &*core.sources].concat()), [core])?;
    Ok(Design {
        data_files: files(&core.data_files),
        registers: true,
        ..Design::new(&core.top, sources)
    })
}

/// Why the core of `kernel` could not be compiled.
pub fn uncompiled(kernel: &Interface, error: &verilator_sys::Error) -> Diagnostic {
    let diagnostic = Diagnostic::error("cannot-simulate", error.to_string());
    match error {
        verilator_sys::Error::Rejected { .. } => diagnostic
            .at(&kernel.span, "the core of this kernel")
            .help("correct the Verilog, or add to `sources` the files of any missing module"),
        verilator_sys::Error::Untranslated { .. } => {
            diagnostic.at(&kernel.span, "the core of this kernel")
        }
        _ => diagnostic,
    }
}
