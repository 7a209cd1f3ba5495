//! Holds a generated kernel's outputs against the interpreter of the file that it was made from.

use olympus_ir::Diagnostic;
use olympus_ir::diagnostic::Severity;
use olympus_ir::system::{Expected, HostBuffer, Interface, Model, ModelInputs};

use super::KernelVerdict;
use crate::data::{Match, Mismatch, Stimulus, compare, reals};

pub const MODEL_MISMATCH: &str = "model-mismatch";

/// Both are the worst over all values that have a bound, as shares of the largest value that is expected in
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
        Stimulus { batch, is_made_up, .. }: &Stimulus,
        interpret: impl Fn(&Model, &Interface, ModelInputs) -> Result<Vec<Expected>, Diagnostic>,
    ) {
        let (Some(model), Some(result)) = (&kernel.model, &self.result) else { return };
        let is_another_models = |(buffer, given): (&HostBuffer, &Vec<u8>)| {
            model.constant(&buffer.name).is_some_and(|own| own != given)
        };
        if kernel.host_buffers().iter().zip(&batch.inputs).any(is_another_models) {
            return;
        }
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
                    let actual = reals(buffer.element, actual);
                    let lost = out_of_range(kernel, buffer, &actual, values, bounds);
                    // Random data says nothing of the user's own.
                    let severity = if *is_made_up { Severity::Warning } else { Severity::Error };
                    self.diagnostics.0.extend(lost.map(|own| Diagnostic { severity, ..own }));
                    compare_near(buffer, &actual, values, bounds, &mut accuracy)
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

fn distance(actual: f64, wanted: f64) -> f64 {
    match actual - wanted {
        _ if actual == wanted || actual.is_nan() && wanted.is_nan() => 0.0,
        difference if difference.is_nan() => f64::INFINITY,
        difference => difference.abs(),
    }
}

/// For the values that differ, and of which the interpreter promises nothing.
fn out_of_range(
    kernel: &Interface,
    buffer: &HostBuffer,
    actual: &[f64],
    values: &[f64],
    bounds: &[f64],
) -> Option<Diagnostic> {
    let is_lost = |&at: &usize| bounds[at].is_infinite() && distance(actual[at], values[at]) > 0.0;
    let mut lost = (0..values.len()).filter(is_lost);
    let first = lost.next()?;
    let (count, got, wanted) = (1 + lost.count(), actual[first], values[first]);
    let message =
        format!("the numbers of `{}` overflow on the way to `{}`", kernel.name, buffer.name);
    let label =
        format!("in {count} of {} elements; the first is {got:?} for {wanted:?}", values.len());
    Some(Diagnostic::error("overflow", message).at(&kernel.span, label).help(
        "a value is beyond the `type`, or a divisor too near zero; widen it, or scale the data",
    ))
}

fn compare_near(
    buffer: &HostBuffer,
    actual: &[f64],
    values: &[f64],
    bounds: &[f64],
    accuracy: &mut Accuracy,
) -> Option<Mismatch> {
    assert_eq!([actual.len(); 2], [values.len(), bounds.len()], "all jobs of `{}`", buffer.name);
    let lanes = buffer.element.coding.map_or(1, |coding| coding.lanes);
    let job = (buffer.elements as usize * lanes as usize).max(1);
    let distance = |at: usize| distance(actual[at], values[at]);
    for start in (0..values.len()).step_by(job) {
        let finite = values[start..start + job].iter().filter(|value| value.is_finite());
        let largest = finite.fold(0.0, |most, value| value.abs().max(most));
        let scale = if largest > 0.0 { largest } else { 1.0 };
        let own = bounds.iter().enumerate().skip(start).take(job);
        for (at, bound) in own.filter(|(_, bound)| bound.is_finite()) {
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
