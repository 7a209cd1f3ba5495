//! `<top>_core`: the user's core, with the memories that it owns and what adapts its protocols.

use crate::holder::Holder;
use std::collections::BTreeMap;

use olympus_ir::memory::MemoryArray;
use olympus_ir::system::{Control, Core, CoreSpec, ScalarScope};
use olympus_netlist::{Direction, Expr, Instance, Module};

use super::core_guards::Watch;
use super::core_streams::{self, CallEnd};
use super::link::{Link, scalar_field};
use super::set::declare_mover_ports;
use super::storage::{Nets, Storage, net};
use super::{Context, ranges};
use crate::memories::external;

pub(super) fn module(context: Context<'_>, kernel: &CoreSpec, links: &[Link]) -> Module {
    let (design, core) = (context.design, &kernel.core);
    let purpose = format!("One copy of {}, with the memories that it does not share.", core.top);
    let mut module = Module::new(context.module_name("core"), context.header(&purpose));
    let (clock, reset) = (module.input("clk", 1), module.input("rst", 1));
    module.input("clear", 1);
    module.port_group("ap_ctrl_hs; `busy` is high from start through done");
    let start = module.input("start", 1);
    let [ready, done] = ["ready", "done"].map(|name| module.output(name, 1));
    let busy = module.input("busy", 1);
    module.port_group("To and from the buffer set that this core is running on");
    links.iter().for_each(|link| link.declare_ports(&mut module, Direction::Output));
    let mut nets = declare_mover_ports(context, &mut module, Holder::Core);
    nets.extend(declare_mover_ports(context, &mut module, Holder::Queue));
    ranges::declare_ports(context, &mut module, &mut nets);
    module.port_group("Scalars of the run");
    for scalar in kernel.scalars_per(ScalarScope::Run) {
        let port = scalar_field(scalar);
        nets.insert(port.clone(), module.input(port, scalar.element.width));
    }
    let instance = Instance::new(&core.top, "u_core");
    core_streams::declare_ports(kernel, &mut module);
    super::direct::declare_ports(kernel, &mut module);
    nets.extend(super::state::declare_ports(kernel, &mut module));
    nets.extend(links.iter().flat_map(|link| link.spread(&mut module, Direction::Output)));

    let end = CallEnd::new(kernel, &mut module, Call { start, ready, done, busy }, &clock, &reset);
    let call = Call { start: module.wire("guarded_start", 1), ..end.call.clone() };
    let inner = if core.slaves.is_empty() { call.clone() } else { call.behind_caller(&mut module) };
    let finishes =
        if let Control::Registers { .. } = core.control { &call } else { &inner }.done.clone();
    let intake = if kernel.overlap.is_some() { call.until_ready() } else { call.clone() };
    let watch = Watch::default();
    let mut wiring = Wiring { module, instance, nets, clock, reset, call, intake, finishes, watch };
    wiring.connect_control(core, &inner, end.reset.clone());
    wiring.connect_values(kernel);
    wiring.queue_results(context);
    let plans = design.bank_plans().map(|(_, banks, _)| banks);
    let as_seen = [external(kernel), ranges::in_one_set(context, kernel)].concat();
    let memories: Memories = (plans.iter())
        .flat_map(|banks| &banks.problem.arrays)
        .chain(&as_seen)
        .map(|memory| (memory.name.as_str(), memory))
        .collect();
    for array in &kernel.arrays {
        wiring.connect_memories(kernel, array, &memories);
    }
    wiring.connect_buses(kernel, &memories);
    wiring.connect_direct(context, kernel);
    wiring.connect_slaves(kernel, &inner, &memories);
    wiring.connect_streams(kernel, &end);
    wiring.monitor(kernel, &memories);
    wiring.close_guards(kernel, &memories, &end);
    wiring.connect_clock_enable(kernel);

    let Wiring { mut module, instance, mut nets, .. } = wiring;
    module.section("The core");
    module.instantiate(instance);
    super::wipe::insert(kernel, design, &mut module, &mut nets);
    ranges::address_sets(context, &mut module, &mut nets);
    let mut storage = Storage::new(&mut module, &mut nets);
    for array in Holder::Core.arrays(kernel) {
        storage.hold(array);
    }
    storage.hold_memories(context.module_name("core_plm"), "u_memories", &design.memories.per_core);
    storage.hold_memories(context.module_name("ranges_plm"), "u_ranges", &design.memories.ranges);
    module
}

/// One call of the core, as the scheduler sees it.
#[derive(Clone)]
pub(super) struct Call {
    pub start: Expr,
    pub ready: Expr,
    pub done: Expr,
    pub busy: Expr,
}

impl Call {
    /// The part of it in which an overlapping call has its inputs.
    fn until_ready(&self) -> Self {
        Self {
            busy: self.start.clone(),
            done: self.start.clone() & self.ready.clone(),
            ..self.clone()
        }
    }

    /// The call on the control pins of a core whose registers have to be written first.
    fn behind_caller(&self, module: &mut Module) -> Self {
        let [start, ready, done] =
            ["start", "ready", "done"].map(|name| module.wire(format!("inner_{name}"), 1));
        Self { start, ready, done, busy: self.busy.clone() }
    }
}

/// All of the unit's memories, by name.
pub(super) type Memories<'a> = BTreeMap<&'a str, &'a MemoryArray>;

/// The OR of `terms`, or `width` zeros if there are none.
pub(super) fn any_of(terms: impl IntoIterator<Item = Expr>, width: u32) -> Expr {
    terms.into_iter().reduce(|a, b| a | b).unwrap_or(Expr::zeros(width))
}

/// The module under construction. Each kind of port adds its own methods.
pub(super) struct Wiring {
    pub module: Module,
    /// The user's core.
    pub instance: Instance,
    pub nets: Nets,
    pub clock: Expr,
    pub reset: Expr,
    pub call: Call,
    /// The call for as long as it has its inputs.
    pub intake: Call,
    /// When outputs without a handshake are taken.
    pub finishes: Expr,
    pub watch: Watch,
}

impl Wiring {
    pub fn connect(&mut self, pin: &str, net: &Expr) {
        self.instance.connections.push((pin.to_owned(), net.clone()));
    }

    /// A wire on a pin of the core.
    pub fn tap(&mut self, pin: &str, width: u32) -> Expr {
        let wire = self.module.wire(format!("core_{pin}"), width);
        self.connect(pin, &wire);
        wire
    }

    pub fn ignore(&mut self, pin: &str, width: u32) {
        let wire = self.tap(pin, width);
        self.module.leave_unused(wire);
    }

    pub fn net(&mut self, name: String, width: u32) -> Expr {
        net(&mut self.module, &mut self.nets, name, width)
    }

    /// An instance of a library block, on the core's clock and reset.
    pub fn block(&self, module: &str, name: impl Into<String>) -> Instance {
        Instance::new(module, name).connect("clk", &self.clock).connect("rst", &self.reset)
    }

    fn connect_control(&mut self, core: &Core, call: &Call, rst: Expr) {
        let Call { start, ready, done, busy } = call.clone();
        self.module.section("Control, and pins that carry nothing");
        // Not every core has a use for these.
        self.module.leave_unused(Expr::concat([busy, rst.clone()]));
        if let Some(pin) = &core.clock {
            self.connect(pin, &self.clock.clone());
        }
        if let Some(reset) = &core.reset {
            self.connect(&reset.pin, &if reset.active_low { !rst } else { rst });
        }

        match core.control {
            Control::Handshake | Control::Chain => {
                self.connect("ap_start", &start);
                self.connect("ap_ready", &ready);
                self.connect("ap_done", &done);
                if core.control == Control::Chain {
                    self.connect("ap_continue", &Expr::ones(1));
                }
            }
            Control::Free | Control::Registers { .. } => {
                self.module.assign(&Expr::concat([ready, done]), Expr::zeros(2));
                self.module.leave_unused(start);
            }
            Control::Bambu => {
                self.connect("start_port", &start);
                self.connect("done_port", &done);
                self.module.assign(&ready, start);
            }
        }
        for pin in &core.unused_outputs {
            self.ignore(&pin.name, pin.width);
        }
        for pin in &core.tied_inputs {
            self.connect(&pin.name, &Expr::zeros(pin.width));
        }
    }
}
