//! The part of C and C++ that says what a function computes.

use std::ops::Range;
use std::sync::Arc;

/// An identifier, without its namespace or template arguments.
pub type Name = Arc<str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Both,
    Either,
}

/// `*p` is `p[0]`, `p->f` is `p[0].f`, and `-x` is `0 - x`.
#[derive(Clone, Debug)]
pub enum Expr {
    Whole(f64),
    Real(f64),
    Name(Name),
    Index(Box<Expr>, Box<Expr>),
    Member(Box<Expr>, Name),
    Address(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Assign(Option<Operator>, Box<Expr>, Box<Expr>),
    /// `x++` and `x--`
    StepAfter(Box<Expr>, f64),
    Choose(Box<[Expr; 3]>),
    Call(Box<Call>),
    Cast(Type, Box<Expr>),
    List(Vec<Expr>),
    Sequence(Vec<Expr>),
    Lambda(Arc<Function>),
    /// A `sizeof`, counted in elements.
    Size(Box<Expr>),
    /// The result of `new`.
    Fresh,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: Name,
    pub receiver: Option<Expr>,
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Expr(Expr),
    Declare(Variable),
    Block(Vec<Statement>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    Loop(Box<Loop>),
    Return(Option<Expr>),
    Leave(Leave),
    /// Where a jump may land.
    Label,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leave {
    Break,
    Continue,
    /// `goto`, `throw`, or a `break` out of a `switch`
    Jump,
}

#[derive(Clone, Debug)]
pub struct Loop {
    /// In the preprocessed text.
    pub bytes: Range<usize>,
    pub body_at: Range<usize>,
    pub start: Vec<Statement>,
    pub tests_last: bool,
    pub condition: Option<Expr>,
    /// The variable and the container of a range-based `for`.
    pub each: Option<(Variable, Expr)>,
    pub body: Vec<Statement>,
    pub step: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Type {
    /// The innermost element's type, such as `float`, `complex` or a typedef.
    pub element: Name,
    /// How many indices lead to an element.
    pub rank: u8,
    /// Whether the outermost index is that of a container with `size()`.
    pub is_container: bool,
    pub is_reference: bool,
    pub is_const: bool,
    pub is_volatile: bool,
}

impl Type {
    pub fn named(element: &str) -> Self {
        Self {
            element: element.into(),
            rank: 0,
            is_container: false,
            is_reference: false,
            is_const: false,
            is_volatile: false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub kind: Type,
    pub is_static: bool,
    /// Its initialiser, or a parameter's default.
    pub value: Option<Expr>,
    /// The arguments in `T name(a, b)`.
    pub constructed: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub result: Type,
    pub parameters: Vec<Variable>,
    pub body: Vec<Statement>,
    /// Offsets in the preprocessed text: of its name, and of its whole body.
    pub name_at: usize,
    pub body_at: Range<usize>,
    pub calls: Vec<CallSite>,
    /// Its count of expressions.
    pub size: usize,
    pub has_syntax_error: bool,
}

/// A call, by its offsets in the preprocessed text.
#[derive(Clone, Debug)]
pub struct CallSite {
    pub name: Name,
    pub bytes: Range<usize>,
    pub arguments: Vec<Range<usize>>,
}

impl Function {
    /// Whether it has a static variable `name` of its own.
    pub fn declares_static(&self, name: &str) -> bool {
        self.body.iter().any(|own| matches!(own, Statement::Declare(variable) if variable.is_static && *variable.name == *name))
    }
}

impl Expr {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    pub fn pointee(self) -> Self {
        Self::Index(Box::new(self), Box::new(Self::Whole(0.0)))
    }

    /// Calls `visit` on this expression and on all inside it.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        match self {
            Self::Index(a, b) | Self::Binary(_, a, b) | Self::Assign(_, a, b) => {
                a.walk(visit);
                b.walk(visit);
            }
            Self::Member(a, _)
            | Self::Address(a)
            | Self::Not(a)
            | Self::Size(a)
            | Self::StepAfter(a, _)
            | Self::Cast(_, a) => a.walk(visit),
            Self::Choose(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Self::Call(call) => {
                call.receiver.iter().chain(&call.arguments).for_each(|part| part.walk(visit));
            }
            Self::List(parts) | Self::Sequence(parts) => parts.iter().for_each(|p| p.walk(visit)),
            _ => {}
        }
    }
}

/// Calls `visit` on every expression of `statements`.
pub fn walk<'e>(statements: &'e [Statement], visit: &mut impl FnMut(&'e Expr)) {
    for statement in statements {
        match statement {
            Statement::Expr(value) | Statement::Return(Some(value)) => value.walk(visit),
            Statement::Declare(variable) => {
                variable.value.iter().chain(&variable.constructed).for_each(|e| e.walk(visit));
            }
            Statement::Block(inner) => walk(inner, visit),
            Statement::If(condition, then, otherwise) => {
                condition.walk(visit);
                walk(then, visit);
                walk(otherwise, visit);
            }
            Statement::Loop(inner) => {
                let range = inner.each.iter().map(|(_, range)| range);
                inner.condition.iter().chain(&inner.step).chain(range).for_each(|e| e.walk(visit));
                walk(&inner.start, visit);
                walk(&inner.body, visit);
            }
            Statement::Return(None) | Statement::Leave(_) | Statement::Label => {}
        }
    }
}

/// Calls `visit` on every loop of `statements`, with the count of those around it.
pub fn walk_loops<'e>(
    statements: &'e [Statement],
    depth: usize,
    visit: &mut impl FnMut(&'e Loop, usize),
) {
    for statement in statements {
        match statement {
            Statement::Block(inner) => walk_loops(inner, depth, visit),
            Statement::If(_, then, otherwise) => {
                walk_loops(then, depth, visit);
                walk_loops(otherwise, depth, visit);
            }
            Statement::Loop(own) => {
                visit(own, depth);
                walk_loops(&own.body, depth + 1, visit);
            }
            _ => {}
        }
    }
}
