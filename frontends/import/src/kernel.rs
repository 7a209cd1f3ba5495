//! One entry of `kernels:`.

use std::path::PathBuf;

use olympus_hls::mlir::Call;
use olympus_hls::project::{Banner, Package};
use olympus_hls::report::Report;
use olympus_hls::spec::Survey;
use olympus_ir::yaml::scalar;
use olympus_ir::{Diagnostic, Resource, Resources};
use olympus_schema::marks::MARK;

use super::entry::{Line, list, print};
use super::evidence::Evidence;
use super::locate::{FoundCore, spelt};
use super::{application, arrays, parts};

pub fn text(
    name: &str,
    core: &FoundCore,
    survey: &Survey,
    evidence: &Evidence,
    call: Option<&Call>,
) -> Result<String, Diagnostic> {
    let tool = core.banner.as_ref().map(|banner| format!("made by {}", banner.tool));
    let mut lines =
        vec![Line::new(format!("top: {}", scalar(&core.top)), tool.unwrap_or_default())];
    match &core.patterns[..] {
        few @ ([_] | [_, _]) => lines
            .push(Line::new(format!("sources: {}", list(few.iter().map(|own| scalar(own)))), "")),
        many => {
            lines.push(Line::new("sources:", ""));
            lines.extend(many.iter().map(|file| Line::new(format!("  - {}", scalar(file)), "")));
        }
    }
    lines.extend(figures(core, evidence, call));
    if survey.reset_is_unknown {
        lines.push(Line::new(format!("reset: {MARK}"), "low, or high for `--reset-level=high`"));
    }
    match evidence.state.as_deref() {
        Some([]) => {}
        Some([first, ..]) => lines.push(Line::new("stateful: true", format!("it changes the global or static `{first}`; remove this if no call needs the last one's"))),
        None => lines.push(Line::new("# stateful: true", "if the core keeps state between calls; `sim` says so when it sees that")),
    }

    let wholes = parts::gather(&survey.arguments, evidence);
    let (listed, values): (Vec<_>, Vec<_>) = wholes.iter().partition(|whole| whole.is_array());
    let operands = application::operands(call, &listed)?;
    let mut arguments = Vec::new();
    if !listed.is_empty() {
        arguments
            .push(Line::new("arrays:", "an `in` that is the same for every job can be `const`"));
        let entries = listed
            .iter()
            .zip(operands)
            .map(|(whole, operand)| arrays::array(whole, evidence, operand));
        arguments.extend(entries.map(|entry| entry.into_line()));
    }
    if !values.is_empty() {
        arguments.push(Line::new("scalars:", ""));
        arguments.extend(values.iter().map(|whole| arrays::scalar(whole, evidence).into_line()));
    }
    Ok(format!(
        "  - name: {}\n{}{}",
        scalar(name),
        print("    ", &lines),
        print("    ", &arguments)
    ))
}

/// `report`, and whatever of `resources` and `latency` it lacks.
fn figures(core: &FoundCore, evidence: &Evidence, call: Option<&Call>) -> Vec<Line> {
    let (mut lines, none) = (Vec::new(), Report::default());
    let (banner, report) =
        (core.banner.as_ref(), evidence.report.as_ref().map_or(&none, |(_, own)| own));
    // An archive stands for the report in it.
    let is_implied =
        |path: &PathBuf| core.package.as_ref().and_then(Package::report).as_ref() == Some(path);
    if let Some((path, _)) = evidence.report.as_ref().filter(|(path, _)| !is_implied(path)) {
        let clock = report.target_clock_ns.map(|ns| format!("made for {:.0} MHz", 1000.0 / ns));
        lines.push(Line::new(
            format!("report: {}", scalar(&spelt(path))),
            clock.unwrap_or_default(),
        ));
    }
    if report.omits_dsps {
        let remark = "Vitis HLS puts no true count in an IP; or name a `report`";
        lines.push(Line::new(format!("resources: {{dsp: {MARK}}}"), remark));
    } else if report.resources.is_none() {
        let stated = call.map(|call| call.resources).filter(|own| *own != Resources::default());
        let is_vitis = banner.is_some_and(Banner::omits_dsps);
        lines.push(match (stated, banner.and_then(|banner| banner.resources)) {
            (Some(stated), _) => resources(|key| Some(stated[key]), "from the application"),
            (None, Some(own)) if is_vitis => resources(
                |key| (key != Resource::Dsp).then(|| own[key]),
                "from the Verilog, where Vitis HLS gives no true count of DSPs",
            ),
            (None, Some(own)) => resources(|key| Some(own[key]), "from the Verilog"),
            (None, None) => resources(
                |key| (key == Resource::Uram).then_some(0),
                "of one core; or name a `report`",
            ),
        });
    }
    if report.usable_latency().is_none() {
        lines.push(
            match call.and_then(|call| call.latency).or(banner.and_then(|banner| banner.latency)) {
                Some(cycles) => {
                    Line::new(format!("latency: {cycles}"), "cycles from start to done")
                }
                None => Line::new(
                    format!("latency: {MARK}"),
                    "cycles from start to done; `sim` and `profile` measure it",
                ),
            },
        );
    }
    lines.extend(interval(report, banner));
    lines
}

/// The interval of a core whose calls overlap. One that the report has needs no key.
fn interval(report: &Report, banner: Option<&Banner>) -> Option<Line> {
    Some(match report.short_interval() {
        Some(cycles) => Line::new(
            format!("# interval: {cycles}"),
            "as the report says; calls overlap if they can",
        ),
        None => Line::new(
            format!("interval: {}", banner?.interval?),
            "cycles from one call to the next, from the Verilog",
        ),
    })
}

fn resources(count: impl Fn(Resource) -> Option<u64>, remark: &str) -> Line {
    let fields = Resource::ALL
        .map(|key| format!("{key}: {}", count(key).map_or(MARK.into(), |own| own.to_string())));
    Line::new(format!("resources: {{{}}}", fields.join(", ")), remark)
}
