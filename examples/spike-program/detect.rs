//! Passes the readings that stray from the average of their sensor's last 16.
//!
//! A reading has its sensor in bits 5:0, and its value in bits 31:16.

#[derive(Clone, Copy, Default)]
struct Sensor {
    window: [u16; 16],
    oldest: u8,
    is_full: bool,
    sum: u32,
}

impl Sensor {
    /// The average, once there are 16 values.
    fn add(&mut self, value: u16) -> Option<u16> {
        let oldest = self.oldest as usize;
        self.sum = self.sum + value as u32 - self.window[oldest] as u32;
        self.window[oldest] = value;
        self.is_full |= self.oldest == 15;
        self.oldest = (self.oldest + 1) % 16;
        self.is_full.then_some((self.sum / 16) as u16)
    }
}

/// `tolerance` is in 256ths of the average.
pub fn detect(readings: &[u64], tolerance: u16) -> Vec<u64> {
    let mut sensors = [Sensor::default(); 64];
    let mut spikes = Vec::new();
    for &reading in readings {
        let value = (reading >> 16) as u16;
        if let Some(average) = sensors[reading as usize % 64].add(value) {
            let distance = value.abs_diff(average) as u32;
            if 256 * distance > tolerance as u32 * average as u32 {
                spikes.push(reading);
            }
        }
    }
    spikes
}
