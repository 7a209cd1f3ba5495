//! Drops what no result needs, narrows the rest, and shortens chains of sums.
//!
//! A net keeps only the low bits that something reads, and a state only those that its writes can
//! set. A chain of sums or of bitwise operations becomes a tree, whose last operand is the one that
//! comes from the same recurrence. Reads of a memory in different phases share a port.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use crate::copy::{Copier, Rewrite};
use crate::node::{Net, Op, mask};
use crate::recurrence;
use crate::stage::{Stage, When};

/// Narrower state makes narrower logic, and that narrower state again.
const ROUNDS: usize = 3;
/// The phase of a read that serves all phases.
const SHARED: usize = usize::MAX;

pub fn optimise(stage: &Stage) -> Stage {
    (1..ROUNDS).fold(round(stage), |stage, _| round(&stage))
}

fn round(old: &Stage) -> Stage {
    let (mut copier, mut pass) = (Copier::new(old), Narrowing::of(old));
    old.outputs.keys().for_each(|&port| copier.output(&mut pass, port));
    old.panics.iter().for_each(|panic| copier.panic(&mut pass, panic));
    let mut new = copier.finish(&mut pass);
    new.inputs.clone_from(&old.inputs);
    new.phases.extend(old.phases.iter().filter(|(_, phase)| phase.when == When::Stream));
    new
}

struct Narrowing {
    /// For each net, the low bits that matter; none if it is dead.
    needed: Vec<u32>,
    users: Vec<u32>,
    /// The longest way to each net, in operations.
    depths: Vec<u32>,
    groups: Vec<usize>,
    /// The greatest value that matters of each state.
    limits: BTreeMap<usize, u128>,
    /// For each read that shares a port, all that do.
    ports: BTreeMap<Net, Vec<Net>>,
    has_one_phase: bool,
}

impl Narrowing {
    fn of(stage: &Stage) -> Self {
        let (flow, (needed, of_states)) = (&stage.flow, needed_bits(stage));
        let live = || flow.nets().filter(|net| needed[net.place()] > 0);
        let (mut users, mut depths) = (vec![0; flow.size()], vec![0; flow.size()]);
        stage.results().for_each(|net| users[net.place()] += 1);
        for net in live() {
            for operand in flow.operands(net) {
                users[operand.place()] += 1;
                depths[net.place()] = depths[net.place()].max(depths[operand.place()] + 1);
            }
        }
        let is_own_phase = |net| match flow.op(net) {
            Op::Active(phase) => stage.phases[&phase].when != When::Stream,
            _ => false,
        };
        let limit =
            |(&state, &bits): (&usize, &u32)| (state, written(stage, state).min(mask(bits)));
        Self {
            groups: recurrence::membership(&recurrence::groups(stage)),
            limits: of_states.iter().map(limit).collect(),
            ports: shared_ports(stage, live()),
            has_one_phase: !live().any(is_own_phase),
            needed,
            users,
            depths,
        }
    }

    /// Collects what the chain that ends in `net` combines, each term with whether it is taken away.
    fn terms(&self, stage: &Stage, net: Net, width: u32) -> Vec<(Net, bool)> {
        let flow = &stage.flow;
        let family = |net| if flow.op(net) == Op::Subtract { Op::Add } else { flow.op(net) };
        let never_wraps = |own: Net| match (flow.op(own), flow.operands(own)) {
            (Op::Add, &[a, b]) => flow.most(a).saturating_add(flow.most(b)) <= flow.most(own),
            (op, _) => op != Op::Subtract,
        };
        let (mut open, mut terms) = (vec![(net, false)], Vec::new());
        while let Some((own, is_negative)) = open.pop() {
            let is_inner = family(own) == family(net)
                && self.users[own.place()] == 1
                && (flow.width(own) >= width || never_wraps(own));
            match flow.operands(own) {
                &[a, b] if own == net || is_inner => {
                    open.extend([
                        (b, is_negative != (flow.op(own) == Op::Subtract)),
                        (a, is_negative),
                    ]);
                }
                _ => terms.push((own, is_negative)),
            }
        }
        terms
    }

    /// Combines the two earliest terms until one is left.
    fn tree(&mut self, copier: &mut Copier, net: Net, width: u32) -> Net {
        let (op, mut heap) = (copier.old.flow.op(net), BinaryHeap::new());
        for (term, is_negative) in self.terms(copier.old, net, width) {
            let is_late = self.groups[term.place()] == self.groups[net.place()];
            heap.push(Reverse((
                is_late,
                self.depths[term.place()],
                copier.copy(self, term),
                is_negative,
            )));
        }
        loop {
            let Reverse((_, _, a, a_is_negative)) = heap.pop().expect("a chain has terms");
            let Some(Reverse((is_late, depth, b, b_is_negative))) = heap.pop() else { return a };
            let (op, operands) = match (a_is_negative, b_is_negative) {
                (true, false) => (Op::Subtract, [b, a]),
                (false, true) => (Op::Subtract, [a, b]),
                _ => (if op == Op::Subtract { Op::Add } else { op }, [a, b]),
            };
            let both = copier.new.flow.make(op, &operands, width);
            heap.push(Reverse((is_late, depth + 1, both, a_is_negative && b_is_negative)));
        }
    }

    /// A choice between a sum and one of its terms, as a sum whose other term may be zero. That
    /// lets it join a chain.
    fn optional_term(&mut self, copier: &mut Copier, net: Net, width: u32) -> Option<Net> {
        let flow = &copier.old.flow;
        let &[bit, set, clear] = flow.operands(net) else { return None };
        [(set, clear), (clear, set)].into_iter().find_map(|(sum, before)| {
            let term = match (flow.op(sum), flow.operands(sum)) {
                _ if self.users[sum.place()] > 1 => return None,
                (Op::Add | Op::Subtract, &[first, term]) if first == before => term,
                (Op::Add, &[term, second]) if second == before => term,
                _ => return None,
            };
            let [bit, before, term] = [bit, before, term].map(|own| copier.copy(self, own));
            let new = &mut copier.new.flow;
            let zero = new.constant(0);
            let term =
                if sum == set { new.select(bit, term, zero) } else { new.select(bit, zero, term) };
            Some(new.make(flow.op(sum), &[before, term], width))
        })
    }

    fn load(&mut self, copier: &mut Copier, net: Net, memory: usize) -> Net {
        let (flow, loads) = (&copier.old.flow, self.ports.get(&net).cloned().unwrap_or(vec![net]));
        let mut address = copier.copy(self, flow.operands(loads[0])[0]);
        for &load in &loads[1..] {
            let Op::Load { phase, .. } = flow.op(load) else { unreachable!("a port has loads") };
            let own = copier.copy(self, flow.operands(load)[0]);
            let is_active = copier.source(Op::Active(phase), &[], 1);
            address = copier.new.flow.select(is_active, own, address);
        }
        copier.source(Op::Load { memory, phase: SHARED }, &[address], self.limits[&memory])
    }
}

impl Rewrite for Narrowing {
    fn rewrite(&mut self, copier: &mut Copier, net: Net) -> Net {
        let (flow, needed) = (&copier.old.flow, self.needed[net.place()]);
        let width = needed.min(flow.width(net));
        let copy = match flow.op(net) {
            _ if needed == 0 => copier.new.flow.constant(0),
            Op::Active(_) if self.has_one_phase => copier.new.flow.constant(1),
            Op::Register(state) | Op::Settled(state) => {
                copier.source(Op::Register(state), &[], self.limits[&state])
            }
            Op::Load { memory, .. } => self.load(copier, net, memory),
            Op::Add | Op::Subtract | Op::And | Op::Or | Op::Xor => self.tree(copier, net, width),
            Op::Select => (self.optional_term(copier, net, width))
                .unwrap_or_else(|| copier.unchanged(self, net, width)),
            _ => copier.unchanged(self, net, width),
        };
        copier.new.flow.fit(copy, width.max(1))
    }
}

/// Of each net, and of each state that is read.
fn needed_bits(stage: &Stage) -> (Vec<u32>, BTreeMap<usize, u32>) {
    let flow = &stage.flow;
    let (mut needed, mut of_states) = (vec![0; flow.size()], BTreeMap::<usize, u32>::new());
    let mut open: Vec<(Net, u32)> = stage.results().map(|net| (net, 128)).collect();
    while let Some((net, bits)) = open.pop() {
        let (op, operands) = (flow.op(net), flow.operands(net));
        let bits = if op.is_write() { bits } else { bits.min(flow.width(net)) };
        if bits <= needed[net.place()] {
            continue;
        }
        needed[net.place()] = bits;
        if let Some(number) = op.state().filter(|_| !op.is_write()) {
            let (state, most) = (&stage.states[&number], of_states.entry(number).or_default());
            *most = bits.max(*most);
            open.extend(state.writes.iter().map(|&write| (write, bits)));
            open.extend(state.memory.and_then(|memory| memory.key).map(|key| (key, 128)));
        }
        open.extend(operands.iter().enumerate().map(|(place, &operand)| match op {
            Op::Slice(low) => (operand, low + bits),
            Op::Place(low) => (operand, bits.saturating_sub(low)),
            Op::SignExtend(_) => (operand, bits),
            _ if op.wraps(place) || (op.is_write() && place + 1 == operands.len()) => {
                (operand, bits)
            }
            _ => (operand, 128),
        }));
    }
    (needed, of_states)
}

/// The greatest value that `state` can be given, other than one that it holds already.
fn written(stage: &Stage, state: usize) -> u128 {
    let (flow, own) = (&stage.flow, &stage.states[&state]);
    let values = own.writes.iter().filter_map(|&write| flow.operands(write).last().copied());
    let (mut open, mut seen): (Vec<Net>, _) = (values.collect(), std::collections::BTreeSet::new());
    let mut most = own.memory.map_or(1, |memory| memory.initial.max(1));
    while let Some(net) = open.pop() {
        match flow.op(net) {
            op if op.state() == Some(state) || !seen.insert(net) => {}
            Op::Select => open.extend(&flow.operands(net)[1..]),
            _ => most = most.max(flow.most(net)),
        }
    }
    most
}

/// Pairs the n-th read of each phase. One whose address is read from a memory keeps its own port,
/// since two such could each need the other's.
fn shared_ports(stage: &Stage, live: impl Iterator<Item = Net>) -> BTreeMap<Net, Vec<Net>> {
    let flow = &stage.flow;
    let mut is_loaded = vec![false; flow.size()];
    let (mut counts, mut ports) = (BTreeMap::new(), BTreeMap::<_, Vec<Net>>::new());
    for net in live {
        let follows_load = flow.operands(net).iter().any(|operand| is_loaded[operand.place()]);
        is_loaded[net.place()] = follows_load || matches!(flow.op(net), Op::Load { .. });
        let Op::Load { memory, phase: phase @ ..SHARED } = flow.op(net) else { continue };
        if !follows_load || stage.phases[&phase].when == When::Stream {
            let count = counts.entry((memory, phase)).or_insert(0);
            ports.entry((memory, *count)).or_default().push(net);
            *count += 1;
        }
    }
    ports.values().flat_map(|loads| loads.iter().map(|&load| (load, loads.clone()))).collect()
}
