//! Finds the method that a call means: one of the program's, or one of the prelude's.

use syn::{Expr, FnArg, GenericArgument};

use super::learned::Site;
use super::types::{Class, Kind, Type};
use super::value::{Iterator, Place, Value};
use super::{Lowerer, Lowering};
use crate::items::{Function, Item};

/// These leave an iterator for later use, which here would start afresh.
const RESUMABLE: [&str; 7] = ["next", "nth", "find", "find_map", "position", "any", "all"];

impl<'a> Lowerer<'a, '_> {
    pub(super) fn method_call(&mut self, call: &'a syn::ExprMethodCall) -> Lowering<Value<'a>> {
        let (place, name) = (self.referent(&call.receiver)?, call.method.to_string());
        let is_kept =
            matches!(&*call.receiver, Expr::Path(_) | Expr::Field(_)) && !self.scope.is_prelude;
        if is_kept
            && RESUMABLE.contains(&name.as_str())
            && matches!(self.peek(&place), Value::Iterator(_))
        {
            let help = "call it on a chain, as in `xs.iter().any(..)`, or write a `for` loop";
            return Err(self
                .refuse(format!("`{name}` cannot be called on an iterator in a variable"), help));
        }
        self.located(&call.method, |this| {
            let (key, function) = this.find_method(&place, &name)?;
            let receiver = this.receiver(function, place)?;
            // Its message is text.
            let arguments = match name.as_str() {
                "expect" if function.is_prelude => vec![Value::unit()],
                _ => this.expressions(&call.args)?,
            };
            let result = this.dispatch(
                &key,
                function,
                [vec![receiver], arguments].concat(),
                this.site(call),
            )?;
            match call.turbofish.as_ref().and_then(|own| own.args.first()) {
                Some(GenericArgument::Type(kind))
                    if ["sum", "product", "collect"].contains(&name.as_str()) =>
                {
                    this.resolve(kind).and_then(|kind| this.conform(result, &kind))
                }
                _ => Ok(result),
            }
        })
    }

    pub(super) fn call_method(
        &mut self,
        receiver: Value<'a>,
        name: &str,
        arguments: Vec<Value<'a>>,
        site: Site,
    ) -> Lowering<Value<'a>> {
        let place = self.temporary(receiver);
        let place = self.followed(place)?;
        let (key, function) = self.find_method(&place, name)?;
        let receiver = self.receiver(function, place)?;
        self.dispatch(&key, function, [vec![receiver], arguments].concat(), site)
    }

    fn dispatch(
        &mut self,
        key: &str,
        function: Function<'a>,
        arguments: Vec<Value<'a>>,
        site: Site,
    ) -> Lowering<Value<'a>> {
        if function.is_prelude {
            self.call_prelude(key, arguments, site)
        } else {
            self.enter(function, arguments, site, None, &[])
        }
    }

    fn receiver(&mut self, function: Function<'a>, place: Place) -> Lowering<Value<'a>> {
        let written = function.signature.inputs.first().map(|first| match first {
            FnArg::Receiver(own) => &*own.ty,
            FnArg::Typed(own) => &*own.ty,
        });
        match written {
            Some(syn::Type::Reference(own)) => self.borrow(place, own.mutability.is_some()),
            _ => self.read(&place),
        }
    }

    fn find_method(&mut self, place: &Place, name: &str) -> Lowering<(String, Function<'a>)> {
        let value = self.peek(place);
        let (own, modules): (String, &[&str]) = match &value {
            Value::Scalar(_, ty) | Value::Cell(_, ty) => {
                let kind = self.learned.kind(*ty);
                let modules: &[&str] = match kind.class {
                    Class::Float => &["float", "any"],
                    Class::Bool => &["boolean", "any"],
                    _ => &["integer", "any"],
                };
                (kind.name(), modules)
            }
            Value::Record(Some(kind), _) if &**kind == "Option" => {
                ("Option".into(), &["Option", "any"])
            }
            Value::Record(Some(kind), _) if &**kind == "Ordering" => {
                ("Ordering".into(), &["Ordering", "any"])
            }
            Value::Record(kind, _) => (kind.as_deref().unwrap_or("a tuple").into(), &["any"]),
            Value::List(_) => ("Vec".into(), &["vector", "sequence"]),
            Value::Stream(_) => ("a stream".into(), &["sequence", "any"]),
            Value::Iterator(own) if matches!(*own.0, Iterator::Range { .. }) => {
                ("a range".into(), &["range", "iterator", "any"])
            }
            Value::Iterator(_) => ("an iterator".into(), &["iterator"]),
            Value::Undefined => return self.scalar(value).map(|_| unreachable!("it has no type")),
            _ => ("an array".into(), &["array", "sequence", "any"]),
        };
        match self
            .items
            .get(&format!("{own}::{name}"))
            .filter(|_| !self.scope.is_prelude || matches!(value, Value::Record(..)))
        {
            Some(Item::Function(function)) => return Ok((String::new(), function)),
            Some(Item::Ambiguous) => return Err(self.ambiguous(name)),
            _ => {}
        }
        for key in modules.iter().map(|module| format!("{module}::{name}")) {
            if let Some(Item::Function(function)) = self.prelude.get(&key) {
                return Ok((key, function));
            }
        }
        let what = format!(
            "a program cannot call `{name}` on {}",
            if own.contains(' ') { own.clone() } else { format!("`{own}`") }
        );
        let help = match name {
            "push" | "extend" => "start the vector as `Vec::new()`",
            "pop" | "remove" | "insert" | "clear" | "truncate" | "drain" | "retain" => {
                "a vector is a stream, and only grows; keep a window or a stack in an array of fixed length"
            }
            "sort" | "sort_unstable" | "sort_by" | "sort_by_key" | "dedup" | "reverse" => {
                "a stream passes once; `sort` works on an array of fixed length"
            }
            "chunks" => "use `chunks_exact`, which leaves out a last short piece",
            "mul_add" => "write `a * b + c`",
            "sin" | "cos" | "tan" | "tanh" | "exp" | "ln" | "log2" | "log10" | "powf" | "atan2" => {
                "use a table, or a polynomial"
            }
            _ => {
                let mut known: Vec<&str> = modules
                    .iter()
                    .flat_map(|own| self.prelude.members(own))
                    .chain(self.items.members(&own))
                    .collect();
                known.sort_unstable();
                return Err(olympus_ir::Diagnostic::error("outside-subset", what)
                    .at(&self.span(), "")
                    .suggest(name, known));
            }
        };
        Err(self.refuse(what, help))
    }

    /// `Default::default()`.
    pub(super) fn default_of(&mut self, kind: &Type, site: Site) -> Lowering<Value<'a>> {
        let (name, fields) = match kind {
            Type::Record(name, fields) => (name, fields),
            Type::Sequence(element, Some(length)) => {
                return Ok(Value::Repeat(self.default_of(element, site)?.into(), *length));
            }
            Type::Sequence(_, None) => return Ok(self.new_list(site)),
            Type::Scalar(_) => return Ok(self.filled(Value::Undefined, kind)),
            Type::Unknown => {
                return Err(self.refuse(
                    "the type of this value is not known here",
                    "name it, as in `State::default()`",
                ));
            }
        };
        let own = name.as_deref().unwrap_or_default();
        match (self.items.get(&format!("{own}::default")), self.declaration(own)) {
            (Some(Item::Function(function)), _) => {
                self.enter(function, Vec::new(), site, None, &[])
            }
            (_, Some(Item::Enum(declared))) => {
                let is_marked =
                    |own: &syn::Variant| own.attrs.iter().any(|own| own.path().is_ident("default"));
                let mut parts: Vec<_> =
                    fields.iter().map(|own| self.filled(Value::Undefined, own)).collect();
                parts[0] =
                    Value::of(
                        self.constant(
                            declared.variants.iter().position(is_marked).unwrap_or(0) as u128
                        ),
                        Kind::TAG,
                    );
                Ok(Value::record(name.clone(), parts))
            }
            _ => {
                let fields = fields
                    .iter()
                    .zip(0..)
                    .map(|(own, place)| self.default_of(own, site.with(place)));
                Ok(Value::record(name.clone(), fields.collect::<Lowering<Vec<_>>>()?))
            }
        }
    }
}
