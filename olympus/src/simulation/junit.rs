//! The verdict as JUnit XML, with a test case for each kernel.

use olympus_ir::Diagnostic;
use olympus_ir::diagnostic::Severity;
use olympus_ir::xml::Element;

use super::report::{Findings, KernelFindings};

pub fn document(suites: impl IntoIterator<Item = Element>) -> Vec<u8> {
    Element::new("testsuites").children(suites).document()
}

/// The suite of one simulation, named after the system and the board and then `suffix`.
pub fn suite(report: &Findings, suffix: &str) -> Element {
    let name = format!("{}-{}{suffix}", report.plan.system.name, report.plan.board.name);
    let failures =
        report.kernels.iter().filter(|kernel| first_error(report, kernel).is_some()).count();
    let passes = report.kernels.iter().filter(|kernel| kernel.verdict.passed()).count();
    Element::new("testsuite")
        .attribute("name", &name)
        .attribute("tests", report.kernels.len())
        .attribute("failures", failures)
        .attribute("errors", 0)
        .attribute("skipped", report.kernels.len() - failures - passes)
        .children(report.kernels.iter().map(|kernel| test_case(report, kernel, &name)))
}

fn test_case(report: &Findings, kernel: &KernelFindings, suite: &str) -> Element {
    let result = match first_error(report, kernel) {
        Some(error) => {
            let all: String =
                diagnostics(report, kernel).map(|message| format!("{message}\n")).collect();
            let headline = error.message.lines().next().unwrap_or_default();
            let failure = Element::new("failure").attribute("type", error.code);
            Some(failure.attribute("message", printable(headline)).text(printable(&all)))
        }
        None if kernel.verdict.passed() => None,
        None => Some(Element::new("skipped").attribute("message", "another kernel's core failed")),
    };
    Element::new("testcase")
        .attribute("classname", suite)
        .attribute("name", &kernel.kernel.name)
        .children(result)
        .child(Element::new("system-out").text(printable(&kernel.text())))
}

fn diagnostics<'a>(
    report: &Findings<'a>,
    kernel: &KernelFindings<'a>,
) -> impl Iterator<Item = &'a Diagnostic> {
    kernel.verdict.diagnostics.0.iter().chain(&report.verdict.failure)
}

fn first_error<'a>(report: &Findings<'a>, kernel: &KernelFindings<'a>) -> Option<&'a Diagnostic> {
    diagnostics(report, kernel).find(|message| message.severity == Severity::Error)
}

/// XML cannot hold the control characters that a core may have printed.
fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', " ")
}
