//! CFDlang's operators on whole tensors: their shapes, and their meaning in indices.

use olympus_ir::{Diagnostic, Span};

use super::spelled;
use super::variables::MOST_AXES;
use crate::optimise::MOST_INDICES;
use crate::program::{Access, Expr, Operator, Step};

type Checked = Result<Value, Diagnostic>;

pub struct Value {
    pub shape: Vec<u64>,
    pub span: Span,
    form: Form,
}

enum Form {
    Number(f64),
    Array(usize),
    /// Either may be a scalar.
    ByElement(Operator, Box<[Value; 2]>),
    Outer(Box<[Value; 2]>),
    /// Each list of axes is summed as one.
    Contraction(Box<Value>, Vec<Vec<usize>>),
    /// For each axis, the one that it was.
    Transpose(Box<Value>, Vec<usize>),
}

/// Axes that are summed together, or swapped.
pub struct Group {
    pub axes: Vec<usize>,
    pub span: Span,
}

fn joined(first: &Span, last: &Span) -> Span {
    first.source.span(first.bytes.start..last.bytes.end)
}

impl Value {
    pub fn number(value: f64, span: Span) -> Self {
        Self { shape: Vec::new(), span, form: Form::Number(value) }
    }

    pub fn array(array: usize, shape: &[u64], span: Span) -> Self {
        Self { shape: shape.to_vec(), span, form: Form::Array(array) }
    }

    fn misfit(&self, other: &Self, message: &str) -> Diagnostic {
        Diagnostic::error("shape-mismatch", message)
            .at(&self.span, spelled(&self.shape))
            .at(&other.span, spelled(&other.shape))
    }

    pub fn by_element(self, operator: Operator, other: Self) -> Checked {
        let shape = match operator {
            Operator::Multiply if self.shape.is_empty() => other.shape.clone(),
            Operator::Divide if other.shape.is_empty() => self.shape.clone(),
            _ if self.shape == other.shape => self.shape.clone(),
            _ => {
                let error =
                    self.misfit(&other, "these are combined by element, but differ in shape");
                return Err(match operator {
                    Operator::Multiply if !other.shape.is_empty() => {
                        error.help("the outer product is written `#`")
                    }
                    _ => error.help("a scalar may stand only left of `*` and right of `/`"),
                });
            }
        };
        let span = joined(&self.span, &other.span);
        Ok(Self { shape, span, form: Form::ByElement(operator, Box::new([self, other])) })
    }

    pub fn outer(self, other: Self) -> Checked {
        let shape = [&self.shape[..], &other.shape].concat();
        let span = joined(&self.span, &other.span);
        if self.shape.is_empty() || other.shape.is_empty() {
            let error = self.misfit(&other, "an outer product takes no scalar");
            return Err(error.help("write `scalar * tensor`"));
        } else if shape.len() > 2 * MOST_AXES {
            let message = format!("this product has over {} axes", 2 * MOST_AXES);
            return Err(Diagnostic::error("too-large", message).at(&span, ""));
        }
        Ok(Self { shape, span, form: Form::Outer(Box::new([self, other])) })
    }

    /// `self . other`.
    pub fn inner(self, other: Self) -> Checked {
        if self.shape.is_empty() || other.shape.is_empty() {
            let error = self.misfit(&other, "a scalar has no axis to contract");
            return Err(error.help("CFDlang has only whole numbers, so write a half as `(1 / 2)`"));
        } else if self.shape.last() != other.shape.first() {
            return Err(self.misfit(&other, "the last axis of one is not the first of the other"));
        }
        let (rank, span) = (self.shape.len(), other.span.clone());
        let pair = Group { axes: vec![rank - 1, rank], span: span.clone() };
        self.outer(other)?.contract(&[pair], &span)
    }

    fn bad_axes(&self, group: &Group, message: &str) -> Diagnostic {
        Diagnostic::error("bad-axes", message)
            .at(&group.span, "")
            .at(&self.span, spelled(&self.shape))
    }

    fn check_axes(&self, group: &Group) -> Result<(), Diagnostic> {
        match group.axes.iter().find(|&&axis| axis >= self.shape.len()) {
            Some(axis) => Err(self
                .bad_axes(group, &format!("there is no axis {axis}"))
                .help("axes count from 0, and the outer product is written `#`")),
            None => Ok(()),
        }
    }

    /// `end` is where the groups are written.
    pub fn contract(self, groups: &[Group], end: &Span) -> Checked {
        let mut is_summed = vec![false; self.shape.len()];
        for group in groups {
            self.check_axes(group)?;
            let [first, _, ..] = group.axes[..] else {
                return Err(self.bad_axes(group, "a contraction takes at least two axes"));
            };
            for &axis in &group.axes {
                let (size, wanted) = (self.shape[axis], self.shape[first]);
                if std::mem::replace(&mut is_summed[axis], true) {
                    return Err(self.bad_axes(group, &format!("axis {axis} is contracted twice")));
                } else if size != wanted {
                    let message =
                        format!("axis {first} has size {wanted}, and axis {axis} has {size}");
                    return Err(self.bad_axes(group, &message));
                }
            }
        }
        let kept = self.shape.iter().zip(is_summed).filter(|(_, is_summed)| !is_summed);
        let (shape, span) = (kept.map(|(size, _)| *size).collect(), joined(&self.span, end));
        let groups = groups.iter().map(|group| group.axes.clone()).collect();
        Ok(Self { shape, span, form: Form::Contraction(self.into(), groups) })
    }

    pub fn transpose(self, pairs: &[Group], end: &Span) -> Checked {
        let mut order: Vec<usize> = (0..self.shape.len()).collect();
        for pair in pairs {
            self.check_axes(pair)?;
            let [one, other] = pair.axes[..] else {
                return Err(self.bad_axes(pair, "a transposition swaps two axes"));
            };
            order.swap(one, other);
        }
        let shape = order.iter().map(|&axis| self.shape[axis]).collect();
        Ok(Self { shape, span: joined(&self.span, end), form: Form::Transpose(self.into(), order) })
    }

    /// The step that puts this value in `target`.
    pub fn into_step(self, target: Access, span: Span) -> Result<Step, Diagnostic> {
        let mut extents = self.shape.clone();
        let body = self.at(&Vec::from_iter(0..extents.len()), &mut extents);
        if extents.len() > MOST_INDICES {
            let message = format!("this has over {MOST_INDICES} axes and sums");
            return Err(Diagnostic::error("too-large", message).at(&span, "").help("split it"));
        }
        Ok(Step { target, extents, body, span })
    }

    /// Its element at `indices`. Those of its sums are added to `extents`.
    fn at(&self, indices: &[usize], extents: &mut Vec<u64>) -> Expr {
        match &self.form {
            Form::Number(value) => Expr::number(*value),
            Form::Array(array) => Expr::Read(Access::plain(*array, indices.iter().copied())),
            Form::ByElement(operator, pair) => {
                let pair = pair.each_ref().map(|own| own.at(&indices[..own.shape.len()], extents));
                Expr::Binary(*operator, pair.into())
            }
            Form::Outer(pair) => {
                let (left, right) = indices.split_at(pair[0].shape.len());
                let left = pair[0].at(left, extents);
                Expr::binary(Operator::Multiply, left, pair[1].at(right, extents))
            }
            Form::Contraction(inner, groups) => {
                let (first, mut kept) = (extents.len(), indices.iter().copied());
                extents.extend(groups.iter().map(|axes| inner.shape[axes[0]]));
                let index = |axis| match groups.iter().position(|axes| axes.contains(&axis)) {
                    Some(group) => Some(first + group),
                    None => kept.next(),
                };
                let all: Vec<usize> = (0..inner.shape.len()).filter_map(index).collect();
                Expr::Sum((first..first + groups.len()).collect(), inner.at(&all, extents).into())
            }
            Form::Transpose(inner, order) => {
                let mut own = vec![0; order.len()];
                order.iter().zip(indices).for_each(|(&axis, &index)| own[axis] = index);
                inner.at(&own, extents)
            }
        }
    }
}
