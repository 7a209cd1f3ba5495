//! The text of Vivado's reports.

use std::sync::Arc;

use olympus_ir::{Diagnostic, Resource, Resources, Source};

/// From one register to the next. Times are in nanoseconds.
#[derive(Clone, Debug, Default)]
pub struct SetupPath {
    pub slack: f64,
    pub requirement: f64,
    pub source: String,
    pub destination: String,
    /// The primitive that it starts in, such as `RAMB36E2`.
    pub first_cell: String,
    /// Of its delay, from 0 to 1.
    pub share_of_wires: f64,
}

/// One instance with all that is below it.
#[derive(Clone, Debug)]
pub struct Row {
    pub path: String,
    pub used: Resources,
}

/// `word` is a part of the source's text.
fn number(source: &Arc<Source>, word: &str) -> Result<f64, Diagnostic> {
    let digits = word.split(['(', 'n', '%']).next().unwrap_or(word).trim();
    digits.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| {
        let start = word.as_ptr().addr() - source.text.as_ptr().addr();
        Diagnostic::error("bad-report", "this is not a number")
            .at(&source.span(start..start + word.len()), "")
    })
}

/// Paths of hold checks, and those without a constraint, are left out.
pub fn setup_paths(source: &Arc<Source>) -> Result<Vec<SetupPath>, Diagnostic> {
    let (mut paths, mut open) = (Vec::new(), None::<SetupPath>);
    for line in source.text.lines() {
        let (key, value) =
            line.split_once(':').map_or(("", line), |(key, value)| (key.trim(), value));
        let value = value.trim();
        if key.starts_with("Slack") {
            open = (key != "Slack")
                .then(|| number(source, value))
                .transpose()?
                .map(|slack| SetupPath { slack, ..SetupPath::default() });
        }
        let Some(path) = &mut open else { continue };
        match key {
            "Source" => path.source = value.into(),
            "Destination" => path.destination = value.into(),
            "Requirement" => path.requirement = number(source, value)?,
            "Path Type" if !value.contains("Max") => open = None,
            "Data Path Delay" => {
                let wires = value
                    .split_once("route ")
                    .map_or(Ok(0.0), |(_, wires)| number(source, wires))?;
                path.share_of_wires = wires / number(source, value)?.max(f64::MIN_POSITIVE);
                paths.extend(open.take());
            }
            _ if path.destination.is_empty() => {
                let cell =
                    value.split_once(" cell ").and_then(|(_, rest)| rest.split([' ', ')']).next());
                path.first_cell.extend(cell);
            }
            _ => {}
        }
    }
    Ok(paths)
}

/// The table in which each level is indented further.
pub fn hierarchy(source: &Arc<Source>) -> Result<Vec<Row>, Diagnostic> {
    let cells = |line| str::split(line, '|').skip(1);
    let mut table = source
        .text
        .lines()
        .skip_while(|line| !(line.starts_with('|') && line.contains(" Total LUTs ")));
    let Some(headings) = table.next() else { return Ok(Vec::new()) };
    let (mut rows, mut parents) = (Vec::new(), Vec::<(usize, &str)>::new());
    for line in
        table.take_while(|line| line.starts_with(['|', '+'])).filter(|line| line.starts_with('|'))
    {
        let name = cells(line).next().unwrap_or_default();
        let depth = name.len() - name.trim_start().len();
        parents.retain(|&(own, _)| own < depth);
        parents.push((depth, name.trim()));
        let mut used = Resources::default();
        for (heading, cell) in cells(headings).zip(cells(line)) {
            let (resource, each) = match heading.trim() {
                "Total LUTs" => (Resource::Lut, 1),
                "FFs" => (Resource::Ff, 1),
                "RAMB36" => (Resource::Bram18, 2),
                "RAMB18" => (Resource::Bram18, 1),
                "URAM" => (Resource::Uram, 1),
                "DSP Blocks" | "DSP48 Blocks" => (Resource::Dsp, 1),
                _ => continue,
            };
            used[resource] += each * u64::from(number(source, cell.trim())? as u32);
        }
        rows.push(Row {
            path: parents.iter().map(|&(_, name)| name).collect::<Vec<_>>().join("/"),
            used,
        });
    }
    Ok(rows)
}
