//! The tensor IR: a list of steps, each of which fills an array from earlier ones.
//!
//! Every element is written once. A variable that is both an input and an output is therefore two
//! arrays of one name.

use std::fmt::Write;

use olympus_ir::Span;

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub arrays: Vec<Array>,
    /// Each comes after those that write what it reads. No step reads an output.
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    /// An input that is the same for all jobs.
    Constant,
    Output,
    Temporary,
}

#[derive(Clone, Debug)]
pub struct Array {
    /// Temporaries may share one.
    pub name: String,
    pub shape: Vec<u64>,
    pub role: Role,
    pub span: Span,
}

/// A nest of loops. Its indices are numbers: first those of the target, in order, then those of sums.
#[derive(Clone, Debug)]
pub struct Step {
    /// A whole array, or one row of a stack.
    pub target: Access,
    /// For each index.
    pub extents: Vec<u64>,
    pub body: Expr,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    /// The bits of an `f64`.
    Number(u64),
    Read(Access),
    Negate(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Sum(Vec<usize>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub array: usize,
    pub axes: Vec<Axis>,
}

/// The position `index + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Axis {
    pub index: Option<usize>,
    pub offset: i64,
    /// Only a position that can leave the array has one.
    pub boundary: Option<Boundary>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Boundary {
    Zero,
    Wrap,
    Clamp,
}

pub fn product(sizes: &[u64]) -> u64 {
    sizes.iter().fold(1, |all, &size| all.saturating_mul(size))
}

/// For each axis of a row-major array, the elements from one position to the next.
pub fn strides(sizes: &[u64]) -> Vec<u64> {
    (1..=sizes.len()).map(|inner| product(&sizes[inner..])).collect()
}

/// The positions of element `number` in a row-major array.
pub fn positions(number: u64, sizes: &[u64]) -> Vec<u64> {
    sizes.iter().zip(strides(sizes)).map(|(size, stride)| number / stride % size).collect()
}

impl Program {
    pub fn add(&mut self, name: &str, shape: &[u64], role: Role, span: &Span) -> usize {
        let (name, shape, span) = (name.to_owned(), shape.to_vec(), span.clone());
        self.arrays.push(Array { name, shape, role, span });
        self.arrays.len() - 1
    }

    /// A new temporary that is named and shaped like `array`.
    pub fn add_like(&mut self, array: usize) -> usize {
        self.arrays.push(Array { role: Role::Temporary, ..self.arrays[array].clone() });
        self.arrays.len() - 1
    }

    /// The step that copies the array `from` to `to`.
    pub fn copy(&self, from: usize, to: usize) -> Step {
        let Array { shape, span, .. } = &self.arrays[to];
        let body = Expr::Read(Access::plain(from, 0..shape.len()));
        let target = Access::plain(to, 0..shape.len());
        Step { target, extents: shape.clone(), body, span: span.clone() }
    }

    /// The input that `array` replaces, if it is an output of the same name.
    pub fn replaced_by(&self, array: usize) -> Option<usize> {
        let output = Some(&self.arrays[array]).filter(|own| own.role == Role::Output)?;
        self.arrays.iter().position(|own| own.role == Role::Input && own.name == output.name)
    }

    pub fn writers(&self, array: usize) -> impl Iterator<Item = usize> {
        (0..self.steps.len()).filter(move |&step| self.steps[step].target.array == array)
    }

    /// The user's arrays, and the temporaries that are left.
    pub fn live_arrays(&self) -> impl Iterator<Item = usize> {
        (0..self.arrays.len()).filter(|&array| {
            self.arrays[array].role != Role::Temporary || self.writers(array).next().is_some()
        })
    }

    /// The live arrays with a memory of their own, in the file's order, and the temporaries last.
    pub fn listed_arrays(&self) -> Vec<usize> {
        let mut arrays: Vec<usize> =
            self.live_arrays().filter(|&own| self.replaced_by(own).is_none()).collect();
        arrays.sort_by_key(|&own| {
            (self.arrays[own].role == Role::Temporary, self.arrays[own].span.bytes.start)
        });
        arrays
    }

    pub fn role(&self, access: &Access) -> Role {
        self.arrays[access.array].role
    }

    /// Whether `step` goes over each axis of `access` from end to end.
    pub fn is_plain(&self, step: &Step, access: &Access) -> bool {
        let shape = &self.arrays[access.array].shape;
        access.axes.iter().zip(shape).all(|(axis, &size)| axis.covers(size, &step.extents))
    }

    /// `step` in index notation, with these `names` for the arrays.
    pub fn spell(step: &Step, names: &[String]) -> String {
        format!("{} = {}", step.target.spell(names), step.body.spell(names, 0))
    }
}

impl Step {
    /// The number of indices that are not summed.
    pub fn kept(&self) -> usize {
        self.target.indices().count()
    }

    /// The extents of the others.
    pub fn summed(&self) -> &[u64] {
        &self.extents[self.kept()..]
    }

    pub fn is_copy(&self) -> bool {
        matches!(self.body, Expr::Read(_))
    }
}

impl Expr {
    pub fn number(value: f64) -> Self {
        Self::Number(value.to_bits())
    }

    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Number(_) | Self::Read(_) => &[],
            Self::Negate(operand) | Self::Sum(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, operands) => &operands[..],
        }
    }

    /// Itself and all within it, from left to right.
    pub fn parts(&self) -> Vec<&Self> {
        let (mut parts, mut open) = (Vec::new(), vec![self]);
        while let Some(part) = open.pop() {
            parts.push(part);
            open.extend(part.operands().iter().rev());
        }
        parts
    }

    pub fn reads(&self) -> impl Iterator<Item = &Access> {
        self.parts().into_iter().filter_map(|part| match part {
            Self::Read(access) => Some(access),
            _ => None,
        })
    }

    /// The same, with `index` applied to each index, and then `read` to each read.
    pub fn rewritten(
        &self,
        index: &impl Fn(usize) -> usize,
        read: &mut impl FnMut(Access) -> Self,
    ) -> Self {
        match self {
            Self::Number(_) => self.clone(),
            Self::Read(Access { array, axes }) => {
                let axes = axes.iter().map(|axis| Axis { index: axis.index.map(index), ..*axis });
                read(Access { array: *array, axes: axes.collect() })
            }
            Self::Negate(operand) => Self::Negate(operand.rewritten(index, read).into()),
            Self::Binary(operator, pair) => Self::Binary(
                *operator,
                pair.each_ref().map(|own| own.rewritten(index, read)).into(),
            ),
            Self::Sum(indices, term) => {
                let indices = indices.iter().copied().map(index).collect();
                Self::Sum(indices, term.rewritten(index, read).into())
            }
        }
    }

    pub fn with_reads(&self, mut read: impl FnMut(Access) -> Self) -> Self {
        self.rewritten(&|index| index, &mut read)
    }

    fn spell(&self, names: &[String], outer: u8) -> String {
        match self {
            Self::Number(bits) => format!("{:?}", f64::from_bits(*bits)),
            Self::Read(access) => access.spell(names),
            Self::Negate(operand) => format!("-{}", operand.spell(names, 2)),
            Self::Sum(indices, term) => {
                let indices: String = indices.iter().map(|&own| index_name(own) + ", ").collect();
                format!("sum({indices}{})", term.spell(names, 0))
            }
            Self::Binary(operator, pair) => {
                let (symbol, level) = match operator {
                    Operator::Add => ('+', 0),
                    Operator::Subtract => ('-', 0),
                    Operator::Multiply => ('*', 1),
                    Operator::Divide => ('/', 1),
                };
                let (left, right) = (pair[0].spell(names, level), pair[1].spell(names, level + 1));
                let text = format!("{left} {symbol} {right}");
                if level < outer { format!("({text})") } else { text }
            }
        }
    }
}

pub fn index_name(index: usize) -> String {
    "ijklmnpq".get(index..=index).map_or_else(|| format!("i{index}"), str::to_owned)
}

impl Access {
    pub fn plain(array: usize, indices: impl IntoIterator<Item = usize>) -> Self {
        let axis = |index| Axis { index: Some(index), offset: 0, boundary: None };
        Self { array, axes: indices.into_iter().map(axis).collect() }
    }

    /// Row `row` of an array that has `rank` more axes.
    pub fn row(array: usize, row: u64, rank: usize) -> Self {
        let mut access = Self::plain(array, 0..rank);
        access.axes.insert(0, Axis::fixed(row));
        access
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.axes.iter().filter_map(|axis| axis.index)
    }

    /// Whether it has each of the first `count` indices once, and no other.
    pub fn is_permutation_of(&self, count: usize) -> bool {
        self.axes.len() == count && (0..count).all(|index| self.indices().any(|own| own == index))
    }

    fn spell(&self, names: &[String]) -> String {
        let mut text = names[self.array].clone();
        for (place, Axis { index, offset, .. }) in self.axes.iter().enumerate() {
            text += if place == 0 { "[" } else { ", " };
            text += &index.map(index_name).unwrap_or_default();
            let _ = match index {
                None => write!(text, "{offset}"),
                Some(_) if *offset != 0 => write!(text, "{offset:+}"),
                Some(_) => Ok(()),
            };
        }
        text + if self.axes.is_empty() { "" } else { "]" }
    }
}

impl Axis {
    pub fn fixed(position: u64) -> Self {
        Self { index: None, offset: position as i64, boundary: None }
    }

    /// Whether it is an index that goes over exactly `size` positions.
    pub fn covers(self, size: u64, extents: &[u64]) -> bool {
        self.offset == 0 && self.index.is_some_and(|index| extents[index] == size)
    }

    /// Where it is for this `value` of its index, or `None` where it reads as zero.
    pub fn position(self, value: u64, size: u64) -> Option<u64> {
        let (wanted, size) = (value as i64 + self.offset, size as i64);
        let position = match self.boundary {
            Some(Boundary::Wrap) => wanted.rem_euclid(size),
            Some(Boundary::Clamp) => wanted.clamp(0, size - 1),
            Some(Boundary::Zero) | None => wanted,
        };
        (0..size).contains(&position).then_some(position as u64)
    }
}
