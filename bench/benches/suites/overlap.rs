//! Cores whose calls overlap, against their own rate or that of the bus.

use olympus_bench::Table;
use olympus_testkit::Scratch;
use olympus_testkit::pipelined::Port::{Axis, Fifo, Memory, Values, Wide};
use olympus_testkit::pipelined::{Pipelined, U50, ZCU102};

use crate::Report;

/// A whole run counts, with its start and its end.
const CYCLES: f64 = 50_000.0;
const SEEDS: u64 = 12;

pub fn run() -> Report {
    let headings = [
        "Board",
        "Interval",
        "Latency",
        "Ports",
        "Bytes a job",
        "k",
        "Input sets",
        "m",
        "Cycles",
        "Of the limit",
        "Prediction",
    ];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    let typical = [
        Pipelined::new(1, 23, [Wide, Values], 5),
        Pipelined { has_extras: true, ..Pipelined::new(1, 22, [Wide, Wide], 8) },
        Pipelined::new(1, 233, [Values, Wide], 16),
        Pipelined::new(33, 233, [Memory, Memory], 2),
        Pipelined::new(33, 233, [Axis, Axis], 4),
        Pipelined::new(64, 671, [Memory, Values], 8),
        Pipelined::new(64, 671, [Fifo, Memory], 1),
    ];
    let typical = [U50, ZCU102].into_iter().flat_map(|bus| typical.clone().map(|core| (bus, core)));
    let random =
        (1..=SEEDS).map(|seed| (if seed % 3 == 0 { ZCU102 } else { U50 }, Pipelined::random(seed)));
    for (bus, core) in typical.chain(random) {
        let speed = core.speed(&Scratch::new(), bus, CYCLES);
        let (design, [input, output]) = (&speed.design, core.ports);
        report.table.row(&[
            &bus.board,
            &core.interval,
            &core.latency,
            &format!("{input:?}, {output:?}"),
            &design["bytes_per_job"],
            &design["cores"],
            &design["input_sets"],
            &design["buffer_sets"],
            &speed.cycles,
            &format!("{:.1}%", 100.0 * speed.efficiency),
            &format!("{:+.1}%", 100.0 * speed.error),
        ]);
        report
            .failures
            .extend((!speed.is_good()).then(|| format!("{core:?} falls short on {}", bus.board)));
    }
    report
}
