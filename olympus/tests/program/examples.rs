//! The examples in `olympus sim`, against the same files as rustc compiles them.

#[path = "../../../examples/fraud-program/detect.rs"]
mod fraud;
#[path = "../../../examples/mixed-program/protect.rs"]
mod mixed;
#[path = "../../../examples/routes-program/plan.rs"]
mod routes;
#[path = "../../../examples/spike-program/detect.rs"]
mod spike;

use olympus_testkit::detection::{spikes, suspects};
use olympus_testkit::{Scratch, repository};

use crate::{bytes, random};

/// Each of `files` is an option, its buffer and its contents.
fn simulate(example: &str, files: &[(&str, &str, Vec<u8>)]) {
    let (scratch, system) =
        (Scratch::new(), repository(&format!("examples/{example}/system.yaml")));
    let mut line = "--board=zcu102 --stall 0.2 -o out".to_owned();
    for (option, buffer, contents) in files {
        scratch.write(&format!("{buffer}.bin"), contents);
        line += &format!(" --{option} {buffer}={buffer}.bin");
    }
    let arguments = ["sim", system.to_str().unwrap()].into_iter().chain(line.split_whitespace());
    let outcome = scratch.olympus(&arguments.collect::<Vec<_>>()).succeeds();
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    let top =
        format!("{}_{}", example.replace("-program", ""), files[0].1.split('.').next().unwrap());
    crate::assert_lint_is_silent(&scratch, "out", &top);
}

fn model() -> [[u16; 16]; 16] {
    let words = random(7, 256);
    std::array::from_fn(|a| std::array::from_fn(|b| words[16 * a + b] as u16))
}

#[test]
fn the_programs_find_what_the_operators_in_verilog_do() {
    let (tuples, flat) = (random(1, 5000), model().concat().into_iter().map(u64::from));
    assert_eq!(spike::detect(&tuples, 224), spikes(&tuples, 224));
    assert_eq!(
        fraud::detect(&tuples, &model(), 45_000),
        suspects(&tuples, &flat.collect::<Vec<_>>(), 45_000)
    );
}

#[test]
fn fraud_detection_keeps_its_state_from_batch_to_batch() {
    let tuples = random(2, 9000);
    let found = fraud::detect(&tuples, &model(), 45_000);
    assert!(found.len() > 100);
    let (model, found) = (bytes(&model().concat()), bytes(&found));
    let files = [
        ("input", "detect.transactions", bytes(&tuples)),
        ("input", "detect.model", model),
        ("expect", "detect.return", found),
    ];
    simulate("fraud-program", &files);
}

#[test]
fn a_filter_feeds_a_core_and_a_library_kernel() {
    let readings: Vec<u32> = random(3, 4500).into_iter().map(|own| own as u32).collect();
    let packets = bytes(&mixed::protect(&readings, 3));
    simulate(
        "mixed-program",
        &[("input", "protect.readings", bytes(&readings)), ("expect", "protect.return", packets)],
    );
}

#[test]
fn ptdr_drives_a_stream_of_routes() {
    let within = |seed, count, least: u64, span: u64| {
        random(seed, count).into_iter().map(move |own| least + own % span)
    };
    let lengths: Vec<u32> = within(1, 12, 20_000, 280_000).map(|own| own as u32).collect();
    let speeds: Vec<u16> = within(2, 12, 8_000, 27_000).map(|own| own as u16).collect();
    let profiles: Vec<u16> = within(3, 12 * 5376, 8_192, 24_577).map(|own| own as u16).collect();
    let departures = [8 * 3_600_000, 604_780_000, u32::MAX];
    let (means, longest) = routes::plan(&lengths, &speeds, &profiles, &departures);
    let files = [
        ("input", "plan.lengths", bytes(&lengths)),
        ("input", "plan.speeds", bytes(&speeds)),
        ("input", "plan.profiles", bytes(&profiles)),
        ("input", "plan.departures", bytes(&departures)),
        ("expect", "plan.return_0", bytes(&means)),
        ("expect", "plan.return_1", bytes(&longest)),
    ];
    simulate("routes-program", &files);
}
