//! Simulated throughput against a bound made of the core's latency and the board's figures alone.

use olympus_bench::Table;
use olympus_testkit::Scratch;
use olympus_testkit::synthetic::{Array, Kernel, Pass, write_system};

use crate::Report;
use crate::area::plan;
use crate::prediction::steady_cycles;

const LEAST_SHARE: f64 = 0.95;
const CORES: u64 = 2;
/// A width and a height: whole bus words, and jobs that end anywhere in one.
const SHAPES: [(u32, u64); 3] = [(32, 1024), (8, 4099), (64, 333)];
/// The time to compute a job, over the time to move it through one channel.
const KINDS: [(&str, f64); 3] = [("compute", 4.0), ("balanced", 1.0), ("bandwidth", 0.2)];

pub fn run() -> Report {
    let headings =
        ["Board", "Kernel", "Job", "Channels", "Compute bound", "Bus bound", "Simulated", "Share"];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    for board in ["u50", "zcu102"] {
        for (kind, ratio) in KINDS {
            for shape in SHAPES {
                measure(&mut report, board, kind, ratio, shape);
            }
        }
    }
    report
}

fn measure(report: &mut Report, name: &str, kind: &str, ratio: f64, (width, height): (u32, u64)) {
    let board = olympus_platforms::board(name).expect("a known board");
    let memory = &board.memories[0];
    let cycles_on = |gb_per_s: f64| {
        (2 * height * u64::from(width / 8)) as f64 * board.clock_mhz / (1e3 * gb_per_s)
    };
    let mut kernel = Kernel::new("copy", &["units: 1", &format!("cores: {CORES}")]);
    let from = kernel.add(Array::new("x", "in", width, height));
    let to = kernel.add(Array::new("y", "out", width, height));
    kernel.passes.push(Pass { from, to, count: 8 });
    kernel.padding = (ratio * CORES as f64 * cycles_on(memory.channel_gb_per_s)) as u64;
    let scratch = Scratch::new();
    write_system(&scratch, std::slice::from_ref(&kernel));

    let channels = plan(&scratch.path("system.yaml"), name).kernels[0].units[0].channels.len();
    let compute = kernel.latency() as f64 / CORES as f64;
    let bus = cycles_on((memory.channel_gb_per_s * channels as f64).min(memory.total_gb_per_s));
    // A port carries one word a cycle in each direction, and a buffer has one port.
    let port_bits = memory.port_bits.last().expect("a port");
    let bus = bus.max((height * u64::from(width)) as f64 / port_bits.real());
    let simulated = steady_cycles(&scratch, name);
    let share = compute.max(bus) / simulated;
    let job = format!("{height} x {width}");
    let [compute, bus, simulated] = [compute, bus, simulated].map(|cycles| format!("{cycles:.1}"));
    let percent = format!("{:.1}%", 100.0 * share);
    report.table.row(&[&name, &kind, &job, &channels, &compute, &bus, &simulated, &percent]);
    if share < LEAST_SHARE {
        report.failures.push(format!("{name}, {kind}, {job}: {percent} of the bound"));
    }
}
