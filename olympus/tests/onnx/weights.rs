//! Weights that the host loads.

use crate::{build, command, digits, python};

#[test]
fn a_core_computes_the_model_whose_weights_it_is_given() {
    let printed = python("loaded", &[&command(), "0", "8"]).stdout;
    // In one model a layer gives only zeros, which leaves no room for its sibling's codes.
    assert_eq!(printed.trim(), "8 of 8 agree, and 7 siblings fit");
}

#[test]
fn a_system_changes_its_model_from_call_to_call_and_refuses_foreign_weights() {
    python("roads", &[&command()]);
}

#[test]
fn only_a_kernel_for_loaded_weights_has_any() {
    let scratch = digits();
    build(&scratch, "onnx: digits.onnx, weights: card", &[]).exits(2).says("`host`");
    build(&scratch, "onnx: digits.onnx, target: 1000", &[]).succeeds();
    let weights = scratch.olympus(&["weights", "system.yaml", "digits.onnx", "--board=u50"]);
    weights.exits(2).says("`weights: host`");
}
