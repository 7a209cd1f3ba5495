//! When each array is live, and where it lies.

use std::ops::Range;

use olympus_ir::memory::{BankPlan, Compatibility};
use olympus_ir::plan::{Plan, SizedKernel};
use olympus_ir::system::{Array, CoreSpec, Role};
use olympus_ir::xml::Element;

use super::Part;
use crate::bank_map;
use crate::svg::{self, Area, FAINT, PAPER, WIDTH};

const LABELS: f64 = 240.0;
const ROW: f64 = 18.0;

pub fn parts(plan: &Plan) -> Vec<Part> {
    let mut parts = Vec::new();
    for (kernel, planned) in plan.kernels() {
        let kernel = match kernel {
            SizedKernel::Core(spec) if !spec.arrays.is_empty() => spec,
            _ => {
                parts.push(Part::Text(format!("{} has no arrays outside its cores.", kernel.name)));
                continue;
            }
        };
        parts.extend([
            Part::Heading(format!("Lifetimes in {}", kernel.name)),
            Part::Picture(lifetimes(kernel)),
        ]);
        // Without stages, the order of the arrays' lives within the call is not known.
        if kernel.stages.is_empty() && kernel.compatibility.edges().next().is_some() {
            parts.push(Part::Table(
                &["Array", "Never live with", "Never read or written with"],
                edges(kernel),
            ));
        }
        for design in &planned.designs {
            let copies = design.bank_plans();
            let title = |owner, banks| Some((format!("For each {owner}: {}", ram(banks)?), banks));
            let titled: Vec<(String, &BankPlan)> =
                copies.into_iter().filter_map(|(owner, banks, _)| title(owner, banks)).collect();
            let titled: Vec<_> =
                titled.iter().map(|(title, banks)| (title.as_str(), *banks)).collect();
            if !titled.is_empty() {
                let colour = |_, name: &str| colour_of(kernel, name);
                parts.extend([
                    Part::Heading(format!("Blocks of {}", design.top)),
                    Part::Picture(bank_map::coloured(&titled, &colour)),
                ]);
            }
        }
    }
    parts
}

/// The RAM that `plan` takes, if any.
pub fn ram(plan: &BankPlan) -> Option<String> {
    let counts = [
        (plan.resources.bram18, "BRAM18"),
        (plan.resources.uram, "URAM"),
        (plan.lutram, "RAM LUTs"),
    ];
    let used: Vec<String> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, name)| format!("{count} {name}"))
        .collect();
    (!used.is_empty()).then(|| used.join(" + "))
}

/// The parts of a partitioned array have its name and more, and they take its colour.
fn colour_of(kernel: &CoreSpec, name: &str) -> usize {
    let owners =
        kernel.arrays.iter().enumerate().filter(|(_, array)| name.starts_with(&array.name));
    owners.max_by_key(|(_, array)| array.name.len()).map_or(kernel.arrays.len(), |(index, _)| index)
}

/// The phases in which `array` is live. Loading is the first, and storing the last.
fn life(kernel: &CoreSpec, array: &Array, phases: usize) -> Range<usize> {
    let touches = |stage: &Vec<String>| stage.contains(&array.name);
    let (first, last) =
        (kernel.stages.iter().position(touches), kernel.stages.iter().rposition(touches));
    let start =
        if array.role.is_loaded() || array.is_zeroed() { 0 } else { 1 + first.unwrap_or(0) };
    let outlives = array.role.is_stored() || array.role == Role::Const;
    start..if outlives { phases } else { last.map_or(phases - 1, |last| last + 2) }
}

fn lifetimes(kernel: &CoreSpec) -> Element {
    let mut phases: Vec<String> =
        (1..=kernel.stages.len()).map(|stage| format!("stage {stage}")).collect();
    if phases.is_empty() {
        phases.push("compute".to_owned());
    }
    phases.insert(0, "load".to_owned());
    phases.push("store".to_owned());
    let pitch = ((WIDTH - LABELS) / phases.len() as f64).min(120.0);
    let height = ROW * (kernel.arrays.len() + 1) as f64;
    let mut items = Vec::new();
    for (place, phase) in phases.iter().enumerate() {
        let band = Area { x: LABELS + place as f64 * pitch, y: 0.0, width: pitch - 1.0, height };
        let label = if pitch < 60.0 { phase.trim_start_matches("stage ") } else { phase };
        items.push(band.rectangle(PAPER));
        items.extend(
            Area { height: ROW, ..band }.label(label).map(|label| label.attribute("fill", FAINT)),
        );
    }
    for (index, array) in kernel.arrays.iter().enumerate() {
        let (y, life) = (ROW * (index + 1) as f64, life(kernel, array, phases.len()));
        let role = format!("{:?}", array.role).to_lowercase();
        let label = format!("{} {}x{} {role}", array.name, array.height, array.element.width);
        items.push(svg::text(0.0, y + 12.0, svg::clipped(&label, 34)));
        let bar = Area {
            x: LABELS + life.start as f64 * pitch,
            y: y + 2.0,
            width: life.len() as f64 * pitch - 1.0,
            height: ROW - 4.0,
        };
        let tip = format!("{label}: live from {} to {}", phases[life.start], phases[life.end - 1]);
        items.push(bar.rectangle(&svg::colour(index)).child(svg::tooltip(tip)));
    }
    svg::picture(WIDTH, height, "Lifetimes").children(items)
}

fn edges(kernel: &CoreSpec) -> Vec<Vec<String>> {
    let row = |(index, array): (usize, &Array)| {
        let partners = |kind| {
            let joined = kernel
                .arrays
                .iter()
                .enumerate()
                .filter(|&(other, _)| kernel.compatibility.between(index, other) == Some(kind));
            joined.map(|(_, other)| other.name.as_str()).collect::<Vec<_>>().join(", ")
        };
        vec![array.name.clone(), partners(Compatibility::Words), partners(Compatibility::Ports)]
    };
    kernel.arrays.iter().enumerate().map(row).collect()
}
