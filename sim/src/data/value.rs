//! One element in host memory.

use num_bigint::{BigInt, Sign};
use olympus_ir::element::Number;
use olympus_ir::{Element, ElementType};

/// Makes the bits above the element's width zero, or the sign for `int`, as in an output.
pub fn clean_spare_bits(element: Element, bytes: &mut [u8]) {
    let top = element.width as usize - 1;
    let negative = element.kind == ElementType::Int && bytes[top / 8] >> (top % 8) & 1 == 1;
    fill_spare_bits(element, bytes, || if negative { 0xff } else { 0 });
}

/// Takes the bits above the element's width from `filler`.
pub fn fill_spare_bits(element: Element, bytes: &mut [u8], mut filler: impl FnMut() -> u8) {
    let mut spare = 0xff << (element.width % 8);
    for byte in &mut bytes[element.width as usize / 8..] {
        *byte = *byte & !spare | filler() & spare;
        spare = 0xff;
    }
}

/// The value of all of `bytes`, the spare bits included.
pub fn decode(element: Element, bytes: &[u8]) -> Number {
    let bits = || bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    match element.kind {
        ElementType::Uint => Number::Integer(BigInt::from_bytes_le(Sign::Plus, bytes)),
        ElementType::Int => Number::Integer(BigInt::from_signed_bytes_le(bytes)),
        ElementType::Float32 => Number::Real(f32::from_bits(bits() as u32).into()),
        ElementType::Float64 => Number::Real(f64::from_bits(bits())),
    }
}

/// The numbers that the user sees in `bytes`.
pub fn reals(element: Element, bytes: &[u8]) -> Vec<f64> {
    if let Some(coding) = element.coding {
        return reals(coding.number(), &coding.unpack(element, bytes));
    }
    let real = |bytes| match decode(element, bytes) {
        Number::Real(real) => real,
        whole => whole.whole().map_or(f64::NAN, |whole| whole as f64),
    };
    bytes.chunks(element.bytes() as usize).map(real).collect()
}

pub fn show(element: Element, number: &Number) -> String {
    match number {
        Number::Integer(integer) => {
            element.real_of(number).map_or(integer.to_string(), |real| format!("{real:?}"))
        }
        Number::Real(real) if element.kind == ElementType::Float32 => format!("{:?}", *real as f32),
        Number::Real(real) => format!("{real:?}"),
    }
}

/// The value with its bits, which tell apart what prints alike, such as two NaNs.
pub fn show_with_bits(element: Element, bytes: &[u8]) -> String {
    let digits: String = bytes.iter().rev().map(|byte| format!("{byte:02x}")).collect();
    format!("{} (0x{digits})", show(element, &decode(element, bytes)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spare_bits_become_zero_or_the_sign() {
        let clean = |width, kind, mut bytes: [u8; 4]| {
            clean_spare_bits(Element::new(width, kind), &mut bytes);
            u32::from_le_bytes(bytes)
        };
        assert_eq!(clean(17, ElementType::Uint, [1, 2, 0xf1, 0xab]), 0x0001_0201);
        assert_eq!(clean(17, ElementType::Int, [1, 2, 0x01, 0xab]), 0xffff_0201);
        assert_eq!(clean(24, ElementType::Int, [1, 2, 0x7f, 0xab]), 0x007f_0201);
        assert_eq!(clean(32, ElementType::Uint, [1, 2, 3, 0xab]), 0xab03_0201);
    }
}
