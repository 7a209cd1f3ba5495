//! What one file defines: functions, variables, type names and members.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tree_sitter::{Node, Parser, Tree};

use super::grammar::{self, Grammar};
use super::{CallSite, Expr, Function, Name, SourceFile, Type, Variable};

/// Syntax that is nested more deeply is taken as unknown.
pub const DEEPEST: usize = 200;
const CONTAINERS: [&str; 7] = ["vector", "array", "span", "valarray", "deque", "Span", "QVector"];

#[derive(Debug, Default)]
pub struct Definitions {
    pub functions: Vec<Function>,
    pub variables: Vec<Variable>,
    pub aliases: Vec<(Name, Type)>,
    /// Each with its position in its structure.
    pub members: Vec<(Variable, usize)>,
    /// The members of each structure, by its tag or else by the name that a `typedef` gives it.
    pub structures: Vec<(Name, Vec<Variable>)>,
    /// The offset of the first syntax error.
    pub error: Option<usize>,
}

/// Turns tree-sitter's nodes into ours.
pub struct Reader<'t> {
    pub grammar: &'static Grammar,
    pub text: &'t str,
    pub depth: usize,
    /// Of the function that is being read.
    pub calls: Vec<CallSite>,
    pub size: usize,
    /// Whether a `break` leaves a `switch`.
    pub is_in_switch: bool,
    /// The dimensions of each name that was last declared as an array of a constant size.
    pub extents: FxHashMap<Name, Vec<Expr>>,
    pub found: Definitions,
}

pub fn read(file: &SourceFile) -> Definitions {
    let text = &file.expanded.text;
    let mut parser = Parser::new();
    let grammar: &Grammar = if file.is_c() { &grammar::C } else { &grammar::CPP };
    parser.set_language(&grammar.language).expect("the grammars suit this tree-sitter");
    let mut reader = Reader {
        grammar,
        text,
        depth: 0,
        calls: Vec::new(),
        size: 0,
        is_in_switch: false,
        extents: FxHashMap::default(),
        found: Definitions::default(),
    };
    let tree = parse(&mut parser, text, 0..text.len());
    reader.found.error = first_error(tree.root_node());
    reader.top_level(tree.root_node());
    // A lost brace can swallow all that follows, so what looks like a function gets a second try.
    for piece in pieces(text).into_iter().filter(|_| tree.root_node().has_error()) {
        let is_in_piece = |f: &Function| piece.contains(&f.name_at);
        let is_whole = |f: &Function| is_in_piece(f) && f.body_at.end <= piece.end;
        if !reader.found.functions.iter().any(is_whole) {
            let known = reader.found.functions.len();
            reader.top_level(parse(&mut parser, text, piece.clone()).root_node());
            if reader.found.functions.len() > known {
                let again = reader.found.functions.split_off(known);
                reader.found.functions.retain(|function| !is_in_piece(function));
                reader.found.functions.extend(again);
            }
        }
    }
    reader.found.functions.sort_by_key(|function| function.name_at);
    reader.found
}

fn parse(parser: &mut Parser, text: &str, bytes: Range<usize>) -> Tree {
    let point = |row| tree_sitter::Point { row, column: 0 };
    let (start_byte, end_byte) = (bytes.start, bytes.end);
    let range = tree_sitter::Range {
        start_byte,
        end_byte,
        start_point: point(0),
        end_point: point(end_byte),
    };
    parser.set_included_ranges(&[range]).expect("one range is in order");
    parser.parse(text, None).expect("nothing cancels the parser")
}

/// The text, cut before each unindented line that may open a function.
fn pieces(text: &str) -> Vec<Range<usize>> {
    let (mut starts, mut at) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let word =
            line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or("");
        let is_statement = ["", "if", "for", "while", "else", "switch", "return"].contains(&word);
        if !is_statement && line.contains('(') && !line.trim_end().ends_with(';') {
            starts.push(at);
        }
        at += line.len();
    }
    starts.push(text.len());
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn first_error(mut node: Node) -> Option<usize> {
    node.has_error().then(|| {
        while let Some(inner) = node.children(&mut node.walk()).find(Node::has_error) {
            node = inner;
        }
        node.start_byte()
    })
}

/// Whether `extent` has only numbers, and names in capitals.
fn is_constant(extent: &Expr) -> bool {
    let mut is_constant = true;
    extent.walk(&mut |part| {
        is_constant &= match part {
            Expr::Name(name) => name.len() > 1 && !name.contains(char::is_lowercase),
            other => matches!(other, Expr::Whole(_) | Expr::Binary(..)),
        }
    });
    is_constant
}

/// One name for the many ways to write a whole type.
fn sized(words: &str) -> &'static str {
    let names = match ["char", "short", "long"].into_iter().find(|word| words.contains(word)) {
        Some("char") => ["int8_t", "uint8_t"],
        Some("short") => ["int16_t", "uint16_t"],
        Some(_) => ["int64_t", "uint64_t"],
        None => ["int", "unsigned"],
    };
    names[usize::from(words.contains("unsigned"))]
}

pub fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

impl Reader<'_> {
    pub fn spelling(&self, node: Node) -> &str {
        self.text.get(node.byte_range()).unwrap_or("")
    }

    pub fn top_level(&mut self, node: Node) {
        if self.depth > DEEPEST {
            return;
        }
        self.depth += 1;
        match node.kind() {
            "function_definition" => {
                let function = self.function(node);
                self.found.functions.extend(function);
            }
            "declaration" => {
                let variables = self.variables(node);
                self.found.variables.extend(variables);
            }
            "type_definition" => {
                let aliases = self.variables(node).into_iter().map(|v| (v.name, v.kind));
                self.found.aliases.extend(aliases);
            }
            "alias_declaration" => {
                let name = self.grammar.child(node, "name").map(|name| self.name(name));
                let kind = self.grammar.child(node, "type").map(|kind| self.kind(kind));
                self.found.aliases.extend(name.zip(kind));
            }
            "field_declaration_list" => self.members(node),
            "enumerator" => {
                let name = self.grammar.child(node, "name").map(|name| self.name(name));
                let value = self.grammar.child(node, "value").map(|value| self.expression(value));
                let kind = Type { is_const: true, ..Type::named("int") };
                let constant =
                    |name| Variable { name, kind, is_static: true, value, constructed: Vec::new() };
                self.found.variables.extend(name.map(constant));
            }
            _ => parts(node).into_iter().for_each(|part| self.top_level(part)),
        }
        self.depth -= 1;
    }

    fn members(&mut self, list: Node) {
        let (owner, mut own) = (list.parent().unwrap_or(list), Vec::new());
        for part in parts(list) {
            if part.kind() != "field_declaration" {
                self.top_level(part);
                continue;
            }
            let is_bit_field = parts(part).iter().any(|inner| inner.kind() == "bitfield_clause");
            for mut member in self.variables(part) {
                if is_bit_field || owner.kind() == "union_specifier" {
                    member.kind.element = "bit field or union".into();
                }
                if member.is_static {
                    self.found.variables.push(member);
                } else {
                    self.found.members.push((member.clone(), own.len()));
                    own.push(member);
                }
            }
        }
        let alias = || self.grammar.child(owner.parent()?, "declarator");
        let name = self.grammar.child(owner, "name").or_else(alias).map(|name| self.name(name));
        self.found.structures.extend(name.map(|name| (name, own)));
    }

    /// A definition or a lambda.
    pub fn function(&mut self, node: Node) -> Option<Function> {
        let (body, mut result) = (self.grammar.child(node, "body")?, self.declared_kind(node));
        let mut declarator = self.grammar.child(node, "declarator");
        while let Some(outer) = declarator.filter(|d| !d.kind().ends_with("function_declarator")) {
            result.rank += u8::from(outer.kind() == "pointer_declarator" && result.rank < 8);
            declarator = self.grammar.child(outer, "declarator").or_else(|| parts(outer).pop());
        }
        let name = declarator.and_then(|d| self.grammar.child(d, "declarator"));
        if name.is_none() && node.kind() == "function_definition" {
            self.top_level(body);
            return None;
        }
        let outer = (std::mem::take(&mut self.calls), std::mem::take(&mut self.size));
        let list = declarator.and_then(|d| self.grammar.child(d, "parameters"));
        let mut parameters = Vec::new();
        for parameter in list.map(parts).unwrap_or_default() {
            // In the oldest style, the types follow the list.
            let old = parts(node).into_iter().filter(|part| part.kind() == "declaration");
            let old: Vec<_> = old.flat_map(|part| self.variables(part)).collect();
            let old = old.into_iter().find(|variable| *variable.name == *self.spelling(parameter));
            parameters.extend(old.or_else(|| self.variables(parameter).pop()));
        }
        // A parameter is a pointer, however it is written.
        parameters.iter().for_each(|parameter| drop(self.extents.remove(&parameter.name)));
        let statements = self.block(body);
        let (calls, size) = (std::mem::replace(&mut self.calls, outer.0), self.size);
        self.size = outer.1;
        Some(Function {
            name: name.map_or("".into(), |name| self.name(name)),
            result,
            parameters,
            body: statements,
            name_at: name.unwrap_or(node).start_byte(),
            body_at: body.byte_range(),
            calls,
            size,
            has_syntax_error: body.has_error(),
        })
    }

    pub fn name(&self, mut node: Node) -> Name {
        while let Some(inner) = self.grammar.child(node, "name") {
            node = inner;
        }
        self.spelling(node).into()
    }

    /// The type before the declarators of `node`.
    pub fn declared_kind(&mut self, node: Node) -> Type {
        let Some(written) = self.grammar.child(node, "type") else { return Type::named("auto") };
        let mut kind = self.kind(written);
        let end =
            self.grammar.child(node, "declarator").map_or(node.end_byte(), |d| d.start_byte());
        for word in self.text.get(node.start_byte()..end).unwrap_or("").split_whitespace().take(8) {
            kind.is_const |= word == "const" || word == "constexpr";
            kind.is_volatile |= word.contains("volatile") || word.starts_with("_Atomic");
        }
        kind
    }

    pub fn kind(&mut self, mut node: Node) -> Type {
        let mut containers = 0;
        loop {
            let name = self.name(node);
            let inner = match node.kind() {
                "type_descriptor" => self.grammar.child(node, "type"),
                "qualified_identifier" => self.grammar.child(node, "name"),
                "template_type" if CONTAINERS.contains(&&*name) && containers < 8 => {
                    containers += 1;
                    self.grammar.child(node, "arguments").and_then(|list| list.named_child(0))
                }
                _ => None,
            };
            let Some(inner) = inner else {
                self.grammar.child(node, "body").inspect(|body| self.top_level(*body));
                let is_plain = node.kind() == "sized_type_specifier";
                let name = if is_plain && !name.contains("double") { sized(&name) } else { &name };
                let name = if name.contains('{') { "struct" } else { name };
                return Type {
                    rank: containers,
                    is_container: containers > 0,
                    ..Type::named(name)
                };
            };
            node = inner;
        }
    }

    /// What a declaration, a member or a parameter declares.
    pub fn variables(&mut self, node: Node) -> Vec<Variable> {
        let kind = self.declared_kind(node);
        let is_static = parts(node).iter().any(|part| {
            part.kind() == "storage_class_specifier" && self.spelling(*part) != "register"
        });
        let declarators: Vec<_> =
            node.children_by_field_name("declarator", &mut node.walk()).collect();
        let default =
            self.grammar.child(node, "default_value").or(self.grammar.child(node, "value"));
        let default = default.map(|value| self.expression(value));
        let blank =
            Variable { name: "".into(), kind, is_static, value: default, constructed: Vec::new() };
        declarators.into_iter().filter_map(|d| self.variable(d, blank.clone())).collect()
    }

    fn variable(&mut self, mut node: Node, mut variable: Variable) -> Option<Variable> {
        // Innermost first. One that is left out follows from the initialiser.
        let mut extents: Vec<Option<Expr>> = Vec::new();
        loop {
            match node.kind() {
                "init_declarator" => match self.grammar.child(node, "value") {
                    Some(list) if list.kind() == "argument_list" => {
                        variable.constructed = self.expressions(list);
                    }
                    value => variable.value = value.map(|value| self.expression(value)),
                },
                "pointer_declarator" | "array_declarator" => {
                    variable.kind.rank = variable.kind.rank.saturating_add(1);
                    variable.kind.is_container = false;
                    let listed = || match &variable.value {
                        Some(Expr::List(items)) => Some(Expr::Whole(items.len() as f64)),
                        _ => None,
                    };
                    let written =
                        self.grammar.child(node, "size").map(|size| self.expression(size));
                    extents.push(
                        written.or_else(listed).filter(|extent| {
                            node.kind() == "array_declarator" && is_constant(extent)
                        }),
                    );
                }
                "reference_declarator" => variable.kind.is_reference = true,
                // `vector<float> y(n)` looks like a prototype.
                "function_declarator" if variable.kind.is_container => {
                    let list =
                        self.grammar.child(node, "parameters").map(parts).unwrap_or_default();
                    let names = list.into_iter().map(|part| Expr::Name(self.spelling(part).into()));
                    variable.constructed = names.collect();
                }
                "function_declarator" | "parenthesized_declarator" | "attributed_declarator" => {}
                kind if kind.ends_with("identifier") || kind == "primitive_type" => {
                    let name = self.name(node);
                    match extents.into_iter().rev().collect::<Option<Vec<_>>>() {
                        Some(all) if !all.is_empty() => self.extents.insert(name.clone(), all),
                        _ => self.extents.remove(&name),
                    };
                    return Some(Variable { name, ..variable });
                }
                _ => return None,
            }
            let inner = self.grammar.child(node, "declarator").or_else(|| parts(node).pop())?;
            if node.kind() == "function_declarator"
                && inner.child_count() == 0
                && !variable.kind.is_container
            {
                return None;
            }
            node = inner;
        }
    }
}
