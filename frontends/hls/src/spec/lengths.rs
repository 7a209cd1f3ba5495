//! `length:`, which makes the array of a pointer direct, and lets the jobs of a stream vary.

use std::collections::BTreeMap;

use olympus_ir::element::Number;
use olympus_ir::system::{CoreSpec, Interface, Length, Scalar, ScalarScope, Term};
use olympus_ir::{Diagnostic, ElementType};
use olympus_schema::formula::{self, Value};
use olympus_schema::limits::Limit;
use olympus_schema::{ArrayEntry, Context, KernelEntry, Text, all};

/// A length is given in a register of 32 bits, and an output may report one more.
const STREAM_ELEMENTS: u64 = 1 << 30;
const MOST: Limit<u64> = Limit { key: "height", range: 1..=1 << 40 };
/// Scalars without a default are assumed to make the longest buffer about this large.
const ASSUMED_BYTES: u64 = 4 << 20;
const LARGEST_PIECE: i64 = 1 << 20;

/// Gives `kernel` the lengths that `entry` states, and the heights that its estimates are for.
pub fn apply(cx: &Context, entry: &KernelEntry, kernel: &mut CoreSpec) -> Option<()> {
    let stated = entry.arrays.iter().filter_map(|array| Some((array, array.length.as_ref()?)));
    all(stated.map(|(array, text)| attach(cx, array, text, kernel)))?;
    if !kernel.has_lengths() {
        return Some(());
    }
    lead_whole_buses_out(kernel);
    all(kernel.direct_arrays().map(|array| check_direct(cx, kernel, array)))?;
    let assumed = assumed_scalars(kernel, entry.elementwise.is_some());
    kernel.interface = cx.recover(kernel.sized_by(|name| assumed.get(name).copied()))?;
    let Interface { arrays, streams, .. } = &mut kernel.interface;
    let arrays = arrays.iter_mut().map(|array| (&mut array.length, array.height));
    for (length, height) in
        arrays.chain(streams.iter_mut().map(|own| (&mut own.length, own.height)))
    {
        length.iter_mut().for_each(|length| length.planned = height);
    }
    kernel.interface.assumed = assumed;
    kernel.core.latency = kernel.core.latency.max(kernel.moving_cycles());
    kernel.drop_edges_of_direct_arrays();
    Some(())
}

fn check_direct(cx: &Context, kernel: &CoreSpec, array: &olympus_ir::system::Array) -> Option<()> {
    let Some((why, help)) = kernel.objection_to_direct(array) else { return Some(()) };
    let message = format!("`{}` cannot stay in the card's memory", array.name);
    cx.fail(Diagnostic::error("cannot-be-direct", message).at(&array.span, why).help(help))
}

fn attach(cx: &Context, entry: &ArrayEntry, text: &Text, kernel: &mut CoreSpec) -> Option<()> {
    let refuse = |message: &str, help: &str| {
        cx.fail(Diagnostic::error("bad-length", message).at(&cx.span(text), "").help(help))
    };
    let (name, terms) = (&entry.name.value, terms(cx, text, &kernel.scalars)?);
    let height = entry.height.as_ref().map_or(Some(u64::MAX), |most| cx.whole(most, &MOST))?;
    let length = |most: u64| {
        Some(Length { text: text.value.clone(), terms, most: most.min(height), planned: 0 })
    };
    let Interface { arrays, streams, shapes, protected, .. } = &mut kernel.interface;
    shapes.axes.remove(name);
    if let Some(stream) = streams.iter_mut().find(|stream| stream.name == *name) {
        if entry.packet.is_some() || protected.contains_key(name) {
            return refuse(
                "a stream with a `length` takes neither `packet` nor `protect`",
                "remove one of them",
            );
        } else if stream.pins.never_waits && height > *olympus_schema::limits::HEIGHT.range.end() {
            return refuse(
                "the core cannot be made to wait on this port, so a FIFO must hold a whole job",
                "add `height`, the most that the length may be",
            );
        }
        stream.length = length(STREAM_ELEMENTS);
        return Some(());
    }
    let can_have_one =
        |array: &olympus_ir::system::Array| !(array.buses().is_empty() && array.ports.is_empty());
    let Some(place) = arrays.iter().position(|array| array.name == *name && can_have_one(array))
    else {
        return refuse(
            "only a pointer, a stream or a memory that is read has a `length`",
            "give this array a `height` instead",
        );
    };
    if arrays[place].ports.is_empty() {
        arrays[place].length = length(arrays[place].reach());
    } else {
        check_direct(cx, kernel, &kernel.arrays[place])?;
        kernel.page(place, length(u64::MAX)?);
    }
    Some(())
}

fn terms(cx: &Context, text: &Text, scalars: &[Scalar]) -> Option<Vec<Term>> {
    let open = |scalar: &Scalar| {
        (scalar.name.clone(), Value::Open(vec![Term::Scalar(scalar.name.clone())]))
    };
    let terms = formula::evaluate(&text.value, &scalars.iter().map(open).collect())
        .and_then(|value| value.terms());
    cx.recover(terms.map_err(|why| {
        let names: Vec<&str> = scalars.iter().map(|scalar| scalar.name.as_str()).collect();
        let help = match names.is_empty() {
            true => "write a number; the core has no scalars".to_owned(),
            false => format!("write a number, or a formula over `{}`", names.join("`, `")),
        };
        Diagnostic::error("bad-length", format!("this is no length: {why}"))
            .at(&cx.span(text), "")
            .help(help)
    }))
}

/// A master leads either to the chip or to the card's memory, so its other arrays become direct too.
fn lead_whole_buses_out(kernel: &mut CoreSpec) {
    while let Some(place) = kernel.arrays.iter().position(|array| {
        !array.is_direct() && array.buses().iter().any(|&bus| kernel.is_direct_bus(bus))
    }) {
        let array = &mut kernel.interface.arrays[place];
        array.length = Some(Length::fixed(array.height));
    }
}

/// The defaults, and for all other scalars the largest power of two that keeps the buffers modest.
///
/// A call that may be cut runs in pieces, so there a large default says nothing of a job.
fn assumed_scalars(kernel: &Interface, may_be_cut: bool) -> BTreeMap<String, i64> {
    let whole = |number: &Number| number.whole().unwrap_or(i64::MAX);
    let with = |guess: i64| -> BTreeMap<String, i64> {
        let used = kernel.scalars.iter().filter(|own| kernel.length_scalars().contains(&*own.name));
        let value = |scalar: &Scalar| {
            let fitting = guess.min(
                1 << (scalar.element.width.min(32) - 1)
                    .saturating_sub(u32::from(scalar.element.kind == ElementType::Int)),
            );
            let ranged = scalar
                .range
                .as_ref()
                .map_or(fitting, |(least, most)| fitting.clamp(whole(least), whole(most)));
            scalar
                .default
                .as_ref()
                .map(whole)
                .filter(|&default| default != 0 && !(may_be_cut && default > LARGEST_PIECE))
                .unwrap_or(ranged)
        };
        used.map(|scalar| (scalar.name.clone(), value(scalar))).collect()
    };
    let largest_bytes = |values: &BTreeMap<String, i64>| {
        let sized = kernel.sized_by(|name| values.get(name).copied()).ok()?;
        sized.host_buffers().iter().map(|buffer| buffer.job_bytes()).max()
    };
    let guesses: Vec<_> = (0..=22)
        .map(|power| with(1 << power))
        .filter_map(|values| Some((largest_bytes(&values)?, values)))
        .collect();
    // A buffer that no guess makes smaller is no reason to keep the others small.
    let most = guesses.iter().map(|(bytes, _)| *bytes).min().unwrap_or(0).max(ASSUMED_BYTES);
    guesses
        .into_iter()
        .rfind(|(bytes, _)| *bytes <= most)
        .map_or_else(|| with(1), |(_, values)| values)
}

/// Refuses scalars that cannot size a whole batch. A system file can change those of a library kernel.
pub fn check_scalars(cx: &Context, kernel: &Interface) {
    for scalar in kernel.scalars.iter().filter(|own| kernel.length_scalars().contains(&*own.name)) {
        let help = match scalar.per {
            ScalarScope::Job => "remove `per: job`; the jobs of one batch are equally long",
            _ if scalar.element.kind.is_real() || scalar.element.width > 64 => {
                "use a whole number of at most 64 bits"
            }
            _ => continue,
        };
        let message = format!("a length cannot depend on `{}`", scalar.name);
        cx.report(Diagnostic::error("bad-length", message).at(&scalar.span, "").help(help));
    }
}
