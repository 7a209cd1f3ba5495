//! Cores outside a pipeline, with a start signal and without.

use olympus_sim::bare::{BareCore, Reference};
use olympus_testkit::cache;

use crate::{assert_says, headlines, kernel_and_jobs, project};

fn examined(top: &str, habit: u32, keys: &str, examine: fn(&Reference) -> String) -> String {
    let (kernel, batch) = kernel_and_jobs(&project(top, habit, keys, ""));
    let core = BareCore::compile(kernel.cores()[0], &cache()).unwrap();
    examine(&Reference::new(&core, &batch, true, None).unwrap())
}

fn state(top: &str, habit: u32) -> String {
    examined(top, habit, "", |reference| headlines(reference.any_state(true)))
}

#[test]
fn leftovers_ring_buffers_and_clocks_are_no_state() {
    assert_eq!(state("called", 0), "");
    assert_eq!(state("flowing", 0), "");
}

#[test]
fn a_counter_is_followed_to_the_very_call_in_which_it_shows() {
    for top in ["called", "flowing"] {
        for (habit, register, call) in [
            (1, "calls", 300),
            (2, "calls", 70_000),
            (4, "calls", 50_000_000 / 7 + 2),
            (5, "high", 400 * 2000 + 1),
        ] {
            let (place, call) = (format!("`{top}.u_habits.{register}`"), format!("call {call} "));
            assert_says(&state(top, habit), &["error[kept-state]", &place, &call]);
        }
        // One bit of it shows, in many calls.
        assert_says(&state(top, 3), &["error[kept-state]", "u_habits.calls`"]);
    }
}

#[test]
fn state_is_found_that_only_some_inputs_set_or_show() {
    for top in ["called", "flowing"] {
        assert_says(&state(top, 6), &["kept-state", "u_habits.armed`"]);
        assert_says(&state(top, 8), &["kept-state", "u_habits.zeros`"]);
    }
    assert_says(&state("flowing", 9), &["kept-state", "u_habits.stored`"]);
}

#[test]
fn inner_memories_digests_and_clocks_are_named() {
    for top in ["called", "flowing"] {
        for (habit, name) in
            [(7, "u_notes.pages`"), (10, "digest`"), (11, "total`"), (14, "cycles`")]
        {
            assert_says(&state(top, habit), &["error[kept-state]", name]);
        }
    }
}

#[test]
fn a_temporary_array_is_state_only_where_that_is_declared() {
    assert_says(&state("called", 20), &["kept-state", "`scratch`", "call 4001 "]);
    let findings = |habit, keys| examined("called", habit, keys, |own| headlines(own.findings()));
    assert_says(&findings(21, ""), &["error[undefined-read]", "`scratch` before writing it"]);
    assert_eq!(findings(21, "stateful: true,"), "");
    assert_eq!(findings(0, ""), "");
}

#[test]
fn a_mismatch_is_traced_to_a_core_that_cannot_wait() {
    let causes =
        |top, habit, keys| examined(top, habit, keys, |own| headlines(own.explain_mismatch()));
    assert_says(&causes("flowing", 30, ""), &["timing-dependent"]);
    assert_says(&causes("called", 14, "stateful: true,"), &["timing-dependent"]);
    assert_eq!(causes("flowing", 0, ""), "");
    assert_eq!(causes("called", 21, "stateful: true,"), "");
}
