//! What a descriptor says about the shapes of its kernel's data.

use olympus_ir::system::{Chain, CoreSpec, Role, Scalar};
use olympus_ir::{Diagnostic, ElementType};
use olympus_schema::{Context, KernelEntry, Text, all};

use super::descriptor::Descriptor;

/// `entry` is the system file's, and `cx` is in the descriptor.
pub fn adopt<Core>(
    cx: &Context,
    descriptor: &Descriptor<Core>,
    entry: &KernelEntry,
    kernel: &mut CoreSpec,
) -> Option<()> {
    let series = all(descriptor.series.iter().map(|name| series(cx, kernel, name)))?;
    kernel.interface.shapes.are_exact = descriptor.exact_shapes || !series.is_empty();
    kernel.interface.shapes.series = series;
    let Some(name) = &descriptor.chained_by else { return Some(()) };
    if !kernel.scalars.iter().any(|scalar| scalar.name == name.value && can_count(scalar)) {
        let message = format!("`{}` cannot hold the length of a series", name.value);
        let error = Diagnostic::error("unknown-scalar", message).at(&cx.span(name), "");
        return cx.fail(error.help("name a `uint` scalar of 32 bits that has a `default`"));
    }
    let mut adjusted = entry.scalars.iter().filter(|scalar| scalar.name.value == name.value);
    let default_is_per_job = adjusted.all(|scalar| scalar.default.is_none());
    kernel.interface.shapes.chain =
        kernel.stateful.then(|| Chain { scalar: name.value.clone(), default_is_per_job });
    Some(())
}

fn series(cx: &Context, kernel: &CoreSpec, name: &Text) -> Option<String> {
    let buffers = kernel.host_buffers();
    let inputs = buffers.iter().filter(|buffer| matches!(buffer.role, Role::In | Role::Inout));
    let known = inputs.map(|input| input.name.as_str());
    let known: Vec<_> = known.filter(|&input| kernel.shapes.axes.contains_key(input)).collect();
    if known.contains(&name.value.as_str()) {
        return Some(name.value.clone());
    }
    let error = Diagnostic::error("unknown-array", format!("there is no input `{}`", name.value));
    cx.fail(error.at(&cx.span(name), "").suggest(&name.value, known))
}

fn can_count(scalar: &Scalar) -> bool {
    (scalar.element.kind, scalar.element.width) == (ElementType::Uint, 32)
        && scalar.default.is_some()
}
