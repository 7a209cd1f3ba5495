//! A plan as the driver sees it; `driver/include/olympus_plan.h` has the same shape.

use std::collections::BTreeSet;

use olympus_ir::plan::cluster::{Cluster, Link, Segment};
use olympus_ir::plan::{Channel, KernelPlan, Plan, SizedKernel, Unit};
use olympus_ir::system::{BATCH_HEADER, Calls};
use olympus_ir::{Bytes, registers};

use super::parameter::Parameter;

pub struct SystemDescription<'a> {
    pub name: &'a str,
    pub board: &'a str,
    pub plan_id: u32,
    pub clock_mhz: f64,
    /// The FPGAs that are reached over a network.
    pub nodes: usize,
    pub links: &'a [Link],
    /// Those of a cluster in one host.
    pub cards: Vec<SystemDescription<'a>>,
    /// The channels that some unit uses.
    pub banks: Vec<Bank>,
    /// They are only ports into the memory of the host.
    pub has_one_memory: bool,
    pub kernels: Vec<KernelDescription<'a>>,
}

pub struct Bank {
    pub name: String,
    pub bytes: Bytes,
}

pub struct KernelDescription<'a> {
    pub name: &'a str,
    pub stateful: bool,
    /// A reset may leave some of its state.
    pub needs_power_up: bool,
    /// The names of the arrays that have sharing monitors.
    pub monitored: Vec<&'a str>,
    pub guards: Vec<(u32, String)>,
    pub parameters: Vec<Parameter>,
    pub units: Vec<UnitDescription<'a>>,
    /// A batch of this size uses about every buffer set twice.
    pub jobs_to_fill: u64,
    pub batches: Option<Batches>,
    pub calls: Option<&'a Calls>,
}

/// Of a pipeline that takes batches.
pub struct Batches {
    pub steps: u64,
    /// The place of their headers among the parameters.
    pub header: usize,
    pub has_ring: bool,
}

pub struct UnitDescription<'a> {
    pub top: &'a str,
    pub instance: &'a str,
    pub jobs_per_second: f64,
    pub masters: Vec<MasterDescription>,
    pub master_of_parameter: Vec<usize>,
    pub segments: Vec<SegmentDescription>,
    pub state_bytes: Bytes,
}

pub struct SegmentDescription {
    pub place: Segment,
    /// On a network.
    pub window: u32,
    pub offsets: Vec<u32>,
    pub state_bytes: Bytes,
}

#[derive(Clone)]
pub struct MasterDescription {
    /// Its place in [`SystemDescription::banks`].
    pub bank: usize,
    pub word_bytes: Bytes,
}

/// More than a host has, so that only its allocator says no.
const HOST_BYTES: Bytes = Bytes(1 << 48);

impl<'a> SystemDescription<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let units = plan.kernels.iter().flat_map(|kernel| &kernel.units);
        let channels: BTreeSet<Channel> = units.flat_map(|unit| unit.channels.clone()).collect();
        let bank = |channel: &Channel| {
            let memory = &plan.board.memories[channel.memory];
            let name = format!("{}[{}]", memory.name, channel.index);
            Bank { name, bytes: memory.bytes_per_channel }
        };
        let mut system = Self {
            nodes: if plan.board.shell.is_networked { plan.fpgas().len() } else { 0 },
            links: if plan.cards().is_some() { &[] } else { plan.links() },
            cards: Vec::new(),
            name: &plan.system.name,
            board: &plan.board.name,
            plan_id: plan.id,
            clock_mhz: plan.clock_mhz,
            banks: channels.iter().map(bank).collect(),
            has_one_memory: plan.top.is_some() && !plan.board.shell.is_networked,
            kernels: (plan.kernels())
                .map(|(kernel, planned)| KernelDescription::new(kernel, planned, &channels))
                .collect(),
        };
        for (kernel, described) in
            system.kernels.iter_mut().enumerate().filter(|_| system.nodes > 0)
        {
            for (unit, described) in described.units.iter_mut().enumerate() {
                described.segments = segments(plan, kernel, unit);
                if described.segments.len() > 1 {
                    described.state_bytes = Bytes(0);
                }
            }
        }
        plan.cards().into_iter().for_each(|cluster| system.spread(cluster));
        system
    }

    /// A unit on one card is as that card describes it. One with several stages has its buffers in
    /// the host's memory, and leaves their protection to the stages.
    fn spread(&mut self, cluster: &'a Cluster) {
        self.cards = cluster.nodes.iter().map(Self::new).collect();
        self.banks = vec![Bank { name: "the host".into(), bytes: HOST_BYTES }];
        for (kernel, units) in self.kernels.iter_mut().zip(&cluster.segments) {
            for (unit, segments) in kernel.units.iter_mut().zip(units) {
                if let [alone] = segments[..] {
                    let own = &self.cards[alone.node].kernels[alone.kernel].units[alone.unit];
                    unit.masters.clone_from(&own.masters);
                } else {
                    unit.masters = vec![MasterDescription { bank: 0, word_bytes: Bytes(1) }];
                    unit.master_of_parameter.fill(0);
                    unit.state_bytes = Bytes(0);
                    kernel.parameters.iter_mut().for_each(|parameter| parameter.key = None);
                }
                let describe = |&place| SegmentDescription {
                    place,
                    window: 0,
                    offsets: Vec::new(),
                    state_bytes: Bytes(0),
                };
                unit.segments = segments.iter().map(describe).collect();
            }
        }
    }
}

fn segments(plan: &Plan, kernel: usize, unit: usize) -> Vec<SegmentDescription> {
    let arguments = registers::arguments(&plan.system.kernels[kernel]);
    let described = plan.segments(kernel, unit).into_iter().map(|(segment, seat)| {
        let part = &plan.fpgas()[segment.node].1.system.kernels[segment.kernel];
        let (own, state_bytes) = (registers::arguments(part), part.state_bytes());
        let offset =
            |name: &str| own.iter().find(|own| own.name == name).map_or(0, |own| own.offset);
        let offsets = arguments.iter().map(|argument| offset(&argument.name)).collect();
        SegmentDescription { place: segment, window: seat.window(), offsets, state_bytes }
    });
    described.collect()
}

impl<'a> KernelDescription<'a> {
    fn new(kernel: &'a SizedKernel, planned: &'a KernelPlan, banks: &BTreeSet<Channel>) -> Self {
        let parameters = Parameter::all_of(kernel, &planned.designs[0].transfers);
        let describe = |unit: &'a Unit| {
            let design = &planned.designs[unit.design];
            let masters = design.masters.iter().zip(&unit.channels).map(|(master, channel)| {
                let bank = banks.range(..channel).count();
                MasterDescription { bank, word_bytes: master.data_bytes() }
            });
            // Buffers come first among the parameters, and scalars have no transfer.
            let master_of = |at: usize| design.transfers.get(at).map_or(0, |moved| moved.master);
            UnitDescription {
                top: &design.top,
                instance: &unit.instance,
                jobs_per_second: unit.jobs_per_second,
                masters: masters.collect(),
                master_of_parameter: (0..parameters.len()).map(master_of).collect(),
                segments: Vec::new(),
                state_bytes: kernel.state_bytes(),
            }
        };
        let units = planned.units.iter().map(describe).collect();
        let sets = planned.units.iter().map(|unit| planned.designs[unit.design].buffer_sets);
        // A stage that only links lead to has none.
        let batches = kernel.batch_steps.and_then(|steps| {
            let header = parameters.iter().position(|parameter| parameter.name == BATCH_HEADER)?;
            Some(Batches { steps, header, has_ring: kernel.has_ring() })
        });
        let jobs_to_fill = 2 * sets.map(u64::from).sum::<u64>();
        let monitored = kernel
            .cores()
            .into_iter()
            .flat_map(|spec| spec.monitored().into_iter().map(|at| &*spec.arrays[at].name));
        Self {
            name: &kernel.name,
            stateful: kernel.stateful,
            needs_power_up: kernel.cores().into_iter().any(super::power_up::is_needed),
            monitored: monitored.collect(),
            guards: kernel.numbered_guards(),
            parameters,
            units,
            jobs_to_fill,
            batches,
            calls: kernel.calls.as_deref(),
        }
    }

    pub fn buffers(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|parameter| parameter.role.is_some())
    }
}
