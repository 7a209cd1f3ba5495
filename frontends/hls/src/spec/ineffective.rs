//! Keys of a core that are valid by themselves, but would have no effect where they stand.

use olympus_ir::system::{Array, CoreSpec, Role, Space};
use olympus_schema::marks::Gaps;
use olympus_schema::{ArrayEntry, Context, KernelEntry, Text, is};

/// The keys of `entry` that describe the core of `kernel`.
pub fn in_core(cx: &Context, entry: &KernelEntry, kernel: &CoreSpec) {
    entry.arrays.iter().for_each(|array| in_array(cx, entry, array, kernel));
    for scalar in &entry.scalars {
        let is_output = |array: &Array| array.name == scalar.name.value && array.role == Role::Out;
        if let Some(range) = scalar.range.as_ref().filter(|_| kernel.arrays.iter().any(is_output)) {
            cx.refuse_ineffective(
                "range",
                &cx.span(range),
                "only inputs are held to one",
                "remove it",
            );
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
            cx.refuse_ineffective(
                key,
                &span,
                "an operator's arrays are live all the time",
                "remove it",
            );
        }
        // A profile sets the graph aside.
        (None, Some(monitors)) if cx.gaps != Gaps::ForProfile => without_graph(cx, monitors),
        _ => {}
    }
}

pub fn without_graph(cx: &Context, monitors: &Text) {
    let why = "monitors watch arrays that share, and this kernel has no `stages` or edges";
    cx.refuse_ineffective("monitors", &cx.span(monitors), why, "remove it");
}

fn in_array(cx: &Context, of_kernel: &KernelEntry, entry: &ArrayEntry, kernel: &CoreSpec) {
    let array = kernel.arrays.iter().find(|array| array.name == entry.name.value);
    let stream = kernel.streams.iter().find(|stream| stream.name == entry.name.value);
    let role = array.map(|array| array.role).or(stream.map(|stream| stream.role));
    if let Some(range) = entry.range.as_ref().filter(|_| !role.is_none_or(Role::is_loaded)) {
        let why = "it bounds the test data of an input, and checks no result";
        cx.refuse_ineffective(
            "range",
            &cx.span(range),
            why,
            "remove it; `sim --expect` checks results",
        );
    }
    let in_slave = array.filter(|array| {
        array.mapping.as_ref().is_some_and(|mapping| matches!(mapping.space, Space::Slave(_)))
    });
    if let Some(bundle) = entry.bundle.as_ref().filter(|_| in_slave.is_some()) {
        cx.refuse_ineffective("bundle", &cx.span(bundle), "only a pointer has one", "remove it");
    }
    if let Some((width, array)) = entry.width.as_ref().zip(in_slave)
        && width.value.parse() != Ok(array.element.width)
    {
        let why = format!("the core's elements have {} bits", array.element.width);
        cx.refuse_ineffective("width", &cx.span(width), &why, "remove it");
    }
    // A factor that restates the size of a dimension is true.
    let sizes = || array.iter().flat_map(|array| &array.layout.dimensions).map(|own| own.size);
    for partition in entry.partition.iter().flat_map(|list| &list.value.0) {
        let is_complete = partition.kind.value.eq_ignore_ascii_case("complete");
        let is_false = |factor: &&Text| sizes().all(|size| factor.value.parse() != Ok(size));
        if let Some(factor) = partition.factor.as_ref().filter(|own| is_complete && is_false(own)) {
            let why = "a `complete` partition has a part for each index";
            cx.refuse_ineffective("factor", &cx.span(factor), why, "remove it, or change `kind`");
        }
    }
    let is_full = is(&entry.full, "true") || is(&entry.full, "yes");
    if let Some(full) = entry.full.as_ref().filter(|_| is_full && is(&of_kernel.operator, "filter"))
    {
        let why = "a filter gives any number of results";
        cx.refuse_ineffective("full", &cx.span(full), why, "remove it, or write `operator: map`");
    }
}
