//! `<top>_<kernel>`: one replica of a kernel in a pipeline.
//!
//! It is built like a unit, but its movers end in connections and its run never ends. An operator
//! sees the marks itself. For any other core, `olympus_barrier` takes them round it.

use olympus_ir::plan::{Plan, UnitDesign};
use olympus_ir::system::{Graph, HostBuffer, Mark, Node, Role};
use olympus_netlist::{Direction, Expr, Module};

use super::control::Control;
use super::movers::{self, Movers};
use super::streams::{self, flag, pin_net};
use super::wire::Wire;
use super::{Context, Top, compute, free_running, parts};
use crate::flow::{self, Motion};
use crate::pipeline::keeps_blanks;
use crate::waits::WaitKind;
use crate::workload::Workload;

/// The ports of a replica that carry `buffer` in or out.
pub fn port_name(buffer: &str, direction: Direction) -> String {
    format!("{buffer}_{}", if direction == Direction::Input { "in" } else { "out" })
}

pub fn modules(plan: &Plan, node: &Node, design: &UnitDesign, graph: &Graph) -> Vec<Module> {
    let mut flows = flow::flows(&node.kernel);
    flows.retain(|flow| node.operator.is_none() || flow.motion == Motion::Broadcast);
    let work = Workload::of_core(&node.kernel);
    let context = Context { plan, kernel: &node.kernel, work, design, flows: &flows };
    let mut modules = parts(context, &node.kernel);
    modules.push(replica(context, node, graph));
    modules
}

fn replica(context: Context<'_>, node: &Node, graph: &Graph) -> Module {
    let marked = graph.marked;
    let purpose = format!("One replica of `{}`, between its connections.", node.kernel.name);
    let mut module = Module::new(&context.design.top, context.header(&purpose));
    let (clock, busy) = (module.input("clk", 1), module.output("busy", 1));
    let mut top = Top::new(context, module, clock);
    let mut ports = |buffers: Vec<HostBuffer>,
                     direction,
                     marked: bool|
     -> Vec<(HostBuffer, Wire)> {
        let port = |buffer: HostBuffer| {
            let width = buffer.element.width
                + u32::from(marked)
                + u32::from(keeps_blanks(graph, node, &buffer.name));
            let wire =
                Wire::ports(&mut top.module, &port_name(&buffer.name, direction), width, direction);
            (buffer, wire)
        };
        buffers.into_iter().map(port).collect()
    };
    let (inputs, outputs) = (
        ports(node.inputs(), Direction::Input, marked),
        ports(node.outputs(), Direction::Output, marked),
    );
    let constants =
        node.kernel.host_buffers().into_iter().filter(|buffer| buffer.role == Role::Const);
    let constants = ports(constants.collect(), Direction::Input, false);
    let control = Control::of_member(&mut top);
    top.ends.extend(
        constants
            .into_iter()
            .map(|(buffer, wire)| (port_name(&buffer.name, Direction::Input), wire)),
    );

    if node.operator.is_some() {
        let movers = movers::build(&mut top, &control);
        operate(&mut top, &movers, &inputs, &outputs);
        free_running::place_core(&mut top, &control, &node.kernel, &movers);
        free_running::leave_out_sets(&mut top, &control);
        top.module.assign(&control.jobs_finished, Expr::zeros(32));
        top.module.leave_unused(control.running.clone());
    } else {
        let sides = [(&inputs, Direction::Input), (&outputs, Direction::Output)];
        let inner = sides.map(|(ports, direction)| inner_wires(&mut top, ports, direction, marked));
        let admitted = admit(&mut top, &control, &inputs[0].0);
        let mut movers = movers::build(&mut top, &control);
        movers.loaded.extend(admitted);
        let finished = if node.kernel.core.runs_freely() {
            free_running::core(&mut top, &control, &node.kernel, &movers)
        } else {
            compute::build(&mut top, &control, &node.kernel, &movers);
            vec![control.jobs_finished.clone()]
        };
        if marked {
            pass_marks(&mut top, &control, [&inputs, &outputs], &inner, &finished);
        }
    }
    top.module.leave_unused(control.jobs_finished.clone());
    super::breaches::pass_on(&mut top);
    let in_call = top.waits.get(&WaitKind::CoreDone(0)).filter(|_| !node.kernel.core.runs_freely());
    top.module.assign(&busy, in_call.cloned().unwrap_or(Expr::zeros(1)));
    for wait in std::mem::take(&mut top.waits).into_values().filter(|wait| !wait.is_zero()) {
        top.module.leave_unused(wait);
    }
    top.module
}

/// The movers' ends of `ports`, which have no marks. The lengths of streams are not needed.
fn inner_wires(
    top: &mut Top<'_>,
    ports: &[(HostBuffer, Wire)],
    direction: Direction,
    marked: bool,
) -> Vec<Wire> {
    let inner = ports.iter().map(|(buffer, port)| {
        let wire = if marked {
            Wire::declare(
                &mut top.module,
                &format!("{}_inner", port_name(&buffer.name, direction)),
                buffer.element.width,
            )
        } else {
            port.clone()
        };
        top.ends.insert(port_name(&buffer.name, direction), wire.clone());
        if let Some(name) =
            top.context.kernel.stream_of(&buffer.name).and_then(|stream| stream.count_name())
        {
            let lengths = Wire {
                ready: Expr::ones(1),
                ..Wire::declare(&mut top.module, &format!("unused_{name}"), 32)
            };
            top.ends.insert(port_name(&name, direction), lengths);
        }
        wire
    });
    inner.collect()
}

/// Makes a core whose inputs are all streams wait for the first. Returns a pulse for each call.
fn admit(top: &mut Top<'_>, control: &Control, input: &HostBuffer) -> Option<Expr> {
    let Context { work, design, flows, .. } = top.context;
    if work.runs_freely || flows.iter().any(|flow| flow.motion == Motion::Load) {
        return None;
    }
    let end =
        top.ends.get_mut(&port_name(&input.name, Direction::Input)).expect("an input has an end");
    let mut wire = |name| top.module.wire(format!("{}_admitted{name}", input.name), 1);
    let (admitted, gated) =
        (wire(""), Wire { valid: wire("_valid"), ready: wire("_ready"), data: end.data.clone() });
    let outer = std::mem::replace(end, gated.clone());
    let block = (top.block("olympus_admit", "u_admit", &control.clear))
        .parameter("HEIGHT", input.elements)
        .parameter("SETS", design.buffer_sets)
        .connect("freed", &control.freed)
        .connect("admitted", &admitted)
        .connect("in_valid", &outer.valid)
        .connect("in_ready", &outer.ready)
        .connect("out_valid", &gated.valid)
        .connect("out_ready", &gated.ready);
    top.module.instantiate(block);
    Some(admitted)
}

fn pass_marks(
    top: &mut Top<'_>,
    control: &Control,
    [inputs, outputs]: [&[(HostBuffer, Wire)]; 2],
    [fed, giving]: &[Vec<Wire>; 2],
    finished: &[Expr],
) {
    top.module.section("Marks");
    let (passed, sending) =
        (top.module.wire("mark_passed", 1), top.module.wire("mark_sending", outputs.len() as u32));
    for ((_, port), inner) in inputs.iter().zip(fed) {
        top.module.assign(&inner.valid, port.valid.clone() & !port.mark());
        top.module.assign(&inner.data, port.element());
        top.module.assign(&port.ready, port.mark().select(passed.clone(), inner.ready.clone()));
    }
    for (((_, port), inner), place) in outputs.iter().zip(giving).zip(0..) {
        top.module.assign(&port.valid, inner.valid.clone() | sending.bit(place));
        top.module.assign(&inner.ready, port.ready.clone());
        top.module.assign(
            &port.data,
            Wire::marked(&inner.data, sending.bit(place), inputs[0].1.data.bit(0)),
        );
    }
    let waiting =
        inputs.iter().map(|(_, port)| port.valid.clone() & port.mark()).reduce(|a, b| a & b);
    finished.iter().for_each(|count| top.module.leave_unused(count.slice(16, 16)));
    let barrier = (top.block("olympus_barrier", "u_barrier", &control.clear))
        .parameter("HEIGHT", inputs[0].0.elements)
        .parameter("COUNTS", finished.len() as u64)
        .parameter("OUTPUTS", outputs.len() as u64)
        .connect("entering", &(fed[0].valid.clone() & fed[0].ready.clone()))
        .connect("finished", &Expr::concat(finished.iter().map(|count| count.slice(0, 16))))
        .connect("leaving", &Wire::bundle(giving).valid.any())
        .connect("waiting", &waiting.expect("a member has an input"))
        .connect("passed", &passed)
        .connect("out_valid", &sending)
        .connect("out_ready", &Expr::concat(outputs.iter().map(|(_, port)| port.ready.clone())));
    top.module.instantiate(barrier);
}

/// An operator's pins are the connections themselves. It gets nothing until it has its constants.
fn operate(
    top: &mut Top<'_>,
    movers: &Movers,
    inputs: &[(HostBuffer, Wire)],
    outputs: &[(HostBuffer, Wire)],
) {
    let (module, kernel) = (&mut top.module, top.context.kernel);
    module.section("Streams");
    let open = movers
        .constants_pending
        .iter()
        .fold(Expr::ones(1), |open, pending| open & !pending.clone());
    for stream in &kernel.streams {
        streams::declare_pins(module, stream);
        let (pins, data) = (&stream.pins, streams::element_net(stream));
        let mark = |mark| pin_net(pins.mark(mark).expect("an operator has marks"));
        if let Some((_, port)) = outputs.iter().find(|(output, _)| output.name == stream.name) {
            // A port with a bit to spare passes blanks on.
            let mut keep = pins.mark(Mark::Keep).map(|keep| pin_net(keep).any());
            let blank = keep.take_if(|_| port.element().width() > data.width());
            let (kept, data) = (
                keep.map(|keep| keep | mark(Mark::Last)),
                Expr::concat([data].into_iter().chain(blank)),
            );
            module.assign(&port.valid, kept.into_iter().fold(flag(&pins.valid), |a, b| a & b));
            module.assign(&flag(&pins.ready), port.ready.clone());
            module
                .assign(&port.data, Wire::marked(&data, mark(Mark::Last), mark(Mark::End).bit(0)));
            module.leave_unused(mark(Mark::End));
            continue;
        }
        let (_, input) = inputs
            .iter()
            .find(|(input, _)| input.name == stream.name)
            .expect("a stream has a port");
        module.assign(&flag(&pins.valid), input.valid.clone() & open.clone());
        module.assign(&input.ready, flag(&pins.ready) & open.clone());
        module.assign(&data, input.element());
        for (pin, mark) in &pins.marks {
            let value = match mark {
                Mark::Keep => (!input.mark()).repeated(pin.width),
                Mark::Last => input.mark(),
                Mark::Constant(value) => Expr::literal(pin.width, *value),
                Mark::First | Mark::End => (input.mark() & input.data.bit(0)).resized(pin.width),
            };
            module.assign(&pin_net(pin), value);
        }
    }
}
