//! Which of the cores that the search finds are offered to the planner.

use super::Design;
use super::search::Space;
use crate::format::Format;
use crate::optimise::Fusion;
use crate::program::Program;

/// The planner gets the smallest core, and the best that is up to each of these larger, in LUTs.
const SIZES: [u64; 4] = [6_000, 25_000, 110_000, 300_000];
/// A larger core is offered only if it does this much more for its area.
const WORTH_OFFERING: f64 = 1.03;
/// Cores whose paces differ by less than this are equally fast.
const SAME_PACE: f64 = 1.005;
/// Twice the latency needs more buffers, and so counts as a pace that is 2 to this power as long.
const WEIGHT_OF_LATENCY: f64 = 0.1;

/// The fastest core with at most `multipliers`, or else cores of several sizes, the smallest first.
pub fn offers(program: &Program, format: Format, multipliers: Option<u64>) -> Vec<Design> {
    let space = |fusion| Space::of(program, format, fusion);
    let mut designs = space(Fusion::Full).side_by_side(multipliers);
    for fusion in [Fusion::Full, Fusion::Copies] {
        designs.extend(space(fusion).with_engine(fusion == Fusion::Copies).in_turns(multipliers));
    }
    let mut rated: Vec<(u64, Design)> = designs.into_iter().map(|own| (own.area(), own)).collect();
    rated.sort_by_key(|(area, _)| *area);
    if let Some(most) = multipliers {
        rated.retain(|(_, design)| design.multipliers() <= most);
        let cycles = |Design { schedule, .. }: &Design| {
            let calls = (schedule.latency + 1) as f64 / schedule.interval as f64;
            schedule.interval as f64 * calls.powf(WEIGHT_OF_LATENCY)
        };
        let best = rated.iter().map(|(_, design)| cycles(design)).fold(f64::MAX, f64::min);
        let is_fast = |design: &Design| cycles(design) <= SAME_PACE * best;
        return rated.into_iter().map(|(_, design)| design).find(is_fast).into_iter().collect();
    }
    let waste = |(area, design): &(u64, Design)| *area as f64 * design.pace() as f64;
    let mut offered: Vec<&(u64, Design)> = rated.first().into_iter().collect();
    let least = rated.first().map_or(0, |(area, _)| *area);
    for size in SIZES.map(|added| least + added) {
        let best =
            rated.iter().filter(|own| own.0 <= size).min_by(|a, b| waste(a).total_cmp(&waste(b)));
        offered.extend(
            best.filter(|own| WORTH_OFFERING * waste(own) < waste(offered[offered.len() - 1])),
        );
    }
    offered.into_iter().map(|(_, design)| design.clone()).collect()
}
