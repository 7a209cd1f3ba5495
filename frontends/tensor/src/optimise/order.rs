//! The order in which to multiply the factors of a sum of products.
//!
//! Two groups are multiplied at the cost of all their indices, and the result keeps those that
//! something else still needs. Up to `MOST_SEARCHED` factors, every order is tried.

const MOST_SEARCHED: usize = 9;

/// A bit for each index.
pub type Indices = u128;

pub fn members(indices: Indices) -> impl Iterator<Item = usize> {
    (0..Indices::BITS - indices.leading_zeros())
        .map(|at| at as usize)
        .filter(move |at| indices >> at & 1 == 1)
}

pub struct Product<'a> {
    pub factors: Vec<Indices>,
    /// Those that are not summed.
    pub kept: Indices,
    pub extents: &'a [u64],
}

impl Product<'_> {
    /// The places of the two factors to multiply first, in ascending order. There are at least two.
    pub fn first_pair(&self) -> [usize; 2] {
        let count = self.factors.len();
        if count <= MOST_SEARCHED {
            return self.best_pair();
        }
        // The pair that leaves the least data behind, and then the cheapest.
        let rank = |&[a, b]: &[usize; 2]| {
            let (left, right) = (self.factors[a], self.factors[b]);
            let result = self.size(self.result_of(|factor| factor == a || factor == b));
            (result - self.size(left) - self.size(right), self.size(left | right))
        };
        let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
        let ranked = pairs.map(|pair| (rank(&pair), pair));
        let best = ranked.min_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        best.expect("two factors").1
    }

    /// The indices of the product of the factors that are `inside`.
    pub fn result_of(&self, inside: impl Fn(usize) -> bool) -> Indices {
        let (mut own, mut needed) = (0, self.kept);
        for (place, indices) in self.factors.iter().enumerate() {
            *(if inside(place) { &mut own } else { &mut needed }) |= indices;
        }
        own & needed
    }

    fn size(&self, indices: Indices) -> f64 {
        members(indices).map(|index| self.extents[index] as f64).product::<f64>().min(1e100)
    }

    fn best_pair(&self) -> [usize; 2] {
        let all = (1_usize << self.factors.len()) - 1;
        let results: Vec<Indices> =
            (0..=all).map(|set| self.result_of(|factor| set >> factor & 1 == 1)).collect();
        // For each set of factors, its cost and one half of its best split.
        let mut best = vec![(0.0, 0); all + 1];
        for set in (1..=all).filter(|set| set.count_ones() > 1) {
            best[set].0 = f64::INFINITY;
            let mut half = (set - 1) & set;
            while half > set ^ half {
                // A scalar that comes last can be fused with what follows, so it wins a tie.
                let is_scaling = set == all && (results[half] == 0 || results[set ^ half] == 0);
                let own =
                    self.size(results[half] | results[set ^ half]) - 0.5 * f64::from(is_scaling);
                let cost = own + best[half].0 + best[set ^ half].0;
                if cost < best[set].0 {
                    best[set] = (cost, half);
                }
                half = (half - 1) & set;
            }
        }
        let mut set = all;
        while set.count_ones() > 2 {
            let half = best[set].1;
            set = if half.count_ones() > 1 { half } else { set ^ half };
        }
        [set.trailing_zeros() as usize, set.ilog2() as usize]
    }
}
