//! The quantisers of ONNX and of QONNX, each with its own order of rounding and adding.

use super::arithmetic;
use super::call::{Call, Operand, along, place};
use crate::file::tensors;
use crate::graph::{Kind, Rounding, Step, Tensor};
use crate::refusal::{Result, shown, unsupported};

const WIDEST: f64 = 32.0;

fn round(operand: &Operand, rounding: Rounding, low: f64, high: f64) -> Step {
    match operand.is_constant() {
        true => Step::Round { rounding, low, high, is_wide: false },
        false => Step::round(rounding, low, high),
    }
}

/// Adds `sign` times the zero points, unless they are all zero.
pub fn shifted(
    call: &mut Call,
    operand: Operand,
    zero: &Tensor<f64>,
    sign: f64,
) -> Result<Operand> {
    match zero.values.iter().all(|&zero| zero == 0.0) {
        true => Ok(operand),
        false => call.map(&operand, zero, |zero| Step::Add((sign * zero).into())),
    }
}

/// The scale and the zero point at the operands `first` and after it, for broadcasting.
fn scale_and_zero(call: &Call, first: usize, rank: usize) -> Result<[Tensor<f64>; 2]> {
    if call.flag("block_size") {
        return Err(unsupported("blocked quantisation is not supported"));
    }
    let spread = |numbers: Tensor<f64>| match numbers.values[..] {
        [only] => Ok(Tensor::scalar(only)),
        _ => place(call.int("axis", 1), rank).map(|axis| along(axis, rank, numbers)),
    };
    Ok([spread(call.operand(first)?.numbers()?)?, spread(call.numbers_or_zero(first + 1)?)?])
}

/// Rounds `scaled`, and adds the zero point, whose type the result has.
pub fn to_integers(
    call: &mut Call,
    scaled: &Operand,
    zero: &Tensor<f64>,
    kind: Kind,
) -> Result<Operand> {
    if kind == Kind::Float || f64::from(kind.bits()) > WIDEST {
        return Err(unsupported("it quantises to no small integer type"));
    }
    let [low, high] = kind.range();
    let step = |zero: f64| round(scaled, Rounding::HalfEven, low - zero, high - zero);
    let rounded = call.map(scaled, zero, step)?;
    Ok(shifted(call, rounded, zero, 1.0)?.of_kind(kind))
}

/// With the scale and the zero point from the operand `first` on.
fn quantised(call: &mut Call, operand: &Operand, first: usize, default: Kind) -> Result<Operand> {
    let [scale, zero] = scale_and_zero(call, first, operand.shape.len())?;
    let kind = call.optional(first + 1)?.map_or(default, |zero| zero.kind);
    let scaled = call.map(operand, &scale, |scale| Step::Divide(scale.into()))?;
    to_integers(call, &scaled, &zero, kind)
}

/// Of the operand `first`, which its scale and its zero point follow.
fn dequantised(call: &mut Call, first: usize) -> Result<Operand> {
    let operand = call.operand(first)?;
    let [scale, zero] = scale_and_zero(call, first + 1, operand.shape.len())?;
    let centred = shifted(call, operand, &zero, -1.0)?;
    Ok(call.map(&centred, &scale, |scale| Step::Multiply(scale.into()))?.of_kind(Kind::Float))
}

pub fn quantize_linear(call: &mut Call) -> Result<Operand> {
    const UINT8: i64 = 2;
    let named = Some(call.int("output_dtype", 0)).filter(|&number| number != 0);
    quantised(call, &call.operand(0)?, 1, tensors::kind(named.unwrap_or(UINT8) as i32)?)
}

pub fn dequantize_linear(call: &mut Call) -> Result<Operand> {
    dequantised(call, 0)
}

/// One of onnxruntime's operators that is `inner` between a dequantiser and a quantiser.
pub fn around(
    call: &mut Call,
    inner: fn(&mut Call, Operand) -> Result<Operand>,
) -> Result<Operand> {
    let operand = dequantised(call, 0)?;
    let result = inner(call, operand)?;
    quantised(call, &result, 3, call.operand(0)?.kind)
}

pub fn linear_add(call: &mut Call) -> Result<Operand> {
    let (first, second) = (dequantised(call, 0)?, dequantised(call, 3)?);
    let sum = arithmetic::add(call, &first, &second)?;
    quantised(call, &sum, 6, call.operand(0)?.kind)
}

/// To -1 or 1.
fn signs(call: &mut Call, operand: &Operand) -> Result<Operand> {
    let steps = [
        round(operand, Rounding::Sign, 0.0, 1.0),
        Step::Multiply(2.0.into()),
        Step::Add((-1.0).into()),
    ];
    steps.into_iter().try_fold(operand.clone(), |operand, step| call.step(&operand, step))
}

pub fn bipolar_quant(call: &mut Call) -> Result<Operand> {
    let signs = signs(call, &call.operand(0)?)?;
    call.map(&signs, &call.operand(1)?.numbers()?, |scale| Step::Multiply(scale.into()))
}

pub fn quant(call: &mut Call) -> Result<Operand> {
    let (operand, scale, zero) =
        (call.operand(0)?, call.operand(1)?.numbers()?, call.operand(2)?.numbers()?);
    let (bits, is_signed) = (call.operand(3)?.numbers()?, call.int("signed", 1) != 0);
    if !bits.values.iter().all(|bits| bits.fract() == 0.0 && (1.0..=WIDEST).contains(bits)) {
        return Err(unsupported(format!("its width is no whole number from 1 to {WIDEST}")));
    }
    let rounding = match &*call.text("rounding_mode", "ROUND").to_uppercase() {
        "ROUND" | "HALF_EVEN" => Rounding::HalfEven,
        "HALF_UP" => Rounding::HalfAway,
        "HALF_DOWN" => Rounding::HalfToZero,
        "FLOOR" => Rounding::Floor,
        "CEIL" => Rounding::Ceiling,
        "UP" => Rounding::Away,
        "DOWN" => Rounding::ToZero,
        other => return Err(unsupported(format!("its rounding is `{}`", shown(other)))),
    };
    let dropped = f64::from(call.int("narrow", 1) != 0);
    let scaled = call.map(&operand, &scale, |scale| Step::Divide(scale.into()))?;
    let scaled = shifted(call, scaled, &zero, 1.0)?;
    let codes = if is_signed && bits.values == [1.0] {
        signs(call, &scaled)?
    } else {
        call.map(&scaled, &bits, |bits| {
            let [low, high] = Kind::Integer { bits: bits as u32, is_signed }.range();
            match is_signed {
                true => round(&operand, rounding, low + dropped, high),
                false => round(&operand, rounding, low, high - dropped),
            }
        })?
    };
    let centred = shifted(call, codes, &zero, -1.0)?;
    call.map(&centred, &scale, |scale| Step::Multiply(scale.into()))
}
