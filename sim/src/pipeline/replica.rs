//! One replica of a node, run alone on all that it is ever given.

use olympus_ir::system::{Node, Role};
use olympus_ir::{Diagnostic, Diagnostics};

use crate::bare::{BareCore, Job, Reference, Segment, StateSearch};
use crate::system::Batch;

/// An operator's element takes at most this long, unless `--max-cycles` says otherwise.
const PATIENCE: u64 = 1_000_000;

#[derive(Debug)]
pub struct Replica<'a> {
    pub node: &'a Node,
    pub core: &'a BareCore<'a>,
    /// Has the kernel's constants and scalars.
    pub settings: Batch,
    pub sharing: bool,
    pub max_cycles: Option<u64>,
}

impl Replica<'_> {
    /// For each output, what each segment of the inputs led to; and the latency that was seen.
    pub fn run(
        &self,
        inputs: &[Vec<Segment>],
        findings: &mut Diagnostics,
    ) -> Result<(Vec<Vec<Segment>>, u64), Diagnostic> {
        if self.node.operator.is_none() {
            return self.call(inputs, findings);
        }
        let operated = self.core.operate(self.node, &self.settings, &inputs[0], self.patience())?;
        Ok((operated.outputs, operated.interval))
    }

    fn patience(&self) -> u64 {
        // A begin or an end phase may visit every word of the state.
        let words: u64 = self.node.kernel.arrays.iter().map(|array| array.height).sum();
        let latency = self.node.kernel.core.latency.get();
        self.max_cycles.unwrap_or(latency.saturating_add(words).saturating_mul(20).max(PATIENCE))
    }

    fn place(&self, name: &str) -> usize {
        let buffers = self.node.kernel.host_buffers();
        buffers.iter().position(|buffer| buffer.name == name).expect("a port is a buffer")
    }

    /// All segments of each input, with a job for each call.
    fn batch(&self, inputs: &[Vec<Segment>]) -> Batch {
        let mut batch = self.settings.clone();
        for (port, segments) in self.node.inputs().iter().zip(inputs).rev() {
            let bytes: Vec<u8> = segments.iter().flat_map(|own| &own.bytes).copied().collect();
            batch.jobs = bytes.len() as u64 / port.job_bytes();
            batch.inputs[self.place(&port.name)] = bytes;
        }
        batch
    }

    fn call(
        &self,
        inputs: &[Vec<Segment>],
        findings: &mut Diagnostics,
    ) -> Result<(Vec<Vec<Segment>>, u64), Diagnostic> {
        let (kernel, ports) = (&self.node.kernel, self.node.inputs());
        let calls: Vec<usize> = inputs[0]
            .iter()
            .map(|segment| segment.bytes.len() / ports[0].job_bytes() as usize)
            .collect();
        let batch = self.batch(inputs);
        let reference = Reference::new(self.core, &batch, self.sharing, self.max_cycles)?;
        findings.0.extend(reference.findings());

        let outputs = self.node.outputs().into_iter().map(|port| {
            let counted = kernel
                .streams
                .iter()
                .any(|s| s.name == port.name && s.role == Role::Out && s.counted);
            let (all, at) = (&reference.run.outputs, self.place(&port.name));
            let mut jobs =
                all[at].chunks(port.job_bytes() as usize).enumerate().map(|(job, bytes)| {
                    match counted {
                        true => {
                            &bytes[..u32::from_le_bytes(all[at + 1].as_chunks().0[job]) as usize
                                * port.element.bytes() as usize]
                        }
                        false => bytes,
                    }
                });
            let segment = |(&calls, input): (&usize, &Segment)| Segment {
                bytes: jobs.by_ref().take(calls).flatten().copied().collect(),
                ends_stream: input.ends_stream,
            };
            calls.iter().zip(&inputs[0]).map(segment).collect()
        });
        Ok((outputs.collect(), reference.run.latency))
    }

    /// Searches for state of any kind, with `inputs` all given to one core.
    pub fn any_state(&self, inputs: &[Vec<Segment>]) -> Option<Diagnostic> {
        if self.node.operator.is_none() {
            return self.with_reference(inputs, |reference| reference.any_state(false));
        }
        match self.operator_jobs(&inputs[0]) {
            Ok(jobs) => self.search().any_state(jobs.into_iter(), false),
            Err(fault) => Some(fault),
        }
    }

    /// Searches for state that is not kept for each key apart.
    pub fn state_across_keys(
        &self,
        inputs: &[Vec<Segment>],
        low: u32,
        replica_of: impl Fn(&[u8]) -> usize,
    ) -> Option<Diagnostic> {
        let batch = Some(self.batch(inputs)).filter(|batch| batch.jobs > 0)?;
        let first = batch.job(&self.node.kernel.host_buffers(), 0);
        self.search().state_across_keys(&first, low, replica_of)
    }

    /// What in the core can explain a pipeline whose outputs differ.
    pub fn explain_mismatch(&self, inputs: &[Vec<Segment>]) -> Vec<Diagnostic> {
        if self.node.operator.is_none() {
            let causes =
                self.with_reference(inputs, |reference| reference.explain_mismatch().pop());
            return Vec::from_iter(causes);
        }
        // The search makes no mark that ends a stream, so it gets only the first.
        let first = inputs[0].split(|segment| segment.ends_stream).next().unwrap_or(&[]);
        let jobs = self.operator_jobs(first).unwrap_or_default();
        Vec::from_iter(self.search().timing_matters(jobs.into_iter()))
    }

    fn with_reference(
        &self,
        inputs: &[Vec<Segment>],
        examine: impl FnOnce(&Reference) -> Option<Diagnostic>,
    ) -> Option<Diagnostic> {
        let batch = self.batch(inputs);
        Reference::new(self.core, &batch, self.sharing, self.max_cycles)
            .map_or_else(Some, |reference| examine(&reference))
    }

    /// A job for each segment that has elements.
    fn operator_jobs(&self, segments: &[Segment]) -> Result<Vec<Job>, Diagnostic> {
        let operated = self.core.operate(self.node, &self.settings, segments, self.patience())?;
        let filled = segments.iter().enumerate().filter(|(_, segment)| !segment.bytes.is_empty());
        let jobs = filled.map(|(place, segment)| Job {
            batch: Batch { jobs: 1, ..self.batch(&[vec![segment.clone()]]) },
            outputs: operated.outputs.iter().map(|all| all[place].bytes.clone()).collect(),
        });
        Ok(jobs.collect())
    }

    fn search(&self) -> StateSearch<'_> {
        let is_operator = self.node.operator.is_some();
        StateSearch::new(
            self.core,
            is_operator,
            self.node.kernel.core.latency.get(),
            self.patience(),
        )
    }
}
