//! What connections make of the elements on their way: they merge, change width and regroup.

use olympus_ir::Element;
use olympus_ir::system::End;

use super::PipelineRun;
use super::lanes::Lanes;
use crate::data::clean_spare_bits;

impl PipelineRun<'_> {
    /// Everything that feeds `to` has run.
    pub(super) fn arrive(&mut self, to: End) {
        let mut feeders = self.pipeline.feeding(&to).map(|(_, connection)| connection);
        let first = feeders.next().expect("an input is connected");
        let mut jobs = self.sent[&first.from].clone();
        for (job, other) in feeders.flat_map(|own| self.sent[&own.from].iter().enumerate()) {
            jobs[job].lanes.extend(other.lanes.iter().cloned());
            jobs[job].shuffled |= other.shuffled;
        }
        if let End::Port { node, name } = &to {
            let node = &self.pipeline.nodes[*node];
            let port = node
                .inputs()
                .into_iter()
                .find(|port| port.name == *name)
                .expect("an end is a port");
            let call = port.elements as usize * port.element.width as usize;
            if node.regroups || first.converted.is_some() {
                recut(&mut jobs, first.element, port.element, call);
            }
        }
        self.arrived.insert(to, jobs);
    }
}

/// Passes the bits of the `given` elements on as `taken` ones, in whole calls of `call` bits.
fn recut(jobs: &mut [Lanes], given: Element, taken: Element, call: usize) {
    let mut bits: Vec<u8> = Vec::new();
    let packed = |bits: &[u8]| {
        let mut element = vec![0; taken.bytes() as usize];
        bits.iter().enumerate().for_each(|(at, bit)| element[at / 8] |= bit << (at % 8));
        clean_spare_bits(taken, &mut element);
        element
    };
    for Lanes { lanes, ends_stream, .. } in jobs {
        lanes.resize(lanes.len().max(1), Vec::new());
        let last = lanes.len() - 1;
        for (place, lane) in lanes.iter_mut().enumerate() {
            for element in lane.chunks(given.bytes() as usize) {
                bits.extend((0..given.width as usize).map(|at| element[at / 8] >> (at % 8) & 1));
            }
            if *ends_stream && place == last {
                bits.resize(bits.len().next_multiple_of(call), 0);
            }
            let whole: Vec<u8> = bits.drain(..bits.len() / call * call).collect();
            *lane = whole.chunks(taken.width as usize).flat_map(packed).collect();
        }
    }
}
