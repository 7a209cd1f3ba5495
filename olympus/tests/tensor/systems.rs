//! Whole systems: the planner's choice, `explore`, and `sim` with the interpreter.

use olympus::{Destination, Plan, SimOptions};
use olympus_sim::KernelVerdict;
use olympus_sim::data::Stimulus;
use olympus_sim::system::{Batch, BatchResult};
use olympus_testkit::Scratch;

use crate::{core, example, system};

const PRODUCT: &str =
    "input A[8, 16], B[16, 8]\noutput C[8, 8]\nC[i, j] = sum(k, A[i, k] * B[k, j])";

#[test]
fn a_low_target_gets_a_smaller_core_than_the_highest_rate_does() {
    let multipliers = |keys: &str| {
        let scratch = Scratch::new();
        let system = olympus::read(system(&scratch, PRODUCT, keys), "pynq-z1").unwrap();
        let plan = olympus::plan(&system, &Default::default()).unwrap().json();
        plan["kernels"][0]["core_design"]["multipliers"].as_u64().unwrap()
    };
    assert_eq!(multipliers("type: float32, target: 100"), 1);
    assert!(multipliers("type: float32") >= 4);
}

#[test]
fn helmholtz_keeps_its_multipliers_busy() {
    let core = core(&example("helmholtz.cfd"), "const: [S], parameters: {P: 11}, multipliers: 67");
    let (design, interval) = (core.design.as_ref().unwrap(), core.overlap.unwrap().get());
    assert_eq!(design.multiplications, 89_177);
    assert!(100 * design.multiplications > 95 * design.multipliers * interval);
}

#[test]
fn explore_trades_error_for_speed() {
    let scratch = Scratch::new();
    system(&scratch, PRODUCT, "multipliers: 8");
    let types = ["--type=float64", "--type=ap_fixed<18,8>"];
    let arguments = [&["explore", "system.yaml", "--board=pynq-z1", "--json"], &types[..]].concat();
    let formats = &scratch.olympus(&arguments).succeeds().json()["formats"];
    for key in ["jobs_per_second", "error_bound"] {
        assert!(formats[0][key].as_f64().unwrap() < formats[1][key].as_f64().unwrap(), "{key}");
    }
}

#[test]
fn a_saved_plan_is_simulated_against_its_program_without_the_files() {
    let (sources, scratch) = (Scratch::new(), Scratch::new());
    let program = "var input A : [4 6]\nvar input output x : [6]\nvar output n : []\n\
        x = (A . x) . A / 3\nn = x . x";
    let keys = "type: 'ap_fixed<24,8>', multipliers: 3, units: 1, cores: 1";
    let system = olympus::read(system(&sources, program, keys), "u50").unwrap();
    olympus::plan(&system, &Default::default()).unwrap().save(scratch.path("saved")).unwrap();
    drop(sources);

    let (plan, folder) = (Plan::load(scratch.path("saved")).unwrap(), scratch.path("out"));
    let options = SimOptions { stall: 0.2, ..Default::default() };
    let report = olympus::simulate(&plan, &Destination::at(&folder), &options, &()).unwrap();
    assert!(!report.failed && report.text.contains("agrees with k.cfd"), "{}", report.messages);
    let figure = |key: &str| report.json["kernels"][0][key].as_f64().unwrap();
    assert!(0.0 < figure("error") && figure("error") < figure("error_bound"));
}

/// The codes of the errors if the square of `input` comes out as `output`, both in sixteenths.
fn judged(input: i8, output: i8) -> Vec<&'static str> {
    let core = core("input x\noutput y\ny = x * x", "type: 'ap_fixed<8,4>'");
    let inputs = vec![input.to_le_bytes().to_vec(), Vec::new()];
    let outputs = vec![Vec::new(), output.to_le_bytes().to_vec()];
    let result = Some(BatchResult { outputs, units: Vec::new(), links: Vec::new() });
    let mut verdict = KernelVerdict { result, ..Default::default() };
    let stimulus = Stimulus::of(Batch { jobs: 1, inputs, ..Default::default() });
    verdict.compare_with_model(&core, &stimulus, olympus_read::interpret);
    verdict.diagnostics.0.iter().filter(|own| own.is_error()).map(|own| own.code).collect()
}

#[test]
fn an_error_beyond_the_bound_and_an_overflow_both_fail() {
    assert_eq!(judged(-19, 23), [""; 0]);
    assert_eq!(judged(-19, 22), ["model-mismatch"]);
    assert_eq!(judged(64, 127), ["overflow"]);
}
