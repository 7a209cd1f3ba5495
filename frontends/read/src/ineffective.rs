//! Keys that are valid by themselves, but would have no effect where they stand.

use olympus_schema::{Context, KernelEntry, is};

use super::pipelines::owner;
use crate::file::{SystemFile, VendorEntry};

/// Goals that no board heeds. `file` still has its `boards:`, any of which may add a target.
pub fn in_goals(cx: &Context, file: &SystemFile) {
    let sections = || file.boards.0.iter().map(|(_, section)| section);
    let has_target = |kernel: &KernelEntry| kernel.target.is_some();
    if let Some(target) = file.target.as_ref().filter(|_| file.kernels.iter().all(has_target)) {
        cx.refuse_ineffective("target", &cx.span(target), "every kernel has its own", "remove it");
    }
    let has_common_target = file.target.is_some() || sections().any(|own| own.target.is_some());
    for kernel in &file.kernels {
        let why = if has_target(kernel) {
            "this kernel has a `target` of its own"
        } else if !has_common_target && file.kernels.iter().any(has_target) {
            "beside kernels with a `target`, one without gets its smallest unit"
        } else {
            continue;
        };
        if let Some(weight) =
            kernel.weight.as_ref().filter(|weight| weight.value.parse() != Ok(1.0))
        {
            cx.refuse_ineffective(
                "weight",
                &cx.span(weight),
                why,
                "state this kernel's rate as its `target`",
            );
        }
    }
}

/// A member's scalar of each job is an end of a connection, which always brings a value.
pub fn in_pipelines(cx: &Context, file: &SystemFile) {
    let is_member = |kernel: &&KernelEntry| owner(&file.pipelines, &kernel.name.value).is_some();
    let scalars = file.kernels.iter().filter(is_member).flat_map(|kernel| &kernel.scalars);
    for default in scalars.filter(|own| is(&own.per, "job")).filter_map(|own| own.default.as_ref())
    {
        let why = "a connection gives this scalar its value in each call";
        cx.refuse_ineffective("default", &cx.span(default), why, "remove it, or write `per: run`");
    }
}

/// `vendor` stands in the section of `board`, which is no Alveo card.
pub fn without_vitis(cx: &Context, vendor: &VendorEntry, board: &str) {
    for (key, text) in [("platform", &vendor.platform), ("link_config", &vendor.link_config)] {
        if let Some(text) = text {
            let why = format!("it is for Vitis, which `{board}` does not use");
            cx.refuse_ineffective(
                key,
                &cx.span(text),
                &why,
                "remove it, or move it to an Alveo card",
            );
        }
    }
}
