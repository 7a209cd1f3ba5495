//! A protected array shares with nothing that is not.

use olympus_ir::memory::BankPlan;
use olympus_planner::{Options, plan};

use crate::stopping::project;

/// The arrays in each block of a core whose two constants each need one port of one block.
fn blocks(protections: [&str; 2]) -> Vec<usize> {
    let [key, x] = protections;
    let scratch = project(&format!(
        "rams: [bram]\nkernels:\n  - {{name: k, top: scatter, sources: [scatter.v], \
         resources: {{lut: 50}}, latency: 4, units: 1, cores: 1, arrays: [\
         {{name: x, height: 3, role: const, {x}}}, {{name: key, height: 100, role: const, {key}}}, \
         {{name: y, height: 3, role: out}}]}}\n"
    ));
    let (system, _) = olympus_read::system(&scratch.path("system.yaml"), "u50").unwrap();
    let board = olympus_platforms::board("u50").unwrap();
    let plan = plan(&system, &board, Options { clock_mhz: None, sharing: true }).unwrap();
    let banks: &BankPlan = &plan.designs().next().unwrap().1.memories.per_core;
    banks.blocks.iter().map(|block| block.tiles.len()).collect()
}

#[test]
fn only_arrays_that_are_protected_alike_lie_in_one_block() {
    let (hidden, signed) = ("protect: confidential", "protect: authenticated");
    assert_eq!(blocks(["", ""]), [2]);
    assert_eq!(blocks([hidden, hidden]), [2]);
    assert_eq!(blocks([hidden, ""]), [1, 1]);
    assert_eq!(blocks([signed, ""]), [1, 1]);
    assert_eq!(blocks([hidden, signed]), [1, 1]);
}
