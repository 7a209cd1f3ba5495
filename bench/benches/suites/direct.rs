//! Arrays in the card's memory: long vectors and random reads against what the memory allows.

use olympus_bench::Table;
use olympus_ir::board::ExternalMemory;
use olympus_testkit::{Outcome, Scratch, repository};
use serde_json::Value;

use crate::Report;

/// 64 MiB of 32-bit words, which is more than any of these chips holds.
const WORDS: u32 = 16 << 20;
const RANDOM_READS: u32 = 40_000;
const LINE_BYTES: f64 = 64.0;
const BOARDS: [&str; 2] = ["u50", "zcu102"];

pub fn run() -> Report {
    let table = Table::new(&["What", "Board", "Reached", "Limit", "Share", "Least"]);
    let mut report = Report { table, failures: Vec::new() };
    let mut row = |what: &str, board: &str, (reached, limit): (f64, f64), least: f64| {
        let (share, figure) = (reached / limit, |value: f64| format!("{value:.3}"));
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        report.table.row(&[
            &what,
            &board,
            &figure(reached),
            &figure(limit),
            &percent(share),
            &percent(least),
        ]);
        report.failures.extend((share < least).then(|| format!("{what} falls short on {board}")));
    };
    for board in BOARDS {
        row("vector add in one unit, GB/s", board, vector_add(board, false), 0.95);
    }
    row("vector add in all units, GB/s", "u50", vector_add("u50", true), 0.9);
    for board in BOARDS {
        row("random reads in a cycle", board, random_reads(board), 0.8);
    }
    row("ptdr, steps in a cycle", "u50", (drives(), 1.0), 0.9);
    report
}

struct Example {
    scratch: Scratch,
    board: &'static str,
}

impl Example {
    fn new(name: &str, board: &'static str) -> Self {
        let scratch = Scratch::new();
        scratch.copy_from(&repository(&format!("examples/{name}")), "");
        Self { scratch, board }
    }

    fn olympus(&self, command: &str, options: &str) -> Outcome {
        let words = [command, "system.yaml", "--board", self.board, "-o", "out"].into_iter();
        self.scratch.olympus(&Vec::from_iter(words.chain(options.split(' ')))).succeeds()
    }

    /// The plan, and the nanoseconds of the slowest unit.
    fn simulate(&self, options: &str) -> (Value, f64) {
        let cycles =
            self.olympus("sim", &format!("--json {options}")).json()["kernels"][0]["cycles"]
                .as_f64();
        let plan: Value = serde_json::from_str(&self.scratch.read("out/plan.json")).unwrap();
        let nanoseconds = 1000.0 * cycles.unwrap() / plan["clock_mhz"].as_f64().unwrap();
        (plan, nanoseconds)
    }

    fn memory(&self) -> ExternalMemory {
        olympus_platforms::board(self.board).unwrap().memories.remove(0)
    }
}

fn vector_add(board: &'static str, on_all_units: bool) -> (f64, f64) {
    let example = Example::new("vadd", board);
    if !on_all_units {
        example.scratch.replace("system.yaml", "elementwise: true", "units: 1");
    }
    let (plan, nanoseconds) = example.simulate(&format!("--units=all --set=add.n={WORDS}"));
    let (memory, channels) = (example.memory(), plan["masters"]["used"].as_f64().unwrap());
    let limit =
        if on_all_units { memory.total_gb_per_s } else { channels * memory.channel_gb_per_s };
    (12.0 * f64::from(WORDS) / nanoseconds, limit)
}

/// One row of a sparse matrix. Each read costs its channel a line, or the least burst if that is more.
fn random_reads(board: &'static str) -> (f64, f64) {
    let example = Example::new("spmv", board);
    example.scratch.replace("system.yaml", "[0, 15]", &format!("[0, {}]", WORDS - 1));
    example.scratch.write("indptr.txt", format!("0\n{RANDOM_READS}\n"));
    let sizes = format!(
        "--set=multiply.rows=1 --set=multiply.columns={WORDS} --set=multiply.nonzeros={RANDOM_READS}"
    );
    // At a low clock the bridge has the fewest cycles for each read.
    let clock = if board == "zcu102" { " --clock-mhz=100" } else { "" };
    let (plan, nanoseconds) =
        example.simulate(&format!("--input=multiply.indptr=dec:indptr.txt {sizes}{clock}"));
    let (memory, cycle) = (example.memory(), 1000.0 / plan["clock_mhz"].as_f64().unwrap());
    let limit = memory.channel_gb_per_s / LINE_BYTES.max(memory.efficient_burst_bytes.real());
    (cycle * f64::from(RANDOM_READS) / nanoseconds, cycle * limit)
}

fn drives() -> f64 {
    let text = Example::new("ptdr", "u50")
        .olympus("sim", "--run -- python3 route.py")
        .says("equal the reference")
        .stdout;
    let line = text.lines().find(|line| line.contains("steps in")).unwrap();
    let numbers: Vec<f64> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
    numbers[0] / numbers[1]
}
