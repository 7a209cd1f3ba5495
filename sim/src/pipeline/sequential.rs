//! The operator of a program, executed one element after another.

use olympus_dataflow::{Batches, Panicked, Stage, When};
use olympus_ir::Diagnostic;
use olympus_ir::system::End;

use super::PipelineRun;
use super::lanes::Lanes;
use crate::system::Batch;

impl PipelineRun<'_> {
    /// `settings` has the node's tables and scalars.
    pub(super) fn interpret(&mut self, place: usize, settings: &Batch) -> Result<(), Diagnostic> {
        let node = &self.pipeline.nodes[place];
        let (kernel, port) = (&node.kernel, |name: String| End::Port { node: place, name });
        let stage = Stage::of(kernel)?;
        let batches = |input: olympus_ir::system::HostBuffer| -> Batches {
            self.arriving(&port(input.name)).iter().map(|job| job.lanes.concat()).collect()
        };
        let inputs: Vec<Batches> = node.inputs().into_iter().map(batches).collect();
        let ends: Vec<bool> = self.first_input(place).iter().map(|job| job.ends_stream).collect();
        let buffers = kernel.host_buffers();
        let tables = buffers.iter().map(|buffer| &buffer.name).zip(&settings.inputs);
        let all =
            kernel.scalars.iter().map(|scalar| &scalar.name).zip(&settings.scalars).chain(tables);
        let setting =
            |name: &str| all.clone().find(|own| own.0 == name).map_or(&[][..], |own| own.1);
        let outputs = stage
            .run(&inputs, &ends, setting)
            .map_err(|own| panicked(&self.pipeline.name, &own))?;
        for (output, batches) in node.outputs().into_iter().zip(outputs) {
            let jobs = batches.into_iter().zip(&ends).map(|(lane, &ends_stream)| Lanes {
                lanes: vec![lane],
                shuffled: false,
                ends_stream,
            });
            self.sent.insert(port(output.name), jobs.collect());
        }
        self.longest_job += (node.calls + stage.extra_cycles())
            * kernel
                .sequential
                .as_ref()
                .map_or(1, |own| own.steps.get() + kernel.core.latency.get());
        Ok(())
    }
}

fn panicked(kernel: &str, Panicked { panic, when, elements }: &Panicked) -> Diagnostic {
    let moment = match when {
        When::Before => "before the first element".to_owned(),
        When::Stream => format!("for the element at index {elements}"),
        When::After => format!("at the end of a stream of {elements} elements"),
    };
    let (file, line) = (panic.span.file_name(), panic.span.line());
    Diagnostic::error("panic", format!("`{kernel}` {} at {file}:{line}", panic.deed))
        .at(&panic.span, moment)
        .help(
            "on the card this ends the batch with an error; without `--input`, the data is random",
        )
}
