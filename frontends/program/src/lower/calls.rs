//! Calls of functions and closures, which are all inlined.

use std::rc::Rc;

use syn::visit::Visit;
use syn::{Expr, FnArg, ReturnType};

use super::learned::Site;
use super::resolve::generic_arguments;
use super::scope::{Consumer, Scope};
use super::types::{Kind, Type};
use super::value::{Callable, Iterator, Place, Same, Value};
use super::{Lowerer, Lowering};
use crate::items::{Function, Item};

const DEEPEST_CALL: usize = 128;

fn yields(function: Function) -> bool {
    matches!(&function.signature.output, ReturnType::Type(_, kind) if matches!(&**kind, syn::Type::Path(own) if own.path.is_ident("Yields")))
}

/// The names that an expression may read as variables.
#[derive(Default)]
struct Mentioned<'a>(Vec<&'a syn::Ident>);

impl<'a> Visit<'a> for Mentioned<'a> {
    fn visit_expr_path(&mut self, path: &'a syn::ExprPath) {
        self.0.extend(path.path.get_ident().filter(|name| !self.0.contains(name)));
    }
}

impl<'a> Lowerer<'a, '_> {
    /// With `move`, it has its own copy of each variable.
    pub(super) fn closure(&mut self, closure: &'a syn::ExprClosure) -> Lowering<Value<'a>> {
        let (mut scope, mut mentioned) = (self.scope.clone(), Mentioned::default());
        if closure.capture.is_some() {
            mentioned.visit_expr(&closure.body);
        }
        for name in mentioned.0 {
            let Some(variable) = self.scope.find(name) else { continue };
            let (value, spelt) =
                (self.read(&Place { variable, steps: Vec::new() })?, super::scope::spelt(name));
            scope.bind(name, self.declare(&spelt, self.site(closure).of(name), value));
        }
        Ok(Value::Callable(Same(Callable::Closure(closure, scope).into())))
    }

    /// Runs `work` in `scope`, as one more call.
    pub(super) fn deeper<T>(
        &mut self,
        scope: Scope<'a>,
        work: impl FnOnce(&mut Self) -> Lowering<T>,
    ) -> Lowering<T> {
        if self.calls_deep == DEEPEST_CALL {
            return Err(
                self.refuse("a program cannot call itself", "write it as a loop of fixed length")
            );
        }
        self.calls_deep += 1;
        let result = self.within(scope, |this| this.scoped(work))?;
        self.calls_deep -= 1;
        Ok(result)
    }

    /// `wanted` is the type of the result, if that is known.
    pub(super) fn call(&mut self, call: &'a syn::ExprCall, wanted: &Type) -> Lowering<Value<'a>> {
        let site = self.site(call);
        let path = match &*call.func {
            Expr::Path(own)
                if own.path.get_ident().is_none_or(|name| self.scope.find(name).is_none()) =>
            {
                own
            }
            other => {
                let (callable, arguments) =
                    (self.expression(other)?, self.expressions(&call.args)?);
                return self.apply(callable, arguments, site);
            }
        };
        let (owner, name) = self.segments(&path.path)?;
        match (owner.as_deref(), name.as_str(), call.args.first()) {
            (
                Some("intrinsic"),
                "panic",
                Some(Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(deed), .. })),
            ) => {
                let always = self.constant(1);
                self.panic_if(always, &deed.value()).map(|()| Value::Undefined)
            }
            // The capacity is often the stream's length, which is not known yet.
            (Some("Vec"), "with_capacity", capacity) => {
                if let Some(variable @ Expr::Path(_)) = capacity {
                    self.expression_as(variable, &Type::of(Kind::USIZE))?;
                }
                self.call_path(path, Some("Vec"), "new", Vec::new(), wanted, site)
            }
            _ => self
                .expressions(&call.args)
                .and_then(|own| self.call_path(path, owner.as_deref(), &name, own, wanted, site)),
        }
    }

    pub(super) fn apply(
        &mut self,
        callable: Value<'a>,
        arguments: Vec<Value<'a>>,
        site: Site,
    ) -> Lowering<Value<'a>> {
        let Value::Callable(callable) = self.plain(callable)? else {
            return Err(self.invalid("this cannot be called"));
        };
        match &*callable.0 {
            Callable::Named(path, scope) => self.within(scope.clone(), |this| {
                let (owner, name) = this.segments(&path.path)?;
                this.call_path(path, owner.as_deref(), &name, arguments, &Type::Unknown, site)
            }),
            Callable::Closure(closure, scope) => self.deeper(scope.clone(), |this| {
                this.body(*closure, &closure.output, |this, kind| {
                    closure
                        .inputs
                        .iter()
                        .zip(arguments)
                        .try_for_each(|(pattern, value)| this.bind_pattern(pattern, value))?;
                    this.expression_as(&closure.body, kind)
                })
            }),
        }
    }

    /// Runs `work` as what a `return` leaves.
    pub(super) fn body<T>(
        &mut self,
        node: &T,
        output: &'a ReturnType,
        work: impl FnOnce(&mut Self, &Type) -> Lowering<Value<'a>>,
    ) -> Lowering<Value<'a>> {
        let frame = Rc::new(self.frame(node, None));
        (self.scope.function, self.scope.exits, self.scope.turns) =
            (Some(frame.clone()), None, None);
        let kind = match output {
            ReturnType::Type(_, kind)
                if self.scope.consumer.is_none() || !self.scope.is_prelude =>
            {
                self.resolve(kind)?
            }
            _ => Type::Unknown,
        };
        let value = work(self, &kind)?;
        self.result(&frame, value).and_then(|value| self.conform(value, &kind))
    }

    fn call_path(
        &mut self,
        path: &'a syn::ExprPath,
        owner: Option<&str>,
        name: &str,
        mut arguments: Vec<Value<'a>>,
        wanted: &Type,
        site: Site,
    ) -> Lowering<Value<'a>> {
        let (item, last) =
            (self.lookup(owner, name), path.path.segments.last().expect("a path has a segment"));
        let callee = self
            .callees
            .iter()
            .find(|own| own.kernel.name == name)
            .filter(|_| !self.scope.is_prelude);
        match (item, callee) {
            (Some(Item::Ambiguous), _) => return Err(self.ambiguous(name)),
            (Some(Item::Function(function)), Some(callee)) if function.owner.is_none() => {
                return self.call_kernel(*callee, function, arguments);
            }
            (Some(Item::Function(_)), _) if self.scope.is_prelude => {
                return self.call_prelude(
                    &format!("{}::{name}", owner.unwrap_or("binary32")),
                    arguments,
                    site,
                );
            }
            (Some(Item::Function(function)), _) => {
                let given = generic_arguments(last)
                    .map(|own| self.generic(own))
                    .collect::<Lowering<Vec<_>>>()?;
                return self.enter(function, arguments, site, None, &given);
            }
            (None, Some(callee)) => return Err(self.undeclared(*callee)),
            _ => {}
        }
        if let Some(constructor) = self.constructor(owner, name) {
            arguments.truncate(if name == "Err" { 0 } else { arguments.len() });
            return self.construct(constructor, arguments);
        }
        let segments = &path.path.segments;
        let named = match (&path.qself, segments.iter().rev().nth(1)) {
            (Some(own), _) => self.resolve(&own.ty)?,
            (_, Some(own))
                if owner.is_some_and(|it| {
                    it == "Vec" || Kind::named(it).is_some() || self.items.get(it).is_some()
                }) =>
            {
                self.resolve_segment(own)?
            }
            _ => wanted.clone(),
        };
        let zero = self.filled(Value::Undefined, &named);
        match (owner, name, &named, arguments.len()) {
            (Some("intrinsic"), ..) if self.scope.is_prelude => {
                self.intrinsic(name, arguments, site)
            }
            (_, "default", _, 0) => self.default_of(&named, site),
            (_, "from_fn", Type::Sequence(_, Some(length)), 1) => {
                arguments.insert(0, self.usize(*length));
                self.call_prelude("array::sized", arguments, site)
            }
            (_, "from_fn", ..) => Err(self.refuse(
                "the length of this array is not known here",
                "give it to a `let` with a type",
            )),
            (Some("mem"), "take", _, 1) => {
                let fresh =
                    self.type_of(&arguments[0]).and_then(|kind| self.default_of(&kind, site))?;
                self.call_prelude("mem::replace", vec![arguments.remove(0), fresh], site)
            }
            (Some("Vec"), "new" | "from", ..) => self
                .call_prelude(&format!("vector::{name}"), arguments, site)
                .and_then(|own| self.conform(own, &named)),
            (Some(_), "from", Type::Scalar(ty), 1) => self.cast(arguments.remove(0), *ty, site),
            (Some(_), "try_from", Type::Scalar(_), 1) => {
                self.call_prelude("hidden::converted", vec![arguments.remove(0), zero], site)
            }
            (Some(_), "from_le_bytes" | "from_be_bytes", Type::Scalar(_), 1)
                if owner != Some("f32") =>
            {
                arguments.extend([zero, self.boolean(name == "from_be_bytes")]);
                self.call_prelude("hidden::from_bytes", arguments, site)
            }
            (Some("f32"), "from_bits", ..) => {
                self.call_prelude("float::from_bits", arguments, site)
            }
            (Some(module @ ("mem" | "cmp" | "iter")), ..)
                if self.prelude.get(&format!("{module}::{name}")).is_some() =>
            {
                self.call_prelude(&format!("{module}::{name}"), arguments, site)
            }
            (None, "min" | "max", _, 2) => {
                self.call_prelude(&format!("cmp::{name}"), arguments, site)
            }
            (None, "drop", ..) => Ok(Value::unit()),
            (Some(owner), _, _, 1..)
                if Kind::named(owner).is_some() || ["Option", "Ord", "Into"].contains(&owner) =>
            {
                let kind = Kind::named(owner).map_or(Type::Unknown, Type::of);
                let receiver = self.conform(arguments.remove(0), &kind)?;
                self.call_method(receiver, name, arguments, site)
            }
            _ => {
                if let Some(own) = segments.iter().rev().nth(1).filter(|own| {
                    own.ident.to_string().starts_with(|it: char| it.is_uppercase() || it == 'f')
                }) {
                    self.resolve_segment(own)?;
                }
                Err(self.refuse(
                    format!("a program cannot call `{name}`"),
                    "call the file's own functions, or kernels of the system",
                ))
            }
        }
    }

    pub(super) fn call_prelude(
        &mut self,
        name: &str,
        arguments: Vec<Value<'a>>,
        mut context: Site,
    ) -> Lowering<Value<'a>> {
        let Some(Item::Function(function)) = self.prelude.get(name) else {
            unreachable!("the prelude has `{name}`")
        };
        // Its literals may follow from a type that is still a guess.
        for argument in &arguments {
            if let Value::Scalar(_, ty) = argument {
                let Kind { class, bits } = self.learned.kind(*ty);
                context = context.with(u64::from(bits) << 2 | class as u64);
            }
        }
        if yields(function) {
            return Ok(Value::iterator(Iterator::Generator { function, arguments, context }));
        }
        self.enter(function, arguments, context, None, &[])
    }

    pub(super) fn enter(
        &mut self,
        function: Function<'a>,
        arguments: Vec<Value<'a>>,
        context: Site,
        consumer: Option<Rc<Consumer<'a>>>,
        given: &[(Type, Value<'a>)],
    ) -> Lowering<Value<'a>> {
        let Function { signature, body, owner, is_prelude } = function;
        let Some(body) = body else {
            let what = format!("`{}` has no body, and is no kernel of the system", signature.ident);
            return Err(self.refuse(what, "list a kernel of that name under `kernels:`"));
        };
        if signature.inputs.len() != arguments.len() {
            return Err(self
                .invalid(format!("`{}` is given the wrong number of arguments", signature.ident)));
        }
        self.deeper(Scope { owner, context, consumer, is_prelude, ..Scope::default() }, |this| {
            this.bind_generics(signature, &arguments, given)?;
            this.body(signature, &signature.output, |this, kind| {
                for (parameter, value) in signature.inputs.iter().zip(arguments) {
                    match parameter {
                        FnArg::Typed(own) => {
                            let value = this
                                .resolve(&own.ty)
                                .and_then(|kind| this.conform(value, &kind))?;
                            this.bind_pattern(&own.pat, value)?;
                        }
                        FnArg::Receiver(_) => this.bind(this.items.receiver, value),
                    }
                }
                this.block_as(body, kind)
            })
        })
    }
}
