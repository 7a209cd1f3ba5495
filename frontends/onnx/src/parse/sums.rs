//! Dense layers and convolutions, on floats and on integers, and the operators that end a network.

use super::call::{Call, Operand, Source, along, place};
use super::quantisers::{shifted, to_integers};
use super::windows::{Slid, channels_back, channels_last};
use crate::graph::tensor::{broadcast, joint_shape};
use crate::graph::{Convolution, Kind, Operation, Slide, Step, Tensor, Window};
use crate::refusal::{Result, damaged, unsupported};

const INT32: Kind = Kind::Integer { bits: 32, is_signed: true };

/// Unrounded, so that a dequantised weight is a whole multiple of its scale.
fn exact(constant: &Operand) -> Result<Vec<f64>> {
    let numbers = constant.reals()?.map(|real| real.exact).values;
    let is_finite = numbers.iter().all(|&number| (number as f32).is_finite());
    if is_finite { Ok(numbers) } else { Err(damaged("a weight or a bias is not finite")) }
}

/// One for each of `outputs`.
fn biases(bias: Option<Operand>, outputs: usize) -> Result<Vec<f64>> {
    let Some(bias) = bias else { return Ok(vec![0.0; outputs]) };
    if joint_shape(&bias.shape, &[1, outputs]) != Some(vec![1, outputs]) {
        return Err(unsupported(format!("its bias has the shape {:?}", bias.shape)));
    }
    let numbers = exact(&bias)?;
    Ok(broadcast(&bias.shape, &[1, outputs]).into_iter().map(|at| numbers[at]).collect())
}

/// The result has its channels last.
fn convolution(
    call: &mut Call,
    images: &Operand,
    weights: &Operand,
    bias: Option<Operand>,
) -> Result<Operand> {
    let (images, weights) = (channels_last(call, images)?, channels_last(call, weights)?);
    let (&[outputs, ref kernel @ .., channels], groups) =
        (&weights.shape[..], call.int("group", 1))
    else {
        unreachable!("it has three axes or four")
    };
    let slid = Slid::new(call, images, kernel)?;
    let (window, groups) = (slid.window, usize::try_from(groups).unwrap_or(0));
    if outputs == 0
        || channels.checked_mul(groups) != Some(window.channels)
        || !outputs.is_multiple_of(groups)
    {
        return Err(damaged("its weights and its `group` do not suit its input's channels"));
    }
    let layer =
        Convolution { window, groups, weights: exact(&weights)?, bias: biases(bias, outputs)? };
    slid.apply(call, Operation::Convolution(layer.into()), outputs)
}

/// `weights` has a column for each output.
fn dense(
    call: &mut Call,
    rows: &Operand,
    weights: &Operand,
    bias: Option<Operand>,
) -> Result<Operand> {
    if !weights.is_constant() {
        return Err(unsupported("its second operand is not constant"));
    }
    let (&[channels, outputs], Some((&length, outer))) =
        (&weights.shape[..], rows.shape.split_last())
    else {
        return Err(unsupported("its weights are no matrix"));
    };
    if length != channels || weights.elements() == 0 {
        return Err(damaged(format!("it has weights for {channels} inputs, and gets {length}")));
    }
    let (rows_slide, columns) = (Slide::pointwise(outer.iter().product()), Slide::pointwise(1));
    let window = Window { rows: rows_slide, columns, channels };
    let weights = exact(&call.transposed(weights, vec![1, 0])?)?;
    let layer = Convolution { window, groups: 1, weights, bias: biases(bias, outputs)? };
    call.emit(Operation::Convolution(layer.into()), &[rows], [outer, &[outputs]].concat())
}

pub fn conv(call: &mut Call) -> Result<Operand> {
    let sums = convolution(call, &call.operand(0)?, &call.operand(1)?, call.optional(2)?)?;
    channels_back(call, sums)
}

pub fn mat_mul(call: &mut Call) -> Result<Operand> {
    dense(call, &call.operand(0)?, &call.operand(1)?, None)
}

/// The matrix at `place`, transposed if the attribute `flag` says so.
fn matrix(call: &mut Call, place: usize, flag: &str) -> Result<Operand> {
    match call.operand(place)? {
        operand if operand.shape.len() != 2 => Err(damaged("an operand is no matrix")),
        operand if call.flag(flag) => call.transposed(&operand, vec![1, 0]),
        operand => Ok(operand),
    }
}

pub fn gemm(call: &mut Call) -> Result<Operand> {
    let (rows, weights) = (matrix(call, 0, "transA")?, matrix(call, 1, "transB")?);
    let mut times = |operand: Operand, name| match call.float(name, 1.0) {
        1.0 => Ok(operand),
        factor => call.step(&operand, Step::Multiply(f64::from(factor).into())),
    };
    let weights = times(weights, "alpha")?;
    let bias = match call.optional(2)? {
        Some(bias) => {
            Some(call.step(&bias, Step::Multiply(f64::from(call.float("beta", 1.0)).into()))?)
        }
        None => None,
    };
    match bias {
        Some(each) if !each.is_constant() || each.shape.len() == 2 && each.shape[0] > 1 => {
            let products = dense(call, &rows, &weights, None)?;
            super::arithmetic::add(call, &products, &each)
        }
        bias => dense(call, &rows, &weights, bias),
    }
}

/// The sums of integers less their zero points, which are the operands at `zeros`. Channels are last.
fn centred_sums(
    call: &mut Call,
    [operand, weights]: [Operand; 2],
    zeros: [usize; 2],
    bias: Option<Operand>,
) -> Result<Operand> {
    let (is_conv, rank) = (call.node.operator.contains("Conv"), weights.shape.len().max(1));
    let [zero] = call.numbers_or_zero(zeros[0])?.values[..] else {
        return Err(unsupported("its input has several zero points"));
    };
    let operand = shifted(call, operand, &Tensor::scalar(zero), -1.0)?;
    let each = along(if is_conv { 0 } else { rank - 1 }, rank, call.numbers_or_zero(zeros[1])?);
    let weights = shifted(call, weights, &each, -1.0)?;
    let sums = if is_conv { convolution } else { dense };
    Ok(sums(call, &operand, &weights, bias)?.of_kind(INT32))
}

fn finished(call: &mut Call, result: Operand) -> Result<Operand> {
    if call.node.operator.contains("Conv") { channels_back(call, result) } else { Ok(result) }
}

pub fn integer_product(call: &mut Call) -> Result<Operand> {
    let sums = centred_sums(call, [call.operand(0)?, call.operand(1)?], [2, 3], None)?;
    finished(call, sums)
}

/// Multiplies `sums` by one float32 for each channel, as onnxruntime does. The result's scale and
/// zero point are the operands from `first` on; without those it stays a float.
fn requantised(call: &mut Call, sums: &Operand, first: usize) -> Result<Operand> {
    let only = |operand: Operand| match operand.numbers()?.values[..] {
        [scale] => Ok(scale as f32),
        _ => Err(unsupported("only its weights may have several scales")),
    };
    let input = only(call.operand(1)?)? * call.float("alpha", 1.0);
    let output = call.optional(first)?.map(only).transpose()?;
    let factors =
        call.operand(4)?.numbers()?.map(|&it| f64::from(input * it as f32 / output.unwrap_or(1.0)));
    let scaled = call.map(sums, &along(0, 1, factors), |factor| Step::Multiply(factor.into()))?;
    if output.is_none() {
        return Ok(scaled.of_kind(Kind::Float));
    }
    let kind = call.optional(first + 1)?.unwrap_or(call.operand(0)?).kind;
    to_integers(call, &scaled, &call.numbers_or_zero(first + 1)?, kind)
}

pub fn linear_product(call: &mut Call) -> Result<Operand> {
    let sums = centred_sums(call, [call.operand(0)?, call.operand(3)?], [2, 5], call.optional(8)?)?;
    let result = requantised(call, &sums, 6)?;
    finished(call, result)
}

pub fn integer_gemm(call: &mut Call) -> Result<Operand> {
    let operands = [matrix(call, 0, "transA")?, matrix(call, 3, "transB")?];
    let sums = centred_sums(call, operands, [2, 5], call.optional(6)?)?;
    requantised(call, &sums, 7)
}

pub fn softmax_of(call: &mut Call, operand: Operand) -> Result<Operand> {
    // Before opset 13, all axes from `axis` on were one row.
    let (is_old, rank) = (call.int("opset", call.opset()) < 13, operand.shape.len());
    let default = if is_old && call.is("Softmax") { 1 } else { -1 };
    let axis = place(call.int("axis", default), rank)?;
    let rows = match is_old {
        true => {
            let (outer, inner) = operand.shape.split_at(axis);
            call.reshaped(&operand, [outer, &[inner.iter().product()]].concat())?
        }
        false => call.moved(&operand, axis, rank - 1)?,
    };
    let shares = call.emit(Operation::Softmax, &[&rows], rows.shape.clone())?;
    if is_old { call.reshaped(&shares, operand.shape) } else { call.moved(&shares, rank - 1, axis) }
}

pub fn arg_max(call: &mut Call) -> Result<Operand> {
    let operand = call.operand(0)?;
    let (rank, mut shape) = (operand.shape.len(), operand.shape.clone());
    let axis = place(call.int("axis", 0), rank)?;
    if axis == 0 && shape[0] == 1 && !operand.is_constant() {
        return Err(unsupported("its `axis` is the batch"));
    }
    let mut rows = call.moved(&operand, axis, rank - 1)?;
    // A softmax changes no order.
    if let Source::Node(node) = &mut rows.source
        && matches!(call.parser.graph.nodes[*node].operation, Operation::Softmax)
    {
        *node = call.parser.graph.nodes[*node].operands[0];
    }
    shape.splice(axis..=axis, (call.int("keepdims", 1) != 0).then_some(1));
    let operation = Operation::ArgMax { takes_last: call.flag("select_last_index") };
    Ok(call.emit(operation, &[&rows], shape)?.of_kind(Kind::INDEX))
}
