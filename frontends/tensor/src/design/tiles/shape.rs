//! The shape of a step's tiles.
//!
//! Only the indices of its result are cut. So each sum is whole in one tile, and is rounded as in any
//! other core.

use super::window::{Channel, Cut, Window};
use crate::program::{Boundary, Program, Step, product};

/// The terms in a cycle, as long as the arithmetic is not chosen.
const USUAL_LANES: u64 = 16;
/// Inner indices stay whole, if cutting them too would give more shapes than this.
const MOST_SHAPES: usize = 4096;

/// The distinct windows that `step` reads.
pub fn operands(program: &Program, step: &Step, cuts: &[Cut]) -> Vec<Window> {
    let mut windows = Vec::new();
    for (window, _) in step.body.reads().map(|read| Window::of(program, read, cuts)) {
        if !windows.contains(&window) {
            windows.push(window);
        }
    }
    windows
}

/// The extent of each index in the fastest tile whose buffers hold at most `elements`, or else in the
/// smallest.
pub fn extents(program: &Program, step: &Step, elements: u64, channel: Channel) -> Vec<u64> {
    let mut shapes = vec![step.extents.clone()];
    for index in (0..step.kept()).filter(|&own| can_cut(program, step, own)) {
        let smaller = step.extents[index].next_power_of_two().ilog2() as usize;
        if shapes.len() * (1 + smaller) > MOST_SHAPES {
            break;
        }
        let changed = |own: &[u64], bits: usize| {
            [&own[..index], &[1_u64 << bits], &own[index + 1..]].concat()
        };
        let cut = shapes.iter().flat_map(|own| (0..smaller).map(move |bits| changed(own, bits)));
        shapes.extend(cut.collect::<Vec<_>>());
    }
    let rank = |extents: &Vec<u64>| {
        let cuts = Cut::all(step, extents);
        let mut windows = operands(program, step, &cuts);
        windows.push(Window::of(program, &step.target, &cuts).0);
        let moving = windows
            .iter()
            .map(|own| own.cycles(&cuts, own.lanes(&cuts, channel.most_lanes), channel));
        let terms = cuts.iter().map(|cut| cut.count).product::<u64>() * product(extents);
        let size: u64 = windows.iter().map(Window::elements).sum();
        (size.max(elements), moving.sum::<f64>() as u64 + terms / USUAL_LANES, size)
    };
    shapes.into_iter().min_by_key(rank).expect("the whole step is one shape")
}

/// A window wraps round its array only once.
fn can_cut(program: &Program, step: &Step, index: usize) -> bool {
    let mut axes =
        step.body.reads().flat_map(|read| read.axes.iter().zip(&program.arrays[read.array].shape));
    !axes.any(|(axis, &size)| {
        axis.index == Some(index)
            && axis.boundary == Some(Boundary::Wrap)
            && step.extents[index] > size
    })
}
