//! Whether a kernel's arrays stay in the card's memory, and its cores if they do.

use olympus_generated::{Generated, Hardware, Request, Setting};
use olympus_ir::Diagnostic;
use olympus_ir::text::grouped;
use olympus_schema::Context;

use crate::design::{self, Channel, Room, Tiled};
use crate::keys::{self, Keys};
use crate::program::{Program, Role};
use crate::{names, rtl};

/// Larger buffers gain little, and take the planner long.
const MOST_USUAL_BYTES: u64 = 1 << 20;
const WIDEST_WORD: u32 = 512;
/// The data of a BRAM18 and of an UltraRAM, without parity.
const BLOCK_BYTES: [u64; 2] = [2 << 10, 32 << 10];

/// What the tiles of `program` must suit, unless it is held on the chip.
pub fn room(program: &Program, keys: &Keys, setting: Option<Setting>) -> Option<Room> {
    let setting = setting?;
    let bytes = keys.tile_bytes.or_else(|| {
        let Setting { system, board, .. } = setting;
        let slrs = system.budgets(board).into_iter();
        let chip = slrs.map(|own| own.bram18 * BLOCK_BYTES[0] + own.uram * BLOCK_BYTES[1]).max()?;
        // A third is left for rounding up to blocks, and for the rest of the unit.
        let is_too_large = 3 * design::untiled_bytes(program, keys.format) > 2 * chip;
        is_too_large.then_some(MOST_USUAL_BYTES.min(chip / 4))
    })?;
    Some(Room { bytes, channel: channel(setting, keys.format.bits())? })
}

/// The board's fastest, for elements of so many `bits`.
fn channel(Setting { board, clock_mhz, .. }: Setting, bits: u32) -> Option<Channel> {
    let memory =
        board.memories.iter().max_by(|a, b| a.channel_gb_per_s.total_cmp(&b.channel_gb_per_s))?;
    let bytes = f64::from(bits) / 8.0;
    Some(Channel {
        most_lanes: (memory.port_bits.last()?.get().min(WIDEST_WORD) / bits).max(1).into(),
        elements_per_cycle: 1e3 * memory.channel_gb_per_s / clock_mhz / bytes,
        shortest_run: memory.efficient_burst_bytes.real() / bytes,
        round_trip: memory.read_latency_ns * clock_mhz / 1e3,
    })
}

pub fn generate(
    cx: &Context,
    &Request { entry, file, .. }: &Request,
    (program, ranges): (&Program, &[[f64; 2]]),
    keys: &Keys,
    room: Room,
) -> Option<Generated> {
    let (kernel, span) = (&entry.name.value, cx.span(&entry.name));
    if !keys.format.bits().is_power_of_two() {
        let bytes = grouped(design::untiled_bytes(program, keys.format));
        let message = format!("`{}` cannot be tiled through the card's memory", keys.format.name());
        let error = Diagnostic::error("does-not-fit", message);
        let error = error.at(&span, format!("its arrays have {bytes} bytes"));
        return cx.fail(error.help("use a `type` of 8, 16, 32 or 64 bits, or smaller jobs"));
    }
    let offers = design::tiled(program, keys.format, keys.multipliers, room);
    if let (Some(text), []) = (&entry.multipliers, &offers[..]) {
        let error = Diagnostic::error("too-large", "no tiled core has so few multipliers");
        return cx.fail(error.at(&cx.span(text), "").help("each step needs its own"));
    }
    keys::check_design(cx, entry, offers.first().map(|own| &own.design))?;

    let cores = offers.iter().map(|own| rtl::tiled_core(own, kernel, &file.name(), ranges));
    let hardware = Hardware::Cores(cores.collect());
    let mut generated = Generated::new(hardware, keys.settings());
    let Tiled { whole, .. } = &offers[0];
    let (names, mut between) = (names::of_arrays(whole), Vec::new());
    for array in whole.live_arrays() {
        let (own, name) = (&whole.arrays[array], &names[array]);
        let axes: Vec<usize> = own.shape.iter().map(|&size| size as usize).collect();
        generated.set_shape(name, if axes.is_empty() { &[1] } else { &axes });
        between.extend((own.role == Role::Temporary).then(|| format!("`{name}`")));
    }
    if !between.is_empty() {
        let message = format!("`{kernel}` has further outputs: {}", between.join(", "));
        let why = "it is tiled, and keeps the results of its steps in the card's memory";
        cx.report(Diagnostic::note("tiled", message).at(&span, why));
    }
    Some(generated)
}
