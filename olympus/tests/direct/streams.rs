//! Streams whose jobs are as long as a scalar says.

use super::{Project, words};

fn elementwise() -> Project {
    Project::new("bump").with("units: 2", "units: 2\n    elementwise: true")
}

#[test]
fn a_stream_moves_only_the_elements_in_use() {
    let project = Project::new("bump");
    let cycles = |count: u32, jobs: u32| {
        project.scratch.write("x.bin", words(0..count * jobs));
        project.scratch.write("y.bin", words(5..5 + count * jobs));
        let options = format!("--json --jobs={jobs} --input=k.x=x.bin --expect=k.y=y.bin");
        project.olympus("sim", &options).succeeds().json()["kernels"][0]["cycles"].as_u64().unwrap()
    };
    assert!(cycles(1, 1) < 400 && cycles(7, 5) < 500);
    assert!((3000..3400).contains(&cycles(3000, 1)));
    project.olympus("sim", "--set=k.n=0").exits(2).says("the length of `x`, `n`, is 0");
    project.lint("bump_k");
}

#[test]
fn an_output_that_is_not_full_tells_its_lengths() {
    let project = Project::new("bump").with("length: n, full: true", "length: 2 * n");
    project.scratch.write("lengths.bin", words([9; 3]));
    project.olympus("sim", "--stall=0.2 --set=k.n=9 --expect=k.y_count=lengths.bin").succeeds();
}

#[test]
fn a_call_of_streams_is_cut_too() {
    let report =
        elementwise().olympus("sim", "--json --units=2 --jobs=1 --set=k.n=8300").succeeds().json();
    assert!(report["kernels"][0]["cycles"].as_u64().unwrap() < 4700);
}

#[test]
fn a_false_promise_is_found_however_short_the_data() {
    for count in [3, 9000] {
        let outcome = elementwise().olympus("sim", &format!("--set=k.running=1 --set=k.n={count}"));
        outcome.exits(1).says("`k` is not element-wise").says("at index 4096 of `y`");
    }
}

#[test]
fn a_result_that_depends_on_the_first_element_is_found_in_data_that_divides_a_grain() {
    let project = elementwise();
    project.scratch.replace("cores.v", "sum + x_dout}", "taken == 0 ? x_dout : sum}");
    project.scratch.replace("cores.v", "(running ? sum : 0)", "(taken == 0 ? x_dout : sum)");
    project.olympus("sim", "--set=k.n=8").exits(1).says("`k` is not element-wise");
}

#[test]
fn the_data_counts_before_a_default() {
    let project = Project::new("bump").with("scalars:", "scalars:\n      - {name: n, default: 5}");
    project.scratch.write("x.bin", words(0..10));
    project.olympus("sim", "--input=k.x=x.bin").succeeds().says("1 job on").says("n = 10");
}
