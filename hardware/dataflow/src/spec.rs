//! A stage as the core of a stream operator.

use std::sync::Arc;

use olympus_ir::system::{
    Array, Control, Core, CoreSpec, Interface, Layout, Mark, MemoryPort, Pin, Reset, Role, Scalar,
    ScalarScope, Sequential, Split, Stream, StreamPins, Value, ValuePins, ValuePort,
};
use olympus_ir::{Cycles, Element, OutputFile, Span};
use olympus_netlist::Module;

use crate::netlist::{self, CLOCK, RESET, Table, table_pin};
use crate::node::{Op, bits_of};
use crate::schedule::{Dependence, Schedule};
use crate::stage::{Output, Panic, Setting, Stage, When};

#[derive(Debug)]
pub struct Operator {
    pub kernel: CoreSpec,
    /// Every element gives each output's whole height.
    pub is_map: bool,
    /// It is a later part of a stage that was cut.
    pub follows_call: bool,
    /// The most that an output gives in a stream beyond its height for each element.
    pub extra: u64,
    /// The states that keep elements apart, the slowest first.
    pub dependences: Vec<Dependence>,
    /// They keep only elements with equal keys apart.
    pub is_keyed: bool,
}

/// The kernel `name` of `stage`, as the module `top`. `span` is its place in messages.
pub fn operator(stage: &Stage, name: &str, top: &str, span: &Span) -> Operator {
    let schedule = Schedule::of(stage);
    let stateful = !stage.states.is_empty() || stage.phases.len() > 1;
    let is_whole = |output: &Output| {
        let is_always = |slot: &crate::Slot| match stage.flow.op(slot.when) {
            Op::Active(phase) => stage.phases[&phase].when == When::Stream,
            op => op == Op::Constant(1),
        };
        output.extra == 0 && output.slots.iter().all(is_always)
    };
    let is_map = stage.outputs.values().all(is_whole);
    let has_blanks = !is_map && !stateful && stage.outputs.values().all(|own| own.slots.len() == 1);
    let module = Module::new(top, header(name, span, &schedule));
    let module = netlist::module(module, stage, &schedule, has_blanks);
    let mut sources = olympus_ip_library::blocks_used_by([&module]);
    sources.push(OutputFile::from(&module));

    let moved = (stage.outputs.values().map(|output| output.height))
        .chain(stage.inputs.values().map(|input| input.count.into()));
    let core = Core {
        top: top.to_owned(),
        sources,
        data_files: Vec::new(),
        vendor_ip: Vec::new(),
        models: Vec::new(),
        clock: Some(CLOCK.into()),
        reset: Some(Reset { pin: RESET.into(), active_low: true }),
        clock_enable: None,
        control: Control::Free,
        buses: Vec::new(),
        slaves: Vec::new(),
        tied_inputs: Vec::new(),
        unused_outputs: Vec::new(),
        resources: crate::cost::of(stage, &schedule),
        latency: Cycles(moved.fold(usual_interval(&schedule), u64::max)),
        interval: None,
        synthesis: None,
    };
    let sequential = Sequential {
        stage: serde_json::to_string(stage).expect("plain data"),
        steps: Cycles(u64::from(schedule.last) + 2),
    };
    let interface = Interface { stateful, ..interface(stage, name, span, has_blanks) };
    let kernel = CoreSpec {
        sequential: Some(Arc::new(sequential)),
        panics: stage.panics.iter().map(describe).collect(),
        in_graph: true,
        ..CoreSpec::new(interface, core)
    };
    Operator {
        kernel,
        is_map,
        follows_call: stage.inputs.contains_key(&crate::BYPASS),
        extra: stage.outputs.values().map(|output| output.extra).max().unwrap_or(0),
        is_keyed: schedule.interlock.is_some(),
        dependences: schedule.dependences,
    }
}

/// With keys, the mean for random ones: each of the items ahead has the same key by chance.
fn usual_interval(schedule: &Schedule) -> u64 {
    let interval = u64::from(schedule.interval);
    schedule.interlock.map_or(interval, |own| {
        interval.min(1 + (interval * (interval - 1) + own.keys) / (2 * own.keys))
    })
}

fn header(name: &str, span: &Span, schedule: &Schedule) -> String {
    let pace = match (schedule.interval, schedule.interlock) {
        (1, _) => "It takes an element in every cycle.".to_owned(),
        (cycles, None) => format!("It takes an element every {cycles} cycles."),
        (cycles, Some(_)) => format!("Elements with the same key are {cycles} cycles apart."),
    };
    format!(
        "Generated from {}: the stream operator `{name}`, in {} steps.\n{pace}\n\n\
         `x_s2` is the program's `x` at the head of step 2, and `x_q` is a variable that lasts from\n\
         one element to the next. A transfer with TLAST high is a mark, which ends a batch.",
        span.file_name(),
        schedule.last + 1
    )
}

/// As rustc names a place. The text goes into C and Verilog.
fn describe(Panic { span, deed, .. }: &Panic) -> String {
    let before = span.source.text[..span.bytes.start].rsplit('\n').next().unwrap_or("");
    let is_plain = |own: char| own.is_ascii_alphanumeric() || "._-".contains(own);
    let file = span.file_name().replace(|own| !is_plain(own), "_");
    format!("{deed} at {file}:{}:{}", span.line(), before.chars().count() + 1)
}

fn interface(stage: &Stage, name: &str, span: &Span, has_blanks: bool) -> Interface {
    let inputs = (stage.inputs.values())
        .map(|own| stream(&own.name, &own.span, Role::In, own.element, own.count.into(), false));
    let outputs = (stage.outputs.values()).map(|own| {
        stream(&own.name, &own.span, Role::Out, own.element, own.height.max(1), has_blanks)
    });
    let tables = netlist::tables(stage);
    let scalars = stage.settings.values().filter(|setting| setting.height.is_none());
    let scalars = scalars.map(|Setting { name, span, element, .. }| Scalar {
        name: name.clone(),
        span: span.clone(),
        port: plain(format!("{name}_value"), *element),
        element: *element,
        default: None,
        range: None,
        per: ScalarScope::Run,
    });
    Interface {
        streams: inputs.chain(outputs).collect(),
        arrays: tables
            .iter()
            .map(|(number, table)| array(&stage.settings[number], table))
            .collect(),
        scalars: scalars.collect(),
        ..Interface::new(name.to_owned(), span.clone())
    }
}

fn plain(name: String, element: Element) -> ValuePort {
    let data = Pin { name, width: element.width };
    ValuePort::Pins(ValuePins { data, valid: None, acknowledge: None })
}

fn stream(
    name: &str,
    span: &Span,
    role: Role,
    element: Element,
    height: u64,
    has_keep: bool,
) -> Stream {
    let pin = |signal: &str, width| Pin { name: format!("{name}_{signal}"), width };
    let marks = [("TLAST", Mark::Last), ("TUSER", Mark::End)].into_iter();
    let marks = marks.chain(has_keep.then_some(("TKEEP", Mark::Keep)));
    let pins = StreamPins {
        data: vec![pin("TDATA", element.width)],
        valid: pin("TVALID", 1).name,
        ready: pin("TREADY", 1).name,
        marks: marks.map(|(signal, mark)| (pin(signal, 1), mark)).collect(),
        ..StreamPins::default()
    };
    Stream { pins, ..Stream::plain(name, span, role, element, height) }
}

fn array(setting: &Setting, table: &Table) -> Array {
    let (height, mut layout) =
        (setting.height.unwrap_or(1), Layout::whole(&[setting.height.unwrap_or(1)]));
    let ports = (0..table.ports.len() as u64).map(|port| MemoryPort {
        part: 0,
        address: Pin {
            name: table_pin(setting, "address", port),
            width: bits_of((height - 1).into()),
        },
        address_shift: 0,
        enable: table_pin(setting, "ce", port),
        write: None,
        read_data: Some(table_pin(setting, "q", port)),
        reads: Default::default(),
    });
    let words = if table.ports.is_empty() { height } else { 0 };
    if words > 1 {
        layout.dimensions[0].split = Split::Cyclic { parts: words };
    }
    let values = (0..words).map(|word| Value {
        part: word as usize,
        input: Some(plain(table_pin(setting, "word", word), setting.element)),
        output: None,
    });
    Array {
        name: setting.name.clone(),
        span: setting.span.clone(),
        role: Role::Const,
        height,
        element: setting.element,
        range: None,
        full: false,
        layout,
        ports: ports.collect(),
        values: values.collect(),
        mapping: None,
        length: None,
    }
}
