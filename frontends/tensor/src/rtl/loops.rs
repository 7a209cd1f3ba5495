//! The counters of a step, and where they point in each array.

use std::collections::HashMap;

use olympus_ir::index_bits;
use olympus_netlist::{Expr, Reset};

use super::Builder;
use crate::program::{Access, Axis, Boundary, index_name, product, strides};

pub struct Loops {
    pub step: usize,
    /// Before the name of each of its signals.
    pub prefix: String,
    /// The counters show an iteration.
    pub running: Expr,
    /// They then move on.
    pub moves: Expr,
    /// It is the last of a sum.
    pub ends_sum: Expr,
    pub finishes: Expr,
    idle: Expr,
    /// For each index that takes several iterations.
    counters: Vec<Option<Counter>>,
    walks: HashMap<Walk, (Option<Expr>, Option<Expr>)>,
}

#[derive(Clone)]
struct Counter {
    value: Expr,
    count: u64,
    advances: Expr,
    is_last: Expr,
}

/// The way of one index along an axis. It visits each of `groups` of banks before the next row.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Walk {
    axis: Axis,
    groups: u64,
    rows: u64,
    stride: u64,
    bits: u32,
}

/// Where an access is, in the iteration that the counters show.
pub struct Place {
    /// The same in every bank.
    pub address: Expr,
    /// For each axis.
    pub groups: Vec<Group>,
    /// Low where it reads as zero.
    pub is_inside: Expr,
}

/// Which of an axis's banks are meant, in units of those that one cycle touches.
#[derive(Clone)]
pub enum Group {
    Fixed(u64),
    /// A register, and the number of its values.
    Moving(Expr, u64),
}

impl Counter {
    fn is_below(&self, limit: i64) -> Expr {
        match u64::try_from(limit) {
            Ok(0) | Err(_) => Expr::zeros(1),
            Ok(limit) if limit >= self.count => Expr::ones(1),
            Ok(limit) => self.value.clone().less_than(Expr::literal(self.value.width(), limit)),
        }
    }
}

pub fn all(bits: impl IntoIterator<Item = Expr>) -> Expr {
    bits.into_iter().fold(Expr::ones(1), |all, bit| all & bit)
}

impl Loops {
    /// The counters wait while `may_move` is low.
    pub fn new(builder: &mut Builder, step: usize, [start, may_move, idle]: [&Expr; 3]) -> Self {
        let (own, prefix) = (&builder.design.program.steps[step], format!("s{}", step + 1));
        let factors = &builder.design.stages[step].unroll.factors;
        let finishes = builder.module.wire(format!("{prefix}_finishes"), 1);
        let running = builder
            .flag(format!("{prefix}_running_q"), |own| start.clone() | own & !finishes.clone());
        let moves = running.clone() & may_move.clone();
        let (mut counters, mut advances) = (vec![None; own.extents.len()], moves.clone());
        for index in (0..own.extents.len()).rev().filter(|&at| own.extents[at] > factors[at]) {
            let (count, name) =
                (own.extents[index] / factors[index], format!("{prefix}_{}", index_name(index)));
            let (bits, module) = (index_bits(count), &mut builder.module);
            let value = module.register(format!("{name}_q"), bits, None);
            let is_last = module.register(format!("{name}_last_q"), 1, None);
            let wraps = module.define(format!("{name}_wraps"), advances.clone() & is_last.clone());
            let restart =
                |bits| Reset { when: !running.clone() | wraps.clone(), to: Expr::zeros(bits) };
            let next = value.clone().plus(Expr::literal(bits, 1u8));
            module.update_or_reset(
                &builder.clock,
                restart(bits),
                Some(advances.clone()),
                &value,
                next,
            );
            let next = value.clone().equals(Expr::literal(bits, count - 2));
            module.update_or_reset(
                &builder.clock,
                restart(1),
                Some(advances.clone()),
                &is_last,
                next,
            );
            counters[index] = Some(Counter { value, count, advances, is_last });
            advances = wraps;
        }
        builder.module.assign(&finishes, advances);
        let ends_sum = all(counters[own.kept()..].iter().flatten().map(|own| own.is_last.clone()));
        let (idle, walks) = (idle.clone(), HashMap::new());
        Self { step, prefix, running, moves, ends_sum, finishes, idle, counters, walks }
    }

    /// Whether the counter of `index` is below `limit`, which is above zero.
    pub fn is_below(&self, index: usize, limit: u64) -> Expr {
        self.counters[index].as_ref().map_or(Expr::ones(1), |own| own.is_below(limit as i64))
    }

    pub fn place(&mut self, builder: &mut Builder, access: &Access) -> Place {
        let (design, array) = (builder.design, access.array);
        let (shape, banks) = (&design.program.arrays[array].shape, &design.banks[array]);
        let rows: Vec<u64> = shape.iter().zip(banks).map(|(size, banks)| size / banks).collect();
        let (height, slots) = (product(&rows), design.schedule.slots[array]);
        let (bits, across) =
            (index_bits(height * slots), design.stages[self.step].unroll.across(access));
        let (mut terms, mut base, mut groups, mut inside) = (Vec::new(), 0, Vec::new(), Vec::new());
        for (at, (&axis, stride)) in access.axes.iter().zip(strides(&rows)).enumerate() {
            let count = banks[at] / across[at];
            let Some(counter) = axis.index.and_then(|index| self.counters[index].clone()) else {
                let position = axis.position(0, shape[at]);
                inside.extend(position.is_none().then(|| Expr::zeros(1)));
                base += position.unwrap_or(0) / count * stride;
                groups.push(Group::Fixed(position.unwrap_or(0) % count));
                continue;
            };
            let walk = Walk { axis, groups: count, rows: rows[at], stride, bits };
            let (row, group) = self.walks.get(&walk).cloned().unwrap_or_else(|| {
                let name = format!("{}_{}_axis{at}", self.prefix, builder.names[array]);
                self.walk(builder, walk, &counter, &name)
            });
            self.walks.insert(walk, (row.clone(), group.clone()));
            terms.extend(row);
            groups.push(group.map_or(Group::Fixed(0), |group| Group::Moving(group, count)));
            if axis.boundary == Some(Boundary::Zero) {
                inside.extend([
                    !counter.is_below(-axis.offset),
                    counter.is_below(shape[at] as i64 - axis.offset),
                ]);
            }
        }
        if slots > 1 {
            let slot = builder.module.register(
                format!("{}_{}_slot_q", self.prefix, builder.names[array]),
                bits,
                None,
            );
            let is_last = slot.clone().equals(Expr::literal(bits, height * (slots - 1)));
            let reset = Reset {
                when: self.idle.clone() | self.finishes.clone() & is_last,
                to: Expr::zeros(bits),
            };
            let next = slot.clone().plus(Expr::literal(bits, height));
            builder.module.update_or_reset(
                &builder.clock,
                reset,
                Some(self.finishes.clone()),
                &slot,
                next,
            );
            terms.push(slot);
        }
        terms.extend((base > 0).then(|| Expr::literal(bits, base)));
        let address = terms.into_iter().reduce(Expr::plus).unwrap_or(Expr::zeros(bits));
        Place { address, groups, is_inside: all(inside) }
    }

    /// The registers for the row's share of the address and for the group, where there are several.
    fn walk(
        &self,
        builder: &mut Builder,
        walk: Walk,
        counter: &Counter,
        name: &str,
    ) -> (Option<Expr>, Option<Expr>) {
        let Walk { axis, groups, rows, stride, bits } = walk;
        // What reads as zero is masked, so it may be any element.
        let boundary =
            axis.boundary.map(|own| if own == Boundary::Zero { Boundary::Wrap } else { own });
        let first = Axis { boundary, ..axis }.position(0, groups * rows).unwrap_or(0);
        let mut advances = counter.advances.clone();
        if boundary == Some(Boundary::Clamp) {
            let last = (groups * rows) as i64 - 1;
            advances =
                advances & !counter.is_below(-axis.offset) & counter.is_below(last - axis.offset);
        }
        let restarts = !self.running.clone() | counter.advances.clone() & counter.is_last.clone();
        let mut count = |name: String, [first, step, last]: [u64; 3], bits, wraps: bool| {
            let register = builder.module.register(name, bits, None);
            let is_last = register.clone().equals(Expr::literal(bits, last));
            let next = register.clone().plus(Expr::literal(bits, step));
            let next = if wraps { is_last.clone().select(Expr::zeros(bits), next) } else { next };
            let reset = Reset { when: restarts.clone(), to: Expr::literal(bits, first) };
            builder.module.update_or_reset(
                &builder.clock,
                reset,
                Some(advances.clone()),
                &register,
                next,
            );
            advances = advances.clone() & is_last;
            register
        };
        let group = (groups > 1).then(|| {
            count(
                format!("{name}_banks_q"),
                [first % groups, 1, groups - 1],
                index_bits(groups),
                true,
            )
        });
        let (ends, wraps) = (
            [first / groups * stride, stride, (rows - 1) * stride],
            boundary == Some(Boundary::Wrap),
        );
        ((rows > 1).then(|| count(format!("{name}_q"), ends, bits, wraps)), group)
    }
}
