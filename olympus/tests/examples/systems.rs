//! Each example through `olympus sim`, against a plain reference.

use std::array;

use olympus_testkit::Scratch;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const N: usize = 11;
const ELEMENT: usize = N * N * N;

/// Simulates an example in `scratch`, and checks the latency in its system file.
fn simulate(scratch: &Scratch, example: &str, options: &str) {
    let file = crate::system_file(example);
    let mut arguments = vec!["sim", file.to_str().unwrap(), "--board=u50", "--json"];
    arguments.extend(options.split_whitespace());
    let outcome = scratch.olympus(&arguments).succeeds();
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    let latency = crate::kernel(example).core.latency.get();
    assert_eq!(outcome.json()["kernels"][0]["measured_latency"], latency);
}

#[test]
fn scale_multiplies_by_its_default_gain_or_a_given_one() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let x: Vec<u32> = (0..5 * 64).map(|_| random.random()).collect();
    let scaled = |gain: u32| -> Vec<u8> {
        x.iter().flat_map(|word| word.wrapping_mul(gain).to_le_bytes()).collect()
    };
    let scratch = Scratch::new();
    scratch.write("x.bin", scaled(1));
    for (gain, setting) in [(3, ""), (4_000_000_007, "--set scale.gain=4000000007")] {
        let options = format!("--input scale.x=x.bin --output scale.y=y.bin {setting}");
        simulate(&scratch, "scale", &options);
        assert_eq!(scratch.read_bytes("y.bin"), scaled(gain));
    }
}

#[test]
fn the_rust_hdl_core_counts_samples() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let samples: Vec<u8> = (0..3 * 64).map(|_| random.random()).collect();
    let scratch = Scratch::new();
    scratch.write("in.bin", &samples);
    let files = "--input histogram.samples=in.bin --output histogram.counts=out.bin";
    simulate(&scratch, "rust-hdl", files);
    let count = |job: &[u8], bin| job.iter().filter(|&sample| sample >> 4 == bin).count() as u8;
    let counts = samples.chunks(64).flat_map(|job| (0..16).map(move |bin| count(job, bin)));
    assert_eq!(scratch.read_bytes("out.bin"), Vec::from_iter(counts));
}

#[test]
fn helmholtz_agrees_with_its_definition() {
    const JOBS: usize = 3;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let scratch = Scratch::new();
    let mut options = "--output helmholtz.v=v.bin".to_owned();
    let [s, d, u] =
        [("S", N * N), ("D", JOBS * ELEMENT), ("u", JOBS * ELEMENT)].map(|(name, count)| {
            let values: Vec<f64> = (0..count).map(|_| random.random_range(-1.0..1.0)).collect();
            let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
            scratch.write(&format!("{name}.bin"), bytes);
            options += &format!(" --input helmholtz.{name}={name}.bin");
            values
        });
    simulate(&scratch, "helmholtz", &options);

    let bytes = scratch.read_bytes("v.bin");
    assert_eq!(bytes.len(), 8 * JOBS * ELEMENT);
    let v: Vec<f64> = bytes.as_chunks().0.iter().map(|word| f64::from_le_bytes(*word)).collect();
    for job in 0..JOBS {
        let [d, u, v] = [&d, &u, &v].map(|array| &array[job * ELEMENT..][..ELEMENT]);
        let expected = inverse_helmholtz(&s, d, u);
        let tolerance = 1e-12 * expected.iter().map(|value| value.abs()).fold(0.0, f64::max);
        for (index, (found, expected)) in v.iter().zip(expected).enumerate() {
            let close = (found - expected).abs() <= tolerance;
            assert!(close, "job {job}: v[{index}] is {found}, not {expected}");
        }
    }
}

fn inverse_helmholtz(s: &[f64], d: &[f64], u: &[f64]) -> [f64; ELEMENT] {
    let t = along_each_axis(|row, column| s[row * N + column], u);
    let r: [f64; ELEMENT] = array::from_fn(|index| d[index] * t[index]);
    along_each_axis(|row, column| s[column * N + row], &r)
}

/// The whole triple sum for each element, which shares no step with the core's three passes.
fn along_each_axis(matrix: impl Fn(usize, usize) -> f64, input: &[f64]) -> [f64; ELEMENT] {
    let coordinates = |index: usize| (index / (N * N), index / N % N, index % N);
    array::from_fn(|output| {
        let (a, b, c) = coordinates(output);
        let terms = input.iter().enumerate().map(|(index, value)| {
            let (i, j, k) = coordinates(index);
            matrix(a, i) * matrix(b, j) * matrix(c, k) * value
        });
        terms.sum()
    })
}
