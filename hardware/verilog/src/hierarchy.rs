//! Walks the instances below a top, to find missing modules and the files that memories load.
//!
//! A branch is left out only when its condition is a constant that rules it out. A module is
//! visited once for each set of parameter values.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use olympus_ir::{Diagnostic, Span};

use super::cursor::{Cursor, split};
use super::declaration::Class;
use super::lex::Token;
use super::library::Library;
use super::limit_error;
use super::module::Module;
use super::scope::{Overrides, Scope, World};
use super::statement::{Block, Branch, Instance, Statement};
use super::value::Value;

pub const MAX_VARIANTS: usize = 20_000;

/// A call of `$readmemh` or `$readmemb`.
#[derive(Clone, Debug)]
pub struct MemoryFile {
    /// As the Verilog gives it; `None` if that is no constant that we can work out.
    pub path: Option<String>,
    /// The first token of the file's name.
    pub span: Span,
    /// The bytes of the whole name and of the whole call, in a file without macros.
    pub argument: Range<usize>,
    pub call: Range<usize>,
}

/// An instance of a module that no source defines.
#[derive(Clone, Debug)]
pub struct Missing {
    pub name: String,
    pub span: Span,
}

/// What `top` and the modules below it load, and the modules that are missing.
pub fn walk<'t>(
    library: &Library<'t>,
    top: &Module<'t>,
) -> Result<(Vec<MemoryFile>, Vec<Missing>), Diagnostic> {
    let mut walk = Walk {
        library,
        queue: vec![(top, Overrides::new())],
        seen: HashSet::new(),
        missing: Vec::new(),
        files: Vec::new(),
    };
    let world = World::new(library);
    while let Some((module, overrides)) = walk.queue.pop() {
        walk.block(&module.body, &Scope::new(&module.body, overrides, &world))?;
    }
    Ok((walk.files, walk.missing))
}

/// A module with the values of the parameters that an instance sets, where they are known.
pub type Variant<'t> = (&'t str, Vec<(&'t str, Option<Value>)>);

pub fn variant<'t>(module: &'t str, overrides: &Overrides<'t>) -> Variant<'t> {
    (module, overrides.iter().map(|(&name, value)| (name, value.as_ref().ok().cloned())).collect())
}

struct Walk<'l, 't> {
    library: &'l Library<'t>,
    queue: Vec<(&'l Module<'t>, Overrides<'t>)>,
    seen: HashSet<Variant<'t>>,
    missing: Vec<Missing>,
    files: Vec<MemoryFile>,
}

impl<'t> Walk<'_, 't> {
    fn block(&mut self, block: &Block<'t>, scope: &Scope<'_, 't>) -> Result<(), Diagnostic> {
        let defparams = block.assignments("defparam");
        for statement in block.statements.iter().filter(|statement| matters(statement)) {
            match statement {
                Statement::Block(body) | Statement::Loop { body, .. } => {
                    self.block(body, &scope.inner(body))?;
                }
                Statement::Choice { subject, branches } => {
                    for Branch { body, .. } in possible(*subject, branches, scope) {
                        self.block(body, &scope.inner(body))?;
                    }
                }
                Statement::Instance(instance) => self.instance(instance, &defparams, scope)?,
                Statement::Load { task, file, call } => self.load(task, file, call, scope),
                Statement::Simple(_) => {}
            }
        }
        Ok(())
    }

    fn instance(
        &mut self,
        instance: &Instance<'t>,
        defparams: &[(&'t [Token], &'t [Token])],
        scope: &Scope<'_, 't>,
    ) -> Result<(), Diagnostic> {
        let name = instance.module.name();
        let Some(module) = self.library.module(name)? else {
            if self.missing.iter().all(|known| known.name != name) {
                self.missing
                    .push(Missing { name: name.to_owned(), span: instance.module.span.clone() });
            }
            return Ok(());
        };
        let overrides = overrides(instance, module, defparams, scope);
        if self.seen.insert(variant(name, &overrides)) {
            self.queue.push((module, overrides));
        }
        if self.seen.len() > MAX_VARIANTS {
            let message = format!("the core has over {MAX_VARIANTS} differently set modules");
            return Err(limit_error(instance.module, message));
        }
        Ok(())
    }

    fn load(&mut self, task: &'t Token, file: &'t [Token], call: &[Token], scope: &Scope<'_, 't>) {
        let path = scope.constant(file, task).ok().map(|value| value.to_text());
        let span = file.first().unwrap_or(task).span.clone();
        let is_here =
            |known: &Span| known.bytes == span.bytes && Arc::ptr_eq(&known.source, &span.source);
        let is_new = !self.files.iter().any(|known| known.path == path && is_here(&known.span));
        if is_new && path.as_ref().is_none_or(|path| !path.is_empty()) {
            let bytes = |tokens: &[Token]| {
                let (first, last) = (tokens.first().unwrap_or(task), tokens.last().unwrap_or(task));
                first.span.bytes.start..last.span.bytes.end
            };
            self.files.push(MemoryFile { path, span, argument: bytes(file), call: bytes(call) });
        }
    }
}

/// Whether `statement` holds an instance or a load.
fn matters(statement: &Statement) -> bool {
    let any_in = |block: &Block| block.statements.iter().any(matters);
    match statement {
        Statement::Block(body) | Statement::Loop { body, .. } => any_in(body),
        Statement::Choice { branches, .. } => branches.iter().any(|branch| any_in(&branch.body)),
        Statement::Instance(_) | Statement::Load { .. } => true,
        Statement::Simple(_) => false,
    }
}

/// The branches that constants do not rule out.
fn possible<'b, 't>(
    subject: Option<&'t [Token]>,
    branches: &'b [Branch<'t>],
    scope: &Scope<'_, 't>,
) -> Vec<&'b Branch<'t>> {
    let mut possible = Vec::new();
    for branch in branches {
        let taken = scope.takes(subject, branch).ok();
        if taken.unwrap_or(!only_refuses(&branch.body)) {
            possible.push(branch);
        }
        if taken == Some(true) {
            break;
        }
    }
    possible
}

/// What `instance` and the `defparams` beside it, in `scope`, set in `module`.
pub fn overrides<'t>(
    instance: &Instance<'t>,
    module: &Module<'t>,
    defparams: &[(&'t [Token], &'t [Token])],
    scope: &Scope<'_, 't>,
) -> Overrides<'t> {
    let from_afar = defparams.iter().filter_map(|&(target, value)| match target {
        [owner, _, parameter] if owner.name() == instance.name.name() => Some((parameter, value)),
        _ => None,
    });
    let evaluated = |(parameter, value): (&'t Token, _)| {
        let value = match module.body.parameters.get(parameter.name()) {
            Some(declared) if declared.is_type() => {
                scope.type_of(value).map(|given| Value::new(0, given.shape))
            }
            _ => scope.constant(value, parameter),
        };
        (parameter.name(), value)
    };
    settings(instance, module).into_iter().chain(from_afar).map(evaluated).collect()
}

/// The parameters that `instance` sets, by name or by place, each with its expression.
fn settings<'t>(instance: &Instance<'t>, module: &Module<'t>) -> Vec<(&'t Token, &'t [Token])> {
    let mut in_order = module.body.declarations.iter().filter(|d| d.class == Class::Parameter);
    let setting = |tokens| {
        let mut cursor = Cursor::new(tokens);
        if cursor.eat(".") {
            cursor.name().zip(cursor.group("(").filter(|value| !value.is_empty()))
        } else {
            in_order.next().map(|parameter| (parameter.name, tokens))
        }
    };
    split(instance.parameters, ",").into_iter().filter_map(setting).collect()
}

impl Missing {
    pub fn error(&self) -> Diagnostic {
        let Self { name, span } = self;
        let is_vendor_float =
            name.ends_with("_ip") || name.contains("_ap_") && name.contains("_dsp_");
        let help = if is_vendor_float || name.starts_with("floating_point_v") {
            "this looks like Vivado's floating-point IP; put the `*_ip.tcl` file that the HLS tool \
         wrote for it beside the sources"
        } else {
            "add the file that defines it to `sources`"
        };
        Diagnostic::error("missing-module", format!("the sources define no module `{name}`"))
            .at(span, "instantiated here")
            .help(help)
    }
}

/// Whether `block` is how a library block stops elaboration, which says nothing until it is taken.
fn only_refuses(block: &Block) -> bool {
    match &block.statements[..] {
        [Statement::Block(inner)] => only_refuses(inner),
        [Statement::Instance(instance)] => instance.module.is("parameters_must_be_LEGAL"),
        _ => false,
    }
}
