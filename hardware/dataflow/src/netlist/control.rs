//! Which steps hold an item or a mark, and when they advance.

use std::collections::BTreeMap;

use olympus_netlist::{Expr, Module, Parameter, Reset};

use super::ports::{self, pin};
use super::{Builder, CLOCK, RESET, block};
use crate::node::bits_of;
use crate::schedule::Schedule;
use crate::stage::{Stage, When};

/// The registers that say what a step holds.
#[derive(Clone)]
pub(super) struct Occupant {
    pub item: Expr,
    pub mark: Expr,
    /// The mark ends the stream.
    pub ends: Expr,
}

pub(super) struct Control {
    pub reset: Expr,
    pub index: Expr,
    pub wiping: Expr,
    pub wipe_address: Expr,
    pub drained: Expr,
    pub steps: Vec<Occupant>,
    /// Every output has room.
    pub room: Expr,
    /// Where keys are kept apart: the last step that waits, whether it must, and its enable.
    held: Option<(u32, Expr, Expr)>,
    phases: Vec<usize>,
    active: Expr,
}

impl Control {
    /// With what an item takes from each input.
    pub fn build(
        module: &mut Module,
        stage: &Stage,
        schedule: &Schedule,
    ) -> (Self, BTreeMap<usize, Expr>) {
        module.section(
            "Items: the elements of the stream, and the turns of what runs before and after",
        );
        let phases: Vec<(usize, u64)> = [When::Before, When::Stream, When::After]
            .into_iter()
            .flat_map(|when| stage.phases_of(when))
            .collect();
        let turns = phases.iter().map(|&(_, count)| count).max().unwrap_or(1);
        let words = stage.states.values().filter_map(|state| Some(state.memory?.depth)).max();
        let reset = module.define("rst", !Expr::net(RESET, 1));
        let room = module.wire("advance", 1);
        let held = schedule.interlock.map(|interlock| {
            let waits = module.wire("key_is_busy", 1);
            (interlock.step, waits.clone(), module.define("admit", room.clone() & !waits))
        });
        let [item, mark, ends] =
            ["item", "mark", "ends"].map(|own| module.wire(format!("{own}_s0"), 1));
        let control = Self {
            index: module.wire("turn_s0", bits_of((turns - 1).into())),
            active: module.wire("phase_s0", phases.len() as u32),
            wiping: module.wire("wiping", 1),
            wipe_address: module.wire("wipe_address", bits_of((words.unwrap_or(1) - 1).into())),
            drained: module.wire("drained", 1),
            phases: phases.iter().map(|&(number, _)| number).collect(),
            steps: vec![Occupant { item: item.clone(), mark: mark.clone(), ends: ends.clone() }],
            reset,
            room,
            held,
        };
        for net in [&control.index, &control.active, &control.wiping, &control.wipe_address] {
            module.leave_unused(net.clone());
        }
        let taken = module.wire("taken", 1);
        let (offered, sources) = ports::take(module, stage, &control.reset, &taken);
        let first = &stage.inputs.values().next().expect("a stage has an input").name;
        let counts = phases.iter().map(|&(_, count)| Expr::literal(32, count));
        let sequencer = block("sequencer", "sequencer", &control.reset)
            .parameter("BEFORE", stage.phases_of(When::Before).count() as u64)
            .parameter("AFTER", stage.phases_of(When::After).count() as u64)
            .parameter_as("COUNTS", Parameter::Bits(Expr::concat(counts)))
            .parameter("INDEX_BITS", control.index.width())
            .parameter("INTERVAL", if control.held.is_some() { 1 } else { schedule.interval })
            .parameter("WORDS", words.unwrap_or(0))
            .connect("advance", &control.advance(0))
            .connect("in_valid", &offered)
            .connect("in_ready", &taken)
            .connect("in_mark", &pin(first, "TLAST", 1))
            .connect("in_ends", &pin(first, "TUSER", 1))
            .connect("item", &item)
            .connect("mark", &mark)
            .connect("ends", &ends)
            .connect("phase", &control.active)
            .connect("index", &control.index)
            .connect("drained", &control.drained)
            .connect("wiping", &control.wiping)
            .connect("wipe_address", &control.wipe_address);
        module.instantiate(sequencer);
        (control, sources)
    }

    /// The enable of the registers at the head of `step`.
    pub fn advance(&self, step: u32) -> Expr {
        let held = self.held.as_ref().filter(|(last, ..)| step <= *last);
        held.map_or(&self.room, |(_, _, enable)| enable).clone()
    }

    pub fn item(&self, step: u32) -> Expr {
        self.steps[step as usize].item.clone()
    }

    pub fn phase(&self, phase: usize) -> Expr {
        self.active
            .bit(self.phases.iter().position(|&own| own == phase).expect("a known phase") as u32)
    }

    pub fn enter(&mut self, module: &mut Module, step: u32) {
        let Some(before) = step.checked_sub(1) else { return };
        let Occupant { mut item, mark, ends } = self.steps[before as usize].clone();
        if let Some((_, waits, _)) = self.held.as_ref().filter(|(last, ..)| *last == before) {
            item = item & !waits.clone();
        }
        let before = Expr::concat([ends, mark, item]);
        let [item, mark, ends] = ["item", "mark", "ends"].map(|name| {
            // A memory has its first contents from power-up, so nothing may be written before the reset.
            let initial = (name == "item").then(|| Expr::zeros(1));
            module.register(format!("{name}_s{step}"), 1, initial)
        });
        let all = Expr::concat([ends.clone(), mark.clone(), item.clone()]);
        let reset = Reset { when: self.reset.clone(), to: Expr::zeros(3) };
        module.update_or_reset(&Expr::net(CLOCK, 1), reset, Some(self.advance(step)), &all, before);
        self.steps.push(Occupant { item, mark, ends });
    }
}

impl Builder<'_> {
    /// Holds an item back while one with the same key is less than the interval ahead. An item that
    /// is no element of the stream may touch any key.
    pub(super) fn interlock(&mut self) {
        let Some((interlock, (step, waits, _))) =
            self.schedule.interlock.zip(self.control.held.clone())
        else {
            return;
        };
        self.module.section("Equal keys wait for each other");
        let (stream, _) = self.stage.phases_of(When::Stream).next().expect("a stage has a stream");
        let mut is_element = vec![self.control.phase(stream)];
        let others = step + 1..step + self.schedule.interval;
        for later in 1..others.end {
            let before = is_element[later as usize - 1].clone();
            is_element.push(self.register(format!("is_element_s{later}"), later, before));
        }
        let key = self.signal(interlock.key, step);
        let clashes = others.map(|other| {
            let are_elements =
                is_element[step as usize].clone() & is_element[other as usize].clone();
            let is_equal = key.clone().equals(self.signal(interlock.key, other));
            self.control.item(other) & (is_equal | !are_elements)
        });
        let clashes = Expr::concat(clashes.collect::<Vec<_>>());
        let clashes = self.module.define("clashes", clashes);
        self.module.assign(&waits, self.control.item(step) & clashes.any());
    }
}
