//! Layers that look each code up, or change its format.

use olympus_ip_library::figures::neural::{comparator, fixed_to_float, float_to_fixed, reduce};
use olympus_ip_library::figures::stream::select;
use olympus_netlist::{Expr, Sign};

use super::builder::{Builder, Flow, constant, packed, split};
use super::turns::{Turns, aligned};
use crate::layers::{Classed, Thresholds, bits_for};

pub const FLOAT_BIAS: i32 = 127;

/// `lane` gives each result from its code, `cycles` later.
fn each(
    builder: &mut Builder,
    flow: &Flow,
    cycles: u32,
    lane: impl Fn(&mut Builder, usize, &Expr) -> Expr,
) -> Flow {
    let lanes = flow.lanes.iter().enumerate().map(|(at, code)| lane(builder, at, code)).collect();
    builder.advance(flow, cycles, lanes)
}

pub fn offset(builder: &mut Builder, flow: &Flow, offset: u64, bits: u32) -> Flow {
    let offset = builder.number("offset", bits, offset.into());
    each(builder, flow, u32::from(!offset.is_zero()), |builder, lane, code| {
        let code = builder.field(code, 0, bits);
        match offset.is_zero() {
            true => code,
            false => builder.register(&format!("sum{lane}"), code.plus(offset.clone())),
        }
    })
}

pub fn order(builder: &mut Builder, flow: &Flow) -> Flow {
    each(builder, flow, 2, |builder, lane, number| {
        let is_nan = number.slice(23, 8).equals(Expr::ones(8)) & number.slice(0, 23).any();
        let is_nan = builder.register(&format!("is_nan{lane}"), is_nan);
        let ordered =
            Expr::concat([number.slice(0, 31) ^ number.bit(31).repeated(31), !number.bit(31)]);
        let ordered = builder.register(&format!("ordered{lane}"), ordered);
        builder.luts(38);
        builder.register(&format!("code{lane}"), is_nan.select(Expr::zeros(32), ordered))
    })
}

pub fn to_fixed(builder: &mut Builder, flow: &Flow, fraction_bits: i32, bits: u32) -> Flow {
    each(builder, flow, float_to_fixed::latency(bits), |builder, lane, number| {
        let name = format!("fixed{lane}");
        let code = builder.module.wire(&name, bits);
        let instance = builder.block("float_to_fixed", &name).parameter("BITS", bits);
        let instance =
            instance.parameter("EXPONENT", (FLOAT_BIAS + bits as i32 - 2 - fraction_bits) as u32);
        builder.place(
            instance.connect("number", number).connect("code", &code),
            float_to_fixed::cost(bits),
        );
        code
    })
}

/// `exponent` is the biased one of the magnitude's highest bit.
pub fn float(
    builder: &mut Builder,
    lane: usize,
    [magnitude, negative, exponent]: [&Expr; 3],
    stages: u32,
) -> Expr {
    let (name, bits) = (format!("float{lane}"), magnitude.width());
    let number = builder.module.wire(&name, 32);
    let instance = (builder.block("fixed_to_float", &name).parameter("BITS", bits))
        .parameter("STAGES", stages)
        .connect("magnitude", magnitude)
        .connect("negative", negative)
        .connect("exponent", exponent)
        .connect("number", &number);
    builder.place(instance, fixed_to_float::cost(bits, stages));
    number
}

pub fn to_float(builder: &mut Builder, flow: &Flow, most: u64, zero: u64, exponent: i32) -> Flow {
    let bits = bits_for(most.max(zero)).max(2);
    let (stages, exponent) =
        (reduce::levels(bits as usize), FLOAT_BIAS + exponent + bits as i32 - 1);
    let zero = builder.number("zero", bits + 1, zero.into());
    let exponent = builder.number("exponent", 10, exponent.into());
    each(builder, flow, 2 + fixed_to_float::latency(stages), |builder, lane, code| {
        let signed = code.resized(bits + 1).minus(zero.clone());
        let signed = builder.register(&format!("signed{lane}"), signed);
        let sign = signed.bit(bits);
        let magnitude =
            (signed.slice(0, bits) ^ sign.clone().repeated(bits)).plus(sign.resized(bits));
        let magnitude = builder.register(&format!("magnitude{lane}"), magnitude);
        let negative = builder.register(&format!("is_negative{lane}"), sign);
        builder.luts(bits);
        float(builder, lane, [&magnitude, &negative, &exponent], stages)
    })
}

/// A binary search, with a stage for each bit of the result.
pub fn thresholds(
    builder: &mut Builder,
    flow: &Flow,
    classed: &Classed<Thresholds>,
    bits: u32,
) -> Flow {
    let turns = Turns::new(builder, classed, flow, flow.lanes.len());
    let flow = builder.wait(flow, turns.latency);
    let bounds = classed.items.iter().filter_map(|item| item.bounds.last());
    // Another model may have a bound that no code reaches.
    let least = flow.lanes[0].width() + u32::from(builder.loading.is_some());
    let width = bounds.fold(least, |width, &bound| width.max(bits_for(bound)));
    let lanes = flow.lanes.iter().enumerate().map(|(lane, code)| {
        builder.module.section(format!("Lane {lane}"));
        let (items, mut code, mut cycles) = (&turns.lanes[lane], code.clone(), 0);
        // The turn, and below it the bits that are found.
        let mut known = turns.of(lane).cloned();
        for stage in 0..bits {
            let size = [width as usize, items.len() << stage];
            let (bound, latency) =
                builder.table(&format!("bound{lane}_{stage}"), known.as_ref(), size, |at| {
                    let middle = (2 * (at % (1 << stage)) + 1) << (bits - 1 - stage);
                    packed([items[at >> stage].bounds[middle - 1].into()], width)
                });
            code = builder.delayed(&format!("code{lane}_{stage}"), &code, latency);
            let earlier = known
                .map(|known| builder.delayed(&format!("known{lane}_{stage}"), &known, latency));
            builder.cost += comparator(if latency == 0 { width / 2 } else { width });
            let is_reached =
                if bound.is_zero() { Expr::ones(1) } else { !code.resized(width).less_than(bound) };
            known = Some(builder.register(
                &format!("found{lane}_{stage}"),
                Expr::concat([is_reached].into_iter().chain(earlier)),
            ));
            builder.module.leave_unused(code.clone());
            code =
                builder.delayed(&format!("code{lane}_{stage}"), &code, u32::from(stage + 1 < bits));
            cycles += latency + 1;
        }
        let count = builder.field(&known.expect("a code has a bit"), 0, bits);
        match turns.look_up(builder, "is_falling", lane, 1, |item| item.is_falling.into()) {
            (is_falling, _) if is_falling.constant().is_some() => {
                (if is_falling.is_zero() { count } else { !count }, cycles)
            }
            (is_falling, latency) => {
                let is_falling =
                    builder.delayed(&format!("is_falling{lane}"), &is_falling, cycles - latency);
                builder.luts(bits);
                (
                    builder.register(&format!("level{lane}"), count ^ is_falling.repeated(bits)),
                    cycles + 1,
                )
            }
        }
    });
    let lanes = lanes.collect();
    aligned(builder, &flow, lanes)
}

pub fn table(builder: &mut Builder, flow: &Flow, classed: &Classed<Vec<u32>>) -> Flow {
    let turns = Turns::new(builder, classed, flow, flow.lanes.len());
    let flow = builder.wait(flow, turns.latency);
    let lanes = flow.lanes.iter().enumerate().map(|(lane, code)| {
        let (tables, bits) = (&turns.lanes[lane], code.width());
        let address = Expr::concat([code].into_iter().chain(turns.of(lane)).cloned());
        builder.table(&format!("number{lane}"), Some(&address), [32, tables.len() << bits], |at| {
            tables[at >> bits].get(at % (1 << bits)).copied().unwrap_or(0).into()
        })
    });
    let lanes = lanes.collect();
    aligned(builder, &flow, lanes)
}

/// `net` in `bits`, as a number with a sign.
pub fn fitted(builder: &mut Builder, net: &Expr, bits: u32) -> Expr {
    if net.width() < bits { net.extended(bits, Sign::Signed) } else { builder.field(net, 0, bits) }
}

/// The index of the greatest code in each row of `length`.
pub fn arg_max(builder: &mut Builder, flow: &Flow, length: usize, takes_last: bool) -> Flow {
    let (lanes, bits) = (flow.lanes.len(), bits_for(length as u64 - 1));
    let mut first = Expr::zeros(bits);
    if length > lanes {
        let last = builder.is_last("word", length / lanes, &flow.valid);
        let next = |own: &Expr| {
            last.clone().select(Expr::zeros(bits), own.clone().plus(constant(bits, lanes as i128)))
        };
        first = builder.state("first_index", first, Some(flow.valid.clone()), next);
        builder.luts(bits * (lanes as u32 + 1));
    }
    // Below its code, an index settles ties.
    let ranked = |index: Expr| if takes_last { index } else { !index };
    let keys = flow.lanes.iter().enumerate().map(|(lane, code)| {
        Expr::concat([ranked(first.clone().plus(constant(bits, lane as i128))), code.clone()])
    });
    let keys = builder.register("keys", Expr::concat(keys));
    let (key_bits, keyed) = (keys.width() / lanes as u32, builder.advance(flow, 1, vec![keys]));
    let greatest = builder.reduce(&keyed, [lanes, length / lanes], key_bits, true);
    Flow { lanes: vec![ranked(builder.field(&greatest.lanes[0], 0, bits))], ..greatest }
}

/// Takes one of the `lanes` codes under each tap, each for `steps` words in turn.
pub fn transpose(builder: &mut Builder, flow: &Flow, lanes: usize, steps: usize) -> Flow {
    if lanes == 1 {
        return flow.clone();
    }
    let mut step = flow.valid.clone();
    if steps > 1 {
        step = builder.is_last("row", steps, &step) & step;
    }
    let column = builder.count("column", lanes, &step);
    let arm = |lane: usize| Expr::concat(flow.lanes.iter().skip(lane).step_by(lanes).cloned());
    let chosen =
        builder.module.choose("chosen", column, (1..lanes).map(|at| (at as u64, arm(at))), arm(0));
    builder.luts(chosen.width() * select::luts(lanes as u32) as u32);
    let chosen = builder.register("chosen", chosen);
    builder.advance(flow, 1, split(&chosen, flow.lanes.len() / lanes))
}
