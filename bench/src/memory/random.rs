//! Seeded memory problems with every kind of port and edge.

use num_bigint::BigUint;
use olympus_ir::memory::{
    Access, ArrayPort, Compatibility, Guarantees, LinearGroup, MemoryArray, MemoryProblem, RamKind,
};
use olympus_mnemosyne::{Effort, Options, Prices, allocate};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Subject, macro_library, miniature};

/// A small problem, built in a miniature technology. None if it has ports that LUTs cannot serve.
pub fn random_subject(seed: u64) -> Option<Subject> {
    use RamKind::{Block, Lut, Macro, Ultra};
    let (technology, kinds) = match seed % 8 {
        0 | 1 => (miniature("xcup"), vec![Block]),
        2 => (miniature("ecp5"), vec![Block]),
        3 => (miniature("xcup"), vec![Ultra]),
        4 => (miniature("xcup"), vec![Block, Ultra, Lut]),
        5 => (miniature("xc7"), vec![Lut]),
        6 => (miniature("stratixv"), vec![Block]),
        _ => (macro_library(), vec![Macro]),
    };
    let mut problem = random_problem(seed, 2 + seed as usize % 5, 70);
    if matches!(kinds[..], [Ultra | Macro]) {
        problem.arrays.iter_mut().for_each(|array| array.initial = None);
    }
    for (array, number) in problem.arrays.iter_mut().zip(seed / 8..) {
        // Without true dual ports, two writers need a table, which rules out banks.
        let has_banks = !array.linear.is_empty() || array.ports.iter().any(|port| port.lanes > 1);
        let old_data = number % 3 != 0 && !(has_banks && matches!(seed % 8, 2 | 3 | 6));
        let writers = array.ports.iter().filter(|port| port.access.writes()).count();
        if writers > 1 && !has_banks && array.ports[0].mask_bits.is_none() && number % 2 == 0 {
            // The first writer stays without a mask.
            array.ports[1..].iter_mut().for_each(|port| port.mask_bits = Some(8));
        }
        array.guarantees =
            Guarantees { old_data, last_write_wins: number % 4 != 0, bounds: number % 2 == 1 };
        // As in a unit, where guards beside the core keep the bounds.
        if !array.guarantees.bounds && array.linear.is_empty() && kinds != [Macro] {
            for port in array.ports.iter_mut().filter(|own| own.access.reads() && !own.ends_holds) {
                (port.blanks, port.holds_data) = (true, seed.is_multiple_of(3));
            }
        }
    }
    let prices = Prices { lutram: 6, ..Prices::CHEAP_ULTRA };
    let effort = if seed.is_multiple_of(7) { Effort::Thorough } else { Effort::Quick };
    let options = Options { kinds, prices, effort, ..Options::default() };
    match allocate(&problem, &technology, &options) {
        Ok(plan) => Some(Subject::new(plan, &format!("seed{seed}"))),
        Err(errors) => {
            let is_expected =
                options.kinds == [Lut] && errors.to_string().contains("no-suitable-ram");
            assert!(is_expected, "seed {seed}: {errors}");
            None
        }
    }
}

/// Arrays of everyday sizes with a writer and a reader each, which live for some of eight stages.
pub fn staged_problem(seed: u64, arrays: usize) -> MemoryProblem {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let (mut problem, mut lifetimes) = (MemoryProblem::default(), Vec::<(u32, u32)>::new());
    for number in 0..arrays {
        let height = pick(random, &[100, 256, 512, 800, 1024, 1331, 2048, 3000, 4096, 8192]);
        let width = pick(random, &[1, 8, 12, 16, 18, 24, 32, 32, 48, 64]);
        let ports = vec![ArrayPort::new("w", Access::Write), ArrayPort::new("r", Access::Read)];
        problem.arrays.push(MemoryArray::new(format!("m{number}"), height, width, ports));
        let first = random.random_range(0..8);
        let last = first + random.random_range(0..3);
        for (other, &(start, end)) in lifetimes.iter().enumerate() {
            if end < first || last < start {
                problem.graph.insert(other, number, Compatibility::Words);
            }
        }
        lifetimes.push((first, last));
    }
    problem
}

/// A [`staged_problem`] with the ports of an HLS core, and a DMA on every other array.
pub fn unit_problem(seed: u64, arrays: usize) -> MemoryProblem {
    use Access::{Read as R, ReadWrite as Rw, Write as W};
    let random = &mut ChaCha8Rng::seed_from_u64(!seed);
    let mut problem = staged_problem(seed, arrays);
    for (number, array) in problem.arrays.iter_mut().enumerate() {
        (array.ports, array.concurrent) = Default::default();
        add_set(array, pick::<&[Access]>(random, &[&[Rw], &[Rw], &[W, R], &[Rw, Rw], &[Rw, R]]));
        if number % 2 == 0 {
            dma_ports(random, array);
        }
    }
    problem
}

/// `arrays` arrays of up to `max_height` words, and a graph that need not come from intervals.
pub fn random_problem(seed: u64, arrays: usize, max_height: u64) -> MemoryProblem {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut problem = MemoryProblem::default();
    let density = random.random_range(0.3..1.0);
    for number in 0..arrays {
        problem.arrays.push(array(random, format!("m{number}"), max_height));
        for other in 0..number {
            if random.random_bool(density) {
                let is_a = random.random_bool(0.7);
                let kind = if is_a { Compatibility::Words } else { Compatibility::Ports };
                problem.graph.insert(other, number, kind);
            }
        }
    }
    problem
}

fn pick<T: Copy>(random: &mut ChaCha8Rng, choices: &[T]) -> T {
    *choices.choose(random).expect("something to choose")
}

fn array(random: &mut ChaCha8Rng, name: String, max_height: u64) -> MemoryArray {
    let tallest = max_height >> random.random_range(0..4);
    let height = random.random_range(1..=tallest);
    let width = pick(random, &[1, 2, 3, 4, 5, 8, 8, 9, 12, 16, 16, 18, 24, 32, 32, 37, 64]);
    let mut array = MemoryArray::new(name, height, width, Vec::new());
    array.concurrent.clear();
    match random.random_range(0..10) {
        0..=3 => unrelated_ports(random, &mut array, true),
        4 | 5 => linear_ports(random, &mut array),
        6 => {
            unrelated_ports(random, &mut array, false);
            let mask_bits = pick(random, &[8, 9, width.div_ceil(3)]);
            array.ports.iter_mut().for_each(|port| port.mask_bits = Some(mask_bits));
        }
        _ => {
            unrelated_ports(random, &mut array, false);
            dma_ports(random, &mut array);
        }
    }
    if !array.is_written() || random.random_bool(0.1) {
        let word = |_| BigUint::from(random.random::<u64>() >> (64 - width));
        array.initial = Some((0..height - height / 8).map(word).collect());
    }
    array
}

/// Adds ports that can all be enabled in one cycle, and returns their numbers.
fn add_set(array: &mut MemoryArray, accesses: &[Access]) -> Vec<usize> {
    let first = array.ports.len();
    let ports =
        accesses.iter().zip(first..).map(|(&kind, n)| ArrayPort::new(format!("p{n}"), kind));
    array.ports.extend(ports);
    array.concurrent.push((first..array.ports.len()).collect());
    (first..array.ports.len()).collect()
}

/// The last mixes need a table of writers, which lanes rule out.
fn unrelated_ports(random: &mut ChaCha8Rng, array: &mut MemoryArray, may_need_table: bool) {
    use Access::{Read as R, ReadWrite as Rw, Write as W};
    let mixes: [&[&[Access]]; 16] = [
        &[&[W, R]],
        &[&[W, R]],
        &[&[W, R]],
        &[&[Rw]],
        &[&[Rw]],
        &[&[W], &[R]],
        &[&[Rw, Rw]],
        &[&[Rw, Rw]],
        &[&[Rw, R]],
        &[&[W, R, R]],
        &[&[W], &[R, R, R]],
        &[&[W, W], &[R, R]],
        &[&[R]],
        &[&[R, R, R]],
        &[&[W, W, R]],
        &[&[Rw, Rw, Rw]],
    ];
    for set in pick(random, &mixes[..if may_need_table { 16 } else { 14 }]) {
        add_set(array, set);
    }
}

fn linear_ports(random: &mut ChaCha8Rng, array: &mut MemoryArray) {
    for access in [Access::Write, Access::Read] {
        let ports = add_set(array, &vec![access; random.random_range(1..=4)]);
        if ports.len() > 1 && (access == Access::Write || random.random_bool(0.7)) {
            array.linear.push(LinearGroup { ports, aligned: random.random() });
        }
    }
    if random.random() {
        array.concurrent = vec![(0..array.ports.len()).collect()];
    }
}

fn dma_ports(random: &mut ChaCha8Rng, array: &mut MemoryArray) {
    let lanes = pick(random, &[1, 2, 2, 4, 4, 8]);
    let accesses: [&[Access]; 3] =
        [&[Access::Write], &[Access::Read], &[Access::Write, Access::Read]];
    for &access in pick(random, &accesses) {
        let number = add_set(array, &[access])[0];
        let port = &mut array.ports[number];
        (port.lanes, port.holds_data, port.ends_holds) = (lanes, false, true);
    }
}
