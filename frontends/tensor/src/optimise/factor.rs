//! Breaks each step into single operations, with sums of products in their cheapest order.
//!
//! An operation runs over just the indices that its operands have, and one that has been done before
//! is not done again. A transposition becomes no step at all, but the way in which it is read.

use std::collections::HashMap;

use super::order::{Indices, Product, members};
use crate::program::{Access, Expr, Operator, Program, Role, Step};

/// Dividing by a power of two up to this is exactly a product, in fixed point too.
const LARGEST_EXACT_DIVISOR: f64 = 16.0;

struct Factoring {
    program: Program,
    /// The arrays that only reorder the axes of another.
    views: HashMap<usize, Access>,
    /// The array of each operation so far, by its extents and its body.
    known: HashMap<(Vec<u64>, Expr), usize>,
}

/// Gives up soon after there are more than `most_steps`.
pub fn factor(mut program: Program, most_steps: usize) -> Program {
    let steps = std::mem::take(&mut program.steps);
    let mut factoring = Factoring { program, views: HashMap::new(), known: HashMap::new() };
    for step in steps {
        if factoring.program.steps.len() > most_steps {
            break;
        }
        let body = factoring.operand(&step.body, &step);
        let is_whole = step.target.axes.len() == step.kept();
        let may_be_view = is_whole && factoring.program.role(&step.target) == Role::Temporary;
        match body {
            Expr::Read(read)
                if may_be_view
                    && read.is_permutation_of(step.kept())
                    && factoring.program.is_plain(&step, &read) =>
            {
                factoring.views.insert(step.target.array, read);
            }
            body => {
                let extents = step.extents[..step.kept()].to_vec();
                factoring.program.steps.push(Step { body, extents, ..step });
            }
        }
    }
    factoring.program
}

fn indices_of(operand: &Expr) -> Indices {
    operand.reads().flat_map(Access::indices).fold(0, |all, index| all | 1 << index)
}

impl Factoring {
    /// A number or a read that has the value of `expr`, which is a part of `step`.
    fn operand(&mut self, expr: &Expr, step: &Step) -> Expr {
        match expr {
            Expr::Number(_) => expr.clone(),
            Expr::Read(read) => Expr::Read(match self.views.get(&read.array) {
                Some(view) => Access {
                    array: view.array,
                    axes: view.indices().map(|axis| read.axes[axis]).collect(),
                },
                None => read.clone(),
            }),
            Expr::Negate(inner) => match self.operand(inner, step) {
                Expr::Number(bits) => Expr::number(-f64::from_bits(bits)),
                inner => self.operation(Expr::Negate(inner.into()), 0, step),
            },
            Expr::Binary(Operator::Multiply, _) | Expr::Sum(..) => self.product(expr, step),
            Expr::Binary(operator, pair) => {
                let pair = pair.each_ref().map(|own| self.operand(own, step));
                self.binary(*operator, pair, 0, step)
            }
        }
    }

    fn binary(
        &mut self,
        operator: Operator,
        mut pair: [Expr; 2],
        summed: Indices,
        step: &Step,
    ) -> Expr {
        let [left, right] = pair.each_ref().map(|own| match own {
            Expr::Number(bits) => Some(f64::from_bits(*bits)),
            _ => None,
        });
        let folded = left.zip(right).map(|(left, right)| match operator {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Divide => left / right,
        });
        if let Some(value) = folded {
            return Expr::number(value);
        }
        let is_exact =
            |by: &f64| (1.0..=LARGEST_EXACT_DIVISOR).contains(by) && by.log2().fract() == 0.0;
        if let Some(divisor) = right.filter(is_exact).filter(|_| operator == Operator::Divide) {
            pair[1] = Expr::number(1.0 / divisor);
            return self.binary(Operator::Multiply, pair, summed, step);
        } else if matches!(operator, Operator::Add | Operator::Multiply) {
            pair.sort_by_key(|own| own.reads().next().map(|read| read.array));
        }
        self.operation(Expr::Binary(operator, pair.into()), summed, step)
    }

    fn product(&mut self, expr: &Expr, step: &Step) -> Expr {
        let (mut factors, mut summed, mut open) = (Vec::new(), 0, vec![expr]);
        while let Some(part) = open.pop() {
            match part {
                Expr::Binary(Operator::Multiply, pair) => open.extend(pair.iter().rev()),
                Expr::Sum(indices, term) => {
                    summed = indices.iter().fold(summed, |all, index| all | 1 << index);
                    open.push(term);
                }
                _ => factors.push(self.operand(part, step)),
            }
        }
        let used = factors.iter().fold(0, |all, factor| all | indices_of(factor));
        factors
            .extend(members(summed & !used).map(|index| Expr::number(step.extents[index] as f64)));
        let described = |factors: &[Expr]| Product {
            factors: factors.iter().map(indices_of).collect(),
            kept: !summed,
            extents: &step.extents,
        };
        for place in 0..factors.len() {
            let alone =
                indices_of(&factors[place]) & !described(&factors).result_of(|own| own == place);
            if alone != 0 {
                factors[place] = self.operation(factors[place].clone(), alone, step);
            }
        }
        while factors.len() > 1 {
            let product = described(&factors);
            let [first, second] = product.first_pair();
            let result = product.result_of(|own| own == first || own == second);
            let summed = (product.factors[first] | product.factors[second]) & !result;
            let pair = [factors[first].clone(), factors.remove(second)];
            factors[first] = self.binary(Operator::Multiply, pair, summed, step);
        }
        factors.remove(0)
    }

    /// A read of the array that holds `term`, added up over the indices `summed`.
    fn operation(&mut self, term: Expr, summed: Indices, step: &Step) -> Expr {
        let mut order: Vec<usize> = Vec::new();
        for index in term.reads().flat_map(Access::indices) {
            if !order.contains(&index) {
                order.push(index);
            }
        }
        order.sort_by_key(|index| summed >> index & 1);
        let kept = order.len() - members(summed).count();
        let renumber = |index| order.iter().position(|&own| own == index).expect("a listed index");
        let mut body = term.rewritten(&renumber, &mut Expr::Read);
        if summed != 0 {
            body = Expr::Sum((kept..order.len()).collect(), body.into());
        }
        let extents: Vec<u64> = order.iter().map(|&index| step.extents[index]).collect();
        let Self { program, known, .. } = self;
        let array = known.entry((extents, body)).or_insert_with_key(|(extents, body)| {
            let name = program.arrays[step.target.array].name.clone();
            let array = program.add(&name, &extents[..kept], Role::Temporary, &step.span);
            let (target, span) = (Access::plain(array, 0..kept), step.span.clone());
            program.steps.push(Step { target, extents: extents.clone(), body: body.clone(), span });
            array
        });
        Expr::Read(Access::plain(*array, order[..kept].iter().copied()))
    }
}
