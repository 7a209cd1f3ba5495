//! Generated cores that are placed and routed on an ECP5.

use std::env;

use olympus_bench::clock::LEAST_TRIVIAL_MHZ;
use olympus_bench::{Table, route_often};
use olympus_ir::system::Core;

use crate::Report;

/// How many of the placer's seeds are averaged.
pub fn placements() -> u64 {
    env::var("OLYMPUS_CLOCK_PLACEMENTS").map_or(3, |text| text.parse().expect("a number"))
}

/// Each must reach the bar for a trivial core, unless a multiplier is the limit.
pub fn report(cores: impl IntoIterator<Item = (String, Core)>) -> Report {
    let table = Table::new(&["Core", "MHz", "Limited by"]);
    let mut report = Report { table, failures: Vec::new() };
    for (name, core) in cores {
        let routed =
            route_often(&core.top, &[core.sources, core.data_files].concat(), placements());
        let limit = if routed.is_multiplier_slowest { "a multiplier" } else { "other logic" };
        report.table.row(&[&name, &format!("{:.0}", routed.mhz), &limit]);
        if routed.mhz < LEAST_TRIVIAL_MHZ && !routed.is_multiplier_slowest {
            report.failures.push(format!("{name} reaches only {:.0} MHz", routed.mhz));
        }
    }
    report
}
