//! Statements and expressions.

use olympus_dataflow::mask;
use syn::{Expr, Lit, Pat, Stmt};

use super::names::position;
use super::types::{Class, Kind, Ty, Type};
use super::value::{Iterator, Value};
use super::{Lowerer, Lowering};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn block(&mut self, block: &'a syn::Block) -> Lowering<Value<'a>> {
        self.block_as(block, &Type::Unknown)
    }

    pub(super) fn block_as(&mut self, block: &'a syn::Block, kind: &Type) -> Lowering<Value<'a>> {
        let (bindings, mut value) = (self.scope.bindings.clone(), Value::unit());
        for (place, statement) in block.stmts.iter().enumerate() {
            let is_last = place + 1 == block.stmts.len();
            match statement {
                Stmt::Local(local) => self.located(local, |this| this.local(local))?,
                Stmt::Expr(own, None) if is_last => value = self.expression_as(own, kind)?,
                Stmt::Expr(own, _) => {
                    if self.expression(own)? == Value::Undefined {
                        value = Value::Undefined;
                        break;
                    }
                }
                Stmt::Item(_) | Stmt::Macro(_) => {}
            }
            // What the prelude has after a certain `return` may not suit the types of this call.
            if self.scope.is_prelude && !is_last && self.has_left() {
                value = Value::Undefined;
                break;
            }
        }
        self.scope.bindings = bindings;
        Ok(value)
    }

    /// Whether the present function has certainly returned.
    fn has_left(&self) -> bool {
        let depth = self.scope.function.as_ref().map(|frame| frame.depth);
        let last = self.path.conditions.last();
        last.is_some_and(|own| {
            Some(own.depth) == depth && self.stage.flow.value(own.holds) == Some(0)
        })
    }

    fn local(&mut self, local: &'a syn::Local) -> Lowering<()> {
        let kind = if let Pat::Type(typed) = &local.pat {
            self.resolve(&typed.ty)?
        } else {
            Type::Unknown
        };
        let Some(init) = &local.init else {
            return self.bind_pattern(&local.pat, Value::Undefined);
        };
        let Some((_, otherwise)) = &init.diverge else {
            let value = self.expression_as(&init.expr, &kind)?;
            return self.bind_pattern(&local.pat, value);
        };
        let place = self.place(&init.expr)?;
        let fits = self.pattern(&local.pat, place, false)?.unwrap_or(self.constant(0));
        self.scoped(|this| {
            this.forbid(fits);
            this.expression(otherwise).map(drop)
        })
    }

    /// For an expression whose type is known, which a few need.
    pub(super) fn expression_as(
        &mut self,
        expression: &'a Expr,
        kind: &Type,
    ) -> Lowering<Value<'a>> {
        self.located(expression, |this| {
            let value = match expression {
                Expr::Call(call) => this.call(call, kind)?,
                _ => this.expression(expression)?,
            };
            this.conform(value, kind)
        })
    }

    pub(super) fn expression(&mut self, expression: &'a Expr) -> Lowering<Value<'a>> {
        self.located(expression, |this| this.spend(1).and_then(|()| this.evaluate(expression)))
    }

    pub(super) fn expressions(
        &mut self,
        all: impl IntoIterator<Item = &'a Expr>,
    ) -> Lowering<Vec<Value<'a>>> {
        all.into_iter().map(|own| self.expression(own)).collect()
    }

    fn evaluate(&mut self, expression: &'a Expr) -> Lowering<Value<'a>> {
        match expression {
            Expr::Lit(own) => self.literal(&own.lit),
            Expr::Paren(own) => self.expression(&own.expr),
            Expr::Group(own) => self.expression(&own.expr),
            Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), .. }) | Expr::Path(_) | Expr::Field(_) | Expr::Index(_) => {
                self.place(expression).and_then(|place| self.read(&place))
            }
            Expr::Reference(own) => self.place(&own.expr).and_then(|place| self.borrow(place, own.mutability.is_some())),
            Expr::Unary(own) => self.unary(own),
            Expr::Binary(own) => self.binary(own),
            Expr::Cast(own) => self.cast_expression(own),
            Expr::Assign(own) => {
                let value = self.expression(&own.right)?;
                self.destructure(&own.left, value).map(|()| Value::unit())
            }
            Expr::Tuple(own) => self.expressions(&own.elems).map(Value::tuple),
            Expr::Array(own) => {
                let (items, mut element) = (self.expressions(&own.elems)?, Type::Unknown);
                for item in &items {
                    element = self.type_of(item).and_then(|own| self.merge(&element, &own))?;
                }
                Ok(Value::array(items.into_iter().map(|item| self.filled(item, &element))))
            }
            Expr::Repeat(own) => {
                let (item, length) = (self.expression(&own.expr)?, self.array_length(&own.len)?);
                if matches!(item, Value::List(_)) {
                    return Err(self.refuse("a vector cannot be repeated", "use arrays of fixed length"));
                }
                Ok(Value::Repeat(item.into(), length))
            }
            Expr::Struct(own) => self.record(own),
            Expr::Range(own) => self.range(own),
            Expr::Closure(own) => self.closure(own),
            Expr::Call(own) => self.call(own, &Type::Unknown),
            Expr::MethodCall(own) => self.method_call(own),
            Expr::Block(own) if own.label.is_none() => self.block(&own.block),
            Expr::Block(own) => self.breakable(own, own.label.as_ref(), false, |this| this.block(&own.block)),
            Expr::Unsafe(own) => self.block(&own.block),
            Expr::Const(own) => self.block(&own.block),
            Expr::If(own) => self.branch(own),
            Expr::Match(own) => self.cases(own),
            Expr::Try(own) => self.question(own),
            Expr::ForLoop(own) => self.for_loop(own),
            Expr::While(own) => self.open_loop(own, own.label.as_ref(), Some(&own.cond), &own.body),
            Expr::Loop(own) => self.open_loop(own, own.label.as_ref(), None, &own.body),
            Expr::Break(own) => self.jump(self.scope.exits.clone(), own.label.as_ref(), own.expr.as_deref()),
            Expr::Continue(own) => self.jump(self.scope.turns.clone(), own.label.as_ref(), None),
            Expr::Return(own) => self.jump(self.scope.function.clone(), None, own.expr.as_deref()),
            Expr::Yield(syn::ExprYield { expr: Some(item), .. }) if self.scope.is_prelude => {
                let (item, consumer) = (self.expression(item)?, self.scope.consumer.clone());
                self.consume(&consumer.expect("a generator has a consumer"), item).map(|()| Value::unit())
            }
            Expr::Macro(_) => Err(self.refuse(
                "a program cannot use this macro",
                "hardware prints nothing; there are `vec!`, `matches!`, `assert!`, `assert_eq!`, `panic!` and `unreachable!`",
            )),
            _ => Err(self.refuse("a program cannot use this kind of expression", "use `let`, `if`, `match`, `for` and calls")),
        }
    }

    pub(super) fn literal(&mut self, literal: &'a Lit) -> Lowering<Value<'a>> {
        let (digits, suffix, is_real) = match literal {
            Lit::Bool(own) => return Ok(self.boolean(own.value)),
            Lit::Byte(own) => {
                return Ok(Value::of(self.constant(own.value().into()), Kind::unsigned(8)));
            }
            Lit::ByteStr(own) => {
                return Ok(Value::array(
                    own.value()
                        .into_iter()
                        .map(|byte| Value::of(self.constant(byte.into()), Kind::unsigned(8))),
                ));
            }
            Lit::Int(own) => (own.base10_digits(), own.suffix(), own.suffix().starts_with('f')),
            Lit::Float(own) => (own.base10_digits(), own.suffix(), true),
            _ => return Err(self.refuse("a program has no text", "use bytes, as in `b'a'`")),
        };
        let ty = match Kind::named(suffix) {
            _ if suffix == "f64" => {
                return Err(self.refuse("a program cannot use `f64`", "use `f32`"));
            }
            Some(kind) => Ty::Known(kind),
            None => {
                self.learned.open(self.site(literal), if is_real { Kind::F32 } else { Kind::I32 })
            }
        };
        let kind = self.learned.kind(ty);
        if is_real && self.learned.is_open(ty) {
            self.open_reals.push((ty, self.at));
        }
        let bits = match kind.class {
            Class::Float => digits.parse::<f32>().ok().map(|real| real.to_bits().into()),
            _ => digits
                .strip_prefix('-')
                .map_or(digits.parse().ok(), |own| own.parse().ok().map(u128::wrapping_neg)),
        };
        let bits = bits.ok_or_else(|| self.invalid("this number is too large"))?;
        Ok(Value::Scalar(self.constant(bits & mask(kind.bits)), ty))
    }

    /// The left side of an assignment.
    fn destructure(&mut self, target: &'a Expr, value: Value<'a>) -> Lowering<()> {
        let parts = match target {
            Expr::Tuple(own) => &own.elems,
            Expr::Array(own) => &own.elems,
            Expr::Infer(_) => return Ok(()),
            _ => return self.place(target).and_then(|place| self.assign(&place, value)),
        };
        let value = self.spelt_out(value)?;
        parts
            .iter()
            .enumerate()
            .try_for_each(|(place, part)| self.destructure(part, value.part(place).clone()))
    }

    fn record(&mut self, literal: &'a syn::ExprStruct) -> Lowering<Value<'a>> {
        let (owner, name) = self.segments(&literal.path)?;
        let constructor = self
            .constructor(owner.as_deref(), &name)
            .ok_or_else(|| self.invalid(format!("cannot find `{name}`")))?;
        let (kinds, whole) = self.constructed(constructor)?;
        let mut fields = vec![None; kinds.len()];
        for field in &literal.fields {
            let place = position(constructor.fields, &field.member)
                .ok_or_else(|| self.invalid("there is no such field"))?;
            fields[place] = Some(self.expression_as(&field.expr, &kinds[place])?);
        }
        let rest =
            literal.rest.as_ref().map(|rest| self.expression_as(rest, &whole)).transpose()?;
        let fields = fields
            .into_iter()
            .enumerate()
            .map(|(place, own)| own.or_else(|| Some(rest.as_ref()?.part(place).clone())));
        let fields =
            fields.collect::<Option<_>>().ok_or_else(|| self.invalid("a field is missing"))?;
        self.construct(constructor, fields)
    }

    fn range(&mut self, range: &'a syn::ExprRange) -> Lowering<Value<'a>> {
        let mut end = |own: &'a Option<Box<Expr>>| {
            own.as_ref()
                .map(|own| self.expression(own).and_then(|own| self.scalar(own)))
                .transpose()
        };
        let (start, end) = (end(&range.start)?, end(&range.end)?);
        let ty = start.or(end).map_or(Ty::Known(Kind::USIZE), |own| own.1);
        self.unify(ty, end.map_or(ty, |own| own.1))?;
        let is_inclusive = matches!(range.limits, syn::RangeLimits::Closed(_));
        Ok(Value::iterator(Iterator::Range {
            start: start.map(|own| own.0),
            end: end.map(|own| own.0),
            ty,
            is_inclusive,
        }))
    }
}
