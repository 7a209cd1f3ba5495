//! Scales, adds, rounds and clamps.

use olympus_netlist::Expr;

use super::builder::{Builder, Flow, constant, signed_bits};
use super::maps::fitted;
use super::turns::{Turns, aligned};
use crate::layers::{Line, Linear, bits_for, mask};

/// What is the same for all lanes.
struct Datapath<'a> {
    layer: &'a Linear,
    turns: Turns<'a, Line>,
    mosts: &'a [u64],
    most: u64,
}

/// `flow` has the lanes of each operand in turn, whose codes go up to `mosts`.
pub fn linear(
    builder: &mut Builder,
    flow: &Flow,
    layer: &Linear,
    mosts: &[u64],
    most: u64,
) -> Flow {
    let lanes = flow.lanes.len() / mosts.len();
    let turns = Turns::new(builder, &layer.lines, flow, lanes);
    let flow = builder.wait(flow, turns.latency);
    let datapath = Datapath { layer, turns, mosts, most };
    let results = (0..lanes).map(|lane| {
        let codes: Vec<&Expr> = flow.lanes.iter().skip(lane).step_by(lanes).collect();
        datapath.lane(builder, lane, &codes)
    });
    let results = results.collect();
    aligned(builder, &flow, results)
}

impl Datapath<'_> {
    fn lane(&self, builder: &mut Builder, lane: usize, codes: &[&Expr]) -> (Expr, u32) {
        let (shift, bits) = (self.layer.shift, bits_for(self.most));
        let ends = || self.turns.lanes[lane].iter().flat_map(|line| line.reach(self.mosts));
        let is_clamped = [
            ends().any(|it| it < 0),
            ends().any(|it| it >> shift >= self.most.into() && self.may_exceed(it)),
        ];
        // A sum that needs no clamp may wrap round above its result.
        let width = match is_clamped {
            [false, false] => shift + bits,
            _ => signed_bits(ends()).max(shift + bits + 1),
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
        builder.luts(if bias_cycles > 0 { width } else { 0 });
        let sum = builder.register(&format!("sum{lane}"), sum.plus(bias));
        match (self.layer.tie, is_clamped) {
            (None, [false, false]) => (builder.field(&sum, shift, bits), cycles + 1),
            _ => (self.rounded(builder, lane, &sum, is_clamped), cycles + 2),
        }
    }

    /// Of a sum whose whole part is the greatest code, or more.
    fn may_exceed(&self, sum: i128) -> bool {
        sum >> self.layer.shift > self.most.into() || self.layer.tie == Some(true)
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
        let zeros = factors().map(i128::trailing_zeros).min().unwrap_or(0);
        if zeros >= width {
            builder.module.leave_unused(code.clone());
            return (Expr::zeros(width), 0);
        }
        let raised = |term: Expr| {
            Expr::concat((zeros > 0).then(|| Expr::zeros(zeros)).into_iter().chain([term]))
        };
        if factors().all(|factor| factor >> zeros == 1) {
            return (raised(builder.field(code, 0, width - zeros)), 0);
        }
        let (name, bits) =
            (["factor", "other_factor"][operand], signed_bits(factors().map(|it| it >> zeros)));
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
        let (shift, bits, top) = (self.layer.shift, bits_for(self.most), sum.width() - 1);
        builder.module.leave_unused(sum.clone());
        let lowest = match self.layer.tie {
            None => sum.bit(shift),
            Some(false) => sum.bit(shift) & sum.slice(0, shift).any(),
            Some(true) => sum.bit(shift) | sum.slice(0, shift).equals(Expr::ones(shift)),
        };
        builder.luts(self.layer.tie.map_or(0, |_| shift.div_ceil(5)));
        let whole = Expr::concat(
            [lowest].into_iter().chain((bits > 1).then(|| sum.slice(shift + 1, bits - 1))),
        );
        let (mut code, most) = (whole.clone(), constant(bits, self.most.into()));
        if is_high {
            let above =
                (top > shift + bits).then(|| sum.slice(shift + bits, top - shift - bits).any());
            let beyond = (self.most != mask(bits)).then(|| most.clone().less_than(whole));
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
