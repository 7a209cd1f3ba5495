//! Checks a plan against its problem. It shares no code with the search, and runs on every plan.

use std::collections::BTreeMap;
use std::ops::Range;

use olympus_ir::memory::{
    Access, BankPlan, Block, Compatibility, MemoryArray, Piece, RamKind, Tap, Tile,
};

type Verdict = Result<(), String>;

fn require(holds: bool, fault: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(fault()) }
}

fn overlap<T: PartialOrd>(a: &Range<T>, b: &Range<T>) -> bool {
    a.start < b.end && b.start < a.end
}

fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items.iter().enumerate().flat_map(|(place, a)| items[..place].iter().map(move |b| (a, b)))
}

/// Whether `plan` holds every bit, and lets no two accesses that can coincide meet.
pub fn validate(plan: &BankPlan) -> Verdict {
    let mut pieces: BTreeMap<(usize, usize, u32), Vec<&Piece>> = BTreeMap::new();
    for (number, block) in plan.blocks.iter().enumerate() {
        let in_block = |fault| format!("block {number}: {fault}");
        for tile in &block.tiles {
            let name = &plan.problem.arrays[tile.array].name;
            let of_tile = |fault| in_block(format!("`{name}` {fault}"));
            fits(plan, block, tile).and(is_wired(plan, block, tile)).map_err(of_tile)?;
            for piece in &tile.pieces {
                pieces.entry((tile.array, tile.replica, piece.bank)).or_default().push(piece);
            }
        }
        let compartment = |tile: &Tile| plan.problem.arrays[tile.array].compartment;
        let is_unmixed = pairs(&block.tiles).all(|(a, b)| compartment(a) == compartment(b));
        require(is_unmixed, || in_block("holds two compartments".into()))?;
        pairs(&block.tiles).try_for_each(|(a, b)| may_share(plan, a, b)).map_err(in_block)?;
    }
    for (number, (array, layout)) in plan.problem.arrays.iter().zip(&plan.layouts).enumerate() {
        let of_array = |fault| format!("`{}` {fault}", array.name);
        serves_every_port(plan, number).map_err(of_array)?;
        let banks = u64::from(layout.banks);
        for (replica, bank) in (0..layout.replicas.len())
            .flat_map(|replica| (0..banks.min(array.height)).map(move |bank| (replica, bank)))
        {
            let own = pieces.remove(&(number, replica, bank as u32)).unwrap_or_default();
            cover(own, array.height.div_ceil(banks), array.width).map_err(of_array)?;
        }
    }
    require(pieces.is_empty(), || "a block holds a bank that no array has".into())?;
    let only_block_ram = plan.blocks.iter().all(|block| block.shape.kind == RamKind::Block);
    let bram18: u64 = plan.blocks.iter().map(|block| block.shape.cost.bram18).sum();
    require(!only_block_ram || plan.lower_bound_bram18 <= bram18, || "the bound is too high".into())
}

/// Each bit of each of `rows` rows is in exactly one piece.
fn cover(mut pieces: Vec<&Piece>, rows: u64, width: u32) -> Verdict {
    pieces.sort_by_key(|piece| piece.rows.start);
    let mut next_rows = vec![0; width as usize];
    for piece in pieces {
        for bit in piece.bits.clone() {
            let next = next_rows.get_mut(bit as usize).filter(|next| **next == piece.rows.start);
            *next.ok_or(format!("has bit {bit} twice or not at all before {piece:?}"))? =
                piece.rows.end;
        }
    }
    require(next_rows.iter().all(|&next| next == rows), || "lacks some of its last rows".into())
}

/// Every reader sees the writes of every writer.
fn serves_every_port(plan: &BankPlan, number: usize) -> Verdict {
    let (array, replicas) = (&plan.problem.arrays[number], &plan.layouts[number].replicas);
    let ports = |wanted: fn(Access) -> bool| {
        (0..array.ports.len()).filter(move |&port| wanted(array.ports[port].access))
    };
    for reader in ports(Access::reads) {
        let own = || replicas.iter().filter(|replica| replica.readers.contains(&reader));
        let sees = |writer| own().filter(|replica| replica.writers.contains(&writer)).count() == 1;
        let sees_contents = array.initial.is_none() || own().next().is_some();
        require(ports(Access::writes).all(sees) && sees_contents, || {
            format!("does not show port {reader} all that it holds")
        })?;
    }
    Ok(())
}

/// The tile lies inside its block, and a write to one of its parts touches no other.
fn fits(plan: &BankPlan, block: &Block, tile: &Tile) -> Verdict {
    let (array, shape, span) = (&plan.problem.arrays[tile.array], &block.shape, tile.span());
    let inside = tile.block_rows().end <= shape.depth
        && (shape.any_width || tile.pieces.iter().all(|piece| piece.columns().end <= shape.width));
    require(inside, || "lies outside the block".into())?;
    let starts = tile.pieces.iter().map(|piece| piece.rows.start).chain([tile.block_row]);
    require(starts.into_iter().all(|row| row.is_multiple_of(span)), || "is not aligned".into())?;
    // A piece answers to every address of its span, so no later row may lie there.
    let rows = array.height.div_ceil(plan.layouts[tile.array].banks.into());
    let is_decoded = |piece: &Piece| piece.rows.end == rows.min(piece.rows.start + span);
    require(tile.pieces.iter().all(is_decoded), || "answers for rows that it lacks".into())?;
    require(shape.initialisable || array.initial.is_none(), || "loses its contents".into())?;
    let is_defined = shape.reads_old_data || shape.kind == RamKind::Macro;
    require(is_defined || !array.needs_old_data(), || {
        "is read while it is written, which the block leaves undefined".into()
    })?;

    let writers = || array.ports.iter().filter(|port| port.access.writes());
    let Some(lanes) = writers().map(|port| port.lanes).min() else {
        return require(
            pairs(&tile.pieces).all(|(a, b)| !overlap(&a.columns(), &b.columns())),
            || "has two pieces in one column".into(),
        );
    };
    let mask_bits = writers().find_map(|port| port.mask_bits).unwrap_or(u32::MAX);
    let byte = shape.byte.unwrap_or(u32::MAX);
    let bytes = |piece: &Piece| piece.column / byte..piece.columns().end.div_ceil(byte);
    let part = |piece: &Piece| (piece.bank / lanes, piece.rows.start, piece.bits.start / mask_bits);
    let has_one_mask_bit = |piece: &Piece| (piece.bits.end - 1) / mask_bits == part(piece).2;
    let are_apart = |(a, b): (&Piece, &Piece)| match part(a) == part(b) {
        true => !overlap(&a.columns(), &b.columns()),
        false => !overlap(&bytes(a), &bytes(b)),
    };
    require(tile.pieces.iter().all(has_one_mask_bit) && pairs(&tile.pieces).all(are_apart), || {
        "has parts under one write enable that are written separately".into()
    })
}

/// The tile has the taps of its replica, on ports that can serve them, and they never collide.
fn is_wired(plan: &BankPlan, block: &Block, tile: &Tile) -> Verdict {
    let (array, layout) = (&plan.problem.arrays[tile.array], &plan.layouts[tile.array]);
    let replica = layout.replicas.get(tile.replica).ok_or("has no such copy")?;
    let reaches = |port| tile.pieces.iter().any(|p| array.reaches(port, p.bank, layout.banks));
    for (ports, writes) in [(&replica.writers, true), (&replica.readers, false)] {
        for &port in ports.iter().filter(|&&port| reaches(port)) {
            let taps = tile.taps.iter().filter(|tap| (tap.port, tap.writes) == (port, writes));
            let rows_at_once = array.ports[port].lanes.div_ceil(layout.banks) as usize;
            require(taps.count() == rows_at_once, || format!("is not wired to port {port}"))?;
        }
    }
    let can_serve = |tap: &Tap| {
        let access = block.shape.ports.get(tap.block_port);
        access.is_some_and(|access| if tap.writes { access.writes() } else { access.reads() })
    };
    require(tile.taps.iter().all(can_serve), || "asks what the block's port cannot do".into())?;
    let one_bank = tile.pieces.iter().all(|piece| piece.bank == tile.pieces[0].bank);
    let banks = if one_bank { layout.banks } else { 1 };
    require(pairs(&tile.taps).all(|(a, b)| !collide(array, a, b, banks)), || {
        "has two accesses at once on one port".into()
    })
}

fn collide(array: &MemoryArray, a: &Tap, b: &Tap, banks: u32) -> bool {
    a.block_port == b.block_port && (a == b || array.can_collide(a.port, b.port, banks))
}

fn may_share(plan: &BankPlan, a: &Tile, b: &Tile) -> Verdict {
    let arrays = [a, b].map(|tile| &plan.problem.arrays[tile.array]);
    let both = |fault: &str| format!("`{}` and `{}` {fault}", arrays[0].name, arrays[1].name);
    let edge = plan.problem.graph.between(a.array, b.array).filter(|_| a.array != b.array);
    // Contents are needed from power-up, and for ever if nothing can write them again.
    let take_turns = edge == Some(Compatibility::Words)
        && arrays.iter().all(|array| array.is_written())
        && arrays.iter().any(|array| array.initial.is_none());
    if take_turns {
        return Ok(());
    }
    require(a.array != b.array, || both("are two tiles of one array"))?;
    require(!overlap(&a.block_rows(), &b.block_rows()), || both("are live in the same rows"))?;
    let never_coincide =
        |x: &Tap, y: &Tap| edge == Some(Compatibility::Ports) && x.writes == y.writes;
    let is_safe =
        |x| b.taps.iter().all(|y: &Tap| never_coincide(x, y) || x.block_port != y.block_port);
    require(a.taps.iter().all(is_safe), || both("can want one port at once"))
}
