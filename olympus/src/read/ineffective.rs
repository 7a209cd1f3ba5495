//! Keys that are valid by themselves, but would have no effect where they stand.

use olympus_ir::system::{Array, CoreSpec, Role, Space};
use olympus_ir::{Diagnostic, Span};

use super::context::Context;
use super::marks::Gaps;
use super::pipelines::owner;
use super::schema::{ArrayEntry, KernelEntry, SystemFile, Text, VendorEntry};

fn refuse(cx: &Context, key: &str, span: &Span, why: &str, help: &str) {
    let message = format!("`{key}` would have no effect: {why}");
    cx.report(Diagnostic::error("misplaced-key", message).at(span, "").help(help));
}

fn is(text: &Option<Text>, word: &str) -> bool {
    text.as_ref().is_some_and(|text| text.value.eq_ignore_ascii_case(word))
}

/// Goals that no board heeds. `file` still has its `boards:`, any of which may add a target.
pub fn in_goals(cx: &Context, file: &SystemFile) {
    let sections = || file.boards.0.iter().map(|(_, section)| section);
    let has_target = |kernel: &KernelEntry| kernel.target.is_some();
    if let Some(target) = file.target.as_ref().filter(|_| file.kernels.iter().all(has_target)) {
        refuse(cx, "target", &cx.span(target), "every kernel has its own", "remove it");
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
            refuse(cx, "weight", &cx.span(weight), why, "state this kernel's rate as its `target`");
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
        refuse(cx, "default", &cx.span(default), why, "remove it, or write `per: run`");
    }
}

/// `vendor` stands in the section of `board`, which is no Alveo card.
pub fn without_vitis(cx: &Context, vendor: &VendorEntry, board: &str) {
    for (key, text) in [("platform", &vendor.platform), ("link_config", &vendor.link_config)] {
        if let Some(text) = text {
            let why = format!("it is for Vitis, which `{board}` does not use");
            refuse(cx, key, &cx.span(text), &why, "remove it, or move it to an Alveo card");
        }
    }
}

/// The keys of `entry` that describe the core of `kernel`.
pub fn in_core(cx: &Context, entry: &KernelEntry, kernel: &CoreSpec) {
    entry.arrays.iter().for_each(|array| in_array(cx, entry, array, kernel));
    for scalar in &entry.scalars {
        let is_output = |array: &Array| array.name == scalar.name.value && array.role == Role::Out;
        if let Some(range) = scalar.range.as_ref().filter(|_| kernel.arrays.iter().any(is_output)) {
            refuse(cx, "range", &cx.span(range), "only inputs are held to one", "remove it");
        }
    }
    let graphs = [
        ("stages", entry.stages.as_ref().map(|list| cx.span(list))),
        ("edges", entry.edges.as_ref().map(|list| cx.span(list))),
        ("cgraph", entry.cgraph.as_ref().map(|path| cx.span(path))),
    ];
    let graph = graphs.into_iter().find_map(|(key, span)| Some((key, span?)));
    match (graph, entry.monitors.as_ref().filter(|_| kernel.monitors)) {
        (Some((key, span)), _) if entry.operator.is_some() => {
            refuse(cx, key, &span, "an operator's arrays are live all the time", "remove it");
        }
        // A profile sets the graph aside.
        (None, Some(monitors)) if cx.gaps != Gaps::ForProfile => without_graph(cx, monitors),
        _ => {}
    }
}

pub fn without_graph(cx: &Context, monitors: &Text) {
    let why = "monitors watch arrays that share, and this kernel has no `stages` or edges";
    refuse(cx, "monitors", &cx.span(monitors), why, "remove it");
}

fn in_array(cx: &Context, of_kernel: &KernelEntry, entry: &ArrayEntry, kernel: &CoreSpec) {
    let array = kernel.arrays.iter().find(|array| array.name == entry.name.value);
    let stream = kernel.streams.iter().find(|stream| stream.name == entry.name.value);
    let role = array.map(|array| array.role).or(stream.map(|stream| stream.role));
    if let Some(range) = entry.range.as_ref().filter(|_| !role.is_none_or(Role::is_loaded)) {
        let why = "it bounds the test data of an input, and checks no result";
        refuse(cx, "range", &cx.span(range), why, "remove it; `sim --expect` checks results");
    }
    let in_slave = array.filter(|array| {
        array.mapping.as_ref().is_some_and(|mapping| matches!(mapping.space, Space::Slave(_)))
    });
    if let Some(bundle) = entry.bundle.as_ref().filter(|_| in_slave.is_some()) {
        refuse(cx, "bundle", &cx.span(bundle), "only a pointer has one", "remove it");
    }
    if let Some((width, array)) = entry.width.as_ref().zip(in_slave)
        && width.value.parse() != Ok(array.element.width)
    {
        let why = format!("the core's elements have {} bits", array.element.width);
        refuse(cx, "width", &cx.span(width), &why, "remove it");
    }
    // A factor that restates the size of a dimension is true.
    let sizes = || array.iter().flat_map(|array| &array.layout.dimensions).map(|own| own.size);
    for partition in entry.partition.iter().flat_map(|list| &list.value.0) {
        let is_complete = partition.kind.value.eq_ignore_ascii_case("complete");
        let is_false = |factor: &&Text| sizes().all(|size| factor.value.parse() != Ok(size));
        if let Some(factor) = partition.factor.as_ref().filter(|own| is_complete && is_false(own)) {
            let why = "a `complete` partition has a part for each index";
            refuse(cx, "factor", &cx.span(factor), why, "remove it, or change `kind`");
        }
    }
    let is_full = is(&entry.full, "true") || is(&entry.full, "yes");
    if let Some(full) = entry.full.as_ref().filter(|_| is_full && is(&of_kernel.operator, "filter"))
    {
        let why = "a filter gives any number of results";
        refuse(cx, "full", &cx.span(full), why, "remove it, or write `operator: map`");
    }
}

/// The keys of `entry` that steer the planner.
pub fn in_pins(cx: &Context, entry: &KernelEntry, kernel: &CoreSpec) {
    let can_pack =
        kernel.arrays.iter().any(|array| !matches!(array.role, Role::Const | Role::Temp));
    if let Some(layout) = entry.layout.as_ref().filter(|_| kernel.pins.dense && !can_pack) {
        refuse(
            cx,
            "layout",
            &cx.span(layout),
            "streams and constants are never packed",
            "remove it",
        );
    }
}

/// Keys in the `core:` of a library's descriptor that only a system file decides.
pub fn in_descriptor(cx: &Context, core: &KernelEntry) {
    let texts = [
        ("ip", core.ip.as_ref()),
        ("parameters", core.parameters.0.first().map(|(name, _)| name)),
        ("units", core.units.as_ref()),
        ("cores", core.cores.as_ref()),
        ("buffer_sets", core.buffer_sets.as_ref()),
        ("slr", core.slr.as_ref()),
        ("layout", core.layout.as_ref()),
        ("weight", core.weight.as_ref()),
        ("target", core.target.as_ref()),
        ("replicas", core.replicas.as_ref()),
        ("dispatch", core.dispatch.as_ref()),
        ("key", core.key.as_ref().and_then(|key| key.value.first())),
        ("gather", core.gather.as_ref()),
        ("at_end", core.at_end.as_ref()),
    ];
    for (key, text) in texts.into_iter().filter_map(|(key, text)| Some((key, text?))) {
        let why = "only the system file that uses this kernel can set it";
        refuse(cx, key, &cx.span(text), why, "move it there");
    }
}
