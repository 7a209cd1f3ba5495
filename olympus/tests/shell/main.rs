//! A real unit in the model of the Alveo shell. All tests share one system, and so one model.

#[path = "../support/built.rs"]
mod built;
mod driver;
mod registers;

use olympus_sim::system::{BuiltSystem, Options, Simulator};
use olympus_testkit::{Scratch, cache, repository};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::built::{Built, build};

const JOB_BYTES: u64 = 21;

struct Fixture {
    built: Built,
    scratch: Scratch,
    cache: std::path::PathBuf,
}

impl Fixture {
    fn new() -> Self {
        let scratch = Scratch::new();
        let system = repository("olympus/tests/shell/system.yaml");
        Self { built: build(&system, "u50", scratch.path("out")), scratch, cache: cache() }
    }

    fn system(&self) -> BuiltSystem<'_> {
        BuiltSystem { plan: &self.built.plan, folder: &self.built.folder, cache: &self.cache }
    }

    fn simulator(&self, options: &Options) -> Simulator<'_> {
        Simulator::new(self.system(), options).unwrap()
    }

    /// The master that moves `x` (0) or `y` (1).
    fn master_of(&self, buffer: usize) -> usize {
        self.built.plan.kernels[0].designs[0].transfers[buffer].master
    }
}

/// Random jobs for `x`, and what `y` must then be.
fn jobs(count: u64) -> (Vec<u8>, Vec<u8>) {
    let mut x = vec![0; (count * JOB_BYTES) as usize];
    ChaCha8Rng::seed_from_u64(count).fill_bytes(&mut x);
    let y = x.iter().map(|byte| byte.wrapping_add(1)).collect();
    (x, y)
}
