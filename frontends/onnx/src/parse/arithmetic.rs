//! Element-wise operators.

use super::call::{Call, Operand, Source, along};
use super::windows::is_channels_last;
use crate::file::tensors;
use crate::graph::tensor::{broadcast, joint_shape};
use crate::graph::{Kind, Operation, Real, Step, Tensor};
use crate::refusal::{Result, damaged, unsupported};

pub fn binary(call: &mut Call) -> Result<Operand> {
    let (mut first, mut second) = (call.operand(0)?, call.operand(1)?);
    if first.is_constant() && second.is_constant() {
        return of_constants(call, &first, &second);
    }
    if first.kind != Kind::Float && (first.kind.bits() < 32 || call.is("Div")) {
        return Err(unsupported("integers that wrap round or are divided are not supported"));
    }
    if call.is("Sub") {
        second = call.step(&second, Step::Multiply((-1.0).into()))?;
    }
    if first.is_constant() && !call.is("Div") {
        (first, second) = (second, first);
    }
    match (&*call.node.operator, second.is_constant()) {
        ("Add" | "Sub", true) => call.map(&first, &second.reals()?, Step::Add),
        ("Mul", true) => call.map(&first, &second.reals()?, Step::Multiply),
        ("Div", true) => call.map(&first, &second.reals()?, Step::Divide),
        ("Add" | "Sub", false) => add(call, &first, &second),
        _ => Err(unsupported("it is supported only with a constant factor or divisor")),
    }
}

pub fn add(call: &mut Call, first: &Operand, second: &Operand) -> Result<Operand> {
    match (first.is_constant(), second.is_constant()) {
        (_, true) => call.map(first, &second.reals()?, Step::Add),
        (true, false) => call.map(second, &first.reals()?, Step::Add),
        _ if first.shape == second.shape => {
            call.emit(Operation::Add, &[first, second], first.shape.clone())
        }
        _ => Err(unsupported(format!(
            "it adds tensors of two shapes, {:?} and {:?}",
            first.shape, second.shape
        ))),
    }
}

/// Both broadcast to one shape.
pub fn paired(call: &mut Call, first: &Operand, second: &Operand) -> Result<Tensor<[Real; 2]>> {
    let shape = joint_shape(&first.shape, &second.shape).ok_or_else(|| {
        damaged(format!("the shapes {:?} and {:?} do not broadcast", first.shape, second.shape))
    })?;
    let shape = call.allocate(shape)?;
    let (a, b) = (first.reals()?, second.reals()?);
    let places = broadcast(&a.shape, &shape).into_iter().zip(broadcast(&b.shape, &shape));
    let values = places.map(|(left, right)| [a.values[left], b.values[right]]).collect();
    Ok(Tensor { shape, values })
}

fn of_constants(call: &mut Call, first: &Operand, second: &Operand) -> Result<Operand> {
    let Tensor { shape, values } = paired(call, first, second)?.map(|&[a, b]| {
        let step = match &*call.node.operator {
            "Add" => Step::Add(b),
            "Sub" => Step::Add(Real { exact: -b.exact, single: -b.single }),
            "Mul" => Step::Multiply(b),
            _ => Step::Divide(b),
        };
        let result = step.apply(a);
        match first.kind {
            Kind::Float => result,
            _ if result.exact.is_finite() => first
                .kind
                .number(result.exact as i64 as u64 & u64::MAX >> (64 - first.kind.bits()))
                .into(),
            _ => Real::default(),
        }
    });
    Ok(Operand { source: Source::Constant(values.into()), shape, kind: first.kind })
}

pub fn clip(call: &mut Call) -> Result<Operand> {
    let bound = |name, place, default| match call.optional(place)? {
        Some(operand) => match operand.numbers()?.values[..] {
            [bound] => Ok(bound as f32),
            _ => Err(damaged("a bound is not one number")),
        },
        None => Ok(call.float(name, default)),
    };
    let low = if call.is("Relu") { 0.0 } else { bound("min", 1, f32::NEG_INFINITY)? };
    let high = bound("max", 2, f32::INFINITY)?;
    call.step(&call.operand(0)?, Step::Clip { low: low.min(high), high })
}

pub fn leak(call: &mut Call, operand: Operand) -> Result<Operand> {
    match call.float("alpha", 0.01) {
        slope if slope < 0.0 => Err(unsupported("its `alpha` is negative")),
        slope => call.step(&operand, Step::Leak(slope)),
    }
}

/// As one product and one sum, with the constants that onnxruntime makes.
pub fn batch_normalisation(call: &mut Call) -> Result<Operand> {
    if call.flag("training_mode") {
        return Err(unsupported("it is in training mode"));
    }
    let operand = call.operand(0)?;
    let rank = operand.shape.len();
    let axis = if is_channels_last(call) { rank.saturating_sub(1) } else { 1 };
    let channels = *operand.shape.get(axis).ok_or_else(|| damaged("its input has no channels"))?;
    let each = |place| match call.operand(place)?.numbers()?.values {
        values if values.len() == channels => Ok(values.into_iter().map(|it| it as f32).collect()),
        values => Err(damaged(format!("it has {} values for {channels} channels", values.len()))),
    };
    let [gain, shift, mean, variance]: [Vec<f32>; 4] = [each(1)?, each(2)?, each(3)?, each(4)?];
    let epsilon = call.float("epsilon", 1e-5);
    let factor = |at: usize| (variance[at] + epsilon).sqrt().recip() * gain[at];
    let of_channels = |number: &dyn Fn(usize) -> f32| {
        let values = (0..channels).map(|at| number(at).into()).collect();
        along(axis, rank, Tensor { shape: Vec::new(), values })
    };
    let scaled = call.map(&operand, &of_channels(&factor), |it| Step::Multiply(it.into()))?;
    let terms = of_channels(&|at| shift[at] - mean[at] * factor(at));
    call.map(&scaled, &terms, |term| Step::Add(term.into()))
}

pub fn cast(call: &mut Call) -> Result<Operand> {
    let (operand, kind) = (call.operand(0)?, tensors::kind(call.int("to", 0) as i32)?);
    let ([least, most], [low, high]) = (operand.kind.range(), kind.range());
    if kind == Kind::Float || operand.kind != Kind::Float && low <= least && most <= high {
        Ok(operand.of_kind(kind))
    } else if operand.is_constant() {
        Ok(Operand::constant(&operand.numbers()?.map(|number| number.trunc()), kind))
    } else {
        Err(unsupported("only a cast to a wider type is supported"))
    }
}
