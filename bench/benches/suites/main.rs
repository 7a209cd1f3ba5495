//! The suites behind `scripts/bench`. Each is a module, listed in `SUITES`.

mod area;
mod boards;
mod clock;
mod cluster;
mod direct;
mod dma;
mod examples;
mod fuzz;
mod generated_clock;
mod harness;
mod hostile;
mod isolation;
mod kernel_size;
mod kernel_speed;
mod memory;
mod networks;
mod overlap;
mod peers;
mod pipelines;
mod planner;
mod prediction;
mod programs;
mod roofline;
mod rust_hdl;
mod scan;
mod spark;
mod tensor;
mod tops;
mod tuner;
mod ulx3s;

use std::process::ExitCode;

use olympus_bench::Table;

/// What a suite measured.
struct Report {
    table: Table,
    /// The project's claims that the figures contradict.
    failures: Vec<String>,
}

struct Suite {
    name: &'static str,
    run: fn() -> Report,
}

const SUITES: &[Suite] = &[
    Suite { name: "examples", run: examples::run },
    Suite { name: "boards", run: boards::run },
    Suite { name: "tops", run: tops::run },
    Suite { name: "ulx3s", run: ulx3s::run },
    Suite { name: "dma", run: dma::run },
    Suite { name: "area", run: area::run },
    Suite { name: "clock", run: clock::run },
    Suite { name: "isolation", run: isolation::run },
    Suite { name: "prediction", run: prediction::run },
    Suite { name: "overlap", run: overlap::run },
    Suite { name: "direct", run: direct::run },
    Suite { name: "planner", run: planner::speed },
    Suite { name: "gain", run: planner::gain },
    Suite { name: "roofline", run: roofline::run },
    Suite { name: "harness", run: harness::run },
    Suite { name: "hostile", run: hostile::run },
    Suite { name: "pipelines", run: pipelines::run },
    Suite { name: "programs", run: programs::examples },
    Suite { name: "program-bandwidth", run: programs::bandwidth },
    Suite { name: "program-clock", run: programs::clock },
    Suite { name: "program-random", run: programs::random },
    Suite { name: "cluster", run: cluster::run },
    Suite { name: "onnx", run: networks::results },
    Suite { name: "onnx-size", run: networks::size },
    Suite { name: "onnx-clock", run: networks::clock },
    Suite { name: "peers", run: peers::run },
    Suite { name: "kernel-size", run: kernel_size::run },
    Suite { name: "fuzz", run: fuzz::run },
    Suite { name: "rust-hdl", run: rust_hdl::run },
    Suite { name: "kernel-speed", run: kernel_speed::run },
    Suite { name: "tensor-programs", run: tensor::programs::run },
    Suite { name: "tensor-helmholtz", run: tensor::speed::helmholtz },
    Suite { name: "tensor-polybench", run: tensor::speed::polybench },
    Suite { name: "tensor-size", run: tensor::size::run },
    Suite { name: "tensor-clock", run: tensor::size::clock },
    Suite { name: "tensor-tiles", run: tensor::tiles::run },
    Suite { name: "spark", run: spark::run },
    Suite { name: "tuner", run: tuner::traces },
    Suite { name: "tuner-samples", run: tuner::samples },
    Suite { name: "scan-accuracy", run: scan::accuracy },
    Suite { name: "scan-speed", run: scan::speed },
    Suite { name: "scan-adapters", run: scan::adapters },
    Suite { name: "memory-blocks", run: memory::blocks::run },
    Suite { name: "memory-search", run: memory::search::run },
    Suite { name: "memory-synthesis", run: memory::synthesis::run },
    Suite { name: "memory-fuzz", run: memory::fuzz::run },
];

fn main() -> ExitCode {
    let mut names: Vec<String> = std::env::args().skip(1).collect();
    // `cargo bench` adds this flag. `cargo test --all-targets` also runs this program, without it.
    if names.pop_if(|last| last == "--bench").is_none() {
        return ExitCode::SUCCESS;
    }
    let known: Vec<&str> = SUITES.iter().map(|suite| suite.name).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        eprintln!("error: there is no suite `{unknown}`; choose from: {}", known.join(", "));
        return ExitCode::from(2);
    }
    let chosen = |suite: &&Suite| names.is_empty() || names.iter().any(|name| name == suite.name);
    let mut status = ExitCode::SUCCESS;
    for suite in SUITES.iter().filter(chosen) {
        let Report { table, failures } = (suite.run)();
        println!("## {}\n\n{table}", suite.name);
        for failure in failures {
            eprintln!("error: {failure}");
            status = ExitCode::FAILURE;
        }
    }
    status
}
