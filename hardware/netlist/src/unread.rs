//! Which bits of a module nothing reads.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::expr::{Expr, Node};
use super::{Direction, Item, Module};

/// For each net, the stretches of it that are read.
type Reads<'a> = HashMap<&'a str, Vec<Range<u32>>>;

fn note<'a>(value: &'a Expr, wanted: &impl Fn(&str) -> bool, reads: &mut Reads<'a>) {
    if let Some((net, bits)) = value.bits_of_net().filter(|(net, _)| wanted(net)) {
        reads.entry(net).or_default().push(bits);
    }
    value.parts().iter().for_each(|part| note(part, wanted, reads));
}

fn flattened(bits: &Expr) -> Vec<&Expr> {
    match &bits.node {
        Node::Concat(parts) => parts.iter().rev().flat_map(flattened).collect(),
        _ => vec![bits],
    }
}

impl Module {
    /// What is certainly read. An instance may drive any net but an input of the module.
    fn reads(&self) -> Reads<'_> {
        let inputs = self.ports.iter().filter(|port| port.direction == Direction::Input);
        let inputs: HashSet<&str> = inputs.map(|port| port.name.as_str()).collect();
        let mut reads = Reads::new();
        for item in &self.items {
            let values: Vec<&Expr> = match item {
                Item::Wire { value, .. } => value.iter().collect(),
                Item::Assign { value, .. } => vec![value],
                Item::Update { clock, reset, enable, value, .. } => {
                    let reset = reset.iter().flat_map(|reset| [&reset.when, &reset.to]);
                    [clock, value].into_iter().chain(enable).chain(reset).collect()
                }
                Item::Case { selector, arms, otherwise, .. } => {
                    arms.iter().map(|(_, value)| value).chain([selector, otherwise]).collect()
                }
                Item::Instance(instance) => {
                    for (_, net) in &instance.connections {
                        note(net, &|net| inputs.contains(net), &mut reads);
                    }
                    continue;
                }
                Item::Section(_)
                | Item::Comment(_)
                | Item::Register { .. }
                | Item::Memory { .. } => continue,
            };
            values.into_iter().for_each(|value| note(value, &|_| true, &mut reads));
        }
        reads
    }

    /// What was given to `leave_unused`, but for constants, repeats and what is read after all.
    pub(super) fn unread(&self) -> Vec<Expr> {
        let (reads, mut seen) = (self.reads(), HashSet::new());
        let is_read = |bits: &Expr| {
            bits.bits_of_net().is_some_and(|(net, mut bits)| {
                reads
                    .get(net)
                    .is_some_and(|read| bits.all(|bit| read.iter().any(|own| own.contains(&bit))))
            })
        };
        let all = self.unused.iter().flat_map(flattened);
        all.filter(|bits| bits.constant().is_none() && !is_read(bits) && seen.insert(*bits))
            .cloned()
            .collect()
    }
}

/// Takes the input `name` from each module that does not read it, and from the instances of those.
/// Each module comes after those that it instantiates.
pub fn drop_unread_input(modules: &mut [Module], name: &str) {
    let mut without = HashSet::new();
    for module in modules {
        for item in &mut module.items {
            if let Item::Instance(instance) = item
                && without.contains(&instance.module)
            {
                instance.connections.retain(|(port, _)| port != name);
            }
        }
        if module.ports.iter().any(|port| port.name == name) && !module.reads().contains_key(name) {
            module.ports.retain(|port| port.name != name);
            let unused = module.unused.iter().flat_map(flattened);
            module.unused = unused
                .filter(|bits| bits.bits_of_net().is_none_or(|(net, _)| net != name))
                .cloned()
                .collect();
            without.insert(module.name.clone());
        }
    }
}
