//! Replicas, and units of a whole pipeline.

use olympus_ir::system::Kernel;
use olympus_sim::pipeline::BarePipeline;
use olympus_testkit::cache;

use crate::{assert_says, headlines, kernel_and_jobs, project};

const BY_KEY: &str = "replicas: 2, dispatch: key, key: [0, 2],";

fn state(top: &str, habit: u32, keys: &str, units: u32) -> String {
    let (output, operator) = if top == "called" { ("return", "") } else { ("y", "operator: map,") };
    let pipeline = format!(
        "pipelines: [{{name: p, batch: 8, connections: [{{from: x, to: k.x}}, {{from: k.{output}, to: y}}]}}]"
    );
    let (kernel, batch) =
        kernel_and_jobs(&project(top, habit, &format!("{operator} {keys}"), &pipeline));
    let Kernel::Graph(graph) = kernel else { panic!("the kernel is connected") };
    let bare = BarePipeline::compile(&graph, &cache()).unwrap();
    headlines(bare.run(&batch, true, None).unwrap().find_state(units))
}

#[test]
fn state_fails_replicas_and_units_but_not_one_core() {
    for top in ["operating", "called"] {
        for (habit, register) in [(11, "total`"), (2, "calls`"), (6, "armed`")] {
            assert_says(&state(top, habit, "replicas: 3,", 1), &["error[kept-state]", register]);
            assert_says(&state(top, habit, "replicas: 1,", 2), &["error[kept-state]", register]);
            assert_eq!(state(top, habit, "replicas: 1,", 1), "");
        }
        assert_eq!(state(top, 0, "replicas: 3,", 2), "");
    }
}

#[test]
fn state_that_goes_by_key_must_be_kept_for_each_key() {
    for top in ["operating", "called"] {
        let declared = format!("{BY_KEY} stateful: true,");
        for habit in [0, 7, 12] {
            assert_eq!(state(top, habit, &declared, 1), "");
        }
        for (habit, register) in [(11, "total`"), (13, "calls`"), (6, "armed`")] {
            assert_says(
                &state(top, habit, &declared, 1),
                &["error[kept-state]", "keys share", register],
            );
        }
        assert_says(&state(top, 12, BY_KEY, 2), &["error[kept-state]", "between calls", "sums`"]);
    }
    // The state goes by the two lowest bits, and the replicas by the next two.
    let other_key = "replicas: 2, dispatch: key, key: [2, 2], stateful: true,";
    assert_says(&state("operating", 12, other_key, 1), &["error[kept-state]", "keys share"]);
}

#[test]
fn state_that_is_split_on_request_is_pointed_out() {
    let keys = |dispatch| format!("replicas: 2, dispatch: {dispatch}, stateful: true,");
    assert_says(&state("operating", 11, &keys("round_robin"), 1), &["warning[split-state]"]);
    assert_eq!(state("operating", 0, &keys("round_robin"), 1), "");
    assert_eq!(state("operating", 11, &keys("broadcast"), 1), "");
}
