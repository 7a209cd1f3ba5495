//! What a function's text must show to be worth running.

use crate::pattern::Trait;
use crate::syntax::{Expr, Function, FunctionId, Operator, Program, walk, walk_loops};

/// A function that needs more helpers or more expressions does more than one block does.
const MOST_HELPERS: usize = 12;
const MOST_EXPRESSIONS: usize = 6000;
/// The trials reach smaller numbers.
pub const LARGE: f64 = 16.0;

/// Of one function's own text.
#[derive(Clone, Debug, Default)]
pub struct Traits {
    nesting: usize,
    accumulates: bool,
    divides: bool,
    adds_products: bool,
    subtracts_products: bool,
    has_sine: bool,
    has_cosine: bool,
    has_complex: bool,
    large_numbers: Vec<f64>,
}

/// A function with all that it calls.
pub struct Reach {
    /// The function itself comes first.
    pub functions: Vec<FunctionId>,
    pub only_large_number: Option<f64>,
    traits: Traits,
}

fn is_product(part: &Expr) -> bool {
    match part {
        Expr::Binary(Operator::Multiply, a, b) => {
            ![a, b].iter().any(|side| matches!(***side, Expr::Whole(_)))
        }
        Expr::Binary(Operator::Divide, inner, _) | Expr::Cast(_, inner) => is_product(inner),
        _ => false,
    }
}

impl Traits {
    pub fn of(program: &Program, (file, function): &(usize, Function)) -> Self {
        let mut own = Self::default();
        walk_loops(&function.body, 1, &mut |_, depth| own.nesting = own.nesting.max(depth));
        own.nesting += usize::from(function.calls.iter().any(|call| call.name == function.name));
        own.has_complex = function
            .parameters
            .iter()
            .any(|one| &*program.resolved(&one.kind, *file).element == "complex");
        walk(&function.body, &mut |part| match part {
            Expr::Binary(operator @ (Operator::Add | Operator::Subtract), a, b)
                if is_product(a) && is_product(b) =>
            {
                *(if *operator == Operator::Add {
                    &mut own.adds_products
                } else {
                    &mut own.subtracts_products
                }) = true;
            }
            Expr::Assign(Some(Operator::Add | Operator::Subtract), _, value) => {
                own.accumulates |= is_product(value)
            }
            Expr::Assign(None, _, value) => {
                own.accumulates |= matches!(&**value, Expr::Binary(Operator::Add | Operator::Subtract, a, b) if is_product(a) || is_product(b));
            }
            Expr::Binary(Operator::Divide, ..) | Expr::Assign(Some(Operator::Divide), ..) => {
                own.divides = true
            }
            Expr::Whole(number) if *number >= LARGE => own.large_numbers.push(*number),
            Expr::Call(call) => match call.name.trim_end_matches(['f', 'l']) {
                "sin" => own.has_sine = true,
                "cos" => own.has_cosine = true,
                "exp" if !own.has_complex => {}
                "exp" | "cexp" | "polar" => (own.has_sine, own.has_cosine) = (true, true),
                _ => {}
            },
            _ => {}
        });
        own
    }
}

impl Reach {
    pub fn of(
        program: &Program,
        id: FunctionId,
        callees: &[Vec<FunctionId>],
        all: &[Traits],
    ) -> Option<Self> {
        let (mut functions, mut traits, mut next, mut size) = (vec![id], Traits::default(), 0, 0);
        while let Some(&one) = functions.get(next) {
            let (own, function) = (&all[one], &program.functions[one].1);
            (next, size) = (next + 1, size + function.size);
            if next > MOST_HELPERS
                || size > MOST_EXPRESSIONS
                || one == id && (function.has_syntax_error || &*function.name == "main")
            {
                return None;
            }
            traits.nesting += own.nesting;
            traits.accumulates |= own.accumulates;
            traits.divides |= own.divides;
            traits.adds_products |= own.adds_products;
            traits.subtracts_products |= own.subtracts_products;
            traits.has_sine |= own.has_sine;
            traits.has_cosine |= own.has_cosine;
            traits.large_numbers.extend(&own.large_numbers);
            for callee in &callees[one] {
                let is_prelude = program.functions[*callee].0 + 1 == program.files.len();
                if !is_prelude && !functions.contains(callee) {
                    functions.push(*callee);
                }
            }
        }
        let numbers = &traits.large_numbers;
        let only_large_number =
            numbers.first().copied().filter(|first| numbers.iter().all(|other| other == first));
        Some(Self { functions, only_large_number, traits })
    }

    pub fn has(&self, wanted: Trait) -> bool {
        let own = &self.traits;
        let (turns, is_plain) = (own.has_sine && own.has_cosine, !own.has_sine && !own.has_cosine);
        match wanted {
            Trait::Products => own.nesting >= 2 && own.accumulates && is_plain,
            Trait::Elimination => own.nesting >= 3 && own.accumulates && own.divides && is_plain,
            Trait::Rotation => {
                own.nesting >= 2 && (turns || own.adds_products && own.subtracts_products)
            }
        }
    }
}
