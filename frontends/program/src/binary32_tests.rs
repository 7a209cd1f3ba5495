//! The arithmetic that programs get for `f32`, against the processor's.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::binary32::*;

/// Mostly with an extreme exponent, or with a long run of equal bits.
fn awkward(random: &mut ChaCha8Rng) -> u32 {
    let exponents = [0, 1, 2, 24, 103, 126, 127, 128, 149, 150, 158, 190, 253, 254, 255];
    let exponent =
        *exponents.get(random.random_range(0..24)).unwrap_or(&random.random_range(0..256));
    let (bits, places) = (random.random::<u32>(), random.random_range(0..24));
    let fractions = [bits, 0, bits << places, !(bits << places), (bits & 0x7f_ffff) >> places];
    random.random::<u32>() & 1 << 31
        | exponent << 23
        | fractions[random.random_range(0..5)] & 0x7f_ffff
}

#[test]
fn every_operation_equals_the_processors() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..300_000 {
        let (a, mut b) = (awkward(&mut random), awkward(&mut random));
        if random.random_range(0..4) == 0 {
            b = a.wrapping_add(b >> random.random_range(6..32));
        }
        let (x, y) = (f32::from_bits(a), f32::from_bits(b));
        let long = (u64::from(a) << 32 | u64::from(b)) >> random.random_range(0..64);
        let pairs = [
            (add(a, b), x + y),
            (subtract(a, b), x - y),
            (multiply(a, b), x * y),
            (divide(a, b), x / y),
            (square_root(a), x.sqrt()),
            (whole(a, false), x.trunc()),
            (whole(a, a >> 31 == 1), x.floor()),
            (nearest(a), x.round()),
            (nearest_even(a), x.round_ties_even()),
            (from_u32(false, long as u32), long as u32 as f32),
            (from_u64(false, long), long as f32),
        ];
        for (place, (got, wanted)) in pairs.into_iter().enumerate() {
            let is_same = got == wanted.to_bits() || (is_nan(got) && wanted.is_nan());
            assert!(
                is_same,
                "operation {place} on {a:#x}, {b:#x}: {got:#x}, not {:#x}",
                wanted.to_bits()
            );
        }
        assert_eq!(
            [equal(a, b), less(a, b), rank(a) < rank(b)],
            [x == y, x < y, x.total_cmp(&y).is_lt()]
        );
        let integers = [to_integer(a, 8, true), to_integer(a, 32, false), to_integer(a, 64, true)];
        assert_eq!(integers, [x as i8 as u64, x as u32 as u64, x as i64 as u64], "{a:#x}");
    }
}
