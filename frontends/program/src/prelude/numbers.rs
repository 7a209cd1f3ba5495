// The methods of numbers. Like its neighbours, this file is read by the front end and not by rustc.
// `_` stands for any type, and each call has types of its own. A branch whose condition is a false
// constant is not looked at, and a `while` loop is always unrolled. `lower/intrinsics.rs` has what
// cannot be written here.

enum Ordering { Less, Equal, Greater }

mod Ordering {
    fn is_lt(order: _) -> bool { order == Ordering::Less }
    fn is_le(order: _) -> bool { order != Ordering::Greater }
    fn is_gt(order: _) -> bool { order == Ordering::Greater }
    fn is_ge(order: _) -> bool { order != Ordering::Less }
    fn is_eq(order: _) -> bool { order == Ordering::Equal }
    fn is_ne(order: _) -> bool { order != Ordering::Equal }
    fn then(order: _, other: _) -> _ { if order.is_eq() { other } else { order } }
    fn reverse(order: _) -> _ { Ordering::Equal.cmp(&order) }
}

mod any {
    fn clone(value: _) -> _ { value }
    fn to_owned(value: _) -> _ { value }
    fn eq(a: _, b: _) -> bool { a == b }
    fn ne(a: _, b: _) -> bool { a != b }
    fn min(a: _, b: _) -> _ { intrinsic::least(if b < a { b } else { a }, a, b) }
    fn max(a: _, b: _) -> _ { if b < a { a } else { b } }
    fn cmp(a: _, b: _) -> _ {
        if a < b { Ordering::Less } else if a == b { Ordering::Equal } else { Ordering::Greater }
    }
    fn partial_cmp(a: _, b: _) -> _ { if a <= b || b < a { Some(any::cmp(a, b)) } else { None } }
    fn clamp(value: _, least: _, most: _) -> _ {
        if !(least <= most) { intrinsic::panic("clamped to a range that is upside down") }
        intrinsic::least(if value < least { least } else if most < value { most } else { value }, most, most)
    }
}

mod mem {
    fn swap(a: &mut _, b: &mut _) { (*a, *b) = (*b, *a); }
    fn replace(place: &mut _, new: _) -> _ { let old = *place; *place = new; old }
}

mod cmp {
    fn min(a: _, b: _) -> _ { any::min(a, b) }
    fn max(a: _, b: _) -> _ { any::max(a, b) }
}

mod boolean {
    fn then_some(holds: bool, value: _) -> _ { if holds { Some(value) } else { None } }
    fn then(holds: bool, make: _) -> _ { if holds { Some(make()) } else { None } }
    fn into(holds: bool) -> _ { intrinsic::cast(holds, intrinsic::zero()) }
}

mod integer {
    fn into(x: _) -> _ { intrinsic::cast(x, intrinsic::zero()) }
    fn try_into(x: _) -> _ { hidden::converted(x, intrinsic::zero()) }

    fn wrapping_add(a: _, b: _) -> _ { a + b }
    fn wrapping_sub(a: _, b: _) -> _ { a - b }
    fn wrapping_mul(a: _, b: _) -> _ { a * b }
    fn wrapping_neg(x: _) -> _ { 0 - x }
    fn wrapping_abs(x: _) -> _ { x.abs() }
    fn wrapping_shl(x: _, places: u32) -> _ { x << places }
    fn wrapping_shr(x: _, places: u32) -> _ { x >> places }
    fn wrapping_pow(x: _, power: u32) -> _ { x.pow(power) }
    fn wrapping_add_signed(a: _, b: _) -> _ { a + intrinsic::cast(b, a) }
    fn wrapping_div(a: _, b: _) -> _ { if hidden::overflows(a, b) { a } else { a / b } }
    fn wrapping_rem(a: _, b: _) -> _ { if hidden::overflows(a, b) { 0 } else { a % b } }

    fn overflowing_add(a: _, b: _) -> _ {
        let sum = a + b;
        if intrinsic::is_signed(a) { return (sum, (a ^ sum) & (b ^ sum) < 0) }
        if intrinsic::bits(a) == 128 { return (sum, sum < a) }
        let whole = a as u128 + b as u128;
        (intrinsic::cast(whole, a), whole >> intrinsic::bits(a) != 0)
    }
    fn overflowing_sub(a: _, b: _) -> _ {
        let difference = a - b;
        (difference, if intrinsic::is_signed(a) { (a ^ b) & (a ^ difference) < 0 } else { a < b })
    }
    fn overflowing_mul(a: _, b: _) -> _ {
        let whole = intrinsic::doubled(a) * intrinsic::doubled(intrinsic::like(b, a));
        let product = intrinsic::cast(whole, a);
        (product, intrinsic::doubled(product) != whole)
    }
    fn checked_add(a: _, b: _) -> _ { hidden::checked(a.overflowing_add(b)) }
    fn checked_sub(a: _, b: _) -> _ { hidden::checked(a.overflowing_sub(b)) }
    fn checked_mul(a: _, b: _) -> _ { hidden::checked(a.overflowing_mul(b)) }
    fn checked_div(a: _, b: _) -> _ { if b == 0 || hidden::overflows(a, b) { None } else { Some(a / b) } }
    fn checked_rem(a: _, b: _) -> _ { if b == 0 || hidden::overflows(a, b) { None } else { Some(a % b) } }
    fn saturating_add(a: _, b: _) -> _ { hidden::saturated(a.overflowing_add(b), a < 0) }
    fn saturating_sub(a: _, b: _) -> _ {
        hidden::saturated(a.overflowing_sub(b), a < 0 || !intrinsic::is_signed(a))
    }
    fn saturating_mul(a: _, b: _) -> _ { hidden::saturated(a.overflowing_mul(b), (a < 0) != (b < 0)) }
    fn saturating_neg(x: _) -> _ { intrinsic::like(0, x).saturating_sub(x) }
    fn saturating_abs(x: _) -> _ { if x < 0 { x.saturating_neg() } else { x } }

    fn abs(x: _) -> _ { if x < 0 { 0 - x } else { x } }
    fn unsigned_abs(x: _) -> _ { intrinsic::unsigned(x.abs()) }
    fn abs_diff(a: _, b: _) -> _ {
        if intrinsic::is_signed(a) || intrinsic::bits(a) == 128 {
            let is_less = a < b;
            let larger = if is_less { b } else { a };
            intrinsic::unsigned(larger - if is_less { a } else { b })
        } else {
            intrinsic::distance(a, intrinsic::like(b, a))
        }
    }
    fn signum(x: _) -> _ { intrinsic::like(if x < 0 { -1 } else if x == 0 { 0 } else { 1 }, x) }
    fn is_negative(x: _) -> bool { x < 0 }
    fn is_positive(x: _) -> bool { x > 0 }
    fn cast_unsigned(x: _) -> _ { intrinsic::unsigned(x) }
    fn rem_euclid(a: _, b: _) -> _ {
        let remainder = a % b;
        intrinsic::least(if remainder < 0 { remainder + b.abs() } else { remainder }, b, b)
    }
    fn div_euclid(a: _, b: _) -> _ { if a % b < 0 { a / b - b.signum() } else { a / b } }
    fn div_ceil(a: _, b: _) -> _ { a / b + intrinsic::cast(a % b != 0, a) }
    fn is_multiple_of(a: _, b: _) -> bool { if b == 0 { a == 0 } else { a % b == 0 } }
    fn pow(x: _, power: u32) -> _ {
        let (mut product, mut square, mut rest) = (intrinsic::like(1, x), x, power);
        while rest != 0 {
            if rest & 1 == 1 { product *= square; }
            (square, rest) = (square * square, rest >> 1);
        }
        product
    }
    fn isqrt(x: _) -> _ {
        if x < 0 { intrinsic::panic("took the root of a negative number") }
        let (mut root, mut remainder, mut low) = (0u128, 0u128, intrinsic::bits(x));
        while low > 0 {
            low -= 2;
            let (grown, size) = (remainder << 2 | (x >> low) as u128 & 3, (intrinsic::bits(x) - low) / 2 + 2);
            let trial = grown - (root << 2 | 1);
            let fits = (trial >> size) & 1 == 0;
            remainder = if fits { trial } else { grown } & ((1 << (size - 1)) - 1);
            root = root << 1 | fits as u128;
        }
        intrinsic::cast(root, x)
    }
    fn ilog2(x: _) -> u32 {
        if x <= 0 { intrinsic::panic("took the logarithm of a number that is not positive") }
        (intrinsic::bits(x) - 1) & !x.leading_zeros()
    }

    fn leading_zeros(x: _) -> u32 { intrinsic::leading_zeros(x) }
    fn leading_ones(x: _) -> u32 { (!x).leading_zeros() }
    fn trailing_zeros(x: _) -> u32 { x.reverse_bits().leading_zeros() }
    fn trailing_ones(x: _) -> u32 { (!x).trailing_zeros() }
    fn count_zeros(x: _) -> u32 { (!x).count_ones() }
    fn count_ones(x: _) -> u32 {
        let (mut ones, mut low) = (0u32, 0u32);
        while low < intrinsic::bits(x) { (ones, low) = (ones + ((x >> low) & 1) as u32, low + 1); }
        ones
    }
    fn is_power_of_two(x: _) -> bool { x != 0 && x & (x - 1) == 0 }
    fn next_power_of_two(x: _) -> _ {
        if x <= 1 { 1 } else { (intrinsic::greatest(x) >> (x - 1).leading_zeros()) + 1 }
    }
    fn rotate_left(x: _, places: u32) -> _ { x << places | intrinsic::cast(intrinsic::unsigned(x) >> (0 - places), x) }
    fn rotate_right(x: _, places: u32) -> _ { x.rotate_left(0 - places) }
    fn reverse_bits(x: _) -> _ { hidden::reversed(x, 1) }
    fn swap_bytes(x: _) -> _ { hidden::reversed(x, 8) }
    fn to_le_bytes(x: _) -> _ { array::sized(intrinsic::bits(x) as usize / 8, |at| (x >> (8 * at)) as u8) }
    fn to_be_bytes(x: _) -> _ { x.swap_bytes().to_le_bytes() }
}

mod float {
    fn into(x: f32) -> f32 { x }
    fn to_bits(x: f32) -> u32 { intrinsic::retyped(x, 0u32) }
    fn from_bits(bits: u32) -> f32 { intrinsic::retyped(bits, 0f32) }
    fn abs(x: f32) -> f32 { f32::from_bits(x.to_bits() & 0x7fff_ffff) }
    fn copysign(x: f32, sign: f32) -> f32 { f32::from_bits(x.abs().to_bits() | sign.to_bits() & 1 << 31) }
    fn signum(x: f32) -> f32 { if x.is_nan() { f32::NAN } else { 1f32.copysign(x) } }
    fn is_nan(x: f32) -> bool { binary32::is_nan(x.to_bits()) }
    fn is_finite(x: f32) -> bool { (x.to_bits() >> 23) & 0xff != 0xff }
    fn is_infinite(x: f32) -> bool { binary32::is_infinite(x.to_bits()) }
    fn is_sign_negative(x: f32) -> bool { x.to_bits() >> 31 == 1 }
    fn is_sign_positive(x: f32) -> bool { x.to_bits() >> 31 == 0 }
    fn min(a: f32, b: f32) -> f32 { if b < a || a.is_nan() { b } else { a } }
    fn max(a: f32, b: f32) -> f32 { if a < b || a.is_nan() { b } else { a } }
    fn total_cmp(a: f32, b: f32) -> _ { binary32::rank(a.to_bits()).cmp(&binary32::rank(b.to_bits())) }
    fn sqrt(x: f32) -> f32 { f32::from_bits(binary32::square_root(x.to_bits())) }
    fn recip(x: f32) -> f32 { 1.0 / x }
    fn trunc(x: f32) -> f32 { f32::from_bits(binary32::whole(x.to_bits(), false)) }
    fn floor(x: f32) -> f32 { f32::from_bits(binary32::whole(x.to_bits(), x.is_sign_negative())) }
    fn ceil(x: f32) -> f32 { f32::from_bits(binary32::whole(x.to_bits(), x.is_sign_positive())) }
    fn round(x: f32) -> f32 { f32::from_bits(binary32::nearest(x.to_bits())) }
    fn round_ties_even(x: f32) -> f32 { f32::from_bits(binary32::nearest_even(x.to_bits())) }
    fn fract(x: f32) -> f32 { x - x.trunc() }
    fn powi(x: f32, power: i32) -> f32 {
        let (mut product, mut square, mut rest) = (None, x, intrinsic::constant(power).unsigned_abs());
        while rest != 0 {
            if rest & 1 == 1 { product = Some(product.map_or(square, |before| before * square)); }
            if rest > 1 { square *= square; }
            rest >>= 1;
        }
        if power < 0 { 1.0 / product.unwrap_or(1.0) } else { product.unwrap_or(1.0) }
    }
}

/// What operators and other methods are made of.
mod hidden {
    fn checked((value, overflows): _) -> _ { intrinsic::either(overflows, None, Some(value)) }
    fn saturated((value, overflows): _, is_low: bool) -> _ {
        let most = intrinsic::greatest(value);
        if overflows { if is_low { !most } else { most } } else { value }
    }
    fn overflows(a: _, b: _) -> bool { intrinsic::is_signed(a) && a == !intrinsic::greatest(a) && b == !0 }
    fn converted(x: _, kind: _) -> _ {
        let own = intrinsic::cast(x, kind);
        if intrinsic::cast(own, x) == x && (own < 0) == (x < 0) { Some(own) } else { None }
    }
    fn reversed(x: _, size: u32) -> _ {
        let (mut rest, mut turned, mut done) = (intrinsic::unsigned(x), 0, 0u32);
        while done < intrinsic::bits(x) {
            let part = rest & intrinsic::greatest(rest) >> (intrinsic::bits(x) - size);
            (turned, rest, done) = (turned | part << (intrinsic::bits(x) - size - done), rest >> size, done + size);
        }
        intrinsic::cast(turned, x)
    }
    fn from_bytes(bytes: _, kind: _, is_big_endian: bool) -> _ {
        let (mut whole, mut at) = (kind, 0usize);
        while at < bytes.len() {
            (whole, at) = (whole | intrinsic::cast(intrinsic::like(bytes[at], 0u8), kind) << (8 * at), at + 1);
        }
        if is_big_endian { whole.swap_bytes() } else { whole }
    }
    fn signed_quotient(a: _, b: _) -> _ {
        if hidden::overflows(a, b) { intrinsic::panic("overflowed in a division") }
        let quotient = intrinsic::cast(a.unsigned_abs() / b.unsigned_abs(), a);
        if (a < 0) != (b < 0) { 0 - quotient } else { quotient }
    }
    fn signed_remainder(a: _, b: _) -> _ {
        if hidden::overflows(a, b) { intrinsic::panic("overflowed in a division") }
        let remainder = intrinsic::cast(a.unsigned_abs() % b.unsigned_abs(), a);
        if a < 0 { 0 - remainder } else { remainder }
    }
    fn to_float(x: _) -> f32 {
        f32::from_bits(if intrinsic::bits(x) > 32 {
            binary32::from_u64(x < 0, x.unsigned_abs() as u64)
        } else {
            binary32::from_u32(x < 0, x.unsigned_abs() as u32)
        })
    }
    fn from_float(x: f32, kind: _) -> _ {
        intrinsic::cast(binary32::to_integer(x.to_bits(), intrinsic::bits(kind), intrinsic::is_signed(kind)), kind)
    }
}
