//! A pipeline's ends at the feeds and drains.
//!
//! With lanes, a word of each input is dealt out to copies of the whole pipeline, and a word of each
//! output is taken from them all at once. So the elements keep their order.

use std::collections::BTreeMap;

use olympus_ir::system::{BATCH_HEADER, Dispatch, End, Mark, Role, Stream};
use olympus_netlist::Expr;

use super::{Builder, pins_of};
use crate::netlist::streams::pin_net;
use crate::netlist::wire::Wire;

impl<'top> Builder<'_, 'top> {
    /// Each input with its wire for each lane.
    pub(super) fn take_inputs(&mut self) -> Vec<(End, Vec<Wire>)> {
        self.top.module.section("Inputs of the pipeline");
        let graph = self.graph;
        let is_input = |stream: &&Stream| {
            let host = End::Host(stream.name.clone());
            graph.connections.iter().any(|connection| connection.from == host)
        };
        let mut by_header: BTreeMap<String, Vec<&Stream>> = BTreeMap::new();
        for input in self.top.context.kernel.streams.iter().filter(is_input) {
            by_header.entry(graph.header_of(&input.name)).or_default().push(input);
        }
        let mut all = Vec::new();
        for (header, inputs) in by_header {
            let wires = match graph.marked {
                true => self.trim(&header, &inputs),
                false => inputs.iter().map(|input| vec![pins_of(input)]).collect(),
            };
            all.extend(inputs.iter().map(|input| End::Host(input.name.clone())).zip(wires));
        }
        all
    }

    /// Cuts the jobs of `inputs` to the lengths in `header`, and puts a mark after each.
    fn trim(&mut self, header: &str, inputs: &[&Stream]) -> Vec<Vec<Wire>> {
        let lengths = pins_of(self.stream(header));
        let copies = self.dispatch("header", &lengths, inputs.len() as u32, Dispatch::Broadcast, 1);
        let trim = |(input, lengths): (&&Stream, Wire)| {
            let (name, width, lanes) =
                (&input.name, input.element.width, self.graph.lanes.unwrap_or(1));
            let trimmed = Wire::declare_lanes(
                &mut self.top.module,
                &format!("{name}_batch"),
                width + 1,
                lanes,
            );
            let steps = if header == BATCH_HEADER { self.graph.batch } else { input.height };
            let block = match lanes {
                1 => self
                    .block("trim", name, width)
                    .parameter("STEPS", steps)
                    .parameter("STEP", input.height / steps),
                _ => self
                    .block("scatter", name, width)
                    .parameter("LANES", lanes)
                    .parameter("WORDS", steps / u64::from(lanes)),
            };
            let block = pins_of(input).connect(lengths.connect(block, "header"), "in");
            self.top.module.instantiate(trimmed.connect(block, "out"));
            trimmed.lanes()
        };
        inputs.iter().zip(copies).map(trim).collect()
    }

    pub(super) fn outputs(&self) -> Vec<&'top Stream> {
        self.top.context.kernel.streams.iter().filter(|stream| stream.role == Role::Out).collect()
    }

    /// A lane that has reached its mark waits for the others.
    pub(super) fn give(&mut self, stream: &Stream, lanes: &[Wire]) {
        let (module, width, drain) = (&mut self.top.module, stream.element.width, pins_of(stream));
        let elements = Expr::concat(lanes.iter().map(|lane| lane.data.slice(0, width)));
        let every = |bits: Vec<Expr>| bits.into_iter().fold(Expr::ones(1), |all, bit| all & bit);
        // The bit between an element and the mark, if there is one, is low in a blank.
        let is_kept = |lane: &Wire| match lane.data.width() - width {
            2 => !lane.mark() & lane.data.bit(width),
            _ => !lane.mark(),
        };
        for (pin, mark) in &stream.pins.marks {
            let value = match mark {
                Mark::Last => every(lanes.iter().map(Wire::mark).collect()),
                _ => Expr::concat(lanes.iter().map(is_kept)),
            };
            module.assign(&pin_net(pin), value);
        }
        let Some(last) = stream.pins.mark(Mark::Last).filter(|_| lanes.len() > 1) else {
            return Wire { data: elements, ..lanes[0].clone() }.join(module, &drain);
        };
        module.assign(&drain.valid, every(lanes.iter().map(|lane| lane.valid.clone()).collect()));
        module.assign(&drain.data, elements);
        for lane in lanes {
            module.assign(
                &lane.ready,
                drain.valid.clone() & drain.ready.clone() & (pin_net(last) | !lane.mark()),
            );
        }
    }
}
