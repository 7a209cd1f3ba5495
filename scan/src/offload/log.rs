//! What `offload_report` writes when a patched program exits.

use std::collections::BTreeMap;

/// Of one block's calls of one class, over all processes of a run.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub calls: u64,
    /// The calls that a target took.
    pub offloaded: u64,
    /// In the block, without the time in an FPGA's driver.
    pub microseconds: u64,
    /// For opening the target.
    pub start_microseconds: u64,
    pub runs: u64,
    pub cycles: u64,
    pub bytes_up: u64,
    pub bytes_down: u64,
    /// Of each size of the adapter.
    pub largest: Vec<u64>,
}

/// By the whole logarithm of the product of a call's sizes.
pub type Classes = BTreeMap<u32, Totals>;

pub fn read_log(text: &str) -> BTreeMap<String, Classes> {
    let mut all: BTreeMap<String, Classes> = BTreeMap::new();
    for (name, numbers) in text.lines().filter_map(|line| line.split_once(' ')) {
        let mut numbers = numbers.split(' ').map(|number| number.parse().unwrap_or(0));
        let class = numbers.next().unwrap_or(0) as u32;
        let Totals {
            calls,
            offloaded,
            microseconds,
            start_microseconds,
            runs,
            cycles,
            bytes_up,
            bytes_down,
            largest,
        } = all.entry(name.to_owned()).or_default().entry(class).or_default();
        for total in
            [calls, offloaded, microseconds, start_microseconds, runs, cycles, bytes_up, bytes_down]
        {
            *total += numbers.next().unwrap_or(0);
        }
        *largest = numbers
            .enumerate()
            .map(|(at, size)| size.max(largest.get(at).copied().unwrap_or(0)))
            .collect();
    }
    all
}
