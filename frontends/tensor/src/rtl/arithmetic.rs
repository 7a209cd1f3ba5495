//! The dot products and dividers of the steps, and the engine that several may share.

use olympus_ip_library::figures::arithmetic::Dot;
use olympus_ir::index_bits;
use olympus_netlist::{Expr, Instance};

use super::Builder;
use super::loops::Loops;
use crate::design::{Node, Operation, Term};
use crate::format::Format;

/// The two factors of each term. The second of a term that is no product is zero.
type Factors = Vec<[Expr; 2]>;

#[derive(Default)]
pub struct EngineWires {
    results: Vec<Expr>,
    turns: Vec<Turn>,
}

/// What one step gives to the engine.
struct Turn {
    /// High a cycle before its operands come.
    is_next: Expr,
    first: Expr,
    /// For each output lane.
    factors: Vec<Factors>,
}

impl Builder<'_> {
    pub(super) fn engine_results(&mut self) -> EngineWires {
        let (lanes, width) =
            (self.design.engine.map_or(0, |own| own.outputs), self.design.format.bits());
        let results =
            (0..lanes).map(|lane| self.module.wire(format!("engine_result{lane}"), width));
        EngineWires { results: results.collect(), turns: Vec::new() }
    }

    /// The step's result in each output lane. `reads` has what each lane gets from each read.
    pub(super) fn compute(
        &mut self,
        loops: &Loops,
        reads: &[Vec<Expr>],
        engine: &mut EngineWires,
    ) -> Vec<Expr> {
        let (format, stage) = (self.design.format, &self.design.stages[loops.step]);
        let (unroll, nodes) = (&stage.unroll, &stage.path.nodes);
        let lanes = unroll.lanes() as usize;
        // Outside the sum, a node has the same value in all the lanes of one output.
        let mut values: Vec<Vec<Expr>> = Vec::new();
        for (number, node) in nodes.iter().enumerate() {
            let (copies, name) =
                (node.copies(unroll) as usize, format!("{}_value{number}", loops.prefix));
            let firsts = (0..lanes).step_by(lanes / copies);
            let operand = |builder: &mut Self, operand: usize, lane: usize| {
                builder.delayed(&values[operand][lane], node.enters - nodes[operand].ready)
            };
            let pair = |builder: &mut Self, term: &Term, lane: usize| {
                let zero = Expr::zeros(format.bits());
                [0, 1].map(|side| {
                    term.factors.get(side).map_or(zero.clone(), |&own| operand(builder, own, lane))
                })
            };
            let factors = |builder: &mut Self, lane: usize| -> Factors {
                match &node.operation {
                    Operation::Terms(terms) => {
                        terms.iter().map(|term| pair(builder, term, lane)).collect()
                    }
                    Operation::Sum(term) => (lane..lane + unroll.terms as usize)
                        .map(|own| pair(builder, term, own))
                        .collect(),
                    _ => Vec::new(),
                }
            };
            let name =
                |copy: usize| if copies == 1 { name.clone() } else { format!("{name}_lane{copy}") };
            let own: Vec<Expr> = match (&node.operation, node.dot(format, unroll)) {
                (Operation::Read(read), _) => {
                    firsts.map(|lane| reads[*read][lane].clone()).collect()
                }
                (Operation::Number(value), _) => {
                    vec![Expr::mask(format.bits(), format.nearest(*value).1); copies]
                }
                (_, Some(dot)) => {
                    let (first, all) =
                        (self.first(loops, node, dot), firsts.map(|lane| factors(self, lane)));
                    let factors: Vec<Factors> = all.collect();
                    if node.is_shared {
                        // What was under way before a reset must not take a turn after it.
                        let name = format!("{}_is_next", loops.prefix);
                        let is_next = self.timed(&name, &loops.running, node.enters - 1, 1);
                        engine.turns.push(Turn { is_next, first, factors });
                        engine.results[..copies].to_vec()
                    } else {
                        let each = factors.iter().enumerate().map(|(copy, factors)| {
                            let result = self.module.wire(name(copy), format.bits());
                            self.dot(dot, &first, factors, &result);
                            result
                        });
                        each.collect()
                    }
                }
                _ => {
                    let each = firsts.enumerate().map(|(copy, lane)| {
                        let pair: Vec<Expr> =
                            node.operands().iter().map(|&own| operand(self, own, lane)).collect();
                        self.divide(name(copy), &pair[0], &pair[1])
                    });
                    each.collect()
                }
            };
            values.push((0..lanes).map(|lane| own[lane * copies / lanes].clone()).collect());
        }
        values.pop().expect("a result").into_iter().step_by(unroll.terms as usize).collect()
    }

    /// High when the operands that enter `node` begin a sum.
    fn first(&mut self, loops: &Loops, node: &Node, dot: Dot) -> Expr {
        if dot.growth == 0 {
            return Expr::ones(1);
        }
        let next = !loops.running.clone() | loops.ends_sum.clone();
        let first = self.registered(format!("{}_first_q", loops.prefix), next);
        self.delayed(&first, node.enters)
    }

    /// An instance of the block that does `what` in the design's format.
    fn block(&self, what: &str, result: &Expr) -> Instance {
        let format = self.design.format;
        let kind = if let Format::Fixed(_) = format { "fixed" } else { "real" };
        let block = Instance::new(format!("olympus_{kind}_{what}"), format!("u_{result}"))
            .parameter("WIDTH", format.bits())
            .connect("clk", &self.clock);
        match format {
            Format::Fixed(fixed) => {
                block.parameter("FRACTION", fixed.fraction_bits().unsigned_abs())
            }
            _ => block,
        }
    }

    fn dot(&mut self, dot: Dot, first: &Expr, factors: &[[Expr; 2]], result: &Expr) {
        let side = |side: usize| Expr::concat(factors.iter().map(|pair| pair[side].clone()));
        let block = (self.block("dot", result))
            .parameter("TERMS", dot.terms)
            .parameter("PRODUCTS", dot.products)
            .parameter("NEGATED", dot.negated)
            .parameter("GROWTH", dot.growth)
            .connect("first", first)
            .connect("a", &side(0))
            .connect("b", &side(1));
        self.module.instantiate(block.connect("result", result));
    }

    fn divide(&mut self, name: String, dividend: &Expr, divisor: &Expr) -> Expr {
        let result = self.module.wire(name, dividend.width());
        let block = self.block("divide", &result).connect("a", dividend).connect("b", divisor);
        self.module.instantiate(block.connect("result", &result));
        result
    }

    pub(super) fn engine(&mut self, EngineWires { results, turns }: &EngineWires) {
        let Some(engine) = self.design.engine else { return };
        self.module.section("The engine, on which the steps take turns");
        let bits = index_bits(turns.len() as u64);
        let next =
            turns.iter().zip(0_u64..).skip(1).fold(Expr::zeros(bits), |other, (turn, number)| {
                turn.is_next.clone().select(Expr::literal(bits, number), other)
            });
        self.module.leave_unused(turns[0].is_next.clone());
        let turn = self.registered("engine_turn_q".into(), next);
        let mut chosen = |name: String, of: &dyn Fn(&Turn) -> Expr| {
            let mut arms: Vec<(u64, Expr)> = (0..).zip(turns.iter().map(of)).collect();
            let (_, last) = arms.pop().expect("an engine has users");
            arms.retain(|(_, own)| *own != last);
            let value = if arms.is_empty() {
                last
            } else {
                self.module.choose(&name, turn.clone(), arms, last)
            };
            self.registered(name + "_q", value)
        };
        let first = chosen("engine_first".into(), &|turn| turn.first.clone());
        let zero = Expr::zeros(engine.dot.width);
        let factors = (0..results.len()).map(|lane| {
            let terms = (0..engine.dot.terms as usize).map(|term| {
                [(0, 'a'), (1, 'b')].map(|(side, letter)| {
                    chosen(format!("engine_{letter}{lane}_{term}"), &|turn| {
                        let pair = turn.factors.get(lane).and_then(|terms| terms.get(term));
                        pair.map_or(&zero, |pair| &pair[side]).clone()
                    })
                })
            });
            terms.collect()
        });
        let factors: Vec<Factors> = factors.collect();
        self.module.leave_unused(turn);
        for (factors, result) in factors.iter().zip(results) {
            self.dot(engine.dot, &first, factors, result);
        }
    }
}
