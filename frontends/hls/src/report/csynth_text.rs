//! `<module>_csynth.rpt`, and the summary `csynth.rpt` of Vitis HLS, which has another layout.

use std::sync::Arc;

use olympus_ir::{Diagnostic, Resources, Source};

use super::{Entry, Report, hls_resources, unreadable};
use crate::period::period_ns;
use crate::table::{Table, field, located, tables};

type Figures<'a> = (Entry<&'a str>, Result<Resources, Diagnostic>);

/// The name in the title, if this is such a report.
pub fn module(source: &Arc<Source>) -> Option<Entry<&str>> {
    let titles = ["HLS Report for '", "Synthesis Summary Report of '"];
    let (_, rest) = titles.iter().find_map(|title| source.text.split_once(title))?;
    Some(located(source, rest.split_once('\'')?.0))
}

pub fn parse(source: &Arc<Source>, module: Entry<&str>) -> Result<Report, Diagnostic> {
    let tables = tables(&source.text);
    let (latency, resources) = summary(source, &tables)
        .or_else(|| of_one_module(source, &tables))
        .ok_or_else(|| unreadable(&module.span, "its latency or its total area is missing"))?;
    let clock = tables.iter().find_map(|table| table.cell(1, table.column(0, "Target")?));
    Ok(Report {
        omits_dsps: false,
        module: Some(module.to_owned()),
        part: field(&source.text, "Target device").map(str::to_owned),
        target_clock_ns: clock.and_then(period_ns).or_else(|| implied_period(&tables)),
        resources: Some(resources?),
        latency: Some(latency.latency()?),
        interval: interval(&tables).and_then(|cycles| cycles.parse().ok()),
    })
}

/// The first tables of each kind are the module's own; those of its parts follow.
fn of_one_module<'a>(source: &Arc<Source>, tables: &[Table<'a>]) -> Option<Figures<'a>> {
    let timing = tables.iter().find(|table| table.0[0][0].starts_with("Latency"))?;
    let latency = timing.cell(2, timing.column(1, "max")?)?;
    let area = tables.iter().find(|table| table.column(0, "LUT").is_some())?;
    let total = area.row("Total")?;
    let find = |name: &str| Some(located(source, area.cell(total, area.column(0, name)?)?));
    Some((located(source, latency), hls_resources(find)))
}

/// Two rows of headings come before the top's row.
fn summary<'a>(source: &Arc<Source>, tables: &[Table<'a>]) -> Option<Figures<'a>> {
    let table = hierarchy(tables)?;
    let find = |name: &str| Some(located(source, table.cell(2, table.column(1, name)?)?));
    find("LUT")?;
    Some((find("(cycles)")?, hls_resources(find)))
}

/// In a module's own table, it is the last of several columns that are called `max`.
fn interval<'a>(tables: &[Table<'a>]) -> Option<&'a str> {
    if let Some(table) = hierarchy(tables) {
        return table.cell(2, table.column(1, "Interval")?);
    }
    let timing = tables.iter().find(|table| table.0[0][0].starts_with("Latency"))?;
    timing.column(0, "Interval")?;
    timing.cell(2, timing.0.get(1)?.iter().rposition(|heading| *heading == "max")?)
}

fn hierarchy<'t, 'a>(tables: &'t [Table<'a>]) -> Option<&'t Table<'a>> {
    tables.iter().find(|table| table.0[0][0] == "Modules")
}

/// The summary states no clock, but gives latencies in cycles and in nanoseconds.
fn implied_period(tables: &[Table]) -> Option<f64> {
    let table = hierarchy(tables)?;
    let number = |name| period_ns(table.cell(2, table.column(1, name)?)?);
    Some((100.0 * number("(ns)")? / number("(cycles)")?).round() / 100.0)
}
