//! Drops the invalid readings, calibrates the rest, and codes each four into three packets, any
//! two of which are enough to restore them.

const INVALID: u32 = 1 << 31;
const CODE: [[u8; 2]; 3] = [[1, 0], [0, 1], [1, 2]];

pub fn protect(readings: &[u32], gain: u32) -> Vec<u64> {
    let valid: Vec<u32> = readings.iter().copied().filter(|r| r & INVALID == 0).collect();
    let calibrated = scale(&valid, gain);
    let mut packets = Vec::new();
    for four in calibrated.chunks_exact(4) {
        let symbol = |at: usize| (four[at] as u64 | (four[at + 1] as u64) << 32).to_le_bytes();
        packets.extend(encode([symbol(0), symbol(2)], CODE).map(u64::from_le_bytes));
    }
    packets
}

// These two have the names of kernels, which take their place. Only rustc runs their bodies.

/// On a whole stream, in blocks of 64. Zeros complete the last.
fn scale(x: &[u32], gain: u32) -> Vec<u32> {
    let mut y: Vec<u32> = x.iter().map(|x| x.wrapping_mul(gain)).collect();
    y.resize(y.len().next_multiple_of(64), 0);
    y
}

/// For one call.
fn encode(data: [[u8; 8]; 2], coefficients: [[u8; 2]; 3]) -> [[u8; 8]; 3] {
    let twice = |a: u8| (a << 1) ^ if a < 0x80 { 0 } else { 0x1d };
    let times = |a: u8, b: u8| (0..8).rev().fold(0, |sum, bit| twice(sum) ^ (a * (b >> bit & 1)));
    coefficients.map(|[a, b]| std::array::from_fn(|i| times(data[0][i], a) ^ times(data[1][i], b)))
}
