//! The `partition:` of an array, in the words of `#pragma HLS array_partition`.

use std::ops::Range;

use olympus_ir::Diagnostic;
use olympus_ir::system::{Layout, Split};
use olympus_schema::limits::{self, Limit};
use olympus_schema::{ArrayEntry, Context, PartitionEntry, Text};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Block,
    Cyclic,
    Complete,
}

const KINDS: [(&str, Kind); 3] =
    [("block", Kind::Block), ("cyclic", Kind::Cyclic), ("complete", Kind::Complete)];

fn refuse<T>(cx: &Context, at: &Text, message: &str, help: &str) -> Option<T> {
    cx.fail(Diagnostic::error("bad-partition", message).at(&cx.span(at), "").help(help))
}

pub fn partitions(entry: &ArrayEntry) -> &[PartitionEntry] {
    entry.partition.as_ref().map_or(&[], |list| &list.value.0)
}

/// The places, among `rank` dimensions, of those that `partition` splits.
pub fn dimensions(cx: &Context, partition: &PartitionEntry, rank: usize) -> Option<Range<usize>> {
    let limit = Limit { key: "dim", range: 0..=rank as u64 };
    Some(match partition.dim.as_ref().map_or(Some(1), |dim| cx.whole(dim, &limit))? {
        0 => 0..rank,
        dim => dim as usize - 1..dim as usize,
    })
}

/// Blocks that do not divide their dimension, and have no `block`, are left for `uneven` to settle.
pub fn layout(cx: &Context, entry: &ArrayEntry, shape: &[u64]) -> Option<Layout> {
    let mut layout = Layout::whole(shape);
    for partition in partitions(entry) {
        for dimension in &mut layout.dimensions[dimensions(cx, partition, shape.len())?] {
            if dimension.split != Split::Whole {
                let help = "give each dimension at most one partition";
                return refuse(cx, &partition.kind, "this dimension is already partitioned", help);
            }
            dimension.split = split(cx, partition, dimension.size)?;
        }
    }
    if layout.parts() as u64 > limits::PARTS {
        let message = format!("`{}` has more than {} parts", entry.name.value, limits::PARTS);
        return refuse(cx, &entry.name, &message, "partition it less in the core");
    }
    Some(layout)
}

fn split(cx: &Context, partition: &PartitionEntry, size: u64) -> Option<Split> {
    let kind = cx.choice(&partition.kind, &KINDS)?;
    if let Some(block) = partition.block.as_ref().filter(|_| kind != Kind::Block) {
        return refuse(cx, block, "only a `block` partition has a `block`", "remove it");
    }
    let parts = match (kind, &partition.factor) {
        (Kind::Complete, _) => size,
        (_, Some(factor)) => cx.whole(factor, &limits::FACTOR)?.min(size),
        (_, None) => {
            let help = "add `factor:` with the number of parts";
            return refuse(cx, &partition.kind, "this partition has no `factor`", help);
        }
    };
    if kind != Kind::Block || parts == 1 {
        return Some(Split::Cyclic { parts });
    }
    let largest = (size - 1) / (parts - 1);
    let block = match &partition.block {
        Some(block) => cx.whole(block, &Limit { key: "block", range: 1..=largest })?,
        None => size / parts,
    };
    Some(Split::Block { parts, block })
}
