// IEEE 754 single precision on the bits of its numbers, with subnormal ones, rounding to nearest
// even. A NaN comes out as on x86. This file is plain Rust, and is tested against the processor.

const SIGN: u32 = 1 << 31;
const INFINITY: u32 = 0xff << 23;
const QUIET: u32 = 1 << 22;
const INVALID: u32 = SIGN | INFINITY | QUIET;
const ONE: u32 = 127 << 23;

pub fn is_nan(x: u32) -> bool {
    (x >> 23) & 0xff == 0xff && x & 0x7f_ffff != 0
}

fn is_infinite(x: u32) -> bool {
    x & !SIGN == INFINITY
}

fn is_zero(x: u32) -> bool {
    x & !SIGN == 0
}

/// The biased exponent, which is 1 for a subnormal number, and the 24 bits of the significand.
fn split(x: u32) -> (u32, u32) {
    let field = (x >> 23) & 0xff;
    (field | (field == 0) as u32, ((field != 0) as u32) << 23 | x & 0x7f_ffff)
}

/// The same with the top bit set, and 32 added to the exponent.
fn normalised(x: u32) -> (u32, u32) {
    let (exponent, significand) = split(x);
    let zeros = (significand << 8 | 0xff).leading_zeros() & 31;
    ((exponent + 32 - zeros) & 0x1ff, (significand << zeros) & 0xff_ffff)
}

/// Shifts right, and sets the lowest bit if any is lost.
fn shifted(significand: u32, places: u32) -> u32 {
    let places = if places > 31 { 31 } else { places & 31 };
    let lost = significand & !(u32::MAX << places);
    significand >> places | (lost != 0) as u32
}

/// `significand` has three bits to round by. Its top bit, if set, adds one to `field`.
fn rounded(sign: u32, field: u32, significand: u32) -> u32 {
    let is_up = significand & 4 != 0 && significand & 0b1011 != 0;
    let magnitude = ((field & 0xff) << 23) + (significand >> 3) + is_up as u32;
    sign | if field >= 254 { INFINITY } else { magnitude & !SIGN }
}

/// `exponent` is the biased one plus 256, and `significand` has its bit 26 set.
fn packed(sign: u32, exponent: u32, significand: u32) -> u32 {
    let is_normal = exponent > 256;
    let places = if is_normal { 0 } else { (257 - exponent) & 0x1ff };
    let field = if is_normal { (exponent - 257) & 0x3ff } else { 0 };
    rounded(sign, field, shifted(significand, places))
}

/// The result where an operand is NaN, or the operation is invalid.
fn not_a_number(a: u32, b: u32) -> u32 {
    if is_nan(a) {
        a | QUIET
    } else if is_nan(b) {
        b | QUIET
    } else {
        INVALID
    }
}

pub fn add(a: u32, b: u32) -> u32 {
    let is_swapped = (a & !SIGN) < (b & !SIGN);
    let (large, small) = if is_swapped { (b, a) } else { (a, b) };
    let ((exponent, major), (lower, minor)) = (split(large), split(small));
    let aligned = shifted(minor << 3, (exponent - lower) & 0xff);
    let is_difference = (a ^ b) & SIGN != 0;
    let term = if is_difference { !aligned } else { aligned };
    let sum = (major << 4 | 1).wrapping_add(term << 1 | is_difference as u32) >> 1 & 0xfff_ffff;
    let zeros = (sum << 4 | 15).leading_zeros() & 31;
    let places = if exponent < zeros { exponent & 31 } else { zeros };
    let normal = (sum << places) & 0xfff_ffff;
    let finite = rounded(large & SIGN, (exponent - places) & 0xff, normal >> 1 | normal & 1);
    let is_invalid = is_nan(large) || (is_infinite(small) && is_difference);
    let special = if is_invalid { not_a_number(a, b) } else { large };
    let is_special = exponent == 0xff;
    if is_special || sum == 0 { if is_special { special } else { a & b & SIGN } } else { finite }
}

pub fn subtract(a: u32, b: u32) -> u32 {
    add(a, b ^ (!is_nan(b) as u32) << 31)
}

pub fn multiply(a: u32, b: u32) -> u32 {
    let ((left, x), (right, y), sign) = (split(a), split(b), (a ^ b) & SIGN);
    let product = x as u64 * y as u64;
    // If both are subnormal, the result is zero however far it is shifted.
    let zeros = ((product >> 16) as u32 | 1).leading_zeros() & 31;
    let normal = (product << zeros) & 0xffff_ffff_ffff;
    let significand = (normal >> 21) as u32 | (normal & 0x1f_ffff != 0) as u32;
    let finite = packed(sign, (left + right + 130 - zeros) & 0x3ff, significand);
    let (has_zero, is_special) = (is_zero(a) || is_zero(b), left == 0xff || right == 0xff);
    let is_invalid = is_nan(a) || is_nan(b) || has_zero;
    let special = if is_invalid { not_a_number(a, b) } else { sign | INFINITY };
    if is_special || has_zero { if is_special { special } else { sign } } else { finite }
}

pub fn divide(a: u32, b: u32) -> u32 {
    let ((left, mut remainder), (right, divisor)) = (normalised(a), normalised(b));
    let (sign, mut quotient, mut digits) = ((a ^ b) & SIGN, 0u32, 0);
    while digits < 28 {
        let trial = remainder.wrapping_sub(divisor) & 0x3ff_ffff;
        let fits = trial >> 25 == 0;
        remainder = (if fits { trial } else { remainder } & 0xff_ffff) << 1;
        quotient = quotient << 1 | fits as u32;
        digits += 1;
    }
    let is_long = quotient >> 27 != 0;
    let significand = if is_long { quotient >> 1 | quotient & 1 } else { quotient & 0x7ff_ffff };
    let exponent = (left + 382 + is_long as u32 - right) & 0x3ff;
    let finite = packed(sign, exponent, significand | (remainder != 0) as u32);
    let is_huge = is_infinite(a) || is_zero(b);
    let is_tiny = is_zero(a) || is_infinite(b);
    let is_invalid = is_nan(a) || is_nan(b) || (is_huge && is_tiny);
    let special =
        if is_invalid { not_a_number(a, b) } else { sign | if is_huge { INFINITY } else { 0 } };
    if is_invalid || is_huge || is_tiny { special } else { finite }
}

pub fn square_root(x: u32) -> u32 {
    let (exponent, significand) = normalised(x);
    let mut rest = if exponent & 1 == 1 { significand << 1 } else { significand << 2 };
    let (mut root, mut remainder, mut digits) = (0u32, 0u32, 0);
    while digits < 25 {
        let grown = remainder << 2 | rest >> 24;
        let trial = grown.wrapping_sub(root << 2 | 1) & 0x1fff_ffff;
        let fits = trial >> 28 == 0;
        remainder = if fits { trial } else { grown } & ((4 << digits) - 1);
        root = root << 1 | fits as u32;
        rest = (rest << 2) & 0x3ff_ffff;
        digits += 1;
    }
    let finite = rounded(0, (exponent + 93) >> 1, root << 2 | (remainder != 0) as u32);
    let is_kept = is_zero(x) || x == INFINITY;
    let special = if is_kept { x } else { not_a_number(x, x) };
    if is_kept || is_nan(x) || x & SIGN != 0 { special } else { finite }
}

pub fn equal(a: u32, b: u32) -> bool {
    (a == b && !is_nan(a)) || is_zero(a | b)
}

/// Orders all numbers as unsigned ones, with the NaNs outermost.
pub fn rank(x: u32) -> u32 {
    if x & SIGN != 0 { !x } else { x | SIGN }
}

pub fn less(a: u32, b: u32) -> bool {
    rank(a) < rank(b) && !is_nan(a) && !is_nan(b) && !is_zero(a | b)
}

pub fn from_u32(is_negative: bool, magnitude: u32) -> u32 {
    let zeros = (magnitude | 1).leading_zeros() & 31;
    let normal = magnitude << zeros;
    let significand = normal >> 5 | (normal & 31 != 0) as u32;
    let number = rounded((is_negative as u32) << 31, 157 - zeros, significand);
    if magnitude == 0 { 0 } else { number }
}

pub fn from_u64(is_negative: bool, magnitude: u64) -> u32 {
    let zeros = (magnitude | 1).leading_zeros() & 63;
    let normal = magnitude << zeros;
    let significand = (normal >> 37) as u32 | (normal << 27 != 0) as u32;
    let number = rounded((is_negative as u32) << 31, 189 - zeros, significand);
    if magnitude == 0 { 0 } else { number }
}

/// The integer of `bits` bits that `as` gives, in two's complement.
pub fn to_integer(x: u32, bits: u32, is_signed: bool) -> u64 {
    let ((exponent, significand), is_negative) = (split(x), x & SIGN != 0);
    let magnitude = (((significand as u128) << ((exponent + 1) & (bits - 1))) >> 23) as u64;
    let most = u64::MAX >> (64 - bits + is_signed as u32);
    if is_nan(x) || exponent < 127 || (is_negative && !is_signed) {
        0
    } else if exponent >= 127 + bits - is_signed as u32 {
        if is_negative && is_signed { !most } else { most }
    } else if is_negative && is_signed {
        magnitude.wrapping_neg()
    } else {
        magnitude
    }
}

/// Drops the fraction, after `nudge` has said what to add for its mask. A number below one becomes
/// one if `grows`.
fn integral(x: u32, grows: bool, nudge: impl Fn(u32) -> u32) -> u32 {
    let exponent = (x >> 23) & 0xff;
    let fraction = 0x7f_ffff >> ((exponent + 1) & 31);
    if exponent >= 150 {
        if is_nan(x) { x | QUIET } else { x }
    } else if exponent < 127 {
        x & SIGN | if grows { ONE } else { 0 }
    } else {
        (x + nudge(fraction)) & !fraction
    }
}

/// Towards zero, unless `is_outwards`.
pub fn whole(x: u32, is_outwards: bool) -> u32 {
    integral(x, is_outwards && !is_zero(x), |fraction| if is_outwards { fraction } else { 0 })
}

pub fn nearest(x: u32) -> u32 {
    integral(x, (x >> 23) & 0xff == 126, |fraction| fraction ^ fraction >> 1)
}

pub fn nearest_even(x: u32) -> u32 {
    let grows = x & !SIGN > 126 << 23;
    integral(x, grows, |fraction| (fraction >> 1) + (x & (fraction + 1) != 0) as u32)
}
