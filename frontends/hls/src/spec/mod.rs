//! From a core's files and its entry of `kernels:` to a `CoreSpec`.

mod arguments;
mod arrays;
mod buses;
mod control;
mod copies;
mod elaborated;
mod elementwise;
mod float_ip;
mod graph;
mod ineffective;
mod inner_ram;
mod isolation;
mod lengths;
mod mapped;
mod memory_ports;
mod partition;
mod pointers;
mod ports;
mod read_rules;
mod rename;
mod report;
mod scalars;
mod search;
mod sequences;
mod sources;
mod stand_ins;
mod stated_latencies;
mod stream_ports;
mod streams;
mod survey;
mod uneven;
mod values;
mod vhdl_sources;
mod windows;

use olympus_ir::system::Control;
use olympus_ir::system::{Core, CoreSpec, Interface, Shapes};
use olympus_ir::{Cycles, Diagnostic};
use olympus_schema::{Context, KernelEntry, Text, check_arguments, limits, names, unsupported};
use olympus_verilog::Direction;

use self::arguments::Arguments;
pub use self::copies::{Copies, GeneratedNames, free_name, safe_name};
pub use self::ineffective::without_graph;
pub use self::pointers::Target;
pub use self::search::Search;
pub use self::stand_ins::stand_in;
pub use self::stated_latencies::StatedLatencies;
pub use self::survey::{Access, CoreArgument, Survey, survey};

/// The core that `entry` describes. `copies` has the files of the cores before it.
pub fn read(cx: &Context, entry: &KernelEntry, copies: &mut Copies) -> Option<CoreSpec> {
    let name = names::checked(cx, &entry.name);
    let top = top(cx, entry)?;
    cx.at_most(limits::ARRAYS, "arrays", entry.arrays.iter().map(|array| &array.name))?;

    // First what the system file says by itself, so that a missing core hides none of its errors.
    let arguments =
        entry.arrays.iter().map(|a| &a.name).chain(entry.scalars.iter().map(|s| &s.name));
    let distinct = names::check_distinct(cx, arguments);
    let declared: Vec<_> = entry.arrays.iter().map(|array| arrays::declared(cx, array)).collect();
    let axes = declared.iter().flatten().map(|array| {
        let sizes = array.layout.dimensions.iter().map(|dimension| dimension.size);
        (array.entry.name.value.clone(), sizes.collect())
    });
    let shapes = Shapes { axes: axes.collect(), ..Shapes::default() };
    let graph = graph::build(cx, entry, &declared);
    let protected = arrays::protected_arrays(cx, &declared);
    let monitors = cx.flag(entry.monitors.as_ref()).unwrap_or_default();
    let stateful = cx.flag(entry.stateful.as_ref());

    let figures = report::figures(cx, entry, top);

    let (outline, files) = sources::read(cx, entry, top, copies)?;
    let mut ports = ports::sort(cx, entry, &outline, &cx.span(top))?;
    sequences::adopt(cx, &declared, &outline.ports, &mut ports)?;
    let claims = distinct.then(|| streams::claim(cx, entry, &ports))??;
    let streams =
        streams::connect(cx, &declared, &claims, streams::Ending::of(entry, ports.control.kind));
    let in_memory: Vec<usize> = (0..claims.len()).filter(|&at| claims[at].is_none()).collect();
    let graph = graph.map(|graph| graph.restricted_to(&in_memory));
    let declared: Vec<_> = in_memory.iter().map(|&at| declared[at].clone()).collect();
    let arguments = arguments::connect(cx, entry, &declared, &ports, outline.design.as_ref());

    let (Arguments { mut arrays, scalars, mut spare }, files, figures) =
        (arguments?, files?, figures?);
    read_rules::apply(cx, entry, &outline.ports, &mut arrays);
    let (streams, spare_of_streams) = streams?;
    spare.extend(spare_of_streams.into_iter().chain(ports.control.spare).chain(ports.buses.spare));
    let spare_pins = |direction: Direction| {
        let facing = spare.iter().filter(|port| port.direction == direction);
        facing.map(|port| ports::pin(port)).collect()
    };
    // Without a start signal, a `latency` that stands alone is the cycles from job to job.
    let has_own_pace =
        ports.control.kind == Control::Free && entry.latency.is_some() && entry.interval.is_none();
    let core = Core {
        top: files.top,
        vendor_ip: files.vendor_ip,
        models: files.models,
        sources: files.sources,
        data_files: files.data_files,
        clock: ports.control.clock,
        reset: ports.control.reset,
        clock_enable: ports.control.clock_enable,
        control: ports.control.kind,
        buses: ports.buses.masters.into_iter().map(|(bus, _)| bus).collect(),
        slaves: ports.buses.slaves,
        tied_inputs: spare_pins(Direction::Input),
        unused_outputs: spare_pins(Direction::Output),
        resources: inner_ram::counted(cx, entry, figures.resources, &outline.memories),
        latency: Cycles(figures.latency),
        interval: figures.interval.filter(|_| !has_own_pace).map(Cycles),
        synthesis: figures.synthesis,
    };
    let (name, span) = (name?, cx.span(&entry.name));
    let graph = isolation::usable_edges(cx, &graph?, &arrays, protected.as_ref()?);
    let (stateful, protected) = (stateful?, protected?);
    let mut kernel = CoreSpec {
        compartments: protected.clone(),
        interface: Interface {
            arrays,
            streams,
            scalars,
            shapes,
            stateful,
            protected,
            ..Interface::new(name, span)
        },
        core,
        compatibility: graph,
        stages: graph::stage_names(entry),
        monitors,
        in_graph: false,
        design: None,
        sequential: None,
        panics: Vec::new(),
        alternatives: Vec::new(),
    };
    lengths::apply(cx, entry, &mut kernel)?;
    kernel.interface.is_elementwise = elementwise::read(cx, entry, &kernel)?;
    ineffective::in_core(cx, entry, &kernel);
    check_use(cx, entry, &kernel);
    Some(kernel)
}

/// Checks what depends on the keys that `entry` may have beside `ip` too.
pub fn check_use(cx: &Context, entry: &KernelEntry, kernel: &CoreSpec) {
    check_arguments(cx, kernel);
    check_monitors(cx, kernel);
    lengths::check_scalars(cx, kernel);
    streams::check_kernel(cx, kernel, entry.operator.is_some());
}

/// The core's module, if the entry describes a core at all.
fn top<'e>(cx: &Context, entry: &'e KernelEntry) -> Option<&'e Text> {
    const HELP: &str = "give `top:` with the core's module and `sources:` with its Verilog files";
    entry.top.as_ref().filter(|_| !entry.sources.is_empty() || !entry.supplied.is_empty()).or_else(
        || {
            let key = if entry.top.is_none() { "top" } else { "sources" };
            let message = format!("the kernel `{}` has no `{key}`", entry.name.value);
            cx.fail(
                Diagnostic::error("missing-key", message).at(&cx.span(&entry.name), "").help(HELP),
            )
        },
    )
}

fn check_monitors(cx: &Context, kernel: &CoreSpec) {
    let edges = kernel.compatibility.edges().filter(|_| kernel.monitors);
    let mut shared = edges.flat_map(|(a, b, _)| [&kernel.arrays[a], &kernel.arrays[b]]);
    if let Some(array) = shared.find(|array| array.mapping.is_some()) {
        cx.report(
            unsupported("a monitor for an array on a bus", &array.span)
                .help("take this array out of the graph, or remove `monitors`"),
        );
    }
}
