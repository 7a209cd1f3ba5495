//! The numbers in a stored tensor.

use super::proto;
use crate::graph::{Kind, Tensor};
use crate::refusal::{Result, damaged, shown, too_large, unsupported};

const MOST_ELEMENTS: usize = 1 << 24;
const MOST_AXES: usize = 8;
const DOUBLE: i32 = 11;

/// By its number in `TensorProto.DataType`.
pub fn kind(data_type: i32) -> Result<Kind> {
    let integer = |bits, is_signed| Ok(Kind::Integer { bits, is_signed });
    match data_type {
        1 => Ok(Kind::Float),
        2 | 9 => integer(8, false),
        3 => integer(8, true),
        4 => integer(16, false),
        5 => integer(16, true),
        6 => integer(32, true),
        7 => integer(64, true),
        21 => integer(4, false),
        22 => integer(4, true),
        _ => Err(unsupported(format!("ONNX's data type {data_type} is not supported"))
            .help("export the model with float32 and integer tensors")),
    }
}

/// `sizes`, if a tensor may have them.
pub fn shape(sizes: impl IntoIterator<Item = i64>) -> Result<Vec<usize>> {
    let sizes = sizes.into_iter().take(MOST_AXES + 1).map(usize::try_from);
    let shape: Vec<usize> =
        sizes.collect::<std::result::Result<_, _>>().map_err(|_| damaged("a size is negative"))?;
    if shape.len() > MOST_AXES {
        return Err(too_large("axes in a tensor", MOST_AXES));
    }
    match shape.iter().try_fold(1usize, |all, &size| all.checked_mul(size.max(1))) {
        Some(..=MOST_ELEMENTS) => Ok(shape),
        _ => Err(too_large("elements in a tensor", MOST_ELEMENTS)),
    }
}

pub fn numbers(tensor: &proto::Tensor) -> Result<(Tensor<f64>, Kind)> {
    let shape = shape(tensor.sizes.iter().copied())?;
    let count: usize = shape.iter().product();
    let kind = if tensor.data_type == DOUBLE { Kind::Float } else { kind(tensor.data_type)? };
    let bits = if tensor.data_type == DOUBLE { 64 } else { kind.bits() as usize };
    let raw = &tensor.raw;
    let values: Vec<f64> = match bits {
        4 => {
            let bytes = raw.iter().copied().chain(tensor.ints.iter().map(|&pair| pair as u8));
            let halves = bytes.flat_map(|pair| [pair & 15, pair >> 4]);
            halves.take(count).map(|half| kind.number(half.into())).collect()
        }
        _ if raw.len() * 8 == count * bits => {
            let number = |bits| match tensor.data_type {
                DOUBLE => f64::from_bits(bits),
                _ => kind.number(bits),
            };
            raw.chunks(bits / 8).map(little_endian).map(number).collect()
        }
        _ => (tensor.floats.iter().map(|&number| f64::from(number)))
            .chain(tensor.ints.iter().map(|&number| f64::from(number)))
            .chain(tensor.longs.iter().map(|&number| number as f64))
            .chain(tensor.doubles.iter().copied())
            .take(count + 1)
            .collect(),
    };
    if values.len() != count {
        let name = shown(&tensor.name);
        return Err(damaged(format!("the data of `{name}` is not that of {count} elements")));
    }
    Ok((Tensor { shape, values }, kind))
}

pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}
