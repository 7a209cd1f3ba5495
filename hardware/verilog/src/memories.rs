//! Finds the memories inside a core, through its instances, parameters and generate loops.
//!
//! Whatever cannot be worked out is left out, so the result is a lower bound.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use olympus_ir::Span;

use super::Design;
use super::cursor::{Cursor, split};
use super::declaration::{Class, Declaration};
use super::function::GO_ON;
use super::hierarchy::{self, MAX_VARIANTS, Variant};
use super::lex::Token;
use super::library::Library;
use super::module::Module;
use super::scope::{Overrides, Scope, World};
use super::statement::{Block, Instance, Statement};
use super::value::{Shape, Value};

/// Blocks and instances together; it bounds the recursion.
const MAX_NESTING: usize = 100;

/// What the Verilog says of the way to build a memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
    /// It is written, and synthesis chooses.
    Ram,
    /// It is only read, so synthesis may also make logic of it.
    Rom,
    /// An attribute asks for block RAM.
    Block,
    Ultra,
    /// An attribute asks for LUTs or registers, or the way that it is used allows no block.
    Fabric,
}

/// An array of variables.
#[derive(Clone, Debug)]
pub struct Memory {
    pub name: String,
    pub span: Span,
    pub width: u32,
    pub height: u64,
    pub style: Style,
    /// How many instances have it with this size.
    pub copies: u64,
}

/// The copies of each array, by its declaration, its size and its style.
type Found<'t> = BTreeMap<Key<'t>, (&'t Token, u64)>;
type Key<'t> = (&'t str, usize, u32, u64, Style);

impl Design {
    pub fn memories(&self, top: &str) -> Vec<Memory> {
        let Ok(library) = Library::index(&self.files) else { return Vec::new() };
        let world = World::new(&library);
        let mut search =
            Search { library: &library, world: &world, known: HashMap::new(), nesting: 0 };
        let Some(top) = library.module_names().find(|&name| name == top) else { return Vec::new() };
        let found = search.module(top, Overrides::new());
        let memory =
            |(&(.., width, height, style), &(name, copies)): (&Key, &(&Token, _))| Memory {
                name: name.name().to_owned(),
                span: name.span.clone(),
                width,
                height,
                style,
                copies,
            };
        found.iter().map(memory).collect()
    }
}

struct Search<'l, 't> {
    library: &'l Library<'t>,
    world: &'l World<'l, 't>,
    known: HashMap<Variant<'t>, Rc<Found<'t>>>,
    nesting: usize,
}

/// One module, while its memories are counted.
struct Visit<'m, 't> {
    module: &'m Module<'t>,
    found: Found<'t>,
    /// By the array's name.
    styles: HashMap<&'t str, Option<Style>>,
}

impl<'t> Search<'_, 't> {
    fn module(&mut self, name: &'t str, overrides: Overrides<'t>) -> Rc<Found<'t>> {
        let variant = hierarchy::variant(name, &overrides);
        if let Some(found) = self.known.get(&variant) {
            return Rc::clone(found);
        }
        let module = self.library.module(name).ok().flatten();
        let Some(module) = module.filter(|_| self.known.len() < MAX_VARIANTS) else {
            return Rc::default();
        };
        // A module that instantiates itself unchanged finds this.
        self.known.insert(variant.clone(), Rc::default());
        let mut visit = Visit { module, found: Found::new(), styles: HashMap::new() };
        self.block(&mut visit, &Scope::new(&module.body, overrides, self.world));
        let found = Rc::new(visit.found);
        self.known.insert(variant, Rc::clone(&found));
        found
    }

    fn block(&mut self, visit: &mut Visit<'_, 't>, scope: &Scope<'_, 't>) {
        if self.nesting == MAX_NESTING {
            return;
        }
        self.nesting += 1;
        for array in scope.block.declarations.iter().filter(|own| is_array(own)) {
            visit.array(array, scope);
        }
        let defparams = scope.block.assignments("defparam");
        for statement in scope.block.statements.iter().filter(|statement| matters(statement)) {
            match statement {
                Statement::Block(body) => self.block(visit, &scope.inner(body)),
                Statement::Choice { subject, branches } => {
                    let mut reached = branches
                        .iter()
                        .map_while(|own| Some((scope.takes(*subject, own).ok()?, own)));
                    if let Some((_, branch)) = reached.find(|&(is_taken, _)| is_taken) {
                        self.block(visit, &scope.inner(&branch.body));
                    }
                }
                Statement::Loop { keyword, header, body } => {
                    let no_names = Block::default();
                    let counting = scope.inner(&no_names);
                    if let Some(counter) = header.first() {
                        counting.define(counter, Ok(Value::new(0, Shape::INTEGER)));
                    }
                    // The turns before one that cannot be worked out still count.
                    let _ = counting.each_turn(keyword, header, |turn| {
                        self.block(visit, &turn.inner(body));
                        GO_ON
                    });
                }
                Statement::Instance(instance) => {
                    let name = instance.module.name();
                    let Ok(Some(module)) = self.library.module(name) else { continue };
                    let inside = self
                        .module(name, hierarchy::overrides(instance, module, &defparams, scope));
                    let times = count(instance, scope);
                    for (&key, &(name, copies)) in inside.iter() {
                        let total = &mut visit.found.entry(key).or_insert((name, 0)).1;
                        *total = total.saturating_add(copies.saturating_mul(times));
                    }
                }
                Statement::Load { .. } | Statement::Simple(_) => {}
            }
        }
        self.nesting -= 1;
    }
}

impl<'t> Visit<'_, 't> {
    fn array(&mut self, array: &Declaration<'t>, scope: &Scope<'_, 't>) -> Option<()> {
        let name = array.name;
        let by_use = (*self
            .styles
            .entry(name.name())
            .or_insert_with(|| style_by_use(self.module.tokens, name)))?;
        let attribute = array.data_type.first()?.ram_style.as_deref();
        let asked = attribute.and_then(|value| match value.is_name() {
            true => Some(
                scope
                    .value_of(self.module.body.parameters.get(value.name())?.name.into())
                    .ok()?
                    .to_text(),
            ),
            false => Some(value.name().to_owned()),
        });
        let style = match asked.unwrap_or_default().to_lowercase().as_str() {
            "block" | "block_ram" => Style::Block,
            "ultra" | "hls_ultra" | "huge" => Style::Ultra,
            "distributed" | "logic" | "register" | "registers" | "shiftreg" => Style::Fabric,
            _ => by_use,
        };
        let width = scope.type_of(array.data_type).ok()?.shape.width;
        let height = product(array.dimensions, name, scope)?;
        let key = (name.span.source.name.as_str(), name.span.bytes.start, width, height, style);
        self.found.entry(key).or_insert((name, 0)).1 += 1;
        Some(())
    }
}

fn is_array(declared: &Declaration) -> bool {
    let is_net = declared.data_type.iter().any(|word| word.is("wire"));
    declared.class == Class::Variable && !declared.dimensions.is_empty() && !is_net
}

/// Whether `statement` holds an instance or an array.
fn matters(statement: &Statement) -> bool {
    let any_in = |block: &Block| {
        block.declarations.iter().any(is_array) || block.statements.iter().any(matters)
    };
    match statement {
        Statement::Block(body) | Statement::Loop { body, .. } => any_in(body),
        Statement::Choice { branches, .. } => branches.iter().any(|branch| any_in(&branch.body)),
        Statement::Instance(_) => true,
        Statement::Load { .. } | Statement::Simple(_) => false,
    }
}

/// The number of elements that `dimensions` give.
fn product<'t>(dimensions: &'t [Token], owner: &'t Token, scope: &Scope<'_, 't>) -> Option<u64> {
    let mut lengths = Cursor::new(dimensions).dimensions().into_iter();
    lengths.try_fold(1_u64, |all, range| all.checked_mul(scope.bounds(range, owner).ok()?.length()))
}

/// How many instances the statement makes.
fn count<'t>(instance: &Instance<'t>, scope: &Scope<'_, 't>) -> u64 {
    let each = split(instance.list, ",").into_iter();
    each.filter_map(|own| product(own.get(1..)?, instance.name, scope)).fold(0, u64::saturating_add)
}

/// The style that follows from what the `module` does with `array`. `None` if that holds nothing.
fn style_by_use(module: &[Token], array: &Token) -> Option<Style> {
    let registers: HashSet<&str> =
        module.windows(2).filter(|pair| pair[1].is("<=")).map(|pair| pair[0].name()).collect();
    let (mut is_read, mut is_written, mut is_loaded, mut needs_fabric) =
        (false, false, false, false);
    for statement in module.split(|token| token.is(";")) {
        let is_continuous = statement.iter().any(|word| word.is("assign") || word.is("wire"));
        let mut is_target = false;
        for (at, token) in statement.iter().enumerate() {
            if token.name() != array.name() || std::ptr::eq(token, array) {
                continue;
            }
            let mut cursor = Cursor::new(&statement[at + 1..]);
            let index = cursor.dimensions().first().copied();
            let is_register = |word: &Token| registers.contains(word.name());
            match index {
                _ if cursor.at("=") && is_continuous => return None,
                _ if cursor.at("=")
                    || statement.iter().any(|word| word.text().starts_with("$readmem")) =>
                {
                    is_loaded = true
                }
                _ if cursor.at("<=") && !is_target => (is_written, is_target) = (true, true),
                // Another element of it is written: a shift register.
                Some(_) if is_target && cursor.rest().is_empty() && statement[at - 1].is("<=") => {
                    (is_read, needs_fabric) = (true, true);
                }
                Some(index) => {
                    is_read = true;
                    needs_fabric |= is_continuous && !index.iter().any(is_register);
                }
                None => (is_read, needs_fabric) = (true, true),
            }
        }
    }
    let style = if is_written { Style::Ram } else { Style::Rom };
    (is_read && (is_written || is_loaded)).then_some(if needs_fabric && is_written {
        Style::Fabric
    } else {
        style
    })
}
