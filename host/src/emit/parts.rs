//! Which files of `driver/parts/` a plan uses. `driver/src/parts.hpp` has the ways into them.

use olympus_ir::OutputFile;

use super::description::{KernelDescription, SystemDescription};
use super::embedded;

pub fn files(system: &SystemDescription) -> Vec<OutputFile> {
    let any_kernel = |test: fn(&KernelDescription) -> bool| {
        system.cards.iter().chain([system]).flat_map(|plan| &plan.kernels).any(test)
    };
    let dense = any_kernel(|kernel| kernel.buffers().any(|buffer| buffer.dense_bits.is_some()));
    let lengths = any_kernel(|kernel| kernel.buffers().any(|buffer| buffer.length.is_some()));
    let direct = any_kernel(|kernel| {
        kernel.buffers().flat_map(|buffer| &buffer.length).any(|length| length.is_direct)
    });
    let stream = any_kernel(|kernel| kernel.batches.is_some());
    let vault = any_kernel(|kernel| kernel.buffers().any(|buffer| buffer.key.is_some()));
    let cipher = vault || system.links.iter().any(|link| link.is_protected());
    let network = system.nodes > 0;
    let cluster = !system.cards.is_empty();
    let relay =
        cluster && any_kernel(|kernel| kernel.units.iter().any(|unit| unit.segments.len() > 1));
    let prefixes = [
        ("aes_gcm.", cipher),
        ("cluster.", cluster),
        ("dense.", dense),
        ("direct.", direct),
        ("host_memory.", vault || relay),
        ("key_wrap.cpp", network && cipher),
        ("key_wrap.hpp", network),
        ("lengths.", lengths),
        ("network_", network),
        ("relay.", relay),
        ("secrets.", network || cipher),
        ("stream.", stream),
        ("vault.", vault),
    ];
    let used = prefixes.into_iter().filter(|(_, is_used)| *is_used);
    used.flat_map(|(prefix, _)| embedded(&format!("parts/{prefix}"))).collect()
}
