//! A tiled design as one module. Its passes run one after another, and so do the steps of a tile.

mod entry;
mod masters;
mod movers;

use olympus_generated::GeneratedCore;
use olympus_ir::index_bits;
use olympus_netlist::{Expr, Instance};

use self::masters::Masters;
use super::Builder;
use super::arithmetic::EngineWires;
use super::loops::{Loops, all};
use super::memories::Memory;
use crate::design::{Cut, Pass, Tiled};
use crate::program::{Program, Role, index_name};

/// Which tile an index is at.
#[derive(Clone)]
struct Turn {
    advances: Expr,
    is_first: Expr,
    is_last: Expr,
}

impl Turn {
    /// That of an index with one tile.
    fn still() -> Self {
        Self { advances: Expr::zeros(1), is_first: Expr::ones(1), is_last: Expr::ones(1) }
    }
}

/// The module under construction.
struct Tiler<'d> {
    tiled: &'d Tiled,
    builder: Builder<'d>,
    masters: Masters,
    memories: Vec<Memory>,
}

/// As [`super::core`].
pub fn tiled_core(tiled: &Tiled, kernel: &str, origin: &str, ranges: &[[f64; 2]]) -> GeneratedCore {
    let (design, far_names) = (&tiled.design, crate::names::of_arrays(&tiled.whole));
    let (header, names) =
        (entry::header(tiled, &far_names, origin), crate::names::of_arrays(&design.program));
    let mut builder = Builder::new(design, kernel, header, names);
    let pins = builder.handshake();
    let masters = Masters::declare(&mut builder.module, tiled, &far_names);
    let memories = builder.memories(buffers(tiled));

    builder.module.section("A call");
    let [taken, done] = ["taken", "done"].map(|name| builder.module.wire(name, 1));
    let busy = builder.flag("busy_q".into(), |busy| (taken.clone() | busy) & !done.clone());
    builder.module.assign(&taken, pins.start.clone() & !busy.clone());
    builder.module.assign(&pins.ready, done.clone());
    builder.module.assign(&pins.done, done.clone());
    builder.module.assign(&pins.idle, !busy & !pins.start);

    let mut tiler = Tiler { tiled, builder, masters, memories };
    let mut pulse = taken;
    for (number, (pass, step)) in (1..).zip(tiled.passes.iter().zip(&tiled.whole.steps)) {
        tiler.builder.module.section(format!("Pass {number}"));
        tiler.builder.module.comment(Program::spell(step, &far_names));
        pulse = tiler.pass(&format!("p{number}"), pass, pulse);
    }
    let Tiler { mut builder, masters, memories, .. } = tiler;
    builder.module.assign(&done, pulse);
    builder.drive_read_ports(&memories);
    masters.drive(&mut builder.module);
    let description = entry::describe(tiled, &far_names, &builder.names, ranges);
    let known_trips = entry::trips(tiled, &far_names);
    GeneratedCore { known_trips, ..GeneratedCore::of(&[builder.module], description) }
}

/// The arrays of the design that lie on the chip.
fn buffers(tiled: &Tiled) -> impl Iterator<Item = usize> {
    let program = &tiled.design.program;
    program.live_arrays().filter(|&own| program.arrays[own].role == Role::Temporary)
}

impl Tiler<'_> {
    /// The pulse with which the pass ends that `start` begins.
    fn pass(&mut self, name: &str, pass: &Pass, start: Expr) -> Expr {
        let stored = self.builder.module.wire(format!("{name}_stored"), 1);
        let turns = self.turns(name, &pass.cuts, &stored);
        let is_last = all(turns.iter().map(|own| own.is_last.clone()));
        let next = start | stored.clone() & !is_last.clone();
        let mut pulse = self.builder.flag(format!("{name}_begins_tile_q"), |_| next);
        for (step, window) in pass.steps.clone().zip(&pass.loads) {
            self.heading(step);
            let later = turns[window.moving_indices()..].iter();
            let has_moved = all(later.map(|own| own.is_first.clone()));
            let start = pulse.clone() & has_moved.clone();
            let start = self.builder.module.define(format!("s{}_starts", step + 1), start);
            let loaded = self.load(step, pass, window, &turns, &start);
            let next = loaded | pulse & !has_moved;
            pulse = self.builder.flag(format!("s{}_is_over_q", step + 1), |_| next);
        }

        let step = pass.computing_step();
        self.heading(step);
        let mut loops = self.loops(step, &pulse, &Expr::ones(1));
        let operands = self.builder.read(&mut loops, &mut self.memories);
        let results = self.builder.compute(&loops, &operands, &mut EngineWires::default());
        let computed = self.write(&mut loops, &results);

        self.heading(step + 1);
        let done = self.store(step + 1, pass, &turns, &computed);
        let done = self.builder.flag(format!("{name}_stored_q"), |_| done);
        self.builder.module.assign(&stored, done);
        self.builder.flag(format!("{name}_is_over_q"), |_| stored & is_last)
    }

    /// For each index. The last moves on at `step`.
    fn turns(&mut self, pass: &str, cuts: &[Cut], step: &Expr) -> Vec<Turn> {
        let (mut turns, mut advances) = (vec![Turn::still(); cuts.len()], step.clone());
        for (index, cut) in cuts.iter().enumerate().rev().filter(|(_, cut)| cut.count > 1) {
            let name = format!("{pass}_{}", index_name(index));
            let module = &mut self.builder.module;
            let tile = module.wire(format!("{name}_tile"), index_bits(cut.count));
            let is_last = module.wire(format!("{name}_is_last"), 1);
            let is_first = module.define(format!("{name}_is_first"), !tile.clone().any());
            let counter = (self.block("row_counter", &name).parameter("ROWS", cut.count))
                .connect("step", &advances)
                .connect("row", &tile)
                .connect("last", &is_last);
            self.builder.module.instantiate(counter);
            turns[index] = Turn { advances: advances.clone(), is_first, is_last: is_last.clone() };
            advances = advances & is_last;
        }
        turns
    }

    fn heading(&mut self, step: usize) {
        let own = &self.tiled.design.program.steps[step];
        let text = format!("Step {}: {}", step + 1, Program::spell(own, &self.builder.names));
        self.builder.module.comment(text);
    }

    fn block(&self, block: &str, name: &str) -> Instance {
        let instance = Instance::new(format!("olympus_{block}"), format!("u_{name}"));
        instance.connect("clk", &self.builder.clock).connect("rst", &self.builder.reset)
    }

    fn loops(&mut self, step: usize, start: &Expr, may_move: &Expr) -> Loops {
        Loops::new(&mut self.builder, step, [start, may_move, &Expr::zeros(1)])
    }

    /// Writes the step's `results`, and gives a pulse with the last of them.
    fn write(&mut self, loops: &mut Loops, results: &[Expr]) -> Expr {
        self.builder.write(loops, &self.memories, results);
        let ready = self.tiled.design.stages[loops.step].path.result().ready;
        self.builder.timed(&format!("{}_has_written", loops.prefix), &loops.finishes, ready, 1)
    }
}
