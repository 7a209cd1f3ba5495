//! Whether the replicas of each node, in however many units, do what one core would.

use olympus_ir::Diagnostic;
use olympus_ir::system::{Dispatch, End, Gather, Node};

use super::PipelineRun;
use super::lanes::{self, Lanes};
use super::replica::Replica;
use crate::bare::{Segment, kept_state};

impl PipelineRun<'_> {
    /// What is found of state that the copies of a kernel cannot share.
    pub fn find_state(&self, units: u32) -> Vec<Diagnostic> {
        let units = units * self.pipeline.lanes.unwrap_or(1);
        let of_node = |(&place, replica): (&usize, &Replica)| {
            let node = replica.node;
            let inputs = self.segments(place, 1).remove(0);
            let searched = match node.dispatch {
                _ if node.must_be_stateless(units) || node.kernel.is_reset_between_jobs() => {
                    replica.any_state(&inputs)
                }
                Dispatch::Key { low, bits } if node.replicas > 1 => {
                    let replica_of =
                        |element: &[u8]| lanes::key(element, low, bits) % node.replicas as usize;
                    replica.state_across_keys(&inputs, low, replica_of)
                }
                _ => None,
            };
            let is_found = searched.as_ref().is_some_and(|found| found.is_error());
            let differs = !is_found && self.differs_from_one_core(place, replica, &inputs);
            differs.then(|| unlike_one_core(node)).or(searched)
        };
        self.replicas.iter().filter_map(of_node).collect()
    }

    /// `inputs` is all that the node at `place` got.
    fn differs_from_one_core(&self, place: usize, one: &Replica, inputs: &[Vec<Segment>]) -> bool {
        let node = one.node;
        // The replicas of a plain kernel have all been compared with one core already.
        let is_compared = node.operator.is_none() && node.must_be_stateless(1);
        if node.replicas == 1 || node.dispatch == Dispatch::Broadcast || is_compared {
            return false;
        }
        let Ok((outputs, _)) = one.run(inputs, &mut Default::default()) else { return true };
        let arriving = self.first_input(place);
        node.outputs().iter().zip(outputs).any(|(output, segments)| {
            let sent = &self.sent[&End::Port { node: place, name: output.name.clone() }];
            let is_mixed = node.gather == Gather::Blocking && !node.keeps_order(&output.name);
            let mut segments = segments.into_iter();
            arriving.iter().zip(sent).any(|(job, sent)| {
                let own = segments.by_ref().take(job.lanes.len() + usize::from(job.ends_stream));
                let bytes: Vec<u8> = own.flat_map(|segment| segment.bytes).collect();
                let sent = Lanes { shuffled: sent.shuffled || is_mixed, ..sent.clone() };
                // Each replica has an end phase of its own.
                let has_end_results = job.ends_stream && node.at_end > 0;
                !has_end_results && !sent.allows(&bytes, output.element.bytes() as usize)
            })
        })
    }
}

fn unlike_one_core(node: &Node) -> Diagnostic {
    let (kernel, replicas) = (&node.kernel, node.replicas);
    let shown = format!("its {replicas} replicas give other results than one core");
    if kernel.stateful && node.dispatch == Dispatch::RoundRobin {
        let message = format!("each replica of `{}` has its own state, so {shown}", kernel.name);
        return Diagnostic::warning("split-state", message)
            .at(&kernel.span, "as `replicas` and `dispatch: round_robin` ask")
            .help("remove both, and one core takes all elements in order");
    }
    kept_state(kernel, None, &shown, matches!(node.dispatch, Dispatch::Key { .. }))
}
