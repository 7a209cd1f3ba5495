//! What each net is called. One that the program has not named takes after what it leads to.

use crate::node::{Name, Op};
use crate::stage::Stage;

/// No more operations than this are written in one expression.
const LONGEST_EXPRESSION: u32 = 6;

fn word(op: Op) -> &'static str {
    match op {
        Op::Add => "sum",
        Op::Subtract => "difference",
        Op::Product | Op::SignedProduct(..) => "product",
        Op::Equal => "equal",
        Op::Less | Op::SignedLess(_) => "less",
        Op::Select => "choice",
        Op::Not => "not",
        Op::And => "and",
        Op::Or => "or",
        Op::Xor => "xor",
        Op::Place(_) | Op::ShiftLeft | Op::ShiftRight | Op::SignedShiftRight(_) => "shifted",
        Op::Rom(_) => "entry",
        _ => "bits",
    }
}

/// For each net, how many operations and results read it.
fn users(stage: &Stage) -> Vec<u32> {
    let (flow, mut users) = (&stage.flow, vec![0; stage.flow.size()]);
    let states = stage.states.values().flat_map(|state| {
        state.writes.iter().copied().chain(state.memory.and_then(|memory| memory.key))
    });
    stage.results().chain(states).for_each(|net| users[net.place()] += 1);
    for net in flow.nets().rev() {
        let is_live = u32::from(users[net.place()] > 0);
        flow.operands(net).iter().for_each(|own| users[own.place()] += is_live);
    }
    users
}

/// Whether each net leads to a result or a write.
pub(crate) fn live(stage: &Stage) -> Vec<bool> {
    users(stage).into_iter().map(|users| users > 0).collect()
}

/// For each net its name, and whether it needs none where its step has its only use.
pub(super) fn of(stage: &Stage) -> Vec<(String, bool)> {
    let (flow, users) = (&stage.flow, users(stage));
    let mut stems: Vec<Option<String>> = vec![None; flow.size()];
    for output in stage.outputs.values() {
        let nets = output.slots.iter().flat_map(|slot| slot.nets());
        nets.for_each(|net| stems[net.place()] = Some(output.name.clone()));
    }
    let mut names = vec![(String::new(), false); flow.size()];
    for net in flow.nets().rev().filter(|net| users[net.place()] > 0) {
        let (op, name) = (flow.op(net), &flow.node(net).name);
        let own = match (op, name) {
            (_, Some(Name::Own(name))) => Some(name.clone()),
            (Op::Input { port, .. }, _) => Some(stage.inputs[&port].name.clone()),
            (Op::Lookup { setting, .. }, _) => Some(stage.settings[&setting].name.clone()),
            (Op::Active(phase), _) => Some(format!("in_phase{phase}")),
            (Op::Index(_), _) => Some("turn".to_owned()),
            _ => op.state().map(|state| stage.states[&state].name.clone()),
        };
        let stem = own.clone().or(stems[net.place()].take()).unwrap_or("check".to_owned());
        let step = if let Some(Name::Step(step)) = name { step } else { word(op) };
        let is_nameless = name.is_none() && own.is_none() && users[net.place()] == 1;
        names[net.place()] = (own.unwrap_or_else(|| format!("{stem}_{step}")), is_nameless);
        flow.operands(net).iter().for_each(|own| stems[own.place()] = Some(stem.clone()));
    }
    let mut lengths = vec![0; flow.size()];
    for net in flow.nets() {
        let length = 1 + flow.operands(net).iter().map(|own| lengths[own.place()]).sum::<u32>();
        names[net.place()].1 &= length < LONGEST_EXPRESSION;
        lengths[net.place()] = if names[net.place()].1 { length } else { 0 };
    }
    names
}
