//! The places in which a read latency of a memory port is written down.
//!
//! Each reader passes over what it does not understand, since these files have other uses.

use std::sync::Arc;

use olympus_ir::{Source, Span};

use super::Component;
use crate::report::parameter;
use crate::xml;

const PARAMETER: &str = "READ_LATENCY";
/// The pragmas and directives that take a memory's `latency`.
const DIRECTIVES: [&str; 3] = ["interface", "resource", "bind_storage"];

#[derive(Clone, Debug)]
pub struct Statement {
    pub subject: Subject,
    /// `None` where it is a macro or a variable.
    pub cycles: Option<u64>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// An array as C has it, with all its parts.
    Array(String),
    /// One memory, by what the names of its pins start with.
    Memory(String),
}

impl Statement {
    /// `None` for a figure below `least`, which tools write where they have nothing to say.
    fn new(subject: Subject, cycles: &str, least: u64, span: Span) -> Option<Self> {
        let number = cycles.parse::<u64>().ok();
        let is_blank = cycles.starts_with('-') || number.is_some_and(|cycles| cycles < least);
        (!is_blank).then_some(Self { subject, cycles: number, span })
    }
}

/// Each line, with its place.
fn lines(source: &Arc<Source>) -> impl Iterator<Item = (&str, Span)> {
    source.text.lines().map(|line| {
        let start = line.as_ptr().addr() - source.text.as_ptr().addr();
        (line.trim(), source.span(start..start + line.len()))
    })
}

fn words(text: &str) -> Vec<&str> {
    let parts = text.split(|c: char| c.is_whitespace() || "{}\",".contains(c));
    parts.filter(|word| !word.is_empty()).collect()
}

fn after<'a>(words: &[&'a str], key: &str) -> Option<&'a str> {
    words.windows(2).find(|pair| pair[0] == key).map(|pair| pair[1])
}

/// From `<top>.tbgen.tcl`. It has 0 for some memories that are also written.
pub fn in_test_bench(source: &Arc<Source>) -> Vec<Statement> {
    let statement = |(line, span): (&str, Span)| {
        let words = words(line.strip_prefix("dict set ap_memory_interface_dict ")?);
        Statement::new(
            Subject::Memory((*words.first()?).into()),
            after(&words, PARAMETER)?,
            1,
            span,
        )
    };
    lines(source).filter_map(statement).collect()
}

/// From the `bram` interfaces of the `component.xml` of `top`, where 1 is only the default.
pub fn in_component(source: &Arc<Source>, top: &str) -> Vec<Statement> {
    if !source.text.contains(PARAMETER) || !Component::parse(source).is_ok_and(|c| c.top == top) {
        return Vec::new();
    }
    let Ok(document) = xml::parse(source) else { return Vec::new() };
    let interfaces = xml::all(document.root_element(), "busInterfaces/busInterface");
    let statement = |interface| {
        let value = xml::find(parameter(interface, PARAMETER)?, "value")?;
        let pin = xml::text(interface, "portMaps/portMap/physicalPort/name");
        let name = pin.and_then(memory_of).or(memory_of(xml::text(interface, "name")?))?;
        Statement::new(
            Subject::Memory(name.into()),
            value.text()?.trim(),
            2,
            source.span(value.range()),
        )
    };
    interfaces.into_iter().filter_map(statement).collect()
}

/// From the `X_INTERFACE_PARAMETER` attributes within the module `top`, where 1 is only the default.
pub fn in_verilog(source: &Arc<Source>, top: &str) -> Vec<Statement> {
    let opens_top = |line: &str| {
        let mut words = line.split(|c: char| c.is_whitespace() || "(#;".contains(c));
        words.any(|word| word == "module") && words.find(|word| !word.is_empty()) == Some(top)
    };
    let body = lines(source).skip_while(|(line, _)| !opens_top(line));
    let body = body.take_while(|(line, _)| !line.starts_with("endmodule"));
    let statement = |(line, span): (&str, Span)| {
        let list = line.split("//").next()?.split_once("X_INTERFACE_PARAMETER")?.1;
        let list = words(list);
        // The attribute belongs to the next pin that is declared.
        let code = source.text[span.bytes.start..].split('"').step_by(2);
        let mut names =
            code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let name = after(&list, "XIL_INTERFACENAME").and_then(memory_of);
        let cycles = after(&list, PARAMETER)?;
        let name = names.find_map(memory_of).or(name)?;
        Statement::new(Subject::Memory(name.into()), cycles, 2, span)
    };
    body.filter_map(statement).collect()
}

/// `x` for the pins `x_ce0` and `x_EN_A`, and for the interface `x_PORTA`.
pub fn memory_of(name: &str) -> Option<&str> {
    let of_bram = || {
        let pin = name.strip_suffix("_A").or(name.strip_suffix("_B"))?;
        let signals = ["_Addr", "_EN", "_WEN", "_Din", "_Dout", "_Clk", "_Rst"];
        signals.iter().find_map(|signal| pin.strip_suffix(signal))
    };
    let of_memory = || {
        let pin = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let mut signals = ["_address", "_ce", "_we", "_d", "_q"].into_iter();
        signals.find_map(|signal| pin.strip_suffix(signal)).filter(|_| pin != name)
    };
    name.strip_suffix("_PORTA").or(name.strip_suffix("_PORTB")).or_else(of_bram).or_else(of_memory)
}

/// From a `directives.tcl` or an `hls_config.cfg`.
pub fn in_directives(source: &Arc<Source>, top: &str) -> Vec<Statement> {
    let statement = |(line, span): (&str, Span)| {
        let line = line.strip_prefix("set_directive_").or(line.strip_prefix("syn.directive."))?;
        let (kind, options) = line.split_once([' ', '\t', '='])?;
        let options = Options::new(options);
        let mut places = options.plain.iter().skip_while(|word| *word != top);
        places.next().filter(|_| DIRECTIVES.contains(&kind))?;
        options.statement(places.next().map(String::as_str), span)
    };
    lines(source).filter_map(statement).collect()
}

/// From the valid pragmas of the function `top` in the `csynth.xml` of Vitis HLS.
pub fn in_report(source: &Arc<Source>, top: &str) -> Vec<Statement> {
    let document = source.text.contains("<Pragma ").then(|| xml::parse(source));
    let Some(Ok(document)) = document else { return Vec::new() };
    let statement = |pragma: roxmltree::Node| {
        let has = |key, value: &str| {
            pragma.attribute(key).is_some_and(|own| own.eq_ignore_ascii_case(value))
        };
        let applies = DIRECTIVES.iter().any(|kind| has("type", kind))
            && has("status", "valid")
            && has("parentFunction", top);
        let options = Options::new(pragma.attribute("options").filter(|_| applies)?);
        options.statement(pragma.attribute("variable"), source.span(pragma.range()))
    };
    let pragmas = xml::all(document.root_element(), "PragmaReport/Pragma");
    pragmas.into_iter().filter_map(statement).collect()
}

/// What follows the name of a pragma or a directive.
#[derive(Default)]
struct Options {
    /// `key=value`, or `-key value`.
    named: Vec<(String, String)>,
    plain: Vec<String>,
}

impl Options {
    fn new(text: &str) -> Self {
        let text = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        let (mut options, mut words) = (Self::default(), words(&text).into_iter());
        while let Some(word) = words.next() {
            let pair = match word.strip_prefix('-') {
                Some("register") => continue,
                Some(key) => words.next().map(|value| (key, value)),
                None => word.split_once('='),
            };
            match pair {
                Some((key, value)) => options.named.push((key.to_lowercase(), value.into())),
                None => options.plain.push(word.into()),
            }
        }
        options
    }

    /// `array` is its subject unless an option names that.
    fn statement(&self, array: Option<&str>, span: Span) -> Option<Statement> {
        let value = |key: &str| {
            self.named.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
        };
        let array = value("port").or(value("variable")).or(array)?;
        Statement::new(Subject::Array(array.into()), value("latency")?, 1, span)
    }
}
