//! `elementwise:`, the promise that a call may be cut into pieces.

use olympus_ir::Diagnostic;
use olympus_ir::system::{GRAIN, Interface, Length, Role};
use olympus_schema::{Context, KernelEntry};

/// Whether `entry` makes the promise. It is refused where no driver could act on it.
pub fn read(cx: &Context, entry: &KernelEntry, kernel: &Interface) -> Option<bool> {
    let Some(text) = &entry.elementwise else { return Some(false) };
    if !cx.flag(Some(text))? {
        return Some(false);
    }
    let Some((why, help)) = objection(kernel) else { return Some(true) };
    let message = format!("the calls of `{}` cannot be cut: {why}", kernel.name);
    cx.fail(Diagnostic::error("not-elementwise", message).at(&cx.span(text), "").help(help))
}

fn objection(kernel: &Interface) -> Option<(String, &'static str)> {
    if kernel.stateful {
        return Some(("it is `stateful`".into(), "remove one of the two keys"));
    }
    let Some(count) =
        kernel.scalars.iter().find(|scalar| kernel.count_scalar() == Some(&scalar.name))
    else {
        let help = "give each array a `length` over the scalar that counts the elements";
        return Some(("the lengths of a job must depend on exactly one scalar".into(), help));
    };
    if count
        .range
        .as_ref()
        .is_some_and(|(least, _)| least.whole().is_none_or(|least| least > GRAIN))
    {
        return Some((
            format!("the `range` of `{}` leaves out {GRAIN}, the smallest piece", count.name),
            "widen the range",
        ));
    }
    kernel.host_buffers().into_iter().find_map(|buffer| {
        let (name, length) = (&buffer.name, kernel.length_of(&buffer.name));
        match buffer.role {
            Role::Const => length?.scalars().find(|&own| own == count.name).map(|scalar| {
                (format!("the constant `{name}` grows with `{scalar}`"), "give it `role: in`")
            }),
            _ => (!length.is_some_and(is_proportional)).then(|| {
                let help = "give it a `length` such as `n`, `3 * n` or `(n + 15) / 16`, and an output stream `full: true`";
                (format!("`{name}` does not grow in step with the others"), help)
            }),
        }
    })
}

/// Whether the pieces of a call have just the elements of the whole.
fn is_proportional(length: &Length) -> bool {
    let at = |value: i64| length.value(|_| Some(value));
    let Some(piece @ 1..) = at(GRAIN) else { return false };
    let adds_up = |(pieces, rest): (i64, i64)| {
        at(pieces * GRAIN + rest)
            == at(rest).and_then(|own| own.checked_add(piece.checked_mul(pieces as u64)?))
    };
    [1, 2, 3, 1000, 1 << 18]
        .into_iter()
        .flat_map(|pieces| [1, 15, GRAIN - 1, GRAIN].map(|rest| (pieces, rest)))
        .all(adds_up)
}
