//! The functions, constants and types of a file, by name.

use std::sync::Arc;

use olympus_ir::{Diagnostic, Source};
use quote::ToTokens;
use rustc_hash::FxHashMap;
use syn::visit::{self, Visit};

use crate::syntax::{outside, span_of};

/// Their own rules would replace those that operators and scopes have here.
const FIXED_TRAITS: [&str; 4] = ["PartialEq", "PartialOrd", "Ord", "Drop"];

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub signature: &'a syn::Signature,
    /// One in an `extern` block has none.
    pub body: Option<&'a syn::Block>,
    /// What `Self` means in it.
    pub owner: Option<&'a syn::Ident>,
    pub is_prelude: bool,
}

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Function(Function<'a>),
    Constant {
        kind: &'a syn::Type,
        value: &'a syn::Expr,
        owner: Option<&'a syn::Ident>,
    },
    Struct(&'a syn::ItemStruct),
    Enum(&'a syn::ItemEnum),
    Alias(&'a syn::ItemType),
    /// Several have this name.
    Ambiguous,
}

/// An item of a type or of a module is listed as `Owner::name`. A module's is also listed by itself.
pub struct Items<'a> {
    named: FxHashMap<String, Item<'a>>,
    pub enums: Vec<&'a syn::ItemEnum>,
    pub public: Vec<&'a syn::ItemFn>,
    /// `self`, as the name of a variable.
    pub receiver: &'a syn::Ident,
    /// Each type parameter of an `impl`, after the type that this is for.
    generics: Vec<[&'a syn::Ident; 2]>,
    is_prelude: bool,
    module: Option<&'a syn::Ident>,
    source: Arc<Source>,
    error: Option<Diagnostic>,
}

fn is_for_tests(attribute: &syn::Attribute) -> bool {
    let is_test = |list: &syn::MetaList| list.tokens.to_string() == "test";
    attribute.path().is_ident("test")
        || (attribute.path().is_ident("cfg") && attribute.meta.require_list().is_ok_and(is_test))
}

impl<'a> Items<'a> {
    pub fn of(
        file: &'a syn::File,
        source: &Arc<Source>,
        receiver: &'a syn::Ident,
        is_prelude: bool,
    ) -> Result<Self, Diagnostic> {
        let public = file.items.iter().filter_map(|item| match item {
            syn::Item::Fn(own) if matches!(own.vis, syn::Visibility::Public(_)) => Some(own),
            _ => None,
        });
        let is_entry =
            |own: &&syn::ItemFn| own.sig.ident != "main" && !own.attrs.iter().any(is_for_tests);
        let mut items = Self {
            named: FxHashMap::default(),
            enums: Vec::new(),
            public: public.filter(is_entry).collect(),
            receiver,
            generics: Vec::new(),
            is_prelude,
            module: None,
            source: source.clone(),
            error: None,
        };
        items.visit_file(file);
        items.error.take().map_or(Ok(items), Err)
    }

    pub fn get(&self, name: &str) -> Option<Item<'a>> {
        self.named.get(name).copied()
    }

    /// The names of the items of `owner`.
    pub fn members(&self, owner: &str) -> impl Iterator<Item = &str> {
        let prefix = format!("{owner}::");
        self.named.keys().filter_map(move |name| name.strip_prefix(&prefix))
    }

    pub fn generics_of(&self, owner: &syn::Ident) -> impl Iterator<Item = &'a syn::Ident> {
        self.generics.iter().filter(move |own| own[0] == owner).map(|own| own[1])
    }

    fn insert(&mut self, name: String, item: Item<'a>) {
        self.named.entry(name).and_modify(|own| *own = Item::Ambiguous).or_insert(item);
    }

    fn add(&mut self, name: &syn::Ident, item: Item<'a>) {
        if let Some(module) = self.module {
            self.insert(format!("{module}::{name}"), item);
        }
        self.insert(name.to_string(), item);
    }

    fn refuse(&mut self, node: &dyn ToTokens, what: String, help: &str) {
        self.error.get_or_insert(outside(&span_of(&self.source, node), what, help));
    }

    fn add_members(&mut self, block: &'a syn::ItemImpl) {
        let implemented = block.trait_.as_ref().and_then(|(_, path, _)| path.segments.last());
        if let Some(fixed) = implemented.filter(|own| FIXED_TRAITS.iter().any(|it| own.ident == it))
        {
            let what = format!("a program cannot implement `{}` itself", fixed.ident);
            self.refuse(fixed, what, "derive it, or write a method with another name");
        }
        let syn::Type::Path(kind) = &*block.self_ty else { return };
        let Some(name) = kind.path.segments.last().map(|last| &last.ident) else { return };
        self.generics.extend(block.generics.type_params().map(|own| [name, &own.ident]));
        for member in &block.items {
            let (own, item) = match member {
                syn::ImplItem::Fn(own) if !own.attrs.iter().any(is_for_tests) => {
                    let function = Function {
                        signature: &own.sig,
                        body: Some(&own.block),
                        owner: Some(name),
                        is_prelude: self.is_prelude,
                    };
                    (&own.sig.ident, Item::Function(function))
                }
                syn::ImplItem::Const(own) => (
                    &own.ident,
                    Item::Constant { kind: &own.ty, value: &own.expr, owner: Some(name) },
                ),
                _ => continue,
            };
            self.insert(format!("{name}::{own}"), item);
        }
    }
}

impl<'a> Visit<'a> for Items<'a> {
    fn visit_item(&mut self, item: &'a syn::Item) {
        let constant = |kind, value| Item::Constant { kind, value, owner: None };
        let is_prelude = self.is_prelude;
        let function =
            |signature, body| Item::Function(Function { signature, body, owner: None, is_prelude });
        match item {
            syn::Item::Fn(own) if own.attrs.iter().any(is_for_tests) || own.sig.ident == "main" => {
                return;
            }
            syn::Item::Mod(own) if own.attrs.iter().any(is_for_tests) => return,
            syn::Item::Use(_) => return,
            syn::Item::Mod(own) => {
                let outer = self.module.replace(&own.ident);
                visit::visit_item(self, item);
                self.module = outer;
                return;
            }
            syn::Item::Fn(own) => self.add(&own.sig.ident, function(&own.sig, Some(&own.block))),
            syn::Item::Const(own) => self.add(&own.ident, constant(&*own.ty, &*own.expr)),
            syn::Item::Static(own) if matches!(own.mutability, syn::StaticMutability::None) => {
                self.add(&own.ident, constant(&own.ty, &own.expr));
            }
            syn::Item::Struct(own) => self.add(&own.ident, Item::Struct(own)),
            syn::Item::Type(own) => self.add(&own.ident, Item::Alias(own)),
            syn::Item::Enum(own) => {
                self.enums.push(own);
                self.add(&own.ident, Item::Enum(own));
            }
            syn::Item::Impl(own) => self.add_members(own),
            syn::Item::Macro(syn::ItemMacro { ident: Some(name), .. }) => {
                self.refuse(name, "a program cannot define a macro".into(), "make it a function");
            }
            syn::Item::ForeignMod(block) => {
                for own in &block.items {
                    if let syn::ForeignItem::Fn(own) = own {
                        self.add(&own.sig.ident, function(&own.sig, None));
                    }
                }
            }
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_attribute(&mut self, attribute: &'a syn::Attribute) {
        if attribute.path().is_ident("cfg") {
            let what = "a program has no configurations".into();
            self.refuse(
                attribute,
                what,
                "use a `const`; only a `fn` or a `mod` may be `#[cfg(test)]`",
            );
        }
    }
}
