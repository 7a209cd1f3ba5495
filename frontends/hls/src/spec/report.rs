//! A core's size and speed, from its HLS report and from the system file.

use olympus_ir::system::Synthesis;
use olympus_ir::{Diagnostic, Resource, Resources};
use olympus_schema::marks::{Gaps, is_mark};
use olympus_schema::{Context, InputFile, KernelEntry, Text, expand, is_archive, limits};

use crate::project::Package;
use crate::report::Report;

pub struct Figures {
    pub resources: Resources,
    pub latency: u64,
    pub interval: Option<u64>,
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
    let path = kernel.report.clone().or_else(|| archived(cx, kernel, top));
    let report = match &path {
        Some(path) => Some(read(cx, path, top)?),
        None => None,
    };
    let lengths = || kernel.arrays.iter().filter_map(|array| array.length.as_ref());
    let latency = stated_latency.unwrap_or_else(|| match lengths().next() {
        None => reported_latency(cx, kernel, report.as_ref()),
        // A report cannot be for our scalars. `lengths` raises this to what the ports need.
        Some(_) if lengths().any(|length| length.value.parse::<u64>().is_err()) => Some(0),
        Some(_) => Some(
            report
                .as_ref()
                .and_then(Report::usable_latency)
                .filter(|cycles| limits::LATENCY.range.contains(cycles))
                .unwrap_or(0),
        ),
    })?;
    let interval = match &kernel.interval {
        Some(cycles) => Some(cx.whole(cycles, &limits::INTERVAL)?),
        None => report.as_ref().and_then(Report::short_interval),
    };
    let reported = report.as_ref().and_then(|report| report.resources);
    let is_unknown = reported.is_none() && stated == Resources::default();
    if let Some(path) = path.as_ref().filter(|_| is_unknown) {
        cx.report(
            Diagnostic::warning("no-resources", "this report does not say how large the core is")
                .at(&cx.span(path), "so the core counts as taking no room")
                .help("add `resources:`, or name a report of synthesis"),
        );
    }
    let lacks_dsps =
        report.as_ref().is_some_and(|own| own.omits_dsps) && kernel.resources.dsp.is_none();
    if let Some(path) = path.as_ref().filter(|_| lacks_dsps) {
        cx.report(
            Diagnostic::warning("no-resources", "this does not say how many DSPs the core has")
                .at(&cx.span(path), "so it counts as having none")
                .help("add `resources: {dsp: ...}`, or name the `report` of synthesis"),
        );
    }
    let resources = Resources::from_fn(|r| stated[r].unwrap_or(reported.unwrap_or_default()[r]));
    let synthesis = path.as_ref().zip(report).map(|(path, report)| Synthesis {
        span: cx.span(path),
        part: report.part,
        clock_ns: report.target_clock_ns,
    });
    Some(Figures { resources, latency, interval, synthesis })
}

/// The report in an archive among the sources. One that cannot be opened is refused with those.
fn archived(cx: &Context, kernel: &KernelEntry, top: &Text) -> Option<Text> {
    kernel.sources.iter().find_map(|pattern| {
        let archive = expand(&cx.silent(), pattern)?.into_iter().find(|path| is_archive(path))?;
        let package = Package::find(&archive, &top.value).ok()?;
        let report = package.report().filter(|_| package.component.top == top.value)?;
        let relative = report.strip_prefix(&cx.folder).unwrap_or(&report);
        Some(Text { value: relative.to_string_lossy().into_owned(), ..pattern.clone() })
    })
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
