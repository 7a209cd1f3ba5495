//! The `s_axilite` slaves of a core, behind one `olympus_lite_caller`.

use olympus_ir::memory::PortSignal;
use olympus_ir::system::{Array, CoreSpec, Register, Slave};
use olympus_netlist::{Expr, Parameter};

use super::core::{Call, Memories, Wiring, any_of};
use crate::call_steps::{self, Action, Step};
use crate::memories::{READ_PORT, WRITE_PORT};

/// The caller's side of all slaves.
struct Caller {
    step: Expr,
    address: Expr,
    fetch: Expr,
    store: Expr,
    read_data: Expr,
}

fn word_name(register: &Register, word: u32) -> String {
    format!("slave{}_{:x}", register.slave, register.offset + 4 * u64::from(word))
}

fn valid_name(register: &Register) -> String {
    format!("{}_valid", word_name(register, 0))
}

impl Wiring {
    /// Has the caller write `value` to `register` before each call.
    pub fn give_register(&mut self, register: &Register, value: &Expr) {
        let words = register.width.div_ceil(32);
        for word in 0..words {
            self.nets
                .insert(word_name(register, word), value.resized(32 * words).slice(32 * word, 32));
        }
    }

    /// When the caller has read `register` after a call, and what it holds.
    pub fn take_register(&mut self, register: &Register) -> (Expr, Expr) {
        let mut keep = |name: String, width| {
            let kept = self.module.register(format!("{name}_q"), width, None);
            self.nets.insert(name, kept.clone());
            kept
        };
        let words = (0..register.width.div_ceil(32))
            .map(|word| keep(word_name(register, word), (register.width - 32 * word).min(32)));
        let (data, done) = (Expr::concat(words), self.call.done.clone());
        match register.valid {
            Some(_) => (done & keep(valid_name(register), 1), data),
            None => (done, data),
        }
    }

    /// `inner` is the call on the core's control pins, if it has any.
    pub fn connect_slaves(&mut self, kernel: &CoreSpec, inner: &Call, memories: &Memories) {
        let steps = call_steps::steps(kernel);
        let Some(end) = steps.iter().map(|step| step.offset + 4 * step.words()).max() else {
            return;
        };
        self.module.section("The registers of the core");
        // One spare bit keeps the address of a one-word memory from being empty.
        let address_bits = olympus_ir::index_bits(end) + 1;
        let caller = Caller {
            step: self.module.wire("lite_step", steps.len() as u32),
            address: self.module.wire("lite_address", address_bits),
            fetch: self.module.wire("lite_fetch", 1),
            store: self.module.wire("lite_store", 1),
            read_data: self.module.wire("lite_rdata", 32),
        };
        let Caller { step, address, fetch, store, read_data } = &caller;
        self.module.leave_unused(Expr::concat([address, fetch, store, read_data].map(Expr::clone)));
        let words =
            (steps.iter().zip(0..)).map(|(own, at)| self.carry_out(&caller, own, at, memories));
        let words = Expr::concat(words);

        let table = |width, entry: &dyn Fn(&Step) -> u64| {
            Parameter::Bits(Expr::concat(
                steps.iter().map(|step| Expr::literal(width, entry(step))),
            ))
        };
        let mut instance = (self.block("olympus_lite_caller", "u_caller"))
            .parameter("STEPS", step.width())
            .parameter("ADDR_BITS", address_bits)
            .parameter_as("KINDS", table(2, &kind))
            .parameter_as("FIRSTS", table(address_bits, &|step| step.offset))
            .parameter_as(
                "LASTS",
                table(address_bits, &|step| step.offset + 4 * (step.words() - 1)),
            )
            .connect("start", &self.call.start)
            .connect("ready", &self.call.ready)
            .connect("done", &self.call.done)
            .connect("step", step)
            .connect("fetch", fetch)
            .connect("words", &words)
            .connect("store", store)
            .connect("core_start", &inner.start)
            .connect("core_ready", &inner.ready)
            .connect("core_done", &inner.done)
            .connect("address", address)
            .connect("rdata_done", &read_data.bit(1));
        let requests =
            [("AWVALID", 1), ("WVALID", 1), ("ARVALID", 1), ("WDATA", 32)].map(|(name, width)| {
                (name, self.module.wire(format!("lite_{}", name.to_lowercase()), width))
            });
        let slaves = kernel.core.slaves.iter().enumerate().map(|(number, slave)| {
            let own = steps.iter().zip(0..).filter(|(own, _)| own.slave == number);
            let chosen = any_of(own.map(|(_, at)| step.bit(at)), 1);
            (slave, self.module.define(format!("{}_chosen", slave.name), chosen))
        });
        let slaves: Vec<(&Slave, Expr)> = slaves.collect();
        for (slave, chosen) in &slaves {
            self.drive_slave(slave, chosen, address, &requests);
        }
        for name in ["AWREADY", "WREADY", "BVALID", "ARREADY", "RVALID"] {
            instance = instance.connect(name.to_lowercase(), &self.answer(&slaves, name));
        }
        let answer = self.answer(&slaves, "RDATA");
        self.module.assign(read_data, answer);
        instance.connections.extend(requests.map(|(name, net)| (name.to_lowercase(), net)));
        self.module.instantiate(instance);
    }

    fn drive_slave(
        &mut self,
        slave: &Slave,
        chosen: &Expr,
        address: &Expr,
        requests: &[(&str, Expr)],
    ) {
        for (name, pin) in &slave.signals {
            let value = match (name.as_str(), requests.iter().find(|(own, _)| own == name)) {
                ("WDATA", Some((_, data))) => data.clone(),
                (_, Some((_, valid))) => valid.clone() & chosen.clone(),
                ("AWADDR" | "ARADDR", _) => address.resized(pin.width),
                ("BREADY" | "RREADY" | "WSTRB", _) => Expr::ones(pin.width),
                _ => continue,
            };
            self.connect(&pin.name, &value);
        }
    }

    /// The signal `name` of the chosen slave.
    fn answer(&mut self, slaves: &[(&Slave, Expr)], name: &str) -> Expr {
        let answers = slaves.iter().map(|(slave, chosen)| {
            let pin = &slave.signals[name];
            self.tap(&pin.name, pin.width) & chosen.clone().repeated(pin.width)
        });
        any_of(answers, 1)
    }

    /// Wires up step number `at`, and returns the word that it writes.
    fn carry_out(&mut self, caller: &Caller, step: &Step, at: u32, memories: &Memories) -> Expr {
        let stores = caller.store.clone() & caller.step.bit(at);
        let mut keep = |name: String| {
            let kept = &self.nets[&name];
            let value = caller.read_data.resized(kept.width());
            self.module.update(&self.clock, Some(stores.clone()), kept, value);
        };
        match step.action {
            Action::WriteConstant(value) => return Expr::literal(32, value),
            Action::Write(register, word) => return self.nets[&word_name(register, word)].clone(),
            Action::Read(register, word) => keep(word_name(register, word)),
            Action::ReadValid(register) => keep(valid_name(register)),
            Action::CopyIn(array) => {
                let fetches = caller.fetch.clone() & caller.step.bit(at);
                return self.copy(
                    caller,
                    array,
                    (READ_PORT, PortSignal::ReadData),
                    fetches,
                    memories,
                );
            }
            Action::CopyOut(array) => {
                let data =
                    self.copy(caller, array, (WRITE_PORT, PortSignal::WriteData), stores, memories);
                self.module.assign(&data, caller.read_data.clone());
            }
            Action::Poll | Action::Call => {}
        }
        Expr::zeros(32)
    }

    /// Drives a port of `array` at the caller's address, and returns its data signal.
    fn copy(
        &mut self,
        caller: &Caller,
        array: &Array,
        (port, data): (&str, PortSignal),
        enable: Expr,
        memories: &Memories,
    ) -> Expr {
        let sides = self.sides_by_name(memories[array.name.as_str()], port);
        let row = &sides[&PortSignal::Address];
        // A slave's memory begins on a multiple of its size.
        let words = if array.mapped_words() == 1 {
            Expr::zeros(1)
        } else {
            caller.address.slice(2, row.width())
        };
        self.module.assign(row, words);
        self.module.assign(&sides[&PortSignal::Enable], enable);
        match data {
            PortSignal::ReadData => self.without_padding(array, &array.name, row, &sides[&data]),
            _ => sides[&data].clone(),
        }
    }
}

/// Its number in `olympus_lite_caller`.
fn kind(step: &Step) -> u64 {
    match step.action {
        Action::WriteConstant(_) | Action::Write(..) | Action::CopyIn(_) => 0,
        Action::Read(..) | Action::ReadValid(_) | Action::CopyOut(_) => 1,
        Action::Poll => 2,
        Action::Call => 3,
    }
}
