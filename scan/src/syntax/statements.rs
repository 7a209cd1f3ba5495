//! Statements, with every loop in one form.

use tree_sitter::Node;

use super::declarations::{DEEPEST, Reader, parts};
use super::{Expr, Leave, Loop, Statement};

impl Reader<'_> {
    /// The statements of a block, or the single one that stands for it.
    pub fn block(&mut self, node: Node) -> Vec<Statement> {
        let mut statements = Vec::new();
        let is_list = ["compound_statement", "else_clause"].contains(&node.kind());
        for part in if is_list { parts(node) } else { vec![node] } {
            self.statement(part, &mut statements);
        }
        statements
    }

    fn block_in(&mut self, node: Node, field: &str) -> Vec<Statement> {
        self.grammar.child(node, field).map(|inner| self.block(inner)).unwrap_or_default()
    }

    fn statement(&mut self, node: Node, into: &mut Vec<Statement>) {
        if self.depth > DEEPEST {
            return;
        }
        self.depth += 1;
        match node.kind() {
            "declaration" => into.extend(self.variables(node).into_iter().map(Statement::Declare)),
            "expression_statement" => {
                into.extend(self.expressions(node).pop().map(Statement::Expr))
            }
            "compound_statement" => into.push(Statement::Block(self.block(node))),
            "if_statement" => into.push(Statement::If(
                self.field(node, "condition"),
                self.block_in(node, "consequence"),
                self.block_in(node, "alternative"),
            )),
            "for_statement" | "while_statement" | "do_statement" | "for_range_loop" => {
                into.push(self.any_loop(node));
            }
            "return_statement" => into.push(Statement::Return(self.expressions(node).pop())),
            "break_statement" if !self.is_in_switch => into.push(Statement::Leave(Leave::Break)),
            "continue_statement" => into.push(Statement::Leave(Leave::Continue)),
            "break_statement" | "goto_statement" => into.push(Statement::Leave(Leave::Jump)),
            "throw_statement" => {
                into.extend([Statement::Expr(self.unknown(node)), Statement::Leave(Leave::Jump)]);
            }
            "case_statement" => {
                let mut body = Vec::new();
                parts(node).into_iter().for_each(|part| self.statement(part, &mut body));
                if parts(node).last().is_some_and(|last| last.kind() == "break_statement") {
                    body.pop();
                }
                into.push(Statement::If(Expr::Unknown, body, Vec::new()));
            }
            "switch_statement" => {
                into.push(Statement::Expr(self.field(node, "condition")));
                let was_in_switch = std::mem::replace(&mut self.is_in_switch, true);
                into.extend(self.block_in(node, "body"));
                self.is_in_switch = was_in_switch;
                into.push(Statement::Label);
            }
            "try_statement" => {
                into.extend(self.block_in(node, "body"));
                for clause in parts(node).into_iter().filter(|part| part.kind() == "catch_clause") {
                    let handler = self.block_in(clause, "body");
                    into.push(Statement::If(Expr::Unknown, handler, Vec::new()));
                }
            }
            "labeled_statement" | "attributed_statement" | "init_statement" | "ERROR" => {
                into.extend((node.kind() == "labeled_statement").then_some(Statement::Label));
                parts(node).into_iter().for_each(|part| self.statement(part, into));
            }
            "function_definition"
            | "type_definition"
            | "alias_declaration"
            | "struct_specifier"
            | "enum_specifier" => self.top_level(node),
            kind if kind.ends_with("_expression") => {
                into.push(Statement::Expr(self.expression(node)))
            }
            kind if kind.ends_with("_statement") => into.push(Statement::Expr(self.unknown(node))),
            _ => {}
        }
        self.depth -= 1;
    }

    fn any_loop(&mut self, node: Node) -> Statement {
        let start = self.block_in(node, "initializer");
        let (bytes, tests_last) = (node.byte_range(), node.kind() == "do_statement");
        let mut optional =
            |field| self.grammar.child(node, field).map(|part| self.expression(part));
        let (condition, step, range) =
            (optional("condition"), optional("update"), optional("right"));
        let each = range.and_then(|range| Some((self.variables(node).pop()?, range)));
        let was_in_switch = std::mem::replace(&mut self.is_in_switch, false);
        let body = self.block_in(node, "body");
        self.is_in_switch = was_in_switch;
        // Macros wrap their statements in `do { } while (0)`.
        match condition {
            Some(Expr::Whole(0.0)) if tests_last => Statement::Block(without_exits(body)),
            _ => Statement::Loop(Box::new(Loop {
                body_at: self.grammar.child(node, "body").unwrap_or(node).byte_range(),
                bytes,
                start,
                tests_last,
                condition,
                each,
                body,
                step,
            })),
        }
    }
}

/// The body of a loop that runs once, whose `break` and `continue` must not reach an outer loop.
fn without_exits(mut body: Vec<Statement>) -> Vec<Statement> {
    fn redirect(statements: &mut [Statement]) -> bool {
        statements.iter_mut().fold(false, |found, statement| {
            found
                | match statement {
                    Statement::Leave(how) => std::mem::replace(how, Leave::Jump) != Leave::Jump,
                    Statement::Block(inner) => redirect(inner),
                    Statement::If(_, then, otherwise) => redirect(then) | redirect(otherwise),
                    _ => false,
                }
        })
    }
    if redirect(&mut body) {
        body.push(Statement::Label);
    }
    body
}
