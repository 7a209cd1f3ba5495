//! A module with some of its parameters set from outside.

use olympus_ir::{Diagnostic, Diagnostics, Span};
use olympus_netlist::Parameter;

use super::declaration::Class;
use super::library::Library;
use super::scope::{Scope, World};
use super::value::{self, Shape, Value};
use super::{Design, Port, ports, unknown_top};

/// The local parameter by which a block says whether it can be built with its other parameters.
const LEGAL: &str = "LEGAL";

impl Design {
    /// The ports of the module `name`, which the user asked for at `wanted`, when each parameter of
    /// `settings` is set. One without a value is set to something that no width depends on.
    pub fn ports_with(
        &self,
        name: &str,
        wanted: &Span,
        settings: &[(&str, Option<i32>)],
    ) -> Result<Vec<Port>, Diagnostics> {
        let values = settings
            .iter()
            .map(|&(name, number)| (name, number.map(|own| Value::new(own, Shape::INTEGER))));
        self.elaborate(name, wanted, &values.collect::<Vec<_>>(), false).map(|(ports, _)| ports)
    }

    /// The same for an instance in a netlist. `None` if the module's `LEGAL` is false.
    pub fn signature(
        &self,
        name: &str,
        wanted: &Span,
        parameters: &[(String, Parameter)],
    ) -> Result<Option<Vec<Port>>, Diagnostics> {
        let values: Vec<_> =
            parameters.iter().map(|(name, parameter)| (&name[..], value_of(parameter))).collect();
        self.elaborate(name, wanted, &values, true)
            .map(|(ports, is_legal)| is_legal.then_some(ports))
    }

    fn elaborate(
        &self,
        name: &str,
        wanted: &Span,
        settings: &[(&str, Option<Value>)],
        is_block: bool,
    ) -> Result<(Vec<Port>, bool), Diagnostics> {
        let library = Library::index(&self.files)?;
        let top = library.module(name)?.ok_or_else(|| unknown_top(&library, name, wanted))?;
        let declared = top.body.declarations.iter().filter(|d| d.class == Class::Parameter);
        let declared: Vec<&str> = declared.map(|parameter| parameter.name.name()).collect();
        if let Some((unknown, _)) = settings.iter().find(|(name, _)| !declared.contains(name)) {
            let message = format!("the module `{name}` has no parameter `{unknown}`");
            let error = Diagnostic::error("unknown-parameter", message).at(wanted, "");
            return Err(error.suggest(unknown, declared).into());
        }
        let overrides = declared.into_iter().filter_map(|parameter| {
            let value = settings.iter().find(|(name, _)| *name == parameter)?.1.clone()?;
            Some((parameter, Ok(value)))
        });
        let world = World::new(&library);
        let world = if is_block { world.with_any_width() } else { world };
        let scope = Scope::new(&top.body, overrides.collect(), &world);
        let legal = top
            .body
            .parameters
            .get(LEGAL)
            .map(|own| scope.constant(std::slice::from_ref(own.name), own.name));
        let is_legal = legal.and_then(Result::ok).is_none_or(|value| value.is_true());
        Ok((ports::of(top, &scope)?, is_legal))
    }
}

/// `None` for one too wide to evaluate, such as the contents of a ROM.
fn value_of(parameter: &Parameter) -> Option<Value> {
    match parameter {
        Parameter::Integer(number) => Some(Value::new(*number, Shape::INTEGER)),
        Parameter::Text(text) => Value::from_text(text),
        Parameter::Bits(bits) => {
            let shape = Shape::unsigned(value::width(bits.width())?);
            Some(Value::new(bits.constant()?, shape))
        }
    }
}
