//! Units on the card, with what they achieve.

use olympus_ir::plan::Channel;

use super::problem::{Choice, Problem, TOLERANCE};
use super::room::Room;
use super::traffic;

/// Every search is judged by this one evaluation, so none can claim a rate that it does not reach.
#[derive(Clone, Debug)]
pub struct Answer {
    /// In order.
    pub units: Vec<Choice>,
    /// For each master of each unit.
    pub channels: Vec<Vec<Channel>>,
    /// Jobs a second, for each unit.
    pub unit_rates: Vec<f64>,
    /// Jobs a second, for each kernel.
    pub kernel_rates: Vec<f64>,
    pub area: f64,
}

impl Answer {
    /// Evaluates the units in `room`, which fit since they are in it.
    pub fn new(problem: &Problem, room: Room) -> Self {
        let mut units = room.units;
        units.sort_unstable();
        let channels = traffic::assign_channels(problem, &units, room.wires_left);
        let unit_rates = traffic::share_bandwidth(problem, &units, &channels);
        let mut kernel_rates = vec![0.0; problem.kernels.len()];
        units.iter().zip(&unit_rates).for_each(|(unit, rate)| kernel_rates[unit.kernel] += rate);
        let prices = problem.area_prices();
        let area = units.iter().map(|unit| prices.of(problem.candidate(unit))).sum();
        Self { units, channels, unit_rates, kernel_rates, area }
    }

    /// The same units, after some candidates of `problem` have turned out slower.
    pub fn at_rates_of(&self, problem: &Problem) -> Self {
        Self::new(problem, Room::holding(problem, self.units.iter().copied()).expect("they fitted"))
    }

    /// The rate of the slowest kernel.
    pub fn rate(&self) -> f64 {
        self.kernel_rates.iter().copied().fold(f64::MAX, f64::min)
    }

    /// The distinct candidates that `kernel` uses, in order.
    pub fn designs_of(&self, kernel: usize) -> Vec<usize> {
        let units = self.units.iter().filter(|unit| unit.kernel == kernel);
        let mut designs: Vec<usize> = units.map(|unit| unit.candidate).collect();
        designs.dedup();
        designs
    }

    /// What is left of a gain after the price of each design beyond a kernel's first.
    fn discount(&self, problem: &Problem) -> f64 {
        let extra_designs = (0..problem.kernels.len()).flat_map(|k| 1..self.designs_of(k).len());
        extra_designs.fold(1.0, |share, _| share * (1.0 - problem.design_price))
    }

    /// Whether this is faster than `other`, or as fast and smaller. Once fast enough, it is enough
    /// to be smaller.
    pub fn beats(&self, other: &Self, problem: &Problem) -> bool {
        let discount = self.discount(problem) / other.discount(problem);
        let is_smaller = |share: f64| self.area < share * other.area * (1.0 - TOLERANCE);
        match (problem.is_enough(self.rate()), problem.is_enough(other.rate())) {
            (true, true) => is_smaller(discount),
            (false, false) => {
                let gain = discount * self.rate() / other.rate() - 1.0;
                gain > TOLERANCE || (gain >= -TOLERANCE && is_smaller(1.0))
            }
            (is_enough, _) => is_enough,
        }
    }
}
