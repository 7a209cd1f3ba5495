//! The entries of `pipelines:`, which take their members out of `kernels:`.

use olympus_ir::system::{
    Connection, CoreSpec, End, Graph, HostBuffer, Interface, Kernel, Node, Pinned, PlannerPins,
    secrecy,
};
use olympus_ir::{Diagnostic, Element};
use olympus_schema::limits::{self, Limit};
use olympus_schema::marks::Gaps;
use olympus_schema::{Context, Text, all, check_arguments, names, unsupported};

use super::{cluster, operators};
use crate::file::{ConnectionEntry, PipelineEntry, SystemFile};
use crate::graph::compose;

pub const BATCH: Limit<u64> = Limit { key: "batch", ..limits::HEIGHT };
const DEPTH: Limit<u64> = Limit { key: "depth", ..limits::HEIGHT };
const LANES: Limit<u64> = Limit { key: "lanes", ..olympus_schema::CORES };
const CONNECTIONS: usize = 256;

/// The kernel that an end such as `average.reading` names.
fn member_of(end: &Text) -> Option<&str> {
    end.value.split_once('.').map(|(kernel, _)| kernel)
}

/// The pipeline that connects the kernel `name`.
pub fn owner<'f>(pipelines: &'f [PipelineEntry], name: &str) -> Option<&'f PipelineEntry> {
    let names_it = |entry: &ConnectionEntry| {
        [&entry.from, &entry.to].into_iter().any(|end| member_of(end) == Some(name))
    };
    pipelines.iter().find(|pipeline| pipeline.connections.iter().any(names_it))
}

/// The kernels that are in no pipeline, and then the pipelines.
pub fn connect(cx: &Context, file: &SystemFile, kernels: Vec<Kernel>) -> Option<Vec<Kernel>> {
    let entries = kernels.into_iter().map(|kernel| (file.entry(&kernel.name), kernel));
    // `profile` looks at each core by itself, and an operator has no calls to look at.
    if cx.gaps == Gaps::ForProfile {
        let called = entries.filter(|(entry, _)| entry.operator.is_none());
        return Some(called.map(|(_, kernel)| kernel).collect());
    }
    let mut alone = Vec::new();
    let mut members = Vec::new();
    for (entry, kernel) in entries {
        match owner(&file.pipelines, &kernel.name) {
            Some(_) if kernel.has_lengths() => {
                let spans = kernel.lengths().map(|(_, span, _)| span).take(1);
                let error =
                    Diagnostic::error("bad-length", "a member of a pipeline has no `length`");
                let error =
                    spans.fold(error, |error, span| error.at(span, "a connection brings this"));
                members.push(cx.fail(error.help("give it a `height`, the elements of one call")));
            }
            Some(pipeline) => {
                let node = match kernel {
                    Kernel::Core(spec) => {
                        operators::node(cx, entry, CoreSpec { alternatives: Vec::new(), ..*spec })
                    }
                    Kernel::Graph(graph) => cx.fail(
                        unsupported("a pipeline within a pipeline", &graph.span)
                            .help("this kernel is built as several cores; run it by itself"),
                    ),
                };
                members.push(node.map(|node| (&pipeline.name, node)))
            }
            None => alone.push(operators::refuse_keys(cx, entry).map(|()| kernel)),
        }
    }
    let members = all(members)?;
    let pipelines = file.pipelines.iter().map(|entry| {
        let own = members.iter().filter(|(owner, _)| std::ptr::eq(*owner, &entry.name));
        let reader = Reader { cx, file, nodes: own.map(|(_, node)| node.clone()).collect() };
        finish(cx, file, reader.graph(entry)?, cx.count(&entry.lanes, &LANES))
    });
    all(alone.into_iter().chain(pipelines))
}

/// Checks a composed graph as a whole, and gives it the `lanes` that are asked for.
pub fn finish(
    cx: &Context,
    file: &SystemFile,
    mut graph: Graph,
    lanes: Option<Pinned>,
) -> Option<Kernel> {
    if let Some(units) = graph.pins.units.as_ref().filter(|pin| pin.value > 1 && graph.stateful) {
        let keepers = graph.nodes.iter().filter(|node| node.kernel.stateful || node.regroups);
        let error =
            Diagnostic::error("conflicting-pins", "a pipeline with state has exactly one unit");
        let error = keepers.take(1).fold(error.at(&units.span, ""), |error, node| {
            error.at(&node.kernel.span, "this keeps state")
        });
        return cx.fail(error.help("remove `units`, and raise `replicas`"));
    }
    check_arguments(cx, &graph);
    cx.recover(secrecy::check(&graph, |_| None))?;
    let cluster = file.cluster.as_ref().map(|entry| cx.span(&entry.nodes));
    let objection = graph
        .objection_to_lanes()
        .or(cluster.as_ref().map(|span| (span, "it is part of a cluster")));
    if let Some(Pinned { value, span }) = lanes.as_ref().filter(|pin| pin.value > 1) {
        let error = Diagnostic::error(
            "conflicting-pins",
            format!("`{}` cannot take {value} elements at once", graph.name),
        )
        .at(span, "");
        if let Some((place, why)) = objection {
            return cx.fail(error.at(place, why).help("remove this"));
        } else if !value.is_power_of_two() || !graph.batch.is_multiple_of((*value).into()) {
            return cx.fail(
                error
                    .help(format!("give a power of two that divides the batch of {}", graph.batch)),
            );
        } else if !graph.marked {
            return cx.fail(error.help("remove this; only a pipeline of operators has lanes"));
        }
        graph.widen(*value);
    } else {
        graph.may_widen = graph.is_program && lanes.is_none() && objection.is_none();
    }
    Some(Kernel::Graph(graph.into()))
}

/// Whether each holds whole numbers of one width, and one as many as several of the other.
fn can_convert(given: Element, taken: Element) -> bool {
    let lane = |own: Element| own.width / own.coding.map_or(1, |coding| coding.lanes);
    let (narrow, wide) = (given.width.min(taken.width), given.width.max(taken.width));
    narrow == wide || (lane(given) == lane(taken) && wide.is_multiple_of(narrow))
}

struct Reader<'a> {
    cx: &'a Context,
    file: &'a SystemFile,
    nodes: Vec<Node>,
}

impl Reader<'_> {
    fn graph(self, entry: &PipelineEntry) -> Option<Graph> {
        let (cx, span) = (self.cx, self.cx.span(&entry.name));
        let name = names::checked(cx, &entry.name);
        let batch = entry.batch.as_ref().map(|text| cx.whole(text, &BATCH));

        let pins = PlannerPins {
            units: cx.count(&entry.units, &olympus_schema::UNITS),
            slr: cx.count(&entry.slr, &olympus_schema::SLR),
            clock_mhz: cx.clock(&entry.clock_mhz),
            ..PlannerPins::default()
        };
        cx.at_most(CONNECTIONS, "connections", entry.connections.iter().map(|entry| &entry.from))?;
        let releases = cluster::releases(cx, entry, &self.nodes)?;
        let connections =
            all(entry.connections.iter().map(|entry| self.connection(entry, &releases)))?;
        if connections.is_empty() {
            let error =
                Diagnostic::error("unconnected", "this pipeline has no connections").at(&span, "");
            return cx.fail(error.help("list them as `{from: kernel.output, to: kernel.input}`"));
        }
        let checks = [self.check_once_each(&connections), self.check_all_connected(&connections)];
        all(checks)?;
        let interface = Interface { pins, ..Interface::new(name?, span) };
        let batch = batch.map_or(Some(None), |batch| batch.map(Some))?;
        cx.recover(compose(interface, self.nodes, connections, batch))
    }

    fn connection(&self, entry: &ConnectionEntry, releases: &[String]) -> Option<Connection> {
        let cx = self.cx;
        let ends = [
            self.end(&entry.from, "output", Node::outputs),
            self.end(&entry.to, "input", Node::inputs),
        ];
        let depth = entry.depth.as_ref().map_or(Some(0), |text| cx.whole(text, &DEPTH));
        let [Some((from, given)), Some((to, taken))] = ends else { return None };
        let error = |message: &str| {
            Diagnostic::error("bad-connection", message).at(&cx.span(&entry.from), "")
        };
        let element = match (given, taken) {
            (None, None) => {
                return cx.fail(
                    error("both ends of this connection are host buffers")
                        .help("write a kernel's port as `kernel.port`"),
                );
            }
            (Some(given), Some(taken)) if !can_convert(given, taken) => {
                let message = format!(
                    "`{}` gives {} bits, but `{}` takes {}",
                    entry.from.value, given.width, entry.to.value, taken.width
                );
                return cx.fail(
                    error(&message)
                        .at(&cx.span(&entry.to), "")
                        .help("make both ports the same width; or give the wider one `lanes`, if it holds several of the other's numbers"),
                );
            }
            _ => given.or(taken)?,
        };
        let is_released = releases.iter().any(|name| Some(&**name) == member_of(&entry.from));
        let of_ends = [&from, &to].map(|end| match end {
            End::Port { node, name } => self.nodes[*node].kernel.compartments.get(name).copied(),
            _ => None,
        });
        let of_ends = of_ends[0].max(of_ends[1]).unwrap_or_default();
        let security = cluster::security(cx, entry, of_ends, is_released)?;
        let depth_pin = entry.depth.as_ref().map(|text| cx.span(text));
        let converted = taken.map(|own| own.width).filter(|&width| width != element.width);
        let plain = Connection::new(cx.span(&entry.from), from, to, element, security);
        Some(Connection { depth: depth?, depth_pin, converted, ..plain })
    }

    /// An end, with its element unless it is the host's.
    fn end(
        &self,
        text: &Text,
        kind: &str,
        ports: fn(&Node) -> Vec<HostBuffer>,
    ) -> Option<(End, Option<Element>)> {
        let Some((kernel, name)) = text.value.split_once('.') else {
            return Some((End::Host(names::checked(self.cx, text)?), None));
        };
        let error = |message: String| {
            Diagnostic::error("bad-connection", message).at(&self.cx.span(text), "")
        };
        let Some(node) = self.nodes.iter().position(|node| node.kernel.name == kernel) else {
            let mut known = self.file.kernels.iter().map(|entry| entry.name.value.as_str());
            return self.cx.fail(if known.clone().any(|known| known == kernel) {
                error(format!("`{kernel}` is already in another pipeline"))
                    .help("list the core twice under `kernels:`, with two names")
            } else {
                error(format!("there is no kernel `{kernel}`")).suggest(kernel, &mut known)
            });
        };
        let ports = ports(&self.nodes[node]);
        match ports.iter().find(|port| port.name == name) {
            Some(port) => Some((End::Port { node, name: name.to_owned() }, Some(port.element))),
            None => self.cx.fail(
                error(format!("`{kernel}` has no {kind} `{name}`"))
                    .suggest(name, ports.iter().map(|port| &*port.name)),
            ),
        }
    }

    fn check_once_each(&self, connections: &[Connection]) -> Option<()> {
        for (place, later) in connections.iter().enumerate() {
            for earlier in &connections[..place] {
                let is_even = earlier.converted.or(later.converted).is_none()
                    && earlier.element.width == later.element.width;
                let (message, help) = if (&earlier.from, &earlier.to) == (&later.from, &later.to) {
                    ("this connection is listed twice", "remove one")
                } else if earlier.to == later.to && !is_even {
                    (
                        "streams of different widths cannot merge",
                        "make all their ports the same width",
                    )
                } else if earlier.from == later.from && earlier.element.width != later.element.width
                {
                    (
                        "one host buffer feeds ports of different widths",
                        "give each port its own host buffer",
                    )
                } else if later.to.node().is_none() && earlier.from == later.to
                    || earlier.to.node().is_none() && earlier.to == later.from
                {
                    (
                        "one host buffer is both read and written",
                        "give the input and the output different names",
                    )
                } else {
                    continue;
                };
                return self.cx.fail(
                    Diagnostic::error("bad-connection", message)
                        .at(&later.span, "")
                        .at(&earlier.span, "")
                        .help(help),
                );
            }
        }
        Some(())
    }

    fn check_all_connected(&self, connections: &[Connection]) -> Option<()> {
        let ports = self.nodes.iter().enumerate().flat_map(|(place, node)| {
            let sides = [(node.inputs(), true), (node.outputs(), false)];
            sides.into_iter().flat_map(move |(ports, is_input)| {
                ports.into_iter().map(move |port| (place, port.name, is_input))
            })
        });
        let checks = ports.map(|(node, name, is_input)| {
            let (kernel, end) = (&self.nodes[node].kernel, End::Port { node, name: name.clone() });
            if connections.iter().any(|c| end == *if is_input { &c.to } else { &c.from }) {
                return Some(());
            }
            let port = format!("{}.{name}", kernel.name);
            let (from, to) = if is_input { (&name, &port) } else { (&port, &name) };
            let error = Diagnostic::error("unconnected", format!("`{port}` is not connected"))
                .at(&kernel.span, "");
            self.cx
                .fail(error.help(format!("`{{from: {from}, to: {to}}}` joins it to a host buffer")))
        });
        all(checks).map(drop)
    }
}
