//! How values lie in the host's memory: as `#[repr(C)]` would lay them out.

use olympus_dataflow::Net;
use olympus_ir::element::Coding;
use olympus_ir::{Element, ElementType};
use olympus_schema::limits::WIDTH_BITS;

use super::types::{Class, Kind, Ty, Type};
use super::value::Value;
use super::{Lowerer, Lowering};
use crate::items::Item;

/// A lane must fit a `double`.
const WIDEST_LANE: u32 = 32;

pub struct Layout {
    /// Each number in order, with its lowest bit.
    pub leaves: Vec<(u32, Kind)>,
    pub element: Element,
}

fn element_type(kind: Kind) -> ElementType {
    match kind.class {
        Class::Signed => ElementType::Int,
        Class::Float => ElementType::Float32,
        _ => ElementType::Uint,
    }
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn layout(&mut self, kind: &Type) -> Lowering<Layout> {
        let mut leaves = Vec::new();
        let bits = self.lay_out(kind, 0, &mut leaves)?;
        let element = match leaves[..] {
            [] => return Err(self.refuse("this type holds nothing", "pass or return numbers")),
            [(_, only)] => Element::new(only.bits, element_type(only)),
            [(_, first), ..] => {
                let has_lanes = (8..=WIDEST_LANE).contains(&first.bits)
                    && leaves.iter().all(|own| own.1 == first);
                let coding = Coding {
                    lanes: leaves.len() as u32,
                    bits: first.bits,
                    kind: element_type(first),
                    fixed: None,
                };
                Element {
                    coding: has_lanes.then_some(coding),
                    ..Element::new(bits, ElementType::Uint)
                }
            }
        };
        Ok(Layout { leaves, element })
    }

    /// In bits.
    fn alignment(&self, kind: &Type) -> u32 {
        match kind {
            Type::Scalar(ty) => self.learned.kind(*ty).bits.max(8),
            Type::Record(_, fields) => {
                fields.iter().map(|own| self.alignment(own)).max().unwrap_or(8)
            }
            Type::Sequence(element, _) => self.alignment(element),
            Type::Unknown => 8,
        }
    }

    /// Returns where it ends.
    fn lay_out(&self, kind: &Type, from: u32, leaves: &mut Vec<(u32, Kind)>) -> Lowering<u32> {
        let alignment = self.alignment(kind);
        let start = from.next_multiple_of(alignment);
        let end = match kind {
            Type::Scalar(ty) => {
                leaves.push((start, self.learned.kind(*ty)));
                start + alignment
            }
            Type::Record(Some(name), _)
                if matches!(self.declaration(name), Some(Item::Enum(_))) =>
            {
                let help = "pass a number or a `bool` for the variant, and convert it with `match` or `as`";
                return Err(self
                    .refuse(format!("the enum `{name}` cannot leave or enter the program"), help));
            }
            Type::Record(_, fields) => {
                fields.iter().try_fold(start, |at, own| self.lay_out(own, at, leaves))?
            }
            Type::Sequence(element, Some(length)) => {
                (0..*length).try_fold(start, |at, _| self.lay_out(element, at, leaves))?
            }
            _ => {
                return Err(self.refuse(
                    "the size of this type is not fixed",
                    "use an array, as in `[u8; 16]`",
                ));
            }
        };
        if end > WIDTH_BITS {
            return Err(self.refuse(
                format!("an element has at most {} bytes", WIDTH_BITS / 8),
                "make it a stream of smaller ones",
            ));
        }
        Ok(end.next_multiple_of(alignment))
    }

    /// The value of `kind` whose numbers are `leaves`, in order.
    pub(super) fn assembled(kind: &Type, leaves: &mut impl FnMut(Ty) -> Value<'a>) -> Value<'a> {
        match kind {
            Type::Scalar(ty) => leaves(*ty),
            Type::Record(name, fields) => {
                Value::record(name.clone(), fields.iter().map(|own| Self::assembled(own, leaves)))
            }
            Type::Sequence(element, length) => {
                Value::array((0..length.unwrap_or(0)).map(|_| Self::assembled(element, leaves)))
            }
            Type::Unknown => Value::Undefined,
        }
    }

    /// The value of `kind` whose number at each bit `source` gives.
    pub(super) fn unpacked(
        &mut self,
        kind: &Type,
        mut source: impl FnMut(&mut Self, u32, Kind) -> Net,
    ) -> Lowering<Value<'a>> {
        let mut leaves = self.layout(kind)?.leaves.into_iter();
        Ok(Self::assembled(kind, &mut |ty| {
            let (low, kind) = leaves.next().expect("the layout is of this type");
            Value::Scalar(source(self, low, kind), ty)
        }))
    }

    /// The numbers of `value` in order.
    pub(super) fn leaves(
        &mut self,
        value: &Value<'a>,
        kind: &Type,
        all: &mut Vec<Net>,
    ) -> Lowering<()> {
        let value = self.spelt_out(value.clone())?;
        match kind {
            Type::Record(_, fields) => fields
                .iter()
                .enumerate()
                .try_for_each(|(at, own)| self.leaves(value.part(at), own, all)),
            Type::Sequence(element, length) if value.length() == *length => (0..length
                .unwrap_or(0))
                .try_for_each(|at| self.leaves(value.part(at), element, all)),
            Type::Sequence(..) => Err(self.invalid("this array has the wrong length")),
            _ => self.scalar(value).map(|own| all.push(own.0)),
        }
    }

    /// The same, each with its lowest bit.
    pub(super) fn fields(&mut self, value: &Value<'a>, kind: &Type) -> Lowering<Vec<(u32, Net)>> {
        let mut nets = Vec::new();
        self.leaves(value, kind, &mut nets)?;
        Ok(self.layout(kind)?.leaves.into_iter().map(|own| own.0).zip(nets).collect())
    }
}
