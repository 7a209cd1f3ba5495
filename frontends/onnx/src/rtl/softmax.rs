//! The softmax, in floating point of its own.
//!
//! A logit's whole part is an exponent, and a table turns its fraction into a mantissa. A row waits
//! for its greatest exponent, and again for the reciprocal of its sum.

use olympus_ip_library::figures::neural::{align_left, catch, fixed_to_float, reduce};
use olympus_ip_library::figures::stream::fifo;
use olympus_netlist::{Expr, Sign};

use super::builder::{Builder, Flow, constant, packed, split};
use super::maps::{FLOAT_BIAS, float};
use crate::layers::LOGIT_FRACTION_BITS;

/// From 1 to 2.
const MANTISSA_BITS: u32 = 24;
const INDEX_BITS: u32 = 9;
const BETWEEN_BITS: u32 = LOGIT_FRACTION_BITS - INDEX_BITS;
/// A slope is stored without its two lowest bits, so that a row of a table fits a block RAM.
const SLOPE_BITS: u32 = 13;
const SLOPE_SHIFT: u32 = 2;
const INTERPOLATION_CYCLES: u32 = 5;
/// Beyond this many halvings, a share is too small for a float32.
const DISTANCE_BITS: u32 = 8;

/// `function` of a `fraction` from 0 to 1, as a mantissa.
fn interpolate(
    builder: &mut Builder,
    name: &str,
    fraction: &Expr,
    function: fn(f64) -> f64,
) -> Expr {
    let one = f64::from(1 << (MANTISSA_BITS - 1));
    let at = |index: usize| {
        (function(index as f64 / f64::from(1 << INDEX_BITS)) * one).min(2.0 * one - 1.0) as i128
    };
    let size = [(MANTISSA_BITS - 1 + SLOPE_BITS) as usize, 1 << INDEX_BITS];
    let (row, latency) =
        builder.rom(name, Some(&fraction.slice(BETWEEN_BITS, INDEX_BITS)), size, |index| {
            let slope = (at(index + 1) - at(index)).abs() >> SLOPE_SHIFT;
            packed([slope << (MANTISSA_BITS - 1) | (at(index) - one as i128)], size[0] as u32)
        });
    assert_eq!(latency + 3, INTERPOLATION_CYCLES);
    let between =
        builder.delayed(&format!("{name}_between"), &fraction.slice(0, BETWEEN_BITS), latency);
    let factors =
        [row.slice(MANTISSA_BITS - 1, SLOPE_BITS), between].map(|it| it.resized(it.width() + 1));
    let change = builder.product(&format!("{name}_change"), factors);
    let change = builder
        .field(&change, BETWEEN_BITS - SLOPE_SHIFT, SLOPE_BITS + SLOPE_SHIFT)
        .resized(MANTISSA_BITS);
    let start = builder.delayed(&format!("{name}_start"), &row.slice(0, MANTISSA_BITS - 1), 2);
    let start = Expr::concat([start, Expr::ones(1)]);
    builder.luts(SLOPE_BITS + SLOPE_SHIFT);
    builder.register(name, if at(1) > at(0) { start.plus(change) } else { start.minus(change) })
}

/// The rows of `flow`, each beside its `summary`.
fn hold(builder: &mut Builder, flow: &Flow, summary: &Flow, words: usize) -> (Flow, Expr) {
    let (data, cycles) = (Expr::concat(flow.lanes.clone()), summary.age - flow.age);
    if words == 1 {
        let held = builder.delayed("row", &data, cycles);
        return (
            Flow { lanes: split(&held, flow.lanes.len()), ..summary.clone() },
            summary.lanes[0].clone(),
        );
    }
    let summary = builder.wait(summary, 2u32.saturating_sub(cycles));
    let (width, depth) = (data.width(), fifo::holding(words as u64 + u64::from(cycles) + 4));
    let (valid, held) = (builder.module.wire("is_held", 1), builder.module.wire("held", width));
    let beside = builder.module.wire("summary", summary.lanes[0].width());
    let instance = (builder.block("row_hold", "hold").parameter("WIDTH", width))
        .parameter("SUMMARY_BITS", beside.width())
        .parameter("WORDS", words as u64)
        .parameter("DEPTH", depth)
        .parameter("BLOCK", catch::is_block(width, depth))
        .connect("rst", &builder.reset)
        .connect("in_valid", &flow.valid)
        .connect("in_data", &data)
        .connect("summary_valid", &summary.valid)
        .connect("summary", &summary.lanes[0])
        .connect("out_valid", &valid)
        .connect("out_data", &held)
        .connect("out_summary", &beside);
    builder.place(instance, catch::cost(width, depth));
    builder.cost.ff += u64::from(beside.width());
    (Flow { valid, lanes: split(&held, flow.lanes.len()), age: summary.age + words as u32 }, beside)
}

/// Each lane becomes a mantissa, and above it how many halvings it lies below the row's greatest.
fn powers(builder: &mut Builder, flow: &Flow, words: usize) -> Flow {
    let whole_bits = flow.lanes[0].width().saturating_sub(LOGIT_FRACTION_BITS).max(1);
    let lanes = flow.lanes.iter().map(|logit| logit.resized(LOGIT_FRACTION_BITS + whole_bits));
    let flow = Flow { lanes: lanes.collect(), ..flow.clone() };
    let whole = |logit: &Expr| logit.slice(LOGIT_FRACTION_BITS, whole_bits);
    let wholes = Flow { lanes: vec![Expr::concat(flow.lanes.iter().map(whole))], ..flow.clone() };
    let greatest = builder.reduce(&wholes, [flow.lanes.len(), words], whole_bits, true);
    let (flow, greatest) = hold(builder, &flow, &greatest, words);
    let lanes = flow.lanes.iter().enumerate().map(|(lane, logit)| {
        let name = format!("distance{lane}");
        let mut distance = builder.register(&name, greatest.clone().minus(whole(logit)));
        builder.luts(whole_bits);
        if let Some(beyond @ 1..) = whole_bits.checked_sub(DISTANCE_BITS) {
            let is_far = distance.slice(DISTANCE_BITS, beyond).any();
            distance = is_far.select(Expr::ones(DISTANCE_BITS), distance.slice(0, DISTANCE_BITS));
        }
        let distance = builder.delayed(&name, &distance, INTERPOLATION_CYCLES - 1);
        Expr::concat([interpolate(builder, &format!("power{lane}"), logit, f64::exp2), distance])
    });
    let lanes = lanes.collect();
    builder.advance(&flow, INTERPOLATION_CYCLES, lanes)
}

/// Twice the reciprocal of the mantissa of each row's sum, and above it that sum's leading zeros
/// among `spare` bits.
fn reciprocals(builder: &mut Builder, flow: &Flow, words: usize, spare: u32) -> Flow {
    let bits = MANTISSA_BITS + spare;
    let terms = flow.lanes.iter().enumerate().map(|(lane, power)| {
        let (name, distance_bits) = (format!("term{lane}"), power.width() - MANTISSA_BITS);
        let term = Expr::concat([Expr::zeros(spare), power.slice(0, MANTISSA_BITS)]);
        let distance = |low: u32, width: u32| {
            power.slice(MANTISSA_BITS, distance_bits).resized(DISTANCE_BITS).slice(low, width)
        };
        let coarse = Expr::concat([Expr::zeros(2), distance(2, DISTANCE_BITS - 2)]);
        let term = builder.register(&name, term.shifted_right(coarse, Sign::Unsigned));
        let fine = builder.register(&format!("fine{lane}"), distance(0, 2));
        builder.luts(5 * bits / 2);
        builder.register(&name, term.shifted_right(fine, Sign::Unsigned))
    });
    let terms = vec![Expr::concat(terms.collect::<Vec<_>>())];
    let terms = builder.advance(flow, 2, terms);
    let sum = builder.reduce(&terms, [flow.lanes.len(), words], bits + spare, false);

    let stages = reduce::levels(spare as usize + 1);
    let (aligned, zeros) =
        (builder.module.wire("aligned", bits + spare), builder.module.wire("zeros", stages));
    let instance = builder
        .block("align_left", "align")
        .parameter("BITS", bits + spare)
        .parameter("STAGES", stages);
    let instance = instance
        .connect("number", &sum.lanes[0])
        .connect("aligned", &aligned)
        .connect("places", &zeros);
    builder.place(instance, align_left::cost(bits + spare, stages));
    let fraction =
        builder.field(&aligned, bits + spare - 1 - LOGIT_FRACTION_BITS, LOGIT_FRACTION_BITS);
    let reciprocal =
        interpolate(builder, "reciprocal", &fraction, |fraction| 2.0 / (1.0 + fraction));
    let zeros = builder.delayed("zeros", &zeros, INTERPOLATION_CYCLES);
    builder.advance(&sum, stages + INTERPOLATION_CYCLES, vec![Expr::concat([reciprocal, zeros])])
}

pub fn softmax(builder: &mut Builder, flow: &Flow, length: usize) -> Flow {
    const KEPT_BITS: u32 = 27;
    const STAGES: u32 = 2;
    // A sum needs these bits above its terms, and as many below keep what the shifts drop.
    let (words, spare) = (length / flow.lanes.len(), reduce::levels(length).max(1));
    builder.module.section("Powers of two");
    let powers = powers(builder, flow, words);
    builder.module.section("The reciprocal of their sum");
    let reciprocals = reciprocals(builder, &powers, words, spare);
    let (flow, summary) = hold(builder, &powers, &reciprocals, words);
    builder.module.section("Shares");
    let above = |word: &Expr| word.slice(MANTISSA_BITS, word.width() - MANTISSA_BITS).resized(10);
    let mantissa = |word: &Expr| word.slice(0, MANTISSA_BITS).resized(MANTISSA_BITS + 1);
    let highest = constant(10, (FLOAT_BIAS - spare as i32).into()).plus(above(&summary));
    let highest = builder.register("highest", highest);
    let lanes = flow.lanes.iter().enumerate().map(|(lane, power)| {
        let share = builder.product(&format!("share{lane}"), [mantissa(power), mantissa(&summary)]);
        let share = builder.field(&share, 2 * MANTISSA_BITS - KEPT_BITS, KEPT_BITS);
        let distance = builder.register(&format!("halvings{lane}"), above(power));
        let exponent =
            builder.register(&format!("exponent{lane}"), highest.clone().minus(distance));
        builder.luts(DISTANCE_BITS);
        float(builder, lane, [&share, &Expr::zeros(1), &exponent], STAGES)
    });
    let lanes = lanes.collect();
    builder.advance(&flow, 2 + fixed_to_float::latency(STAGES), lanes)
}
