//! Weighted sums with multipliers, whose weights come from a table.

use olympus_ip_library::figures::neural::products;
use olympus_netlist::Expr;

use super::builder::{Builder, Flow, packed, split};
use crate::fold::Fold;
use crate::layers::Dot;

/// The order in which a folded layer uses its weights.
pub struct Schedule<'a> {
    dot: &'a Dot,
    fold: Fold,
    /// Of each group that is at work, in one word.
    channels: usize,
    /// The groups that are at work together.
    pub groups: usize,
    /// The products of one sum in one cycle.
    pub width: usize,
    /// The cycles of one sum.
    pub steps: usize,
}

impl<'a> Schedule<'a> {
    pub fn new(dot: &'a Dot, fold: Fold) -> Self {
        let channels = fold.lanes.min(dot.window.channels / dot.groups);
        let width = fold.taps[0] * fold.taps[1] * channels;
        Self {
            dot,
            fold,
            channels,
            groups: fold.lanes / channels,
            width,
            steps: dot.row_length() / width,
        }
    }

    pub fn sums(&self) -> usize {
        self.groups * self.fold.outputs
    }

    /// The words of output for one place of the window.
    fn words(&self) -> usize {
        self.dot.bias.len() / self.sums()
    }

    pub fn is_unrolled(&self) -> bool {
        self.steps * self.words() == 1
    }

    /// The input lane of a `product` of the `sum`.
    pub fn lane(&self, sum: usize, product: usize) -> usize {
        let group = sum / self.fold.outputs;
        product / self.channels * self.fold.lanes + group * self.channels + product % self.channels
    }

    pub fn weight(&self, output: usize, step: usize, product: usize) -> i32 {
        let Self { dot, fold, channels, .. } = self;
        let (own, columns) = (dot.window.channels / dot.groups, dot.window.columns.kernel);
        let (words, across) = (own / channels, columns / fold.taps[1]);
        let (place, tap) = (step / words, product / channels);
        let row = place / across * fold.taps[0] + tap / fold.taps[1];
        let column = place % across * fold.taps[1] + tap % fold.taps[1];
        let channel = step % words * channels + product % channels;
        dot.weights[output * dot.row_length() + (row * columns + column) * own + channel]
    }
}

pub fn multiplied(builder: &mut Builder, flow: &Flow, dot: &Dot, fold: Fold, bits: u32) -> Flow {
    let schedule = Schedule::new(dot, fold);
    let (Schedule { width, steps, .. }, sums, words) =
        (&schedule, schedule.sums(), schedule.words());
    let code_bits = flow.lanes[0].width();
    let (weight_bits, is_bipolar) = (dot.weight_bits, dot.weight_bits == 1);

    let turn = (words * steps > 1).then(|| builder.count("turn", words * steps, &flow.valid));
    let size = [sums * width * weight_bits as usize, words * steps];
    let (weights, latency) = builder.table("weights", turn.as_ref(), size, |turn| {
        let weight =
            |at: usize| schedule.weight(turn / steps * sums + at / width, turn % steps, at % width);
        let stored =
            (0..sums * width).map(weight).map(|it| if is_bipolar { it.max(0) } else { it });
        packed(stored.map(i128::from), weight_bits)
    });
    let codes = (0..schedule.groups).map(|group| {
        let own = (0..*width)
            .map(|product| flow.lanes[schedule.lane(group * fold.outputs, product)].clone());
        let own = builder.module.define(format!("codes{group}"), Expr::concat(own));
        builder.delayed(&format!("codes{group}"), &own, latency)
    });
    let codes: Vec<Expr> = codes.collect();

    let terms = split(&weights, sums).into_iter().enumerate().map(|(sum, weights)| {
        let name = format!("terms{sum}");
        let terms =
            builder.module.wire(&name, *width as u32 * products::term_bits(code_bits, weight_bits));
        let instance = (builder.block("products", &name).parameter("COUNT", *width as u64))
            .parameter("CODE_BITS", code_bits)
            .parameter("WEIGHT_BITS", weight_bits)
            .connect("codes", &codes[sum / fold.outputs])
            .connect("weights", &weights)
            .connect("terms", &terms);
        builder.place(instance, products::cost(code_bits, weight_bits) * *width as u64);
        terms
    });
    let terms = terms.collect();
    let terms = builder.advance(flow, latency + products::latency(code_bits, weight_bits), terms);
    let totals = builder.reduce(&terms, [*width, *steps], bits, false);

    let word = (words > 1).then(|| builder.count("word", words, &totals.valid));
    let (biases, latency) =
        builder.table("biases", word.as_ref(), [sums * bits as usize, words], |word| {
            let rows =
                dot.weights.chunks(dot.row_length()).zip(&dot.bias).skip(word * sums).take(sums);
            let excess = |row: &[i32]| {
                row.iter().map(|&it| products::excess(code_bits, weight_bits, it)).sum::<i128>()
            };
            packed(rows.map(|(row, &bias)| i128::from(bias) - excess(row)), bits)
        });
    let totals = builder.wait(&totals, latency);
    let results =
        totals.lanes.iter().zip(split(&biases, sums)).enumerate().map(|(sum, (total, bias))| {
            builder.luts(if words > 1 { bits } else { 0 });
            builder.register(&format!("result{sum}"), total.clone().plus(bias))
        });
    let results = results.collect();
    builder.advance(&totals, 1, results)
}
