//! A partition for problems that are too large for the integer program.
//!
//! A pipeline's kernels are numbered along its flow, so runs of neighbours make good parts. Dynamic
//! programming finds the best cut into runs. Single moves then mend what runs cannot say, such as
//! pins, the enclave and branches.

use olympus_ir::plan::cluster::MOST_LINK_ENDS;
use olympus_ir::{Resource, Resources};

use super::partition::{LINK_PRICE, Partition, Problem};

/// Bounds the vertices and edges that moves look at, so that no clock decides the plan.
const WORK: usize = 4_000_000;
/// What a whole node's worth of excess costs, beside an overload of 1.
const EXCESS_PRICE: f64 = 1e9;

/// What one node has to bear.
#[derive(Clone, Copy, Default)]
struct Burden {
    /// By how much it breaks its limits, as shares of them.
    excess: f64,
    /// The load of its busier line, and what it adds to a line that all share.
    line: f64,
    shared: f64,
    /// The price of its links, and a little for being full, which evens out the parts.
    links: f64,
}

/// `is_here` tells the node's vertices, and `is_covered` those whose link to it the enclave protects.
fn burden(
    problem: &Problem,
    is_here: impl Fn(usize) -> bool,
    is_covered: impl Fn(usize) -> bool,
) -> Burden {
    let mut parts: Vec<Option<Resources>> = vec![None; problem.groups.len()];
    let mut count = 0;
    for (_, vertex) in problem.vertices.iter().enumerate().filter(|(at, _)| is_here(*at)) {
        *parts[vertex.group].get_or_insert(problem.groups[vertex.group]) += vertex.cost;
        count += 1;
    }
    let (mut own, mut lines, mut ends) = (Burden::default(), [0.0; 2], 0);
    for edge in problem.edges.iter().filter(|edge| is_here(edge.ends[0]) != is_here(edge.ends[1])) {
        let side = usize::from(is_here(edge.ends[1]));
        let is_covered = is_covered(edge.ends[1 - side]);
        let cipher = problem.cipher_cost * u64::from(edge.is_protected || is_covered);
        *parts[problem.vertices[edge.ends[0]].group].get_or_insert_default() +=
            problem.end_cost + cipher;
        lines[side] += edge.load[0];
        lines[1 - side] += edge.load[1];
        own.shared += edge.load[side];
        own.links += LINK_PRICE * (1.0 + edge.load[0]);
        own.excess += f64::from(edge.needs_enclave && !is_covered);
        ends += 1_usize;
    }
    let beyond = |cost: Resources, budget: &Resources| -> f64 {
        let share =
            |it: Resource| cost[it].saturating_sub(budget[it]) as f64 / budget[it].max(1) as f64;
        if cost.fits_in(budget) { 0.0 } else { Resource::ALL.map(share).iter().sum() }
    };
    let units = problem.pipelines.iter().filter_map(|&group| parts[group]);
    let is_badly_used = match problem.vertices.len() >= problem.enclave.len() {
        true => count == 0,
        false => count > 1,
    };
    let all: Resources = parts.iter().flatten().copied().sum();
    own.links += LINK_PRICE / 100.0 * (all.lut as f64 / problem.budget.lut.max(1) as f64).powi(2);
    own.excess += beyond(all, &problem.budget)
        + units.map(|cost| beyond(cost, &problem.slr_budget)).sum::<f64>()
        + ends.saturating_sub(MOST_LINK_ENDS) as f64
        + f64::from(is_badly_used);
    Burden { line: lines[0].max(lines[1]), ..own }
}

fn burden_of(problem: &Problem, nodes: &[usize], node: usize) -> Burden {
    burden(
        problem,
        |at| nodes[at] == node,
        |at| problem.enclave[node] || problem.enclave[nodes[at]],
    )
}

fn overload(problem: &Problem, burdens: &[Burden]) -> f64 {
    let shared = burdens.iter().map(|it| it.shared).sum::<f64>() * f64::from(problem.has_one_line);
    burdens.iter().map(|it| it.line).fold(shared.max(1.0), f64::max)
}

fn price(problem: &Problem, burdens: &[Burden]) -> f64 {
    overload(problem, burdens)
        + burdens.iter().map(|it| it.links + EXCESS_PRICE * it.excess).sum::<f64>()
}

/// The number of each vertex's run.
fn runs(problem: &Problem) -> Vec<usize> {
    let count = problem.vertices.len();
    let runs = problem.enclave.len().min(count);
    let longest = (4 * count.div_ceil(runs)).max(32);
    let of_run = |from: usize, to: usize| {
        let own = burden(problem, |at| (from..to).contains(&at), |_| false);
        // A high power makes a sum follow its greatest term.
        own.line.max(1.0).powi(4) + own.links + EXCESS_PRICE * own.excess
    };
    let prices: Vec<Vec<f64>> = (0..count)
        .map(|from| (from + 1..=count.min(from + longest)).map(|to| of_run(from, to)).collect())
        .collect();
    // By the number of runs and the vertices in them: the least price, and where the last begins.
    let mut best = vec![vec![(f64::INFINITY, 0); count + 1]; runs + 1];
    best[0][0].0 = 0.0;
    for run in 0..runs {
        for (from, own) in prices.iter().enumerate() {
            for (to, price) in (from + 1..).zip(own) {
                if best[run][from].0 + price < best[run + 1][to].0 {
                    best[run + 1][to] = (best[run][from].0 + price, from);
                }
            }
        }
    }
    let (mut numbers, mut to) = (vec![0; count], count);
    for run in (0..runs).rev() {
        let from = best[run + 1][to].1;
        numbers[from..to].fill(run);
        to = from;
    }
    numbers
}

fn swapped(nodes: &[usize], one: usize, other: usize) -> Vec<usize> {
    nodes
        .iter()
        .map(|&node| {
            if node == one {
                other
            } else if node == other {
                one
            } else {
                node
            }
        })
        .collect()
}

/// `None` if no partition was found.
pub fn solve(problem: &Problem) -> Option<Partition> {
    let (mut nodes, count) = (runs(problem), problem.enclave.len());
    let pins = || problem.vertices.iter().enumerate().filter_map(|(at, it)| Some((at, it.pin?)));
    pins().for_each(|(at, node)| nodes = swapped(&nodes, nodes[at], node));
    pins().for_each(|(at, node)| nodes[at] = node);

    let mut burdens: Vec<Burden> =
        (0..count).map(|node| burden_of(problem, &nodes, node)).collect();
    let mut tries = WORK / (problem.vertices.len() + problem.edges.len());
    let has_enclave = problem.enclave.contains(&true);
    loop {
        let before = price(problem, &burdens);
        for (vertex, to) in
            (0..nodes.len()).flat_map(|vertex| (0..count).map(move |to| (vertex, to)))
        {
            let from = nodes[vertex];
            let mut moved = nodes.clone();
            moved[vertex] = to;
            // Where nodes differ, a whole part may be better off on another.
            let is_first = has_enclave && !nodes[..vertex].contains(&from);
            for trial in [moved].into_iter().chain(is_first.then(|| swapped(&nodes, from, to))) {
                if from == to || tries == 0 || pins().any(|(at, node)| trial[at] != node) {
                    continue;
                }
                let mut changed = burdens.clone();
                for node in (0..count).filter(|&node| has_enclave || node == from || node == to) {
                    (changed[node], tries) =
                        (burden_of(problem, &trial, node), tries.saturating_sub(1));
                }
                if price(problem, &changed) < price(problem, &burdens) - 1e-9 {
                    (nodes, burdens) = (trial, changed);
                    break;
                }
            }
        }
        if price(problem, &burdens) >= before {
            let fits = burdens.iter().all(|burden| burden.excess == 0.0);
            return fits.then(|| Partition { overload: overload(problem, &burdens), nodes });
        }
    }
}
