//! From C and C++ files to one [`Program`]: preprocess, parse with tree-sitter, simplify.

mod declarations;
mod expressions;
mod files;
mod grammar;
mod guesses;
mod liveness;
mod macros;
mod preprocess;
mod program;
mod statements;
mod tokens;
mod tree;

pub use self::files::{SourceFile, gather, line_start};
pub use self::liveness::{follows_return, holds_loop, is_read_after};
pub use self::program::{FunctionId, Program};
pub use self::tokens::{Kind as TokenKind, Token, arguments, tokens};
pub use self::tree::*;

/// The statements of a piece of C.
pub fn statements(text: &str) -> Option<Vec<Statement>> {
    if text.is_empty() {
        return Some(Vec::new());
    }
    let file = SourceFile::alone("piece.c", format!("void piece(void) {{ {text} }}").as_bytes());
    let mut found = declarations::read(&file);
    found.functions.pop().filter(|_| found.error.is_none()).map(|function| function.body)
}

pub fn expression(text: &str) -> Option<Expr> {
    // Most pieces are one name, which needs no parser.
    if let [Token { kind: TokenKind::Word, .. }] = tokens(text)[..]
        && !["true", "false", "TRUE", "FALSE", "NULL", "nullptr"].contains(&text)
    {
        return Some(Expr::Name(text.into()));
    }
    match statements(&format!("return {text};"))?.pop()? {
        Statement::Return(value) => value,
        _ => None,
    }
}
