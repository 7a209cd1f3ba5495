//! The `csynth.xml` and `<module>_csynth.xml` of Vivado HLS and Vitis HLS.

use std::sync::Arc;

use olympus_ir::{Diagnostic, Source};
use roxmltree::Node;

use super::{Report, element, hls_resources, start_of, unreadable};
use crate::period::period_ns;
use crate::xml;

const AREA: &str = "AreaEstimates/Resources";
const LATENCY: &str = "PerformanceEstimates/SummaryOfOverallLatency/Worst-caseLatency";
const INTERVAL: &str = "PerformanceEstimates/SummaryOfOverallLatency/Interval-max";

pub fn parse(source: &Arc<Source>, root: Node) -> Result<Report, Diagnostic> {
    let required = |path: &str| {
        element(source, root, path)
            .ok_or_else(|| unreadable(&start_of(source, root), &format!("it has no `{path}`")))
    };
    let module = required("UserAssignments/TopModelName")?;
    required(AREA)?;
    Ok(Report {
        omits_dsps: false,
        module: Some(module.to_owned()),
        part: xml::text(root, "UserAssignments/Part").map(str::to_owned),
        target_clock_ns: xml::text(root, "UserAssignments/TargetClockPeriod").and_then(period_ns),
        resources: Some(hls_resources(|tag| element(source, root, &format!("{AREA}/{tag}")))?),
        latency: Some(required(LATENCY)?.latency()?),
        interval: xml::text(root, INTERVAL).and_then(|cycles| cycles.parse().ok()),
    })
}
