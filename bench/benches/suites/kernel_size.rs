//! The size and depth of the library's kernels, which their descriptors must state truly.

use olympus_bench::{Measurement, Synthesis, Table};
use olympus_ir::{Resource, Resources};
use rayon::prelude::*;

use crate::Report;

const MAX_LUT_LEVELS: u32 = 8;
/// LUTs and flip-flops come from fitted formulas; the hard blocks are exact.
const TOLERANCE: f64 = 0.1;

/// Every kernel at its defaults, and at parameters that show how it grows.
const CASES: &[(&str, &str)] = &[
    ("aes-gcm", ""),
    ("dtw", ""),
    ("dtw", "length=5000 lanes=2"),
    ("dtw", "lanes=4 metric=absolute"),
    ("dtw", "length=256 lanes=16 metric=absolute"),
    ("fir", ""),
    ("fir", "taps=16 lanes=1"),
    ("fir", "length=4096 taps=256 lanes=2"),
    ("kalman", ""),
    ("kalman", "steps=1000 series=20 lanes=4 chain=true"),
    ("kalman", "series=256 lanes=2"),
    ("kalman", "gaps=true"),
    ("kalman", "series=128 lanes=2 gaps=true"),
    ("kmeans", ""),
    ("kmeans", "features=784 centres=14 lanes=2"),
    ("kmeans", "points=40 features=3 centres=4 lanes=4"),
    ("rlnc-decode", ""),
    ("rlnc-decode", "length=102400 packets=4 lanes=32"),
    ("rlnc-decode", "symbols=12 packets=16 lanes=4"),
    ("rlnc-encode", ""),
    ("rlnc-encode", "length=102400 packets=4 lanes=32"),
    ("rlnc-encode", "symbols=12 packets=16 lanes=4"),
    ("savgol", ""),
    ("savgol", "window=3 order=1"),
    ("savgol", "length=20000 window=5 order=2"),
    ("savgol", "window=21 order=4"),
    ("wavelet", ""),
    ("wavelet", "wavelet=haar levels=1"),
    ("wavelet", "wavelet=db2"),
    ("wavelet", "length=4096 wavelet=db6"),
];

pub fn run() -> Report {
    let headings =
        ["Kernel", "Parameters", "LUT", "Stated", "FF", "Stated", "DSP", "LUT levels", "Deepest"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    let results: Vec<_> = CASES.par_iter().map(|&case| measure(case)).collect();
    for (&(ip, parameters), (stated, measured)) in CASES.iter().zip(results) {
        let found = measured.cells.resources();
        let (levels, deepest) = (measured.depth.lut_levels, measured.depth.deepest_signal);
        report.table.row(&[
            &ip,
            &parameters,
            &found.lut,
            &stated.lut,
            &found.ff,
            &stated.ff,
            &found.dsp,
            &levels,
            &deepest.unwrap_or_default(),
        ]);

        let mut fail = |why: String| report.failures.push(format!("`{ip}` {parameters}: {why}"));
        for key in Resource::ALL {
            let share = if matches!(key, Resource::Lut | Resource::Ff) { TOLERANCE } else { 0.0 };
            if stated[key].abs_diff(found[key]) as f64 > share * found[key] as f64 {
                fail(format!("{key} is stated as {}, but is {}", stated[key], found[key]));
            }
        }
        if levels > MAX_LUT_LEVELS {
            fail(format!("{levels} LUT levels are more than {MAX_LUT_LEVELS}"));
        }
    }
    report
}

/// What the descriptor states, and what Yosys finds.
fn measure((ip, parameters): (&str, &str)) -> (Resources, Measurement) {
    let settings = parameters.split_whitespace().filter_map(|pair| pair.split_once('='));
    let settings: Vec<_> = settings.map(|(name, value)| (name.into(), value.into())).collect();
    let described = olympus_library::describe(Some(ip), &[], &settings).expect("a valid case");
    let core = &described[0].kernel.core;
    let measured = Synthesis::new(&core.top, core.sources.clone()).run();
    eprintln!("{ip} {parameters}: {:?}, {:?}", measured.cells.resources(), measured.depth);
    (core.resources, measured)
}
