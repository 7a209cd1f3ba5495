//! A pipeline in the top module of its unit.
//!
//! ```text
//! feed -> trim --+--> FIFO -> dispatch -> FIFO -> replica -> FIFO -> gather --+--> FIFO -> ... -> drain
//!                +--> (other connections)   (one row for each replica)        +--> (other connections)
//! ```

mod connections;
mod host;

use std::collections::BTreeSet;

use olympus_ip_library::figures::stream::fifo::is_block;
use olympus_ir::plan::{Pipeline, UnitDesign};
use olympus_ir::registers::ArgumentKind;
use olympus_ir::system::{Dispatch, End, Gather, Graph, Node, Stream};
use olympus_netlist::{Direction, Expr, Instance};

use super::Top;
use super::control::Control;
use super::link::scalar_field;
use super::link_gates::Gate;
use super::member::port_name;
use super::streams::{element_net, flag};
use super::wire::Wire;
use crate::pipeline::{gather_depth, keeps_blanks, replica_depth};

struct Builder<'a, 'top> {
    top: &'a mut Top<'top>,
    control: &'a Control,
    graph: &'a Graph,
    designs: &'a [UnitDesign],
    /// The far end of each connection's FIFO, once its source is built.
    arrivals: Vec<Option<Wire>>,
    busy: Vec<Expr>,
    /// The copy of the pipeline that is being built.
    lane: usize,
    /// Those that a replica has taken, which sets their pace for all.
    constants: BTreeSet<String>,
}

/// Joins the pins of the kernel's streams, which the feeds and drains have declared.
///
/// Returns whether any core is in a call, as one may be after its last output.
pub(super) fn build(
    top: &mut Top<'_>,
    control: &Control,
    pipeline: &Pipeline,
    gates: &[Gate],
) -> Expr {
    let Pipeline { graph, designs, .. } = pipeline;
    let mut builder = Builder {
        top,
        control,
        graph,
        designs,
        arrivals: vec![None; graph.connections.len()],
        busy: Vec::new(),
        lane: 0,
        constants: BTreeSet::new(),
    };
    let (inputs, outputs) = (builder.take_inputs(), builder.outputs());
    let gates_of = |direction| gates.iter().filter(move |gate| gate.direction == direction);
    let mut results = vec![Vec::new(); outputs.len()];
    for lane in 0..graph.lanes.unwrap_or(1) as usize {
        builder.lane = lane;
        inputs.iter().for_each(|(host, wires)| builder.send(host, &wires[lane]));
        gates_of(Direction::Input).for_each(|gate| builder.send(&End::Link(gate.link), &gate.wire));
        (0..graph.nodes.len()).for_each(|place| builder.place(place));
        for (output, wires) in outputs.iter().zip(&mut results) {
            wires.push(builder.arrival(&End::Host(output.name.clone())));
        }
    }
    builder.top.module.section("Outputs of the pipeline");
    outputs.iter().zip(results).for_each(|(output, wires)| builder.give(output, &wires));
    for gate in gates_of(Direction::Output) {
        builder.arrival(&End::Link(gate.link)).join(&mut builder.top.module, &gate.wire);
    }
    Expr::concat(builder.busy).any()
}

fn pins_of(stream: &Stream) -> Wire {
    Wire {
        valid: flag(&stream.pins.valid),
        ready: flag(&stream.pins.ready),
        data: element_net(stream),
    }
}

impl<'top> Builder<'_, 'top> {
    fn block(&self, kind: &str, name: &str, width: u32) -> Instance {
        (self.top.block(
            &format!("olympus_{kind}"),
            format!("u_{name}_{kind}"),
            &self.control.clear,
        ))
        .parameter("WIDTH", width)
    }

    fn wire(&mut self, name: &str, width: u32) -> Wire {
        Wire::declare(&mut self.top.module, name, width)
    }

    fn stream(&self, name: &str) -> &'top Stream {
        self.top.context.kernel.stream_of(name).expect("the pipeline has this stream")
    }

    fn fifo(&mut self, name: &str, from: &Wire, depth: u64) -> Wire {
        let out = self.wire(name, from.data.width());
        let level = self.top.module.wire(format!("unused_{name}_level"), depth.ilog2() + 1);
        let fifo = self
            .block("fifo", name, from.data.width())
            .parameter("DEPTH", depth)
            .parameter("BLOCK", is_block(depth));
        self.top
            .module
            .instantiate(out.connect(from.connect(fifo, "in"), "out").connect("level", &level));
        out
    }

    /// Spreads `from` over `count` wires, `turn` elements at a time.
    fn dispatch(
        &mut self,
        name: &str,
        from: &Wire,
        count: u32,
        policy: Dispatch,
        turn: u64,
    ) -> Vec<Wire> {
        if count == 1 {
            return vec![from.clone()];
        }
        let (module, width) = (&mut self.top.module, from.data.width());
        let out = Wire {
            valid: module.wire(format!("{name}_spread_valid"), count),
            ready: module.wire(format!("{name}_spread_ready"), count),
            data: module.wire(format!("{name}_spread_data"), width),
        };
        let block = self
            .block("dispatch", name, width)
            .parameter("OUTPUTS", count)
            .parameter("MARKED", self.graph.marked);
        let block = match policy {
            Dispatch::RoundRobin => block.parameter("TURN", turn),
            Dispatch::Key { low, bits } => {
                block.parameter("KEY_LOW", low).parameter("KEY_BITS", bits)
            }
            Dispatch::Broadcast => block.parameter("BROADCAST", true),
        };
        self.top.module.instantiate(out.connect(from.connect(block, "in"), "out"));
        (0..count)
            .map(|at| Wire {
                valid: out.valid.bit(at),
                ready: out.ready.bit(at),
                data: out.data.clone(),
            })
            .collect()
    }

    /// Collects `wires` into one: `turn` elements from each in turn, or else from any that has one.
    fn gather(&mut self, name: &str, wires: &[Wire], turn: Option<u64>) -> Wire {
        let [first, _, ..] = wires else { return wires[0].clone() };
        let gathered = self.wire(name, first.data.width());
        let block = (self.block("gather", name, first.data.width()))
            .parameter("INPUTS", wires.len() as u64)
            .parameter("MARKED", self.graph.marked)
            .parameter("BLOCKING", turn.is_some())
            .parameter("TURN", turn.unwrap_or(1));
        self.top
            .module
            .instantiate(gathered.connect(Wire::bundle(wires).connect(block, "in"), "out"));
        gathered
    }

    fn in_lane(&self, name: &str) -> String {
        self.graph.lanes.map_or(name.to_owned(), |_| format!("lane{}_{name}", self.lane))
    }

    fn place(&mut self, place: usize) {
        let node = &self.graph.nodes[place];
        let (name, replicas) = (self.in_lane(&node.kernel.name), node.replicas);
        self.top.module.section(format!("{replicas} x {name}"));
        let mut instances: Vec<Instance> =
            (0..replicas).map(|number| self.replica(node, &self.designs[place], number)).collect();
        let mut connect = |port: String, wires: &[Wire]| {
            instances = instances
                .drain(..)
                .zip(wires)
                .map(|(instance, wire)| wire.connect(instance, &port))
                .collect();
        };
        for input in node.inputs() {
            let (prefix, from) = (
                format!("{name}_{}", input.name),
                self.arrival(&End::Port { node: place, name: input.name.clone() }),
            );
            let mut wires = self.dispatch(&prefix, &from, replicas, node.dispatch, input.elements);
            for (number, wire) in wires.iter_mut().enumerate().filter(|_| replicas > 1) {
                *wire =
                    self.fifo(&format!("{prefix}_in{number}"), wire, replica_depth(node, &input));
            }
            connect(port_name(&input.name, Direction::Input), &wires);
        }
        for output in node.outputs() {
            let (prefix, width) = (
                format!("{name}_{}", output.name),
                output.element.width
                    + u32::from(self.graph.marked)
                    + u32::from(keeps_blanks(self.graph, node, &output.name)),
            );
            let mut wires: Vec<Wire> = (0..replicas)
                .map(|number| self.wire(&format!("{prefix}_out{number}"), width))
                .collect();
            connect(port_name(&output.name, Direction::Output), &wires);
            for (number, wire) in wires.iter_mut().enumerate().filter(|_| replicas > 1) {
                *wire = self.fifo(
                    &format!("{prefix}_queued{number}"),
                    wire,
                    gather_depth(node, &output),
                );
            }
            let turn = (node.gather == Gather::Blocking).then(|| node.turn(&output));
            let gathered = self.gather(&prefix, &wires, turn);
            self.send(&End::Port { node: place, name: output.name }, &gathered);
        }
        instances.into_iter().for_each(|instance| self.top.module.instantiate(instance));
    }

    /// A replica with its control, constants and scalars. All take a constant in the same cycles.
    fn replica(&mut self, node: &Node, design: &UnitDesign, number: u32) -> Instance {
        let (kernel, name) =
            (self.top.context.kernel, self.in_lane(&format!("{}{number}", node.kernel.name)));

        let busy = self.top.module.wire(format!("{name}_busy"), 1);
        self.busy.push(busy.clone());
        let mut instance = Instance::new(&design.top, format!("u_{name}"))
            .connect("busy", &busy)
            .connect("clk", &self.top.clock)
            .connect("core_rst", &self.control.core_reset)
            .connect("clear", &self.control.clear)
            .connect("running", &self.control.running);
        for (own, shared) in &node.settings {
            if let Some(scalar) = node.kernel.scalars.iter().find(|scalar| scalar.name == *own) {
                let index = kernel
                    .scalars
                    .iter()
                    .position(|scalar| scalar.name == *shared)
                    .expect("the pipeline has each scalar");
                instance = instance.connect(
                    scalar_field(scalar),
                    self.control.argument(ArgumentKind::Scalar(index)),
                );
                continue;
            }
            let mut constant = pins_of(self.stream(shared));
            if !self.constants.insert(shared.clone()) {
                constant.ready = self.top.module.wire(format!("unused_{name}_{own}_ready"), 1);
            }
            instance = constant.connect(instance, &port_name(own, Direction::Input));
        }
        let instance = super::breaches::hear(self.top, &node.kernel, node.first_guard, instance);
        super::state::connect_replica(&node.kernel, &name, instance)
    }
}
