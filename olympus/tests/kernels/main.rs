//! The library: each kernel against its outside reference, and `ip:` itself.

mod aes_gcm;
mod arguments;
mod library;

use olympus_testkit::{Scratch, olympus, repository, run, tool};

/// Runs the script that compares a kernel with its reference in Python.
fn check(script: &str) {
    let script = repository(&format!("olympus/tests/kernels/{script}.py"));
    run(tool("python3").arg("-B").arg(script).arg(olympus().get_program())).succeeds();
}

#[test]
fn savgol_matches_scipy() {
    check("savgol");
}

#[test]
fn aes_gcm_gives_the_known_answers() {
    check("aes_gcm");
}

#[test]
fn each_call_replaces_its_reference_on_long_signals() {
    check("calls");
}

#[test]
fn dtw_matches_dtaidistance() {
    check("dtw");
}

#[test]
fn the_dtw_example_groups_its_three_shapes() {
    let scratch = Scratch::new();
    scratch.copy_from(&repository("examples/dtw"), "");
    let command = ["sim", "system.yaml", "--board=u50", "--run", "--", "python3", "cluster.py"];
    assert_eq!(scratch.olympus(&command).succeeds().stdout.trim(), "0 0 0 0 1 1 1 1 2 2 2 2");
}

#[test]
fn fir_matches_scipy() {
    check("fir");
}

#[test]
fn kalman_matches_numpy() {
    check("kalman");
}

#[test]
fn kmeans_matches_scikit_learn() {
    check("kmeans");
}

#[test]
fn rlnc_matches_galois() {
    check("rlnc");
}

#[test]
fn spark_matches_mllib_and_keeps_its_data_on_the_device() {
    let mut python = tool("python3");
    python.arg("-B").arg(repository("spark/tests/run.py")).arg(olympus().get_program());
    run(python.arg("local")).succeeds();
}

#[test]
fn wavelet_matches_pywavelets() {
    check("wavelet");
}
