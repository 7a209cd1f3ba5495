//! Reads just enough Verilog to integrate a core: the top's ports, and the files that it needs.
//!
//! The text is split into tokens and preprocessed, which also gives the copies that are packaged.
//! Each module below the top is then outlined into declarations and statements, whose expressions
//! stay tokens until a value is asked for. So a construct that we do not understand matters only if
//! a port or a file name depends on it.

mod copies;
mod cursor;
mod declaration;
mod dialect;
mod evaluate;
mod expanded;
mod expression;
mod fragments;
mod function;
mod hierarchy;
mod lex;
mod library;
mod macros;
mod memories;
mod module;
mod parameters;
mod parts;
mod ports;
mod preprocess;
mod reach;
mod rename;
mod reset;
mod scope;
mod statement;
mod types;
mod value;

use std::collections::HashSet;
use std::sync::Arc;

use olympus_ir::{Diagnostic, Diagnostics, Source, Span};

pub use self::copies::Copied;
pub use self::declaration::Direction;
use self::expanded::Expanded;
pub use self::hierarchy::{MemoryFile, Missing};
use self::lex::Token;
use self::library::Library;
pub use self::memories::{Memory, Style};
use self::module::Module;
pub use self::ports::Port;
pub use self::preprocess::{Includes, NoIncludes, View};
pub use self::rename::{with_loads, with_prefix, with_strings};

/// The preprocessed files of one core.
#[derive(Debug)]
pub struct Design {
    /// One for each source, and then for each assumed module.
    files: Vec<Expanded>,
    preloaded: Vec<Token>,
}

/// Where a name is defined that every file can see.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub span: Span,
}

/// A top module with its parameters at their defaults.
#[derive(Clone, Debug)]
pub struct Top {
    /// In the order of the header.
    pub ports: Vec<Port>,
    /// What it and the modules below it load with `$readmemh` and `$readmemb`.
    pub memory_files: Vec<MemoryFile>,
    pub missing: Vec<Missing>,
}

impl Design {
    /// The design as synthesis sees it.
    pub fn new(sources: &[Arc<Source>], includes: &mut dyn Includes) -> Result<Self, Diagnostic> {
        Self::in_view(View::Synthesis, sources, includes)
    }

    /// Preprocesses `sources` in order; a macro stays defined for the files that follow.
    pub fn in_view(
        view: View,
        sources: &[Arc<Source>],
        includes: &mut dyn Includes,
    ) -> Result<Self, Diagnostic> {
        let (files, preloaded) = fragments::expand(sources, view, includes)?;
        Ok(Self { files, preloaded })
    }

    /// Where simulators load a memory that is there in synthesis too, but stays empty.
    pub fn loads_left_out(&self) -> impl Iterator<Item = &Span> {
        let stays_empty = |memory: &&Token| {
            let is_beside = |token: &Token| Arc::ptr_eq(&token.span.source, &memory.span.source);
            self.files.iter().any(|file| {
                file.tokens.iter().any(|token| token.is(memory.text()) && is_beside(token))
                    && !file.tokens.iter().any(|token| token.text().starts_with("$readmem"))
            })
        };
        self.preloaded.iter().filter(stays_empty).map(|memory| &memory.span)
    }

    /// The modules that may be the core: of those with ports, each that no other of them mentions.
    /// A test bench has no ports. Block-level control, if any has it, decides among them.
    pub fn tops(&self) -> Result<Vec<String>, Diagnostics> {
        let library = Library::index(&self.files)?;
        let mut modules = Vec::new();
        for name in library.module_names() {
            let with_ports =
                library.module(name)?.filter(|own| own.header.iter().any(|port| !port.is_empty()));
            modules.extend(with_ports.map(|module| (name, module)));
        }
        let mentioned: HashSet<&str> = (modules.iter())
            .flat_map(|(name, module)| {
                module.tokens.iter().map(Token::name).filter(move |word| word != name)
            })
            .collect();
        let mut tops: Vec<_> =
            modules.iter().filter(|(name, _)| !mentioned.contains(name)).collect();
        let has_control = |(_, module): &&(&str, &Module)| {
            module
                .header
                .iter()
                .copied()
                .flatten()
                .any(|token| token.is("ap_clk") || token.is("start_port"))
        };
        if tops.iter().any(has_control) {
            tops.retain(has_control);
        }
        Ok(tops.into_iter().map(|&(name, _)| name.to_owned()).collect())
    }

    /// Lets instances of the module `name` stand although no source defines it, by adding an empty
    /// one in a further file called `origin`. Returns false if a source does define it.
    pub fn assume(&mut self, name: &str, origin: &str) -> Result<bool, Diagnostic> {
        let defines = |pair: &[Token]| pair[0].is("module") && pair[1].name() == name;
        if self.files.iter().any(|file| file.tokens.windows(2).any(defines)) {
            return Ok(false);
        }
        let tokens = lex::tokens(&Source::new(origin, &format!("module {name}; endmodule")))?;
        self.files.push(Expanded { tokens, text: String::new() });
        Ok(true)
    }

    /// Elaborates the module `name`, which the user asked for at `wanted`.
    pub fn top(&self, name: &str, wanted: &Span) -> Result<Top, Diagnostics> {
        let library = Library::index(&self.files)?;
        let top = library.module(name)?.ok_or_else(|| unknown_top(&library, name, wanted))?;
        let mut errors = Diagnostics::default();
        let world = scope::World::new(&library);
        let scope = scope::Scope::new(&top.body, scope::Overrides::new(), &world);
        let ports = errors.recover(ports::of(top, &scope));
        match (ports, errors.recover(hierarchy::walk(&library, top))) {
            (Some(ports), Some((memory_files, missing))) => {
                Ok(Top { ports, memory_files, missing })
            }
            (_, below) => {
                errors.0.extend(below.iter().flat_map(|(_, missing)| missing).map(Missing::error));
                Err(errors)
            }
        }
    }
}

fn unknown_top(library: &Library, name: &str, wanted: &Span) -> Diagnostic {
    Diagnostic::error("unknown-top", format!("the sources define no module `{name}`"))
        .at(wanted, "")
        .suggest(name, library.module_names())
}

fn syntax_error(token: &Token, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("verilog", message)
        .at(&token.span, "")
        .help("check that the file is complete; `verilator --lint-only` says more")
}

fn limit_error(token: &Token, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("verilog-limit", message)
        .at(&token.span, "")
        .help("look for a definition that refers to itself, or simplify this one")
}
