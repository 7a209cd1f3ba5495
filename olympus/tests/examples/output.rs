//! The Verilog that is generated for the smallest example is committed, so that a change to the
//! generator shows as a change that someone reads.

use std::fs;
use std::path::Path;

use olympus_testkit::{Scratch, repository};

/// The generated modules in `folder`, by name. The blocks and the core are copies.
fn modules(folder: &Path) -> std::collections::BTreeMap<String, String> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|ending| ending == "v"));
    paths
        .map(|path| {
            (path.file_name().unwrap().display().to_string(), fs::read_to_string(&path).unwrap())
        })
        .collect()
}

fn build(example: &str, board: &str) -> Scratch {
    let (scratch, system) = (Scratch::new(), super::system_file(example));
    scratch.olympus(&["build", system.to_str().unwrap(), "--board", board, "-o", "out"]).succeeds();
    scratch
}

#[test]
fn the_committed_verilog_is_what_is_generated() {
    let fresh = modules(&build("scale", "u50").path("out/rtl"));
    let committed = modules(&repository("examples/scale/generated"));
    assert!(fresh.keys().eq(committed.keys()), "{:?}", fresh.keys());
    for (name, text) in &fresh {
        let changes =
            similar::TextDiff::from_lines(&committed[name], text).unified_diff().to_string();
        assert!(changes.is_empty(), "{name} has changed; see examples/scale/README.md\n{changes}");
    }
}

#[test]
fn generated_verilog_has_nothing_that_a_reviewer_would_strike_out() {
    for example in ["helmholtz", "stream", "spike-detection", "rlnc-decode"] {
        for (name, text) in modules(&build(example, "zcu102").path("out/rtl")) {
            let struck = ["? 1'b", ": 1'b0;", "& 1'b1", "1'b1 &", "(waits["];
            assert_eq!(struck.into_iter().find(|words| text.contains(words)), None, "in {name}");
            let unread = text.split("unused_bits").nth(1).unwrap_or_default();
            assert!(!unread.contains("clk"), "{name} leaves {unread}");
            assert!(!text.lines().any(|line| line.contains("WORD_IS_USED") && line.contains("'d")));
        }
    }
}
