//! The allocator and the memories that it builds.

mod brute_force;
mod counts;
mod refusals;
mod simulation;
mod synthesis;
mod validator;

use olympus_ir::memory::{
    Access, ArrayPort, BankPlan, Compatibility, MemoryArray, MemoryProblem, Technology,
};
use olympus_mnemosyne::{Options, allocate};

const WRITE_AND_READ: &[Access] = &[Access::Write, Access::Read];
const SINGLE_PORT: &[Access] = &[Access::ReadWrite];

fn xcup() -> Technology {
    olympus_boards::technology("xcup").unwrap()
}

/// Arrays of the given height, width and concurrent ports, named `m0` and on.
fn problem(
    arrays: &[(u64, u32, &[Access])],
    edges: &[(usize, usize, Compatibility)],
) -> MemoryProblem {
    let port = |(number, &access): (usize, &Access)| ArrayPort::new(format!("p{number}"), access);
    let array = |(number, &(height, width, ports)): (usize, &(_, _, &[Access]))| {
        let ports = ports.iter().enumerate().map(port).collect();
        MemoryArray::new(format!("m{number}"), height, width, ports)
    };
    let arrays = arrays.iter().enumerate().map(array).collect();
    MemoryProblem { arrays, graph: edges.iter().copied().collect() }
}

/// Arrays of the given height and width, each with the one port of a core's temporary.
fn single_ports(sizes: &[(u64, u32)]) -> MemoryProblem {
    let arrays = sizes.iter().map(|&(height, width)| (height, width, SINGLE_PORT));
    let mut problem = problem(&Vec::from_iter(arrays), &[]);
    for array in &mut problem.arrays {
        (array.guarantees.old_data, array.ports[0].blanks) = (true, true);
    }
    problem
}

/// The plan in UltraScale+ block RAM.
fn plan(problem: &MemoryProblem) -> BankPlan {
    allocate(problem, &xcup(), &Options::default()).unwrap()
}
