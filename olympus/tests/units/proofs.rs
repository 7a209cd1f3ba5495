//! Proofs of the library's blocks, by Yosys and the model checker that comes with it.
//!
//! Each harness in `proofs/` has free inputs and outputs that must never rise. Each is also shown
//! to find a planted fault, so that no proof is empty.

use olympus_testkit::{Scratch, repository, run, tool};

/// The cycles after power-up for which the DMA is checked.
const DMA_DEPTH: u32 = 20;

fn bounded_search() -> String {
    format!("bmc3 -F {DMA_DEPTH}")
}

struct Proof {
    scratch: Scratch,
    harness: &'static str,
    /// The model checker's command.
    engine: String,
    /// What Yosys must do first to a design with several clocks.
    lowering: &'static str,
}

impl Proof {
    /// For runs of any length.
    fn unbounded(harness: &'static str) -> Self {
        let scratch = Scratch::new();
        scratch.copy_from(&repository("olympus/tests/units/proofs"), ".");
        for block in olympus_ip_library::all_blocks() {
            scratch.write(&format!("lib/{}", block.path), block.contents);
        }
        Self { scratch, harness, engine: "reach".into(), lowering: "" }
    }

    fn bounded(harness: &'static str) -> Self {
        Self { engine: bounded_search(), ..Self::unbounded(harness) }
    }

    /// For runs of any length, in which each clock ticks at any time.
    fn of_two_clocks(harness: &'static str) -> Self {
        let proof = Self { lowering: "memory_map; clk2fflogic; ", ..Self::unbounded(harness) };
        let edits = [
            ("unsettled_q <= in", "unsettled_q <= seen"),
            ("  assign out", "wire [WIDTH-1:0] seen; unsettled #(WIDTH) u (in, seen); assign out"),
        ];
        for (old, new) in edits {
            proof.scratch.replace("lib/olympus_synchroniser.v", old, new);
        }
        Self { engine: "pdr".into(), ..proof }
    }

    fn verdict(&self, engine: &str, parameters: &[(&str, u32)]) -> String {
        let Self { harness, lowering, .. } = self;
        let settings: String =
            parameters.iter().map(|(k, v)| format!(" -chparam {k} {v}")).collect();
        let script = format!(
            "read_verilog -defer lib/*.v; read_verilog -sv -formal {harness}.v address_rules.v; \
             hierarchy -top {harness}{settings}; proc; flatten; memory -nordff; \
             opt -fast -keepdc; {lowering}techmap; setundef -zero; dffunmap; aigmap; opt_clean; \
             write_aiger -zinit model.aig"
        );
        run(tool("yosys").current_dir(self.scratch.root()).args(["-q", "-p", &script])).succeeds();
        let commands = format!("read model.aig; strash; scorr; {engine}");
        run(tool("yosys-abc").current_dir(self.scratch.root()).args(["-c", &commands])).stdout
    }

    #[track_caller]
    fn holds(&self, parameters: &[(&str, u32)]) {
        let (verdict, bounded) =
            (self.verdict(&self.engine, parameters), format!("asserted in {DMA_DEPTH} frames"));
        let proved = ["proved unreachable", "Property proved", &bounded];
        assert!(proved.iter().any(|words| verdict.contains(words)), "{verdict}");
    }

    #[track_caller]
    fn finds(&self, block: &str, old: &str, new: &str, parameters: &[(&str, u32)]) {
        let file = format!("lib/olympus_{block}.v");
        let original = self.scratch.read(&file);
        self.scratch.replace(&file, old, new);
        // Where clocks tick as they please, a fault lies too deep for a bounded search.
        let engine = if self.lowering.is_empty() { &bounded_search() } else { &self.engine };
        let verdict = self.verdict(engine, parameters);
        assert!(verdict.contains("was asserted in frame"), "{new}: {verdict}");
        self.scratch.write(&file, original);
    }
}

#[test]
fn the_fifo_and_the_skid_buffer_lose_nothing() {
    let proof = Proof::unbounded("queue");
    proof.holds(&[("DEPTH", 0)]);
    proof.holds(&[("DEPTH", 2), ("BLOCK", 1)]);
    proof.holds(&[("DEPTH", 4)]);
    proof.finds("skid", "if (in_ready) spare_data_q", "spare_data_q", &[("DEPTH", 0)]);
    proof.finds("fifo", "!level_q[ADDR_BITS]", "1'b1", &[("DEPTH", 4)]);
}

#[test]
fn words_and_resets_cross_between_any_two_clocks() {
    let proof = Proof::of_two_clocks("crossing");
    for inward in [0, 1] {
        proof.holds(&[("DEPTH", 2), ("INWARD", inward)]);
    }
    proof.finds("clock_fifo", ".rst (out_rst)", ".rst (out_ready)", &[]);
    proof.finds("clock_fifo", " && writes_code_q != (reads_seen ^ LAP)", "", &[]);
    proof.finds("clock_reset", "asking_q || answered;", "asking_q;", &[]);
}

#[test]
fn the_scheduler_grants_each_set_once_and_loses_no_job() {
    let proof = Proof::unbounded("scheduler");
    for (cores, sets, reach) in [(1, 1, 1), (2, 2, 1), (2, 3, 3)] {
        proof.holds(&[("CORES", cores), ("SETS", sets), ("REACH", reach)]);
    }
    proof.finds("join", "&ahead", "|ahead", &[]);
    proof.finds("core_slot", "(busy_q && done)", "(busy_q && done && !has_job)", &[]);
}

#[test]
fn read_bursts_are_legal() {
    let proof = Proof::bounded("reader");
    proof.holds(&[]);
    proof.finds("bursts", "~word_q & most_len", "most_len", &[]);
    proof.finds("read_channel", " && room_q > len", "", &[]);
}

#[test]
fn write_bursts_are_legal() {
    let proof = Proof::bounded("writer");
    proof.holds(&[("PIPELINED", 0)]);
    proof.holds(&[("PIPELINED", 1)]);
    proof.finds("write_port", "if (moved) beat_q", "if (valid) beat_q", &[]);
}
