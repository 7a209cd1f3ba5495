//! What a user's entry may say of a kernel whose core is not the user's.

use olympus_ir::Diagnostic;
use olympus_ir::system::{Interface, ScalarScope};
use olympus_schema::{Context, KernelEntry, ScalarEntry, Text, all, names};

/// Refuses the keys that describe a core, since `source` names a `kind` of kernel that has its own.
pub fn refuse_core_keys(
    cx: &Context,
    entry: &KernelEntry,
    source: &Text,
    kind: &str,
    advice: &str,
) -> Option<()> {
    let texts = [
        ("top", entry.top.as_ref()),
        ("sources", entry.sources.first()),
        ("data_files", entry.data_files.first()),
        ("vhdl", entry.vhdl.as_ref()),
        ("report", entry.report.as_ref()),
        ("latency", entry.latency.as_ref()),
        ("interval", entry.interval.as_ref()),
        ("arrays", entry.arrays.first().map(|array| &array.name)),
        ("cgraph", entry.cgraph.as_ref()),
        ("stateful", entry.stateful.as_ref()),
        ("elementwise", entry.elementwise.as_ref()),
        ("reset", entry.reset.as_ref()),
    ];
    let resources =
        olympus_ir::Resource::ALL.map(|key| ("resources", entry.resources[key].as_ref()));
    let spans =
        texts.into_iter().chain(resources).map(|(key, text)| (key, text.map(|t| cx.span(t))));
    let lists = [
        ("stages", entry.stages.as_ref().map(|list| cx.span(list))),
        ("edges", entry.edges.as_ref().map(|list| cx.span(list))),
    ];
    let refusals =
        spans.chain(lists).filter_map(|(key, span)| Some((key, span?))).map(|(key, span)| {
            cx.fail::<()>(
                Diagnostic::error(
                    "misplaced-key",
                    format!("a {kind} kernel brings its own `{key}`"),
                )
                .at(&span, "")
                .at(&cx.span(source), "")
                .help(format!("remove `{key}`{advice}")),
            )
        });
    all(refusals).map(drop)
}

/// A system file may change the `default` and `per` of the scalars that `definer` gave `kernel`.
pub fn adjust_scalars(
    cx: &Context,
    entry: &KernelEntry,
    kernel: &mut Interface,
    definer: &str,
) -> Option<()> {
    names::check_distinct(cx, entry.scalars.iter().map(|scalar| &scalar.name));
    all(entry.scalars.iter().map(|scalar| adjust_scalar(cx, kernel, scalar, definer))).map(drop)
}

fn adjust_scalar(
    cx: &Context,
    kernel: &mut Interface,
    entry: &ScalarEntry,
    definer: &str,
) -> Option<()> {
    let (name, span) = (&entry.name.value, cx.span(&entry.name));
    let Some(scalar) = kernel.scalars.iter_mut().find(|scalar| scalar.name == *name) else {
        let error = Diagnostic::error("unknown-scalar", format!("there is no scalar `{name}`"));
        let known = kernel.scalars.iter().map(|scalar| scalar.name.as_str());
        return cx.fail(error.at(&span, "").suggest(name, known));
    };
    if entry.kind.is_some() || entry.range.is_some() {
        let error = Diagnostic::error("misplaced-key", format!("{definer} defines `{name}`"));
        return cx.fail(error.at(&span, "").help("give only `default` and `per`"));
    }
    if let Some(per) = &entry.per {
        scalar.per = cx.choice(per, &[("run", ScalarScope::Run), ("job", ScalarScope::Job)])?;
    }
    if let Some(text) = &entry.default {
        let value = cx.number(text, scalar.element)?;
        if scalar.range.as_ref().is_some_and(|(least, most)| !(least..=most).contains(&&value)) {
            let message = format!("the default {} is out of range", text.value);
            let error = Diagnostic::error("bad-default", message).at(&cx.span(text), "");
            return cx.fail(error.at(&scalar.span, "").help("change `default` or `parameters`"));
        }
        scalar.default = Some(value);
    }
    Some(())
}
