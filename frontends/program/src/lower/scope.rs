//! Variables, and the names that lead to them.

use std::rc::Rc;

use super::learned::Site;
use super::types::Type;
use super::value::{Place, Value};
use super::{At, Lowerer};

pub struct Variable<'a> {
    pub name: Rc<str>,
    pub value: Value<'a>,
    pub site: Site,
    /// The conditions of the path from this number on came after it.
    pub born: u64,
    /// The last loop that has made it state.
    pub held_by: Option<usize>,
    pub changed_at: At<'a>,
}

pub struct Binding<'a> {
    name: &'a syn::Ident,
    variable: usize,
    outer: Option<Rc<Self>>,
}

/// What a `break`, a `continue` or a `return` leaves.
pub struct Frame<'a> {
    pub label: Option<&'a syn::Label>,
    /// In the path.
    pub depth: u32,
    /// The variable for its value.
    pub result: usize,
    pub is_loop: bool,
    pub outer: Option<Rc<Self>>,
}

/// The loop that takes what is yielded.
pub struct Consumer<'a> {
    pub source: &'a syn::ExprForLoop,
    pub scope: Scope<'a>,
}

#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub bindings: Option<Rc<Binding<'a>>>,
    pub function: Option<Rc<Frame<'a>>>,
    /// The innermost loop or labelled block, and the innermost turn of a loop.
    pub exits: Option<Rc<Frame<'a>>>,
    pub turns: Option<Rc<Frame<'a>>>,
    pub consumer: Option<Rc<Consumer<'a>>>,
    /// What `Self` means, and what each generic type does.
    pub owner: Option<&'a syn::Ident>,
    pub generics: Rc<Vec<(&'a syn::Ident, Type)>>,
    /// The chain of calls.
    pub context: Site,
    pub is_prelude: bool,
}

impl<'a> Scope<'a> {
    pub fn find(&self, name: &syn::Ident) -> Option<usize> {
        let mut bindings =
            std::iter::successors(self.bindings.as_deref(), |own| own.outer.as_deref());
        bindings.find(|own| own.name == name).map(|own| own.variable)
    }

    /// What has been bound since this was `outer`.
    pub fn since(&self, outer: &Self) -> Vec<(&'a syn::Ident, usize)> {
        let bindings = std::iter::successors(self.bindings.as_ref(), |own| own.outer.as_ref());
        let is_new = |own: &&Rc<Binding<'a>>| {
            outer.bindings.as_ref().is_none_or(|old| !Rc::ptr_eq(old, own))
        };
        bindings.take_while(is_new).map(|own| (own.name, own.variable)).collect()
    }

    pub fn bind(&mut self, name: &'a syn::Ident, variable: usize) {
        self.bindings = Some(Binding { name, variable, outer: self.bindings.take() }.into());
    }
}

/// `name` as Verilog can spell it.
pub fn spelt(name: &syn::Ident) -> String {
    let name = name.to_string();
    name.trim_start_matches("r#").replace(|own: char| !own.is_ascii_alphanumeric(), "_")
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn site<T>(&self, node: &T) -> Site {
        self.scope.context.of(node)
    }

    pub(super) fn declare(&mut self, name: &str, site: Site, value: Value<'a>) -> usize {
        self.declared.insert(site, self.variables.len());
        let (born, changed_at) = (self.path.count, self.at);
        self.variables.push(Variable {
            name: name.into(),
            value,
            site,
            born,
            held_by: None,
            changed_at,
        });
        self.variables.len() - 1
    }

    pub(super) fn bind(&mut self, name: &'a syn::Ident, value: Value<'a>) {
        let spelt = spelt(name);
        self.name(&value, &spelt);
        let variable = self.declare(&spelt, self.site(name), value);
        self.scope.bind(name, variable);
    }

    /// A place that holds `value`.
    pub(super) fn temporary(&mut self, value: Value<'a>) -> Place {
        let site = self.scope.context.with(std::ptr::from_ref(self.at).addr() as u64).with(0);
        Place { variable: self.declare("value", site, value), steps: Vec::new() }
    }

    /// Runs `work` in `scope`.
    pub(super) fn within<T>(&mut self, scope: Scope<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }
}
