//! Generated memories against ideal private ones.

use std::collections::BTreeSet;

use olympus_bench::memory::{Subject, miniature, random_subject, simulate};
use olympus_ir::memory::{BankPlan, Compatibility, MemoryArray, RamKind};
use olympus_mnemosyne::{Options, allocate};
use olympus_testkit::{Scratch, run, tool};

use crate::{WRITE_AND_READ, problem, single_ports};

const CYCLES: usize = 250;

/// The mechanisms that `plan` puts to use.
fn mechanisms(plan: &BankPlan) -> Vec<&'static str> {
    let tiles = || plan.tiles().map(|(_, tile)| tile);
    let arrays = || plan.problem.arrays.iter().zip(&plan.layouts);
    let shares = |edge| {
        let mut pairs = plan.blocks.iter().flat_map(|block| block.tiles.windows(2));
        pairs.any(|pair| plan.problem.graph.between(pair[0].array, pair[1].array) == edge)
    };
    let has_mask = |array: &MemoryArray| array.ports.iter().any(|port| port.mask_bits.is_some());
    let used = [
        ("overlay", shares(Some(Compatibility::Words))),
        ("stacking", shares(Some(Compatibility::Ports))),
        ("a port each", shares(None)),
        ("folding", tiles().any(|tile| tile.pieces.iter().any(|p| p.rows != tile.pieces[0].rows))),
        ("banks", arrays().any(|(array, layout)| !array.linear.is_empty() && layout.banks > 1)),
        ("copies", arrays().any(|(_, layout)| layout.replicas.len() > 1)),
        ("writer table", arrays().any(|(_, layout)| layout.writer_groups().len() > 1)),
        ("two rows", arrays().any(|(a, layout)| a.ports.iter().any(|p| p.lanes > layout.banks))),
        ("mask", arrays().any(|(array, _)| array.ports[0].mask_bits.is_some())),
        ("masked table", arrays().any(|(a, l)| l.writer_groups().len() > 1 && has_mask(a))),
        ("old data", arrays().any(|(a, _)| a.guarantees.old_data && a.is_read_while_written())),
        ("bounds", arrays().any(|(a, _)| a.guarantees.bounds && !a.height.is_power_of_two())),
        ("blanks", arrays().any(|(array, _)| array.ports.iter().any(|port| port.blanks))),
        ("contents", arrays().any(|(array, _)| array.initial.is_some())),
    ];
    let kinds = plan.blocks.iter().map(|block| RamKind::key(block.shape.kind));
    used.into_iter().filter_map(|(name, used)| used.then_some(name)).chain(kinds).collect()
}

#[test]
fn random_memories_match_ideal_ones() {
    let subjects: Vec<Subject> = (0..80).filter_map(random_subject).collect();
    let used: BTreeSet<_> = subjects.iter().flat_map(|subject| mechanisms(&subject.plan)).collect();
    assert_eq!(used.len(), 18, "the sample uses only {used:?}");
    let outcomes = simulate(&subjects, CYCLES);
    let faults: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.fault.as_ref()).collect();
    assert!(faults.is_empty(), "{faults:#?}");
    let checked: usize = outcomes.iter().map(|outcome| outcome.checked_reads).sum();
    assert!(checked > subjects.len() * CYCLES, "only {checked} reads had a known answer");
}

#[test]
fn an_ecp5_gives_the_old_data_of_a_single_port_without_forwarding() {
    let problem = single_ports(&[(7, 36), (5, 35), (8, 19), (21, 32), (30, 9), (6, 64)]);
    let plan = allocate(&problem, &miniature("ecp5"), &Options::default()).unwrap();
    assert!(plan.blocks.iter().all(|block| plan.is_single_port(block)));
    let outcome = simulate(&[Subject::new(plan, "single_ports")], 4 * CYCLES).remove(0);
    assert_eq!(outcome.fault, None);
    assert!(outcome.checked_reads > 4 * CYCLES, "only {} reads", outcome.checked_reads);
}

#[test]
fn planted_faults_are_seen() {
    let arrays = [(32, 8, WRITE_AND_READ), (8, 36, WRITE_AND_READ)];
    let problem = problem(&arrays, &[(0, 1, Compatibility::Words)]);
    let good = allocate(&problem, &miniature("xcup"), &Options::default()).unwrap();
    let edits = [
        ("", ""),
        ("m1_p1_held_q <= m1_p1_rdata", "m1_p1_held_q <= 0"),
        ("m1_live_q & ~", "m1_live_q | 1'b0 & "),
        ("m0_p0_addr[4:3] == 2'd3", "m0_p0_addr[4] == 1'b1"),
    ];
    let edited = |(number, (old, new)): (usize, (&str, &str))| {
        let mut subject = Subject::new(good.clone(), &format!("edit{number}"));
        let file = subject.files.last_mut().unwrap();
        file.contents = String::from_utf8_lossy(&file.contents).replace(old, new).into_bytes();
        subject
    };
    let subjects: Vec<Subject> = edits.into_iter().enumerate().map(edited).collect();
    let failed: Vec<bool> = simulate(&subjects, CYCLES).iter().map(|o| o.fault.is_some()).collect();
    assert_eq!(failed, [false, true, true, true]);
}

/// Both ports write row 0, one in the low lane and one in both. Then one reads while the other writes,
/// and last it is blanked.
const COLLISIONS: &str = "module bench;
  reg clk = 0, blank = 0;
  reg [1:0] a_we, b_we;
  reg [15:0] a, b;
  wire [15:0] old, unordered;
  olympus_ram_dual #(.ADDR_BITS(1), .WIDTH(16), .LANES(2))
    u_old(clk, 1'b1, blank, a_we, 1'b0, a, old, 1'b1, 1'b0, b_we, 1'b0, b, );
  olympus_ram_dual_no_change #(.ADDR_BITS(1), .WIDTH(16), .LANES(2))
    u_unordered(clk, 1'b1, blank, a_we, 1'b0, a, unordered, 1'b1, 1'b0, b_we, 1'b0, b, );
  task step(input [35:0] inputs); begin {a_we, b_we, a, b} = inputs; #1 clk = 1; #1 clk = 0; end endtask
  initial begin
    step({4'b0111, 32'h0011_2233}); step(0); $display(\"%h %h\", old, unordered);
    step({4'b0011, 32'h0000_4455}); step({4'b0001, 32'h0000_0066}); $display(\"%h %h\", old, unordered);
    blank = 1; step({4'b0001, 32'h0000_0077}); $display(\"%h %h\", old, unordered);
  end
endmodule";

#[test]
fn the_rams_garble_just_the_lanes_that_their_primitives_leave_undefined() {
    let scratch = Scratch::new();
    let blocks = olympus_ip_library::blocks_named_in([COLLISIONS]);
    let mut paths: Vec<_> = blocks.iter().map(|b| scratch.write(&b.path, &b.contents)).collect();
    paths.push(scratch.write("bench.v", COLLISIONS));
    run(tool("iverilog").arg("-o").arg(scratch.path("bench")).args(paths)).succeeds();
    let printed = run(tool("vvp").arg(scratch.path("bench"))).succeeds().stdout;
    assert_eq!(printed, "22cc 22cc\n4455 44aa\n0000 0000\n");
}

#[test]
fn random_memories_are_silent_under_lint() {
    let scratch = Scratch::new();
    let files = (0..32).filter_map(random_subject).flat_map(|subject| subject.files);
    let paths: BTreeSet<_> = files.map(|file| scratch.write(&file.path, &file.contents)).collect();
    run(tool("verilator").args(["--lint-only", "-Wall", "-Wno-MULTITOP"]).args(paths)).succeeds();
}
