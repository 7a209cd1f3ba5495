//! Names that fit an `.xclbin`, which keeps `<top>:<instance>` in 64 bytes with a closing zero.

use olympus_ir::plan::{KernelPlan, SizedKernel};
use sha2::{Digest, Sha256};

const LONGEST_PAIR: usize = 63;
/// Leaves room for `:k_u1024`.
const LONGEST_TOP: usize = 55;
const HASH_BYTES: usize = 4;

/// Renames the units of each design whose names are too long to `<kernel>_u<n>`, with as much of
/// the kernel's name as fits. They are numbered across the system, and no other name ends so.
pub fn shorten(kernels: &[SizedKernel], plans: &mut [KernelPlan]) {
    let mut number = 0;
    for (kernel, KernelPlan { designs, units, .. }) in kernels.iter().zip(plans) {
        for (place, design) in designs.iter_mut().enumerate() {
            let own: Vec<_> = units.iter_mut().filter(|unit| unit.design == place).collect();
            if own.iter().all(|unit| design.top.len() + 1 + unit.instance.len() <= LONGEST_PAIR) {
                continue;
            }
            design.top = short_top(&design.top);
            for unit in own {
                number += 1;
                let suffix = format!("_u{number}");
                let room = LONGEST_PAIR - design.top.len() - 1 - suffix.len();
                unit.instance = format!("{:.room$}{suffix}", kernel.name);
            }
        }
    }
}

/// The hash keeps apart tops that begin alike.
fn short_top(top: &str) -> String {
    if top.len() <= LONGEST_TOP {
        return top.to_owned();
    }
    let hash = Sha256::digest(top);
    let hash: String = hash[..HASH_BYTES].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}_{hash}", &top[..LONGEST_TOP - 1 - hash.len()])
}
