//! Expressions, with one spelling for each meaning.

use std::sync::Arc;

use tree_sitter::Node;

use super::declarations::{DEEPEST, Reader, parts};
use super::tokens::{Kind, tokens};
use super::{Call, CallSite, Expr, Operator, Type};

impl Reader<'_> {
    pub fn expressions(&mut self, list: Node) -> Vec<Expr> {
        parts(list).into_iter().map(|part| self.expression(part)).collect()
    }

    pub fn field(&mut self, node: Node, field: &str) -> Expr {
        self.grammar.child(node, field).map_or(Expr::Unknown, |part| self.expression(part))
    }

    fn boxed(&mut self, node: Node, field: &str) -> Box<Expr> {
        Box::new(self.field(node, field))
    }

    pub fn expression(&mut self, node: Node) -> Expr {
        if self.depth > DEEPEST {
            return Expr::Unknown;
        }
        self.depth += 1;
        self.size += 1;
        let expression = self.convert(node);
        self.depth -= 1;
        expression
    }

    /// What is not understood still names the variables that it may read.
    pub fn unknown(&self, node: Node) -> Expr {
        let words = tokens(self.spelling(node)).into_iter().filter(|word| word.kind == Kind::Word);
        let mut all: Vec<Expr> = words.map(|word| Expr::Name(word.text.into())).collect();
        if all.is_empty() {
            return Expr::Unknown;
        }
        all.push(Expr::Unknown);
        Expr::Sequence(all)
    }

    /// An array that this file declares counts its elements, and anything else is one.
    fn size_of(&self, node: Node) -> Option<Expr> {
        let operand = self.spelling(node).trim_start_matches("sizeof");
        let words: Vec<_> = tokens(operand).into_iter().map(|token| token.text).collect();
        let name = words.iter().find(|word| !"(* ".contains(**word))?;
        let extents = self.extents.get(*name).filter(|_| !operand.contains(['.', '>']))?;
        let inner = extents.iter().skip(words.iter().filter(|word| "[*".contains(**word)).count());
        Some(
            inner.fold(Expr::Whole(1.0), |all, one| {
                Expr::binary(Operator::Multiply, all, one.clone())
            }),
        )
    }

    /// Whether `node` divides by a `sizeof` something whose count of elements is not known.
    fn counts_unknown_bytes(&self, node: Node) -> bool {
        let [left, right] = ["left", "right"].map(|side| self.grammar.child(node, side));
        right.is_some_and(|right| self.spelling(right).contains("sizeof"))
            && left.is_none_or(|left| {
                left.kind() != "sizeof_expression" || self.size_of(left).is_none()
            })
    }

    fn convert(&mut self, node: Node) -> Expr {
        let grammar = self.grammar;
        let sign = || grammar.child(node, "operator").map_or("", |operator| operator.kind());
        match node.kind() {
            "identifier" | "qualified_identifier" | "this" => Expr::Name(self.name(node)),
            "number_literal" => number(self.spelling(node)),
            "true" => Expr::Whole(1.0),
            "sizeof_expression" => {
                Expr::Size(Box::new(self.size_of(node).unwrap_or(Expr::Whole(1.0))))
            }
            "false" | "null" | "nullptr" => Expr::Whole(0.0),
            "parenthesized_expression" | "condition_clause" | "subscript_argument_list" => {
                match <[Expr; 1]>::try_from(self.expressions(node)) {
                    Ok([only]) => only,
                    Err(several) => Expr::Sequence([vec![Expr::Unknown], several].concat()),
                }
            }
            "comma_expression" => Expr::Sequence(self.expressions(node)),
            "initializer_list" => Expr::List(self.expressions(node)),
            // Its designator is not understood.
            "initializer_pair" => Expr::Sequence(vec![Expr::Unknown, self.field(node, "value")]),
            "compound_literal_expression" => self.field(node, "value"),
            "subscript_expression" => {
                let index =
                    if self.grammar.child(node, "index").is_some() { "index" } else { "indices" };
                Expr::Index(self.boxed(node, "argument"), self.boxed(node, index))
            }
            "field_expression" => {
                let (owner, name) = self.member(node);
                match owner {
                    Some(owner) => Expr::Member(Box::new(owner), name),
                    None => Expr::Name(name),
                }
            }
            "pointer_expression" if sign() == "&" => Expr::Address(self.boxed(node, "argument")),
            "pointer_expression" => self.field(node, "argument").pointee(),
            "unary_expression" => match (sign(), self.field(node, "argument")) {
                ("-", value) => Expr::binary(Operator::Subtract, Expr::Whole(0.0), value),
                ("~" | "compl", value) => {
                    Expr::binary(Operator::Subtract, Expr::Whole(-1.0), value)
                }
                ("+", value) => value,
                (_, value) => Expr::Not(Box::new(value)),
            },
            "binary_expression" if sign() == "/" && self.counts_unknown_bytes(node) => {
                self.unknown(node)
            }
            "binary_expression" => operator(sign()).map_or(Expr::Unknown, |operator| {
                Expr::Binary(operator, self.boxed(node, "left"), self.boxed(node, "right"))
            }),
            "assignment_expression" => {
                let operator = sign().strip_suffix('=').and_then(operator);
                if operator.is_none() && sign() != "=" {
                    return self.unknown(node);
                }
                Expr::Assign(operator, self.boxed(node, "left"), self.boxed(node, "right"))
            }
            "update_expression" => {
                let (by, target) =
                    (if sign() == "++" { 1.0 } else { -1.0 }, self.boxed(node, "argument"));
                if self.spelling(node).starts_with(sign()) {
                    Expr::Assign(Some(Operator::Add), target, Box::new(Expr::Whole(by)))
                } else {
                    Expr::StepAfter(target, by)
                }
            }
            "conditional_expression" => Expr::Choose(Box::new(
                ["condition", "consequence", "alternative"].map(|part| self.field(node, part)),
            )),
            "cast_expression" => {
                let kind = self.cast_kind(self.grammar.child(node, "type"));
                Expr::Cast(kind, self.boxed(node, "value"))
            }
            "call_expression" => self.call(node).unwrap_or(Expr::Unknown),
            "new_expression" => self.allocation(node),
            "lambda_expression" => self.function(node).map_or(Expr::Unknown, |function| {
                self.calls.extend(function.calls.iter().cloned());
                Expr::Lambda(Arc::new(function))
            }),
            _ => self.unknown(node),
        }
    }

    fn cast_kind(&mut self, written: Option<Node>) -> Type {
        let Some(written) = written else { return Type::named("") };
        let (mut kind, text) = (self.kind(written), self.spelling(written));
        kind.rank = kind.rank.saturating_add(text.matches(['*', '[']).take(8).count() as u8);
        kind.is_volatile = text.contains("volatile");
        kind
    }

    fn allocation(&mut self, node: Node) -> Expr {
        let lengths =
            self.grammar.child(node, "declarator").map(|lengths| self.expressions(lengths));
        let given = self.grammar.child(node, "arguments").map(|given| self.expressions(given));
        let memory = match &given {
            Some(given) if given.is_empty() => {
                let name = "calloc".into();
                Expr::Call(Box::new(Call { name, receiver: None, arguments: Vec::new() }))
            }
            _ => Expr::Fresh,
        };
        Expr::Sequence(lengths.into_iter().chain(given).flatten().chain([memory]).collect())
    }

    /// The owner and the name in `a.b` or `a->b`. `this` is no owner.
    fn member(&mut self, node: Node) -> (Option<Expr>, super::Name) {
        let name = self.grammar.child(node, "field").map_or("".into(), |field| self.name(field));
        let is_arrow = self.grammar.child(node, "operator").is_some_and(|sign| sign.kind() == "->");
        match self.field(node, "argument") {
            Expr::Name(owner) if &*owner == "this" => (None, name),
            owner => (Some(if is_arrow { owner.pointee() } else { owner }), name),
        }
    }

    fn call(&mut self, node: Node) -> Option<Expr> {
        let (callee, list) =
            (self.grammar.child(node, "function")?, self.grammar.child(node, "arguments")?);
        let is_limit = |of: &str| self.spelling(callee).contains(&format!("numeric_limits<{of}"));
        let (receiver, name) = match callee.kind() {
            "field_expression" => self.member(callee),
            // The largest whole number is not as good as infinite.
            _ if is_limit("") && !is_limit("float") && !is_limit("double") => {
                let name = self.name(callee);
                (None, if &*name == "infinity" { name } else { "numeric_limits".into() })
            }
            _ => (None, self.name(callee)),
        };
        let mut arguments = self.expressions(list);
        if name.ends_with("_cast") && arguments.len() == 1 {
            let kind = self.grammar.child(callee, "arguments").and_then(|list| list.named_child(0));
            return Some(Expr::Cast(self.cast_kind(kind), Box::new(arguments.pop()?)));
        }
        // A qualified name is kept as well, for libraries such as `cv::kmeans`.
        let spelled = if callee.kind() == "qualified_identifier" {
            self.spelling(callee).into()
        } else {
            name.clone()
        };
        self.calls.push(CallSite {
            name: spelled,
            bytes: node.byte_range(),
            arguments: parts(list).iter().map(Node::byte_range).collect(),
        });
        Some(Expr::Call(Box::new(Call { name, receiver, arguments })))
    }
}

fn operator(sign: &str) -> Option<Operator> {
    Some(match sign {
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "/" => Operator::Divide,
        "%" => Operator::Remainder,
        "<<" => Operator::ShiftLeft,
        ">>" => Operator::ShiftRight,
        "&" => Operator::And,
        "|" => Operator::Or,
        "^" => Operator::Xor,
        "<" => Operator::Less,
        "<=" => Operator::AtMost,
        ">" => Operator::Greater,
        ">=" => Operator::AtLeast,
        "==" => Operator::Equal,
        "!=" => Operator::Unequal,
        "&&" | "and" => Operator::Both,
        "||" | "or" => Operator::Either,
        _ => return None,
    })
}

fn number(text: &str) -> Expr {
    let text = text.to_ascii_lowercase().replace('\'', "");
    let (sign, text) = text.strip_prefix('-').map_or((1.0, &*text), |rest| (-1.0, rest));
    let digits = text.trim_start_matches('+').trim_end_matches(['u', 'l']);
    let whole = match (digits.strip_prefix("0x"), digits.strip_prefix("0b")) {
        (Some(hexadecimal), _) => u64::from_str_radix(hexadecimal, 16),
        (_, Some(binary)) => u64::from_str_radix(binary, 2),
        _ => u64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    match (whole, digits.trim_end_matches('f').parse::<f64>()) {
        // A generator's multiplier has more bits than an `f64`.
        (Ok(whole), _) if whole as f64 as u128 != u128::from(whole) && sign > 0.0 => {
            let [high, low] =
                [whole & !0xffff_ffff, whole & 0xffff_ffff].map(|half| Expr::Whole(half as f64));
            Expr::binary(Operator::Add, Expr::Cast(Type::named("uint64_t"), Box::new(high)), low)
        }
        (Ok(whole), _) => Expr::Whole(sign * whole as f64),
        (_, Ok(real)) => Expr::Real(sign * real),
        _ => Expr::Unknown,
    }
}
