//! What a block takes on a target, and which of its targets to keep.

use std::collections::BTreeMap;

use olympus_ir::board::Board;
use olympus_scan::offload::{Classes, Prediction};

/// What it costs to start a run: XRT's published 84,000 launches a second, on a U250.
const LAUNCH_SECONDS: f64 = 1.0 / 84_000.0;
/// A tuner must bring the best single choice down to this share of its time.
const WORTH_TUNING: f64 = 0.9;

/// In seconds, for all calls of one test.
#[derive(Clone, Debug, Default)]
pub struct Times {
    pub calls: u64,
    pub cpu: f64,
    /// An FPGA's simulated kernel, and the estimate for its link and for starting its runs.
    pub kernel: f64,
    pub transfers: f64,
    /// All that is measured in the calls. That of an FPGA is the copies, and the calls that it left.
    pub host: f64,
    /// Measured: loading the target's libraries, and opening it.
    pub start: f64,
    pub is_simulated: bool,
    by_size: BTreeMap<u32, Class>,
}

/// The calls whose sizes have a product between two powers of two.
#[derive(Clone, Copy, Debug)]
struct Class {
    calls: u64,
    cpu: f64,
    offloaded: f64,
}

/// The targets to keep for a block.
#[derive(Clone, Debug)]
pub struct Choice {
    pub targets: Vec<String>,
    pub predictions: Option<Vec<Prediction>>,
    pub saving: f64,
}

impl Times {
    /// Adds one block's runs on the CPU and on a target. An `fpga` comes with its clock in MHz.
    pub fn add(&mut self, on_cpu: &Classes, on_target: &Classes, fpga: Option<(&Board, f64)>) {
        self.is_simulated |= fpga.is_some();
        self.cpu += on_cpu.values().map(|own| 1e-6 * own.microseconds as f64).sum::<f64>();
        for (class, own) in on_target {
            let (before, cpu) = (
                self.offloaded() - self.start,
                on_cpu.get(class).map_or(0.0, |own| 1e-6 * own.microseconds as f64),
            );
            self.calls += own.calls;
            self.host += 1e-6 * own.microseconds as f64;
            match fpga {
                Some((board, clock_mhz)) => {
                    let link = board.host_link.map_or(0.0, |link| {
                        own.bytes_up as f64 / link.upload_gb_per_s
                            + own.bytes_down as f64 / link.download_gb_per_s
                    });
                    self.kernel += 1e-6 * own.cycles as f64 / clock_mhz;
                    self.transfers += 1e-9 * link + LAUNCH_SECONDS * own.runs as f64;
                }
                None => self.start += 1e-6 * own.start_microseconds as f64,
            }
            self.by_size.insert(
                *class,
                Class { calls: own.calls, cpu, offloaded: self.offloaded() - self.start - before },
            );
        }
    }

    pub fn offloaded(&self) -> f64 {
        self.kernel + self.transfers + self.host + self.start
    }

    pub fn saving(&self) -> f64 {
        self.cpu - self.offloaded()
    }

    /// The line through the smallest and the largest calls.
    fn prediction(&self, seconds: fn(&Class) -> f64) -> Prediction {
        let point = |(class, own): (&u32, &Class)| {
            (1.5 * f64::from(*class).exp2(), seconds(own) / own.calls.max(1) as f64)
        };
        let (small, large) = (
            self.by_size.first_key_value().map_or((1.0, 0.0), point),
            self.by_size.last_key_value().map_or((1.0, 0.0), point),
        );
        let slope = if large.0 > small.0 {
            ((large.1 - small.1) / (large.0 - small.0)).max(0.0)
        } else {
            0.0
        };
        Prediction { seconds: (small.1 - slope * small.0).max(0.0), seconds_per_item: slope }
    }
}

/// The fastest of the targets that `agree`, or else those that win at some size, with a tuner.
pub fn choose(agree: &[(&str, &Times)]) -> Option<Choice> {
    let (name, best) = agree.iter().max_by(|a, b| a.1.saving().total_cmp(&b.1.saving()))?;
    let (mut winners, mut mixed) = (Vec::new(), 0.0);
    for (class, own) in &best.by_size {
        let each = agree
            .iter()
            .enumerate()
            .filter_map(|(at, (_, times))| Some((Some(at), times.by_size.get(class)?.offloaded)));
        let (winner, seconds) =
            each.fold((None, own.cpu), |least, one| if one.1 < least.1 { one } else { least });
        mixed += seconds;
        winners.push(winner);
    }
    // The winner of the largest calls comes first.
    let mut used: Vec<usize> = Vec::new();
    winners.iter().rev().flatten().for_each(|at| used.extend((!used.contains(at)).then_some(*at)));
    mixed += used.iter().map(|at| agree[*at].1.start).sum::<f64>();
    if winners.iter().all(|winner| *winner == winners[0])
        || mixed >= WORTH_TUNING * best.offloaded().min(best.cpu)
    {
        return Some(Choice {
            targets: vec![name.to_string()],
            predictions: None,
            saving: best.saving(),
        });
    }
    let targets = used.iter().map(|at| agree[*at].1.prediction(|own| own.offloaded));
    Some(Choice {
        targets: used.iter().map(|at| agree[*at].0.to_owned()).collect(),
        predictions: Some([best.prediction(|own| own.cpu)].into_iter().chain(targets).collect()),
        saving: best.cpu - mixed,
    })
}

#[cfg(test)]
mod tests {
    use olympus_scan::offload::Totals;

    use super::{Classes, Times, choose};

    /// The microseconds of a small and of a large call.
    fn times(on_target: [u64; 2], start_microseconds: u64) -> Times {
        let classes = |microseconds: [u64; 2], start_microseconds| -> Classes {
            let totals = |at: usize| Totals {
                calls: 1,
                microseconds: microseconds[at],
                start_microseconds,
                ..Totals::default()
            };
            [(4, totals(0)), (20, totals(1))].into()
        };
        let mut times = Times::default();
        times.add(&classes([100, 9000], 0), &classes(on_target, start_microseconds), None);
        times
    }

    #[test]
    fn the_fastest_target_is_kept_and_its_start_counts() {
        let (quick, slow_to_start) = (times([50, 2000], 0), times([60, 1000], 1000));
        let choice = choose(&[("a", &slow_to_start), ("b", &quick)]).unwrap();
        assert_eq!(
            (&choice.targets[..], choice.predictions.is_some()),
            (&["b".to_owned()][..], false)
        );
    }

    #[test]
    fn a_tuner_is_kept_where_the_winner_depends_on_the_size() {
        let choice = choose(&[("a", &times([3000, 1000], 0))]).unwrap();
        let [cpu, target] = choice.predictions.unwrap()[..] else { panic!("two variants") };
        assert!(cpu.seconds < target.seconds && cpu.seconds_per_item > target.seconds_per_item);
        assert!((choice.saving - 8e-3).abs() < 1e-9);
    }
}
