//! From a type as it is written to a `Type`.

use syn::{Fields, GenericArgument, PathArguments};

use super::scope::Scope;
use super::types::{Kind, Type};
use super::{Lowerer, Lowering};
use crate::items::Item;

/// The alias that labels a type.
pub const SECRET: &str = "Confidential";
const DEEPEST_TYPE: usize = 32;
const LONGEST_ARRAY: usize = 1 << 24;

pub fn generic_arguments(segment: &syn::PathSegment) -> impl Iterator<Item = &GenericArgument> {
    let list = if let PathArguments::AngleBracketed(list) = &segment.arguments {
        Some(&list.args)
    } else {
        None
    };
    list.into_iter().flatten().filter(|own| !matches!(own, GenericArgument::Lifetime(_)))
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn resolve(&mut self, written: &'a syn::Type) -> Lowering<Type> {
        self.located(written, |this| {
            Ok(match written {
                syn::Type::Reference(own) => this.resolve(&own.elem)?,
                syn::Type::Paren(own) => this.resolve(&own.elem)?,
                syn::Type::Group(own) => this.resolve(&own.elem)?,
                syn::Type::Infer(_)
                | syn::Type::ImplTrait(_)
                | syn::Type::BareFn(_)
                | syn::Type::Never(_) => Type::Unknown,
                syn::Type::Tuple(own) => Type::Record(
                    None,
                    own.elems.iter().map(|own| this.resolve(own)).collect::<Lowering<_>>()?,
                ),
                syn::Type::Slice(own) => Type::Sequence(this.resolve(&own.elem)?.into(), None),
                syn::Type::Array(own) => Type::Sequence(
                    this.resolve(&own.elem)?.into(),
                    Some(this.array_length(&own.len)?),
                ),
                syn::Type::Path(syn::TypePath { qself: None, path }) => {
                    this.resolve_segment(path.segments.last().expect("a path has a segment"))?
                }
                _ => return Err(this.unknown_type()),
            })
        })
    }

    pub(super) fn array_length(&mut self, written: &'a syn::Expr) -> Lowering<usize> {
        let length = self.expression(written).and_then(|length| self.count(length))?;
        let what = format!("an array has at most {LONGEST_ARRAY} elements");
        if length <= LONGEST_ARRAY { Ok(length) } else { Err(self.refuse(what, "shorten it")) }
    }

    fn unknown_type(&self) -> olympus_ir::Diagnostic {
        self.refuse(
            "a program cannot use this type",
            "use integers, `bool`, `f32`, and tuples, structs, enums, options and arrays of those",
        )
    }

    pub(super) fn resolve_segment(&mut self, segment: &'a syn::PathSegment) -> Lowering<Type> {
        let name = if segment.ident == "Self" {
            self.scope.owner.unwrap_or(&segment.ident)
        } else {
            &segment.ident
        };
        if let Some((_, kind)) = self.scope.generics.iter().find(|(own, _)| *own == name) {
            return Ok(kind.clone());
        }
        let name = name.to_string();
        if let Some(kind) = Kind::named(&name) {
            return Ok(Type::of(kind));
        }
        if name == SECRET {
            self.streams.label = Some(self.span());
        }
        let written = generic_arguments(segment)
            .filter_map(|own| if let GenericArgument::Type(own) = own { Some(own) } else { None });
        let written = written.take(if name == "Result" { 1 } else { usize::MAX });
        let arguments = written.map(|own| self.resolve(own)).collect::<Lowering<Vec<_>>>()?;
        let first = arguments.first().cloned().unwrap_or(Type::Unknown);
        let instead = |help: &str| Err(self.refuse(format!("a program cannot use `{name}`"), help));
        match (self.item(&name), name.as_str()) {
            (_, "Option" | "Result") => Ok(Type::option(first)),
            (Some(item @ (Item::Struct(_) | Item::Enum(_) | Item::Alias(_))), _) => {
                self.resolve_item(item, arguments)
            }
            (Some(Item::Ambiguous), _) => Err(self.ambiguous(&name)),
            (_, "Vec") => Ok(Type::Sequence(first.into(), None)),
            (_, "f64") => instead("use `f32`"),
            (_, "char" | "str" | "String") => instead("use bytes, as `u8` and `b'a'`"),
            (_, "HashMap" | "BTreeMap" | "HashSet" | "BTreeSet") => {
                instead("use an array that the key indexes, as in `counts[key as usize % 1024]`")
            }
            (_, "VecDeque") => instead("use an array with a place that wraps round, or `windows`"),
            _ => Err(self.unknown_type()),
        }
    }

    pub(super) fn resolve_item(&mut self, item: Item<'a>, arguments: Vec<Type>) -> Lowering<Type> {
        let (name, generics) = match item {
            Item::Struct(own) => (&own.ident, &own.generics),
            Item::Enum(own) if own.ident == "Option" => return Ok(Type::option(Type::Unknown)),
            Item::Enum(own) => (&own.ident, &own.generics),
            Item::Alias(own) => (&own.ident, &own.generics),
            _ => return Err(self.unknown_type()),
        };
        if let Some(constant) = generics.const_params().next() {
            self.at = constant;
            return Err(
                self.refuse("a type cannot have a constant parameter", "use a `const` of the file")
            );
        } else if self.types_deep == DEEPEST_TYPE {
            return Err(self.invalid(format!("the type `{name}` contains itself")));
        }
        let given = arguments.into_iter().chain(std::iter::repeat(Type::Unknown));
        let generics =
            generics.type_params().map(|own| &own.ident).zip(given).collect::<Vec<_>>().into();
        self.types_deep += 1;
        self.spend(1)?;
        let kind = self.within(Scope { generics, owner: Some(name), ..Scope::default() }, |this| {
            let name = Some(name.to_string().into());
            match item {
                Item::Struct(own) => Ok(Type::Record(name, this.resolve_fields(&own.fields)?)),
                Item::Enum(own) => {
                    let variants = own.variants.iter().map(|own| {
                        this.resolve_fields(&own.fields).map(|own| Type::Record(None, own))
                    });
                    Ok(Type::Record(
                        name,
                        [Ok(Type::of(Kind::TAG))]
                            .into_iter()
                            .chain(variants)
                            .collect::<Lowering<_>>()?,
                    ))
                }
                Item::Alias(own) => this.resolve(&own.ty),
                _ => unreachable!("only a type gets here"),
            }
        });
        self.types_deep -= 1;
        kind
    }

    fn resolve_fields(&mut self, fields: &'a Fields) -> Lowering<Vec<Type>> {
        fields.iter().map(|field| self.resolve(&field.ty)).collect()
    }
}
