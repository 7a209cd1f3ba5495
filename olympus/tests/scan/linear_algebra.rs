//! Linear algebra is made of the same sums as filters are.

use olympus_testkit::Scratch;
use serde_json::json;

use crate::matches;

#[test]
fn only_a_factorisation_is_taken_for_a_block() {
    let scratch = Scratch::new();
    scratch.write("a.c", include_str!("linear_algebra.c"));
    let found: Vec<_> =
        matches(&scratch, "a.c").iter().map(|one| json!([one["function"], one["ip"]])).collect();
    assert_eq!(found, [json!(["doolittle", "lu"])]);
}
