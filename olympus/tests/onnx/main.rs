//! Networks from ONNX, against onnxruntime and ONNX's own tests.

mod clusters;
mod files;
mod goals;
mod nodes;
mod weights;

use olympus_testkit::{Outcome, Scratch, olympus, repository, run, tool};

fn python(script: &str, arguments: &[&str]) -> Outcome {
    let script = repository(&format!("olympus/tests/onnx/{script}.py"));
    run(tool("python3").arg("-B").arg(script).args(arguments)).succeeds()
}

fn command() -> String {
    olympus().get_program().to_string_lossy().into_owned()
}

/// A folder with the example's model.
fn digits() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy_from(&repository("examples/digits"), "");
    scratch
}

/// Builds a system whose only kernel has `keys`.
fn build(scratch: &Scratch, keys: &str, options: &[&str]) -> Outcome {
    scratch.write("system.yaml", format!("name: test\nkernels:\n  - {{name: net, {keys}}}\n"));
    scratch.olympus(&[&["build", "system.yaml", "--board=u50", "-o", "out"], options].concat())
}

#[test]
fn the_cores_of_random_networks_give_onnxruntimes_results_at_their_planned_rate() {
    assert_eq!(python("cores", &[&command(), "0", "16"]).stdout.trim(), "16 of 16");
}

#[test]
fn a_sum_that_is_a_whole_number_is_not_rounded_up() {
    // Its weights have the odd unit 31, which does not divide its bias.
    assert_eq!(python("cores", &[&command(), "107", "1"]).stdout.trim(), "1 of 1");
}

#[test]
fn the_cores_of_unusual_networks_give_them_too() {
    python("unusual", &[&command()]);
}
