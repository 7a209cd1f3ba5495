//! The outline of a module.

use olympus_ir::Diagnostic;

use super::cursor::{Cursor, split};
use super::declaration::Class;
use super::lex::Token;
use super::statement::Block;
use super::syntax_error;

pub struct Module<'t> {
    /// The entries of the header's port list.
    pub header: Vec<&'t [Token]>,
    /// With the declarations of the header.
    pub body: Block<'t>,
    /// Everything between the name and `endmodule`.
    pub tokens: &'t [Token],
}

impl<'t> Module<'t> {
    pub fn outline(name: &'t Token, tokens: &'t [Token]) -> Result<Self, Diagnostic> {
        let mut cursor = Cursor::new(tokens);
        let mut body = Block::default();
        while cursor.eat("import") {
            body.import(cursor.through(";"));
        }
        if cursor.eat("#") {
            body.declare(cursor.group("(").unwrap_or_default(), Class::Parameter);
        }
        let ports = cursor.group("(").unwrap_or_default();
        if !cursor.eat(";") {
            let message = format!("the header of `{}` does not end in `;`", name.name());
            return Err(syntax_error(cursor.peek().unwrap_or(name), message));
        }
        if ports.first().and_then(Class::of).is_some() {
            body.declare(ports, Class::Variable);
        }
        body.read(cursor.rest())?;
        Ok(Self { header: split(ports, ","), body, tokens })
    }
}
