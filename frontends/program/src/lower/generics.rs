//! The generic parameters of a function, as one call has them.

use syn::{Expr, FnArg, GenericArgument};

use super::types::Type;
use super::value::Value;
use super::{Lowerer, Lowering};

fn length_named(written: &syn::Type, actual: &Type, name: &syn::Ident) -> Option<usize> {
    match (written, actual) {
        (syn::Type::Reference(own), _) => length_named(&own.elem, actual, name),
        (syn::Type::Array(own), Type::Sequence(element, length)) => match &own.len {
            Expr::Path(own) if own.path.is_ident(name) => *length,
            _ => length_named(&own.elem, element, name),
        },
        _ => None,
    }
}

impl<'a> Lowerer<'a, '_> {
    /// A type, or else a constant.
    pub(super) fn generic(&mut self, argument: &'a GenericArgument) -> Lowering<(Type, Value<'a>)> {
        let constant = match argument {
            GenericArgument::Const(own) => Some(self.expression(own)?),
            GenericArgument::Type(syn::Type::Path(own)) => match own.path.get_ident() {
                Some(name) => match self.scope.find(name) {
                    Some(variable) => Some(self.variables[variable].value.clone()),
                    None => self.named_constant(None, &name.to_string())?,
                },
                None => None,
            },
            _ => None,
        };
        match (constant, argument) {
            (None, GenericArgument::Type(own)) => Ok((self.resolve(own)?, Value::Undefined)),
            (constant, _) => Ok((Type::Unknown, constant.unwrap_or(Value::Undefined))),
        }
    }

    /// A constant that is not `given` is the length of an array among the arguments.
    pub(super) fn bind_generics(
        &mut self,
        signature: &'a syn::Signature,
        arguments: &[Value<'a>],
        given: &[(Type, Value<'a>)],
    ) -> Lowering<()> {
        let (mut given, mut types) = (given.iter().cloned(), Vec::new());
        for parameter in &signature.generics.params {
            match parameter {
                syn::GenericParam::Lifetime(_) => {}
                syn::GenericParam::Type(own) => {
                    types.push((&own.ident, given.next().map_or(Type::Unknown, |own| own.0)))
                }
                syn::GenericParam::Const(own) => {
                    let mut value = given.next().map(|own| own.1);
                    for (input, argument) in signature.inputs.iter().zip(arguments) {
                        if let (None, FnArg::Typed(input)) = (&value, input) {
                            value = length_named(&input.ty, &self.type_of(argument)?, &own.ident)
                                .map(|own| self.usize(own));
                        }
                    }
                    let unknown = || {
                        self.refuse(
                            format!("`{}` is not known here", own.ident),
                            "give it as in `f::<8>(x)`",
                        )
                    };
                    let value = value.ok_or_else(unknown)?;
                    let value =
                        self.resolve(&own.ty).and_then(|kind| self.conform(value, &kind))?;
                    self.bind(&own.ident, value);
                }
            }
        }
        // Each type of the `impl` around it is whatever the arguments have.
        types.extend(
            self.scope
                .owner
                .into_iter()
                .flat_map(|own| self.items.generics_of(own))
                .map(|own| (own, Type::Unknown)),
        );
        self.scope.generics = types.into();
        Ok(())
    }
}
