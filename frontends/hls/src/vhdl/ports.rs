//! The ports of a top entity, with its generics at their defaults.

use std::collections::HashMap;

use olympus_ir::{Diagnostic, Span};
use olympus_verilog::{Direction, Port};

use super::constants::Scope;
use super::lex::{Token, group, split, starts};
use super::{Kind, Library, Unit};

impl Unit {
    /// The declarations in its `generic` or its `port` clause.
    fn clause(&self, word: &str) -> impl Iterator<Item = &[Token]> {
        let list =
            self.tails().find(|tail| starts(tail, &[word, "("])).and_then(|tail| group(&tail[1..]));
        list.into_iter().flat_map(|(list, _)| split(list, &[";"])).filter(|own| !own.is_empty())
    }
}

impl Library {
    /// The name of the entity `top` as its file spells it, and its ports. It is asked for at `place`.
    pub fn entity(&self, top: &str, place: &Span) -> Result<(&str, Vec<Port>), Diagnostic> {
        let entity = self.named(Kind::Entity, top).next().ok_or_else(|| {
            let message = format!("the sources define no module or entity `{top}`");
            Diagnostic::error("unknown-top", message).at(place, "").suggest(top, self.entities())
        })?;
        let mut scope = Scope::default();
        let files = self.files_of(top);
        for package in
            self.units.iter().filter(|own| own.kind == Kind::Package && files.contains(&own.file))
        {
            let declared =
                package.tails().filter(|tail| ["constant", "subtype"].contains(&&*tail[0].text));
            for tail in declared {
                scope.declare(split(tail, &[";"]).next().unwrap_or_default());
            }
        }
        entity.clause("generic").for_each(|generic| scope.declare(generic));

        let uses = self.uses_in(top);
        let mut ports = Vec::new();
        for declaration in entity.clause("port") {
            let mut parts = split(declaration, &[":", ":="]);
            let (names, kind) =
                (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
            let (direction, kind) = match kind.first().map(|mode| mode.text.as_str()) {
                Some("out" | "buffer") => (Direction::Output, &kind[1..]),
                Some("inout") => (Direction::Inout, &kind[1..]),
                Some("in") => (Direction::Input, &kind[1..]),
                _ => (Direction::Input, kind),
            };
            for name in names.iter().filter(|name| ![",", "signal"].contains(&&*name.text)) {
                let idle = match (direction, uses.get(&*name.text).map(Vec::as_slice)) {
                    (Direction::Input, None) => true,
                    (Direction::Output, Some([only])) => assigns_zero(only),
                    _ => false,
                };
                let (width, span) = (scope.width(name, kind)?, name.span.clone());
                ports.push(Port {
                    name: name.as_written().to_owned(),
                    span,
                    direction,
                    width,
                    idle,
                });
            }
        }
        if self.named(Kind::Architecture, top).next().is_none() {
            let error = Diagnostic::error("missing-module", format!("`{top}` has no architecture"));
            return Err(error.at(&entity.name.span, "").help("add its file to `sources`"));
        }
        Ok((entity.name.as_written(), ports))
    }

    /// The text from each use of a name in the architectures of `top`. A component's port is none.
    fn uses_in(&self, top: &str) -> HashMap<&str, Vec<&[Token]>> {
        let mut uses: HashMap<_, Vec<_>> = HashMap::new();
        for tail in self.named(Kind::Architecture, top).flat_map(Unit::tails) {
            if !starts(tail, &["_", ":"]) && !starts(tail, &["_", "=>"]) {
                uses.entry(&*tail[0].text).or_default().push(tail);
            }
        }
        uses
    }
}

fn assigns_zero(statement: &[Token]) -> bool {
    let is_zero = |text: &str| {
        let is_named = text.starts_with("ap_const_") && text.ends_with("_0");
        is_named || text.starts_with(['"', '\'']) && text.chars().all(|own| "\"'0".contains(own))
    };
    starts(statement, &["_", "<=", "(", "others", "=>", "'0'", ")", ";"])
        || starts(statement, &["_", "<=", "_", ";"]) && is_zero(&statement[2].text)
}
