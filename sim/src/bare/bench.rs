//! One instance of a core among its port models, running job after job without a reset.

use std::ops::Range;
use std::path::{Path, PathBuf};

use olympus_ir::Diagnostic;
use olympus_ir::system::{Control, CoreSpec};
use verilator_sys::Instance;

use super::ports::{Poison, Ports, Queue};
use super::processor::Processor;
use super::read_ahead::{Rations, Scout};
use super::{
    Access, AccessKind, BareCore, Moment, Observer, Phase, Run, fault, free_running, stream_faults,
};
use crate::system::Batch;

/// Cycles after `ap_done` in which the core is watched for late writes.
const IDLE_CYCLES: u64 = 2;

pub struct Bench<'a> {
    bare: &'a BareCore<'a>,
    waves: Option<PathBuf>,
    pub kernel: &'a CoreSpec,
    pub core: Instance,
    pub ports: Ports<'a>,
    pub(super) job: u64,
    /// The cycles of the job so far.
    pub(super) cycles: u64,
    max_cycles: u64,
    /// Those of the present cycle.
    accesses: Vec<Access>,
    /// Where those of the memory ports end, and then those of each element and master.
    ends: Vec<usize>,
    pub poison: Poison,
    pub(super) scout: Option<Box<Scout<'a>>>,
    pub(super) rations: Option<Rations>,
    /// For each stream, whether the core is ready for it before any call.
    pub(super) takes_ahead: Vec<bool>,
}

impl<'a> Bench<'a> {
    /// Powers up and resets the core.
    pub fn new(
        bare: &'a BareCore<'a>,
        max_cycles: u64,
        waves: Option<&Path>,
    ) -> Result<Self, Diagnostic> {
        let bench = Self::unscouted(bare, max_cycles, waves)?;
        Ok(Self { scout: Scout::of(bare, &bench, max_cycles)?, ..bench })
    }

    pub(super) fn unscouted(
        bare: &'a BareCore<'a>,
        max_cycles: u64,
        waves: Option<&Path>,
    ) -> Result<Self, Diagnostic> {
        let (kernel, mut ports) = (bare.kernel, bare.ports.clone());
        let stopped = |error| fault::stopped(kernel, None, &error);
        let core = waves
            .filter(|_| !kernel.core.runs_freely())
            .map_or_else(|| bare.model.instance(), |file| bare.model.instance_with_waves(file));
        let mut core = core.map_err(stopped)?;
        ports.control.reset(&mut core).map_err(stopped)?;
        let (accesses, ends) = (Vec::new(), Vec::new());
        Ok(Self {
            scout: None,
            rations: None,
            takes_ahead: ports.streams.iter().map(|queue| queue.is_wanted(&core)).collect(),
            bare,
            waves: waves.map(Path::to_owned),
            kernel,
            core,
            ports,
            job: 0,
            cycles: 0,
            max_cycles,
            accesses,
            ends,
            poison: Poison::Invert,
        })
    }

    /// Runs some of the jobs of `batch`.
    pub fn run(
        &mut self,
        batch: &Batch,
        jobs: Range<u64>,
        observer: &mut impl Observer,
    ) -> Result<Run, Diagnostic> {
        if self.kernel.core.runs_freely() {
            return free_running::run(
                self.bare,
                batch,
                jobs,
                self.max_cycles,
                self.waves.as_deref(),
            );
        }
        let mut run = Run::empty(batch);
        for job in jobs {
            self.ports.memories.iter_mut().for_each(|memory| memory.load(batch, job, observer));
            let Ports { scalars, elements, memories, .. } = &mut self.ports;
            scalars.iter_mut().for_each(|scalar| scalar.begin(&mut self.core, batch, job));
            elements.iter_mut().for_each(|element| element.begin(&mut self.core, memories));
            self.offer(batch, job);
            let latency = self.call(batch, job, observer)?;
            run.register_cycles = run.register_cycles.max(self.cycles - 1 - latency);
            self.check_leftovers(job)?;
            self.ports.streams.iter_mut().for_each(|queue| queue.end_call(&mut run, job));
            self.idle()?;
            self.ports.streams.iter().try_for_each(|queue| queue.store_call(&mut run, job))?;
            for memory in &self.ports.memories {
                memory.store(&mut run.outputs, job, &mut self.poison, observer)?;
            }
            run.latency = run.latency.max(latency);
        }
        Ok(run)
    }

    /// Gives the core its arguments, starts it, and takes its results. Returns the cycles from the
    /// start to done.
    fn call(
        &mut self,
        batch: &Batch,
        job: u64,
        observer: &mut impl Observer,
    ) -> Result<u64, Diagnostic> {
        (self.job, self.cycles) = (job, 0);
        let control = self.kernel.core.control;
        let mut processor = Processor { bench: self, observer };
        processor.write_arguments(batch, job)?;
        let latency = processor.run()?;
        processor.read_results()?;
        if let Control::Registers { slave } = control {
            processor.release(slave)?;
            self.ports.control.finish();
            self.tick(observer, |_| {})?;
        }
        Ok(latency)
    }

    /// The cycle that comes next.
    pub fn now(&self) -> Moment {
        Moment { job: self.job, phase: Phase::Cycle(self.cycles) }
    }

    pub fn cycles(&self) -> u64 {
        self.cycles
    }

    /// Runs a whole cycle, in which `probe` sees the settled core. Returns whether the call is done.
    pub fn tick(
        &mut self,
        observer: &mut impl Observer,
        probe: impl FnOnce(&Instance),
    ) -> Result<bool, Diagnostic> {
        if self.cycles > self.max_cycles {
            let timeout = fault::timeout(self.kernel, self.job, self.max_cycles);
            return Err(stream_faults::with_progress(timeout, self.kernel, &self.ports.streams));
        }
        self.relent();
        let at = self.now();
        let done = self.cycle(probe)?;
        if !self.accesses.is_empty() {
            observer.observe(at, &mut self.accesses);
        }
        self.serve();
        Ok(done)
    }

    /// After `ap_done` the memories belong to the DMA: reads get nothing, and a write is lost.
    pub fn idle(&mut self) -> Result<(), Diagnostic> {
        let last = self.cycles - 1;
        for _ in 0..IDLE_CYCLES {
            let at = self.now();
            self.cycle(|_| {})?;
            // A single value may stay valid for as long as it likes.
            let of_values = self.ends[0]..self.ends[self.ports.elements.len()];
            self.accesses.drain(of_values);
            if let Some(write) =
                self.accesses.iter().find(|access| access.kind == AccessKind::Write)
            {
                return Err(fault::late_write(&self.kernel.arrays[write.array], at, last));
            }
            let Self { core, ports, poison, .. } = self;
            ports.masters.iter_mut().for_each(|master| master.serve(core, &[], &mut [], poison));
        }
        Ok(())
    }

    /// Runs one cycle up to its closing edge, collects its accesses, and returns `ap_done`.
    fn cycle(&mut self, probe: impl FnOnce(&Instance)) -> Result<bool, Diagnostic> {
        let at = self.now();
        self.cycles += 1;
        let stopped = |error| fault::stopped(self.kernel, Some(at), &error);
        Queue::drive_all(&self.ports.streams, &mut self.core);
        let done = self.ports.control.settle(&mut self.core).map_err(stopped)?;
        for master in &self.ports.masters {
            master.settle(&mut self.core).map_err(stopped)?;
        }
        probe(&self.core);
        let control = &self.ports.control;
        let has_inputs = if control.overlaps { control.is_starting() } else { !done };
        Queue::sample_all(&mut self.ports.streams, &self.core);
        self.accesses.clear();
        for memory in &mut self.ports.memories {
            memory.sample(&self.core, at, &mut self.accesses)?;
        }
        self.ends.clear();
        self.ends.push(self.accesses.len());
        for element in &mut self.ports.elements {
            element.sample(
                &self.core,
                (at, done),
                has_inputs,
                &self.ports.memories,
                &mut self.accesses,
            )?;
            self.ends.push(self.accesses.len());
        }
        for master in &mut self.ports.masters {
            master.sample(&self.core, at, &self.ports.memories, &mut self.accesses)?;
            self.ends.push(self.accesses.len());
        }
        let scalars = self.ports.scalars.iter_mut().flat_map(|scalar| &mut scalar.pins);
        scalars.for_each(|pins| pins.watch(&self.core, !has_inputs));
        self.ports.control.clock(&mut self.core).map_err(stopped)?;
        Ok(done)
    }

    fn serve(&mut self) {
        let Self { core, accesses, ends, poison, .. } = self;
        let Ports { memories, scalars, elements, masters, .. } = &mut self.ports;
        memories.iter_mut().for_each(|memory| memory.serve(core, &accesses[..ends[0]], poison));
        let mut shares = ends.windows(2).map(|own| &accesses[own[0]..own[1]]);
        for (element, own) in elements.iter_mut().zip(&mut shares) {
            element.serve(core, own, memories, poison);
        }
        for (master, own) in masters.iter_mut().zip(shares) {
            master.serve(core, own, memories, poison);
        }
        scalars.iter().flat_map(|scalar| &scalar.pins).for_each(|pins| pins.drive(core));
    }
}
