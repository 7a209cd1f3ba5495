//! A scalar input or a pointer, held for the whole of a job.

use olympus_ir::system::{CoreSpec, ScalarScope, ValuePort};
use verilator_sys::{Error, Instance, Model};

use super::value::ValuePins;
use crate::system::Batch;

#[derive(Clone, Debug)]
pub struct ScalarInput<'a> {
    pub port: &'a ValuePort,
    pub pins: Option<ValuePins>,
    source: Source,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    /// This one of `Batch::scalars`.
    Run(usize),
    /// One element of `size` bytes for each job, in this one of `Batch::inputs`.
    Job {
        buffer: usize,
        size: usize,
    },
    Address([u8; 8]),
}

impl<'a> ScalarInput<'a> {
    pub fn connect_all(kernel: &'a CoreSpec, model: &Model) -> Result<Vec<Self>, Error> {
        let of_run = kernel.scalars_per(ScalarScope::Run).enumerate();
        let of_run = of_run.map(|(place, scalar)| (scalar, Source::Run(place)));
        let of_job = kernel.host_buffers().into_iter().enumerate().filter_map(|(buffer, host)| {
            let scalar = kernel.scalars.iter().find(|scalar| scalar.name == host.name)?;
            Some((scalar, Source::Job { buffer, size: host.job_bytes() as usize }))
        });
        let connect =
            |port, source| Ok(Self { port, pins: ValuePins::connect(Some(port), model)?, source });
        let scalars = of_run.chain(of_job).map(|(scalar, source)| (&scalar.port, source));
        let pointers = kernel.arrays.iter().filter_map(|array| array.pointer());
        let pointers = pointers.map(|(port, base)| (port, Source::Address(base.to_le_bytes())));
        scalars.chain(pointers).map(|(port, source)| connect(port, source)).collect()
    }

    pub fn value(&self, batch: &Batch, job: u64) -> Vec<u8> {
        match self.source {
            Source::Run(place) => batch.scalars[place].clone(),
            Source::Job { buffer, size } => {
                batch.inputs[buffer][job as usize * size..][..size].to_vec()
            }
            Source::Address(bytes) => bytes.to_vec(),
        }
    }

    pub fn is_per_job(&self) -> bool {
        matches!(self.source, Source::Job { .. })
    }

    pub fn begin(&mut self, core: &mut Instance, batch: &Batch, job: u64) {
        let value = self.value(batch, job);
        self.pins.iter_mut().for_each(|pins| pins.offer(core, &value));
    }
}
