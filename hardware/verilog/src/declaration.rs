//! Declarations of ports, parameters and variables, which all have one form.

use olympus_netlist::names::is_verilog_keyword;

use super::cursor::{Cursor, split};
use super::lex::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
    Inout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Port(Direction),
    Parameter,
    LocalParameter,
    Variable,
}

impl Class {
    /// What a declaration that starts with `keyword` declares.
    pub fn of(keyword: &Token) -> Option<Self> {
        Some(match keyword.text() {
            "input" => Self::Port(Direction::Input),
            "output" => Self::Port(Direction::Output),
            "inout" => Self::Port(Direction::Inout),
            "parameter" => Self::Parameter,
            "localparam" => Self::LocalParameter,
            "wire" | "reg" | "logic" | "integer" | "int" | "genvar" => Self::Variable,
            _ => return None,
        })
    }

    /// What `statement` declares. A variable may start with the name of its type.
    pub fn of_statement(statement: &[Token]) -> Option<Self> {
        let mut cursor = Cursor::new(statement);
        let first = cursor.path()?.name;
        let is_type = match first.text() {
            "struct" | "union" | "enum" | "var" | "const" => {
                cursor.peek().is_some_and(|next| next.is_name() || next.is("{"))
            }
            word if is_verilog_keyword(word)
                && !["bit", "byte", "shortint", "longint"].contains(&word) =>
            {
                false
            }
            _ => {
                cursor.dimensions();
                let name = cursor.name();
                cursor.dimensions();
                name.is_some() && !cursor.at("(") && !cursor.at("#")
            }
        };
        Self::of(first).or(is_type.then_some(Self::Variable))
    }
}

#[derive(Clone, Copy)]
pub struct Declaration<'t> {
    pub class: Class,
    /// Such as `reg signed [7:0]`; empty if none is written.
    pub data_type: &'t [Token],
    pub name: &'t Token,
    /// What follows the name of an array.
    pub dimensions: &'t [Token],
    pub value: Option<&'t [Token]>,
}

impl Declaration<'_> {
    /// Whether it is a `parameter type`.
    pub fn is_type(&self) -> bool {
        matches!(self.data_type, [keyword] if keyword.is("type"))
    }
}

/// A member of an enumeration.
#[derive(Clone, Copy)]
pub struct Enumerator<'t> {
    pub name: &'t Token,
    /// What stands between `enum` and the members.
    pub base: &'t [Token],
    /// The last value that is written, and how many members before this one.
    pub from: (Option<&'t [Token]>, u32),
}

/// The members of every enumeration in `data_type`.
pub fn enumerators(data_type: &[Token]) -> Vec<Enumerator<'_>> {
    let mut members = Vec::new();
    let starts = (0..data_type.len()).filter(|&at| data_type[at].is("enum"));
    for mut cursor in starts.map(|at| Cursor::new(&data_type[at + 1..])) {
        let (base, mut from) = (cursor.until(|token| token.is("{")), (None, 0));
        for member in list(cursor.group("{").unwrap_or_default(), Class::Variable) {
            // `name[N]` stands for several, after which we cannot count.
            if !member.dimensions.is_empty() {
                break;
            }
            from = member.value.map_or(from, |value| (Some(value), 0));
            members.push(Enumerator { name: member.name, base, from });
            from.1 += 1;
        }
    }
    members
}

/// Reads a list such as `input [7:0] a, b, output c`. Until a keyword says more, it is of `class`.
pub fn list(tokens: &[Token], mut class: Class) -> Vec<Declaration<'_>> {
    let mut data_type: &[Token] = &[];
    let mut declarations = Vec::new();
    for part in split(tokens, ",") {
        let mut cursor = Cursor::new(part);
        if let Some(stated) = cursor.peek().and_then(Class::of).filter(|&c| c != Class::Variable) {
            (class, data_type) = (stated, &[]);
            cursor.advance();
        }
        let left = cursor.until(|token| token.is("="));
        let Some(place) = place_of_name(left) else { continue };
        if place > 0 {
            data_type = &left[..place];
        }
        let value = cursor.eat("=").then(|| cursor.rest());
        let (name, dimensions) = (&left[place], &left[place + 1..]);
        declarations.push(Declaration { class, data_type, name, dimensions, value });
    }
    declarations
}

/// The declared name is the last one outside brackets. So a signal may be called `bit`.
fn place_of_name(tokens: &[Token]) -> Option<usize> {
    let mut cursor = Cursor::new(tokens);
    let places = std::iter::from_fn(|| {
        cursor.until(Token::is_name);
        cursor.advance().map(|_| tokens.len() - cursor.rest().len() - 1)
    });
    places.last()
}
