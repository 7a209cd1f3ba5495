//! Elements whose bits stand for other numbers: fixed point, or several side by side.
//!
//! The driver's `numbers.cpp` has the same rules.

use serde::{Deserialize, Serialize};

use super::{Element, ElementType, Fixed};

/// The lanes divide an element evenly, the first at its lowest bits. A number lies at the low end
/// of its lane. What is above it repeats its sign on the way in, and is ignored on the way out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coding {
    pub lanes: u32,
    /// Of one number; at most 64.
    pub bits: u32,
    /// For fixed point, that of its bits.
    pub kind: ElementType,
    pub fixed: Option<Fixed>,
}

impl Coding {
    /// One of its numbers, as the user has it.
    pub fn number(self) -> Element {
        match self.fixed {
            Some(_) => Element::new(64, ElementType::Float64),
            None => Element::new(self.bits, self.kind),
        }
    }

    /// From whole elements of [`Self::number`] to those of `element`. An error has the place of the
    /// number that does not fit.
    pub fn pack(self, element: Element, numbers: &[u8]) -> Result<Vec<u8>, (usize, String)> {
        let (lanes, stride) = (self.lanes as usize, (element.width / self.lanes) as usize);
        let numbers = numbers.chunks(self.number().bytes() as usize).map(little_endian);
        let size = element.bytes() as usize;
        let mut packed = vec![0; numbers.len().div_ceil(lanes) * size];
        for (place, number) in numbers.enumerate() {
            let value = match self.fixed {
                Some(fixed) => fixed.encode(f64::from_bits(number)).map_err(|why| (place, why))?,
                None => self.extended(number),
            };
            let (word, low) = (&mut packed[place / lanes * size..], place % lanes * stride);
            for bit in 0..if lanes == 1 { 8 * size } else { stride } {
                word[(low + bit) / 8] |= ((value >> bit.min(63) & 1) as u8) << ((low + bit) % 8);
            }
        }
        Ok(packed)
    }

    /// The reverse of [`Self::pack`].
    pub fn unpack(self, element: Element, packed: &[u8]) -> Vec<u8> {
        let (stride, size) = (element.width / self.lanes, self.number().bytes() as usize);
        let number = |word: &[u8], lane: u32| {
            let bits = (0..self.bits).map(|bit| (lane * stride + bit) as usize).rev();
            let bits = bits.fold(0, |all, at| all << 1 | u64::from(word[at / 8] >> (at % 8) & 1));
            let value = self.extended(bits);
            self.fixed.map_or(value.to_le_bytes(), |fixed| fixed.decode(value).to_le_bytes())
        };
        let words = packed.chunks(element.bytes() as usize);
        let numbers = words.flat_map(|word| (0..self.lanes).map(move |lane| number(word, lane)));
        numbers.flat_map(|bytes| bytes.into_iter().take(size)).collect()
    }

    /// The number in the low end of `bits`.
    fn extended(self, bits: u64) -> i64 {
        let spare = 64 - self.bits;
        match self.kind {
            ElementType::Int => (bits << spare) as i64 >> spare,
            _ => (bits << spare >> spare) as i64,
        }
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}
