//! From the memories to the lanes of a step.

use std::collections::HashMap;

use olympus_netlist::Expr;

use super::Builder;
use super::loops::{Group, Loops, Place};
use super::memories::Memory;
use crate::design::{Operation, READ_ISSUE};
use crate::program::{Access, positions, product, strides};

/// The cycles from the counters to the data at the port.
const ARRIVAL: u64 = READ_ISSUE + 1;

impl Builder<'_> {
    /// For each read of the step, what each lane gets.
    pub(super) fn read(&mut self, loops: &mut Loops, memories: &mut [Memory]) -> Vec<Vec<Expr>> {
        let stage = &self.design.stages[loops.step];
        let reads = stage.path.reads.iter().enumerate().map(|(number, read)| {
            let place = loops.place(self, read);
            let mut ports = memories[read.array].readers.iter_mut();
            let port =
                ports.find(|port| port.users.contains(&(loops.step, number))).expect("a port");
            port.requests.push((loops.running.clone(), place.address.clone()));
            let is_selected = stage.path.nodes.iter().any(|node| {
                matches!(node.operation, Operation::Read(own) if own == number)
                    && node.ready > node.enters
            });
            let name = format!("{}_{}", loops.prefix, self.names[read.array]);
            let choice = is_selected.then(|| self.choice(&name, &place));
            let mut known: HashMap<Vec<u64>, Expr> = HashMap::new();
            let lanes = (0..stage.unroll.lanes()).map(|lane| {
                let (within, name) =
                    (stage.unroll.within(read, lane), format!("{name}_lane{}", known.len()));
                let data = known.entry(within).or_insert_with_key(|within| {
                    let mut arms = self.arms(loops.step, read, &place, within);
                    let (_, last) = arms.pop().expect("a bank");
                    let Some((selector, is_inside)) = &choice else {
                        return port.data[last].clone();
                    };
                    let mut data = port.data[last].clone();
                    if let Some(selector) = selector {
                        let arms = arms
                            .into_iter()
                            .map(|(number, bank)| (number, port.data[bank].clone()));
                        data = self.module.choose(&name, selector.clone(), arms, data);
                    }
                    if let Some(is_inside) = is_inside {
                        data =
                            is_inside.clone().select(data, Expr::zeros(self.design.format.bits()));
                    }
                    self.registered(name + "_q", data)
                });
                data.clone()
            });
            lanes.collect()
        });
        reads.collect()
    }

    /// The moving groups side by side, and whether the element is inside, as the data arrives.
    fn choice(&mut self, name: &str, place: &Place) -> (Option<Expr>, Option<Expr>) {
        let moving = place.groups.iter().filter_map(|group| match group {
            Group::Moving(register, _) => Some(self.delayed(register, ARRIVAL)),
            Group::Fixed(_) => None,
        });
        let moving: Vec<Expr> = moving.collect();
        let is_inside = (place.is_inside != Expr::ones(1)).then(|| {
            let now = self.module.define(format!("{name}_inside"), place.is_inside.clone());
            self.delayed(&now, ARRIVAL)
        });
        ((!moving.is_empty()).then(|| Expr::concat(moving)), is_inside)
    }

    /// Each bank that the lane at `within` can need, after the value of the selector that means it.
    fn arms(&self, step: usize, read: &Access, place: &Place, within: &[u64]) -> Vec<(u64, usize)> {
        let across = self.design.stages[step].unroll.across(read);
        let bank_strides = strides(&self.design.banks[read.array]);
        let count = |group: &Group| if let Group::Moving(_, count) = group { *count } else { 1 };
        let counts: Vec<u64> = place.groups.iter().map(count).collect();
        let arm = |number| {
            let (mut selector, mut bits, mut bank) = (0, 0, 0);
            for (axis, mut group) in positions(number, &counts).into_iter().enumerate() {
                match &place.groups[axis] {
                    Group::Fixed(fixed) => group = *fixed,
                    Group::Moving(register, _) => {
                        selector |= group << bits;
                        bits += register.width();
                    }
                }
                bank += (group * across[axis] + within[axis]) * bank_strides[axis];
            }
            (selector, bank as usize)
        };
        (0..product(&counts)).map(arm).collect()
    }
}
