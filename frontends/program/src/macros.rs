//! Expands the standard macros that programs may use. Any other stays, and is refused if it is reached.

use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Macro, Pat, Stmt, Token, parse_quote_spanned};

pub struct Expander;

impl VisitMut for Expander {
    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        if let Stmt::Macro(own) = statement {
            let call = syn::ExprMacro { attrs: own.attrs.clone(), mac: own.mac.clone() };
            *statement = Stmt::Expr(Expr::Macro(call), own.semi_token);
        }
        visit_mut::visit_stmt_mut(self, statement);
    }

    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        if let Expr::Macro(call) = expression
            && call.attrs.is_empty()
            && let Some(expanded) = expand(&call.mac)
        {
            *expression = expanded;
        }
        visit_mut::visit_expr_mut(self, expression);
    }
}

fn expand(call: &Macro) -> Option<Expr> {
    let name = &call.path.segments.last()?.ident;
    let (span, tokens) = (name.span(), &call.tokens);
    let arguments = || call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok();
    let check = |holds: Expr| parse_quote_spanned!(span=> if !(#holds) { intrinsic::panic("failed an assertion") });
    Some(match name.to_string().as_str() {
        "vec" => match syn::parse2(quote::quote_spanned!(span=> [#tokens])).ok()? {
            repeated @ Expr::Repeat(_) => repeated,
            items => parse_quote_spanned!(span=> Vec::from(#items)),
        },
        "panic" | "unreachable" | "todo" | "unimplemented" => {
            let deed = format!("reached `{name}!`");
            parse_quote_spanned!(span=> intrinsic::panic(#deed))
        }
        "assert" => check(arguments()?.first()?.clone()),
        kind @ ("assert_eq" | "assert_ne") => {
            let arguments = arguments()?;
            let (left, right) = (arguments.first()?, arguments.get(1)?);
            check(match kind {
                "assert_eq" => parse_quote_spanned!(span=> (#left) == (#right)),
                _ => parse_quote_spanned!(span=> (#left) != (#right)),
            })
        }
        // A release build leaves them out, but they still imply types.
        kind @ ("debug_assert" | "debug_assert_eq" | "debug_assert_ne") => {
            let path = syn::Ident::new(kind.trim_start_matches("debug_"), span).into();
            let check = expand(&Macro { path, ..call.clone() })?;
            parse_quote_spanned!(span=> if false { #check })
        }
        "matches" => {
            let (value, pattern, guard) = matches_arguments.parse2(tokens.clone()).ok()?;
            let guard = guard.into_iter();
            parse_quote_spanned!(span=> match (#value) { #pattern #(if #guard)* => true, _ => false })
        }
        _ => return None,
    })
}

fn matches_arguments(input: ParseStream) -> syn::Result<(Expr, Pat, Option<Expr>)> {
    let (value, _) = (input.parse()?, input.parse::<Token![,]>()?);
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((value, pattern, guard))
}
