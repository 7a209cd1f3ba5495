//! Numbers that a run has shown, in terms of its knobs.

use super::observe::Knob;

/// Each holds places in the list of knobs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Formula {
    Constant(i64),
    Shifted(usize, i64),
    Power(usize),
    Half(usize),
    Twice(usize),
    /// `a + b - 1`, and `a - b + 1`
    Longer(usize, usize),
    Shorter(usize, usize),
}

impl Formula {
    /// Of the knobs `among`, the plainest first.
    pub fn all(among: &[usize]) -> Vec<Self> {
        let single: [fn(usize) -> Self; 6] = [
            |at| Self::Shifted(at, 0),
            Self::Power,
            Self::Half,
            Self::Twice,
            |at| Self::Shifted(at, 1),
            |at| Self::Shifted(at, -1),
        ];
        let mut found: Vec<Self> =
            single.iter().flat_map(|make| among.iter().map(|at| make(*at))).collect();
        for (&a, &b) in among.iter().flat_map(|a| among.iter().map(move |b| (a, b))) {
            found.extend((a < b).then_some(Self::Longer(a, b)));
            found.extend((a != b).then_some(Self::Shorter(a, b)));
        }
        found
    }

    pub fn knobs(self) -> Vec<usize> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Shifted(at, _) | Self::Power(at) | Self::Half(at) | Self::Twice(at) => vec![at],
            Self::Longer(a, b) | Self::Shorter(a, b) => vec![a, b],
        }
    }

    pub fn value(self, knobs: &[Knob]) -> i64 {
        let of = |at: usize| knobs[at].value as i64;
        match self {
            Self::Constant(value) => value,
            Self::Shifted(at, by) => of(at) + by,
            Self::Power(at) => 1 << of(at).clamp(0, 30),
            Self::Half(at) => of(at) / 2,
            Self::Twice(at) => 2 * of(at),
            Self::Longer(a, b) => of(a) + of(b) - 1,
            Self::Shorter(a, b) => of(a) - of(b) + 1,
        }
    }

    pub fn text(self, knobs: &[Knob]) -> String {
        let of = |at: usize| knobs[at].signed();
        match self {
            Self::Constant(value) => value.to_string(),
            Self::Shifted(at, by) => sum(&[(of(at), 1)], by),
            Self::Power(at) => format!("((long)1 << ({} & 63))", of(at)),
            Self::Half(at) => format!("{} / 2", of(at)),
            Self::Twice(at) => format!("2 * {}", of(at)),
            Self::Longer(a, b) => sum(&[(of(a), 1), (of(b), 1)], -1),
            Self::Shorter(a, b) => sum(&[(of(a), 1), (of(b), -1)], 1),
        }
    }
}

impl Knob {
    pub fn signed(&self) -> String {
        if self.is_whole { format!("(long){}", self.name) } else { self.name.clone() }
    }
}

/// `terms` are texts that need no brackets, with their factors.
pub fn sum(terms: &[(String, i64)], constant: i64) -> String {
    let mut text = String::new();
    let parts = terms.iter().filter(|term| term.1 != 0).map(|(name, times)| match times.abs() {
        1 => (name.clone(), *times),
        factor => (format!("{factor} * {name}"), *times),
    });
    for (part, sign) in parts.chain((constant != 0).then(|| (constant.abs().to_string(), constant)))
    {
        text += match (text.is_empty(), sign < 0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &part;
    }
    if text.is_empty() { "0".into() } else { text }
}

/// `value` as a small number, or else as small multiples of one or two of `atoms` and a small
/// number. Each term is a place in `atoms` with its factor. One size may be twice another.
pub fn linear(value: i64, atoms: &[i64], prefers_twice: bool) -> (Vec<(usize, i64)>, i64) {
    let singles = (0..atoms.len()).flat_map(|at| [1, 2, -1, -2].map(|times| vec![(at, times)]));
    let pairs = (0..atoms.len()).flat_map(|a| {
        (0..a).flat_map(move |b| [(1, 1), (1, -1), (-1, 1)].map(|(x, y)| vec![(a, x), (b, y)]))
    });
    let ways = singles.chain(pairs).map(|terms| {
        let rest = value - terms.iter().map(|(at, times)| atoms[*at] * times).sum::<i64>();
        (terms, rest)
    });
    let best =
        ways.filter(|way| way.1.abs() <= 2 && value.abs() > 2).min_by_key(|(terms, rest)| {
            2 * (terms.len() as i64 + rest.abs())
                + i64::from((terms[0].1.abs() == 2) != prefers_twice)
        });
    best.unwrap_or((Vec::new(), value))
}
