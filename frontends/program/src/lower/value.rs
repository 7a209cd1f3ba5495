//! What an expression evaluates to: nets, in the shape of its type.

use std::rc::Rc;

use olympus_dataflow::Net;

use super::learned::Site;
use super::scope::Scope;
use super::types::{Kind, Name, Ty};
use super::{Lowerer, Lowering};
use crate::items::Function;

#[derive(Clone, PartialEq)]
pub enum Value<'a> {
    /// Of a variant that an enum does not hold, or of an expression that does not return.
    Undefined,
    Scalar(Net, Ty),
    /// A tuple, a struct or an enum; see `Type::Record`.
    Record(Name, Rc<Vec<Self>>),
    Array(Rc<Vec<Self>>),
    Repeat(Rc<Self>, usize),
    /// An array in RAM.
    Rows(Rc<Rows<'a>>),
    /// A number of each row.
    Cell(Cell, Ty),
    /// With whether it is mutable. Any other shared reference is the value itself, since nothing can
    /// change that while the reference lives.
    Ref(Rc<Place>, bool),
    Slice(Rc<Slice>),
    /// A `Vec` that is pushed to.
    List(usize),
    Stream(usize),
    Iterator(Same<Iterator<'a>>),
    Callable(Same<Callable<'a>>),
}

/// Equal only to itself.
pub struct Same<T>(pub Rc<T>);

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, PartialEq)]
pub struct Rows<'a> {
    pub length: usize,
    pub row: Value<'a>,
    /// The row that the dimensions around this one have chosen, if there are any.
    pub outer: Option<Net>,
    /// Names this dimension from pass to pass.
    pub site: Site,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    Memory(usize),
    Table { setting: usize, low: u32 },
}

#[derive(Clone, PartialEq)]
pub struct Place {
    pub variable: usize,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Field(usize),
    Index(Net),
}

impl Place {
    pub fn then(&self, step: Step) -> Self {
        Self { variable: self.variable, steps: [&self.steps[..], &[step]].concat() }
    }
}

#[derive(Clone, PartialEq)]
pub struct Slice {
    pub place: Place,
    pub start: Net,
    pub length: usize,
    pub is_mutable: bool,
}

#[derive(Clone)]
pub enum Iterator<'a> {
    Range {
        start: Option<Net>,
        end: Option<Net>,
        ty: Ty,
        is_inclusive: bool,
    },
    Elements {
        place: Place,
        is_mutable: bool,
    },
    /// Of either of those, with its length.
    Reversed(Rc<Self>, usize),
    /// A function of the prelude that yields, with its arguments.
    Generator {
        function: Function<'a>,
        arguments: Vec<Value<'a>>,
        context: Site,
    },
}

pub enum Callable<'a> {
    Closure(&'a syn::ExprClosure, Scope<'a>),
    Named(&'a syn::ExprPath, Scope<'a>),
}

impl<'a> Value<'a> {
    pub fn unit() -> Self {
        Self::tuple([])
    }

    pub fn tuple(fields: impl IntoIterator<Item = Self>) -> Self {
        Self::record(None, fields)
    }

    pub fn record(name: Name, fields: impl IntoIterator<Item = Self>) -> Self {
        Self::Record(name, Rc::new(fields.into_iter().collect()))
    }

    pub fn array(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Array(Rc::new(items.into_iter().collect()))
    }

    pub fn of(net: Net, kind: Kind) -> Self {
        Self::Scalar(net, Ty::Known(kind))
    }

    pub fn iterator(iterator: Iterator<'a>) -> Self {
        Self::Iterator(Same(iterator.into()))
    }

    /// Of an array.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Array(items) => Some(items.len()),
            Self::Repeat(_, length) => Some(*length),
            Self::Rows(rows) => Some(rows.length),
            Self::Slice(slice) => Some(slice.length),
            _ => None,
        }
    }

    /// A field, or an element of an array that is not in RAM.
    pub fn part(&self, place: usize) -> &Self {
        match self {
            Self::Record(_, parts) | Self::Array(parts) => {
                parts.get(place).unwrap_or(&Self::Undefined)
            }
            Self::Repeat(item, _) => item,
            Self::Rows(rows) => &rows.row,
            _ => &Self::Undefined,
        }
    }

    pub fn has_rows(&self) -> bool {
        match self {
            Self::Record(_, fields) => fields.iter().any(Self::has_rows),
            Self::Array(_) => self.part(0).has_rows(),
            other => matches!(other, Self::Rows(_)),
        }
    }
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn boolean(&mut self, holds: bool) -> Value<'a> {
        Value::of(self.constant(holds.into()), Kind::BOOL)
    }

    pub(super) fn usize(&mut self, number: usize) -> Value<'a> {
        Value::of(self.constant(number as u128), Kind::USIZE)
    }

    pub(super) fn scalar(&mut self, value: Value<'a>) -> Lowering<(Net, Ty)> {
        match self.plain(value)? {
            Value::Scalar(net, ty) => Ok((net, ty)),
            Value::Undefined => Err(self.refuse(
                "the type of this value is not known here",
                "give its variable a type, as in `let last: Option<u32> = None`",
            )),
            other => {
                let kind = self.type_of(&other)?;
                Err(self.invalid(format!(
                    "expected a number or a `bool`, found `{}`",
                    self.describe(&kind)
                )))
            }
        }
    }

    pub(super) fn typed(&mut self, value: Value<'a>, kind: Kind) -> Lowering<Net> {
        let (net, ty) = self.scalar(value)?;
        self.unify(Ty::Known(kind), ty).map(|_| net)
    }

    /// A length or a count, which must be a constant.
    pub(super) fn count(&mut self, value: Value<'a>) -> Lowering<usize> {
        let net = self.typed(value, Kind::USIZE)?;
        let count = self.stage.flow.value(net).map(|count| count as usize);
        count.ok_or_else(|| self.refuse("this length must be a constant", "make it a `const`"))
    }

    /// Gives the nets of `value` the program's `name` for them.
    pub(super) fn name(&mut self, value: &Value<'a>, name: &str) {
        match value {
            Value::Scalar(net, _) if self.scope.is_prelude => self.stage.flow.name_step(*net, name),
            Value::Scalar(net, _) => self.stage.flow.name(*net, name),
            Value::Record(_, parts) | Value::Array(parts) if !self.scope.is_prelude => {
                for (place, part) in parts.iter().enumerate() {
                    if !matches!(part, Value::Scalar(net, _) if self.stage.flow.value(*net).is_some())
                    {
                        self.name(part, &self.part_name(name, value, place));
                    }
                }
            }
            _ => {}
        }
    }
}
