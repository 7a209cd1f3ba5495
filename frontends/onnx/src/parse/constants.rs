//! Operators that exporters use to compute shapes and weights. Their results must be constant.

use super::arithmetic::paired;
use super::call::{Call, Operand, Source, place};
use crate::file::tensors;
use crate::graph::{Kind, Tensor};
use crate::refusal::{Result, damaged, unsupported};

fn list(values: Vec<f64>, kind: Kind) -> Operand {
    Operand::constant(&Tensor { shape: vec![values.len()], values }, kind)
}

/// A bound of a slice of `size` elements.
fn bound(given: i64, size: usize) -> usize {
    (if given < 0 { given + size as i64 } else { given }).clamp(0, size as i64) as usize
}

pub fn shape(call: &mut Call) -> Result<Operand> {
    let shape = call.operand(0)?.shape;
    let [start, end] = [("start", 0), ("end", i64::MAX)]
        .map(|(name, default)| bound(call.int(name, default), shape.len()));
    Ok(list(shape[start..end.max(start)].iter().map(|&size| size as f64).collect(), Kind::INDEX))
}

pub fn constant(call: &mut Call) -> Result<Operand> {
    let attribute = call.node.attributes.first().ok_or_else(|| damaged("it has no value"))?;
    let operand = match (&*attribute.name, &attribute.tensor) {
        (_, Some(stored)) => {
            tensors::numbers(stored).map(|(it, kind)| Operand::constant(&it, kind))?
        }
        ("value_float", _) => {
            Operand::constant(&Tensor::scalar(attribute.float.into()), Kind::Float)
        }
        ("value_int", _) => Operand::constant(&Tensor::scalar(attribute.int as f64), Kind::INDEX),
        ("value_floats", _) => {
            list(attribute.floats.iter().map(|&it| it.into()).collect(), Kind::Float)
        }
        ("value_ints", _) => {
            list(attribute.ints.iter().map(|&it| it as f64).collect(), Kind::INDEX)
        }
        _ => return Err(unsupported("its value is no dense tensor of numbers")),
    };
    call.allocate(operand.shape.clone()).map(|_| operand)
}

pub fn filled(call: &mut Call) -> Result<Operand> {
    let shape = call.allocate(tensors::shape(call.operand(0)?.integers()?)?)?;
    let stored = call.attribute("value").and_then(|attribute| attribute.tensor.as_ref());
    let (value, kind) = stored.map_or(Ok((Tensor::scalar(0.0), Kind::Float)), tensors::numbers)?;
    let values = vec![value.values.first().copied().unwrap_or(0.0); shape.iter().product()];
    Ok(Operand::constant(&Tensor { shape, values }, kind))
}

/// The slices of `operand` at `chosen` places of `axis`, in whose stead it then has `axes`.
fn take(
    call: &mut Call,
    operand: &Operand,
    axis: usize,
    chosen: &[usize],
    axes: &[usize],
) -> Result<Operand> {
    let all = operand.reals()?;
    let (outer, inner) = (&all.shape[..axis], &all.shape[axis + 1..]);
    let shape = call.allocate([outer, axes, inner].concat())?;
    let (size, run): (usize, usize) = (all.shape[axis], inner.iter().product());
    let blocks = all.values.chunks((size * run).max(1));
    let values = blocks.flat_map(|it| chosen.iter().flat_map(move |at| &it[at * run..][..run]));
    Ok(Operand {
        source: Source::Constant(Vec::from_iter(values.copied()).into()),
        shape,
        kind: operand.kind,
    })
}

pub fn gather(call: &mut Call) -> Result<Operand> {
    let (operand, indices) = (call.operand(0)?, call.operand(1)?);
    let axis = place(call.int("axis", 0), operand.shape.len())?;
    let chosen = indices.integers()?.into_iter().map(|index| place(index, operand.shape[axis]));
    take(call, &operand, axis, &chosen.collect::<Result<Vec<_>>>()?, &indices.shape)
}

pub fn slice(call: &mut Call) -> Result<Operand> {
    let mut operand = call.operand(0)?;
    let (starts, ends) = (call.list("starts", 1)?, call.list("ends", 2)?);
    let axes = call.list("axes", 3)?.unwrap_or_else(|| (0..operand.shape.len() as i64).collect());
    if call.list("steps", 4)?.is_some_and(|steps| steps.iter().any(|&step| step != 1)) {
        return Err(unsupported("only steps of 1 are supported"));
    }
    operand.reals()?;
    let bounds = starts.into_iter().flatten().zip(ends.into_iter().flatten());
    for ((start, end), axis) in bounds.zip(axes).take(operand.shape.len()) {
        let axis = place(axis, operand.shape.len())?;
        let chosen =
            Vec::from_iter(bound(start, operand.shape[axis])..bound(end, operand.shape[axis]));
        operand = take(call, &operand, axis, &chosen, &[chosen.len()])?;
    }
    Ok(operand)
}

pub fn concat(call: &mut Call) -> Result<Operand> {
    let first = call.operand(0)?;
    let axis = place(call.int("axis", 0), first.shape.len())?;
    let (mut parts, mut shape) = (Vec::new(), first.shape.clone());
    shape[axis] = 0;
    for input in 0..call.node.inputs.len() {
        let part = call.operand(input)?.reals()?;
        let mut others = part.shape.iter().zip(&shape).enumerate().filter(|(at, _)| *at != axis);
        if part.shape.len() != shape.len() || others.any(|(_, (own, all))| own != all) {
            return Err(damaged("its inputs differ in shape"));
        }
        call.allocate(part.shape.clone())?;
        shape[axis] += part.shape[axis];
        parts.extend((!part.values.is_empty()).then_some(part));
    }
    let (shape, mut values) = (call.allocate(shape)?, Vec::new());
    for block in 0..shape[..axis].iter().product() {
        for part in &parts {
            let run: usize = part.shape[axis..].iter().product();
            values.extend(&part.values[block * run..][..run]);
        }
    }
    Ok(Operand { source: Source::Constant(values.into()), shape, kind: first.kind })
}

pub fn function(call: &mut Call) -> Result<Operand> {
    let operand = call.operand(0)?;
    let exponent = call.optional(1)?.unwrap_or_else(|| operand.clone());
    let results = paired(call, &operand, &exponent)?.map(|[number, exponent]| {
        let number = f64::from(number.single);
        let result = match &*call.node.operator {
            "Pow" => number.powf(exponent.single.into()),
            "Sqrt" => number.sqrt(),
            "Reciprocal" => number.recip(),
            _ => -number,
        };
        f64::from(result as f32)
    });
    Ok(Operand::constant(&results, operand.kind))
}
