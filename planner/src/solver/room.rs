//! What is left of the card as units are put on it.

use std::cmp::Reverse;

use olympus_ir::{Resource, Resources};

use super::problem::{Candidate, Choice, Prices, Problem, ROUNDING};

#[derive(Clone, Debug)]
pub struct Room<'a> {
    problem: &'a Problem,
    /// In each SLR.
    pub left: Vec<Resources>,
    pub masters_left: u32,
    /// At each boundary, if every master gets its nearest channel.
    pub wires_left: Vec<u64>,
    bandwidth_left: Vec<f64>,
    pub units: Vec<Choice>,
}

/// A rate that some more equal units of one kernel should reach.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    pub kernel: usize,
    pub rate: f64,
    /// Their number, if it is fixed.
    pub units: Option<u32>,
    /// How much faster than `rate` they must be, to make up for channels that are shared.
    pub headroom: f64,
}

impl<'a> Room<'a> {
    pub fn empty(problem: &'a Problem) -> Self {
        Self {
            problem,
            left: problem.budgets.clone(),
            masters_left: problem.masters,
            wires_left: vec![problem.crossing_wires; problem.budgets.len() - 1],
            bandwidth_left: problem.memories.iter().map(|memory| memory.total_bandwidth).collect(),
            units: Vec::new(),
        }
    }

    /// The card with `units` on it, if they fit.
    pub fn holding(problem: &'a Problem, units: impl IntoIterator<Item = Choice>) -> Option<Self> {
        let mut room = Self::empty(problem);
        units.into_iter().try_for_each(|unit| room.put(unit))?;
        Some(room)
    }

    /// The card with these kernels' candidates spread over its SLRs, if they fit largest first.
    pub fn spreading(problem: &'a Problem, mut units: Vec<(usize, usize)>) -> Option<Self> {
        let prices = problem.area_prices();
        units.sort_by_cached_key(|&(kernel, candidate)| {
            let demand = &problem.kernels[kernel];
            // Positive floats sort as their bits do.
            (demand.slr.is_none(), Reverse(prices.of(&demand.candidates[candidate]).to_bits()))
        });
        let mut room = Self::empty(problem);
        units.into_iter().try_for_each(|(kernel, candidate)| room.place(kernel, candidate))?;
        Some(room)
    }

    fn put(&mut self, unit: Choice) -> Option<()> {
        let candidate = self.problem.candidate(&unit);
        self.has_room(candidate, unit.slr).then_some(())?;
        self.masters_left = self.masters_left.checked_sub(candidate.masters())?;
        let crossed = self.problem.boundaries_crossed(candidate.memory, unit.slr);
        self.wires_left[crossed].iter_mut().for_each(|wires| *wires -= candidate.wires());
        let left = &mut self.left[unit.slr];
        *left = Resources::from_fn(|resource| left[resource] - candidate.cost[resource]);
        self.units.push(unit);
        Some(())
    }

    fn has_room(&self, candidate: &Candidate, slr: usize) -> bool {
        let crossed = &self.wires_left[self.problem.boundaries_crossed(candidate.memory, slr)];
        candidate.cost.fits_in(&self.left[slr]) && crossed.iter().all(|&w| w >= candidate.wires())
    }

    /// Puts a unit into the emptiest SLR that has room for it, since a full one is hard to route.
    pub fn place(&mut self, kernel: usize, candidate: usize) -> Option<()> {
        let demand = &self.problem.kernels[kernel];
        let unit = &demand.candidates[candidate];
        let open = self.problem.slrs_for(demand).filter(|&slr| self.has_room(unit, slr));
        let slr = open.min_by(|&a, &b| self.fullness(a).total_cmp(&self.fullness(b)))?;
        self.put(Choice { kernel, candidate, slr })
    }

    /// The share that is used of one resource of one SLR.
    pub fn share_used(&self, slr: usize, resource: Resource) -> f64 {
        let budget = self.problem.budgets[slr][resource];
        (budget - self.left[slr][resource]) as f64 / budget.max(1) as f64
    }

    fn fullness(&self, slr: usize) -> f64 {
        Resource::ALL.iter().map(|&resource| self.share_used(slr, resource)).fold(0.0, f64::max)
    }

    /// How many more units of `candidate` fit.
    pub fn capacity(&self, kernel: usize, candidate: &Candidate) -> u32 {
        let most = u64::from(self.masters_left / candidate.masters());
        let slrs = self.problem.slrs_for(&self.problem.kernels[kernel]);
        let mut wires_left = self.wires_left.clone();
        let copies = slrs.map(|slr| {
            let crossed = &mut wires_left[self.problem.boundaries_crossed(candidate.memory, slr)];
            let by_area = candidate.copies_in(&self.left[slr]).min(most);
            let copies =
                crossed.iter().map(|wires| wires / candidate.wires()).fold(by_area, u64::min);
            crossed.iter_mut().for_each(|wires| *wires -= copies * candidate.wires());
            copies
        });
        copies.sum::<u64>().min(most) as u32
    }

    /// The cheapest candidate that meets `need` and fits, and how many of it that takes.
    pub fn cheapest(&self, need: Need, prices: &Prices) -> Option<(usize, u32)> {
        let mut best = None;
        let mut best_price = f64::INFINITY;
        let left_in_all: Resources = self.left.iter().copied().sum();
        for (index, candidate) in self.problem.kernels[need.kernel].candidates.iter().enumerate() {
            let fewest = (need.rate * need.headroom / candidate.rate - ROUNDING).ceil() as u32;
            let count = need.units.unwrap_or(fewest.max(1));
            let price = f64::from(count) * prices.of(candidate);
            if count >= fewest
                && count <= self.masters_left
                && price < best_price
                && need.rate * candidate.bytes_per_job() <= self.bandwidth_left[candidate.memory]
                && (candidate.cost * count.into()).fits_in(&left_in_all)
                && count <= self.capacity(need.kernel, candidate)
            {
                (best, best_price) = (Some((index, count)), price);
            }
        }
        best
    }

    /// Adds the cheapest units that meet `need`.
    pub fn meet(&mut self, need: Need, prices: &Prices) -> Option<()> {
        let (index, count) = self.cheapest(need, prices)?;
        let candidate = &self.problem.kernels[need.kernel].candidates[index];
        self.bandwidth_left[candidate.memory] -= need.rate * candidate.bytes_per_job();
        (0..count).try_for_each(|_| self.place(need.kernel, index))
    }
}
