//! Types, as far as they decide what an operation does. A reference has the type of what it refers to.

use std::rc::Rc;

use super::value::Value;
use super::{Lowerer, Lowering};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Unsigned,
    Signed,
    Bool,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    pub class: Class,
    pub bits: u32,
}

impl Kind {
    pub const BOOL: Self = Self { class: Class::Bool, bits: 1 };
    pub const F32: Self = Self { class: Class::Float, bits: 32 };
    pub const I32: Self = Self { class: Class::Signed, bits: 32 };
    pub const U32: Self = Self::unsigned(32);
    pub const USIZE: Self = Self::unsigned(64);
    /// The number of an enum's variant.
    pub const TAG: Self = Self::unsigned(16);

    pub const fn unsigned(bits: u32) -> Self {
        Self { class: Class::Unsigned, bits }
    }

    pub fn named(name: &str) -> Option<Self> {
        let class = match name {
            "bool" => return Some(Self::BOOL),
            "f32" => return Some(Self::F32),
            _ if name.starts_with('u') => Class::Unsigned,
            _ if name.starts_with('i') => Class::Signed,
            _ => return None,
        };
        let bits = match &name[1..] {
            "size" => 64,
            bits @ ("8" | "16" | "32" | "64" | "128") => bits.parse().ok()?,
            _ => return None,
        };
        Some(Self { class, bits })
    }

    pub fn name(self) -> String {
        match self.class {
            Class::Unsigned => format!("u{}", self.bits),
            Class::Signed => format!("i{}", self.bits),
            Class::Bool => "bool".into(),
            Class::Float => "f32".into(),
        }
    }

    pub fn is_signed(self) -> bool {
        self.class == Class::Signed
    }

    /// The bits of an integer type's greatest value.
    pub fn greatest(self) -> u128 {
        olympus_dataflow::mask(self.bits - u32::from(self.is_signed()))
    }
}

/// The type of a number or a `bool`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    Known(Kind),
    /// That of a literal, which its uses decide.
    Open(usize),
}

/// The name of a struct or an enum. A tuple has none.
pub type Name = Option<Rc<str>>;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Unknown,
    Scalar(Ty),
    /// An enum's fields are its tag, and then a tuple for each variant.
    Record(Name, Vec<Type>),
    /// Only an array has a length.
    Sequence(Rc<Type>, Option<usize>),
}

impl Type {
    pub const UNIT: Self = Self::Record(None, Vec::new());

    pub fn of(kind: Kind) -> Self {
        Self::Scalar(Ty::Known(kind))
    }

    pub fn option(inner: Self) -> Self {
        Self::Record(
            Some("Option".into()),
            vec![Self::of(Kind::TAG), Self::UNIT, Self::Record(None, vec![inner])],
        )
    }

    /// How many of its parts are known.
    pub fn size(&self) -> usize {
        match self {
            Self::Unknown => 0,
            Self::Scalar(_) => 1,
            Self::Record(_, fields) => 1 + fields.iter().map(Self::size).sum::<usize>(),
            Self::Sequence(element, _) => 1 + element.size(),
        }
    }
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn describe(&self, kind: &Type) -> String {
        match kind {
            Type::Unknown => "_".into(),
            Type::Scalar(ty) => self.learned.kind(*ty).name(),
            Type::Record(Some(name), _) => name.to_string(),
            Type::Record(None, fields) => {
                format!(
                    "({})",
                    fields.iter().map(|own| self.describe(own)).collect::<Vec<_>>().join(", ")
                )
            }
            Type::Sequence(element, Some(length)) => {
                format!("[{}; {length}]", self.describe(element))
            }
            Type::Sequence(element, None) => format!("[{}]", self.describe(element)),
        }
    }

    pub(super) fn merge(&mut self, a: &Type, b: &Type) -> Lowering<Type> {
        self.learned.merge(a, b).ok_or_else(|| {
            self.invalid(format!(
                "mismatched types: `{}` and `{}`",
                self.describe(a),
                self.describe(b)
            ))
        })
    }

    pub(super) fn unify(&mut self, a: Ty, b: Ty) -> Lowering<Kind> {
        if !self.learned.unify(a, b) {
            self.merge(&Type::Scalar(a), &Type::Scalar(b))?;
        }
        Ok(self.learned.kind(a))
    }

    pub(super) fn type_of(&mut self, value: &Value<'a>) -> Lowering<Type> {
        let sequence = |element: Type, length| Type::Sequence(element.into(), length);
        Ok(match value {
            Value::Scalar(_, ty) | Value::Cell(_, ty) => Type::Scalar(*ty),
            Value::Record(name, fields) => {
                let fields = fields.iter().map(|field| self.type_of(field));
                Type::Record(name.clone(), fields.collect::<Lowering<_>>()?)
            }
            Value::Array(items) => {
                // Numbers have been given one type already, but each variant may add to an enum's.
                let is_plain = matches!(items.first(), Some(Value::Scalar(..)));
                let mut element = Type::Unknown;
                for item in items.iter().take(if is_plain { 1 } else { usize::MAX }) {
                    let own = self.type_of(item)?;
                    element = self.merge(&element, &own)?;
                }
                sequence(element, Some(items.len()))
            }
            Value::Repeat(item, length) => sequence(self.type_of(item)?, Some(*length)),
            Value::Rows(rows) => sequence(self.type_of(&rows.row)?, Some(rows.length)),
            Value::Ref(place, _) => self.type_of(&self.peek(place))?,
            Value::Slice(slice) => match self.type_of(&self.peek(&slice.place))? {
                Type::Sequence(element, _) => Type::Sequence(element, Some(slice.length)),
                other => other,
            },
            Value::List(list) => sequence(self.lists[*list].element.clone(), None),
            Value::Stream(stream) => sequence(self.streams.all[*stream].element.clone(), None),
            _ => Type::Unknown,
        })
    }

    /// `value` as one of `kind`.
    pub(super) fn conform(&mut self, value: Value<'a>, kind: &Type) -> Lowering<Value<'a>> {
        if *kind == Type::Unknown || value == Value::Undefined {
            return Ok(value);
        }
        let own = self.type_of(&value)?;
        let both = self.merge(&own, kind)?;
        if let (Value::List(list), Type::Sequence(element, _)) = (&value, &both) {
            self.lists[*list].element = Type::clone(element);
        }
        Ok(if both.size() > own.size() { self.filled(value, &both) } else { value })
    }

    /// `value` with zeros for all that it leaves undefined of `kind`.
    pub(super) fn filled(&mut self, value: Value<'a>, kind: &Type) -> Value<'a> {
        match (value, kind) {
            (Value::Undefined, Type::Scalar(ty)) => Value::Scalar(self.constant(0), *ty),
            (Value::Undefined, Type::Record(name, fields)) => Value::record(
                name.clone(),
                fields.iter().map(|own| self.filled(Value::Undefined, own)),
            ),
            (Value::Undefined, Type::Sequence(element, Some(length))) => {
                Value::Repeat(self.filled(Value::Undefined, element).into(), *length)
            }
            (Value::Record(name, values), Type::Record(_, fields)) => Value::record(
                name,
                values.iter().zip(fields).map(|(own, kind)| self.filled(own.clone(), kind)),
            ),
            (Value::Array(items), Type::Sequence(element, _)) => {
                Value::array(items.iter().map(|item| self.filled(item.clone(), element)))
            }
            (Value::Repeat(item, length), Type::Sequence(element, _)) => {
                Value::Repeat(self.filled(Value::clone(&item), element).into(), length)
            }
            (value, _) => value,
        }
    }
}
