//! Whether the kernels can share the card at a rate, by putting a price on each of its limits.
//!
//! The limits are the five resources, the masters, and each memory's bandwidth. Their prices add up
//! to 1. If the kernels' cheapest [covers](Cover) cost more than that together, the rate is refuted,
//! however the prices were found. Otherwise a linear program finds the prices at which the covers
//! seen so far cost most, and the kernels choose again. That is column generation. An integer
//! program then picks one cover for each kernel, which gives an answer.

use microlp::{ComparisonOp, OptimizationDirection, SolveOptions};
use olympus_ir::{Resource, Resources};

use super::answer::Answer;
use super::cover::{Catalogue, Cover};
use super::problem::{Prices, Problem, TOLERANCE};
use super::room::Room;

/// Rates are told apart down to this share.
const PRECISION: f64 = 4e-3;
const MOST_PRICINGS: u32 = 10;
const MOST_NODES: u64 = 200;
/// A further design must leave this share of the scarcest resource free.
const DESIGN_COST: f64 = 0.03;
/// Nothing is free, so that a kernel takes no more than it needs.
const LEAST_PRICE: f64 = 1e-4;
/// The place of the masters among the limits, after the resources and before the memories.
const MASTERS: usize = Resource::ALL.len();

/// A faster answer than one of `rate`, if any is found, and a rate up to `bound` that none exceeds.
pub fn tighten(problem: &Problem, rate: f64, bound: f64) -> (Option<Answer>, f64) {
    let mut market = Market::new(problem, rate, bound);
    let mut unrefuted = rate;
    // A bound is often reached, and covers that are made for it serve at every lower rate.
    let mut next = bound;
    while market.bound > unrefuted * (1.0 + PRECISION) {
        if market.try_rate(next) {
            unrefuted = next.max(market.reached);
        }
        next = (unrefuted * market.bound).sqrt();
    }
    let mut unreached = unrefuted;
    while unreached > market.reached * (1.0 + PRECISION) {
        let next = (unreached * market.reached).sqrt();
        market.try_rate(next);
        unreached = if market.reached < next * (1.0 - TOLERANCE) { next } else { unreached };
    }
    let beyond = market.reached * (1.0 + TOLERANCE);
    if (unrefuted..market.bound).contains(&beyond) {
        market.try_rate(beyond);
    }
    (market.best, market.bound)
}

/// A cover of some kernel.
struct Column {
    kernel: usize,
    cover: Cover,
    /// It serves up to this rate.
    rate: f64,
    /// What it takes of each resource and of the masters.
    shares: Vec<f64>,
}

struct Market<'a> {
    problem: &'a Problem,
    catalogues: Vec<Catalogue<'a>>,
    columns: Vec<Column>,
    /// For the whole of each limit. The last that refuted a rate, since they may do so again.
    prices: Vec<f64>,
    best: Option<Answer>,
    reached: f64,
    bound: f64,
}

impl<'a> Market<'a> {
    fn new(problem: &'a Problem, reached: f64, bound: f64) -> Self {
        let catalogues = (0..problem.kernels.len()).map(|k| Catalogue::new(problem, k)).collect();
        let prices = vec![1.0; MASTERS + 1 + problem.memories.len()];
        Self { problem, catalogues, columns: Vec::new(), prices, best: None, reached, bound }
    }

    /// Lowers the bound to `rate`, or else looks for an answer there and returns true.
    fn try_rate(&mut self, rate: f64) -> bool {
        if self.refutes(rate) {
            self.bound = rate;
            return false;
        }
        if let Some(answer) = self.pick(rate).filter(|answer| answer.rate() > self.reached) {
            self.reached = answer.rate();
            self.best = Some(answer);
        }
        true
    }

    fn refutes(&mut self, rate: f64) -> bool {
        let mut prices = self.prices.clone();
        for _ in 0..MOST_PRICINGS {
            let known = self.columns.len();
            if self.least_cost(rate, &prices) > prices.iter().sum::<f64>() * (1.0 + TOLERANCE) {
                self.prices = prices;
                return true;
            }
            match self.dearest_prices(rate) {
                Some(next) if next != prices || self.columns.len() > known => prices = next,
                _ => break,
            }
        }
        false
    }

    /// What all kernels must pay for `rate`. Their covers become columns.
    fn least_cost(&mut self, rate: f64, of_limits: &[f64]) -> f64 {
        let (problem, total) = (self.problem, self.problem.total());
        let prices = Prices {
            resources: Resources::from_fn(|r| of_limits[r as usize] / total[r].max(1) as f64),
            master: of_limits[MASTERS] / f64::from(problem.masters),
        };
        let memories = of_limits[MASTERS + 1..].iter().zip(&problem.memories);
        let tolls: Vec<_> = memories.map(|(price, it)| price / it.total_bandwidth).collect();
        let mut cost = 0.0;
        for kernel in 0..problem.kernels.len() {
            let Some(quote) = self.catalogues[kernel].quote(rate, &prices, &tolls) else {
                return f64::INFINITY;
            };
            cost += quote.floor;
            quote.covers.into_iter().for_each(|cover| self.add(kernel, cover, rate));
        }
        cost
    }

    fn add(&mut self, kernel: usize, cover: Cover, rate: f64) {
        let is_same = |known: &&mut Column| known.kernel == kernel && known.cover == cover;
        if let Some(known) = self.columns.iter_mut().find(is_same) {
            known.rate = known.rate.max(rate);
            return;
        }
        let (problem, total) = (self.problem, self.problem.total());
        let units = cover.units.iter().map(|&unit| &problem.kernels[kernel].candidates[unit]);
        let cost: Resources = units.clone().map(|unit| unit.cost).sum();
        let masters: u32 = units.map(|unit| unit.masters()).sum();
        let mut shares = Resource::ALL.map(|r| cost[r] as f64 / total[r].max(1) as f64).to_vec();
        shares.push(f64::from(masters) / f64::from(problem.masters));
        self.columns.push(Column { kernel, cover, rate, shares });
    }

    /// The columns that serve at `rate`, each with its share of every limit.
    fn serving(&self, rate: f64) -> impl Iterator<Item = (&Column, Vec<f64>)> {
        self.columns.iter().filter(move |column| column.rate >= rate).map(move |column| {
            let memories = column.cover.bytes.iter().zip(&self.problem.memories);
            let loads = memories.map(|(bytes, memory)| rate * bytes / memory.total_bandwidth);
            (column, column.shares.iter().copied().chain(loads).collect())
        })
    }

    /// The prices at which the columns cost most, unless even those cannot refute `rate`.
    fn dearest_prices(&self, rate: f64) -> Option<Vec<f64>> {
        let mut program = microlp::Problem::new(OptimizationDirection::Maximize);
        let prices = Vec::from_iter(self.prices.iter().map(|_| program.add_var(0.0, (0.0, 1.0))));
        let paid = self.catalogues.iter().map(|_| program.add_var(1.0, (0.0, f64::INFINITY)));
        let paid: Vec<_> = paid.collect();
        program.add_constraint(prices.iter().map(|&price| (price, 1.0)), ComparisonOp::Eq, 1.0);
        for (column, shares) in self.serving(rate) {
            let terms = prices.iter().copied().zip(shares).chain([(paid[column.kernel], -1.0)]);
            program.add_constraint(terms, ComparisonOp::Ge, 0.0);
        }
        let solution = program.solve().ok()?.into_solution().ok()?;
        let found = prices.iter().map(|&price| solution.var_value(price).max(LEAST_PRICE));
        (solution.objective() > 1.0 + TOLERANCE).then(|| found.collect())
    }

    /// One column for each kernel, with few designs, and with room to spare for placing them.
    fn pick(&self, rate: f64) -> Option<Answer> {
        let mut program = microlp::Problem::new(OptimizationDirection::Minimize);
        let mut of_kernels = vec![Vec::new(); self.catalogues.len()];
        let mut of_limits = vec![Vec::new(); self.prices.len()];
        let mut columns = Vec::new();
        for (column, shares) in self.serving(rate) {
            let is_picked = program.add_binary_var(DESIGN_COST * column.cover.designs() as f64);
            of_kernels[column.kernel].push((is_picked, 1.0));
            of_limits.iter_mut().zip(shares).for_each(|(row, share)| row.push((is_picked, share)));
            columns.push((column, is_picked));
        }
        for row in of_kernels {
            program.add_constraint(row, ComparisonOp::Eq, 1.0);
        }
        let fullest = program.add_var(1.0, (0.0, 1.0));
        for (limit, mut row) in of_limits.into_iter().enumerate() {
            let is_resource = limit < MASTERS;
            row.extend(is_resource.then_some((fullest, -1.0)));
            program.add_constraint(row, ComparisonOp::Le, if is_resource { 0.0 } else { 1.0 });
        }
        let mut options = SolveOptions::default();
        options.node_limit = Some(MOST_NODES);
        let solution = program.solve_with(options).ok()?.into_solution().ok()?;
        columns.retain(|&(_, is_picked)| solution.var_value(is_picked) > 0.5);
        let units = columns.iter().flat_map(|(column, _)| {
            column.cover.units.iter().map(|&candidate| (column.kernel, candidate))
        });
        Some(Answer::new(self.problem, Room::spreading(self.problem, units.collect())?))
    }
}
