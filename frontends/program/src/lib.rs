//! `program:`, a sequential Rust function over streams.
//!
//! The function is executed symbolically into dataflow graphs (`lower`), and those are scheduled
//! into stream operators (`assemble`). What comes out is a pipeline of these operators and of the
//! kernels that the program calls.

mod assemble;
#[cfg(test)]
#[path = "prelude/binary32.rs"]
mod binary32;
#[cfg(test)]
mod binary32_tests;
mod items;
mod lower;
mod macros;
mod syntax;

use std::sync::Arc;

use olympus_dataflow::Operator;
use olympus_ir::system::CoreSpec;
use olympus_ir::{Diagnostic, Source, Span};

/// The parser and the passes recurse along expressions and along chains of operations.
const STACK_BYTES: usize = 1 << 30;

#[derive(Debug)]
pub struct Program {
    pub operators: Vec<Operator>,
    pub calls: Vec<Call>,
    pub wires: Vec<Wire>,
    /// The tables that are labelled confidential, each with its label.
    pub secret_tables: Vec<(String, Span)>,
    pub notes: Vec<Diagnostic>,
}

/// A kernel of the system that the program may call.
#[derive(Clone, Copy, Debug)]
pub struct Callee<'a> {
    pub kernel: &'a CoreSpec,
    /// It is an operator that may drop or add elements.
    pub filters: bool,
}

/// One place at which a kernel is called.
#[derive(Clone, Debug)]
pub struct Call {
    pub kernel: String,
    /// That of its node: the kernel's, with a number from the second call on.
    pub name: String,
    pub span: Span,
    /// It is called for single elements, and so is only ever given whole calls.
    pub is_in_step: bool,
    /// The kernel's constants and scalars of the run that come with each call here.
    pub per_call: Vec<String>,
    /// Those that are parameters of the program: the kernel's name, and the program's.
    pub shared: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    Host(String),
    /// An operator or a call by its name, and its port.
    Port(String, String),
}

#[derive(Clone, Debug)]
pub struct Wire {
    pub from: End,
    pub to: End,
    pub span: Span,
    /// The type at the host's end is `Confidential`.
    pub is_secret: bool,
}

/// Compiles `source` as the kernel `name`. `top` gives the module of an operator by its name.
pub fn compile(
    source: &Arc<Source>,
    name: &str,
    top: fn(&str) -> String,
    callees: &[Callee],
) -> Result<Program, Diagnostic> {
    let compile = || {
        let (file, prelude) = (syntax::parse(source)?, syntax::prelude());
        let receiver = syn::Ident::new("self", proc_macro2::Span::call_site());
        let items = items::Items::of(&file, source, &receiver, false)?;
        let prelude = items::Items::of(&prelude, source, &receiver, true)?;
        let lowered = lower::program(source, &items, &prelude, callees)?;
        assemble::program(lowered, name, top)
    };
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, compile);
        let thread = thread.map_err(|error| Diagnostic::error("no-thread", error.to_string()))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
