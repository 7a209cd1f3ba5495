//! Cores whose calls get in each other's way.

use olympus_testkit::Scratch;
use olympus_testkit::pipelined::Port::{Fifo, Memory, Wide};
use olympus_testkit::pipelined::{Fault, Pipelined, Port};

use crate::{olympus, project};

fn faulty(fault: Fault, ports: [Port; 2]) -> Scratch {
    project(&Pipelined { fault: Some(fault), ..Pipelined::new(4, 30, ports, 1) })
}

/// What a program is told, which no run of the bare core comes before.
fn on_the_card(scratch: &Scratch, words: &str) {
    scratch.write("host.py", include_str!("host.py"));
    olympus(scratch, "sim", &["--run", "--", "python3", "host.py"]).says(words);
}

#[test]
fn an_array_that_is_read_after_ready() {
    let scratch = faulty(Fault::LateInput, [Memory, Wide]);
    olympus(&scratch, "sim", &[]).exits(1).says("cannot overlap: it uses `x` after `ap_ready`");
    olympus(&scratch, "build", &[]).succeeds().says("unchecked-overlap");
    on_the_card(&scratch, "the core used `x` after `ap_ready`");
}

#[test]
fn a_scalar_that_is_read_after_ready() {
    let scratch = faulty(Fault::LateInput, [Wide, Wide]);
    // All jobs have the same value, so the next call alone would not disturb it.
    scratch.replace("system.yaml", "{name: x, role: in, height: 1}", "");
    scratch.replace("system.yaml", "scalars: []", "scalars: [{name: x, per: job, default: 9}]");
    olympus(&scratch, "sim", &[]).exits(1).says("`y` differs").says("`interval: 30`");
    scratch.olympus(&["profile", "system.yaml"]).succeeds().says("Give no shorter interval");
    scratch.replace("system.yaml", "interval: 4", "interval: 30");
    let plan = olympus(&scratch, "build", &["--json"]).succeeds().json();
    assert_eq!(plan["kernels"][0]["designs"][0]["cycles_per_job"], 31.0);
}

#[test]
fn an_output_that_is_written_during_an_earlier_call() {
    let scratch = faulty(Fault::EarlyOutput, [Wide, Memory]);
    olympus(&scratch, "sim", &[]).exits(1).says("unsafe-overlap").says("`y` differs");
}

#[test]
fn a_stream_that_is_not_read_to_its_end() {
    let scratch = faulty(Fault::SkipsInput, [Fifo, Fifo]);
    olympus(&scratch, "sim", &[]).exits(1).says("leaves elements of `x` unread");
    on_the_card(&scratch, "the core left elements of `x` unread");
}

#[test]
fn a_full_stream_that_falls_short() {
    on_the_card(&faulty(Fault::SkipsOutput, [Fifo, Fifo]), "did not give `y` the 4 elements");
}
