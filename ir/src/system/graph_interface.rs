//! The host buffers that follow from a graph's connections.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    BATCH_HEADER, COUNT, Connection, End, Graph, HostBuffer, Mark, Node, Pin, Protection, Role,
    Stream, StreamPins,
};
use crate::element::Number;
use crate::{Element, Span};

impl Stream {
    /// A stream between the unit and a graph. Its pins are nets of the unit's top module.
    pub fn plain(name: &str, span: &Span, role: Role, element: Element, height: u64) -> Self {
        let pins = StreamPins {
            data: vec![Pin { name: format!("{name}_data"), width: element.width }],
            valid: format!("{name}_valid"),
            ready: format!("{name}_ready"),
            ..StreamPins::default()
        };
        let (name, span) = (name.to_owned(), span.clone());
        Self {
            name,
            span,
            role,
            height,
            element,
            range: None,
            counted: false,
            packet: height,
            length: None,
            pins,
        }
    }
}

impl Graph {
    /// Why elements cannot go through copies of the whole graph side by side, and where.
    pub fn objection_to_lanes(&self) -> Option<(&Span, &'static str)> {
        let of_node = |(place, node): (usize, &Node)| {
            let mut ports = node.inputs().into_iter().chain(node.outputs());
            let is_uneven = |output: &HostBuffer| {
                let from = End::Port { node: place, name: output.name.clone() };
                let is_last =
                    self.connections.iter().all(|own| own.from != from || own.to.node().is_none());
                !node.keeps_order(&output.name)
                    || (node.varies(&output.name) && !(is_last && node.has_blanks(&output.name)))
            };
            match () {
                () if node.kernel.stateful => Some("it keeps state"),
                () if node.is_in_step => Some("it is called for single elements"),
                () if ports.any(|port| port.elements > 1) => {
                    Some("it takes or gives several elements at once")
                }
                () if node.outputs().iter().any(is_uneven) => {
                    Some("it filters, or does not keep the order")
                }
                () => None,
            }
        };
        let of_connection = |own: &Connection| match own.converted {
            Some(_) => Some("it changes the width"),
            None if self.is_merged(&own.to) => Some("it merges with another"),
            None => None,
        };
        let nodes = self
            .nodes
            .iter()
            .enumerate()
            .filter_map(|own| Some((&own.1.kernel.span, of_node(own)?)));
        let connections =
            self.connections.iter().filter_map(|own| Some((&own.span, of_connection(own)?)));
        let protected =
            (!self.protected.is_empty()).then_some((&self.span, "it has protected buffers"));
        nodes.chain(connections).chain(protected).next()
    }

    /// Moves that many elements of each input and output at once.
    pub fn widen(&mut self, lanes: u32) {
        self.interface.lanes = Some(lanes).filter(|&lanes| lanes > 1);
        let is_data = |own: &&mut Stream| own.role != Role::Const && own.name != BATCH_HEADER;
        for stream in self.interface.streams.iter_mut().filter(is_data) {
            stream.pins.data[0].width = lanes * stream.element.width;
            let keeps = stream.pins.marks.iter_mut().filter(|own| own.1 == Mark::Keep);
            keeps.for_each(|(pin, _)| pin.width = lanes);
        }
    }

    /// The inputs, their batch headers and the outputs.
    pub fn host_streams(&self) -> Vec<Stream> {
        let (mut inputs, mut outputs) = (Vec::<Stream>::new(), Vec::<Stream>::new());
        for Connection { span, from, to, element, most, .. } in &self.connections {
            match (from, to) {
                (End::Host(name), End::Port { node, name: port })
                    if inputs.iter().all(|known| known.name != *name) =>
                {
                    let kernel = &self.nodes[*node].kernel;
                    let scalar = kernel.scalars.iter().find(|scalar| scalar.name == *port);
                    let range = kernel
                        .range_of(port)
                        .or(scalar.and_then(|scalar| scalar.range.as_ref()))
                        .cloned();
                    inputs.push(Stream {
                        range,
                        ..Stream::plain(name, span, Role::In, *element, *most)
                    });
                }
                (_, End::Host(name)) if outputs.iter().all(|known| known.name != *name) => {
                    let mut output = Stream {
                        counted: self.marked,
                        ..Stream::plain(name, span, Role::Out, *element, self.most_at(to))
                    };
                    let marks = [("keep", Mark::Keep), ("last", Mark::Last)]
                        .into_iter()
                        .filter(|_| self.marked);
                    output.pins.marks.extend(marks.map(|(side, mark)| {
                        (Pin { name: format!("{name}_{side}"), width: 1 }, mark)
                    }));
                    outputs.push(output);
                }
                _ => {}
            }
        }
        let headers: BTreeSet<String> = inputs
            .iter()
            .filter(|_| self.marked)
            .map(|input| self.header_of(&input.name))
            .collect();
        let headers = headers.iter().map(|name| Stream {
            range: Some((Number::Integer(0.into()), Number::Integer(self.batch.into()))),
            ..Stream::plain(name, &self.span, Role::In, COUNT, 1)
        });
        inputs.into_iter().chain(headers).chain(outputs).collect()
    }

    /// A host buffer gets the most that any of its connections asks for, and the header that of any input.
    pub fn protected_buffers(&self) -> BTreeMap<String, Protection> {
        let mut asked = Vec::new();
        for Connection { from, to, security, .. } in &self.connections {
            let names = match (from, to) {
                (End::Host(name), _) if self.marked => vec![name.clone(), self.header_of(name)],
                (End::Host(name), _) | (_, End::Host(name)) => vec![name.clone()],
                _ => Vec::new(),
            };
            asked.extend(names.into_iter().map(|name| (name, security.protection)));
        }
        for Node { kernel, settings, .. } in &self.nodes {
            let constants = settings.iter().map(|(own, name)| (name, kernel.compartments.get(own)));
            asked.extend(constants.filter_map(|(name, asks)| Some((name.clone(), *asks?))));
        }
        asked.retain(|(_, protection)| *protection != Protection::None);
        // The last entry for a name stays.
        asked.sort();
        asked.into_iter().collect()
    }
}
