//! The host buffers that follow from a graph's connections.

use std::collections::{BTreeMap, BTreeSet};

use super::{COUNT, Connection, End, Graph, Mark, Node, Pin, Protection, Role, Stream, StreamPins};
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
    /// The inputs, their batch headers and the outputs.
    pub fn host_streams(&self) -> Vec<Stream> {
        let (mut inputs, mut outputs) = (Vec::<Stream>::new(), Vec::new());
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
                (_, End::Host(name)) => {
                    let mut output = Stream {
                        counted: self.marked,
                        ..Stream::plain(name, span, Role::Out, *element, *most)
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
