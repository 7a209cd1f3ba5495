//! Runs a program in doubles, and carries beside each value how far a core may be from it.
//!
//! The bound assumes that each operation is rounded by itself, and in the worst way. A core that fuses
//! some rounds less often, so one bound holds for every core of a program.

use crate::format::Format;
use crate::program::{Expr, Operator, Program, Step, product};

/// Half of the last place of 1.0, in a double.
const DOUBLE_UNIT: f64 = f64::EPSILON / 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounded {
    pub value: f64,
    /// Infinite where the format may overflow on the way.
    pub bound: f64,
}

impl Bounded {
    pub fn exact(value: f64) -> Self {
        Self { value, bound: 0.0 }
    }
}

/// Fills in `arrays`, which has the inputs, and an entry for each other array.
pub fn run(program: &Program, format: Format, arrays: &mut [Vec<Bounded>]) {
    for step in &program.steps {
        let shape = &program.arrays[step.target.array].shape;
        let mut target = std::mem::take(&mut arrays[step.target.array]);
        target.resize(product(shape) as usize, Bounded::default());
        let kept: Vec<usize> = (0..step.kept()).collect();
        let row = step.target.axes.first().map_or(0, |axis| axis.offset as u64);
        let first = (row * product(&step.extents[..kept.len()])) as usize;
        let indices = vec![0; step.extents.len()];
        let mut machine = Machine { program, format, step, arrays, indices };
        for element in &mut target[first..] {
            *element = machine.evaluate(&step.body);
            if !machine.advance(&kept) {
                break;
            }
        }
        arrays[step.target.array] = target;
    }
}

struct Machine<'a> {
    program: &'a Program,
    format: Format,
    step: &'a Step,
    arrays: &'a [Vec<Bounded>],
    indices: Vec<u64>,
}

impl Machine<'_> {
    /// Moves these indices on, the last one fastest. After the end they are all zero again.
    fn advance(&mut self, which: &[usize]) -> bool {
        which.iter().rev().any(|&index| {
            self.indices[index] = (self.indices[index] + 1) % self.step.extents[index];
            self.indices[index] > 0
        })
    }

    fn evaluate(&mut self, expr: &Expr) -> Bounded {
        match expr {
            Expr::Number(bits) => {
                let value = f64::from_bits(*bits);
                Bounded { value, bound: (self.format.nearest(value).0 - value).abs() }
            }
            Expr::Read(access) => {
                let mut axes = access.axes.iter().zip(&self.program.arrays[access.array].shape);
                let element = axes.try_fold(0, |outer, (axis, &size)| {
                    let value = axis.index.map_or(0, |index| self.indices[index]);
                    Some(outer * size + axis.position(value, size)?)
                });
                element.map_or(Bounded::default(), |at| self.arrays[access.array][at as usize])
            }
            Expr::Negate(inner) => {
                let Bounded { value, bound } = self.operand(inner);
                self.rounded(Bounded { value: -value, bound }, value.abs())
            }
            Expr::Binary(operator, pair) => {
                let (left, right) = (self.operand(&pair[0]), self.operand(&pair[1]));
                let result = unrounded(*operator, left, right);
                let is_sum = matches!(operator, Operator::Add | Operator::Subtract);
                let size =
                    if is_sum { left.value.abs() + right.value.abs() } else { result.value.abs() };
                self.rounded(result, size)
            }
            Expr::Sum(indices, term) => self.sum(indices, term),
        }
    }

    /// Arithmetic takes a subnormal number for zero.
    fn operand(&mut self, expr: &Expr) -> Bounded {
        let Bounded { value, bound } = self.evaluate(expr);
        let is_subnormal =
            !matches!(self.format, Format::Fixed(_)) && value.abs() < self.format.least_step();
        Bounded { value, bound: if is_subnormal { bound + value.abs() } else { bound } }
    }

    fn sum(&mut self, indices: &[usize], term: &Expr) -> Bounded {
        let (mut total, mut lost, mut bound) = (0.0_f64, 0.0, 0.0);
        let (mut size, mut largest, mut count) = (0.0, 0.0_f64, 0.0);
        loop {
            let own = match term {
                Expr::Binary(Operator::Multiply, pair) => {
                    unrounded(Operator::Multiply, self.operand(&pair[0]), self.operand(&pair[1]))
                }
                other => self.operand(other),
            };
            // What each addition loses is kept apart, so that a long sum adds no error of ours.
            let next = total + own.value;
            let taken = next - total;
            lost += (total - (next - taken)) + (own.value - taken);
            (total, bound, count) = (next, bound + own.bound, count + 1.0);
            (size, largest) = (size + own.value.abs(), largest.max(own.value.abs() + own.bound));
            if !self.advance(indices) {
                break;
            }
        }
        let value = if total.is_finite() { total + lost } else { total };
        // Each term loses a little in being aligned with the largest.
        self.rounded(Bounded { value, bound }, size + count * largest / 16.0)
    }

    /// `result` after a core has rounded it. `size` is that of all that was added to make it.
    fn rounded(&self, Bounded { value, bound }: Bounded, size: f64) -> Bounded {
        let least = self.format.least_step();
        let of_core = match self.format {
            Format::Float32 => f64::from(f32::EPSILON) * (size + bound) + least,
            Format::Float64 => f64::EPSILON * (size + bound) + least,
            Format::Fixed(_) => least / 2.0,
        };
        let bound = bound + of_core + 2.0 * DOUBLE_UNIT * size;
        let is_sure = self.format.holds(value - bound, value + bound);
        Bounded { value, bound: if is_sure { bound } else { f64::INFINITY } }
    }
}

fn unrounded(operator: Operator, left: Bounded, right: Bounded) -> Bounded {
    let (a, b) = (left.value, right.value);
    let (value, bound) = match operator {
        Operator::Add => (a + b, left.bound + right.bound),
        Operator::Subtract => (a - b, left.bound + right.bound),
        Operator::Multiply => (a * b, a.abs() * right.bound + (b.abs() + right.bound) * left.bound),
        Operator::Divide => {
            let least = (b.abs() - right.bound).max(0.0);
            (a / b, (left.bound + (a / b).abs() * right.bound) / least)
        }
    };
    Bounded { value, bound }
}
