//! A sample of the seeded programs of `scripts/bench tensor-programs`.

use olympus_bench::tensor::{compare, offered, write_programs};
use olympus_testkit::Scratch;

#[test]
fn cores_for_random_programs_agree_with_numpy() {
    let scratch = Scratch::new();
    for folder in write_programs(scratch.root(), &["random", "0", "30"]) {
        let cores = offered(&folder.join("system.yaml"));
        let found = compare(&folder, &cores[cores.len() - 1]);
        assert_eq!(found.faults, [""; 0], "{}", folder.display());
        assert!(found.compared > 0, "{}", folder.display());
    }
}
