//! Scales, adds, rounds and clamps.

use olympus_netlist::Expr;

use super::builder::{Builder, Flow, constant};
use super::maps::fitted;
use super::turns::{Turns, aligned};
use crate::layers::{Line, Linear, mask, signed_bits};

/// What is the same for all lanes.
struct Datapath<'a> {
    layer: &'a Linear,
    turns: Turns<'a, Line>,
    mosts: &'a [u64],
    /// Of a result.
    bits: u32,
    ceiling: Expr,
    /// Whether a tie clears the lowest bit, and whether it sets it.
    ties: [Expr; 2],
}

/// `flow` has the lanes of each operand in turn, whose codes go up to `mosts`.
pub fn linear(
    builder: &mut Builder,
    flow: &Flow,
    layer: &Linear,
    mosts: &[u64],
    bits: u32,
) -> Flow {
    let lanes = flow.lanes.len() / mosts.len();
    let turns = Turns::new(builder, &layer.lines, flow, lanes);
    let flow = builder.wait(flow, turns.latency);
    let ceiling = builder.number("ceiling", bits, layer.ceiling.into());
    let ties = [("tie_clears", false), ("tie_sets", true)]
        .map(|(name, bit)| builder.number(name, 1, (layer.tie == Some(bit)).into()));
    let datapath = Datapath { layer, turns, mosts, bits, ceiling, ties };
    let results = (0..lanes).map(|lane| {
        let codes: Vec<&Expr> = flow.lanes.iter().skip(lane).step_by(lanes).collect();
        datapath.lane(builder, lane, &codes)
    });
    let results = results.collect();
    aligned(builder, &flow, results)
}

impl Datapath<'_> {
    fn lane(&self, builder: &mut Builder, lane: usize, codes: &[&Expr]) -> (Expr, u32) {
        let (shift, bits) = (self.layer.shift, self.bits);
        let ends = || self.turns.lanes[lane].iter().flat_map(|line| line.reach(self.mosts));
        let reaches_beyond = [
            ends().any(|it| it < 0),
            ends().any(|it| it >> shift >= self.layer.ceiling.into() && self.may_exceed(it)),
        ];
        let (width, is_clamped) = match (self.layer.loaded_bits, reaches_beyond) {
            (Some([_, sum_bits]), _) => (sum_bits, [true; 2]),
            // A sum that needs no clamp may wrap round above its result.
            (None, [false, false]) => (shift + bits, reaches_beyond),
            (None, _) => (signed_bits(ends()).max(shift + bits + 1), reaches_beyond),
        };
        let terms = codes
            .iter()
            .enumerate()
            .map(|(operand, code)| self.term(builder, lane, operand, code, width));
        let terms: Vec<_> = terms.collect();
        let (bias, bias_cycles) =
            self.turns.look_up(builder, "bias", lane, width, |line| line.bias);
        let mut cycles = terms.iter().map(|(_, cycles)| *cycles).fold(bias_cycles, u32::max);
        let terms = terms
            .iter()
            .map(|(term, own)| builder.delayed(&format!("term{lane}"), term, cycles - own));
        let mut sum = terms.reduce(Expr::plus).expect("a layer has an operand");
        if codes.len() > 1 {
            builder.luts(width);
            (sum, cycles) = (builder.register(&format!("terms{lane}"), sum), cycles + 1);
        }
        let bias = builder.delayed(&format!("bias{lane}"), &bias, cycles - bias_cycles);
        builder.luts(if bias.constant().is_none() { width } else { 0 });
        let sum = builder.register(&format!("sum{lane}"), sum.plus(bias));
        match (self.layer.tie, is_clamped) {
            (None, [false, false]) => (builder.field(&sum, shift, bits), cycles + 1),
            _ => (self.rounded(builder, lane, &sum, is_clamped), cycles + 2),
        }
    }

    /// Of a sum whose whole part is the greatest code, or more.
    fn may_exceed(&self, sum: i128) -> bool {
        sum >> self.layer.shift > self.layer.ceiling.into() || self.layer.tie == Some(true)
    }

    /// A code times its factor in `width` bits, and the cycles that this takes.
    fn term(
        &self,
        builder: &mut Builder,
        lane: usize,
        operand: usize,
        code: &Expr,
        width: u32,
    ) -> (Expr, u32) {
        let factors = || self.turns.lanes[lane].iter().map(|line| line.factors[operand]);
        let loaded_bits = self.layer.loaded_bits.map(|[factor_bits, _]| factor_bits);
        let zeros = factors().map(i128::trailing_zeros).min().filter(|_| loaded_bits.is_none());
        let zeros = zeros.unwrap_or(0);
        if zeros >= width {
            builder.module.leave_unused(code.clone());
            return (Expr::zeros(width), 0);
        }
        let raised = |term: Expr| {
            Expr::concat((zeros > 0).then(|| Expr::zeros(zeros)).into_iter().chain([term]))
        };
        if loaded_bits.is_none() && factors().all(|factor| factor >> zeros == 1) {
            return (raised(builder.field(code, 0, width - zeros)), 0);
        }
        let name = ["factor", "other_factor"][operand];
        let bits = loaded_bits.unwrap_or_else(|| signed_bits(factors().map(|it| it >> zeros)));
        let (factor, cycles) = self
            .turns
            .look_up(builder, name, lane, bits.max(2), |line| line.factors[operand] >> zeros);
        let code = builder.delayed(&format!("code{lane}"), code, cycles.max(1));
        let product =
            builder.product(&format!("product{lane}"), [code.resized(code.width() + 1), factor]);
        (raised(fitted(builder, &product, width - zeros)), cycles.max(1) + 2)
    }

    fn rounded(
        &self,
        builder: &mut Builder,
        lane: usize,
        sum: &Expr,
        [is_low, is_high]: [bool; 2],
    ) -> Expr {
        let (shift, bits, top) = (self.layer.shift, self.bits, sum.width() - 1);
        builder.module.leave_unused(sum.clone());
        let (mut lowest, [clears, sets]) = (sum.bit(shift), self.ties.clone());
        if !clears.is_zero() {
            let is_no_tie = sum.slice(0, shift).any();
            lowest =
                lowest & if clears.constant().is_some() { is_no_tie } else { is_no_tie | !clears };
            builder.luts(shift.div_ceil(5));
        }
        if !sets.is_zero() {
            lowest = lowest | sets & sum.slice(0, shift).equals(Expr::ones(shift));
            builder.luts(shift.div_ceil(5));
        }
        let whole = Expr::concat(
            [lowest].into_iter().chain((bits > 1).then(|| sum.slice(shift + 1, bits - 1))),
        );
        let (mut code, most) = (whole.clone(), self.ceiling.clone());
        if is_high {
            let above =
                (top > shift + bits).then(|| sum.slice(shift + bits, top - shift - bits).any());
            let beyond =
                (most != constant(bits, mask(bits).into())).then(|| most.clone().less_than(whole));
            builder.luts(bits + (top - shift).div_ceil(6));
            if let Some(is_over) = above.into_iter().chain(beyond).reduce(|a, b| a | b) {
                code = is_over.select(most, code);
            }
        }
        if is_low {
            code = sum.bit(top).select(Expr::zeros(bits), code);
        }
        builder.register(&format!("code{lane}"), code)
    }
}
