//! Adds to a core's resources the memories in its sources that they clearly leave out.
//!
//! Synthesis trims memories, and builds small ones from LUTs. So one counts as left out only if its
//! bits would not fit even if everything that is declared held nothing else.

use olympus_ir::{Diagnostic, Resource, Resources};
use olympus_schema::{Context, KernelEntry};
use olympus_verilog::{Memory, Style};

/// Rows and bits of the blocks that `bram18` and `uram` count.
const BRAM18_SHAPES: [(u64, u64); 6] =
    [(512, 36), (1024, 18), (2048, 9), (4096, 4), (8192, 2), (16384, 1)];
const URAM_SHAPE: (u64, u64) = (4096, 72);
const BRAM18_BITS: u64 = 18 << 10;
const URAM_BITS: u64 = URAM_SHAPE.0 * URAM_SHAPE.1;
const LUT_BITS: u64 = 64;
/// A memory of no more rows or bits than this is taken to be among the core's logic.
const SMALL: (u64, u64) = (64, 4096);
/// Up to this, a tool may choose LUTs for a RAM of its own accord.
const MODEST_BITS: u64 = 2 * BRAM18_BITS;

fn bits(memory: &Memory) -> u64 {
    memory.height.saturating_mul(memory.width.into())
}

/// `declared`, which `kernel` gives or takes from a report, with what its `memories` need beyond it.
pub fn counted(
    cx: &Context,
    kernel: &KernelEntry,
    declared: Resources,
    memories: &[Memory],
) -> Resources {
    let is_large = |memory: &&Memory| memory.height > SMALL.0 && bits(memory) > SMALL.1;
    let mut memories: Vec<_> = memories.iter().filter(is_large).collect();
    memories.sort_by_key(|memory| std::cmp::Reverse(bits(memory)));
    let mut in_blocks = declared.bram18 * BRAM18_BITS + declared.uram * URAM_BITS;
    let mut in_fabric = declared.lut * LUT_BITS + declared.ff;
    // A tool that wrote a report knew of every memory, and may have put any in LUTs.
    let is_reported = kernel.has_report() && kernel.resources.bram18.is_none();
    let (mut added, mut left_out) = (Resources::default(), Vec::new());
    for memory in memories {
        let all = bits(memory).saturating_mul(memory.copies);
        let may_be_fabric = match memory.style {
            Style::Fabric | Style::Rom => true,
            Style::Ram => is_reported || bits(memory) <= MODEST_BITS,
            Style::Block | Style::Ultra => is_reported,
        };
        let take = |room: &mut u64| room.checked_sub(all).map(|rest| *room = rest).is_some();
        let is_held = match memory.style {
            Style::Fabric => take(&mut in_fabric) || take(&mut in_blocks),
            _ => take(&mut in_blocks) || may_be_fabric && take(&mut in_fabric),
        };
        if is_held {
            continue;
        }
        let (resource, each) = cost(memory);
        let (room, unit) = match resource {
            Resource::Lut => (&mut in_fabric, LUT_BITS),
            Resource::Uram => (&mut in_blocks, URAM_BITS),
            _ => (&mut in_blocks, BRAM18_BITS),
        };
        let beyond = each.saturating_mul(memory.copies).saturating_sub(std::mem::take(room) / unit);
        added[resource] = beyond.saturating_add(added[resource]).min(u32::MAX.into());
        left_out.push(memory);
    }
    let total = declared + added;
    if let Some(largest) = left_out.first() {
        let raised = Resource::ALL.into_iter().filter(|&resource| added[resource] > 0);
        let raised: Vec<_> =
            raised.map(|resource| format!("{resource}: {}", total[resource])).collect();
        let message = format!("`{}` holds more memory than its resources say", kernel.name.value);
        let Memory { name, span, width, height, copies, .. } = largest;
        let mut label = format!("`{name}` is {height} x {width} bits");
        label += &if *copies > 1 { format!(", {copies} times") } else { String::new() };
        label += &if left_out.len() > 1 {
            format!(", and {} more are left out", left_out.len() - 1)
        } else {
            String::new()
        };
        cx.report(
            Diagnostic::note("inner-ram", message)
                .at(span, label)
                .at(
                    &cx.span(&kernel.name),
                    format!("planned with an estimated `{}`", raised.join(", ")),
                )
                .help("put the figures of a synthesis run in `resources`, or name its `report`"),
        );
    }
    total
}

/// What one copy of `memory` takes at least.
fn cost(memory: &Memory) -> (Resource, u64) {
    let blocks = |(rows, width): (u64, u64)| {
        memory.height.div_ceil(rows).saturating_mul(u64::from(memory.width).div_ceil(width))
    };
    match memory.style {
        Style::Fabric => (Resource::Lut, blocks((LUT_BITS, 1))),
        Style::Ultra => (Resource::Uram, blocks(URAM_SHAPE)),
        _ => (Resource::Bram18, BRAM18_SHAPES.map(blocks).into_iter().min().unwrap_or_default()),
    }
}
