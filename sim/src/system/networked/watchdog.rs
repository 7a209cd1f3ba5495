//! Waiting for a unit on a node, and saying who waits for what when it will not finish.

use olympus_ir::registers::{STATUS_WINDOW, StatusWord};

use super::network::Datagram;
use super::unit::Part;
use super::{Cluster, PROBE};
use crate::system::shell::{Shell, Stop};

/// The bridge's request that reads a status register without a session.
const PEEK: [u8; 4] = [b'O', b'L', 6, 0];
/// A probe may queue behind a full window of requests.
const RESPONSE_CYCLES: f64 = 20_000.0;
/// A link may be silent for this long, which covers a good many of its timeouts.
const QUIET_LINK_CYCLES: u64 = 100_000;

impl Cluster {
    /// Runs the nodes until the unit's run has ended, or one of its nodes has died.
    pub(super) fn wait(&mut self, at: usize) -> Result<(), Stop> {
        match self.watch(at) {
            // The driver must find that out for itself.
            Err(Stop::Broken(_)) if self.has_lost_a_node(at) => Ok(()),
            outcome => outcome,
        }
    }

    fn has_lost_a_node(&self, at: usize) -> bool {
        self.units[at].parts.iter().any(|part| self.is_dead(part.node))
    }

    fn watch(&mut self, at: usize) -> Result<(), Stop> {
        let parts = self.units[at].parts.iter().map(|part| part.spec.patience(self.stall));
        let of_links = if self.units[at].parts.len() > 1 { QUIET_LINK_CYCLES } else { 0 };
        let patience = parts.fold(of_links, u64::saturating_add);
        let (mut progress, mut next_look) = (Vec::new(), self.now.saturating_add(patience));
        while let Some(started_at) = self.units[at].started_at.filter(|_| !self.has_lost_a_node(at))
        {
            if let Some(limit) = self.max_cycles.filter(|&limit| self.now - started_at >= limit) {
                let what = format!("did not finish within the limit of {limit} cycles");
                return Err(self.stalled(at, &what)?);
            }
            if self.now >= next_look {
                let found = self.progress(at)?;
                if std::mem::replace(&mut progress, found) == progress {
                    return Err(
                        self.stalled(at, &format!("made no progress for {patience} cycles"))?
                    );
                }
                next_look = self.now.saturating_add(patience);
            }
            self.tick()?;
        }
        Ok(())
    }

    /// Figures that change as long as the unit gets on.
    fn progress(&mut self, at: usize) -> Result<Vec<u64>, Stop> {
        let mut figures = Vec::new();
        for Part { node, window, .. } in self.units[at].parts.clone() {
            for word in [StatusWord::JobsStarted, StatusWord::JobsFinished] {
                figures.push(self.peek(node, window + STATUS_WINDOW + word.byte_offset())?.into());
            }
            figures.push(self.nodes[node].port.bytes_moved());
        }
        figures.extend(self.links(self.units[at].id.kernel).iter().map(|link| link.frames));
        Ok(figures)
    }

    fn stalled(&mut self, at: usize, what_happened: &str) -> Result<Stop, Stop> {
        let mut accounts = Vec::new();
        for Part { spec, node, window, seat } in self.units[at].parts.clone() {
            if !self.nodes[node].interrupts(seat) {
                let (jobs, bus_waits) =
                    (self.units[at].jobs, self.nodes[node].port.waits().collect());
                let read = |offset| self.peek(node, window + offset);
                accounts.push(spec.stalled(what_happened, jobs, bus_waits, read)?.to_string());
            }
        }
        Ok(Stop::Stalled(accounts.join("\n")))
    }

    pub(super) fn peek(&mut self, node: usize, address: u32) -> Result<u32, Stop> {
        let bytes = [&PEEK[..], &[0; 12], &u64::from(address).to_le_bytes()].concat();
        let to = self.bridge_of(node)?;
        self.nodes[node].arrive(Datagram { from: PROBE, to, bytes }, true);
        for _ in 0..(RESPONSE_CYCLES / (1.0 - self.stall)) as u64 {
            self.tick()?;
            let reply = self.to_probe.take();
            if let Some(word) = reply.and_then(|reply| reply.bytes.get(12..16)?.try_into().ok()) {
                return Ok(u32::from_le_bytes(word));
            }
        }
        Err(Stop::Broken(format!("the bridge of node {node} does not answer")))
    }
}
