//! From the graphs of a program to its operators, and the wires between them and the kernels.

use std::collections::BTreeMap;

use olympus_dataflow::{
    BYPASS, BYPASS_NAMES, Dependence, Operator, Stage, cut, operator, optimise,
};
use olympus_ir::{Diagnostic, Span};

use crate::lower::{Domain, Lowered, Terminal};
use crate::syntax::outside;
use crate::{Call, End, Program, Wire};

pub fn program(
    lowered: Lowered,
    name: &str,
    top: fn(&str) -> String,
) -> Result<Program, Diagnostic> {
    let Lowered { stage, domains, calls, links, secret_tables, span } = lowered;
    if !links.iter().any(|link| matches!(link.to, Terminal::Host(..))) {
        return Err(outside(&span, "nothing comes out of this program", "return a `Vec`"));
    }
    let mut parts = Vec::new();
    for domain in domains {
        parts.extend(parts_of(&stage, domain, &calls, &span)?);
    }
    // The host may set a scalar that nothing reads.
    let is_shared = |name: &str| calls.iter().flat_map(|own| &own.shared).any(|own| own.1 == name);
    for (&number, setting) in
        stage.settings.iter().filter(|(_, own)| own.height.is_none() && !is_shared(&own.name))
    {
        if !parts.is_empty() && parts.iter().all(|part| !part.settings.contains_key(&number)) {
            parts[0].settings.insert(number, setting.clone());
        }
    }
    let named = |place: usize| {
        if parts.len() == 1 { name.to_owned() } else { format!("{name}_part{}", place + 1) }
    };
    let (mut ports, mut wires) = (BTreeMap::new(), Vec::new());
    for (place, part) in parts.iter().enumerate() {
        let inputs = part.inputs.iter().map(|(port, own)| (port, &own.name));
        let all = inputs.chain(part.outputs.iter().map(|(port, own)| (port, &own.name)));
        ports.extend(all.map(|(&port, own)| (port, End::Port(named(place), own.clone()))));
        if part.inputs.contains_key(&BYPASS) {
            let [to, from] =
                [0, 1].map(|back| End::Port(named(place - back), BYPASS_NAMES[back].into()));
            wires.push(Wire { from, to, span: span.clone(), is_secret: false });
        }
    }
    let end = |terminal: &Terminal| match terminal {
        Terminal::Host(name, _) => End::Host(name.clone()),
        Terminal::Call(call, port) => End::Port(calls[*call].name.clone(), port.clone()),
        Terminal::Port(port) => ports[port].clone(),
    };
    wires.extend(links.iter().map(|link| Wire {
        from: end(&link.from),
        to: end(&link.to),
        span: link.span.clone(),
        is_secret: [&link.from, &link.to].iter().any(|own| matches!(own, Terminal::Host(_, true))),
    }));
    let operators = parts
        .iter()
        .enumerate()
        .map(|(place, part)| operator(part, &named(place), &top(&named(place)), &span));
    let operators: Vec<Operator> = operators.collect();
    let notes = operators
        .iter()
        .flat_map(|own| own.dependences.iter().take(MOST_NOTES).map(|it| note(it, own.is_keyed)));
    Ok(Program { notes: notes.collect(), operators, calls, wires, secret_tables })
}

const MOST_NOTES: usize = 3;

fn parts_of(
    whole: &Stage,
    domain: Domain,
    calls: &[Call],
    span: &Span,
) -> Result<Vec<Stage>, Diagnostic> {
    let Domain { phases, inputs, outputs, panics, .. } = domain;
    let has_stream = inputs.values().any(|own| own.call.is_none());
    let first =
        outputs.values().map(|own| &own.span).chain(panics.iter().map(|own| &own.span)).next();
    match (has_stream, first) {
        (false, None) => return Ok(Vec::new()),
        (false, Some(place)) => {
            return Err(outside(
                place,
                "this belongs to no loop over a stream",
                "move it into one, or do it on the host",
            ));
        }
        (true, _) if outputs.values().all(|own| own.call.is_some()) => {
            let place = inputs.values().next().map_or(span, |own| &own.span);
            return Err(outside(
                place,
                "nothing comes of this stream",
                "return what is made of it, or remove it",
            ));
        }
        _ => {}
    }
    let mut stage = Stage { inputs, outputs, panics, ..whole.clone() };
    stage.phases.retain(|number, _| phases.contains(number));
    let stage = optimise(&stage);
    if let Some(call) =
        stage.inputs.values().filter_map(|own| own.call).find(|&call| !stage.needs(call))
    {
        return Err(outside(
            &calls[call].span,
            "the result of this call is not used",
            "remove the call",
        ));
    }
    cut(&stage, span).map_err(|feedback| {
        let Call { kernel, span, .. } = &calls[feedback.call];
        Diagnostic::error(
            "deadlock",
            format!("the result of `{kernel}` comes back to it through `{}`", feedback.state),
        )
        .at(span, "each call would wait for the one before")
        .at(&feedback.span, "")
        .help("do that step in the program itself, or keep the value in a `stateful` kernel")
    })
}

fn note(Dependence { name, span, interval, stores }: &Dependence, is_keyed: bool) -> Diagnostic {
    let (message, why, help) = match (is_keyed, stores) {
        (true, _) => (
            format!("elements with the same key have an interval of {interval} cycles"),
            format!("the next one needs this word of `{name}`"),
            "elements with different keys still follow in every cycle",
        ),
        (_, 2..) => (
            format!("the program takes an element at an interval of {interval} cycles"),
            format!("`{name}` is written {stores} times for each, through one port"),
            "give each write an array of its own",
        ),
        _ => (
            format!("the program takes an element at an interval of {interval} cycles"),
            format!("the next element needs this value of `{name}`"),
            "an addition and a comparison of integers fit in one cycle; move the rest off the way from the old value to the new",
        ),
    };
    Diagnostic::note("interval", message).at(span, why).help(help)
}
