//! Multiplexers. They choose by number, since a LUT takes four ways so, but only three one-hot.

use std::ops::BitOr;

use olympus_ir::index_bits;
use olympus_netlist::Expr;

use super::builder::Builder;

/// A value that a multiplexer passes while `select` is set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub select: Expr,
    pub value: Expr,
}

/// The value of whichever choice is selected, and anything when none is. At most one may be.
pub fn one_of(out: &mut Builder, name: &str, choices: &[Choice]) -> Option<Expr> {
    first_of(out, name, &[], choices)
}

/// As [`one_of`], but one of `urgent` may be selected as well, and then wins.
pub fn first_of(
    out: &mut Builder,
    name: &str,
    urgent: &[Choice],
    others: &[Choice],
) -> Option<Expr> {
    let mut ways: Vec<Expr> = Vec::new();
    for choice in others.iter().chain(urgent) {
        if !ways.contains(&choice.value) {
            ways.push(choice.value.clone());
        }
    }
    if ways.len() < 2 {
        return ways.pop();
    }
    let sum = |selects: Vec<&Choice>| selects.iter().map(|c| c.select.clone()).reduce(BitOr::bitor);
    let mut index_bit = |bit: u32| {
        let has_bit = |choice: &&Choice| {
            ways.iter().position(|way| *way == choice.value).is_some_and(|way| way >> bit & 1 == 1)
        };
        let (set, clear): (Vec<_>, Vec<_>) = urgent.iter().partition(has_bit);
        let calm: Vec<_> = others.iter().filter(has_bit).collect();
        let inputs = set.len() + calm.len() + if calm.is_empty() { 0 } else { clear.len() };
        let terms = match (sum(set), sum(calm), sum(clear)) {
            // This takes two levels. As a sum of products, Yosys repeats it in every bit's LUTs.
            (Some(set), Some(calm), Some(_)) if urgent.len() > 2 => {
                let is_urgent = sum(urgent.iter().collect()).expect("there are several");
                vec![is_urgent.select(set, calm)]
            }
            (set, Some(calm), Some(veto)) => set.into_iter().chain([calm & !veto]).collect(),
            (set, calm, _) => set.into_iter().chain(calm).collect(),
        };
        out.any(&format!("{name}_way{bit}"), terms, inputs as u32)
    };
    let index: Vec<Expr> = (0..index_bits(ways.len() as u64)).map(&mut index_bit).collect();
    Some(numbered(out, name, &index, &ways))
}

/// The one of `ways` whose number has the bits of `index`, the lowest first.
pub fn numbered(out: &mut Builder, name: &str, index: &[Expr], ways: &[Expr]) -> Expr {
    for bit in 0..ways[0].width() {
        out.spend_on_multiplexer(index, ways.iter().map(|way| way.bit(bit)).collect());
    }
    let (mut index, mut ways) = (index, ways.to_vec());
    while ways.len() > 4 {
        let part = |(number, ways)| one_lut(out, &format!("{name}_part{number}"), index, ways);
        ways = ways.chunks(4).enumerate().map(part).collect();
        index = &index[2..];
    }
    one_lut(out, name, index, &ways)
}

/// A multiplexer of up to four ways.
fn one_lut(out: &mut Builder, name: &str, index: &[Expr], ways: &[Expr]) -> Expr {
    fn tree(index: &[Expr], ways: &[Expr]) -> Expr {
        let Some(bit) = (ways.len() - 1).checked_ilog2() else { return ways[0].clone() };
        let (clear, set) = ways.split_at(1 << bit);
        index[bit as usize].clone().select(tree(index, set), tree(index, clear))
    }
    match ways {
        [only] => only.clone(),
        _ => out.wire(name, tree(index, ways), 0),
    }
}
