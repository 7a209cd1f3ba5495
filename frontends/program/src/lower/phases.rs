//! When each piece of a program runs.
//!
//! A *domain* is what one operator does: code before its loops over streams, all those loops as
//! one, and code after them. A call of a kernel on whole streams begins another domain.

use std::collections::BTreeMap;

use olympus_dataflow::{Input, Net, Op, Output, Panic, Phase, When};
use olympus_ir::Diagnostic;
use rustc_hash::FxHashMap;

use super::{Lowerer, Lowering};

#[derive(Default)]
pub struct Domain {
    pub phases: Vec<usize>,
    pub inputs: BTreeMap<usize, Input>,
    pub outputs: BTreeMap<usize, Output>,
    pub panics: Vec<Panic>,
    pub(super) begin: usize,
    pub(super) stream: usize,
    /// The last phase so far after the stream, which has one item.
    pub(super) end: usize,
    /// The register that counts its elements.
    pub(super) counter: Option<usize>,
}

#[derive(Default)]
pub struct Time {
    pub domains: Vec<Domain>,
    pub phase: usize,
    /// For each phase its domain, and for each input the phase in which it is read.
    pub domain_of: Vec<usize>,
    pub phase_of_port: BTreeMap<usize, usize>,
    /// Nets as later phases have them.
    adapted: FxHashMap<(Net, usize), Net>,
    panic_spans: FxHashMap<usize, olympus_ir::Span>,
}

impl Lowerer<'_, '_> {
    pub(super) fn domain(&mut self) -> &mut Domain {
        self.time.domains.last_mut().expect("a domain is open")
    }

    pub(super) fn open_domain(&mut self) {
        self.time.domains.push(Domain::default());
        let [begin, stream, end] =
            [When::Before, When::Stream, When::After].map(|when| self.new_phase(when, 1));
        let domain = self.domain();
        (domain.begin, domain.stream, domain.end) = (begin, stream, end);
        self.time.phase = begin;
    }

    pub(super) fn new_phase(&mut self, when: When, count: u64) -> usize {
        let number = self.time.domain_of.len();
        self.time.domain_of.push(self.time.domains.len() - 1);
        self.stage.phases.insert(number, Phase { when, count });
        self.domain().phases.push(number);
        number
    }

    pub(super) fn when(&self, phase: usize) -> When {
        self.stage.phases[&phase].when
    }

    /// Whether `phase` runs before `other` in the same domain.
    pub(super) fn precedes(&self, phase: usize, other: usize) -> bool {
        self.time.domain_of[phase] == self.time.domain_of[other]
            && (self.when(phase), phase) < (self.when(other), other)
    }

    /// Whether the item is of `phase`, and `holds`.
    pub(super) fn during(&mut self, phase: usize, holds: Net) -> Lowering<Net> {
        let (holds, active) =
            (self.adapt(holds, phase)?, self.stage.flow.source(Op::Active(phase), &[], 1));
        Ok(self.stage.flow.and(active, holds))
    }

    /// `net` as the items of `phase` have it. What a single earlier item has read is kept in a register.
    pub(super) fn adapt(&mut self, net: Net, phase: usize) -> Lowering<Net> {
        if let Some(&adapted) = self.time.adapted.get(&(net, phase)) {
            return Ok(adapted);
        }
        let (flow, op) = (&self.stage.flow, self.stage.flow.op(net));
        let own = match op {
            Op::Input { port, .. } | Op::Result { port, .. } => {
                Some(self.time.phase_of_port[&port])
            }
            Op::Index(own) | Op::Load { phase: own, .. } | Op::Active(own) => Some(own),
            Op::Register(state) | Op::Settled(state) => Some(self.state.all[state].phase),
            _ => None,
        };
        let is_single =
            |own: usize| self.when(own) != When::Stream && self.stage.phases[&own].count == 1;
        let adapted = match (op, own) {
            (Op::Settled(_), Some(own)) if self.precedes(own, phase) => net,
            (Op::Settled(_), Some(own)) => return Err(self.untimely(own, phase)),
            (_, Some(own)) if own == phase => net,
            (_, Some(own)) if is_single(own) && self.precedes(own, phase) => {
                self.capture(net, own)?
            }
            (_, Some(own)) => return Err(self.untimely(own, phase)),
            (_, None) => {
                let (before, most) = (flow.operands(net).to_vec(), flow.most(net));
                let after = before
                    .iter()
                    .map(|&own| self.adapt(own, phase))
                    .collect::<Lowering<Vec<_>>>()?;
                match op {
                    _ if after == before => net,
                    Op::Lookup { .. } | Op::Rom(_) => self.stage.flow.source(op, &after, most),
                    _ => self.stage.flow.make(op, &after, olympus_dataflow::bits_of(most)),
                }
            }
        };
        self.time.adapted.insert((net, phase), adapted);
        Ok(adapted)
    }

    pub(super) fn untimely(&self, made: usize, used: usize) -> Diagnostic {
        if self.time.domain_of[made] != self.time.domain_of[used] {
            return self.refuse(
                "this needs a value from before a call of a kernel on a whole stream",
                "call the kernel for each element instead, or pass the value on in a stream of its own",
            );
        }
        self.refuse(
            "this needs a value that is known only when the stream has ended",
            "a stream passes once, and its length is not known ahead; keep a running value in the loop, or make it a parameter",
        )
    }

    /// The program panics here if `fails`.
    pub(super) fn panic_if(&mut self, fails: Net, deed: &str) -> Lowering<()> {
        if self.stage.flow.value(fails) == Some(0) || self.is_dead() {
            return Ok(());
        }
        let reached = self.reached();
        if self.stage.flow.exclude_each_other(fails, reached) {
            return Ok(());
        }
        self.state.effects += 1;
        let happens = self.stage.flow.and(reached, fails);
        let mut when = self.during(self.time.phase, happens)?;
        let (at, source) = (self.at, self.source);
        let spans = self.time.panic_spans.entry(std::ptr::from_ref(at).addr());
        let span = spans.or_insert_with(|| crate::syntax::span_of(source, at)).clone();
        let panics = &mut self.time.domains.last_mut().expect("a domain is open").panics;
        let is_same = |own: &Panic| own.span.bytes.start == span.bytes.start && own.deed == deed;
        let Some(place) = panics.iter().position(is_same) else {
            panics.push(Panic { when, span, deed: deed.to_owned() });
            return Ok(());
        };
        // The first in the list counts, so a second visit must yield to what came between.
        for later in &panics[place + 1..] {
            let is_spared = self.stage.flow.not(later.when);
            when = self.stage.flow.and(when, is_spared);
        }
        panics[place].when = self.stage.flow.or(panics[place].when, when);
        Ok(())
    }
}
