//! A pipeline in the top module of its unit.
//!
//! ```text
//! feed -> trim --+--> FIFO -> dispatch -> FIFO -> replica -> FIFO -> gather --+--> FIFO -> ... -> drain
//!                +--> (other connections)   (one row for each replica)        +--> (other connections)
//! ```

use std::collections::BTreeMap;

use olympus_ip_library::figures::stream::fifo::is_block;
use olympus_ir::plan::{Pipeline, UnitDesign};
use olympus_ir::registers::ArgumentKind;
use olympus_ir::system::{BATCH_HEADER, Dispatch, End, Gather, Graph, Mark, Node, Role, Stream};
use olympus_netlist::{Direction, Expr, Instance};

use super::Top;
use super::control::Control;
use super::link::scalar_field;
use super::link_gates::Gate;
use super::member::port_name;
use super::streams::{element_net, flag, pin_net};
use super::wire::Wire;
use crate::pipeline::{gather_depth, replica_depth};

struct Builder<'a, 'top> {
    top: &'a mut Top<'top>,
    control: &'a Control,
    graph: &'a Graph,
    designs: &'a [UnitDesign],
    /// The far end of each connection's FIFO, once its source is built.
    arrivals: Vec<Option<Wire>>,
    busy: Vec<Expr>,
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
    };
    builder.take_inputs();
    let gates_of = |direction| gates.iter().filter(move |gate| gate.direction == direction);
    gates_of(Direction::Input).for_each(|gate| builder.send(&End::Link(gate.link), &gate.wire));
    for place in 0..graph.nodes.len() {
        builder.place(place);
    }
    builder.give_outputs();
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

    /// Sends `wire` into the FIFO of each connection that starts at `from`.
    fn send(&mut self, from: &End, wire: &Wire) {
        let graph = self.graph;
        let own: Vec<_> =
            graph.connections.iter().enumerate().filter(|(_, c)| c.from == *from).collect();
        let name = |end| graph.name_of(end).replace('.', "_");
        let copies = self.dispatch(
            &format!("{}_fork", name(from)),
            wire,
            own.len() as u32,
            Dispatch::Broadcast,
            1,
        );
        for ((place, connection), copy) in own.into_iter().zip(copies) {
            self.arrivals[place] =
                Some(self.fifo(&format!("to_{}", name(&connection.to)), &copy, connection.depth));
        }
    }

    fn arrival(&self, to: &End) -> Wire {
        self.arrivals[self.graph.feeding(to)].clone().expect("nodes are in order")
    }

    fn take_inputs(&mut self) {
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
        for (header, inputs) in by_header {
            let wires = match graph.marked {
                true => self.trim(&header, &inputs),
                false => inputs.iter().map(|input| pins_of(input)).collect(),
            };
            for (input, wire) in inputs.iter().zip(wires) {
                self.send(&End::Host(input.name.clone()), &wire);
            }
        }
    }

    /// Cuts the jobs of `inputs` to the lengths in `header`, and puts a mark after each.
    fn trim(&mut self, header: &str, inputs: &[&Stream]) -> Vec<Wire> {
        let lengths = pins_of(self.stream(header));
        let copies = self.dispatch("header", &lengths, inputs.len() as u32, Dispatch::Broadcast, 1);
        let trim = |(input, lengths): (&&Stream, Wire)| {
            let steps = if header == BATCH_HEADER { self.graph.batch } else { input.height };
            let trimmed = self.wire(&format!("{}_batch", input.name), input.element.width + 1);
            let block = (self.block("trim", &input.name, input.element.width))
                .parameter("STEPS", steps)
                .parameter("STEP", input.height / steps);
            let block = pins_of(input).connect(lengths.connect(block, "header"), "in");
            self.top.module.instantiate(trimmed.connect(block, "out"));
            trimmed
        };
        inputs.iter().zip(copies).map(trim).collect()
    }

    fn place(&mut self, place: usize) {
        let node = &self.graph.nodes[place];
        let (name, replicas) = (&node.kernel.name, node.replicas);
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
                output.element.width + u32::from(self.graph.marked),
            );
            let wires: Vec<Wire> = (0..replicas)
                .map(|number| self.wire(&format!("{prefix}_out{number}"), width))
                .collect();
            connect(port_name(&output.name, Direction::Output), &wires);
            let mut gathered = wires[0].clone();
            if replicas > 1 {
                let depth = gather_depth(node, &output);
                let queued: Vec<Wire> = wires
                    .iter()
                    .zip(0..)
                    .map(|(wire, number)| {
                        self.fifo(&format!("{prefix}_queued{number}"), wire, depth)
                    })
                    .collect();
                gathered = self.wire(&prefix, width);
                let gather = (self.block("gather", &prefix, width))
                    .parameter("INPUTS", replicas)
                    .parameter("MARKED", self.graph.marked)
                    .parameter("BLOCKING", node.gather == Gather::Blocking)
                    .parameter("TURN", node.turn(&output));
                self.top.module.instantiate(
                    gathered.connect(Wire::bundle(&queued).connect(gather, "in"), "out"),
                );
            }
            self.send(&End::Port { node: place, name: output.name }, &gathered);
        }
        instances.into_iter().for_each(|instance| self.top.module.instantiate(instance));
    }

    /// A replica with its control, constants and scalars. All take a constant in the same cycles.
    fn replica(&mut self, node: &Node, design: &UnitDesign, number: u32) -> Instance {
        let (kernel, name) = (self.top.context.kernel, format!("{}{number}", node.kernel.name));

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
            if number > 0 {
                constant.ready = self.top.module.wire(format!("unused_{name}_{own}_ready"), 1);
            }
            instance = constant.connect(instance, &port_name(own, Direction::Input));
        }
        let instance = super::breaches::hear(self.top, &node.kernel, node.first_guard, instance);
        super::state::connect_replica(&node.kernel, &name, instance)
    }

    fn give_outputs(&mut self) {
        self.top.module.section("Outputs of the pipeline");
        for stream in
            self.top.context.kernel.streams.iter().filter(|stream| stream.role == Role::Out)
        {
            let mut wire = self.arrival(&End::Host(stream.name.clone()));
            for (pin, mark) in &stream.pins.marks {
                let value: Expr = if *mark == Mark::Last { wire.mark() } else { !wire.mark() };
                self.top.module.assign(&pin_net(pin), value);
            }
            wire.data = wire.data.slice(0, stream.element.width);
            wire.join(&mut self.top.module, &pins_of(stream));
        }
    }
}
