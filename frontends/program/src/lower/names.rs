//! What the paths of a program stand for: constants, functions, variants and fields.

use olympus_ir::Diagnostic;
use syn::{Fields, Member};

use super::learned::Site;
use super::scope::{Scope, spelt};
use super::types::{Class, Kind, Type};
use super::value::{Callable, Same, Value};
use super::{Lowerer, Lowering};
use crate::items::Item;

/// A struct, or a variant of an enum.
#[derive(Clone, Copy)]
pub struct Constructor<'a> {
    pub item: Item<'a>,
    pub fields: &'a Fields,
    pub variant: Option<usize>,
}

pub fn position(fields: &Fields, member: &Member) -> Option<usize> {
    match member {
        Member::Named(name) => fields.iter().position(|own| own.ident.as_ref() == Some(name)),
        Member::Unnamed(index) => Some(index.index as usize).filter(|&place| place < fields.len()),
    }
}

impl<'a> Lowerer<'a, '_> {
    /// The program's, or else one of the prelude's types.
    pub(super) fn item(&self, name: &str) -> Option<Item<'a>> {
        let is_type = |item: &Item| matches!(item, Item::Enum(_));
        match self.scope.is_prelude {
            true => {
                self.prelude.get(&format!("binary32::{name}")).or_else(|| self.prelude.get(name))
            }
            false => self.items.get(name).or_else(|| self.prelude.get(name).filter(is_type)),
        }
    }

    /// The declaration of the struct or the enum that a value names.
    pub(super) fn declaration(&self, name: &str) -> Option<Item<'a>> {
        self.items.get(name).or_else(|| self.prelude.get(name))
    }

    pub(super) fn ambiguous(&self, name: &str) -> Diagnostic {
        self.refuse(format!("the file has several items called `{name}`"), "give each its own name")
    }

    /// The last segment of `path`, and the type or the module before it with any alias resolved.
    pub(super) fn segments(&mut self, path: &'a syn::Path) -> Lowering<(Option<String>, String)> {
        let mut last = path.segments.iter().rev();
        let name = last.next().expect("a path has a segment").ident.to_string();
        let Some(owner) = last.next() else { return Ok((None, name)) };
        let is_alias = matches!(self.item(&owner.ident.to_string()), Some(Item::Alias(_)));
        let is_generic = self.scope.generics.iter().any(|(own, _)| **own == owner.ident);
        let owner = match owner.ident.to_string() {
            own if own == "Self" || is_alias || is_generic => {
                self.resolve_segment(owner).map(|kind| self.describe(&kind))?
            }
            own if ["self", "super", "crate"].contains(&own.as_str()) => return Ok((None, name)),
            own => own,
        };
        Ok((Some(owner), name))
    }

    pub(super) fn lookup(&self, owner: Option<&str>, name: &str) -> Option<Item<'a>> {
        self.item(&owner.map_or(name.to_owned(), |owner| format!("{owner}::{name}")))
    }

    pub(super) fn constructor(&self, owner: Option<&str>, name: &str) -> Option<Constructor<'a>> {
        let own = self.scope.owner.filter(|_| name == "Self").map(ToString::to_string);
        if let Some(item @ Item::Struct(own)) = self.lookup(owner, own.as_deref().unwrap_or(name)) {
            return Some(Constructor { item, fields: &own.fields, variant: None });
        }
        let (owner, name) = match (owner, name) {
            (None | Some("Result"), "Ok") => (Some("Option"), "Some"),
            (None | Some("Result"), "Err") => (Some("Option"), "None"),
            other => other,
        };
        let own = self.items.enums.iter().filter(|_| !self.scope.is_prelude);
        let mut enums = own
            .chain(&self.prelude.enums)
            .filter(|own| owner.is_none_or(|owner| own.ident == owner));
        // Without its enum's name, a variant of the program's must not hide `None` or `Some`.
        let is_option = owner.is_none() && ["None", "Some"].contains(&name);
        enums.find_map(|&own| {
            let variant = own.variants.iter().position(|variant| variant.ident == name);
            let variant = variant.filter(|_| !is_option || own.ident == "Option")?;
            Some(Constructor {
                item: Item::Enum(own),
                fields: &own.variants[variant].fields,
                variant: Some(variant),
            })
        })
    }

    /// The types of the fields that `constructor` takes, and the type that it makes.
    pub(super) fn constructed(
        &mut self,
        constructor: Constructor<'a>,
    ) -> Lowering<(Vec<Type>, Type)> {
        let whole = self.resolve_item(constructor.item, Vec::new())?;
        let Type::Record(_, fields) = &whole else { unreachable!("a constructor makes a record") };
        match constructor.variant.map(|variant| &fields[1 + variant]) {
            Some(Type::Record(_, own)) => Ok((own.clone(), whole)),
            _ => Ok((fields.clone(), whole)),
        }
    }

    pub(super) fn construct(
        &mut self,
        constructor: Constructor<'a>,
        values: Vec<Value<'a>>,
    ) -> Lowering<Value<'a>> {
        let (kinds, Type::Record(name, all)) = self.constructed(constructor)? else {
            unreachable!("it is a record")
        };
        if kinds.len() != values.len() {
            return Err(self.invalid(format!("this takes {} fields", kinds.len())));
        }
        let fields = values.into_iter().zip(&kinds).map(|(value, kind)| self.conform(value, kind));
        let fields = fields.collect::<Lowering<Vec<_>>>()?;
        let Some(variant) = constructor.variant else { return Ok(Value::record(name, fields)) };
        let mut parts = vec![Value::Undefined; all.len()];
        parts[0] = Value::of(self.constant(variant as u128), Kind::TAG);
        parts[1 + variant] = Value::tuple(fields);
        Ok(Value::record(name, parts))
    }

    /// A path that is no variable.
    pub(super) fn named(&mut self, path: &'a syn::ExprPath) -> Lowering<Value<'a>> {
        let (owner, name) = self.segments(&path.path)?;
        let callable = Value::Callable(Same(Callable::Named(path, self.scope.clone()).into()));
        if let Some(value) = self.named_constant(owner.as_deref(), &name)? {
            return Ok(value);
        }
        match (self.lookup(owner.as_deref(), &name), self.constructor(owner.as_deref(), &name)) {
            (Some(Item::Ambiguous), _) => Err(self.ambiguous(&name)),
            (_, Some(own)) if matches!(own.fields, Fields::Unit) => self.construct(own, Vec::new()),
            (Some(Item::Function(_)), _) | (_, Some(_)) => Ok(callable),
            _ if owner.is_some() && name.starts_with(char::is_lowercase) => Ok(callable),
            _ => Err(self
                .invalid(format!("cannot find `{name}`"))
                .help("a program is one file, and uses no crate")),
        }
    }

    pub(super) fn named_constant(
        &mut self,
        owner: Option<&str>,
        name: &str,
    ) -> Lowering<Option<Value<'a>>> {
        let Some(Item::Constant { kind, value, owner }) = self.lookup(owner, name) else {
            return Ok(owner
                .and_then(|owner| built_in(owner, name))
                .map(|(bits, kind)| Value::of(self.constant(bits), kind)));
        };
        let key = std::ptr::from_ref(value).addr();
        if !self.constants.contains_key(&key) {
            let scope = Scope {
                owner,
                context: Site::default().of(value),
                is_prelude: self.scope.is_prelude,
                ..Scope::default()
            };
            let conditions = std::mem::take(&mut self.path.conditions);
            let own = self.deeper(scope, |this| {
                this.resolve(kind).and_then(|kind| this.expression_as(value, &kind))
            })?;
            self.path.conditions = conditions;
            self.constants.insert(key, own);
        }
        Ok(Some(self.constants[&key].clone()))
    }

    pub(super) fn field_number(&self, whole: &Value<'a>, member: &Member) -> Lowering<usize> {
        let found = match (whole, member) {
            (Value::Record(Some(name), _), _) => match self.declaration(name) {
                Some(Item::Struct(own)) => position(&own.fields, member),
                _ => None,
            },
            (Value::Record(None, fields), Member::Unnamed(index)) => {
                Some(index.index as usize).filter(|&at| at < fields.len())
            }
            (Value::Undefined, _) => Some(0),
            _ => None,
        };
        found.ok_or_else(|| self.invalid("there is no such field"))
    }

    /// For the part at `place` of `whole`, which is called `name`.
    pub(super) fn part_name(&self, name: &str, whole: &Value<'a>, place: usize) -> String {
        let declared =
            if let Value::Record(Some(kind), _) = whole { self.declaration(kind) } else { None };
        let own = match (declared, whole) {
            (Some(Item::Struct(own)), _) => {
                own.fields.iter().nth(place).and_then(|own| own.ident.as_ref())
            }
            (Some(Item::Enum(_)), _) if place == 0 => return format!("{name}_variant"),
            (Some(Item::Enum(own)), _) => own.variants.iter().nth(place - 1).map(|own| &own.ident),
            (_, Value::Record(None, fields)) if fields.len() == 1 => return name.to_owned(),
            _ => None,
        };
        format!("{name}_{}", own.map_or(place.to_string(), spelt))
    }
}

fn built_in(owner: &str, name: &str) -> Option<(u128, Kind)> {
    use std::f32::consts::*;
    let reals = [
        ("MAX", f32::MAX),
        ("MIN", f32::MIN),
        ("MIN_POSITIVE", f32::MIN_POSITIVE),
        ("EPSILON", f32::EPSILON),
        ("INFINITY", f32::INFINITY),
        ("NEG_INFINITY", f32::NEG_INFINITY),
        ("NAN", f32::NAN),
        ("PI", PI),
        ("TAU", TAU),
        ("E", E),
        ("SQRT_2", SQRT_2),
        ("FRAC_1_SQRT_2", FRAC_1_SQRT_2),
        ("FRAC_PI_2", FRAC_PI_2),
        ("FRAC_PI_4", FRAC_PI_4),
        ("LN_2", LN_2),
        ("LN_10", LN_10),
        ("LOG2_E", LOG2_E),
    ];
    let kind = if owner == "consts" { Kind::F32 } else { Kind::named(owner)? };
    match (kind.class, name) {
        (Class::Float, _) => {
            reals.iter().find(|own| own.0 == name).map(|own| (own.1.to_bits().into(), kind))
        }
        (_, "MAX") => Some((kind.greatest(), kind)),
        (_, "MIN") => Some((u128::from(kind.is_signed()) << (kind.bits - 1), kind)),
        (_, "BITS") => Some((kind.bits.into(), Kind::U32)),
        _ => None,
    }
}
