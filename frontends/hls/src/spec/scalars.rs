//! The single values of a core that are no part of `arrays:`, listed under `scalars:` or not.

use olympus_ir::element::Number;
use olympus_ir::system::{Array, Layout, Role, Scalar, ScalarScope};
use olympus_ir::{Diagnostic, Element, Span};
use olympus_schema::{Context, KernelEntry, ScalarEntry, names};

use super::values::CoreValue;
use crate::interface;

pub enum Argument {
    Input(Scalar),
    /// What the core gives back is read like an array of height 1.
    Output(Array),
}

/// What the system file says of a value, or else the defaults.
struct Description {
    name: String,
    span: Span,
    element: Element,
    default: Option<Number>,
    range: Option<(Number, Number)>,
    per: ScalarScope,
}

pub fn listed(cx: &Context, entry: &ScalarEntry, value: &CoreValue) -> Option<Argument> {
    let span = cx.span(&entry.name);
    let name = names::checked(cx, &entry.name);
    let scopes = [("run", ScalarScope::Run), ("job", ScalarScope::Job)];
    let per = entry.per.as_ref().map_or(Some(ScalarScope::Run), |per| cx.choice(per, &scopes));
    let element = cx.element(entry.kind.as_ref(), None, value.width, &span)?;
    let default = entry.default.as_ref().and_then(|default| cx.number(default, element));
    let range = entry.range.as_ref().and_then(|range| cx.range(range, element));
    if let (Some(text), Some(value), Some((least, most))) = (&entry.default, &default, &range)
        && !(least..=most).contains(&value)
    {
        cx.report(
            Diagnostic::error("bad-default", format!("the default {} is out of range", text.value))
                .at(&cx.span(text), "")
                .help("change `default` or `range`"),
        );
    }
    let per_run = entry.per.as_ref().filter(|_| per == Some(ScalarScope::Run));
    if let Some(text) = entry.default.as_ref().or(per_run).filter(|_| value.output.is_some()) {
        let message = format!("the core writes `{}`, so each job has its own", entry.name.value);
        cx.report(
            Diagnostic::error("misplaced-key", message)
                .at(&cx.span(text), "")
                .help("remove this; the host passes and reads it like an array of height 1"),
        );
    }
    Some(Description { name: name?, span, element, default, range, per: per? }.of(value))
}

pub fn unlisted(cx: &Context, kernel: &KernelEntry, value: &CoreValue) -> Option<Argument> {
    let CoreValue { name, span, width, .. } = value;
    cx.recover(names::validate(name, span))?;
    if let Some(protocol) = interface::suggested_by(name) {
        let message =
            format!("`{name}` looks like a pin of an incomplete or unsupported `{protocol}` port");
        let help = "give the core all the pins of a supported port; if this is a scalar, list it under `scalars`";
        return cx.fail(Diagnostic::error("stray-pin", message).at(span, "").help(help));
    }
    if let Some(array) = kernel.arrays.iter().find(|array| array.name.value == *name) {
        let message = format!("`{name}` is both an array and a scalar of the core");
        let error = Diagnostic::error("duplicate-name", message)
            .at(&cx.span(&array.name), "")
            .at(span, "")
            .help("name the array by the whole prefix of its ports, or rename the scalar");
        return cx.fail(error);
    }
    let (name, element) = (name.clone(), cx.element(None, None, *width, span)?);
    let (span, per) = (span.clone(), ScalarScope::Run);
    Some(Description { name, span, element, default: None, range: None, per }.of(value))
}

impl Description {
    fn of(self, value: &CoreValue) -> Argument {
        let Self { name, span, element, default, range, per } = self;
        if let (Some(port), None) = (value.input.clone(), &value.output) {
            return Argument::Input(Scalar { name, span, port, element, default, range, per });
        }
        let role = value.role();
        Argument::Output(Array {
            name,
            span,
            role,
            height: 1,
            element,
            range,
            full: role == Role::Out && value.is_always_written(),
            layout: Layout::whole(&[1]),
            ports: Vec::new(),
            mapping: None,
            length: None,
            values: vec![value.to_part(0)],
        })
    }
}
