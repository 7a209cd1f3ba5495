//! Formulas: whole-number arithmetic over a library kernel's parameters, or over a core's scalars.

use olympus_ir::system::{Operation, Term};
use std::collections::BTreeMap;

use serde::Deserialize;

/// Binary operators, the loosest first. In each group, none starts with an earlier one.
const PRECEDENCE: [&[&str]; 5] =
    [&["||"], &["&&"], &["==", "!=", "<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];
const MAX_NESTING: usize = 32;
const MAX_TERMS: i64 = 1024;
const MAX_SAVGOL_WINDOW: i64 = 255;

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a whole number, or a list of numbers")]
pub enum Value {
    Whole(i64),
    /// A table, which reaches the Verilog as float32s.
    Reals(Vec<f64>),
    /// It depends on scalars, and so is left to the driver.
    #[serde(skip)]
    Open(Vec<Term>),
}

pub type Names = BTreeMap<String, Value>;

impl Value {
    pub fn whole(&self) -> Result<i64, String> {
        match self {
            Self::Whole(value) => Ok(*value),
            Self::Reals(_) => Err("a table stands where a whole number is needed".into()),
            Self::Open(_) => {
                Err("only `+ - * / %`, `min`, `max` and `ceil` can take a scalar".into())
            }
        }
    }

    /// In postfix order.
    pub fn terms(&self) -> Result<Vec<Term>, String> {
        match self {
            Self::Open(terms) => Ok(terms.clone()),
            _ => Ok(vec![Term::Number(self.whole()?)]),
        }
    }
}

pub fn evaluate(text: &str, names: &Names) -> Result<Value, String> {
    let mut parser = Parser { rest: text, names, nesting: 0, in_sum: false, is_skipping: false };
    let value = parser.binary(0)?;
    match parser.rest.trim() {
        "" => Ok(value),
        rest => Err(format!("an operator is missing before `{rest}`")),
    }
}

struct Parser<'a> {
    rest: &'a str,
    names: &'a Names,
    nesting: usize,
    in_sum: bool,
    /// In an operand that `if`, `&&` or `||` does not need, and which so may have no value.
    is_skipping: bool,
}

impl Parser<'_> {
    fn eat(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn binary(&mut self, level: usize) -> Result<Value, String> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            if let Some(operation) = operation(operator) {
                let right = self.binary(level + 1)?;
                right.terms().and(left.terms())?;
                left = self.needed(combine(operation, operator, &left, &right))?;
                continue;
            }
            let a = left.whole()?;
            let is_decided = matches!((*operator, a != 0), ("&&", false) | ("||", true));
            let b = self.skipped_if(is_decided, level + 1)?.whole()?;
            left = Value::Whole(holds(operator, a, b).into());
        }
        Ok(left)
    }

    fn skipped_if(&mut self, is_skipped: bool, level: usize) -> Result<Value, String> {
        let outside = self.is_skipping;
        self.is_skipping |= is_skipped;
        let value = self.binary(level);
        self.is_skipping = outside;
        value
    }

    fn needed(&self, value: Result<Value, String>) -> Result<Value, String> {
        if self.is_skipping { value.or(Ok(Value::Whole(1))) } else { value }
    }

    fn operand(&mut self) -> Result<Value, String> {
        let text = self.rest.trim_start();
        let length = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let (word, rest) = text.split_at(length.unwrap_or(text.len()));
        self.rest = rest;
        if self.eat("(") {
            self.nesting += 1;
            if self.nesting > MAX_NESTING {
                return Err(format!("brackets nest over {MAX_NESTING} deep"));
            }
            let value = if word == "sum" { self.sum()? } else { self.call(word)? };
            self.nesting -= 1;
            return if self.eat(")") { Ok(value) } else { Err("a `)` is missing".into()) };
        }
        match word.chars().next() {
            None if text.starts_with('$') => Err("outside `core`, leave out the `$`".into()),
            None => Err("a number or a name is missing".into()),
            Some('0'..='9') => (word.replace('_', "").parse().map(Value::Whole))
                .map_err(|_| format!("`{word}` is no whole number")),
            Some(_) => {
                self.names.get(word).cloned().ok_or_else(|| format!("`{word}` is not known"))
            }
        }
    }

    fn call(&mut self, function: &str) -> Result<Value, String> {
        let mut arguments = vec![self.binary(0)?];
        while self.eat(",") {
            let is_other_branch =
                function == "if" && (arguments[0].whole()? == 0) == (arguments.len() == 1);
            arguments.push(self.skipped_if(is_other_branch, 0)?);
        }
        let stand_in = kind_of_result(function, &arguments)
            .ok_or_else(|| format!("there is no function `{function}` of these arguments"))?;
        let value = call(function, &arguments);
        if self.is_skipping { value.or(Ok(stand_in)) } else { value }
    }

    /// The inside of `sum(index, count, term)`. The term is read once for each index.
    fn sum(&mut self) -> Result<Value, String> {
        let usage = || format!("write `sum(index, 1 to {MAX_TERMS}, term)`, with no sum inside");
        let (index, rest) = self.rest.split_once(',').filter(|_| !self.in_sum).ok_or_else(usage)?;
        self.rest = rest;
        let count = self.binary(0)?.whole()?;
        let count = if self.is_skipping { 1 } else { count };
        if !self.eat(",") || !(1..=MAX_TERMS).contains(&count) {
            return Err(usage());
        }
        let (term, mut names, mut total) = (self.rest, self.names.clone(), 0);
        for value in 1..=count {
            names.insert(index.trim().to_owned(), Value::Whole(value));
            let mut inner = Parser { rest: term, names: &names, in_sum: true, ..*self };
            total =
                combine(Operation::Add, "+", &Value::Whole(total), &inner.binary(0)?)?.whole()?;
            self.rest = &term[term.len() - inner.rest.len()..];
        }
        Ok(Value::Whole(total))
    }
}

fn operation(name: &str) -> Option<Operation> {
    Some(match name {
        "+" => Operation::Add,
        "-" => Operation::Subtract,
        "*" => Operation::Multiply,
        "/" => Operation::Divide,
        "%" => Operation::Remainder,
        "ceil" => Operation::DivideUp,
        "min" => Operation::Least,
        "max" => Operation::Greatest,
        _ => return None,
    })
}

fn combine(operation: Operation, name: &str, a: &Value, b: &Value) -> Result<Value, String> {
    let (Value::Whole(a), Value::Whole(b)) = (a, b) else {
        return Ok(Value::Open(
            [a.terms()?, b.terms()?, vec![Term::Operation(operation)]].concat(),
        ));
    };
    let name = if operation == Operation::DivideUp { "/" } else { name };
    operation
        .apply(*a, *b)
        .map(Value::Whole)
        .ok_or_else(|| format!("{a} {name} {b} has no 64-bit value"))
}

fn holds(operator: &str, a: i64, b: i64) -> bool {
    match operator {
        "||" => a != 0 || b != 0,
        "&&" => a != 0 && b != 0,
        "==" => a == b,
        "!=" => a != b,
        "<=" => a <= b,
        ">=" => a >= b,
        "<" => a < b,
        _ => a > b,
    }
}

/// Any value of the kind that `function` gives, if it takes arguments of these kinds.
fn kind_of_result(function: &str, arguments: &[Value]) -> Option<Value> {
    use Value::{Open, Reals, Whole};
    match (function, arguments) {
        ("", [value]) | ("if", [Whole(_), value, _]) => Some(value.clone()),
        ("min" | "max" | "ceil", [Whole(_) | Open(_), Whole(_) | Open(_)])
        | ("clog2" | "pow2", [Whole(_)])
        | ("count", [Reals(_)]) => Some(Whole(1)),
        ("savgol_weights", [Whole(_), Whole(_), Whole(_)]) => Some(Reals(Vec::new())),
        _ => None,
    }
}

fn call(function: &str, arguments: &[Value]) -> Result<Value, String> {
    use Value::{Reals, Whole};
    Ok(match (function, arguments) {
        ("", [value]) => value.clone(),
        ("if", [Whole(test), yes, no]) => if *test != 0 { yes } else { no }.clone(),
        (_, [a, b]) => {
            combine(operation(function).ok_or("it takes other arguments")?, function, a, b)?
        }
        ("clog2", &[Whole(a @ 1..)]) => Whole((64 - (a - 1).leading_zeros()).into()),
        ("pow2", &[Whole(a @ 0..63)]) => Whole(1 << a),
        ("count", [Reals(table)]) => Whole(table.len() as i64),
        ("savgol_weights", &[Whole(window), Whole(order), Whole(derivative)])
            if (0..window).contains(&order)
                && window <= MAX_SAVGOL_WINDOW
                && (0..=MAX_SAVGOL_WINDOW).contains(&derivative) =>
        {
            let [window, order, derivative] = [window, order, derivative].map(|n| n as usize);
            Reals(olympus_ip_library::savgol_weights(window, order, derivative))
        }
        _ => return Err(format!("`{function}` has no value for these arguments")),
    })
}

#[cfg(test)]
mod tests {
    use super::{Names, Value, evaluate};

    fn whole(text: &str) -> Result<i64, String> {
        evaluate(text, &Names::from([("n".to_owned(), Value::Whole(10))]))?.whole()
    }

    #[test]
    fn operators_bind_as_in_c() {
        assert_eq!(whole("1 + 2 * n - 7 / 2 - 1"), Ok(17));
        assert_eq!(whole("(1 + 2) * n % 7"), Ok(2));
        assert_eq!(whole("n <= 10 && n > 10 || n != 3"), Ok(1));
        assert_eq!(whole("if(n == 10, ceil(n, 4), 0) + clog2(n) + clog2(1) + pow2(3)"), Ok(15));
        assert_eq!(whole("sum(i, n, i * i) + 1"), Ok(386));
    }

    #[test]
    fn an_operand_that_is_not_needed_may_have_no_value() {
        assert_eq!(whole("if(n == 10, 7, 1 / (n - 10)) + if(n != 10, clog2(0), 1)"), Ok(8));
        assert_eq!(whole("(n > 10 && 5 % 0 == 0) + (n || sum(i, 0, i))"), Ok(1));
        for needed in ["if(n, 1 / 0, 1)", "n && 1 / 0", "(0 && 1) + 1 / 0", "0 && unknown"] {
            assert!(whole(needed).is_err(), "{needed}");
        }
    }

    #[test]
    fn an_operand_that_is_not_needed_must_still_be_a_formula() {
        for fault in ["log(n)", "min(n)", "count(n)", "clog2(1, 2)", "sum(i, n, lg(i))", "$(n)"] {
            for text in [format!("if(1, 2, {fault})"), format!("1 || {fault}")] {
                assert!(whole(&text).is_err(), "{text}");
            }
        }
        assert_eq!(whole("if(1, 2, count(savgol_weights(0, 5, 0)))"), Ok(2));
    }

    #[test]
    fn faults_are_errors() {
        let deep = "(".repeat(100_000);
        for text in ["", "n n", "m", "1 / 0", "min(1)", "(1", "2x", "pow2(62) * 4", &deep] {
            assert!(whole(text).is_err(), "{text}");
        }
    }
}
