//! The blocks that known problems take.

use olympus_bench::memory::{random_problem, staged_problem};
use olympus_ir::memory::Compatibility::{Ports, Words};
use olympus_ir::memory::{Access, ArrayPort, BankPlan, MemoryProblem, RamKind};
use olympus_mnemosyne::{Effort, Options, allocate, netlist};

use crate::{SINGLE_PORT, WRITE_AND_READ, plan, problem, xcup};

fn proved(problem: &MemoryProblem) -> u64 {
    let plan = plan(problem);
    assert!(plan.optimal, "{} against {}", plan.resources.bram18, plan.lower_bound_bram18);
    plan.resources.bram18
}

#[test]
fn helmholtz_needs_twenty_blocks() {
    let lifetimes = [0..=6, 0..=3, 0..=0, 6..=6, 2..=3, 3..=4, 0..=1, 1..=2, 4..=5, 5..=6];
    let mut arrays = vec![(1331, 64, WRITE_AND_READ); lifetimes.len()];
    arrays[0].0 = 121;
    let pairs = (0..arrays.len()).flat_map(|a| (0..arrays.len()).map(move |b| (a, b, Words)));
    let edges: Vec<_> =
        pairs.filter(|&(a, b, _)| lifetimes[a].end() < lifetimes[b].start()).collect();
    let problem = problem(&arrays, &edges);
    assert_eq!(proved(&problem), 20);
    let unshared = allocate(&problem, &xcup(), &Options { sharing: false, ..Options::default() });
    assert_eq!(unshared.unwrap().resources.bram18, 56);
}

#[test]
fn each_way_of_sharing_saves_its_blocks() {
    let two = |a: (u64, u32), b: (u64, u32), ports, edges: &[_]| {
        proved(&problem(&[(a.0, a.1, ports), (b.0, b.1, ports)], edges))
    };
    assert_eq!(two((2048, 32), (8192, 8), WRITE_AND_READ, &[(0, 1, Words)]), 4, "folded");
    assert_eq!(two((256, 36), (256, 36), WRITE_AND_READ, &[(0, 1, Ports)]), 1, "stacked");
    assert_eq!(two((512, 18), (512, 18), SINGLE_PORT, &[]), 1, "a port each");
    assert_eq!(two((512, 18), (512, 18), WRITE_AND_READ, &[]), 2, "no port to spare");
    let mut arrays = [(1024, 36, WRITE_AND_READ); 3];
    arrays[0].0 = 2048;
    assert_eq!(proved(&problem(&arrays, &[(0, 1, Words), (0, 2, Words)])), 4, "two under one");
}

#[test]
fn bounds_beyond_any_live_set_are_proved() {
    let ring: Vec<_> = (0..5).map(|a| (a, (a + 2) % 5, Words)).collect();
    assert_eq!(proved(&problem(&[(512, 36, WRITE_AND_READ); 5], &ring)), 3);
    let unlike = [(512, 36, WRITE_AND_READ), (16384, 1, WRITE_AND_READ)];
    assert_eq!(proved(&problem(&unlike, &[(0, 1, Words)])), 2);
}

/// An array of a unit, which a DMA loads and stores `lanes` words at a time between jobs.
fn with_dma(ports: &[Access], lanes: u32) -> MemoryProblem {
    let mut problem = problem(&[(1331, 64, ports)], &[]);
    let array = &mut problem.arrays[0];
    for (name, access) in [("load", Access::Write), ("store", Access::Read)] {
        array.concurrent.push(vec![array.ports.len()]);
        let port = ArrayPort::new(name, access);
        array.ports.push(ArrayPort { lanes, holds_data: false, ends_holds: true, ..port });
    }
    problem
}

#[test]
fn a_wide_dma_uses_both_ports_of_a_block() {
    let two_ports = [Access::ReadWrite; 2];
    assert_eq!(proved(&with_dma(&two_ports, 4)), 8);
    assert_eq!(proved(&with_dma(&two_ports, 8)), 16);
    let ultra = Options { kinds: vec![RamKind::Ultra], ..Options::default() };
    assert_eq!(allocate(&with_dma(SINGLE_PORT, 4), &xcup(), &ultra).unwrap().resources.uram, 2);
}

fn most_taps(plan: &BankPlan) -> usize {
    let on_port_0 = |block: &olympus_ir::memory::Block| {
        block.tiles.iter().flat_map(|tile| &tile.taps).filter(|tap| tap.block_port == 0).count()
    };
    plan.blocks.iter().map(on_port_0).max().unwrap()
}

#[test]
fn a_cap_on_levels_spends_blocks() {
    let edges: Vec<_> = (0..8).flat_map(|a| (0..a).map(move |b| (a, b, Words))).collect();
    let problem = problem(&[(512, 36, WRITE_AND_READ); 8], &edges);
    let capped = [1, 2, 3, 4].map(|max_mux_levels| {
        let plan = allocate(&problem, &xcup(), &Options { max_mux_levels, ..Options::default() });
        plan.map(|plan| (plan.resources.bram18, most_taps(&plan))).unwrap()
    });
    assert_eq!(capped, [(8, 1), (4, 2), (2, 4), (1, 8)]);
}

#[test]
fn fan_ins_count_the_blocks_in_depth_and_the_arrays_on_a_port() {
    let ways = |plan: &BankPlan, port| {
        let found = &olympus_mnemosyne::fan_ins(plan)[&(0, port)];
        (found.read_ways, found.request_ways)
    };
    // No block is deeper than 32,768 rows.
    let deep = plan(&problem(&[(3 << 15, 1, WRITE_AND_READ)], &[]));
    let blocks = deep.blocks.len() as u32;
    assert!(blocks >= 3);
    assert_eq!([ways(&deep, 0), ways(&deep, 1)], [(0, 1), (blocks, 1)]);
    let wide = plan(&problem(&[(512, 288, WRITE_AND_READ)], &[]));
    assert_eq!(ways(&wide, 1), (1, 1));
    // The other array's reads change the block's output, so the last word is held.
    let shared = plan(&problem(&[(512, 36, WRITE_AND_READ); 2], &[(0, 1, Words)]));
    assert_eq!([ways(&shared, 0), ways(&shared, 1)], [(0, 2), (2, 2)]);
}

#[test]
fn quick_plans_are_near_the_bound() {
    let quick = Options { effort: Effort::Quick, ..Options::default() };
    let plans = (0..8).map(|seed| allocate(&staged_problem(seed, 30), &xcup(), &quick).unwrap());
    let (found, bound) =
        plans.fold((0, 0), |sums, p| (sums.0 + p.resources.bram18, sums.1 + p.lower_bound_bram18));
    assert!(found * 100 <= bound * 104, "{found} blocks against a bound of {bound}");
}

#[test]
fn the_same_problem_gives_the_same_verilog() {
    let problem = random_problem(1, 6, 3000);
    let text = || netlist(&plan(&problem), "top").to_string();
    assert_eq!(text(), text());
}
