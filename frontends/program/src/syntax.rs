//! From text to a syntax tree, and from its nodes back to places in the text.

use std::sync::Arc;

use olympus_ir::{Diagnostic, Source, Span};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::VisitMut;

use crate::macros::Expander;

const MOST_BYTES: usize = 1 << 20;
const DEEPEST_NESTING: usize = 100;
/// Between two commas or semicolons, where the tree can be as deep as they are many.
const LONGEST_RUN: usize = 10_000;

pub fn outside(span: &Span, what: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error("outside-subset", what).at(span, "").help(help)
}

pub fn span_of(source: &Arc<Source>, node: &dyn ToTokens) -> Span {
    let mut tokens = node.to_token_stream().into_iter().map(|token| token.span().byte_range());
    let first = tokens.next().unwrap_or(0..0);
    source.span(first.start..tokens.last().unwrap_or(first).end)
}

pub fn parse(source: &Arc<Source>) -> Result<syn::File, Diagnostic> {
    let error = |span: proc_macro2::Span, message: String| {
        Diagnostic::error("bad-syntax", message).at(&source.span(span.byte_range()), "")
    };
    if source.text.len() > MOST_BYTES {
        let message = format!("`{}` is longer than {MOST_BYTES} bytes", source.name);
        return Err(Diagnostic::error("too-many", message).help("pass large tables as parameters"));
    } else if source.text.contains('\0') {
        let message = format!("`{}` is not UTF-8 text", source.name);
        return Err(Diagnostic::error("bad-syntax", message).help("save it as UTF-8"));
    }
    let tokens: TokenStream = source.text.parse().map_err(|lexed: proc_macro2::LexError| {
        error(
            lexed.span(),
            "this is no Rust: a bracket, a quote or a character is out of place".into(),
        )
    })?;
    if let Some(span) = too_deep(tokens.clone(), 0) {
        return Err(error(span, "this is nested too deeply".into()).help("divide it with `let`"));
    }
    let mut file = syn::parse2(tokens).map_err(|own| error(own.span(), own.to_string()))?;
    Expander.visit_file_mut(&mut file);
    Ok(file)
}

fn too_deep(tokens: TokenStream, depth: usize) -> Option<proc_macro2::Span> {
    let mut run = 0;
    tokens.into_iter().find_map(|token| {
        run += 1;
        match token {
            _ if depth > DEEPEST_NESTING || run > LONGEST_RUN => return Some(token.span()),
            TokenTree::Group(group) => return too_deep(group.stream(), depth + 1),
            TokenTree::Punct(mark) if ",;".contains(mark.as_char()) => run = 0,
            _ => {}
        }
        None
    })
}

/// The part of the standard library that programs may use.
pub fn prelude() -> syn::File {
    let text = concat!(
        include_str!("prelude/numbers.rs"),
        include_str!("prelude/iterators.rs"),
        include_str!("prelude/containers.rs"),
        "mod binary32 {",
        include_str!("prelude/binary32.rs"),
        "}",
    );
    let mut file = syn::parse_file(text).expect("the prelude is Rust");
    Expander.visit_file_mut(&mut file);
    file
}
