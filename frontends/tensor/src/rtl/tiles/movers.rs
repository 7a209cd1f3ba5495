//! The steps that move a window between the card's memory and its buffer.

use olympus_ir::index_bits;
use olympus_netlist::{Expr, Instance, Parameter};

use super::masters::BASE;
use super::{Tiler, Turn};
use crate::design::{Cut, Pass, Reach, Window};
use crate::program::{Boundary, strides};
use crate::rtl::loops::all;

/// Of a position in `window`, in any tile. It may lie before the array, or beyond it.
pub fn place_bits(window: &Window, cuts: &[Cut]) -> u32 {
    let sizes: Vec<u64> = window.reaches.iter().map(|own| own.size).collect();
    let farthest = window.reaches.iter().zip(strides(&sizes)).map(|(reach, stride)| {
        let values = reach.start.index.map_or(0, |own| cuts[own].count * cuts[own].extent);
        (values + reach.size + reach.start.offset.unsigned_abs()).saturating_mul(stride)
    });
    index_bits(farthest.max().unwrap_or(1) + 1).min(55) + 1
}

impl Tiler<'_> {
    /// Gives a pulse once the buffer is full.
    pub(super) fn load(
        &mut self,
        step: usize,
        pass: &Pass,
        window: &Window,
        turns: &[Turn],
        start: &Expr,
    ) -> Expr {
        let (name, array) = (format!("s{}", step + 1), window.array);
        let mut bursts = self.bursts(&name, pass, window, turns, start);
        for (pin, signal) in
            [("valid", "ARVALID"), ("address", "ARADDR"), ("len", "ARLEN"), ("id", "ARID")]
        {
            let own = self.masters.driver(&mut self.builder.module, &name, array, signal);
            bursts = bursts.connect(pin, &own);
        }
        let [ready, valid, data, is_zero] =
            ["ARREADY", "RVALID", "RDATA", "RID"].map(|signal| self.masters.pin(array, signal));
        let busy = self.unread(&name, "busy");
        self.builder.module.instantiate(bursts.connect("ready", &ready).connect("busy", &busy));

        let has_zeros = window.reaches.iter().any(|own| own.start.boundary == Some(Boundary::Zero));
        let data = if has_zeros { is_zero.select(Expr::zeros(data.width()), data) } else { data };
        let word = self.builder.registered(format!("{name}_word_q"), data);
        let width = self.tiled.design.format.bits();
        let lanes = (0..word.width() / width).map(|lane| word.slice(lane * width, width));
        let mut loops = self.loops(step, start, &valid);
        self.write(&mut loops, &lanes.collect::<Vec<_>>())
    }

    /// Gives a pulse once the memory has all of the tile.
    pub(super) fn store(&mut self, step: usize, pass: &Pass, turns: &[Turn], start: &Expr) -> Expr {
        let (name, array) = (format!("s{}", step + 1), pass.store.array);
        let [room, done, has_bursts, burst_valid, burst_ready] =
            ["room", "done", "has_bursts", "burst_valid", "burst_ready"]
                .map(|own| self.builder.module.wire(format!("{name}_{own}"), 1));
        let mut loops = self.loops(step, start, &room);
        let word = Expr::concat(self.builder.read(&mut loops, &mut self.memories).remove(0));

        // What the first tile shares with the second is left to that, which may need the old values.
        let stage = &self.tiled.design.stages[step];
        let cuts = pass.cuts.iter().zip(turns).zip(&stage.unroll.factors).enumerate();
        let overlapping = cuts.filter(|(_, ((cut, _), _))| cut.first_step < cut.extent);
        let is_new = all(overlapping.map(|(index, ((cut, turn), lanes))| {
            !turn.is_first.clone() | loops.is_below(index, cut.first_step / lanes)
        }));
        let latency = stage.path.result().ready;
        let is_new = self.builder.module.define(format!("{name}_is_new"), is_new);
        let is_new = self.builder.delayed(&is_new, latency);
        let valid = self.builder.timed(&format!("{name}_has_word"), &loops.moves, latency, 1);
        self.builder.module.leave_unused(loops.finishes);

        let [address, len, awvalid, wvalid, wdata, wstrb, wlast] =
            ["AWADDR", "AWLEN", "AWVALID", "WVALID", "WDATA", "WSTRB", "WLAST"]
                .map(|signal| self.masters.driver(&mut self.builder.module, &name, array, signal));
        let id = self.unread(&name, "id");
        let bursts = (self.bursts(&name, pass, &pass.store, turns, start))
            .connect("busy", &has_bursts)
            .connect("valid", &burst_valid)
            .connect("ready", &burst_ready)
            .connect("address", &address)
            .connect("len", &len)
            .connect("id", &id);
        self.builder.module.instantiate(bursts);
        let writer = (self.block("tile_writer", &format!("{name}_writer")))
            .parameter("WIDTH", word.width())
            .parameter("UNDER_WAY", latency + 2)
            .connect("start", start)
            .connect("done", &done)
            .connect("has_bursts", &has_bursts)
            .connect("burst_valid", &burst_valid)
            .connect("burst_ready", &burst_ready)
            .connect("burst_len", &len)
            .connect("room", &room)
            .connect("in_valid", &valid)
            .connect("in_data", &word)
            .connect("in_is_new", &is_new)
            .connect("awvalid", &awvalid)
            .connect("awready", &self.masters.pin(array, "AWREADY"))
            .connect("wvalid", &wvalid)
            .connect("wready", &self.masters.pin(array, "WREADY"))
            .connect("wdata", &wdata)
            .connect("wstrb", &wstrb)
            .connect("wlast", &wlast)
            .connect("bvalid", &self.masters.pin(array, "BVALID"));
        self.builder.module.instantiate(writer);
        done
    }

    fn unread(&mut self, mover: &str, name: &str) -> Expr {
        let wire = self.builder.module.wire(format!("{mover}_{name}"), 1);
        self.builder.module.leave_unused(wire.clone());
        wire
    }

    /// Places the axes of `window`, and gives the block that asks for its runs, less its bursts.
    fn bursts(
        &mut self,
        name: &str,
        pass: &Pass,
        window: &Window,
        turns: &[Turn],
        start: &Expr,
    ) -> Instance {
        let (bits, lanes) = (place_bits(window, &pass.cuts), self.tiled.lanes[window.array]);
        let (strides, axes) =
            (strides(&self.tiled.whole.arrays[window.array].shape), window.placed_axes());
        let mut wire =
            |what: String, width| self.builder.module.wire(format!("{name}_{what}"), width);
        let next_run = wire("next_run".into(), 1);
        let wires = (0..axes).map(|axis| {
            [("is_last_row", 1), ("place", bits), ("is_zero", 1)]
                .map(|(what, width)| wire(format!("axis{axis}_{what}"), width))
        });
        let wires: Vec<[Expr; 3]> = wires.collect();
        let are_last = |from: usize| all(wires[from..].iter().map(|own| own[0].clone()));
        self.builder.module.leave_unused(next_run.clone());

        let (mut place, mut is_zero) = (Expr::zeros(bits), Expr::zeros(1));
        for (axis, [is_last_row, own_place, own_is_zero]) in wires.iter().enumerate() {
            let Reach { start, extent, size, .. } = window.reaches[axis];
            let cut = start.index.map_or(Cut::new(1, 1), |index| pass.cuts[index]);
            let steps = start.index.map_or([0, 0], |_| [cut.first_step, cut.extent]);
            let rows = if axis < window.walked_axes() { extent } else { 1 };
            let positions = [
                ("STRIDE", 1),
                ("END", size as i64),
                ("LAST_ROW", rows as i64 - 1),
                ("START", start.offset),
                ("FIRST_STEP", steps[0] as i64),
                ("STEP", steps[1] as i64),
            ];
            let block =
                self.block("tile_axis", &format!("{name}_axis{axis}")).parameter("BITS", bits);
            let block = positions.into_iter().fold(block, |block, (key, position)| {
                let words = (position * strides[axis] as i64 / lanes as i64) as u64;
                block.parameter_as(key, Parameter::Bits(Expr::literal(bits, words % (1 << bits))))
            });
            let boundary: u32 = match start.boundary {
                None => 0,
                Some(Boundary::Zero) => 1,
                Some(Boundary::Wrap) => 2,
                Some(Boundary::Clamp) => 3,
            };
            let turn = start.index.map_or(Turn::still(), |index| turns[index].clone());
            let block = (block.parameter("BOUNDARY", boundary))
                .connect("next_tile", &turn.advances)
                .connect("is_first_tile", &turn.is_first)
                .connect("is_last_tile", &turn.is_last)
                .connect("next_row", &(next_run.clone() & are_last(axis + 1)))
                .connect("is_last_row", is_last_row)
                .connect("outer_place", &place)
                .connect("outer_is_zero", &is_zero)
                .connect("place", own_place)
                .connect("is_zero", own_is_zero);
            self.builder.module.instantiate(block);
            (place, is_zero) = (own_place.clone(), own_is_zero.clone());
        }
        (self.block("tile_bursts", &format!("{name}_bursts")).parameter("BITS", bits))
            .parameter("WIDTH", lanes * u64::from(self.tiled.design.format.bits()))
            .parameter("RUN", window.run_elements() / lanes)
            .parameter("SETTLE", window.settling())
            .connect("start", start)
            .connect("base", &self.masters.pin(window.array, BASE))
            .connect("place", &place)
            .connect("is_zero", &is_zero)
            .connect("is_last_run", &are_last(0))
            .connect("next_run", &next_run)
    }
}
