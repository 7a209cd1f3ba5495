//! The Verilog of a unit.
//!
//! The top module wires library blocks around two generated ones: `<top>_core`, the user's core with
//! its own memories, and `<top>_set`, one buffer set. They meet in `olympus_crossbar`.

mod breaches;
mod bus;
mod compute;
mod control;
mod core;
mod core_buses;
mod core_direct;
mod core_guards;
mod core_memories;
mod core_monitors;
mod core_overlap;
mod core_paging;
mod core_reads;
mod core_registers;
mod core_streams;
mod core_values;
mod core_windows;
mod crossings;
mod direct;
mod free_running;
mod link;
mod link_gates;
mod member;
mod movers;
mod overlap;
mod pipeline;
mod ranges;
mod set;
mod state;
mod storage;
mod streams;
mod top;
mod vault;
mod wipe;
mod wire;

use crate::holder::Holder;
use crate::size::Size;
use std::collections::BTreeMap;

use olympus_ir::memory::BankPlan;
use olympus_ir::plan::{Plan, SizedKernel, UnitDesign};
use olympus_ir::system::{CoreSpec, Interface};
use olympus_netlist::{Expr, Instance, Module};

use self::link::Link;
use super::flow::{self, Flow};
use super::waits::WaitKind;
use super::workload::Workload;

/// What every part of the generator reads.
#[derive(Clone, Copy)]
struct Context<'a> {
    plan: &'a Plan,
    kernel: &'a Interface,
    work: Workload<'a>,
    design: &'a UnitDesign,
    flows: &'a [Flow],
}

impl<'a> Context<'a> {
    fn module_name(&self, part: &str) -> String {
        super::names::part(self.plan, &self.design.top, part)
    }

    fn header(&self, purpose: &str) -> String {
        let (file, line) = (self.kernel.span.file_name(), self.kernel.span.line());
        format!("Generated from {file}:{line}. Edit there, then run `olympus build`.\n\n{purpose}")
    }

    fn size(&self) -> Size {
        Size::of(self.design)
    }

    /// The memories of one `holder`, and the name of its module.
    fn banks(&self, holder: Holder) -> (&'a BankPlan, &'static str) {
        let memories = &self.design.memories;
        match holder {
            Holder::Core | Holder::Queue | Holder::Card => (&memories.per_core, "core"),
            Holder::Set => (&memories.per_set, "set"),
            Holder::InputSet => (&memories.per_input_set, "inputs"),
        }
    }
}

/// The top module under construction, with what its sections hand to later ones.
struct Top<'a> {
    context: Context<'a>,
    module: Module,
    clock: Expr,
    waits: BTreeMap<WaitKind, Expr>,
    /// What the sharing monitors of each core have latched.
    suspects: Vec<Expr>,
    /// The pulses of the guards, over all copies of a core, by the number of its first guard.
    breaches: BTreeMap<u32, Expr>,
    /// In a member of a pipeline, what the movers end in instead of a DMA; in a unit, its links.
    ends: BTreeMap<String, wire::Wire>,
}

impl<'a> Top<'a> {
    fn new(context: Context<'a>, module: Module, clock: Expr) -> Self {
        let (waits, breaches, ends) = Default::default();
        Self { context, module, clock, waits, suspects: Vec::new(), breaches, ends }
    }

    /// An instance of a library block, on the clock and the given reset.
    fn block(&self, module: &str, name: impl Into<String>, reset: &Expr) -> Instance {
        Instance::new(module, name).connect("clk", &self.clock).connect("rst", reset)
    }
}

/// The generated modules of `design`, each after those that it instantiates.
pub fn modules(plan: &Plan, kernel: &SizedKernel, design: &UnitDesign) -> Vec<Module> {
    let flows = flow::flows(kernel);
    let context = Context { plan, kernel, work: Workload::of(kernel), design, flows: &flows };
    let mut modules = match kernel {
        SizedKernel::Core(spec) => {
            let mut modules = parts(context, spec);
            modules.push(top::around_core(context, kernel, spec));
            modules
        }
        SizedKernel::Pipeline(pipeline) => {
            let members = pipeline
                .members()
                .flat_map(|(node, design)| member::modules(plan, node, design, &pipeline.graph));
            members.chain([top::around_pipeline(context, kernel, pipeline)]).collect()
        }
    };
    olympus_netlist::drop_unread_input(&mut modules, "clk");
    modules
}

/// The modules around one core: its memories, the core with those that it owns, and a buffer set.
fn parts(context: Context<'_>, kernel: &CoreSpec) -> Vec<Module> {
    let memories =
        [Holder::Core, Holder::InputSet, Holder::Set].map(|holder| context.banks(holder));
    let memories = memories
        .into_iter()
        .chain([(&*context.design.memories.ranges, "ranges")])
        .filter(|(banks, _)| is_built(banks));
    let mut modules: Vec<Module> = memories
        .map(|(banks, part)| {
            olympus_mnemosyne::netlist(banks, &context.module_name(&format!("{part}_plm")))
        })
        .collect();
    let links = Link::all(context);
    modules.push(core::module(context, kernel, &links));
    modules.extend(
        links.iter().filter(|_| !kernel.core.runs_freely()).map(|link| set::module(context, link)),
    );
    modules
}

fn is_built(banks: &BankPlan) -> bool {
    !banks.problem.arrays.is_empty()
}
