//! Results, rates and predictions. `scripts/bench overlap` has a larger sample.

use olympus_testkit::Scratch;
use olympus_testkit::pipelined::Port::{Axis, Memory, Values};
use olympus_testkit::pipelined::{Pipelined, U50};

use crate::olympus;

/// A long run reaches its rate, and runs that starve and block the core give its results too.
fn check(core: &Pipelined) -> Scratch {
    let scratch = Scratch::new();
    let speed = core.speed(&scratch, U50, 20_000.0);
    assert!(speed.is_good(), "{speed:?}");
    olympus(&scratch, "sim", &["--jobs=1"]).succeeds();
    scratch
        .write("salt.txt", (0..150).map(|job| (job * 77).to_string() + "\n").collect::<String>());
    let data = if core.has_extras { "--input=net.salt=salt.txt" } else { "--jobs=150" };
    olympus(&scratch, "sim", &[data, "--stall=0.9"]).succeeds();
    scratch
}

#[test]
fn single_values_come_and_go_in_every_cycle() {
    let scratch =
        check(&Pipelined { has_extras: true, ..Pipelined::new(1, 150, [Values, Values], 5) });
    let report = olympus(&scratch, "sim", &["--json"]).succeeds().json();
    assert_eq!(report["kernels"][0]["measured_interval"], 1);
    assert_eq!(report["kernels"][0]["measured_latency"], 150);
    assert!(!olympus(&scratch, "build", &[]).succeeds().text().contains("unchecked-overlap"));
}

#[test]
fn several_cores_hand_over_their_memories() {
    let settings = ["units: 1", "cores: 2"].map(String::from).into();
    check(&Pipelined {
        has_extras: true,
        settings,
        ..Pipelined::new(33, 233, [Memory, Memory], 1)
    });
}

#[test]
fn a_stream_can_stop_a_core_between_its_last_read_and_the_data() {
    check(&Pipelined::new(64, 300, [Memory, Axis], 8));
}

#[test]
fn a_seeded_core_with_streams() {
    check(&Pipelined::random(11));
}
