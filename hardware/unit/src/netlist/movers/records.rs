//! What a protected buffer has between its DMA channel and its gearbox.
//!
//! ```text
//! read channel -> blocks -> opener -> gearbox        gearbox -> sealer -> blocks -> write channel
//! ```

use olympus_ip_library::figures::dma::pack;
use olympus_netlist::{Expr, Instance};

use super::{Builder, Words};
use crate::flow::BLOCK_BITS;
use crate::netlist::vault::Lane;
use crate::netlist::wire::Wire;

/// An opener's side towards its read channel and its gearbox.
pub struct Opened {
    /// Rises once `blocks` holds the length of the run, with its tags.
    pub sized: Expr,
    pub blocks: Expr,
    pub text: Wire,
}

impl Builder<'_, '_> {
    /// A gearbox between bus words and the cipher's blocks.
    fn block_gearbox(&self, module: &str) -> Instance {
        (self.block(module, "blocks"))
            .parameter("BUS_BITS", self.mover.master.data_bits)
            .parameter("WIDTH", BLOCK_BITS)
            .parameter("SLOT_BITS", BLOCK_BITS)
            .parameter("LANES", 1u8)
            .parameter("HEIGHT", 1u8)
    }

    fn blocks(&mut self, name: &str) -> Wire {
        Wire::declare(&mut self.top.module, &format!("{}_{name}", self.prefix), BLOCK_BITS.get())
    }

    fn on_lane(&mut self, instance: Instance) {
        let lane = Lane::declare(&mut self.top.module, &self.prefix, self.mover.flow);
        self.top.module.instantiate(lane.connect(instance));
        self.movers.lanes.push(lane);
    }

    pub(super) fn open(&mut self, jobs: &Expr, words: &Wire) -> Opened {
        let job_bytes = self.mover.transfer.job_bytes;
        let count_bits = (jobs.width() + job_bytes.get().ilog2() + 1).max(9);
        let (sealed, text) = (self.blocks("sealed"), self.blocks("text"));
        let (sized, blocks) = (self.wire("sized", 1), self.wire("sealed_blocks", count_bits));
        let gearbox = words.connect(self.block_gearbox("olympus_unpack"), "in");
        self.top.module.instantiate(sealed.connect(gearbox, "out"));
        let opener = (self.block("olympus_record_opener", "opener"))
            .parameter("JOB_BYTES", job_bytes)
            .parameter("JOBS_BITS", jobs.width())
            .parameter("BEATS_BITS", count_bits)
            .connect("jobs", jobs)
            .connect("sized", &sized)
            .connect("sealed_beats", &blocks);
        self.on_lane(text.connect(sealed.connect(opener, "in"), "out"));
        Opened { sized, blocks, text }
    }

    /// Returns what the buffer's own gearbox drives in place of `words`.
    pub(super) fn seal(&mut self, words: &Words) -> Words {
        let text = self.words("text_", BLOCK_BITS.get());
        let (sealed, over) = (self.blocks("sealed"), self.wire("sealed_end", 1));
        self.top.module.leave_unused(text.end_strobes.clone());
        let sealer = (self.block("olympus_record_sealer", "sealer"))
            .parameter("SLACK", pack::slack(self.mover.pieces(), self.lateness()))
            .connect("in_room", &text.room)
            .connect("in_valid", &text.valid)
            .connect("in_data", &text.data)
            .connect("in_end", &text.end)
            .connect("out_end", &over);
        self.on_lane(sealed.connect(sealer, "out"));
        let gearbox = sealed.connect(self.block_gearbox("olympus_pack"), "in");
        self.top.module.instantiate(words.connect(gearbox.connect("in_end", &over), "out"));
        text
    }
}
