//! The outline of a module's or a function's body.
//!
//! Generate constructs and procedural statements look alike, so one grammar serves both. Whatever
//! it does not know is passed over up to its semicolon.

use std::collections::HashMap;

use olympus_ir::Diagnostic;
use olympus_netlist::names::is_verilog_keyword;

use super::cursor::{Cursor, split};
use super::declaration::{self, Class, Declaration, Enumerator};
use super::lex::{Kind, Token};
use super::limit_error;

const MAX_NESTING: usize = 100;

/// Statements, with the names that are declared among them.
#[derive(Default)]
pub struct Block<'t> {
    pub parameters: HashMap<&'t str, Declaration<'t>>,
    /// Parameters, ports and variables, in order.
    pub declarations: Vec<Declaration<'t>>,
    pub functions: HashMap<&'t str, Function<'t>>,
    tasks: Vec<&'t Token>,
    pub types: HashMap<&'t str, Declaration<'t>>,
    pub enumerators: HashMap<&'t str, Enumerator<'t>>,
    /// Each package, with the name that is taken from it or `*`.
    pub imports: Vec<(&'t Token, &'t Token)>,
    pub statements: Vec<Statement<'t>>,
}

pub struct Function<'t> {
    /// The function's name and type, which are also those of its result variable.
    pub result: Declaration<'t>,
    pub body: Block<'t>,
}

pub enum Statement<'t> {
    Block(Block<'t>),
    /// `if` with its `else` branches, or `case` with a `subject`. The first that matches is taken.
    Choice {
        subject: Option<&'t [Token]>,
        branches: Vec<Branch<'t>>,
    },
    Loop {
        keyword: &'t Token,
        header: &'t [Token],
        body: Block<'t>,
    },
    Instance(Instance<'t>),
    /// `$readmemh` or `$readmemb`.
    Load {
        task: &'t Token,
        file: &'t [Token],
        /// From the task's name through its arguments.
        call: &'t [Token],
    },
    /// Anything else, without its semicolon; never empty.
    Simple(&'t [Token]),
}

pub struct Branch<'t> {
    /// Empty for `else` and `default`, which come last.
    pub tests: Vec<&'t [Token]>,
    pub body: Block<'t>,
}

pub struct Instance<'t> {
    pub module: &'t Token,
    pub name: &'t Token,
    /// What stands in `#(...)`.
    pub parameters: &'t [Token],
    /// From the first name on: the instances, each with its range and connections.
    pub list: &'t [Token],
}

impl<'t> Block<'t> {
    /// Adds everything in `tokens`.
    pub fn read(&mut self, tokens: &'t [Token]) -> Result<(), Diagnostic> {
        Parser { cursor: Cursor::new(tokens), depth: 0 }.sequence(self, "")
    }

    pub fn declare(&mut self, tokens: &'t [Token], class: Class) {
        for declaration in declaration::list(tokens, class) {
            if matches!(declaration.class, Class::Parameter | Class::LocalParameter) {
                self.parameters.insert(declaration.name.name(), declaration);
            }
            self.enumerate(declaration.data_type);
            self.declarations.push(declaration);
        }
    }

    fn enumerate(&mut self, data_type: &'t [Token]) {
        let members = declaration::enumerators(data_type).into_iter();
        self.enumerators.extend(members.map(|member| (member.name.name(), member)));
    }

    /// Adds the `list` that follows `import`.
    pub fn import(&mut self, list: &'t [Token]) {
        self.imports.extend(split(list, ",").into_iter().filter_map(|item| match item {
            [package, colons, name] if colons.is("::") => Some((package, name)),
            _ => None,
        }));
    }

    /// Adds what follows `typedef`, unless that only announces a name.
    fn define_type(&mut self, tokens: &'t [Token]) {
        let mut defined = declaration::list(tokens, Class::Variable);
        if let Some(defined) = defined.pop().filter(|own| !own.data_type.is_empty()) {
            self.enumerate(defined.data_type);
            self.types.insert(defined.name.name(), defined);
        }
    }

    /// Every name that it declares itself.
    pub fn names(&self) -> impl Iterator<Item = &'t Token> {
        let functions = self.functions.values().map(|function| &function.result);
        let declared = self.declarations.iter().chain(self.types.values()).chain(functions);
        let tasks = self.tasks.iter().copied();
        declared
            .map(|own| own.name)
            .chain(self.enumerators.values().map(|own| own.name))
            .chain(tasks)
    }

    /// The simple statements that start with `keyword`, as `target = value` pairs.
    pub fn assignments(&self, keyword: &str) -> Vec<(&'t [Token], &'t [Token])> {
        let lists = self.statements.iter().filter_map(|statement| match statement {
            Statement::Simple([first, list @ ..]) if first.is(keyword) => Some(split(list, ",")),
            _ => None,
        });
        let sides = |assignment| {
            let mut cursor = Cursor::new(assignment);
            (cursor.through("="), cursor.rest())
        };
        lists.flatten().map(sides).collect()
    }
}

struct Parser<'t> {
    cursor: Cursor<'t>,
    depth: usize,
}

impl<'t> Parser<'t> {
    fn sequence(&mut self, block: &mut Block<'t>, end: &str) -> Result<(), Diagnostic> {
        while self.cursor.peek().is_some() && !self.cursor.eat(end) {
            self.item(block)?;
        }
        self.skip_label();
        Ok(())
    }

    fn skip_label(&mut self) {
        if self.cursor.eat(":") {
            self.cursor.name();
        }
    }

    /// One item as a block of its own.
    fn body(&mut self) -> Result<Block<'t>, Diagnostic> {
        let mut block = Block::default();
        self.item(&mut block)?;
        Ok(block)
    }

    fn item(&mut self, block: &mut Block<'t>) -> Result<(), Diagnostic> {
        self.skip_prefixes();
        let Some(first) = self.cursor.peek() else { return Ok(()) };
        if self.depth == MAX_NESTING {
            return Err(limit_error(first, format!("statements nest over {MAX_NESTING} deep")));
        }
        self.depth += 1;
        let statement = match first.text() {
            "begin" => {
                self.cursor.advance();
                Some(self.enclosed("end")?)
            }
            "task" => {
                let header = Cursor::new(self.cursor.through(";")).until(|token| token.is("("));
                block.tasks.extend(header.last().filter(|_| header.len() > 1));
                Some(self.enclosed("endtask")?)
            }
            "if" => Some(self.conditional()?),
            "case" | "casez" | "casex" => Some(self.case()?),
            "for" | "foreach" | "while" | "repeat" => Some(self.repetition(first)?),
            "function" => {
                let function = self.function()?;
                block.functions.extend(function.map(|f| (f.result.name.name(), f)));
                None
            }
            _ => self.simple(block),
        };
        self.depth -= 1;
        block.statements.extend(statement);
        Ok(())
    }

    /// Passes over what says when a statement runs.
    fn skip_prefixes(&mut self) {
        while let Some(token) = self.cursor.peek() {
            match token.text() {
                "always" | "always_comb" | "always_ff" | "always_latch" | "initial" | "forever"
                | "generate" | "unique" | "priority" | "fork" | "else" => self.cursor.advance(),
                "@" | "#" => {
                    self.cursor.advance();
                    self.cursor.group("(").map_or_else(|| self.cursor.advance(), <[_]>::first)
                }
                _ => return,
            };
        }
    }

    fn enclosed(&mut self, end: &str) -> Result<Statement<'t>, Diagnostic> {
        let mut block = Block::default();
        self.skip_label();
        self.sequence(&mut block, end)?;
        Ok(Statement::Block(block))
    }

    /// A chain of `else if` is read in a loop, since generated ones are long.
    fn conditional(&mut self) -> Result<Statement<'t>, Diagnostic> {
        let mut branches = Vec::new();
        loop {
            let test = if self.cursor.eat("if") { self.cursor.group("(") } else { None };
            branches.push(Branch { tests: test.into_iter().collect(), body: self.body()? });
            if test.is_none() || !self.cursor.eat("else") {
                return Ok(Statement::Choice { subject: None, branches });
            }
        }
    }

    fn case(&mut self) -> Result<Statement<'t>, Diagnostic> {
        self.cursor.advance();
        let subject = self.cursor.group("(");
        let mut branches = Vec::new();
        while self.cursor.peek().is_some() && !self.cursor.eat("endcase") {
            let tests = if self.cursor.eat("default") {
                self.cursor.eat(":");
                Vec::new()
            } else {
                split(self.cursor.through(":"), ",")
            };
            branches.push(Branch { tests, body: self.body()? });
        }
        branches.sort_by_key(|branch| branch.tests.is_empty());
        Ok(Statement::Choice { subject, branches })
    }

    fn repetition(&mut self, keyword: &'t Token) -> Result<Statement<'t>, Diagnostic> {
        self.cursor.advance();
        let header = self.cursor.group("(").unwrap_or_default();
        Ok(Statement::Loop { keyword, header, body: self.body()? })
    }

    fn function(&mut self) -> Result<Option<Function<'t>>, Diagnostic> {
        self.cursor.advance();
        let _ = self.cursor.eat("automatic") || self.cursor.eat("static");
        let mut header = Cursor::new(self.cursor.through(";"));
        let result = declaration::list(header.until(|token| token.is("(")), Class::Variable).pop();
        let mut body = Block::default();
        body.declare(header.group("(").unwrap_or_default(), Class::Port(super::Direction::Input));
        self.sequence(&mut body, "endfunction")?;
        Ok(result.map(|result| Function { result, body }))
    }

    fn simple(&mut self, block: &mut Block<'t>) -> Option<Statement<'t>> {
        let tokens = self.cursor.until(|token| token.is(";") || is_boundary(token));
        let Some(first) = tokens.first() else {
            self.cursor.advance();
            self.skip_label();
            return None;
        };
        self.cursor.eat(";");
        match (first.text(), Class::of_statement(tokens)) {
            ("import", _) => block.import(&tokens[1..]),
            ("typedef", _) => block.define_type(&tokens[1..]),
            (_, Some(class)) => block.declare(tokens, class),
            (_, None) => {
                return load(tokens)
                    .or_else(|| instance(tokens))
                    .or(Some(Statement::Simple(tokens)));
            }
        }
        None
    }
}

/// Whether `token` cannot be part of a simple statement.
fn is_boundary(token: &Token) -> bool {
    let text = token.text();
    token.kind == Kind::Word
        && (text == "begin" || text.starts_with("end") || text.starts_with("join"))
        && is_verilog_keyword(text)
}

fn load(tokens: &[Token]) -> Option<Statement<'_>> {
    let mut cursor = Cursor::new(tokens);
    cursor.until(|token| token.is("$readmemh") || token.is("$readmemb"));
    let (call, task) = (cursor.rest(), cursor.advance()?);
    let file = Cursor::new(cursor.group("(")?).through(",");
    Some(Statement::Load { task, file, call: &call[..call.len() - cursor.rest().len()] })
}

/// `module #(parameters) name [range] (connections)`.
fn instance(tokens: &[Token]) -> Option<Statement<'_>> {
    let mut cursor = Cursor::new(tokens);
    let module = cursor.name().filter(|module| !is_verilog_keyword(module.text()))?;
    let mut parameters: &[Token] = &[];
    if cursor.eat("#") {
        parameters = cursor.group("(").or_else(|| cursor.advance().map(std::slice::from_ref))?;
    }
    let (list, name) = (cursor.rest(), cursor.name()?);
    cursor.dimensions();
    cursor.at("(").then_some(Statement::Instance(Instance { module, name, parameters, list }))
}
