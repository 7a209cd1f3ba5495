//! What Yosys makes of a plan. `scripts/bench memory-synthesis` has many more.

use olympus_bench::Measurement;
use olympus_bench::memory::Subject;
use olympus_ir::memory::Compatibility::{Ports, Words};
use olympus_ir::memory::{Access, RamKind};
use olympus_mnemosyne::{Options, allocate};
use olympus_testkit::{Scratch, run, tool};

use crate::{SINGLE_PORT, WRITE_AND_READ, plan, problem, single_ports, xcup};

#[test]
fn yosys_finds_the_planned_resources() {
    let arrays = [
        (2048, 8, WRITE_AND_READ),
        (512, 36, WRITE_AND_READ),
        (1024, 36, &[Access::ReadWrite; 2]),
        (2048, 72, SINGLE_PORT),
        (2048, 72, SINGLE_PORT),
        (4096, 64, WRITE_AND_READ),
        (4096, 72, WRITE_AND_READ),
        (16, 14, WRITE_AND_READ),
        (16, 14, WRITE_AND_READ),
    ];
    let problem = problem(&arrays, &[(0, 1, Words), (5, 6, Words), (7, 8, Ports)]);
    let kinds = vec![RamKind::Block, RamKind::Ultra, RamKind::Lut];
    let plan = allocate(&problem, &xcup(), &Options { kinds, ..Options::default() }).unwrap();
    let subject = Subject::new(plan, "every_kind");
    let measured = subject.synthesise("xcup");
    assert_eq!(subject.surprises(&measured), [""; 0]);
    let (cells, depth) = (measured.cells, measured.depth);
    assert_eq!((cells.ramb18, cells.ramb36, cells.uram, cells.memory_lut), (1, 1, 2, 8));
    assert!(depth.into_ram.max(depth.out_of_ram) <= 4, "{depth:?}");
}

#[test]
fn the_fullest_block_has_four_levels_of_logic() {
    let edges: Vec<_> = (0..8).flat_map(|a| (0..a).map(move |b| (a, b, Words))).collect();
    let subject = Subject::new(plan(&problem(&[(2048, 9, WRITE_AND_READ); 8], &edges)), "fullest");
    let Measurement { cells, depth } = subject.synthesise("xcup");
    assert_eq!(cells.ramb18, 1);
    assert!(depth.into_ram.max(depth.out_of_ram) <= 4, "{depth:?}");
}

#[test]
fn a_single_port_takes_no_flip_flop_on_an_ecp5() {
    let ecp5 = olympus_boards::technology("ecp5").unwrap();
    let plan =
        allocate(&single_ports(&[(300, 64), (1000, 18)]), &ecp5, &Options::default()).unwrap();
    assert_eq!((plan.resources.bram18, plan.resources.ff), (3, 0));
    let (scratch, subject) = (Scratch::new(), Subject::new(plan, "single_ports"));
    let paths = subject.files.iter().map(|file| scratch.write(&file.path, &file.contents));
    let script = "synth_ecp5 -top single_ports; select -assert-count 3 t:DP16KD; \
                  select -assert-none t:TRELLIS_FF";
    run(tool("yosys").args(["-q", "-p", script]).args(paths)).succeeds();
}
