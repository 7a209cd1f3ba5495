//! The mean and the longest of 128 simulated drives, for each of a stream of routes.

const SEGMENTS: usize = 4;
const SAMPLES: u32 = 128;

/// A route is `SEGMENTS` lengths and speeds, 672 x 8 words of `profiles` for each, and a departure.
pub fn plan(
    lengths: &[u32],
    speeds: &[u16],
    profiles: &[u16],
    departures: &[u32],
) -> (Vec<u32>, Vec<u32>) {
    let times: Vec<u32> = departures.iter().map(|time| time % WEEK).collect();
    let seeds: Vec<u32> = departures.iter().map(|time| time >> 1).collect();
    let (mut means, mut longest) = (Vec::new(), Vec::new());
    let (mut sum, mut most, mut drives) = (0u64, 0, 0);
    for duration in drive(lengths, speeds, profiles, &times, &seeds) {
        (sum, most) = (sum + duration as u64, duration.max(most));
        drives = (drives + 1) % SAMPLES;
        if drives == 0 {
            means.push((sum / SAMPLES as u64) as u32);
            longest.push(most);
            (sum, most) = (0, 0);
        }
    }
    (means, longest)
}

const WEEK: u32 = 604_800_000;
const STEP: u64 = 10_000;

/// The kernel of this name takes its place. Only rustc runs the body.
fn drive(
    lengths: &[u32],
    speeds: &[u16],
    profiles: &[u16],
    departure: &[u32],
    seed: &[u32],
) -> Vec<u32> {
    let one = |route: usize, sample: u32| {
        let mut state = seed[route].wrapping_add(sample.wrapping_mul(0x1e37_79b9)) << 1 | 1;
        let (mut segment, mut driven, mut elapsed) = (route * SEGMENTS, 0, 0);
        while segment < (route + 1) * SEGMENTS && elapsed < WEEK {
            state ^= state << 13;
            state ^= state >> 17;
            state ^= state << 5;
            let draw = (state.wrapping_mul(0x2545_f491) >> 16) as u16;
            let quarter = ((departure[route] + elapsed) % WEEK / 900_000) as usize;
            let profile = &profiles[8 * (672 * segment + quarter)..];
            let level = profile[(0..3).find(|&at| profile[4 + at] > draw).unwrap_or(3)];
            let speed = ((speeds[segment] as u64 * level as u64) >> 15).max(1);
            let left = 1000 * lengths[segment] as u64 - driven;
            elapsed += left.div_ceil(speed).min(STEP) as u32;
            (segment, driven) = match speed * STEP >= left {
                true => (segment + 1, 0),
                false => (segment, driven + speed * STEP),
            };
        }
        elapsed
    };
    (0..seed.len()).flat_map(|route| (0..SAMPLES).map(move |sample| one(route, sample))).collect()
}
