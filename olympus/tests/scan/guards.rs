//! A call whose arrays overlap, or whose data float32 cannot hold, runs the program's own code.

use olympus_testkit::Scratch;
use serde_json::json;

use crate::{matches, shell};

#[test]
fn the_device_takes_only_the_calls_that_it_gets_right() {
    let scratch = Scratch::new();
    scratch.write("a.c", include_str!("guards.c"));
    let build = "gcc -std=c99 -O1 -Wall -Wextra -Wpedantic -Werror a.c -lm";
    let expected = shell(&scratch, &format!("{build} && ./a.out")).succeeds().stdout;
    let small =
        "filter.length=8 filter.taps=4 filter.lanes=1 slope.lanes=1 warp.lanes=2 assign.lanes=1";
    let found = matches(&scratch, &format!("a.c -o out --set {}", small.replace(' ', " --set ")));
    let statuses: Vec<_> = found.iter().map(|one| &one["status"]).collect();
    assert_eq!(json!(statuses), json!(["ready", "ready", "ready", "ready"]));

    shell(&scratch, &format!("git apply out/offload.patch && {build}")).succeeds();
    let program = "OLYMPUS_OFFLOAD_LOG=log ./a.out > got";
    let words = ["sim", "out/system.yaml", "--board=pynq-z1", "--run", "--", "sh", "-c", program];
    let simulated = scratch.olympus(&words).succeeds();
    simulated.says("`filter` runs on the CPU: its output overlaps its input");
    assert_eq!(scratch.read("got"), expected);
    let counts = crate::counts(&scratch);
    let counts: Vec<_> =
        counts.iter().map(|(block, own)| format!("{block} {} {}", own.0, own.1)).collect();
    // Each block's calls, and those of them that the device took.
    assert_eq!(counts, ["assign 3 1", "filter 10 3", "slope 6 2", "warp 3 1"]);
}
