//! How a network is folded.

use olympus_testkit::Scratch;

use super::{build, digits};

/// The cycles for a sample and the multipliers, as the core's header gives them.
fn figures(scratch: &Scratch, keys: &str, options: &[&str]) -> Vec<u64> {
    build(scratch, &format!("onnx: digits.onnx, {keys}"), options).succeeds();
    let core = scratch.read("out/rtl/cores/olympus_core_net.v");
    core.lines().next().unwrap().split(' ').filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn a_target_gets_the_fewest_multipliers_that_reach_it_at_the_given_clock() {
    let scratch = digits();
    // The layers have 7,200 and 2,000 products for an image.
    assert_eq!(figures(&scratch, "target: 1000", &[]), [7200, 2]);
    assert_eq!(figures(&scratch, "target: 300000", &[]), [1000, 10]);
    assert_eq!(figures(&scratch, "target: 300000", &["--clock-mhz=120"]), [400, 23]);
}

#[test]
fn multipliers_and_latency_are_bounds() {
    let scratch = digits();
    assert_eq!(figures(&scratch, "multipliers: 10, units: 1", &[]), [1000, 10]);
    let [interval, _] = figures(&scratch, "max_latency: 2e-6, units: 1", &[])[..] else { panic!() };
    assert!((200..600).contains(&interval), "{interval}");
    build(&scratch, "onnx: digits.onnx, multipliers: 1", &[]).exits(2).says("needs 2 multipliers");
    build(&scratch, "onnx: digits.onnx, max_latency: 1e-8", &[]).exits(2).says("missed-latency");
}

#[test]
fn keys_that_would_do_nothing_are_refused() {
    let scratch = digits();
    for (keys, why) in
        [("bits: 4", "goes with `calibration`"), ("input_type: int8", "quantises its inputs")]
    {
        build(&scratch, &format!("onnx: digits.onnx, {keys}"), &[]).exits(2).says(why);
    }
}

#[test]
fn import_takes_the_goal_from_dosas_constraints() {
    let scratch = digits();
    let constraints = r#"{"name": "seven segments", "shape_dict": {"image": [1, 1, 12, 12]},
        "used_input_size_t": 8, "quantization": "none", "used_batch_n": 1, "target_sps": 5000,
        "target_latency": 1e-05, "target_resource_budget": 4, "targeted_hw": ["cF_FMKU60_Themisto_1"],
        "fallback_hw": "none", "arch_gen_strategy": "throughput"}"#;
    let import = |constraints: &str| {
        scratch.write("meta.json", constraints);
        scratch.olympus(&["import", "digits.onnx", "meta.json"])
    };
    let file = import(constraints).succeeds().says("target: 5000").says("max_nodes: 4").stdout;
    scratch.write("system.yaml", file);
    scratch
        .olympus(&["build", "system.yaml", "--board=cloudfpga"])
        .succeeds()
        .says("the target, which it meets");
    import(&constraints.replace("throughput", "latency")).succeeds().says("max_latency: 1e-5");
    import(&constraints.replace("12, 12", "12, 13")).exits(2).says("has not the shape");
    import(&constraints.replace("target_sps", "sps")).exits(2).says("missing field `target_sps`");
}
