//! Kernels with a `program`. Each becomes a pipeline, which takes in the kernels that it calls.

use std::collections::BTreeSet;

use olympus_generated::{adjust_scalars, refuse_core_keys, top_name};
use olympus_ir::system::{
    Connection, CoreSpec, Dispatch, End, Gather, Interface, Kernel, Node, Operator, PlannerPins,
    Protection, Role, ScalarScope, Security,
};
use olympus_ir::{Diagnostic, Span};
use olympus_program::{Call, Callee, Program, Wire};
use olympus_schema::{Context, InputFile, KernelEntry, Text, all, is, limits, names, unsupported};

use crate::file::SystemFile;
use crate::graph::compose;
use crate::{operators, pipelines};

/// `given` are the other kernels. Those that only programs use are left out of the result.
pub fn add(cx: &Context, file: &SystemFile, mut given: Vec<Kernel>) -> Option<Vec<Kernel>> {
    for batch in
        file.kernels.iter().filter(|entry| entry.program.is_none()).flat_map(|entry| &entry.batch)
    {
        cx.refuse_ineffective(
            "batch",
            &cx.span(batch),
            "it goes with `program`",
            "remove it, or move it to the pipeline",
        );
    }
    let callees = given.iter().filter_map(|kernel| match kernel {
        Kernel::Core(kernel) => {
            let entry = file.entry(&kernel.name);
            Some(Callee {
                kernel,
                filters: entry.at_end.is_some()
                    || (entry.operator.is_some() && !is(&entry.operator, "map")),
            })
        }
        Kernel::Graph(_) => None,
    });
    let (callees, mut called): (Vec<Callee>, _) = (callees.collect(), BTreeSet::new());
    let entries = file.kernels.iter().filter_map(|entry| Some((entry, entry.program.as_ref()?)));
    let programs = all(entries.map(|(entry, path)| {
        let program = compile(cx, file, entry, path, &callees)?;
        called.extend(program.calls.iter().map(|call| call.kernel.clone()));
        pipeline(cx, file, entry, program, &callees)
    }))?;
    given.retain(|kernel| {
        !called.contains(&kernel.name) || pipelines::owner(&file.pipelines, &kernel.name).is_some()
    });
    given.extend(programs);
    given.sort_by_key(|kernel| {
        file.kernels.iter().position(|entry| entry.name.value == kernel.name)
    });
    Some(given)
}

fn compile(
    cx: &Context,
    file: &SystemFile,
    entry: &KernelEntry,
    path: &Text,
    callees: &[Callee],
) -> Option<Program> {
    let (name, alone) =
        (names::checked(cx, &entry.name), refuse_core_keys(cx, entry, path, "generated", ""));
    let parameters = entry.parameters.0.first().map(|(name, _)| name);
    let others = [
        ("ip", entry.ip.as_ref()),
        ("parameters", parameters),
        ("monitors", entry.monitors.as_ref()),
        ("buffer_sets", entry.buffer_sets.as_ref()),
        ("layout", entry.layout.as_ref()),
    ];
    let per_job =
        entry.scalars.iter().filter(|own| is(&own.per, "job")).map(|own| ("per", own.per.as_ref()));
    for (key, text) in
        entry.models().into_iter().chain(entry.generator_keys()).chain(others).chain(per_job)
    {
        if let Some(text) = text.filter(|_| key != "program") {
            cx.refuse_ineffective(key, &cx.span(text), "this kernel is a `program`", "remove it");
        }
    }
    if pipelines::owner(&file.pipelines, &entry.name.value).is_some() {
        let error = unsupported("a program in `pipelines:`", &cx.span(&entry.name));
        return cx.fail(
            error.help("call the other kernels from the program, which is a pipeline itself"),
        );
    }
    let source = InputFile::named(cx, path)?.to_source();
    let program = cx.recover(olympus_program::compile(&source, &name?, top_name, callees))?;
    program.notes.iter().for_each(|note| cx.report(note.clone()));
    alone.map(|()| program)
}

fn pipeline(
    cx: &Context,
    file: &SystemFile,
    entry: &KernelEntry,
    program: Program,
    callees: &[Callee],
) -> Option<Kernel> {
    let Program { operators, calls, wires, secret_tables, .. } = program;
    let parts = operators.into_iter().map(|own| {
        let kernel = &own.kernel;
        let names = kernel
            .arrays
            .iter()
            .map(|own| &own.name)
            .chain(kernel.scalars.iter().map(|own| &own.name));
        let settings = names.map(|name| (name.clone(), name.clone())).collect();
        let operator = Some(if own.is_map { Operator::Map } else { Operator::Filter });
        Some(Node {
            settings,
            is_in_step: own.follows_call,
            ..Node::new(own.kernel, operator, own.extra)
        })
    });
    let mut nodes = all(parts.chain(calls.iter().map(|call| called(cx, file, call, callees))))?;
    let mut labels = Vec::new();
    for node in &mut nodes {
        let label_of = |shared: &String| {
            secret_tables.iter().find(|(name, _)| name == shared).map(|own| &own.1)
        };
        let secret: Vec<_> = node
            .settings
            .iter()
            .filter_map(|(own, shared)| Some((own.clone(), label_of(shared)?)))
            .collect();
        labels.push(secret.first().map(|own| own.1));
        node.kernel
            .compartments
            .extend(secret.into_iter().map(|(own, _)| (own, Protection::Confidential)));
    }
    let connections = wires.iter().map(|wire| connection(wire, &nodes, &labels)).collect();
    let batch = entry
        .batch
        .as_ref()
        .map_or(Some(None), |text| cx.whole(text, &pipelines::BATCH).map(Some))?;
    let pins = entry.pins(cx, false);
    let (lanes, pins) = (pins.cores.clone(), PlannerPins { cores: None, ..pins });
    let interface = Interface {
        pins,
        is_program: true,
        ..Interface::new(entry.name.value.clone(), cx.span(&entry.name))
    };
    let mut graph = cx.recover(compose(interface, nodes, connections, batch))?;
    adjust_scalars(cx, entry, &mut graph.interface, "the program")?;
    pipelines::finish(cx, file, graph, lanes)
}

/// The node of a call. Its kernel has one for each place at which it is called.
fn called(cx: &Context, file: &SystemFile, call: &Call, callees: &[Callee]) -> Option<Node> {
    let given = callees
        .iter()
        .find(|own| own.kernel.name == call.kernel)
        .expect("a callee was called")
        .kernel;
    let mut kernel = CoreSpec { alternatives: Vec::new(), ..given.clone() };
    kernel.interface.name.clone_from(&call.name);
    bring_on_chip(cx, &mut kernel, &call.span)?;
    if kernel.core.runs_freely() && !call.per_call.is_empty() {
        let error = Diagnostic::error(
            "bad-call",
            format!(
                "`{}` has no start signal, so its `{}` is set once a run",
                call.kernel, call.per_call[0]
            ),
        );
        return cx.fail(error.at(&call.span, "").help(
            "pass a parameter of the program unchanged, or leave it out of the declaration",
        ));
    }
    let Interface { arrays, scalars, .. } = &mut kernel.interface;
    arrays
        .iter_mut()
        .filter(|own| call.per_call.contains(&own.name))
        .for_each(|own| own.role = Role::In);
    scalars
        .iter_mut()
        .filter(|own| call.per_call.contains(&own.name))
        .for_each(|own| own.per = ScalarScope::Job);
    let node = operators::node(cx, file.entry(&call.kernel), kernel)?;
    let is_in_turn = (node.dispatch, node.gather) == (Dispatch::RoundRobin, Gather::Blocking);
    let is_sequential = node.outputs().iter().all(|own| node.keeps_order(&own.name))
        && !(node.kernel.stateful && node.replicas > 1);
    let node = if node.replicas == 1 && !is_in_turn {
        Node { replicable: false, dispatch: Dispatch::RoundRobin, gather: Gather::Blocking, ..node }
    } else if is_sequential {
        node
    } else {
        let error = Diagnostic::error(
            "conflicting-pins",
            format!("the replicas of `{}` would change the program's result", call.kernel),
        );
        return cx.fail(
            error.at(&node.kernel.span, "").at(&call.span, "").help("remove its `replicas`"),
        );
    };
    Some(Node { settings: call.shared.clone(), is_in_step: call.is_in_step, ..node })
}

/// A connection cannot bring an array that stays in the card's memory, so each takes its `height`.
fn bring_on_chip(cx: &Context, kernel: &mut CoreSpec, call: &Span) -> Option<()> {
    for array in kernel.interface.arrays.iter_mut().filter(|array| array.ports.is_empty()) {
        if let Some(length) = array.length.take_if(|own| limits::HEIGHT.range.contains(&own.most)) {
            array.height = length.most;
        }
    }
    kernel.interface.assumed.clear();
    let Some((_, span, _)) = kernel.lengths().next() else { return Some(()) };
    let error =
        Diagnostic::error("bad-length", "a kernel that a program calls has arrays of fixed size");
    cx.fail(error.at(span, "").at(call, "").help("give it a `height`, the elements of one call"))
}

/// `labels` says for each node where a table that it reads is labelled confidential.
fn connection(wire: &Wire, nodes: &[Node], labels: &[Option<&Span>]) -> Connection {
    let ends = [(&wire.from, Node::outputs as fn(&Node) -> _), (&wire.to, Node::inputs)];
    let [(from, given), (to, taken)] = ends.map(|(end, ports)| match end {
        olympus_program::End::Host(name) => (End::Host(name.clone()), None),
        olympus_program::End::Port(kernel, name) => {
            let node = nodes
                .iter()
                .position(|own| own.kernel.name == *kernel)
                .expect("a wire ends at a node");
            let port = ports(&nodes[node])
                .into_iter()
                .find(|own| own.name == *name)
                .expect("and at a port");
            let asked = nodes[node].kernel.compartments.get(name).copied().unwrap_or_default();
            (End::Port { node, name: name.clone() }, Some((port.element, asked)))
        }
    });
    let asked = given.into_iter().chain(taken).map(|own| own.1).max().unwrap_or_default();
    let label =
        from.node().map_or(wire.is_secret.then_some(&wire.span), |node| labels[node]).cloned();
    let protection = if wire.is_secret { Protection::Confidential } else { asked };
    let element = given.or(taken).expect("one end is a node's").0;
    Connection::new(
        wire.span.clone(),
        from,
        to,
        element,
        Security { protection, label, is_released: false },
    )
}
