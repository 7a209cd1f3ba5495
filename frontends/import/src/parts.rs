//! Tells the parts of a partitioned array from arguments whose names merely end in numbers.

use std::collections::{BTreeMap, HashSet};

use olympus_hls::project::{RETURN, Split, SplitKind};
use olympus_hls::spec::{Access, CoreArgument};
use olympus_schema::marks::MARK;

use super::entry::{Entry, list};
use super::evidence::Evidence;
use super::facts::Facts;
use super::indices;

/// An argument as C has it.
pub struct Whole<'a> {
    pub name: String,
    /// At least one.
    pub parts: Vec<(&'a CoreArgument, Facts)>,
    /// The count of parts along each split dimension; empty if there is no partition.
    grid: Vec<u64>,
}

/// `x` and `[2, 0]` for `x_2_0` and `x_2_0_V`.
fn numbered(name: &str) -> (&str, Vec<u64>) {
    let (mut stem, mut numbers) = (name.strip_suffix("_V").unwrap_or(name), Vec::new());
    while let Some((before, Ok(number))) = stem.rsplit_once('_').map(|(a, b)| (a, b.parse::<u32>()))
    {
        numbers.insert(0, number.into());
        stem = before;
    }
    (stem, numbers)
}

/// Whether the argument is a single value, as far as the files tell.
pub fn is_value(argument: &CoreArgument, facts: &Facts) -> bool {
    match argument.access {
        Access::Handshake { can_repeat, .. } => {
            facts.depth.is_none() && !(can_repeat && facts.is_stream)
        }
        access => access == Access::Value,
    }
}

/// The wholes, in the order of their first parts.
pub fn gather<'a>(arguments: &'a [CoreArgument], evidence: &Evidence) -> Vec<Whole<'a>> {
    let facts: Vec<Facts> = arguments.iter().map(|argument| evidence.facts(argument)).collect();
    let mut families: BTreeMap<String, Vec<(usize, Vec<u64>)>> = BTreeMap::new();
    for (place, (argument, facts)) in arguments.iter().zip(&facts).enumerate() {
        let (stem, mut numbers) = numbered(&argument.name);
        // Numbers that the C name has too are no indices.
        let own = facts.c_name.as_ref().map_or(0, |name| numbered(name).1.len().min(numbers.len()));
        let stem =
            numbers.drain(..own).fold(stem.to_owned(), |stem, number| format!("{stem}_{number}"));
        // The numbers of a result are the fields of a struct, each of its own type.
        let can_be_part = matches!(argument.access, Access::Memory { .. })
            || is_value(argument, facts) && stem != RETURN;
        if !numbers.is_empty() && can_be_part {
            families.entry(stem).or_default().push((place, numbers));
        }
    }
    let mut names: HashSet<String> =
        arguments.iter().map(|argument| argument.name.clone()).collect();
    let (mut wholes, mut is_part) = (BTreeMap::new(), vec![false; arguments.len()]);
    for (stem, members) in families {
        let Some(grid) = grid(arguments, &members).filter(|_| !names.contains(&stem)) else {
            continue;
        };
        members.iter().for_each(|&(place, _)| is_part[place] = true);
        let parts = members.iter().map(|&(place, _)| (&arguments[place], facts[place].clone()));
        let name = short_name(&stem, &facts[members[0].0], &mut names);
        wholes.insert(members[0].0, Whole { name, parts: parts.collect(), grid });
    }
    for (place, (argument, facts)) in
        arguments.iter().zip(facts).enumerate().filter(|&(at, _)| !is_part[at])
    {
        let name = short_name(&argument.name, &facts, &mut names);
        wholes.insert(place, Whole { name, parts: vec![(argument, facts)], grid: Vec::new() });
    }
    wholes.into_values().collect()
}

/// The sizes of the grid that `members` fill, if they fill one and are alike.
fn grid(arguments: &[CoreArgument], members: &[(usize, Vec<u64>)]) -> Option<Vec<u64>> {
    let (first, rank) = (&arguments[members[0].0], members[0].1.len());
    let is_alike = |(place, numbers): &(usize, Vec<u64>)| {
        numbers.len() == rank && arguments[*place].width == first.width
    };
    if members.len() < 2 || !members.iter().all(is_alike) {
        return None;
    }
    let size = |axis: usize| members.iter().map(|(_, numbers)| numbers[axis] + 1).max();
    let sizes: Vec<u64> = (0..rank).filter_map(size).collect();
    (sizes.iter().copied().fold(1, u64::saturating_mul) == members.len() as u64).then_some(sizes)
}

/// `name` less what an HLS tool has added, if that leaves a name of its own.
fn short_name(name: &str, facts: &Facts, taken: &mut HashSet<String>) -> String {
    let typed = name.strip_suffix("_V_V").or(name.strip_suffix("_V")).unwrap_or(name);
    let reserved = typed.strip_suffix("_r").filter(|short| facts.c_name.as_deref() == Some(short));
    let short = reserved.unwrap_or(typed);
    if !short.is_empty() && taken.insert(short.to_owned()) {
        short.to_owned()
    } else {
        name.to_owned()
    }
}

impl Whole<'_> {
    pub fn is_partitioned(&self) -> bool {
        !self.grid.is_empty()
    }

    pub fn c_name(&self) -> &str {
        self.parts[0].1.c_name.as_ref().unwrap_or(&self.name)
    }

    /// The sizes of the C array, if the files tell.
    pub fn shape(&self) -> Option<Vec<u64>> {
        let rank = self.parts[0].1.indices.len();
        let size = |axis: usize| {
            self.parts.iter().filter_map(|(_, facts)| Some(facts.indices.get(axis)?.up + 1)).max()
        };
        let shape: Vec<u64> = (0..rank).filter_map(size).collect();
        (rank > 0 && Some(shape.iter().copied().fold(1, u64::saturating_mul)) == self.height())
            .then_some(shape)
    }

    pub fn height(&self) -> Option<u64> {
        let depth = |(part, facts): &(&CoreArgument, Facts)| match part.access {
            _ if is_value(part, facts) => Some(1),
            Access::InSlave { height } => Some(height),
            _ => facts.depth,
        };
        self.parts.iter().try_fold(0_u64, |sum, part| sum.checked_add(depth(part)?))
    }

    /// The splits that the files name, if they give the parts that the core has.
    fn known_splits(&self, evidence: &Evidence) -> Option<Vec<Split>> {
        let held: Vec<_> = self.parts.iter().map(|(_, facts)| &facts.indices[..]).collect();
        let splits = (indices::splits(&held).filter(|splits| !splits.is_empty()))
            .unwrap_or_else(|| evidence.splits(self.c_name()));
        let splits: Vec<Split> = match &splits[..] {
            [all @ Split { dimension: 0, .. }] => (1..=self.grid.len() as u64)
                .map(|dimension| Split { dimension, ..all.clone() })
                .collect(),
            _ => splits,
        };
        let fits = |(split, &parts): (&Split, &u64)| {
            split.dimension <= 16 && split.factor.is_none_or(|factor| factor == parts)
        };
        (splits.len() == self.grid.len() && splits.iter().zip(&self.grid).all(fits))
            .then_some(splits)
    }

    /// Adds the size and the `partition` of a partitioned array.
    pub fn describe_partition(&self, evidence: &Evidence, entry: &mut Entry) {
        let count = self.parts.len();
        let (splits, height) = (self.known_splits(evidence), self.height());
        if self.parts.iter().all(|(part, facts)| is_value(part, facts)) {
            entry.set("shape", list(&self.grid));
            let is_known = splits.is_some() || self.parts[0].1.c_name.is_some();
            entry.set(
                "partition",
                format!("{{kind: {}, dim: 0}}", if is_known { "complete" } else { MARK }),
            );
            if !is_known {
                entry.remark(format!(
                    "kind: complete, if these {count} ports are one array; else remove this entry"
                ));
            }
            return;
        }
        let is_even = self.parts.iter().all(|(_, facts)| facts.depth == self.parts[0].1.depth);
        // Even blocks of the outermost dimension are blocks of the flat array.
        let is_flat = matches!(splits.as_deref(), Some([Split { kind: SplitKind::Block | SplitKind::Complete, dimension: 1, .. }]) if is_even);
        let depths: Option<Vec<u64>> = self.parts.iter().map(|(_, facts)| facts.depth).collect();
        // Uneven ones are too, if only the last differs.
        let flat_block = depths.as_deref().and_then(|depths| {
            let is_outer = matches!(
                splits.as_deref(),
                Some([Split { kind: SplitKind::Block, dimension: 1, .. }])
            );
            let alike = depths.iter().filter(|&&depth| depth == depths[0]).count();
            (is_outer && alike == count - 1 && depths[count - 1] != depths[0]).then_some(depths[0])
        });
        let shape = self.shape();
        // The keys that an uneven split needs, where the files tell.
        let details = |split: &Split, parts: u64| {
            let axis = (split.dimension as usize).checked_sub(1)?;
            let (size, block) = match (&shape, flat_block) {
                (Some(shape), _) => {
                    let mut shares =
                        self.parts.iter().filter_map(|(_, facts)| facts.indices.get(axis));
                    (*shape.get(axis)?, shares.find(|share| share.low == 0)?.count())
                }
                (None, Some(block)) => (height?, block),
                (None, None) => {
                    return (axis > 0 && depths.is_some() && !is_even)
                        .then(|| ", padded: false".to_owned());
                }
            };
            let block_key = if split.kind == SplitKind::Block {
                format!(", block: {block}")
            } else {
                String::new()
            };
            (block * parts != size)
                .then(|| block_key + if axis > 0 { ", padded: false" } else { "" })
        };
        match (&shape, height) {
            (Some(shape), _) => entry.set("shape", list(shape)),
            (None, Some(height)) if is_flat => {
                entry.set("shape", list([count as u64, height / count as u64]))
            }
            (None, Some(height)) if flat_block.is_some() => entry.set("height", height),
            (None, _) => {
                let rank = splits.iter().flatten().map(|split| split.dimension as usize).max();
                entry.set("shape", list(vec![MARK; rank.unwrap_or(self.grid.len())]));
                let total =
                    height.map(|height| format!(", {height} elements in all")).unwrap_or_default();
                entry.remark(format!("shape: every dimension as in C{total}"));
            }
        }
        let partition =
            |(axis, parts): (usize, &u64)| match splits.as_ref().map(|splits| &splits[axis]) {
                Some(Split { kind: SplitKind::Complete, dimension, .. }) => {
                    format!("{{kind: complete, dim: {dimension}}}")
                }
                Some(split @ Split { kind, dimension, .. }) => {
                    let details = details(split, *parts).unwrap_or_default();
                    format!("{{kind: {kind}, dim: {dimension}, factor: {parts}{details}}}")
                }
                None => format!("{{kind: {MARK}, dim: {MARK}, factor: {parts}}}"),
            };
        match &self.grid.iter().enumerate().map(partition).collect::<Vec<_>>()[..] {
            [only] => entry.set("partition", only),
            several => entry.set("partition", list(several)),
        }
        if splits.is_none() {
            entry.remark(format!("kind, dim: as in the pragma (block, cyclic or complete), or list the {count} parts as arrays"));
        }
    }
}
