//! A saved plan is all that the later steps need.

use olympus::{Destination, Plan};
use olympus_testkit::Scratch;

fn plan(example: &str, board: &str) -> Plan {
    olympus::plan(&olympus::read(super::system_file(example), board).unwrap(), &Default::default())
        .unwrap()
}

#[test]
fn a_plan_that_is_read_back_gives_the_same_folder() {
    let systems = [
        ("helmholtz", "pynq-z1"),
        ("fraud-detection", "u50"),
        ("cluster", "cloudfpga"),
        ("cluster", "u50"),
        ("savgol", "ad9v3"),
        ("kalman", "zcu102"),
    ];
    for (example, board) in systems {
        let (scratch, plan) = (Scratch::new(), plan(example, board));
        olympus::emit(&plan, &Destination::at(scratch.path("out"))).unwrap();
        plan.save(scratch.path("saved")).unwrap();
        let check = Destination { check: true, ..Destination::at(scratch.path("out")) };
        let report = olympus::emit(&Plan::load(scratch.path("saved")).unwrap(), &check).unwrap();
        assert!(!report.failed, "{example} on {board}: {}", report.text);
    }
}

#[test]
fn only_a_whole_and_unchanged_plan_is_read() {
    let (scratch, plan) = (Scratch::new(), plan("scale", "pynq-z1"));
    plan.save(scratch.path("saved")).unwrap();
    let saved = scratch.read("saved");
    let load =
        |text: &str| Plan::load(scratch.write("other", text)).map_err(|error| error.to_string());
    let tidied =
        format!("\u{feff}{:#}", serde_json::from_str::<serde_json::Value>(&saved).unwrap());
    assert_eq!(load(&tidied.replace('\n', "\r\n")).unwrap().json(), plan.json());
    for (text, why) in [
        (&saved[..saved.len() / 2], "no whole saved plan"),
        (&saved.replacen("\"gap\":0.0", "\"gap\":0.5", 1), "has changed"),
        (&saved.replacen("\"saved_plan\":1", "\"saved_plan\":2", 1), "has format 2"),
        (&plan.json().to_string(), "only a summary"),
    ] {
        assert!(load(text).unwrap_err().contains(why), "{why}");
    }
}

#[test]
fn a_plan_of_the_first_format_still_simulates() {
    let scratch = Scratch::new();
    let plan =
        Plan::load(olympus_testkit::repository("olympus/tests/examples/format1.plan")).unwrap();
    let report =
        olympus::simulate(&plan, &Destination::at(scratch.root()), &Default::default(), &())
            .unwrap();
    assert_eq!(report.json["passed"], true, "{}", report.messages);
}
