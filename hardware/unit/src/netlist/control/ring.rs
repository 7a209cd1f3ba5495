//! The ring of batches, between the registers and the rest of the unit.

use olympus_ir::registers::{ArgumentKind, StatusWord};
use olympus_ir::system::{Repeat, slot_bytes};
use olympus_netlist::{Expr, Instance, Parameter};

use super::Control;
use crate::netlist::Top;

/// How the mover of the headers polls.
#[derive(Clone)]
pub struct Poll {
    /// Its own reset, and leave to read before a batch is ready.
    pub clear: Expr,
    pub running: Expr,
    /// To be driven with what it has read.
    pub valid: Expr,
    pub flags: Expr,
    pub accepted: Expr,
}

impl Control {
    /// Gives the control of the data path. This one is left as the run control's.
    pub(in crate::netlist) fn through_ring(&mut self, top: &mut Top<'_>) -> Self {
        top.module.section("Ring of batches");
        let mut ring = top.block("olympus_ring", "u_ring", &self.reset);
        let failed = self.status.slice(8 * StatusWord::Errors.byte_offset(), 32).any();
        let given = [
            ("jobs", self.argument(ArgumentKind::Jobs)),
            ("start", &self.start),
            ("idle", &self.idle),
            ("done", &self.done),
            ("run_clear", &self.clear),
            ("run_running", &self.running),
            ("run_failed", &(failed | self.stop.clone())),
            ("all_jobs_finished", &self.jobs_finished),
        ];
        ring.connections.extend(given.map(|(port, net)| (port.to_owned(), net.clone())));
        let mut tap = |port: &str, width| {
            let wire = top.module.wire(format!("ring_{port}"), width);
            ring.connections.push((port.to_owned(), wire.clone()));
            wire
        };
        (self.start, self.idle, self.done) =
            (tap("run_start", 1), tap("run_idle", 1), tap("run_done", 1));
        let (jobs, first, next) = (tap("run_jobs", 32), tap("first_slot", 1), tap("next_slot", 1));
        let poll = Poll {
            clear: tap("header_clear", 1),
            running: self.running.clone(),
            valid: tap("header_valid", 1),
            flags: tap("header_flags", 2),
            accepted: tap("header_accepted", 1),
        };
        let (running, jobs_finished) = (tap("running", 1), tap("jobs_finished", 32));
        top.module.instantiate(ring);

        let buffers = top.context.kernel.host_buffers();
        for (kind, value) in &mut self.arguments {
            match *kind {
                ArgumentKind::Jobs => *value = jobs.clone(),
                ArgumentKind::Buffer(index) if buffers[index].repeat() == Repeat::EachJob => {
                    let name = &buffers[index].name;
                    let pointer = top.module.wire(format!("{name}_slot"), 64);
                    let block = Instance::new("olympus_ring_pointer", format!("u_{name}_slot"))
                        .parameter_as(
                            "STRIDE",
                            Parameter::Bits(Expr::literal(64, slot_bytes(&buffers[index]))),
                        )
                        .connect("clk", &top.clock)
                        .connect("base", value)
                        .connect("first_slot", &first)
                        .connect("next_slot", &next);
                    top.module.instantiate(block.connect("pointer", &pointer));
                    *value = pointer;
                }
                _ => {}
            }
        }
        Self { running, jobs_finished, poll: Some(poll), ..self.clone() }
    }

    /// The control of the mover of the headers, if it polls.
    pub(in crate::netlist) fn for_polling(&self) -> Option<Self> {
        let Poll { clear, running, .. } = self.poll.clone()?;
        Some(Self { clear, running, ..self.clone() })
    }
}
