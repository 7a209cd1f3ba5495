//! Cores whose arrays stay in the card's memory.
//!
//! Each step of the program becomes a *pass* over tiles of its result. For a tile it loads the windows
//! that it reads, computes, and stores. Those are the steps of an ordinary design, in which a load or
//! a store is a copy between a buffer and an array that stands for the window.

mod shape;
mod window;

use std::ops::Range;

pub use self::window::{Channel, Cut, Reach, Window};
use super::search::Space;
use super::{Design, Unroll};
use crate::format::Format;
use crate::optimise::Fusion;
use crate::program::{Access, Expr, Program, Role, Step, product};

/// The most terms in a cycle of a pass, for each core that the planner is offered.
const OFFERED_LANES: [u64; 3] = [2, 16, 128];

/// What a tiled core has to suit.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// For all its buffers.
    pub bytes: u64,
    pub channel: Channel,
}

#[derive(Clone, Debug)]
pub struct Tiled {
    /// Its arrays are the first of `design` too.
    pub whole: Program,
    /// For each of those, the elements in a word of its master.
    pub lanes: Vec<u64>,
    /// For each of its steps.
    pub passes: Vec<Pass>,
    pub design: Design,
}

#[derive(Clone, Debug)]
pub struct Pass {
    /// For each index.
    pub cuts: Vec<Cut>,
    pub loads: Vec<Window>,
    pub store: Window,
    /// In the design: one for each load, the one that computes, and the store.
    pub steps: Range<usize>,
    channel: Channel,
}

impl Pass {
    pub fn tiles(&self) -> u64 {
        self.cuts.iter().map(|cut| cut.count).product()
    }

    pub fn computing_step(&self) -> usize {
        self.steps.end - 2
    }

    /// The loads and then the store, each after its step.
    pub fn movers(&self) -> impl Iterator<Item = (usize, &Window)> {
        self.steps.clone().zip(&self.loads).chain([(self.steps.end - 1, &self.store)])
    }

    fn moving_cycles(&self, lanes: &[u64]) -> u64 {
        let each =
            self.movers().map(|(_, own)| own.cycles(&self.cuts, lanes[own.array], self.channel));
        each.sum::<f64>() as u64
    }
}

impl Tiled {
    /// An estimate, since the core waits for the memory.
    pub fn cycles(&self) -> u64 {
        let of_pass = |pass: &Pass| {
            let stage = &self.design.stages[pass.computing_step()];
            let computing = stage.unroll.cycles + stage.path.result().ready;
            pass.moving_cycles(&self.lanes) + pass.tiles() * computing
        };
        self.passes.iter().map(of_pass).sum()
    }

    pub fn multiplications(&self) -> u64 {
        let of_pass =
            |pass: &Pass| pass.tiles() * self.design.multiplications_in(pass.computing_step());
        self.passes.iter().map(of_pass).sum()
    }
}

/// The bytes of all arrays of a core that is not tiled, if none shares RAM.
pub fn untiled_bytes(program: &Program, format: Format) -> u64 {
    let program = Space::fused(program, Fusion::Full);
    let arrays = program.listed_arrays().into_iter();
    let elements: u64 = arrays.map(|own| product(&program.arrays[own].shape)).sum();
    elements * u64::from(format.bits()) / 8
}

/// One core with at most `multipliers`, or else several, the smallest first.
pub fn tiled(
    program: &Program,
    format: Format,
    multipliers: Option<u64>,
    room: Room,
) -> Vec<Tiled> {
    let whole = Space::fused(program, Fusion::Full);
    let elements = 8 * room.bytes / u64::from(format.bits()) / whole.steps.len() as u64;
    let reserved = whole.arrays.iter().cloned().map(|mut array| {
        array.role = if array.role == Role::Temporary { array.role } else { Role::Constant };
        array
    });
    let mut tiles = Program { arrays: reserved.collect(), steps: Vec::new() };
    let names = crate::names::of_arrays(&whole);
    let passes = whole.steps.iter().map(|step| {
        let extents = shape::extents(&whole, step, elements, room.channel);
        add_pass(&mut tiles, (&whole, &names), step, extents, room.channel)
    });
    let passes: Vec<Pass> = passes.collect();

    // An output has the master of the input that it replaces.
    let mut lanes = vec![room.channel.most_lanes; whole.arrays.len()];
    for pass in &passes {
        for (_, window) in pass.movers() {
            let twins = lanes.iter_mut().zip(&names).filter(|own| *own.1 == names[window.array]);
            twins.for_each(|(lanes, _)| *lanes = window.lanes(&pass.cuts, *lanes));
        }
    }
    let space = Space::new(tiles, format);
    let multiplying = passes
        .iter()
        .map(Pass::computing_step)
        .filter(|&step| space.paths[step].multipliers(format, &space.choices[step][0]) > 0);
    let share = multipliers.map(|most| most / multiplying.count().max(1) as u64);
    let limits = if share.is_some() { &[u64::MAX] } else { &OFFERED_LANES[..] };
    let designs = limits.iter().filter_map(|&limit| {
        let allows = |step: usize, unroll: &Unroll| {
            unroll.lanes() <= limit
                && share.is_none_or(|most| space.paths[step].multipliers(format, unroll) <= most)
        };
        design(space.clone(), &passes, &lanes, allows)
    });
    let mut designs: Vec<Design> = designs.collect();
    designs.dedup_by_key(|own| own.stages.iter().map(|it| it.unroll.lanes()).sum::<u64>());
    let tiled = |design| Tiled {
        whole: whole.clone(),
        lanes: lanes.clone(),
        passes: passes.clone(),
        design,
    };
    designs.into_iter().map(tiled).collect()
}

/// Adds the steps for one tile of `step` to `tiles`.
fn add_pass(
    tiles: &mut Program,
    (whole, names): (&Program, &[String]),
    step: &Step,
    extents: Vec<u64>,
    channel: Channel,
) -> Pass {
    let (cuts, first) = (Cut::all(step, &extents), tiles.steps.len());
    let arrays_for = |tiles: &mut Program, window: &Window, role| {
        let (name, shape) = (&names[window.array], window.buffer_shape());
        let buffer = tiles.add(&format!("{name}_tile"), &shape, Role::Temporary, &step.span);
        (tiles.add(name, &shape, role, &step.span), buffer)
    };
    let loads = shape::operands(whole, step, &cuts);
    let buffers = loads.iter().map(|window| {
        let (far, buffer) = arrays_for(tiles, window, Role::Constant);
        tiles.steps.push(tiles.copy(far, buffer));
        buffer
    });
    let buffers: Vec<usize> = buffers.collect();
    let body = step.body.with_reads(|read| {
        let (window, axes) = Window::of(whole, &read, &cuts);
        let load = loads.iter().position(|own| *own == window).expect("one of the operands");
        Expr::Read(Access { array: buffers[load], axes })
    });
    let (store, axes) = Window::of(whole, &step.target, &cuts);
    let (far, buffer) = arrays_for(tiles, &store, Role::Output);
    let target = Access { array: buffer, axes };
    tiles.steps.push(Step { target, extents, body, span: step.span.clone() });
    tiles.steps.push(tiles.copy(buffer, far));
    Pass { cuts, loads, store, steps: first..tiles.steps.len(), channel }
}

/// Each pass computes for no longer than it moves data, as far as `allows` lets it.
fn design(
    mut space: Space,
    passes: &[Pass],
    lanes: &[u64],
    allows: impl Fn(usize, &Unroll) -> bool,
) -> Option<Design> {
    for pass in passes {
        for (step, window) in pass.movers() {
            let copy = &space.program.steps[step];
            let mut factors = vec![1; copy.extents.len()];
            factors.last_mut().into_iter().for_each(|last| *last = lanes[window.array]);
            space.choices[step] = vec![Unroll::new(copy, factors)];
        }
        let step = pass.computing_step();
        space.choices[step].retain(|own| allows(step, own));
        space.choices[step].first()?;
        let enough = space.enough(step, pass.moving_cycles(lanes) / pass.tiles()).lanes();
        space.choices[step].retain(|own| own.lanes() == enough);
    }
    let mut design = space.as_it_stands().filter(Design::is_within_limits)?;
    for step in passes.iter().flat_map(|pass| pass.steps.start..pass.computing_step()) {
        // Its words come from a register, and not from a RAM.
        let read = &mut design.stages[step].path.nodes[0];
        (read.enters, read.ready) = (1, 1);
    }
    Some(design)
}
