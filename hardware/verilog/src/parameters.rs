//! A module with some of its parameters set from outside.

use olympus_ir::{Diagnostic, Diagnostics, Span};

use super::declaration::Class;
use super::library::Library;
use super::value::{Shape, Value};
use super::{Design, Port, ports, unknown_top};

impl Design {
    /// The ports of the module `name`, which the user asked for at `wanted`, when each parameter of
    /// `settings` is set. One without a value is set to something that no width depends on.
    pub fn ports_with(
        &self,
        name: &str,
        wanted: &Span,
        settings: &[(&str, Option<i32>)],
    ) -> Result<Vec<Port>, Diagnostics> {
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
            let value = settings.iter().find(|&&(name, _)| name == parameter)?.1?;
            Some((parameter, Ok(Value::new(value, Shape::INTEGER))))
        });
        ports::of(&library, top, overrides.collect())
    }
}
