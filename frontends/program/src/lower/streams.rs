//! Streams: where each comes from, and how a loop reads it.

use std::collections::{BTreeMap, BTreeSet};

use olympus_dataflow::{BYPASS, BYPASS_NAMES, Flow, Input, Net, Op, When, mask};
use olympus_ir::{Element, Span};

use super::types::{Kind, Type};
use super::value::Value;
use super::{Lowerer, Lowering};

/// How far back `xs[i - k]` may reach.
const LONGEST_HISTORY: u128 = 256;

/// An end of a link.
#[derive(Clone, Debug, PartialEq)]
pub enum Terminal {
    /// With whether its type is labelled confidential.
    Host(String, bool),
    /// By its number in `Lowered::calls`, with the kernel's own name for the port.
    Call(usize, String),
    Port(usize),
}

#[derive(Clone, Debug)]
pub struct Link {
    pub from: Terminal,
    pub to: Terminal,
    pub span: Span,
}

pub struct Stream {
    pub name: String,
    pub span: Span,
    pub element: Type,
    /// As it arrives, which for a number from a kernel may be in fewer bits.
    pub wire: Element,
    pub from: Terminal,
    /// The input that it has in each domain.
    ports: BTreeMap<usize, usize>,
}

#[derive(Default)]
pub struct Streams<'a> {
    pub all: Vec<Stream>,
    pub links: Vec<Link>,
    /// The program's scalars and tables, each with its value.
    pub settings: Vec<(String, Value<'a>)>,
    pub secret_tables: Vec<(String, Span)>,
    /// Where the type that was last resolved says that it is confidential.
    pub label: Option<Span>,
    pub names: BTreeSet<String>,
    ports: usize,
    /// For a net of an element, those of the elements before it.
    histories: BTreeMap<Net, Vec<Net>>,
}

/// The number of `kind` that the bits of a port stand for.
pub fn widened(flow: &mut Flow, net: Net, kind: Kind) -> Net {
    if kind.is_signed() {
        flow.make(Op::SignExtend(flow.width(net)), &[net], kind.bits)
    } else {
        net
    }
}

impl<'a> Lowerer<'a, '_> {
    /// A number, and `wanted` or a name like it.
    pub(super) fn new_port(&mut self, wanted: String) -> (usize, String) {
        let mut names =
            [wanted.clone()].into_iter().chain((2..).map(|number| format!("{wanted}_{number}")));
        let is_free = |own: &String| {
            !BYPASS_NAMES.contains(&own.as_str()) && self.streams.names.insert(own.clone())
        };
        let name = names.find(is_free).expect("there is always a free name");
        self.streams.ports += 1;
        (BYPASS + self.streams.ports, name)
    }

    pub(super) fn new_stream(
        &mut self,
        name: String,
        span: Span,
        element: Type,
        from: Terminal,
    ) -> Lowering<usize> {
        let wire = self.layout(&element)?.element;
        self.streams.all.push(Stream { name, span, element, wire, from, ports: BTreeMap::new() });
        Ok(self.streams.all.len() - 1)
    }

    /// The input of the present domain that brings `stream`.
    pub(super) fn stream_port(&mut self, stream: usize) -> Lowering<usize> {
        let here = self.time.domains.len() - 1;
        let Stream { name, span, wire, from, ports, .. } = &self.streams.all[stream];
        if let Some(&port) = ports.get(&here) {
            return Ok(port);
        }
        let (name, span, element, from) = (name.clone(), span.clone(), *wire, from.clone());
        let (port, name) = self.new_port(name);
        self.streams.links.push(Link { from, to: Terminal::Port(port), span: span.clone() });
        self.domain()
            .inputs
            .insert(port, Input { name, span, element, count: 1, call: None, taken_if: None });
        let phase = self.domain().stream;
        self.time.phase_of_port.insert(port, phase);
        self.streams.all[stream].ports.insert(here, port);
        Ok(port)
    }

    pub(super) fn stream_item(&mut self, stream: usize) -> Lowering<Value<'a>> {
        let (port, element) = (self.stream_port(stream)?, self.streams.all[stream].element.clone());
        let width = self.streams.all[stream].wire.width;
        self.unpacked(&element, |this, low, kind| {
            let net =
                this.stage.flow.source(Op::Input { port, low }, &[], mask(kind.bits.min(width)));
            widened(&mut this.stage.flow, net, kind)
        })
    }

    /// For a list of an earlier domain.
    pub(super) fn list_as_stream(&mut self, list: usize) -> Lowering<usize> {
        let port = self.list_as_output(list, "passed".into(), self.span())?;
        self.new_stream(
            "passed".into(),
            self.span(),
            self.lists[list].element.clone(),
            Terminal::Port(port),
        )
    }

    /// The number of elements before the present one.
    pub(super) fn stream_position(&mut self) -> Lowering<Net> {
        if let Some(counter) = self.domain().counter {
            return Ok(self.stage.flow.source(Op::Register(counter), &[], mask(64)));
        }
        let (zero, one, begin, stream) =
            (self.constant(0), self.constant(1), self.domain().begin, self.domain().stream);
        let (counter, now) = self.register("position", 64, zero, begin, stream)?;
        self.domain().counter = Some(counter);
        let next = self.stage.flow.make(Op::Add, &[now, one], 64);
        self.advance(now, next).map(|_| now)
    }

    /// All streams that a domain reads are equally long.
    pub(super) fn stream_length(&mut self, stream: usize) -> Lowering<Value<'a>> {
        self.stream_port(stream)?;
        self.stream_position()?;
        let counter = self.domain().counter.expect("the position is counted");
        Ok(Value::of(self.stage.flow.source(Op::Settled(counter), &[], mask(64)), Kind::USIZE))
    }

    pub(super) fn is_stream_length(&self, net: Net) -> bool {
        self.time
            .domains
            .last()
            .and_then(|own| own.counter)
            .is_some_and(|own| self.stage.flow.op(net) == Op::Settled(own))
    }

    /// `stream[index]`, where that is the present element or one shortly before it.
    pub(super) fn stream_element(
        &mut self,
        stream: usize,
        index: Value<'a>,
    ) -> Lowering<Value<'a>> {
        let (position, flow) = (self.stream_position()?, &self.stage.flow);
        let back = match index {
            _ if self.when(self.time.phase) != When::Stream => None,
            Value::Scalar(net, _) if net == position => Some(0),
            Value::Scalar(net, _)
                if flow.op(net) == Op::Subtract && flow.operands(net)[0] == position =>
            {
                flow.value(flow.operands(net)[1])
            }
            _ => None,
        };
        let back = back.filter(|&back| back <= LONGEST_HISTORY).ok_or_else(|| {
            self.refuse(
                "a stream passes once, so only its present element and those just before it are at hand",
                "use `windows`, keep earlier elements in variables, or pass a table as `&[T; N]`",
            )
        })?;
        let distance = self.constant(back);
        let is_early = self.stage.flow.less(position, distance);
        self.panic_if(is_early, "indexed a stream before its start")?;
        let (item, kind, mut nets) =
            (self.stream_item(stream)?, self.streams.all[stream].element.clone(), Vec::new());
        self.leaves(&item, &kind, &mut nets)?;
        let name = format!("{}_before", self.streams.all[stream].name);
        let nets = nets
            .into_iter()
            .map(|net| self.earlier(net, back as usize, &name))
            .collect::<Lowering<Vec<_>>>()?;
        let mut nets = nets.into_iter();
        Ok(Self::assembled(&kind, &mut |ty| {
            Value::Scalar(nets.next().expect("a net for each number"), ty)
        }))
    }

    fn earlier(&mut self, net: Net, back: usize, name: &str) -> Lowering<Net> {
        let mut history = self.streams.histories.remove(&net).unwrap_or(vec![net]);
        while history.len() <= back {
            let state = self.new_state(name, self.time.phase, None);
            let register =
                self.stage.flow.source(Op::Register(state), &[], self.stage.flow.most(net));
            self.advance(register, history[history.len() - 1])?;
            history.push(register);
        }
        Ok(self.streams.histories.entry(net).or_insert(history)[back])
    }
}
