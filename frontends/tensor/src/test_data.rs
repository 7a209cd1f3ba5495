//! Ranges for the random data of `sim`, within which a program's values mean something.

use crate::format::Format;
use crate::program::{Expr, Operator, Program, Role};

/// Few values are so many times their root mean square.
const HEADROOM: f64 = 12.0;
/// The root mean square of even noise between -1 and 1.
const NOISE: f64 = 0.58;

/// The least and the greatest value for each array, if it is an input.
pub fn ranges(program: &Program, format: Format) -> Vec<[f64; 2]> {
    let mut divides = vec![false; program.arrays.len()];
    for step in program.steps.iter().rev() {
        let divisors = step.body.parts().into_iter().filter_map(|part| match part {
            Expr::Binary(Operator::Divide, pair) => Some(&pair[1]),
            _ => None,
        });
        let whole = Some(&step.body).filter(|_| divides[step.target.array]);
        divisors.chain(whole).flat_map(Expr::reads).for_each(|read| divides[read.array] = true);
    }
    let scales = (0..6).map(|halvings| 0.5_f64.powi(halvings));
    let scales =
        scales.filter(|&scale| (4.0 * format.least_step()..=format.largest()).contains(&scale));
    let excess = |scale: &f64| (HEADROOM * peak(program, *scale) / format.largest()).max(1.0);
    let scale = scales.min_by(|a, b| excess(a).total_cmp(&excess(b)));
    let scale = scale.unwrap_or(4.0 * format.least_step());
    divides.iter().map(|&divides| [if divides { scale / 2.0 } else { -scale }, scale]).collect()
}

/// The largest typical value of any step, for inputs up to `scale`.
fn peak(program: &Program, scale: f64) -> f64 {
    let of_input = |role| if role == Role::Temporary { 0.0 } else { NOISE * scale };
    let mut sizes: Vec<f64> = program.arrays.iter().map(|array| of_input(array.role)).collect();
    for step in &program.steps {
        let size = typical(&step.body, &step.extents, &sizes);
        sizes[step.target.array] = size.max(sizes[step.target.array]);
    }
    sizes.into_iter().fold(0.0, f64::max)
}

fn typical(expr: &Expr, extents: &[u64], sizes: &[f64]) -> f64 {
    let of = |inner| typical(inner, extents, sizes);
    match expr {
        Expr::Number(bits) => f64::from_bits(*bits).abs(),
        Expr::Read(access) => sizes[access.array],
        Expr::Negate(inner) => of(inner),
        Expr::Binary(Operator::Multiply, pair) => of(&pair[0]) * of(&pair[1]),
        Expr::Binary(Operator::Divide, pair) => of(&pair[0]) / of(&pair[1]),
        Expr::Binary(_, pair) => of(&pair[0]).hypot(of(&pair[1])),
        Expr::Sum(indices, term) => {
            indices.iter().fold(of(term), |size, &index| size * (extents[index] as f64).sqrt())
        }
    }
}
