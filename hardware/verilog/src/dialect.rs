//! Makes a `.v` file mean the same to tools that read it as Verilog and as SystemVerilog.

use std::collections::HashSet;
use std::sync::Arc;

use olympus_ir::{Diagnostic, Source};
use olympus_netlist::names::is_verilog_keyword;

use super::lex::{self, Kind, Token};
use super::rename::edited;

const DECLARING: [&str; 10] = [
    "]",
    "input",
    "output",
    "inout",
    "wire",
    "reg",
    "signed",
    "integer",
    "parameter",
    "localparam",
];
/// No file of SystemVerilog gets far without one of these.
const SYSTEM_VERILOG: [&str; 11] = [
    "always_comb",
    "always_ff",
    "always_latch",
    "enum",
    "import",
    "interface",
    "logic",
    "package",
    "struct",
    "typedef",
    "::",
];

/// The text of `source` with every name escaped that only SystemVerilog reserves, such as `final`,
/// and whether it is SystemVerilog in spite of its name.
pub fn settle(source: &Arc<Source>) -> Result<(String, bool), Diagnostic> {
    let tokens = lex::tokens(source)?;
    let names: HashSet<&str> = tokens.windows(4).filter_map(keyword_as_name).collect();
    let is_name = |token: &Token| names.contains(token.text());
    let is_system_verilog =
        tokens.iter().any(|token| SYSTEM_VERILOG.contains(&token.text()) && !is_name(token));
    let escapes = tokens.iter().filter(|token| is_name(token) && !is_system_verilog);
    let escapes = escapes.map(|token| (token.span.bytes.clone(), format!("\\{} ", token.text())));
    Ok((edited(&source.text, escapes), is_system_verilog))
}

/// The third of four tokens, if it is a keyword where only a name can stand.
fn keyword_as_name(tokens: &[Token]) -> Option<&str> {
    let [first, before, word, after] = tokens else { return None };
    if word.kind != Kind::Word || !is_verilog_keyword(word.text()) {
        return None;
    }
    let is_name = match (before.text(), after.text()) {
        (".", "(") => first.is(",") || first.is("("),
        (_, "(") if !word.text().starts_with("always") => SYSTEM_VERILOG.contains(&word.text()),
        ("]", "[") | (",", "," | ";" | "=") | ("module", "(" | ";" | "#") => true,
        (before, "," | ";" | "=" | ")") => DECLARING.contains(&before),
        _ => false,
    };
    is_name.then(|| word.text())
}
