//! The ports of a top module.

use std::collections::{HashMap, HashSet};

use olympus_ir::{Diagnostic, Diagnostics, Span};

use super::declaration::{self, Class, Declaration, Direction};
use super::expression::not_constant;
use super::lex::Token;
use super::module::Module;
use super::scope::Scope;

#[derive(Clone, Debug)]
pub struct Port {
    /// Without the backslash of an escaped name.
    pub name: String,
    /// The name in its declaration.
    pub span: Span,
    pub direction: Direction,
    pub width: u32,
    /// It certainly carries nothing: an output that is assigned the constant zero, or an input that
    /// the module never mentions.
    pub idle: bool,
}

/// `scope` is that of `module`.
pub fn of<'t>(module: &Module<'t>, scope: &Scope<'_, 't>) -> Result<Vec<Port>, Diagnostics> {
    let mut declared: HashMap<&str, Vec<&Declaration>> = HashMap::new();
    for declaration in &module.body.declarations {
        declared.entry(declaration.name.name()).or_default().push(declaration);
    }
    let mut errors = Diagnostics::default();
    let mut listed = HashSet::new();
    let mut ports = Vec::new();
    for entry in module.header.iter().filter(|entry| !entry.is_empty()) {
        let name = declaration::list(entry, Class::Variable).pop().map(|port| port.name);
        let port = match name.filter(|name| listed.insert(name.name())) {
            Some(name) => port(name, declared.get(name.name()).map_or(&[], Vec::as_slice), scope),
            None => Err(unreadable(&entry[0], "this is no plain name, or is listed twice")),
        };
        match port {
            Ok(port) => ports.push(port),
            // Many ports may depend on one bad parameter.
            Err(error) if errors.0.iter().any(|seen| same_place(seen, &error)) => {}
            Err(error) => errors.push(error),
        }
    }
    mark_idle(&mut ports, module, scope);
    errors.into_result().map(|_| ports)
}

fn same_place(a: &Diagnostic, b: &Diagnostic) -> bool {
    a.labels[0].0.bytes == b.labels[0].0.bytes
}

/// A port may be declared twice: with its direction, and as a net or variable.
fn port<'t>(
    name: &Token,
    declarations: &[&Declaration<'t>],
    scope: &Scope<'_, 't>,
) -> Result<Port, Diagnostic> {
    let directed = declarations.iter().find_map(|declaration| match declaration.class {
        Class::Port(direction) => Some((declaration.name.span.clone(), direction)),
        _ => None,
    });
    let (span, direction) = directed.ok_or_else(|| unreadable(name, "this has no direction"))?;
    let mut width = 1;
    for declaration in declarations {
        if !declaration.dimensions.is_empty() {
            return Err(not_constant(declaration.name, "this is an array"));
        }
        width = width.max(scope.declared_shape(declaration)?.map_or(1, |shape| shape.width));
    }
    Ok(Port { name: name.name().to_owned(), span, direction, width, idle: false })
}

fn unreadable(token: &Token, why: &str) -> Diagnostic {
    Diagnostic::error("unreadable-port", "cannot read this port")
        .at(&token.span, why)
        .help("declare each port of the top once, as an `input` or `output` vector")
}

fn mark_idle<'t>(ports: &mut [Port], module: &Module<'t>, scope: &Scope<'_, 't>) {
    let mut drivers: HashMap<&str, Vec<_>> = HashMap::new();
    for (target, value) in module.body.assignments("assign") {
        if let [name] = target {
            drivers.entry(name.name()).or_default().push((name, value));
        }
    }
    let is_zero = |name: &str| match drivers.get(name).map(Vec::as_slice) {
        Some(&[(name, value)]) => scope.constant(value, name).is_ok_and(|value| !value.is_true()),
        _ => false,
    };
    let mentioned = mentioned_names(module);
    for port in ports {
        port.idle = match port.direction {
            Direction::Output => is_zero(&port.name),
            Direction::Input => mentioned.as_ref().is_some_and(|all| !all.contains(&*port.name)),
            Direction::Inout => false,
        };
    }
}

/// The names that stand anywhere but in the port list and in their own declarations. `None` if the
/// module can use a signal without spelling its name.
fn mentioned_names<'t>(module: &Module<'t>) -> Option<HashSet<&'t str>> {
    if module.tokens.iter().any(|token| token.is(".*")) {
        return None;
    }
    let declared = module.body.declarations.iter().map(|declaration| declaration.name);
    let listed = module.header.iter().copied().flatten();
    let not_uses: HashSet<_> = declared.chain(listed).map(std::ptr::from_ref).collect();
    let uses = (module.tokens.iter())
        .filter(|&token| token.is_name() && !not_uses.contains(&std::ptr::from_ref(token)));
    Some(uses.map(Token::name).collect())
}
