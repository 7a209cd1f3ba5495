//! The handshake, and the timers that start each step a fixed time after its call.

use std::collections::BTreeMap;

use olympus_ir::index_bits;
use olympus_netlist::{Expr, Reset};

use super::Builder;

pub struct Handshake {
    pub start: Expr,
    pub ready: Expr,
    pub done: Expr,
    pub idle: Expr,
}

impl Builder<'_> {
    pub(super) fn handshake(&mut self) -> Handshake {
        let start = self.module.input("ap_start", 1);
        let [ready, done, idle] =
            ["ap_ready", "ap_done", "ap_idle"].map(|own| self.module.output(own, 1));
        Handshake { start, ready, done, idle }
    }

    /// The pulse that starts each step, and the bit that says that no call is under way.
    pub(super) fn control(&mut self, pins: &Handshake) -> (Vec<Expr>, Expr) {
        let schedule = &self.design.schedule;
        self.module.section("The timetable of a call");
        let taken = self.module.wire("taken", 1);
        let mut times = [&schedule.starts[..], &[schedule.interval - 1, schedule.latency]].concat();
        times.sort_unstable();
        let (mut pulses, mut last) = (BTreeMap::from([(0, taken.clone())]), 0);
        for time in times {
            let pulse =
                self.timed(&format!("cycle{time}"), &pulses[&last], time - last, schedule.interval);
            pulses.insert(time, pulse);
            last = time;
        }
        let (ready, done) =
            (pulses[&(schedule.interval - 1)].clone(), pulses[&schedule.latency].clone());
        let busy = self.flag("has_inputs_q".into(), |busy| (taken.clone() | busy) & !ready.clone());
        let idle = if schedule.overlaps() {
            let bits = index_bits(schedule.latency / schedule.interval + 2);
            let calls = self.module.register("calls_q", bits, None);
            let reset = Reset { when: self.reset.clone(), to: Expr::zeros(bits) };
            let next = calls.clone().plus(taken.resized(bits)).minus(done.resized(bits));
            self.module.update_or_reset(&self.clock, reset, None, &calls, next);
            self.module.define("idle", !calls.any())
        } else {
            !busy.clone()
        };
        self.module.assign(&taken, pins.start.clone() & !busy);
        self.module.assign(&pins.ready, ready);
        self.module.assign(&pins.done, done);
        self.module.assign(&pins.idle, idle.clone() & !pins.start.clone());
        (schedule.starts.iter().map(|start| pulses[start].clone()).collect(), idle)
    }
}
