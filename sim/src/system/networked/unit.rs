//! Follows the runs of a unit, which may have parts on several nodes.

use olympus_host::protocol::UnitId;
use olympus_ir::plan::Plan;
use olympus_ir::registers::CONTROL;

use super::node::Node;
use crate::system::card::UnitSpec;

#[derive(Debug)]
pub struct Unit {
    pub id: UnitId,
    /// The driver starts the first last.
    pub parts: Vec<Part>,
    /// The last value of its jobs register.
    pub jobs: u64,
    /// Of the run that is going on.
    pub started_at: Option<u64>,
    /// From the start write to done, summed over the finished runs that had jobs.
    pub cycles: u64,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub spec: UnitSpec,
    pub node: usize,
    pub seat: u32,
    pub window: u32,
}

impl Unit {
    pub fn new(plan: &Plan, id: UnitId) -> Self {
        let parts = plan.segments(id.kernel, id.unit).into_iter().map(|(segment, seat)| {
            let own = UnitId { kernel: segment.kernel, unit: segment.unit };
            let (folder, node) = &plan.fpgas()[segment.node];
            let mut spec = UnitSpec::new(node, own);
            if plan.cluster().is_some() {
                spec.name = format!("{folder}/{}", spec.name);
            }
            Part { spec, node: segment.node, seat: seat.number, window: seat.window() }
        });
        Self { id, parts: parts.collect(), jobs: 0, started_at: None, cycles: 0 }
    }

    #[inline]
    pub fn follow(&mut self, nodes: &[Node], now: u64) {
        let is_done = |part: &Part| nodes[part.node].interrupts(part.seat);
        if let Some(started_at) = self.started_at.take_if(|_| self.parts.iter().all(is_done)) {
            self.cycles += if self.jobs > 0 { now - started_at } else { 0 };
        }
        let Part { spec, node, window, .. } = &self.parts[0];
        match nodes[*node].written.map(|(address, value)| (address.wrapping_sub(*window), value)) {
            Some((CONTROL, value)) if value & 1 == 1 => self.started_at = Some(now),
            Some((offset, value)) if offset == spec.jobs_offset() => self.jobs = value.into(),
            _ => {}
        }
    }
}
