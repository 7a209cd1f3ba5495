//! Holds the cores for tensor programs against NumPy.

pub mod testbench;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use olympus_ir::element::Number;
use olympus_ir::system::{CoreSpec, Expected, Kernel, ModelInputs};
use olympus_ir::{Element, ElementType};
use olympus_testkit::{repository, run, tool};
use serde::Deserialize;

/// Of the largest element of a job's output.
pub const DOUBLE_TOLERANCE: f64 = 1e-12;

/// What `programs.py` writes beside a system file. Each array has all jobs.
#[derive(Deserialize)]
struct Data {
    jobs: u64,
    inputs: BTreeMap<String, Vec<f64>>,
    outputs: BTreeMap<String, Vec<f64>>,
}

/// How one core compares with NumPy.
#[derive(Clone, Debug, Default)]
pub struct Agreement {
    pub is_double: bool,
    /// As a share of the largest element of a job's output.
    pub error: f64,
    /// The largest share of its bound that an error takes.
    pub share_of_bound: f64,
    pub compared: u64,
    /// The elements that have no bound, since their format overflows.
    pub unbounded: u64,
    pub faults: Vec<String>,
}

/// Lets `programs.py` write a folder for each of its programs into `folder`, and lists those.
pub fn write_programs(folder: &Path, arguments: &[&str]) -> Vec<PathBuf> {
    let script = repository("olympus/tests/tensor/programs.py");
    let written = run(tool("python3").arg(script).arg(folder).args(arguments)).succeeds();
    written.stdout.lines().map(PathBuf::from).collect()
}

/// All the cores that the planner is offered for the only kernel of the system `file`.
pub fn offered(file: &Path) -> Vec<CoreSpec> {
    let mut system = crate::read_for(file, "u50");
    let Kernel::Core(mut first) = system.kernels.remove(0) else {
        panic!("a tensor kernel is a core")
    };
    let others = std::mem::take(&mut first.alternatives);
    [*first].into_iter().chain(others).collect()
}

fn bytes(element: Element, value: f64) -> Vec<u8> {
    element.encode(&match element.coding.and_then(|coding| coding.fixed) {
        Some(fixed) => Number::Integer(fixed.encode(value).expect("data in range").into()),
        None => Number::Real(value),
    })
}

fn value(element: Element, bits: u64) -> f64 {
    match (element.coding, element.kind) {
        (Some(coding), _) => {
            let bytes = coding.unpack(element, &bits.to_le_bytes()[..element.bytes() as usize]);
            f64::from_le_bytes(bytes.try_into().expect("a double"))
        }
        (None, ElementType::Float32) => f32::from_bits(bits as u32).into(),
        (None, _) => f64::from_bits(bits),
    }
}

/// Simulates `core` on the data in `folder`. The bounds are those that `sim` would report.
pub fn compare(folder: &Path, core: &CoreSpec) -> Agreement {
    let text = std::fs::read(folder.join("data.json")).expect("the program's data");
    let Data { jobs, inputs, outputs } = serde_json::from_slice(&text).expect("whole data");
    let element = core.arrays[0].element;
    let of_array =
        |name: &String| inputs.get(name).into_iter().flatten().map(|&own| bytes(element, own));
    let word = |own: Vec<u8>| own.iter().rev().fold(0, |all, &byte| all << 8 | u64::from(byte));
    let words: Vec<Vec<u64>> =
        core.arrays.iter().map(|own| of_array(&own.name).map(word).collect()).collect();
    let run = testbench::simulate(core, jobs, &words);

    let names: Vec<String> = core.host_buffers().into_iter().map(|buffer| buffer.name).collect();
    let buffers: Vec<Vec<u8>> =
        names.iter().map(|name| of_array(name).flatten().collect()).collect();
    let inputs = ModelInputs { jobs, buffers: &buffers, scalars: &[] };
    let expected = olympus_read::interpret(core.model.as_ref().expect("a model"), core, inputs);
    let expected = expected.expect("an interpreter");

    let mut found =
        Agreement { is_double: element.kind == ElementType::Float64, ..Agreement::default() };
    let planned = (
        core.core.latency.get(),
        core.overlap.map_or(core.core.latency.get() + 1, |own| own.get()),
    );
    if (run.latency, run.interval) != planned {
        found.faults.push(format!(
            "latency and interval are {:?}, not {planned:?}",
            (run.latency, run.interval)
        ));
    }
    for (name, wanted) in &outputs {
        let place = names.iter().position(|own| own == name).expect("an array for each output");
        let Expected::Near { bounds, .. } = &expected[place] else {
            panic!("`{name}` has no bounds")
        };
        let actual =
            run.arrays[place].iter().map(|bits| bits.map_or(f64::NAN, |own| value(element, own)));
        found.add(name, wanted.len() / jobs as usize, &actual.collect::<Vec<_>>(), wanted, bounds);
    }
    found
}

impl Agreement {
    fn add(&mut self, name: &str, job: usize, actual: &[f64], wanted: &[f64], bounds: &[f64]) {
        assert_eq!(actual.len(), wanted.len(), "the size of `{name}`");
        let largest: Vec<f64> = wanted
            .chunks(job)
            .map(|own| own.iter().fold(0.0, |most, one| one.abs().max(most)))
            .collect();
        for (at, &bound) in bounds.iter().enumerate() {
            if bound.is_infinite() {
                self.unbounded += 1;
                continue;
            }
            let (error, largest) = ((actual[at] - wanted[at]).abs(), largest[at / job]);
            // NumPy's own rounding is no part of a bound.
            let allowed = DOUBLE_TOLERANCE * largest + if self.is_double { 0.0 } else { bound };
            if error.is_nan() || error > allowed {
                self.faults.push(format!("{name}[{at}] is {:?}, not {:?}", actual[at], wanted[at]));
                return;
            }
            self.compared += 1;
            self.error = self.error.max(error / largest);
            self.share_of_bound =
                self.share_of_bound.max(error / bound.max(DOUBLE_TOLERANCE * largest));
        }
    }
}
