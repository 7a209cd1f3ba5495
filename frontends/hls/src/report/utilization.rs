//! What Vivado's `report_utilization` writes.
//!
//! Its design is often a wrapper around the core, so it names no module.

use std::sync::Arc;

use olympus_ir::{Diagnostic, Resource, Resources, Source};

use super::{Entry, Report, unreadable};
use crate::table::{field, located, tables};

pub fn parse(source: &Arc<Source>) -> Result<Report, Diagnostic> {
    let tables = tables(&source.text);
    let used = |labels: &[&str]| {
        tables.iter().find_map(|table| {
            let row = labels.iter().find_map(|label| table.row(label))?;
            Some(located(source, table.cell(row, table.column(0, "Used")?)?))
        })
    };
    let mut resources = Resources::default();
    for resource in Resource::ALL {
        let labels: &[&str] = match resource {
            Resource::Lut => &["CLB LUTs", "Slice LUTs"],
            Resource::Ff => &["CLB Registers", "Slice Registers", "Registers"],
            Resource::Dsp => &["DSPs", "DSP Slices"],
            Resource::Bram18 => &["Block RAM Tile"],
            Resource::Uram => &["URAM"],
        };
        resources[resource] = match (used(labels), resource) {
            (Some(tiles), Resource::Bram18) => halves(&tiles)?,
            (Some(entry), _) => entry.count()?,
            (None, Resource::Uram) => 0,
            (None, _) => {
                let why = format!("it has no HLS tool's title, and no row `{}`", labels[0]);
                return Err(unreadable(&source.span(0..0), &why));
            }
        };
    }
    // Reports for the 7 series leave out the `xc`.
    let part = field(&source.text, "Device").map(|device| match device.starts_with('x') {
        true => device.to_owned(),
        false => format!("xc{device}"),
    });
    Ok(Report { part, resources: Some(resources), ..Report::default() })
}

/// A tile is two RAMB18.
fn halves(tiles: &Entry<&str>) -> Result<u64, Diagnostic> {
    let whole = tiles.value.strip_suffix(".5");
    let count = Entry { value: whole.unwrap_or(tiles.value), span: tiles.span.clone() }.count()?;
    Ok(count.saturating_mul(2).saturating_add(whole.is_some().into()))
}
