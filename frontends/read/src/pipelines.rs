//! The entries of `pipelines:`, which take their members out of `kernels:`.

use olympus_ir::system::{
    Connection, CoreSpec, End, Graph, HostBuffer, Interface, Kernel, Node, PlannerPins, secrecy,
};
use olympus_ir::{Diagnostic, Element};
use olympus_schema::limits::{self, Limit};
use olympus_schema::marks::Gaps;
use olympus_schema::{Context, Text, all, check_arguments, names, unsupported};

use super::{cluster, operators};
use crate::file::{ConnectionEntry, PipelineEntry, SystemFile};
use crate::graph::compose;

const BATCH: Limit<u64> = Limit { key: "batch", ..limits::HEIGHT };
const DEPTH: Limit<u64> = Limit { key: "depth", ..limits::HEIGHT };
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
    // `profile` looks at each core by itself, and an operator has no calls to look at.
    if cx.gaps == Gaps::ForProfile {
        let called = file.kernels.iter().zip(kernels).filter(|(entry, _)| entry.operator.is_none());
        return Some(called.map(|(_, kernel)| kernel).collect());
    }
    let mut alone = Vec::new();
    let mut members = Vec::new();
    for (entry, kernel) in file.kernels.iter().zip(kernels) {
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
        let graph = reader.graph(entry)?;
        check_arguments(cx, &graph);
        cx.recover(secrecy::check(&graph, |_| None))?;
        Some(Kernel::Graph(graph.into()))
    });
    all(alone.into_iter().chain(pipelines))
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
        if let (Some(units), Some(node)) = (
            pins.units.as_ref().filter(|pin| pin.value > 1),
            self.nodes.iter().find(|node| node.kernel.stateful),
        ) {
            let error =
                Diagnostic::error("conflicting-pins", "a pipeline with state has exactly one unit");
            return cx.fail(
                error
                    .at(&units.span, "")
                    .at(&node.kernel.span, "this keeps state")
                    .help("remove `units`, and raise `replicas`"),
            );
        }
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
            (Some(given), Some(taken)) if given.width != taken.width => {
                let message = format!(
                    "`{}` gives {} bits, but `{}` takes {}",
                    entry.from.value, given.width, entry.to.value, taken.width
                );
                return cx.fail(
                    error(&message)
                        .at(&cx.span(&entry.to), "")
                        .help("make both ports the same width"),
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
        Some(Connection {
            span: cx.span(&entry.from),
            from,
            to,
            element,
            most: 0,
            depth: depth?,
            security,
            depth_pin,
        })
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
                let (message, help) = if earlier.to == later.to {
                    (
                        "two connections have the same end",
                        "merge the streams in a kernel with two inputs, or give each its own host buffer",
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
