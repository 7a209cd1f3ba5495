//! Operators that move no data, or only reorder it.

use super::call::{Call, Operand, place};
use crate::file::tensors;
use crate::refusal::{Result, damaged, unsupported};

pub fn identity(call: &mut Call) -> Result<Operand> {
    let training = call.numbers_or_zero(2)?;
    if training.values.iter().any(|&mode| mode != 0.0) {
        return Err(unsupported("it is in training mode"));
    }
    call.operand(0)
}

pub fn reshape(call: &mut Call) -> Result<Operand> {
    let (operand, mut sizes) = (call.operand(0)?, call.operand(1)?.integers()?);
    if !operand.is_constant() && sizes.first().copied() == call.parser.batch {
        sizes.iter_mut().take(1).for_each(|batch| *batch = 1);
    }
    for (size, &own) in sizes.iter_mut().zip(&operand.shape) {
        if *size == 0 && !call.flag("allowzero") {
            *size = own as i64;
        }
    }
    let open = sizes.iter().position(|&size| size == -1);
    open.into_iter().for_each(|axis| sizes[axis] = 1);
    let mut shape = tensors::shape(sizes)?;
    if let Some(axis) = open {
        shape[axis] = operand.elements() / shape.iter().product::<usize>().max(1);
    }
    call.reshaped(&operand, shape)
}

pub fn flatten(call: &mut Call) -> Result<Operand> {
    let operand = call.operand(0)?;
    let (given, rank) = (call.int("axis", 1), operand.shape.len());
    let axis = if given == rank as i64 { rank } else { place(given, rank)? };
    let (outer, inner) = operand.shape.split_at(axis);
    call.reshaped(&operand, vec![outer.iter().product(), inner.iter().product()])
}

fn places(axes: Vec<i64>, rank: usize) -> Result<Vec<usize>> {
    axes.into_iter().map(|axis| place(axis, rank)).collect()
}

pub fn squeeze(call: &mut Call) -> Result<Operand> {
    let operand = call.operand(0)?;
    let axes = call.list("axes", 1)?.map(|axes| places(axes, operand.shape.len())).transpose()?;
    let is_dropped = |axis, size| axes.as_ref().map_or(size == 1, |axes| axes.contains(&axis));
    let kept = operand.shape.iter().enumerate().filter(|&(axis, &size)| !is_dropped(axis, size));
    call.reshaped(&operand, kept.map(|(_, &size)| size).collect())
}

pub fn unsqueeze(call: &mut Call) -> Result<Operand> {
    let operand = call.operand(0)?;
    let axes = call.list("axes", 1)?.ok_or_else(|| damaged("it has no axes"))?;
    let rank = tensors::shape(axes.iter().map(|_| 1))?.len() + operand.shape.len();
    let (axes, mut own) = (places(axes, rank)?, operand.shape.iter().copied());
    let shape = (0..rank).map(|axis| if axes.contains(&axis) { Some(1) } else { own.next() });
    let shape = shape.collect::<Option<_>>().ok_or_else(|| damaged("it names an axis twice"))?;
    call.reshaped(&operand, shape)
}

pub fn transpose(call: &mut Call) -> Result<Operand> {
    let operand = call.operand(0)?;
    let rank = operand.shape.len();
    let order = match call.attribute("perm") {
        Some(attribute) => places(attribute.ints.clone(), rank)?,
        None => (0..rank).rev().collect(),
    };
    if order.len() != rank || !(0..rank).all(|axis| order.contains(&axis)) {
        return Err(damaged("its `perm` does not name each axis once"));
    }
    call.transposed(&operand, order)
}
