//! The examples, against NumPy, SciPy and plain sums.

use super::{Project, words};

#[test]
fn a_program_passes_vectors_of_their_own_size_and_keeps_results_on_the_card() {
    let project = Project::example("vadd");
    project
        .olympus("sim", "--units=2 --stall=0.1 --run -- python3 add.py")
        .succeeds()
        .says("all sums are right");
    project.lint("vadd_add");
}

#[test]
fn files_give_the_length_and_one_call_is_spread_over_the_units() {
    let (project, count) = (Project::example("vadd"), 3 * 4096 + 5);
    project.scratch.write("a.bin", words(0..count));
    project.scratch.write("b.bin", words((0..count).map(|at| at * at)));
    project.scratch.write("c.bin", words((0..count).map(|at| at * at + at)));
    let options = "--json --units=3 --input=add.a=a.bin --input=add.b=b.bin --expect=add.c=c.bin";
    let report = project.olympus("sim", options).succeeds().json();
    let kernel = &report["kernels"][0];
    assert_eq!(kernel["jobs"], 1);
    let units = kernel["units"].as_array().unwrap();
    assert_eq!(Vec::from_iter(units.iter().map(|unit| &unit["jobs"])), [1, 1, 1]);
}

#[test]
fn a_long_add_takes_the_predicted_time() {
    for board in ["u50", "zcu102"] {
        let report = Project::example("vadd")
            .on(board)
            .olympus("sim", "--json --set=add.n=60000")
            .succeeds()
            .json();
        let [simulated, predicted] =
            ["cycles", "predicted_cycles"].map(|key| report["kernels"][0][key].as_f64().unwrap());
        assert!(
            (simulated / predicted - 1.0).abs() < 0.03,
            "{board}: {simulated} against {predicted}"
        );
    }
}

#[test]
fn the_driver_cuts_calls_moves_little_and_checks_lengths() {
    let project = Project::example("vadd");
    project.scratch.write("calls.py", include_str!("calls.py"));
    project
        .olympus("sim", "--units=2 --run -- python3 calls.py")
        .succeeds()
        .says("all calls passed");
}

#[test]
fn the_example_program_sizes_its_own_buffers() {
    let project = Project::example("vadd");
    project.olympus("sim", "--set=add.n=37").succeeds();
    project
        .olympus("sim", "--run -- make -C out/host check")
        .succeeds()
        .says("every result equals the bare core's");
}

#[test]
fn sparse_products_equal_those_of_scipy() {
    Project::example("spmv")
        .olympus("sim", "--stall=0.1 --run -- python3 multiply.py")
        .succeeds()
        .says("all products equal SciPy's");
}

#[test]
fn drives_equal_their_reference() {
    let project = Project::example("ptdr");
    project
        .olympus("sim", "--run -- python3 route.py 5")
        .succeeds()
        .says("all drives equal the reference");
    project.lint("ptdr_drive");
}

#[test]
fn empty_vectors_give_empty_files() {
    let project = Project::example("vadd");
    for file in ["c.bin", "c.csv", "c.npy"] {
        project.olympus("sim", &format!("--set=add.n=0 --output=add.c={file}")).succeeds();
        assert_eq!(project.scratch.read_bytes(file).is_empty(), file != "c.npy");
    }
}
