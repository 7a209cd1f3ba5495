//! The keys that say how a kernel takes part in a pipeline.

use olympus_ir::Diagnostic;
use olympus_ir::system::{
    Bus, BusProtocol, CoreSpec, Dispatch, Gather, Mark, Node, Operator, Role, ScalarScope,
};
use olympus_schema::limits::{self, Limit};
use olympus_schema::{Context, KernelEntry, Text, all, unsupported};

const REPLICAS: Limit<u64> = Limit { key: "replicas", ..olympus_schema::CORES };
const AT_END: Limit<u64> = Limit { key: "at_end", range: 0..=*limits::HEIGHT.range.end() };
const WIDEST_KEY: u64 = 32;
/// A word is then a burst of at most 16 beats, which every board takes.
const WIDEST_MASTER: u32 = 512;
pub const OPERATORS: [(&str, Operator); 4] = [
    ("source", Operator::Source),
    ("map", Operator::Map),
    ("filter", Operator::Filter),
    ("sink", Operator::Sink),
];

fn misplaced<T>(cx: &Context, text: &Text, message: &str, help: &str) -> Option<T> {
    cx.fail(Diagnostic::error("misplaced-key", message).at(&cx.span(text), "").help(help))
}

/// For a kernel that is in no pipeline.
pub fn refuse_keys(cx: &Context, entry: &KernelEntry) -> Option<()> {
    let texts = [&entry.operator, &entry.replicas, &entry.dispatch, &entry.gather, &entry.at_end];
    let Some(text) =
        texts.into_iter().flatten().chain(entry.key.iter().flat_map(|key| &key.value)).next()
    else {
        return Some(());
    };
    misplaced(
        cx,
        text,
        "only a kernel in a pipeline takes this key",
        "connect its ports under `pipelines:`",
    )
}

pub fn node(cx: &Context, entry: &KernelEntry, mut kernel: CoreSpec) -> Option<Node> {
    if let Some(text) = entry.planner_keys().into_iter().find_map(|(_, text)| text) {
        let help = "use `replicas` here, and `units`, `slr` or `clock_mhz` on the pipeline";
        return misplaced(
            cx,
            text,
            "a kernel in a pipeline has no units of its own, nor their settings",
            help,
        );
    }
    let operator =
        entry.operator.as_ref().map_or(Some(None), |text| cx.choice(text, &OPERATORS).map(Some))?;
    let replicas =
        entry.replicas.as_ref().map_or(Some(1), |text| cx.whole(text, &REPLICAS))? as u32;
    let at_end = match &entry.at_end {
        Some(text) if operator.is_none() => {
            misplaced(cx, text, "only an `operator` has an end phase", "remove this")?
        }
        text => text.as_ref().map_or(Some(0), |text| cx.whole(text, &AT_END))?,
    };
    if kernel.monitors {
        let error = unsupported("`monitors` on a kernel in a pipeline", &kernel.span);
        return cx.fail(error.help("remove it, or try the kernel by itself"));
    }
    if cx.unknown_latencies.borrow().contains(&kernel.name) {
        let error = Diagnostic::error("missing-key", "a kernel in a pipeline needs a `latency`");
        return cx.fail(
            error.at(&kernel.span, "").help("give an estimate, and `sim` reports the true figure"),
        );
    }
    if operator.is_some() {
        // Its arrays are live all the time.
        kernel.compatibility = Default::default();
    }
    if let Some(stream) = kernel.streams.iter().find(|own| own.role == Role::Const) {
        let message = format!("`{}` cannot be in a pipeline", kernel.name);
        let why = format!("`{}` comes once in each run, after a reset", stream.name);
        return cx.fail(Diagnostic::error("wrong-role", message).at(&stream.span, why));
    }
    kernel.in_graph = true;
    kernel.interface.protected.clear();
    kernel.interface.stateful |= operator.is_some()
        && (at_end > 0 || kernel.arrays.iter().any(|array| array.role == Role::Temp));
    let mut node = Node { replicas, ..Node::new(kernel, operator, at_end) };
    check_ports(cx, &node)?;

    node.dispatch = self::dispatch(cx, entry, &node)?;
    let is_keyed = matches!(node.dispatch, Dispatch::Key { .. });
    let varies = node.outputs().iter().any(|output| node.varies(&output.name));
    let usual =
        if is_keyed || (varies && replicas > 1) { Gather::NonBlocking } else { Gather::Blocking };
    let gathers = [("blocking", Gather::Blocking), ("non_blocking", Gather::NonBlocking)];
    node.gather = entry.gather.as_ref().map_or(Some(usual), |text| cx.choice(text, &gathers))?;
    if let Some(text) = entry
        .replicas
        .as_ref()
        .filter(|_| replicas > 1 && node.kernel.stateful && entry.dispatch.is_none())
    {
        let message = format!(
            "each replica of `{}` has its own state, so it matters which gets an element",
            node.kernel.name
        );
        return cx.fail(
            Diagnostic::error("missing-key", message)
                .at(&cx.span(text), "")
                .help("add `dispatch: key`, `round_robin` or `broadcast`"),
        );
    }
    let any_order = node.gather == Gather::NonBlocking;
    node.replicable = entry.replicas.is_none()
        && at_end == 0
        && match node.dispatch {
            Dispatch::RoundRobin => !node.kernel.stateful && (any_order || !varies),
            Dispatch::Key { .. } => any_order,
            Dispatch::Broadcast => false,
        };
    Some(node)
}

fn dispatch(cx: &Context, entry: &KernelEntry, node: &Node) -> Option<Dispatch> {
    let choices = [
        ("round_robin", Some(Dispatch::RoundRobin)),
        ("broadcast", Some(Dispatch::Broadcast)),
        ("key", None),
    ];
    let plain = entry
        .dispatch
        .as_ref()
        .map_or(Some(Some(Dispatch::RoundRobin)), |text| cx.choice(text, &choices))?;
    let error = |message: &str| Diagnostic::error("bad-key", message);
    let form = "write `dispatch: key` with `key: [lowest bit, number of bits]`";
    let inputs = node.inputs();
    match (plain, &entry.key) {
        (Some(dispatch), None) => Some(dispatch),
        (Some(_), Some(key)) => {
            cx.fail(error("nothing is dispatched by this key").at(&cx.span(key), "").help(form))
        }
        (None, None) => cx.fail(
            error("the key is not given").at(&cx.span(entry.dispatch.as_ref()?), "").help(form),
        ),
        (None, Some(key)) if inputs.len() > 1 || inputs[0].elements > 1 => cx.fail(
            error("only single elements have a key")
                .at(&cx.span(key), "")
                .help("give the kernel one input of height 1"),
        ),
        (None, Some(key)) => {
            let [low, bits] = &key.value[..] else {
                return cx.fail(error("a key is two numbers").at(&cx.span(key), "").help(form));
            };
            let width = u64::from(inputs[0].element.width);
            let low = cx.whole(low, &Limit { key: "key", range: 0..=width - 1 })?;
            let bits =
                cx.whole(bits, &Limit { key: "key", range: 1..=WIDEST_KEY.min(width - low) })?;
            Some(Dispatch::Key { low: low as u32, bits: bits as u32 })
        }
    }
}

fn check_ports(cx: &Context, node: &Node) -> Option<()> {
    let (kernel, inputs) = (&node.kernel, node.inputs());
    let error = |message: &str| {
        Diagnostic::error("bad-operator", format!("`{}` {message}", kernel.name))
            .at(&kernel.span, "")
    };
    let skeleton = "`olympus skeleton` writes a core with the right ports";
    if inputs.is_empty() {
        return cx.fail(
            error("has no input, so nothing says how often it runs")
                .help("give it an input, if only a count from the host"),
        );
    }
    if node.operator.is_none() {
        let ends_itself =
            kernel.core.runs_freely() && kernel.streams.iter().any(|stream| stream.counted);
        return (!ends_itself).then_some(()).or_else(|| {
            cx.fail(
                error("has no start signal, and an output of varying length")
                    .help("declare the output `full: true`, or make the kernel an `operator`"),
            )
        });
    }
    if !kernel.core.runs_freely() {
        let help = "use `ap_ctrl_none`; or remove `operator`, and it is called for each element";
        return cx.fail(unsupported("an operator with a start signal", &kernel.span).help(help));
    }
    check_buses(cx, kernel)?;
    if inputs.len() > 1
        || inputs[0].elements > 1
        || kernel.scalars_per(ScalarScope::Job).next().is_some()
    {
        return cx.fail(
            error("is an operator, so its only input is a stream of height 1")
                .help("pass other values as `const` arrays or scalars of the run; to merge streams, connect them all to that input"),
        );
    }
    let checks = kernel.streams.iter().map(|stream| {
        let has_marks =
            [Mark::Last, Mark::End].into_iter().all(|mark| stream.pins.mark(mark).is_some());
        has_marks.then_some(()).or_else(|| {
            cx.fail(
                error(&format!("needs TLAST and TUSER on `{}`, to pass marks", stream.name))
                    .help(skeleton),
            )
        })
    });
    all(checks).map(drop)
}

/// An operator's only buses are masters that lead to its state in external memory.
fn check_buses(cx: &Context, kernel: &CoreSpec) -> Option<()> {
    let refuse = |what: &str, span, help: &str| cx.fail(unsupported(what, span).help(help));
    if !kernel.core.slaves.is_empty() {
        return refuse(
            "an operator with `s_axilite` ports",
            &kernel.span,
            "make its scalars `ap_none`, and give its pointers `offset=off` or `offset=direct`",
        );
    }
    let is_usable = |bus: &Bus| {
        bus.protocol == BusProtocol::Axi
            && bus.reads()
            && bus.writes()
            && bus.data_bits <= WIDEST_MASTER
    };
    if let Some(bus) = kernel.core.buses.iter().find(|bus| !is_usable(bus)) {
        let help = format!(
            "make it an AXI4 master of at most {WIDEST_MASTER} bits that both reads and writes"
        );
        return refuse(&format!("the bus `{}` of an operator", bus.name), &kernel.span, &help);
    }
    let table =
        kernel.arrays.iter().find(|array| array.mapping.is_some() && array.role != Role::Temp);
    table.map_or(Some(()), |table| {
        refuse(
            "an operator's `const` array behind a pointer",
            &table.span,
            "give it `ap_memory` ports",
        )
    })
}
