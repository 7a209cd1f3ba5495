//! The memory ports of the core, and the way from a step's results into them.

use std::collections::HashMap;

use olympus_ir::index_bits;
use olympus_netlist::{Expr, Module};

use super::Builder;
use super::loops::{Group, Loops};
use crate::program::{Role, positions, product};

/// The ports of one array. Each has pins for every bank.
#[derive(Default)]
pub struct Memory {
    pub readers: Vec<ReadPort>,
    writers: Vec<WritePins>,
}

pub struct ReadPort {
    name: String,
    /// The reads that take turns on it, by step and place.
    pub users: Vec<(usize, usize)>,
    /// From each of them: when it asks, and for which address.
    pub requests: Vec<(Expr, Expr)>,
    pins: Vec<Pins>,
    pub data: Vec<Expr>,
}

struct Pins {
    address: Expr,
    enable: Expr,
}

struct WritePins {
    pins: Pins,
    write_enable: Expr,
    data: Expr,
}

impl Pins {
    fn new(module: &mut Module, bank: &str, port: usize, address_bits: u32) -> Self {
        let address = module.output(format!("{bank}_address{port}"), address_bits);
        Self { address, enable: module.output(format!("{bank}_ce{port}"), 1) }
    }
}

impl Builder<'_> {
    /// Declares the ports of `arrays`. An output that replaces an input has the next port of its memory.
    pub(super) fn memories(&mut self, arrays: impl Iterator<Item = usize>) -> Vec<Memory> {
        let (design, width) = (self.design, self.design.format.bits());
        let mut memories: Vec<Memory> =
            design.program.arrays.iter().map(|_| Memory::default()).collect();
        for array in arrays {
            let (own, banks) = (&design.program.arrays[array], &design.banks[array]);
            let bits =
                index_bits(design.schedule.slots[array] * product(&own.shape) / product(banks));
            let bank_name = |bank| {
                let split =
                    positions(bank, banks).into_iter().zip(banks).filter(|(_, count)| **count > 1);
                split.fold(self.names[array].clone(), |name, (position, _)| {
                    format!("{name}_{position}")
                })
            };
            let bank_names: Vec<String> = (0..product(banks)).map(bank_name).collect();
            let module = &mut self.module;
            let mut users = design.read_ports(array);
            if matches!(own.role, Role::Input | Role::Constant) && users.is_empty() {
                users.push(Vec::new());
            }
            for (port, users) in users.into_iter().enumerate() {
                module.port_group(format!("{}, read port {port}", self.names[array]));
                let each = bank_names.iter().map(|bank| {
                    (
                        Pins::new(module, bank, port, bits),
                        module.input(format!("{bank}_q{port}"), width),
                    )
                });
                let (pins, data): (_, Vec<Expr>) = each.unzip();
                data.iter().for_each(|own| module.leave_unused(own.clone()));
                let name = format!("{}_port{port}", self.names[array]);
                memories[array].readers.push(ReadPort {
                    name,
                    users,
                    requests: Vec::new(),
                    pins,
                    data,
                });
            }
            if matches!(own.role, Role::Output | Role::Temporary) {
                let port =
                    memories[design.program.replaced_by(array).unwrap_or(array)].readers.len();
                module.port_group(format!("{}, write port", self.names[array]));
                let each = bank_names.iter().map(|bank| WritePins {
                    pins: Pins::new(module, bank, port, bits),
                    write_enable: module.output(format!("{bank}_we{port}"), 1),
                    data: module.output(format!("{bank}_d{port}"), width),
                });
                memories[array].writers = each.collect();
            }
        }
        memories
    }

    pub(super) fn drive_read_ports(&mut self, memories: &[Memory]) {
        self.module.section("Read ports; all banks of one get the same request");
        for ReadPort { name, requests, pins, .. } in memories.iter().flat_map(|own| &own.readers) {
            let (mut address, mut enable) = (Expr::zeros(pins[0].address.width()), Expr::zeros(1));
            if let [(_, first), later @ ..] = &requests[..] {
                let chosen = later.iter().fold(first.clone(), |other, (asks, own)| {
                    asks.clone().select(own.clone(), other)
                });
                address = self.registered(format!("{name}_address_q"), chosen);
                let asks = requests.iter().fold(enable, |any, (asks, _)| any | asks.clone());
                enable = self.flag(format!("{name}_enable_q"), |_| asks);
            }
            for own in pins {
                self.module.assign(&own.address, address.clone());
                self.module.assign(&own.enable, enable.clone());
            }
        }
    }

    /// `results` has an entry for each output lane of the step.
    pub(super) fn write(&mut self, loops: &mut Loops, memories: &[Memory], results: &[Expr]) {
        let (design, prefix) = (self.design, loops.prefix.clone());
        let (target, stage) =
            (&design.program.steps[loops.step].target, &design.stages[loops.step]);
        let (before, across) = (stage.path.result().ready - 1, stage.unroll.across(target));
        let place = loops.place(self, target);
        let address = self.registered(format!("{prefix}_address_q"), place.address);
        let address = self.delayed(&address, before);
        let gives = self
            .module
            .define(format!("{prefix}_gives"), loops.moves.clone() & loops.ends_sum.clone());
        let writes = self.timed(&format!("{prefix}_writes"), &gives, before, 1);
        let mut enables: HashMap<Vec<u64>, Expr> = HashMap::new();
        for (bank, pins) in (0..).zip(&memories[target.array].writers) {
            let positions = positions(bank, &design.banks[target.array]);
            let (groups, within): (Vec<u64>, Vec<u64>) = positions
                .iter()
                .zip(&across)
                .map(|(position, by)| (position / by, position % by))
                .unzip();
            let wanted = || place.groups.iter().zip(&groups);
            if wanted().any(|(own, group)| matches!(own, Group::Fixed(fixed) if fixed != group)) {
                continue;
            }
            let enable = enables.get(&groups).cloned().unwrap_or_else(|| {
                let (mut name, mut enable) = (format!("{prefix}_write"), writes.clone());
                for (own, &group) in wanted() {
                    let Group::Moving(own, _) = own else { continue };
                    name += &format!("_{group}");
                    enable = enable
                        & self.delayed(own, before).equals(Expr::literal(own.width(), group));
                }
                self.flag(name + "_q", |_| enable)
            });
            self.module.assign(&pins.pins.address, address.clone());
            self.module.assign(&pins.pins.enable, enable.clone());
            self.module.assign(&pins.write_enable, enable.clone());
            self.module.assign(
                &pins.data,
                results[stage.unroll.output_at(target, &within) as usize].clone(),
            );
            enables.insert(groups, enable);
        }
    }
}
