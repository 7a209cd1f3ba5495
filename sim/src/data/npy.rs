//! NumPy's file format. An element wider than 64 bits is a last axis of `uint64`, lowest first.

use std::io;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr, WriteOptions, WriterBuilder};
use olympus_ir::{Diagnostic, Element, ElementType};

use super::file::Shaped;

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// A plain array's header has two, and the parser's time is exponential in their nesting.
const MOST_BRACKETS: usize = 7;

/// The array in the file `name`, in host order, and its shape, if it holds elements of this kind.
pub fn decode(name: &str, mut file: &[u8], element: Element) -> Result<Shaped, Diagnostic> {
    let damaged = |reason: String| {
        Diagnostic::error("bad-npy", format!("`{name}` is no readable NumPy file: {reason}"))
            .help("write it with `numpy.save`; a file of raw bytes needs a name without `.npy`")
    };
    if header_brackets(file) > MOST_BRACKETS {
        return Err(damaged("its header is not that of an array of plain numbers".into()));
    }
    let header = NpyHeader::from_reader(&mut file).map_err(|error| damaged(error.to_string()))?;
    let dtype = match header.dtype() {
        DType::Plain(dtype) if suits(&dtype, element) => dtype,
        other => return Err(wrong_dtype(name, &other, element)),
    };
    let item = dtype.size_field();
    let size = header.shape().iter().try_fold(item, |size, &axis| size.checked_mul(axis));
    if size != Some(file.len() as u64) {
        let (shape, bytes) = (header.shape(), file.len());
        return Err(damaged(format!("its {bytes} bytes of data do not make the shape {shape:?}")));
    }
    let item = item as usize;
    let mut bytes = match header.order() {
        Order::C => file.to_vec(),
        Order::Fortran => in_row_major_order(&header, file, item),
    };
    if dtype.endianness() == Endianness::Big {
        bytes.chunks_exact_mut(item).for_each(<[u8]>::reverse);
    }
    Ok((bytes, Some(header.shape().to_vec())))
}

/// An array of `float64`, or one of `float32` that is widened to that.
pub fn decode_reals(name: &str, file: &[u8]) -> Result<Shaped, Diagnostic> {
    let Ok((singles, shape)) = decode(name, file, Element::new(32, ElementType::Float32)) else {
        let help = "a fixed-point array takes the real numbers, and not the bits that hold them";
        return decode(name, file, Element::new(64, ElementType::Float64))
            .map_err(|error| error.help(help));
    };
    let widened = |bytes: &[u8; 4]| f64::from(f32::from_le_bytes(*bytes)).to_le_bytes();
    Ok((singles.as_chunks().0.iter().flat_map(widened).collect(), shape))
}

fn header_brackets(file: &[u8]) -> usize {
    let (length, rest) = match *file.get(MAGIC.len()..).unwrap_or_default() {
        [1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [_, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return 0,
    };
    rest.iter().take(length as usize).filter(|byte| b"{[(".contains(byte)).count()
}

pub fn encode(element: Element, shape: &[u64], data: &[u8]) -> io::Result<Vec<u8>> {
    let limbs = u64::from(element.bytes() / 8);
    let shape: Vec<u64> = shape.iter().copied().chain((limbs > 1).then_some(limbs)).collect();
    let (kind, size) = dtype_of(element);
    let dtype = format!("<{}{size}", kind.to_str()).parse().map_err(io::Error::other)?;
    let options = WriteOptions::new_header_only().dtype(DType::Plain(dtype)).shape(&shape);
    let mut file = options.writer(Vec::new()).write_header_only()?;
    file.extend(data);
    Ok(file)
}

fn dtype_of(element: Element) -> (TypeChar, u64) {
    let kind = match element.kind {
        ElementType::Int if element.bytes() <= 8 => TypeChar::Int,
        ElementType::Int | ElementType::Uint => TypeChar::Uint,
        ElementType::Float32 | ElementType::Float64 => TypeChar::Float,
    };
    (kind, element.bytes().min(8).into())
}

fn suits(dtype: &TypeStr, element: Element) -> bool {
    match (dtype.type_char(), dtype.size_field()) {
        found if found == dtype_of(element) => true,
        (TypeChar::Bool, 1) => element.width == 1,
        (TypeChar::RawData, size) => size == u64::from(element.bytes()),
        _ => false,
    }
}

fn numpy_name(kind: TypeChar, size: u64) -> Option<String> {
    let kind = match kind {
        TypeChar::Int => "int",
        TypeChar::Uint => "uint",
        TypeChar::Float => "float",
        _ => return None,
    };
    Some(format!("{kind}{}", size.checked_mul(8)?))
}

fn wrong_dtype(name: &str, found: &DType, element: Element) -> Diagnostic {
    let plain = match found {
        DType::Plain(dtype) => numpy_name(dtype.type_char(), dtype.size_field()),
        _ => None,
    };
    let is_complex = matches!(found, DType::Plain(dtype) if dtype.type_char() == TypeChar::Complex);
    let found = plain.unwrap_or_else(|| found.descr());
    let (kind, size) = dtype_of(element);
    let wanted = numpy_name(kind, size).unwrap_or_default();
    let fix = match element.bytes() / 8 {
        _ if is_complex && element.kind.is_real() => {
            format!(
                "give both parts of each number: `numpy.stack([x.real, x.imag], -1).astype('{wanted}')`"
            )
        }
        ..=1 if !element.kind.is_real() => format!(
            "if its values are whole and fit, save it with `.astype('{wanted}')`; or correct `type` in the system file"
        ),
        ..=1 => format!("save it with `.astype('{wanted}')`, or correct `type` in the system file"),
        limbs => format!("give each element as a last axis of {limbs} {wanted}, the lowest first"),
    };
    let message = format!("`{name}` has the dtype {found}, where {wanted} is needed");
    Diagnostic::error("wrong-dtype", message).help(fix)
}

/// `numpy.save` keeps a transposed array in column-major order.
fn in_row_major_order(header: &NpyHeader, data: &[u8], item: usize) -> Vec<u8> {
    let stored_at = |mut place: u64| {
        let mut stored = 0;
        for (axis, stride) in header.shape().iter().zip(header.strides()).rev() {
            stored += place % axis * stride;
            place /= axis;
        }
        stored as usize * item
    };
    (0..header.len()).flat_map(|place| &data[stored_at(place)..][..item]).copied().collect()
}
