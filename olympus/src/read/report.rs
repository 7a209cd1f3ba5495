//! A core's size and speed, from its HLS report and from the system file.

use olympus_hls::report::Report;
use olympus_ir::board::Board;
use olympus_ir::system::{Kernel, Synthesis, System};
use olympus_ir::{Diagnostic, Diagnostics, Resource, Resources};

use super::context::Context;
use super::input::InputFile;
use super::limits;
use super::marks::{Gaps, is_mark};
use super::schema::{KernelEntry, Text};

/// Reports round the period to 10 ps, so 3.34 ns may stand for 300 MHz.
const PERIOD_ROUNDING_NS: f64 = 0.01;

pub struct Figures {
    pub resources: Resources,
    pub latency: u64,
    pub synthesis: Option<Synthesis>,
}

/// The system file overrides the report key by key.
pub fn figures(cx: &Context, kernel: &KernelEntry, top: &Text) -> Option<Figures> {
    let stated = Resources::from_fn(|resource| {
        kernel.resources[resource].as_ref().and_then(|count| cx.whole(count, &limits::RESOURCES))
    });
    let is_left_open = |cycles: &&Text| cx.gaps != Gaps::None && is_mark(cycles);
    let stated_latency = kernel.latency.as_ref().filter(|cycles| !is_left_open(cycles));
    let stated_latency = stated_latency.map(|cycles| cx.whole(cycles, &limits::LATENCY));
    let report = match &kernel.report {
        Some(path) => Some(read(cx, path, top)?),
        None => None,
    };
    let latency =
        stated_latency.unwrap_or_else(|| reported_latency(cx, kernel, report.as_ref()))?;
    let reported = report.as_ref().and_then(|report| report.resources);
    let is_unknown = reported.is_none() && stated == Resources::default();
    if let Some(path) = kernel.report.as_ref().filter(|_| is_unknown) {
        cx.report(
            Diagnostic::warning("no-resources", "this report does not say how large the core is")
                .at(&cx.span(path), "so the core counts as taking no room")
                .help("add `resources:`, or name a report of synthesis"),
        );
    }
    let resources = Resources::from_fn(|r| stated[r].unwrap_or(reported.unwrap_or_default()[r]));
    let synthesis = kernel.report.as_ref().zip(report).map(|(path, report)| Synthesis {
        span: cx.span(path),
        part: report.part,
        clock_ns: report.target_clock_ns,
    });
    Some(Figures { resources, latency, synthesis })
}

fn read(cx: &Context, path: &Text, top: &Text) -> Option<Report> {
    let file = InputFile::named(cx, path)?;
    let (report, top) = (cx.recover(Report::parse(&file.to_source()))?, &top.value);
    if let Some(module) = report.module.as_ref().filter(|module| module.value != *top) {
        let message = format!("this is the report of `{}`, not of `{top}`", module.value);
        let error = Diagnostic::error("wrong-report", message)
            .at(&cx.span(path), "")
            .at(&module.span, "")
            .help(format!("name `{top}_csynth.xml`"));
        return cx.fail(error);
    }
    let most = *limits::RESOURCES.range.end();
    let counts = report.resources.unwrap_or_default();
    if let Some(resource) = Resource::ALL.into_iter().find(|&resource| counts[resource] > most) {
        let error =
            Diagnostic::error("bad-report", format!("this reports over {most} of `{resource}`"));
        return cx.fail(error.at(&cx.span(path), "").help("check that it is as the tool wrote it"));
    }
    Some(report)
}

fn reported_latency(cx: &Context, kernel: &KernelEntry, report: Option<&Report>) -> Option<u64> {
    let usable = report.and_then(Report::usable_latency);
    if let Some(cycles) = usable.filter(|cycles| limits::LATENCY.range.contains(cycles)) {
        return Some(cycles);
    } else if cx.gaps != Gaps::None {
        cx.unknown_latencies.borrow_mut().push(kernel.name.value.clone());
        return Some(0);
    }
    let message = format!("the latency of `{}` is not known", kernel.name.value);
    let mut error = Diagnostic::error("unknown-latency", message).at(&cx.span(&kernel.name), "");
    if let Some(latency) = report.and_then(|report| report.latency.as_ref()) {
        error = error.at(&latency.span, "the report has no usable figure");
    }
    let keys = if report.is_some() { "`latency:`" } else { "`report:`, or `latency:`" };
    let error = error.help(format!("add {keys} with the cycles from start to done"));
    cx.fail(error.help("`olympus sim` and `olympus profile` measure it; `build` runs no simulator"))
}

/// Warns of cores that were scheduled for a slower clock or for another family than they will get.
pub fn report_warnings(system: &System, board: &Board, clock_mhz: f64) -> Diagnostics {
    let mut warnings = Diagnostics::default();
    for kernel in system.kernels.iter().flat_map(Kernel::cores) {
        let Some(Synthesis { span, part, clock_ns }) = &kernel.core.synthesis else { continue };
        let (name, period) = (&kernel.name, 1000.0 / clock_mhz);
        if let Some(slower) = clock_ns.filter(|&ns| ns > period + PERIOD_ROUNDING_NS) {
            let mhz = (1000.0 / slower).round();
            let message =
                format!("`{name}` was made for {mhz} MHz, and may fail at {clock_mhz} MHz");
            let help = format!("run HLS for a period of {period:.2} ns, or set `clock_mhz: {mhz}`");
            warnings.push(Diagnostic::warning("report-clock", message).at(span, "").help(help));
        }
        let families = part.as_deref().and_then(family).zip(family(&board.part));
        if let Some((made_for, used_on)) = families.filter(|(a, b)| a != b) {
            let message =
                format!("`{name}` was made for {made_for}, and the {} is {used_on}", board.name);
            let help = format!("run HLS for the part {}; resources and timing differ", board.part);
            warnings.push(Diagnostic::warning("report-family", message).at(span, "").help(help));
        }
    }
    warnings
}

/// The kind of fabric in a part such as `xcu50-fsvh2104-2-e`. Parts of one kind share their LUTs,
/// DSPs and RAMs, whatever their product line.
fn family(part: &str) -> Option<&'static str> {
    let part = part.to_lowercase();
    let device = part.split('-').next()?.get(2..)?;
    let (line, model) = device.split_at(device.find(|c: char| c.is_ascii_digit())?);
    let is_plus = model.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('p');
    match line {
        "" if model.starts_with('7') => Some("7 series"),
        "ku" | "vu" if !is_plus => Some("UltraScale"),
        "ku" | "vu" | "au" | "su" | "zu" | "u" | "ux" | "k" => Some("UltraScale+"),
        "v" | "vc" | "ve" | "vh" | "vm" | "vp" => Some("Versal"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::family;

    #[test]
    fn parts_are_sorted_by_their_fabric() {
        for part in
            ["xcu50-fsvh2104-2-e", "xcvu3p-ffvc1517-2-e", "XCZU9EG-ffvb1156", "xck26-sfvc784"]
        {
            assert_eq!(family(part), Some("UltraScale+"), "{part}");
        }
        assert_eq!(family("xcku060-ffva1156-2-i"), Some("UltraScale"));
        assert_eq!(family("xc7z020clg484-1"), Some("7 series"));
        assert_eq!(family("xa7s6-cpga196-2I"), Some("7 series"));
        assert_eq!(family("xcvc1902-vsva2197-2MP-e-S"), Some("Versal"));
        assert_eq!(family("5CSEMA5"), None);
    }
}
