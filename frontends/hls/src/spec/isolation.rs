//! The edges that the ports and the protection of their arrays rule out.

use std::collections::BTreeMap;

use olympus_ir::Diagnostic;
use olympus_ir::memory::{Compatibility, CompatibilityGraph};
use olympus_ir::system::{Array, Protection};
use olympus_schema::Context;

/// `graph` without those edges, each with a note.
pub fn usable_edges(
    cx: &Context,
    graph: &CompatibilityGraph,
    arrays: &[Array],
    protected: &BTreeMap<String, Protection>,
) -> CompatibilityGraph {
    let objection = |own: &Array, other: &Array, kind| {
        let is_filled = other.role.is_loaded() || other.is_zeroed();
        if protected.get(&own.name) > protected.get(&other.name) {
            Some("a protected array shares only with those that are protected alike")
        } else if kind == Compatibility::Ports && own.mapping.is_some() {
            Some("a bus decides when this is read and written")
        } else if own.full && own.is_zeroed() && (kind == Compatibility::Words || is_filled) {
            Some("the card cannot check `full` on these ports, so this is zeroed before the start")
        } else {
            None
        }
    };
    let holds = |&(a, b, kind): &(usize, usize, Compatibility)| {
        let (a, b) = (&arrays[a], &arrays[b]);
        let mut objections = [(a, b), (b, a)]
            .into_iter()
            .filter_map(|(own, other)| Some((own, objection(own, other, kind)?)));
        let Some((array, why)) = objections.next() else { return true };
        let shared = if kind == Compatibility::Words { "words" } else { "ports" };
        let message = format!("`{}` and `{}` will not share {shared}", a.name, b.name);
        cx.report(Diagnostic::note("dropped-edge", message).at(&array.span, why));
        false
    };
    graph.edges().filter(holds).collect()
}
