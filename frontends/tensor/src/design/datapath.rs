//! The body of a step as a pipeline of dot products and dividers.

use olympus_ip_library::figures::arithmetic::{
    Dot, fixed_divide, fixed_dot, real_divide, real_dot,
};

use super::{Engine, Unroll};
use crate::format::Format;
use crate::program::{Access, Expr, Operator, Step};

/// The cycles from the loops' counters to read data: one for the address, and two in the memory.
const READ_CYCLES: u64 = 3;

#[derive(Clone, Debug, Default)]
pub struct Datapath {
    /// None appears twice.
    pub reads: Vec<Access>,
    /// Each comes after its operands, and the last is the result.
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub operation: Operation,
    /// It is needed for each term of the step's sum, and not just for each result.
    pub is_in_sum: bool,
    /// The engine does it.
    pub is_shared: bool,
    /// When its operands and its result are there, in cycles after the counters show an iteration.
    pub enters: u64,
    pub ready: u64,
}

#[derive(Clone, Debug)]
pub enum Operation {
    Number(f64),
    /// A place in `Datapath::reads`.
    Read(usize),
    /// The products come first.
    Terms(Vec<Term>),
    /// Over the step's summed indices.
    Sum(Term),
    Divide([usize; 2]),
}

#[derive(Clone, Debug)]
pub struct Term {
    pub is_negated: bool,
    /// One node or two.
    pub factors: Vec<usize>,
}

impl Node {
    pub fn operands(&self) -> Vec<usize> {
        match &self.operation {
            Operation::Number(_) | Operation::Read(_) => Vec::new(),
            Operation::Terms(terms) => terms.iter().flat_map(|term| term.factors.clone()).collect(),
            Operation::Sum(term) => term.factors.clone(),
            Operation::Divide(pair) => pair.to_vec(),
        }
    }

    pub fn copies(&self, unroll: &Unroll) -> u64 {
        unroll.outputs * if self.is_in_sum { unroll.terms } else { 1 }
    }

    /// The block of one copy, if it is a dot product.
    pub fn dot(&self, format: Format, unroll: &Unroll) -> Option<Dot> {
        let plain = Dot { width: format.bits(), terms: 0, products: 0, negated: 0, growth: 0 };
        match &self.operation {
            Operation::Terms(terms) => Some(Dot {
                terms: terms.len() as u64,
                products: terms.iter().filter(|term| term.factors.len() == 2).count() as u64,
                negated: terms
                    .iter()
                    .rev()
                    .fold(0, |all, own| all << 1 | u32::from(own.is_negated)),
                ..plain
            }),
            Operation::Sum(term) => Some(Dot {
                terms: unroll.terms,
                products: unroll.terms * u64::from(term.factors.len() == 2),
                growth: unroll.growth(),
                ..plain
            }),
            _ => None,
        }
    }
}

impl Datapath {
    /// It has no times yet.
    pub fn of(step: &Step) -> Self {
        let mut path = Self::default();
        path.add(&step.body, false);
        path
    }

    pub fn result(&self) -> &Node {
        self.nodes.last().expect("a body has a value")
    }

    pub fn shared(&self) -> Option<&Node> {
        self.nodes.iter().find(|node| node.is_shared)
    }

    /// Leaves its sum of products to the engine, or with `takes_products` a single product too.
    pub fn share(&mut self, takes_products: bool) {
        let node = self.nodes.iter_mut().find(|node| match &node.operation {
            Operation::Sum(term) => term.factors.len() == 2,
            Operation::Terms(terms) => takes_products && terms[0].factors.len() == 2,
            _ => false,
        });
        node.into_iter().for_each(|node| node.is_shared = true);
    }

    /// Those that are not the engine's.
    pub fn multipliers(&self, format: Format, unroll: &Unroll) -> u64 {
        let own = self.nodes.iter().filter(|node| !node.is_shared);
        own.filter_map(|node| Some(node.dot(format, unroll)?.products * node.copies(unroll))).sum()
    }

    /// Sets the times. A read that `is_selected` among banks or zero takes a cycle more.
    pub fn time(
        &mut self,
        (format, unroll, engine): (Format, &Unroll, Option<Engine>),
        is_selected: impl Fn(&Access) -> bool,
    ) {
        let is_fixed = matches!(format, Format::Fixed(_));
        let latency = if is_fixed { fixed_dot::latency } else { real_dot::latency };
        for place in 0..self.nodes.len() {
            let node = &self.nodes[place];
            let operands = node.operands().into_iter().map(|operand| self.nodes[operand].ready);
            let enters = operands.max().unwrap_or(READ_CYCLES);
            let cycles = match (&node.operation, engine.filter(|_| node.is_shared)) {
                (_, Some(engine)) => 1 + latency(engine.dot),
                (Operation::Read(read), _) => is_selected(&self.reads[*read]).into(),
                (Operation::Divide(_), _) if is_fixed => fixed_divide::latency(format.bits()),
                (Operation::Divide(_), _) => real_divide::latency(format.bits()),
                _ => node.dot(format, unroll).map_or(0, latency),
            };
            (self.nodes[place].enters, self.nodes[place].ready) = (enters, enters + cycles);
        }
    }

    fn add(&mut self, expr: &Expr, is_in_sum: bool) -> usize {
        let operation = match expr {
            Expr::Number(bits) => Operation::Number(f64::from_bits(*bits)),
            Expr::Read(access) => {
                if !self.reads.contains(access) {
                    self.reads.push(access.clone());
                }
                Operation::Read(self.reads.iter().take_while(|own| *own != access).count())
            }
            Expr::Binary(Operator::Divide, pair) => {
                Operation::Divide(pair.each_ref().map(|own| self.add(own, is_in_sum)))
            }
            Expr::Sum(_, term) => Operation::Sum(self.term(term, false, true)),
            Expr::Binary(..) | Expr::Negate(_) => {
                let mut terms = Vec::new();
                self.gather(expr, false, is_in_sum, &mut terms);
                terms.sort_by_key(|term| term.factors.len() == 1);
                Operation::Terms(terms)
            }
        };
        self.nodes.push(Node { operation, is_in_sum, is_shared: false, enters: 0, ready: 0 });
        self.nodes.len() - 1
    }

    fn gather(&mut self, expr: &Expr, is_negated: bool, is_in_sum: bool, terms: &mut Vec<Term>) {
        match expr {
            Expr::Negate(inner) => self.gather(inner, !is_negated, is_in_sum, terms),
            Expr::Binary(sign @ (Operator::Add | Operator::Subtract), pair) => {
                self.gather(&pair[0], is_negated, is_in_sum, terms);
                self.gather(&pair[1], is_negated ^ (*sign == Operator::Subtract), is_in_sum, terms);
            }
            _ => terms.push(self.term(expr, is_negated, is_in_sum)),
        }
    }

    fn term(&mut self, expr: &Expr, is_negated: bool, is_in_sum: bool) -> Term {
        let factors = match expr {
            Expr::Binary(Operator::Multiply, pair) => &pair[..],
            alone => std::slice::from_ref(alone),
        };
        Term { is_negated, factors: factors.iter().map(|own| self.add(own, is_in_sum)).collect() }
    }
}
