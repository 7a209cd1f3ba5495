//! One entry of `kernels:`.

use olympus_hls::verilog::Direction;
use olympus_ir::Diagnostic;
use olympus_ir::registers::{self, ArgumentKind};
use olympus_ir::system::{Core, CoreSpec, Interface, Shapes};

use super::arguments::{self, Arguments};
use super::context::{Context, unsupported};
use super::copies::Copies;
use super::schema::{KernelEntry, Text};
use super::{arrays, cluster, goal, graph, limits, names, ports, report, sources, streams};

pub fn check(cx: &Context, entry: &KernelEntry, copies: &mut Copies) -> Option<CoreSpec> {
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
    let protected = cluster::protected_arrays(cx, &declared);
    let monitors = cx.flag(entry.monitors.as_ref()).unwrap_or_default();
    let stateful = cx.flag(entry.stateful.as_ref());
    let pins = goal::of_kernel(cx, entry, stateful == Some(true));
    let figures = report::figures(cx, entry, top);

    let (outline, files) = sources::read(cx, entry, top, copies)?;
    let mut ports = ports::sort(cx, entry, &outline, &cx.span(top))?;
    super::sequences::adopt(cx, &declared, &outline.ports, &mut ports)?;
    let claims = distinct.then(|| streams::claim(cx, entry, &ports))??;
    let streams =
        streams::connect(cx, &declared, &claims, streams::Ending::of(entry, ports.control.kind));
    let in_memory: Vec<usize> = (0..claims.len()).filter(|&at| claims[at].is_none()).collect();
    let graph = graph.map(|graph| graph.restricted_to(&in_memory));
    let declared: Vec<_> = in_memory.iter().map(|&at| declared[at].clone()).collect();
    let arguments = arguments::connect(cx, entry, &declared, &ports);

    let (Arguments { mut arrays, scalars, mut spare }, files, figures) =
        (arguments?, files?, figures?);
    super::read_rules::apply(cx, entry, &outline.ports, &mut arrays);
    let (streams, spare_of_streams) = streams?;
    spare.extend(spare_of_streams.into_iter().chain(ports.control.spare).chain(ports.buses.spare));
    let spare_pins = |direction: Direction| {
        let facing = spare.iter().filter(|port| port.direction == direction);
        facing.map(|port| ports::pin(port)).collect()
    };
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
        resources: super::inner_ram::counted(cx, entry, figures.resources, &outline.memories),
        latency: figures.latency,
        synthesis: figures.synthesis,
    };
    let (name, span) = (name?, cx.span(&entry.name));
    let graph = super::isolation::usable_edges(cx, &graph?, &arrays, protected.as_ref()?);
    let (stateful, protected) = (stateful?, protected?);
    let kernel = CoreSpec {
        compartments: protected.clone(),
        interface: Interface {
            arrays,
            streams,
            scalars,
            shapes,
            stateful,
            protected,
            pins,
            ..Interface::new(name, span)
        },
        core,
        compatibility: graph,
        stages: graph::stage_names(entry),
        monitors,
        in_graph: false,
    };
    super::ineffective::in_core(cx, entry, &kernel);
    check_use(cx, entry, &kernel);
    Some(kernel)
}

/// Checks what depends on the keys that `entry` may have beside `ip` too.
pub fn check_use(cx: &Context, entry: &KernelEntry, kernel: &CoreSpec) {
    check_arguments(cx, kernel);
    check_monitors(cx, kernel);
    streams::check_kernel(cx, kernel, entry.operator.is_some());
    super::ineffective::in_pins(cx, entry, kernel);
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

pub fn check_arguments(cx: &Context, kernel: &Interface) {
    if !kernel.host_buffers().iter().any(|buffer| buffer.role.is_stored()) {
        cx.report(
            Diagnostic::error("no-output", format!("nothing comes out of `{}`", kernel.name))
                .at(&kernel.span, "")
                .help("give an array that the core writes the role `out` or `inout`"),
        );
    }
    let mut arguments = registers::arguments(kernel).into_iter();
    if let Some(extra) = arguments.find(|a| a.offset + a.bytes > registers::STATUS_WINDOW) {
        let room = registers::STATUS_WINDOW - registers::FIRST_ARGUMENT;
        let message =
            format!("the arguments of `{}` overflow its {room} bytes of registers", kernel.name);
        let help = match extra.kind {
            ArgumentKind::Scalar(_) => {
                "make wide scalars `per: job`, or pass them in a `const` array"
            }
            ArgumentKind::Key(_) => "merge or unprotect arrays; each key takes 32 bytes",
            _ => "merge arrays in the core; each that leaves the chip takes 8 bytes",
        };
        cx.report(
            Diagnostic::error("too-many", message)
                .at(&kernel.span, format!("there is no room for `{}`", extra.name))
                .help(help),
        );
    }
}
