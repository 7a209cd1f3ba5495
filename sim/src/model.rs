//! Holds a generated kernel's outputs against the interpreter of the file that it was made from.

use olympus_ir::Diagnostic;
use olympus_ir::system::{Expected, HostBuffer, Interface, Model, ModelInputs};

use crate::KernelVerdict;
use crate::data::{Match, Mismatch, compare, reals};
use crate::system::Batch;

pub const MODEL_MISMATCH: &str = "model-mismatch";

/// Both are the worst over all jobs and outputs, as shares of the largest value that is expected in
/// that job's output.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Accuracy {
    pub error: f64,
    /// What the interpreter allows for this data.
    pub bound: f64,
}

impl Accuracy {
    pub fn is_exact(self) -> bool {
        self.bound == 0.0
    }
}

impl KernelVerdict {
    /// Does nothing unless `kernel` is generated, and has given a result.
    pub fn compare_with_model(
        &mut self,
        kernel: &Interface,
        batch: &Batch,
        interpret: impl Fn(&Model, &Interface, ModelInputs) -> Result<Vec<Expected>, Diagnostic>,
    ) {
        let (Some(model), Some(result)) = (&kernel.model, &self.result) else { return };
        let inputs =
            ModelInputs { jobs: batch.jobs, buffers: &batch.inputs, scalars: &batch.scalars };
        let Some(expected) = self.diagnostics.recover(interpret(model, kernel, inputs)) else {
            return;
        };
        let (buffers, mut accuracy) = (kernel.host_buffers(), Accuracy::default());
        assert_eq!(buffers.len(), expected.len(), "an interpreter speaks of every buffer");
        for ((buffer, actual), expected) in buffers.iter().zip(&result.outputs).zip(&expected) {
            let mismatch = match expected {
                Expected::Nothing => None,
                Expected::Exactly(bytes) => compare(buffer, actual, bytes, Match::Within(0.0)),
                Expected::Near { values, bounds } => {
                    compare_near(buffer, actual, values, bounds, &mut accuracy)
                }
            };
            let Some(Mismatch { job, index, actual, expected, differing, compared }) = mismatch
            else {
                continue;
            };
            let message = format!(
                "`{}.{}` differs from `{}` in job {job}, index {index}: got {actual}, expected {expected}",
                kernel.name, buffer.name, model.files[0].path
            );
            self.diagnostics.push(
                Diagnostic::error(MODEL_MISMATCH, message)
                    .at(&kernel.span, format!("{differing} of {compared} elements differ"))
                    .help("Olympus wrote this core, so the fault is ours; please report it"),
            );
        }
        self.accuracy = (!self.diagnostics.has_errors()).then_some(accuracy);
    }
}

fn compare_near(
    buffer: &HostBuffer,
    actual: &[u8],
    values: &[f64],
    bounds: &[f64],
    accuracy: &mut Accuracy,
) -> Option<Mismatch> {
    let actual = reals(buffer.element, actual);
    assert_eq!([actual.len(); 2], [values.len(), bounds.len()], "all jobs of `{}`", buffer.name);
    let lanes = buffer.element.coding.map_or(1, |coding| coding.lanes);
    let job = (buffer.elements as usize * lanes as usize).max(1);
    let distance = |at: usize| match (actual[at], values[at]) {
        (got, wanted) if got == wanted || got.is_nan() && wanted.is_nan() => 0.0,
        (got, wanted) if got.is_nan() || wanted.is_nan() => f64::INFINITY,
        (got, wanted) => (got - wanted).abs(),
    };
    for start in (0..values.len()).step_by(job) {
        let finite = values[start..start + job].iter().filter(|value| value.is_finite());
        let largest = finite.fold(0.0, |most, value| value.abs().max(most));
        let scale = if largest > 0.0 { largest } else { 1.0 };
        for (at, bound) in bounds.iter().enumerate().skip(start).take(job) {
            accuracy.error = accuracy.error.max(distance(at) / scale);
            accuracy.bound = accuracy.bound.max(bound / scale);
        }
    }
    let mut beyond = (0..values.len()).filter(|&at| distance(at) > bounds[at]);
    let first = beyond.next()?;
    Some(Mismatch {
        job: (first / job) as u64,
        index: (first % job) as u64,
        actual: format!("{:?}", actual[first]),
        expected: format!("{:?} within {:.1e}", values[first], bounds[first]),
        differing: 1 + beyond.count() as u64,
        compared: values.len() as u64,
    })
}
