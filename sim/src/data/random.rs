//! Seeded test data.

use num_bigint::{BigInt, Sign};
use olympus_ir::Element;
use olympus_ir::element::Number;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::value::fill_spare_bits;

/// A generator of its own for each `name`, so that one array's data does not depend on the others.
pub fn generator(seed: u64, name: &str) -> ChaCha8Rng {
    let mut generator = ChaCha8Rng::seed_from_u64(seed);
    generator.set_stream(
        name.bytes().fold(0, |hash: u64, byte| hash.wrapping_mul(257).wrapping_add(byte.into())),
    );
    generator
}

/// `count` elements, uniform over `range`: by default all integers, or reals from -1 to 1.
/// Their spare bits are junk, which the system must ignore.
pub fn elements(
    element: Element,
    range: Option<&(Number, Number)>,
    count: u64,
    generator: &mut impl Rng,
) -> Vec<u8> {
    if let Some(coding) = element.coding.filter(|coding| coding.kind.is_real()) {
        let numbers = elements(coding.number(), None, count * u64::from(coding.lanes), generator);
        return coding.pack(element, &numbers).expect("a lane holds any number of its own type");
    }
    let size = element.bytes() as usize;
    let mut bytes = vec![0; count as usize * size];
    let unit_range = (Number::Real(-1.0), Number::Real(1.0));
    let Some(range) = range.or(element.kind.is_real().then_some(&unit_range)) else {
        generator.fill_bytes(&mut bytes);
        return bytes;
    };
    for slot in bytes.chunks_exact_mut(size) {
        slot.copy_from_slice(&element.encode(&within(range, generator)));
        fill_spare_bits(element, slot, || generator.random());
    }
    bytes
}

fn within(range: &(Number, Number), generator: &mut impl Rng) -> Number {
    match range {
        (Number::Integer(least), Number::Integer(most)) => {
            let values: BigInt = most - least + 1;
            // The extra 64 bits make the remainder's bias immeasurable.
            let mut bytes = vec![0; values.bits().div_ceil(8) as usize + 8];
            generator.fill_bytes(&mut bytes);
            Number::Integer(least + BigInt::from_bytes_le(Sign::Plus, &bytes) % values)
        }
        (Number::Real(least), Number::Real(most)) => {
            let share: f64 = generator.random();
            Number::Real((least * (1.0 - share) + most * share).max(*least).min(*most))
        }
        _ => unreachable!("both ends of a range were parsed for one element"),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use olympus_ir::ElementType;

    use super::super::value::{clean_spare_bits, decode, show};
    use super::*;

    #[test]
    fn a_range_is_covered_exactly_and_spare_bits_are_junk() {
        let element = Element::new(70, ElementType::Int);
        let range = (element.parse("-2").unwrap(), element.parse("1").unwrap());
        let junk = elements(element, Some(&range), 100, &mut generator(1, "k.a"));
        let mut clean = junk.clone();
        clean.chunks_mut(16).for_each(|slot| clean_spare_bits(element, slot));
        let seen: BTreeSet<_> =
            clean.chunks(16).map(|slot| show(element, &decode(element, slot))).collect();
        assert_eq!(seen, ["-2", "-1", "0", "1"].map(String::from).into());
        assert_ne!(junk, clean);
    }

    #[test]
    fn reals_are_ordinary_numbers_that_follow_seed_and_name() {
        let element = Element::new(32, ElementType::Float32);
        let data = |seed, name| elements(element, None, 500, &mut generator(seed, name));
        let is_ordinary = |slot| matches!(decode(element, slot), Number::Real(-1.0..=1.0));
        let first = data(1, "k.a");
        assert!(first.chunks(4).all(is_ordinary));
        assert_eq!(first, data(1, "k.a"));
        assert_ne!(first, data(2, "k.a"));
        assert_ne!(first, data(1, "k.b"));
    }
}
