//! Makes a vector an output: gives each push its phase, and lets those that never meet share a slot.

use olympus_dataflow::{Net, Output, Slot, When};
use olympus_ir::Span;

use super::lists::Push;
use super::{Lowerer, Lowering};

/// The elements that one item may give an output.
const MOST_SLOTS: usize = 1024;

impl<'a> Lowerer<'a, '_> {
    /// Makes `list` an output of the domain that has filled it, and returns the port.
    pub(super) fn list_as_output(
        &mut self,
        list: usize,
        name: String,
        span: Span,
    ) -> Lowering<usize> {
        let (pushes, kind) = (self.pushes(list)?, self.lists[list].element.clone());
        let layout = self.layout(&kind)?;
        let filler = pushes.iter().find(|own| own.repeated_by.is_some()).or(pushes.last());
        let domain = self.time.domain_of[filler.map_or(self.time.phase, |own| own.phase)];
        let (begin, end, outer) =
            (self.time.domains[domain].begin, self.time.domains[domain].end, self.at);
        let mut slots: Vec<(Slot, Vec<Net>)> = Vec::new();
        let (mut height, mut extra, mut earlier) = (0, 0, Vec::<(Push, usize)>::new());
        for push in pushes {
            self.at = push.at;
            let fields = self.fields(&push.value, &kind)?;
            let is_early = |this: &mut Self| {
                fields
                    .iter()
                    .map(|own| own.1)
                    .chain([push.when])
                    .all(|net| this.adapt(net, begin).is_ok())
            };
            let phase = match push.repeated_by {
                None if earlier.iter().all(|own| own.1 == begin) && is_early(self) => begin,
                None if self.time.domain_of[push.phase] != domain => end,
                _ => push.phase,
            };
            self.check_order(&earlier, &push, phase)?;
            let fields = fields
                .iter()
                .map(|&(low, net)| Ok((low, self.adapt(net, phase)?)))
                .collect::<Lowering<_>>()?;
            let slot = Slot { when: self.during(phase, push.when)?, fields };
            let place = self.share_slot(&mut slots, slot)?;
            match self.when(phase) {
                When::Stream => height = height.max(place as u64 + 1),
                _ => extra += self.stage.phases[&phase].count,
            }
            earlier.push((push, phase));
        }
        self.at = outer;
        let never = self.constant(0);
        let mut slots: Vec<Slot> = slots.into_iter().map(|own| own.0).collect();
        slots.extend(slots.is_empty().then(|| Slot { when: never, fields: vec![(0, never)] }));
        let (port, name) = self.new_port(name);
        let output =
            Output { name, span, element: layout.element, slots, call: None, height, extra };
        self.time.domains[domain].outputs.insert(port, output);
        Ok(port)
    }

    fn check_order(
        &self,
        earlier: &[(Push<'a>, usize)],
        push: &Push<'a>,
        phase: usize,
    ) -> Lowering<()> {
        let is_overtaken = |(other, own): &(Push, usize)| {
            (self.precedes(phase, *own) || (*own == phase && other.repeated_by != push.repeated_by))
                && !self.stage.flow.exclude_each_other(other.when, push.when)
        };
        if !earlier.iter().any(is_overtaken) {
            return Ok(());
        }
        Err(self.refuse(
            "this would have to wait in the vector until a whole stream has passed",
            "push from one loop over the stream, or return a vector for each loop",
        ))
    }

    /// Puts `slot` after the last that can be filled together with it, and returns its place.
    fn share_slot(&mut self, slots: &mut Vec<(Slot, Vec<Net>)>, slot: Slot) -> Lowering<usize> {
        let flow = &mut self.stage.flow;
        let can_meet = |(_, whens): &(Slot, Vec<Net>)| {
            whens.iter().any(|&own| !flow.exclude_each_other(own, slot.when))
        };
        let place = slots.iter().rposition(can_meet).map_or(0, |last| last + 1);
        match slots.get_mut(place) {
            Some((shared, whens)) => {
                for (field, (_, net)) in shared.fields.iter_mut().zip(slot.fields) {
                    field.1 = flow.select(slot.when, net, field.1);
                }
                shared.when = flow.or(shared.when, slot.when);
                whens.push(slot.when);
            }
            None if place == MOST_SLOTS => {
                return Err(self.refuse(
                    format!("more than {MOST_SLOTS} elements are pushed at once"),
                    "push fewer for each element",
                ));
            }
            None => slots.push((slot.clone(), vec![slot.when])),
        }
        Ok(place)
    }
}
