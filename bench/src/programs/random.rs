//! Random programs over all the types of numbers, with state in variables and in keyed arrays.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::SIGNATURE;

const INTEGERS: [&str; 9] = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "usize"];
/// rustc leaves the bits of a NaN open.
const BITS: &str = "fn bits(x: f32) -> u64 { if x.is_nan() { 1 } else { x.to_bits() as u64 } }\n";

/// In each, `a` and `b` are expressions of the type, `n` is a `u32`, and `c` a `bool`.
const OF_INTEGERS: [&str; 38] = [
    "(#a + #b)",
    "(#a + #b)",
    "(#a - #b)",
    "(#a - #b)",
    "(#a * #b)",
    "(#a * 10)",
    "(#a & #b)",
    "(#a | #b)",
    "(#a ^ #b)",
    "(!#a)",
    "(#a << #n)",
    "(#a >> #n)",
    "(#a >> 3)",
    "(#a << 5)",
    "(#a / 7)",
    "(#a % 12)",
    "(#a / 4)",
    "(#a % 8)",
    "(#a / (#b & 15 | 1))",
    "#a.min(#b)",
    "#a.max(#b)",
    "#a.clamp(3, 100)",
    "#a.saturating_add(#b)",
    "#a.saturating_sub(#b)",
    "#a.checked_mul(#b & 63).unwrap_or(5)",
    "#a.checked_add(#b).unwrap_or(#a)",
    "#a.rotate_left(#n)",
    "#a.wrapping_neg()",
    "#a.swap_bytes()",
    "#a.rem_euclid(6)",
    "#a.pow(2)",
    "(if #c { #a } else { #b })",
    "(if #c { #a } else { #b })",
    "(#a.abs_diff(#b) as #t)",
    "(#a.leading_zeros() as #t)",
    "(#a.count_ones() as #t)",
    "(#a.trailing_zeros() as #t)",
    "(match #a & 7 { 0 => #b, 1 | 2 => #a, 3..=5 if #c => 9, _ => #b })",
];
const OF_REALS: [&str; 14] = [
    "(#a + #b)",
    "(#a + #b)",
    "(#a - #b)",
    "(#a * #b)",
    "(#a * 0.25)",
    "(#a / #b)",
    "(-#a)",
    "#a.abs()",
    "#a.sqrt()",
    "#a.floor()",
    "#a.round()",
    "(#a.max(#b) + 0.0)",
    "(if #c { #a } else { #b })",
    "#a.clamp(-8.0, 300.5)",
];

#[derive(Clone)]
struct Variable {
    name: String,
    kind: &'static str,
    is_mutable: bool,
    /// Of an array.
    length: Option<u32>,
}

struct Writer {
    random: ChaCha8Rng,
    variables: Vec<Variable>,
    helpers: Vec<(String, &'static str)>,
    names: u32,
    /// How many more operations on `f32` may be written. Each is hundreds of nets.
    reals: u32,
    may_panic: bool,
}

pub fn random_program(seed: u64) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (reals, may_panic) =
        (if random.random_ratio(1, 5) { 3 } else { 0 }, random.random_ratio(1, 8));
    let mut writer =
        Writer { random, variables: Vec::new(), helpers: Vec::new(), names: 0, reals, may_panic };
    let helpers: String = (0..writer.random.random_range(0..2)).map(|_| writer.helper()).collect();
    format!("{BITS}{helpers}{SIGNATURE} {{\n{}}}\n", writer.body())
}

impl Writer {
    fn one_in(&mut self, count: u32) -> bool {
        self.random.random_ratio(1, count)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).expect("there are choices")
    }

    fn kind(&mut self) -> &'static str {
        if self.reals > 0 && self.one_in(2) { "f32" } else { self.pick(&INTEGERS) }
    }

    fn declare(&mut self, kind: &'static str, is_mutable: bool, length: Option<u32>) -> String {
        self.names += 1;
        self.variables.push(Variable {
            name: format!("v{}", self.names),
            kind,
            is_mutable,
            length,
        });
        format!("v{}", self.names)
    }

    fn helper(&mut self) -> String {
        let kind = self.pick(&INTEGERS);
        let [a, b] = [(); 2].map(|()| self.declare(kind, false, None));
        let (test, early, late) =
            (self.condition(1), self.expression(kind, 1), self.expression(kind, 2));
        self.variables.clear();
        self.helpers.push((format!("f{a}"), kind));
        format!(
            "fn f{a}({a}: {kind}, {b}: {kind}) -> {kind} {{\nif {test} {{ return {early}; }}\n{late}\n}}\n"
        )
    }

    fn body(&mut self) -> String {
        let fixed = |name: &str, kind, length| Variable {
            name: name.into(),
            kind,
            is_mutable: false,
            length,
        };
        self.variables.extend([fixed("p", "u32", None), fixed("table", "u16", Some(32))]);
        let mut text = String::new();
        for _ in 0..self.random.random_range(0..4) {
            let (kind, length) =
                (self.kind(), self.pick(&[None, None, Some(4), Some(16), Some(40), Some(256)]));
            let first = if self.one_in(4) { format!("(p as {kind})") } else { self.literal(kind) };
            let first = length.map_or(first.clone(), |length| format!("[{first}; {length}]"));
            text += &format!("let mut {} = {first};\n", self.declare(kind, true, length));
        }
        let lasting = self.variables.split_at(2).1.to_vec();
        self.variables.extend([(); 3].map(|()| fixed("x", "u64", None)));
        text += &match self.one_in(4) {
            true => self.chain(),
            false => format!(
                "let mut out = Vec::new();\nfor &x in xs {{\n{}{}}}\n",
                self.statements(2),
                self.push()
            ),
        };
        for Variable { name, kind, length, .. } in lasting {
            let word = |value: &str| {
                if kind == "f32" { format!("bits({value})") } else { format!("{value} as u64") }
            };
            text += &match length {
                _ if self.one_in(3) => continue,
                Some(_) => format!("for &word in &{name} {{ out.push({}); }}\n", word("word")),
                None => format!("out.push({});\n", word(&name)),
            };
        }
        text + "out\n"
    }

    fn chain(&mut self) -> String {
        let mut text = format!(
            "let mut out: Vec<u64> = xs.iter().map(|&x| {{\n{}{}\n}})\n",
            self.assignment(),
            self.word()
        );
        self.variables.retain(|own| !own.is_mutable);
        for _ in 0..self.random.random_range(1..4) {
            text += &match self.random.random_range(0..6) {
                0 | 1 => format!(".filter(|&x| {})\n", self.condition(1)),
                2 => format!(".scan(1u64, |sum, x| {{ *sum += {}; Some(*sum) }})\n", self.word()),
                3 => ".enumerate().map(|(at, x)| x ^ at as u64)\n".into(),
                4 => format!(
                    ".{}\n",
                    self.pick(&["skip(3)", "step_by(3)", "take(20)", "flat_map(|x| [x, !x])"])
                ),
                _ => format!(".map(|x| {})\n", self.word()),
            };
        }
        text + ".collect();\n"
    }

    fn statements(&mut self, depth: u32) -> String {
        let outer = self.variables.len();
        let text =
            (0..self.random.random_range(1..=2 + depth)).map(|_| self.statement(depth)).collect();
        if depth < 2 {
            self.variables.truncate(outer);
        }
        text
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.random.random_range(0..if depth == 0 { 9 } else { 14 }) {
            0 | 1 => {
                let kind = self.kind();
                let value = self.expression(kind, 2);
                format!("let mut {}: {kind} = {value};\n", self.declare(kind, true, None))
            }
            2..=6 => self.assignment(),
            7 => self.push(),
            8 => format!(
                "if {} && {} {{ {}; }}\n",
                self.condition(0),
                self.condition(0),
                self.pick(&["continue", "continue", "break"])
            ),
            9 | 10 => format!("if {} {{\n{}}}\n", self.condition(1), self.statements(depth - 1)),
            11 | 12 => format!(
                "if {} {{\n{}}} else {{\n{}}}\n",
                self.condition(1),
                self.statements(depth - 1),
                self.statements(0)
            ),
            _ => {
                let (index, body) = (self.declare("usize", false, None), self.statements(0));
                self.variables.pop();
                format!("for {index} in 0..{}usize {{\n{body}}}\n", self.random.random_range(0..4))
            }
        }
    }

    fn push(&mut self) -> String {
        format!("out.push({});\n", self.word())
    }

    fn word(&mut self) -> String {
        match self.kind() {
            "f32" => format!("bits({})", self.expression("f32", 2)),
            kind => format!("({} as u64)", self.expression(kind, 2)),
        }
    }

    fn assignment(&mut self) -> String {
        let places: Vec<usize> =
            (0..self.variables.len()).filter(|&at| self.variables[at].is_mutable).collect();
        let Some(&place) = places.choose(&mut self.random) else { return String::new() };
        let (target, kind) = (self.place(place), self.variables[place].kind);
        let operator =
            self.pick(if kind == "f32" { &["=", "+="] } else { &["=", "+=", "+=", "-=", "^="] });
        let depth = self.random.random_range(0..3);
        format!("{target} {operator} {};\n", self.expression(kind, depth))
    }

    fn place(&mut self, variable: usize) -> String {
        let Variable { name, length, .. } = &self.variables[variable];
        let (name, Some(length)) = (name.clone(), *length) else { return name.clone() };
        let has_element = self.variables.iter().any(|own| own.name == "x");
        let key = match self.random.random_range(0..10) {
            0 => return format!("{name}[{}]", self.random.random_range(0..length)),
            1 | 2 => self.leaf("u8"),
            3 if has_element => "((x >> 4) as u8)".into(),
            _ => if has_element { "(x as u8)" } else { "p" }.into(),
        };
        let limit = length + u32::from(self.may_panic && self.one_in(3));
        format!("{name}[{key} as usize % {limit}]")
    }

    fn literal(&mut self, kind: &str) -> String {
        match kind {
            "f32" => {
                format!("({}f32)", self.pick(&["0.0", "1.5", "-3.25", "1e-40", "1e30", "0.1"]))
            }
            _ if self.one_in(4) => format!("{kind}::{}", self.pick(&["MIN", "MAX"])),
            _ => format!("{}{kind}", self.pick(&[0, 0, 1, 2, 3, 17, 100, 127])),
        }
    }

    fn leaf(&mut self, kind: &'static str) -> String {
        let variable = self.random.random_range(0..=self.variables.len());
        let own = self.variables.get(variable).map(|own| own.kind);
        match own {
            Some(own) if own == kind => self.place(variable),
            Some("u64") if kind == "f32" => format!(
                "f32::from_bits(({} >> {}) as u32)",
                self.place(variable),
                self.pick(&[0, 32])
            ),
            Some("u64") => {
                format!("(({} >> {}) as {kind})", self.place(variable), self.pick(&[0, 8, 24, 32]))
            }
            Some(_) => format!("({} as {kind})", self.place(variable)),
            None => self.literal(kind),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        if depth > 0 && self.one_in(4) {
            return format!(
                "({} {} {})",
                self.condition(depth - 1),
                self.pick(&["&&", "||", "^"]),
                self.condition(depth - 1)
            );
        }
        let kind = self.kind();
        format!(
            "({} {} {})",
            self.expression(kind, depth),
            self.pick(&["<", "<=", ">", ">=", "!=", "=="]),
            self.leaf(kind)
        )
    }

    fn expression(&mut self, kind: &'static str, depth: u32) -> String {
        if depth == 0 || self.one_in(6) || (kind == "f32" && self.reals == 0) {
            return self.leaf(kind);
        } else if self.one_in(6) {
            let other = self.kind();
            return format!("({} as {kind})", self.expression(other, depth));
        }
        self.reals -= u32::from(kind == "f32");
        let helper =
            self.helpers.iter().find(|own| own.1 == kind).map(|own| format!("{}(#a, #b)", own.0));
        let form = match helper {
            _ if kind == "f32" => self.pick(&OF_REALS).into(),
            Some(call) if self.one_in(2) => call,
            _ if self.may_panic && self.one_in(6) => {
                self.pick(&["(#a / #b)", "(#a % #b)", "#a.checked_sub(1).unwrap()"]).into()
            }
            _ => self.pick(&OF_INTEGERS).to_owned(),
        };
        let mut parts = form.split('#');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |text, part| {
            let filled = match &part[..1] {
                "t" => kind.to_owned(),
                "c" => self.condition(depth - 1),
                "n" => self.leaf("u32"),
                _ => self.expression(kind, depth - 1),
            };
            text + &filled + &part[1..]
        })
    }
}
