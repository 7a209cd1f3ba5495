//! Models that cannot be built, and files that are none.

use std::fs;

use olympus_testkit::{Scratch, repository};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{build, python};

#[test]
fn each_unfit_model_is_refused_for_its_own_reason() {
    let scratch = Scratch::new();
    python("unfit", &[scratch.path("").to_str().unwrap()]);
    for (model, why) in [
        ("tanh", "Tanh `odd_one`: this operator is not supported"),
        ("float", "Gemm `odd_one`: its weights are not quantised"),
        ("square", "Mul `odd_one`: it is supported only with a constant"),
        ("open", "parameters: {width: SIZE}"),
        ("loop", "nothing before it gives the tensor `y`"),
        ("huge", "more than 16777216 elements"),
        ("short", "is not that of 64 elements"),
        ("many", "names, nodes and attributes"),
        ("inner/parent", "outside the model's folder"),
        ("inner/absolute", "outside the model's folder"),
        ("inner/link", "outside the model's folder"),
        ("inner/beyond", "which is too short"),
    ] {
        build(&scratch, &format!("onnx: {model}.onnx"), &[])
            .exits(2)
            .says(why)
            .says("system.yaml:3");
    }
    build(&scratch, "onnx: open.onnx, parameters: {width: 8}, units: 1", &[]).succeeds();
    build(&scratch, "onnx: inner/beside.onnx, units: 1", &[]).succeeds();
    build(&scratch, "onnx: float.onnx, calibration: wrong.npy", &[])
        .exits(2)
        .says("a sample has [8]");
}

#[test]
fn a_file_that_is_cut_short_is_refused_and_a_damaged_one_never_panics() {
    let folder = repository("examples/digits");
    let model = fs::read(folder.join("digits.onnx")).unwrap();
    for length in (0..model.len()).step_by(7) {
        let error = olympus_onnx::outline(&model[..length], &folder, &[]).unwrap_err();
        assert_eq!(error.code, "bad-model", "{length} bytes");
    }
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let accepted = (0..400).filter(|_| {
        let mut damaged = model.clone();
        // The nodes come first, and the rest is nearly all weights.
        damaged[random.random_range(0..1400)] = random.random_range(0..20);
        olympus_onnx::outline(&damaged, &folder, &[]).is_ok()
    });
    assert!((1..200).contains(&accepted.count()));
}
