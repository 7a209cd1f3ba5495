//! Stream ports, and pipelines of kernels.

mod detection;
mod graphs;
mod ports;
mod protocols;
mod skeletons;
mod state;

use olympus_ir::system::Kernel;
use olympus_sim::bare::BareCore;
use olympus_sim::data::{DataOptions, Stimulus};
use olympus_sim::pipeline::BarePipeline;
use olympus_testkit::{Outcome, Scratch, cache, repository, run, tool};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn copy_of(folder: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy_from(&repository(folder), "");
    scratch
}

/// Runs `olympus <command> system.yaml <options>`, on the U50 unless the options name a board.
#[track_caller]
fn olympus(scratch: &Scratch, command: &str, options: &str) -> Outcome {
    let board = (!options.contains("--board")).then_some("--board=u50");
    let arguments =
        [command, "system.yaml"].into_iter().chain(board).chain(options.split_whitespace());
    scratch.olympus(&arguments.collect::<Vec<_>>())
}

/// What the bare cores say of four random jobs. Unlike `sim`, this compiles no unit.
fn bare_faults(scratch: &Scratch) -> String {
    let (system, _) = olympus_read::system(&scratch.path("system.yaml"), "u50").unwrap();
    let stimuli = Stimulus::gather(
        &system.interfaces(),
        &DataOptions::default(),
        1,
        &vec![4; system.kernels.len()],
    )
    .unwrap();
    let faults = system.kernels.iter().zip(stimuli).filter_map(|(kernel, stimulus)| {
        let (batch, cache) = (&stimulus.batch, cache());
        let fault = match kernel {
            Kernel::Graph(graph) => {
                BarePipeline::compile(graph, &cache).unwrap().run(batch, true, Some(2000)).err()?
            }
            Kernel::Core(spec) => {
                BareCore::compile(spec, &cache).unwrap().run(batch, 2000, &mut ()).err()?
            }
        };
        Some(format!("{fault:?}"))
    });
    faults.collect()
}

/// For a system that was built into `out`.
#[track_caller]
fn assert_lint_is_silent(scratch: &Scratch, tops: &[&str]) {
    for top in tops {
        let mut verilator = tool("verilator");
        verilator.args([
            "--lint-only",
            "-Wall",
            "--top-module",
            top,
            "cores/waivers.vlt",
            "-f",
            "files.f",
        ]);
        assert_eq!(run(verilator.current_dir(scratch.path("out/rtl"))).succeeds().stderr, "");
    }
}

fn random(seed: u64, count: usize, below: u64) -> Vec<u64> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|_| random.random_range(0..below)).collect()
}

fn to_bytes(values: &[u64], size: usize) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(size)).collect()
}

fn read_values(scratch: &Scratch, file: &str, size: usize) -> Vec<u64> {
    let value =
        |bytes: &[u8]| bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
    scratch.read_bytes(file).chunks(size).map(value).collect()
}

/// The jobs of a counted output, from `<name>.bin` and `<name>_count.bin`.
#[track_caller]
fn read_jobs(scratch: &Scratch, name: &str, size: usize) -> Vec<Vec<u64>> {
    let counts = read_values(scratch, &format!("{name}_count.bin"), 4);
    let values = read_values(scratch, &format!("{name}.bin"), size);
    let jobs = values.chunks(values.len() / counts.len()).zip(counts).map(|(job, count)| {
        let (elements, rest) = job.split_at(count as usize);
        assert!(rest.iter().all(|&value| value == 0), "a short job of `{name}` ends in junk");
        elements.to_vec()
    });
    jobs.collect()
}
