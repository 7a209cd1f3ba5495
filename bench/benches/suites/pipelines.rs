//! The detection examples on the ZCU102: right for every number of replicas, and how fast.

use olympus_bench::Table;
use olympus_testkit::detection::{CARD, SENSOR, by_key, spikes, suspects};
use olympus_testkit::{Scratch, repository};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Report;

const LONG_STREAM: usize = 65_536;
const LEAST_SPIKE_RATE: f64 = 0.9;
const LEAST_GAIN_OF_SIX: f64 = 5.4;

struct Example {
    name: &'static str,
    /// The host buffers, and the scalar of the filter with its usual value.
    names: [&'static str; 3],
    usual: u64,
    key: u64,
    reference: fn(&[u64], u64) -> Vec<u64>,
}

const SPIKE: Example = Example {
    name: "spike",
    names: ["readings", "spikes", "tolerance"],
    usual: 224,
    key: SENSOR,
    reference: spikes,
};
const FRAUD: Example = Example {
    name: "fraud",
    names: ["transactions", "suspects", "limit"],
    usual: 45_000,
    key: CARD,
    reference: |transactions, limit| suspects(transactions, &model(), limit),
};

fn random(seed: u64, count: usize) -> Vec<u64> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|_| random.random()).collect()
}

fn model() -> Vec<u64> {
    random(7, 256).iter().map(|value| value & 0xffff).collect()
}

impl Example {
    fn with_replicas(&self, replicas: u32) -> Scratch {
        let scratch = Scratch::new();
        scratch.copy_from(&repository(&format!("examples/{}-detection", self.name)), "");
        scratch.replace(
            "system.yaml",
            "operator: map",
            &format!("operator: map\n    replicas: {replicas}"),
        );
        scratch.write(
            "model.bin",
            model().iter().flat_map(|&value| (value as u16).to_le_bytes()).collect::<Vec<_>>(),
        );
        scratch
    }

    /// The cycles that `tuples` take, or `None` if the results are not the reference's.
    fn run(&self, scratch: &Scratch, tuples: &[u64], setting: u64, stall: f64) -> Option<u64> {
        let [input, output, scalar] = self.names;
        scratch.write(
            "in.bin",
            tuples.iter().flat_map(|tuple| tuple.to_le_bytes()).collect::<Vec<_>>(),
        );
        let model = if self.key == CARD { "--input detect.model=model.bin" } else { "" };
        let line = format!(
            "sim system.yaml --board=zcu102 --clock-mhz=100 --json --stall {stall} {model} --set detect.{scalar}={setting} --input detect.{input}=in.bin \
             --output detect.{output}=out.bin --output detect.{output}_count=counts.bin"
        );
        let report = scratch.olympus(&line.split_whitespace().collect::<Vec<_>>()).json();
        let cycles =
            report["kernels"][0]["cycles"].as_u64().filter(|_| report["passed"] == true)?;
        let (slots, counts) = (scratch.read_bytes("out.bin"), scratch.read_bytes("counts.bin"));
        let jobs = slots.chunks(slots.len() / (counts.len() / 4)).zip(counts.as_chunks().0);
        let found = jobs
            .flat_map(|(slot, count)| &slot.as_chunks().0[..u32::from_le_bytes(*count) as usize]);
        let found = found.map(|bytes| u64::from_le_bytes(*bytes)).collect();
        (by_key(found, self.key) == by_key((self.reference)(tuples, setting), self.key))
            .then_some(cycles)
    }

    /// A random stream, one that is all dropped, a single key and an empty stream, under stalls.
    fn wrong_cases(&self, scratch: &Scratch) -> usize {
        let (mixed, hot) =
            (random(1, 5000), random(2, 1000).iter().map(|tuple| tuple & !self.key).collect());
        let cases =
            [(&mixed, self.usual), (&mixed, 65_535), (&hot, self.usual), (&Vec::new(), self.usual)];
        cases
            .iter()
            .filter(|(tuples, setting)| self.run(scratch, tuples, *setting, 0.3).is_none())
            .count()
    }
}

pub fn run() -> Report {
    let headings = [
        "Example",
        "Replicas",
        "Wrong of 4",
        "Tuples a cycle",
        "Gain",
        "Cycles for a batch of 1, 16, 256, 1024, 4096",
    ];
    let mut report = Report { table: Table::new(&headings), failures: Vec::new() };
    for example in [SPIKE, FRAUD] {
        let mut rate_of_one = 0.0;
        for replicas in 1..=8 {
            let (name, scratch) = (example.name, example.with_replicas(replicas));
            let cycles = |tuples| example.run(&scratch, &random(3, tuples), example.usual, 0.0);
            let (wrong, rate) = (
                example.wrong_cases(&scratch),
                cycles(LONG_STREAM).map_or(0.0, |cycles| LONG_STREAM as f64 / cycles as f64),
            );
            if replicas == 1 {
                rate_of_one = rate;
            }
            let batches =
                [1, 16, 256, 1024, 4096].into_iter().filter(|_| [1, 6].contains(&replicas));
            let latencies: Vec<String> = batches
                .map(|tuples| cycles(tuples).map_or("wrong".into(), |cycles| cycles.to_string()))
                .collect();
            let gain = rate / rate_of_one;
            report.table.row(&[
                &name,
                &replicas,
                &wrong,
                &format!("{rate:.3}"),
                &format!("{gain:.2}"),
                &latencies.join(", "),
            ]);
            let too_slow = if example.key == SENSOR {
                rate < LEAST_SPIKE_RATE
            } else {
                replicas == 6 && gain < LEAST_GAIN_OF_SIX
            };
            if wrong > 0 || rate == 0.0 || too_slow || latencies.contains(&"wrong".into()) {
                report.failures.push(format!(
                    "{name} detection with {replicas} replicas is wrong or too slow"
                ));
            }
        }
    }
    report
}
