//! Which of a layer's items each lane needs in each cycle.

use olympus_netlist::Expr;

use super::builder::{Builder, Flow, packed};
use crate::layers::{Classed, bits_for, distinct};

/// The words of a stream take turns among a few patterns of items.
#[derive(Debug)]
pub struct Turns<'a, T> {
    /// The pattern of the word that is passing, if there are several.
    pub turn: Option<Expr>,
    /// By lane, its item in each pattern; or one item, if that never changes.
    pub lanes: Vec<Vec<&'a T>>,
    /// By how much the words must be delayed to meet `turn`.
    pub latency: u32,
}

impl<'a, T> Turns<'a, T> {
    pub fn new(builder: &mut Builder, classed: &'a Classed<T>, flow: &Flow, lanes: usize) -> Self {
        let Classed { items, run, pattern } = classed;
        let (repeats, period) = match run.is_multiple_of(lanes) {
            true => (run / lanes, pattern.len()),
            false => (1, num_integer::lcm(run * pattern.len(), lanes) / lanes),
        };
        let item =
            |word: usize, lane| pattern[(word * repeats * lanes + lane) / run % pattern.len()];
        let (words, turns) = distinct(
            (0..period).map(|word| Vec::from_iter((0..lanes).map(|lane| item(word, lane)))),
        );
        let lanes = (0..lanes).map(|lane| {
            let is_fixed = words.iter().all(|word| word[lane] == words[0][lane]);
            let own = words.iter().take(if is_fixed { 1 } else { words.len() });
            own.map(|word| &items[word[lane] as usize]).collect()
        });
        let lanes = lanes.collect();
        if words.len() == 1 {
            return Self { turn: None, lanes, latency: 0 };
        }
        let mut step = flow.valid.clone();
        if repeats > 1 {
            step = builder.is_last("repeat", repeats, &step) & step;
        }
        let word = builder.count("word", period, &step);
        if words.len() == period {
            return Self { turn: Some(word), lanes, latency: 0 };
        }
        let bits = bits_for(words.len() as u64 - 1);
        let size = [bits as usize, period];
        let (turn, latency) =
            builder.rom("turn", Some(&word), size, |at| packed([turns[at].into()], bits));
        Self { turn: Some(turn), lanes, latency }
    }

    /// `turn`, if `lane` needs it.
    pub fn of(&self, lane: usize) -> Option<&Expr> {
        self.turn.as_ref().filter(|_| self.lanes[lane].len() > 1)
    }

    /// The `number` of the item of `lane`, and the cycles after `turn` in which it comes.
    pub fn look_up(
        &self,
        builder: &mut Builder,
        name: &str,
        lane: usize,
        bits: u32,
        number: impl Fn(&T) -> i128,
    ) -> (Expr, u32) {
        let items = &self.lanes[lane];
        let varies =
            builder.loading.is_some() || items.iter().any(|item| number(item) != number(items[0]));
        let (address, size) = (self.of(lane).filter(|_| varies), [bits as usize, items.len()]);
        builder
            .table(&format!("{name}{lane}"), address, size, |at| packed([number(items[at])], bits))
    }
}

/// `lanes`, each with the cycles that it has taken since `flow`, once the slowest is ready.
pub fn aligned(builder: &mut Builder, flow: &Flow, lanes: Vec<(Expr, u32)>) -> Flow {
    let slowest = lanes.iter().map(|(_, cycles)| *cycles).max().unwrap_or(0);
    let lanes =
        lanes.iter().map(|(lane, cycles)| builder.delayed("result", lane, slowest - cycles));
    let lanes = lanes.collect();
    builder.advance(flow, slowest, lanes)
}
