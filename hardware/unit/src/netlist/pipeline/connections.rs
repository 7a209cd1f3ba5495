//! What lies between an output and an input.
//!
//! ```text
//! fork -> FIFO -> merge -> split -> regroup -> join
//! ```
//!
//! Only the FIFO is always there.

use olympus_ip_library::figures::stream::fifo::is_block;
use olympus_ir::system::{Dispatch, End};
use olympus_netlist::{Expr, Instance};

use super::Builder;
use crate::netlist::wire::Wire;
use crate::pipeline::{group, regroup_depth};

impl Builder<'_, '_> {
    fn name_of(&self, end: &End) -> String {
        self.in_lane(&self.graph.name_of(end).replace('.', "_"))
    }

    /// Sends `wire` into the FIFO of each connection that starts at `from`.
    pub(super) fn send(&mut self, from: &End, wire: &Wire) {
        let graph = self.graph;
        let own: Vec<_> =
            graph.connections.iter().enumerate().filter(|(_, c)| c.from == *from).collect();
        let name = format!("{}_fork", self.name_of(from));
        let copies = self.dispatch(&name, wire, own.len() as u32, Dispatch::Broadcast, 1);
        for ((place, connection), copy) in own.into_iter().zip(copies) {
            let name = format!("to_{}", self.name_of(&connection.to));
            self.arrivals[place] = Some(self.fifo(&name, &copy, connection.depth));
        }
    }

    /// All that comes to `to`, as that takes it.
    pub(super) fn arrival(&mut self, to: &End) -> Wire {
        let (graph, name) = (self.graph, self.name_of(to));
        let arrived = graph
            .feeding(to)
            .map(|(place, _)| self.arrivals[place].clone().expect("nodes are in order"));
        let mut wire = self.gather(&format!("{name}_merged"), &arrived.collect::<Vec<_>>(), None);
        let (_, connection) = graph.feeding(to).next().expect("an input is connected");
        let (joined, parts) = connection.ratio();
        if parts > 1 {
            wire = self.split(&name, &wire, parts as u32);
        }
        if let Some(group) = group(graph, connection) {
            let (whole, depth) =
                (self.wire(&format!("{name}_groups"), wire.data.width()), regroup_depth(group));
            // What it holds belongs to the stream, and not to the run.
            let block = (self.top.block(
                "olympus_regroup",
                format!("u_{name}_regroup"),
                &self.control.core_reset,
            ))
            .parameter("WIDTH", wire.data.width() - 1)
            .parameter("GROUP", group)
            .parameter("DEPTH", depth)
            .parameter("BLOCK", is_block(depth));
            self.top.module.instantiate(whole.connect(wire.connect(block, "in"), "out"));
            wire = whole;
        }
        if joined > 1 { self.join(&name, &wire, joined as u32) } else { wire }
    }

    /// The blocks that change the width always have a mark.
    fn with_mark(&self, wire: &Wire) -> Wire {
        let mark = (!self.graph.marked).then(|| Expr::zeros(1));
        Wire { data: Expr::concat([wire.data.clone()].into_iter().chain(mark)), ..wire.clone() }
    }

    fn without_mark(&mut self, wire: Wire) -> Wire {
        if self.graph.marked {
            return wire;
        }
        self.top.module.leave_unused(wire.mark());
        Wire { data: wire.element(), ..wire }
    }

    fn split(&mut self, name: &str, wire: &Wire, parts: u32) -> Wire {
        let wide = self.with_mark(wire);
        let width = wide.element().width() / parts;
        let narrow = self.wire(&format!("{name}_parts"), width);
        let [mark, ends, keep] = ["mark", "ends", "unused_keep"]
            .map(|own| self.top.module.wire(format!("{name}_parts_{own}"), 1));
        let block: Instance = (self.block("serialiser", name, width))
            .parameter("SLOTS", parts)
            .connect("has_room", &wide.ready)
            .connect("load", &wide.ready)
            .connect("in_item", &(wide.valid.clone() & !wide.mark()))
            .connect("in_mark", &(wide.valid.clone() & wide.mark()))
            .connect("in_ends", &wide.data.bit(0))
            .connect("in_keep", &Expr::ones(parts))
            .connect("in_data", &wide.element())
            .connect("out_keep", &keep)
            .connect("out_mark", &mark)
            .connect("out_ends", &ends);
        self.top.module.instantiate(narrow.connect(block, "out"));
        let data =
            self.top.module.define(format!("{name}_part"), Wire::marked(&narrow.data, mark, ends));
        self.without_mark(Wire { data, ..narrow })
    }

    fn join(&mut self, name: &str, wire: &Wire, count: u32) -> Wire {
        let narrow = self.with_mark(wire);
        let width = narrow.element().width();
        let wide = self.wire(&format!("{name}_joined"), count * width + 1);
        let block = self.block("deserialiser", name, width).parameter("COUNT", count);
        self.top.module.instantiate(wide.connect(narrow.connect(block, "in"), "out"));
        self.without_mark(wide)
    }
}
