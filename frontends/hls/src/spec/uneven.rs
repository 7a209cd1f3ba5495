//! Partitions whose factor does not divide the size.
//!
//! HLS tools differ in two ways here: they round a block's size up or down, and they do or do not
//! pad the rows of a short part. Where the ports rule out all but one layout, that is taken.
//! Otherwise the system file must say which it is.

use olympus_ir::Diagnostic;
use olympus_ir::system::{Dimension, Layout, Split};
use olympus_schema::{Context, all};

use super::arrays::{Declared, Part};
use super::partition::{dimensions, partitions};

/// What the widths of the addresses tell.
struct Addresses<'a> {
    parts: &'a [Part<'a, 'a>],
    /// An HLS tool made them, so none is wider than its part needs.
    are_fitted: bool,
}

impl Addresses<'_> {
    /// Whether the core may reach the first `used` of `depth` words in each part.
    fn allow(&self, used: impl Fn(usize) -> u64, depth: impl Fn(usize) -> u64) -> bool {
        let mut parts = self.parts.iter().enumerate();
        parts
            .all(|(at, part)| part.reaches(used(at)) && (!self.are_fitted || part.suits(depth(at))))
    }
}

/// The layout of an array whose ports are known.
pub fn settle(cx: &Context, declared: &Declared, parts: &[Part], from_hls: bool) -> Option<Layout> {
    let addresses = Addresses { parts, are_fitted: from_hls };
    let layout = settle_blocks(cx, declared, &addresses)?;
    check_rows(cx, declared, &layout, &addresses)?;
    Some(layout)
}

fn error(cx: &Context, declared: &Declared, doubt: &str) -> Diagnostic {
    let name = &declared.entry.name;
    let message = format!("`{}` does not divide evenly, and {doubt}", name.value);
    Diagnostic::error("uneven-partition", message).at(&cx.span(name), "")
}

fn settle_blocks(cx: &Context, declared: &Declared, addresses: &Addresses) -> Option<Layout> {
    let down = &declared.layout;
    let (mut up, mut open) = (down.clone(), Vec::new());
    for partition in partitions(declared.entry).iter().filter(|own| own.block.is_none()) {
        for at in dimensions(cx, partition, down.dimensions.len())? {
            if let Dimension { size, split: Split::Block { parts, .. } } = down.dimensions[at]
                && !size.is_multiple_of(parts)
            {
                up.dimensions[at].split = Split::Block { parts, block: size.div_ceil(parts) };
                open.push((at + 1, size, parts));
            }
        }
    }
    let Some(&(dim, size, parts)) = open.first() else { return Some(up) };
    let fills_all = |size: u64, parts: u64| size.div_ceil(parts) * (parts - 1) < size;
    let up_is_layout = open.iter().all(|&(_, size, parts)| fills_all(size, parts));
    let allows = |layout: &Layout, addresses: &Addresses| {
        let height = |part| layout.height(part);
        addresses.allow(height, height)
    };
    let up_used = |part| if up_is_layout || part == 0 { up.height(part) } else { 1 };
    let may_be_up =
        addresses.allow(up_used, |_| up.height(0)) || up_is_layout && allows(&up, addresses);
    let loosely = Addresses { are_fitted: false, ..*addresses };
    let neither_fits = !allows(down, &loosely) && !loosely.allow(up_used, up_used);
    match (may_be_up, allows(down, addresses)) {
        (true, false) if up_is_layout => return Some(up),
        (false, true) => return Some(down.clone()),
        // The caller says that the array is too high.
        _ if neither_fits => return Some(down.clone()),
        _ => {}
    }
    let (long, short) = (size.div_ceil(parts), size / parts);
    let choice = |block: u64| {
        let last = size - block * (parts - 1);
        format!(
            "add `block: {block}` to the partition if each part has {block} indices, and the last {last}"
        )
    };
    let rounded_up = match fills_all(size, parts) {
        true => choice(long),
        false => format!(
            "if each part has room for {long}, write {} as the size, and let the host pad it",
            long * parts
        ),
    };
    let doubt = format!("its ports do not tell the size of the blocks in dimension {dim}");
    cx.fail(error(cx, declared, &doubt).help(rounded_up).help(choice(short)))
}

/// The most indices that any part has in `dimension`.
fn widest(dimension: Dimension) -> u64 {
    dimension.share(0).max(dimension.share(dimension.parts() - 1))
}

/// One more than the last address in `part`, were its rows as long as those of the widest part.
fn padded_end(layout: &Layout, part: usize) -> u64 {
    let strides = layout.places(part).scan(1, |stride, (dimension, place)| {
        let last = (dimension.share(place) - 1) * *stride;
        *stride *= widest(dimension);
        Some(last)
    });
    strides.sum::<u64>() + 1
}

fn check_rows(
    cx: &Context,
    declared: &Declared,
    layout: &Layout,
    addresses: &Addresses,
) -> Option<()> {
    let keys = partitions(declared.entry).iter().filter_map(|partition| partition.padded.as_ref());
    let stated = all(keys.map(|text| cx.flag(Some(text))))?.into_iter().max();
    let end = |part| padded_end(layout, part);
    if stated == Some(false) || (0..layout.parts()).all(|part| end(part) == layout.height(part)) {
        return Some(());
    }
    let depth = layout.dimensions.iter().copied().map(widest).product();
    if stated.is_none() && !addresses.allow(end, |_| depth) {
        return Some(());
    }
    let sizes = layout.dimensions.iter().enumerate().map(|(at, &own)| match at {
        0 => own.size.to_string(),
        _ => (widest(own) * own.parts()).to_string(),
    });
    let pad = format!(
        "if all parts have rows of one length, write `shape: [{}]`, and let the host pad the rows",
        Vec::from_iter(sizes).join(", ")
    );
    cx.fail(match stated {
        Some(_) => error(cx, declared, "padding must be part of its shape").help(pad),
        None => {
            error(cx, declared, "its ports do not tell whether the rows of short parts are padded")
                .help("add `padded: false` to the partition if each part's rows have no gaps")
                .help(pad)
        }
    })
}
