//! What the shell knows of a unit: the part of the plan that shows at its ports.

use olympus_host::protocol::UnitId;
use olympus_ir::plan::{Channel, Master, Plan, Wait};
use olympus_ir::registers::{self, Argument, ArgumentKind, STATUS_BYTES};
use olympus_ir::system::{CoreSpec, HostBuffer, RING, Role, SLOT_ALIGNMENT, sealed_bytes};

use crate::system::axi::{Grant, Grants};

#[derive(Clone, Debug)]
pub struct UnitSpec {
    pub id: UnitId,
    /// The instance's name.
    pub name: String,
    pub masters: Vec<(Master, Channel)>,
    /// Each with what one job takes on the card.
    pub buffers: Vec<(HostBuffer, u64)>,
    /// Those of the buffers that its core reaches by itself, as often as it likes.
    pub direct: Vec<usize>,
    pub arguments: Vec<Argument>,
    pub waits: Vec<Wait>,
    /// The cycles that the core takes for a job at worst.
    pub core_latency: u64,
    /// The cycles of the bus in one of the unit, rounded up.
    pub slowness: u64,
    pub has_ring: bool,
    /// What its operators keep behind the status record.
    pub state_bytes: u64,
    /// The elements of its temporaries, if a reset wipes those.
    pub wiped_elements: u64,
}

fn wiped_elements(kernel: &CoreSpec) -> u64 {
    let own = kernel.arrays.iter().filter(|array| array.role == Role::Temp && kernel.stateful);
    own.filter(|array| !kernel.is_external(array)).map(|array| array.height).sum()
}

impl UnitSpec {
    pub fn new(plan: &Plan, id: UnitId) -> Self {
        let (kernel, kernel_plan) = (&plan.system.kernels[id.kernel], &plan.kernels[id.kernel]);
        let unit = &kernel_plan.units[id.unit];
        let design = &kernel_plan.designs[unit.design];
        let job_bytes = design.transfers.iter().map(|transfer| transfer.job_bytes.get());
        Self {
            id,
            name: unit.instance.clone(),
            masters: design.masters.iter().cloned().zip(unit.channels.iter().copied()).collect(),
            buffers: kernel.host_buffers().into_iter().zip(job_bytes).collect(),
            direct: (kernel.host_buffers().iter().enumerate())
                .filter(|(_, own)| kernel.is_direct(&own.name))
                .map(|(at, _)| at)
                .collect(),
            arguments: registers::arguments(kernel),
            waits: design.waits.clone(),
            slowness: plan.clocks(kernel).ratio().ceil() as u64,
            has_ring: kernel.has_ring(),
            state_bytes: kernel.state_bytes().get(),
            wiped_elements: kernel.cores().into_iter().map(wiped_elements).max().unwrap_or(0),
            core_latency: kernel.job_cycles().get(),
        }
    }

    pub fn jobs_offset(&self) -> u32 {
        let jobs = self.arguments.iter().find(|argument| argument.kind == ArgumentKind::Jobs);
        jobs.expect("every unit has this argument").offset
    }

    /// The number of jobs that the arguments ask for; `register` gives the word at an offset.
    pub fn jobs(&self, register: impl Fn(u32) -> u32) -> u64 {
        self.ring_slots(&register).unwrap_or(register(self.jobs_offset()).into())
    }

    fn ring_slots(&self, register: impl Fn(u32) -> u32) -> Option<u64> {
        let jobs = register(self.jobs_offset());
        (self.has_ring && jobs & RING != 0).then_some(u64::from(jobs as u8))
    }

    fn is_protected(&self, buffer: usize) -> bool {
        let mut kinds = self.arguments.iter().map(|argument| argument.kind);
        kinds.any(|kind| matches!(kind, ArgumentKind::Key(key) if key.buffer == buffer))
    }

    /// The memory that a run with these arguments may touch. Without jobs, that is its status.
    pub fn grants(&self, register: impl Fn(u32) -> u32) -> Grants {
        let jobs = self.jobs(&register);
        let number = |argument: &Argument| {
            let [low, high] = [0, 4].map(|word| u64::from(register(argument.offset + word)));
            high << 32 | low
        };
        let length = |buffer: usize| {
            self.arguments.iter().find(|own| own.kind == ArgumentKind::Length(buffer)).map(number)
        };
        let grant = |argument: &Argument| {
            let mut line_bytes = 1;
            let (name, bytes, readable, writable) = match argument.kind {
                ArgumentKind::Status if self.state_bytes > 0 && jobs > 0 => {
                    let bytes = u64::from(STATUS_BYTES) + self.state_bytes;
                    ("the status record and the state".into(), bytes, true, true)
                }
                ArgumentKind::Status => {
                    ("the status record".into(), STATUS_BYTES.into(), false, true)
                }
                ArgumentKind::Buffer(index) if jobs > 0 && self.direct.contains(&index) => {
                    let (HostBuffer { name, role, .. }, bytes) =
                        (&self.buffers[index].0, length(index).filter(|&bytes| bytes > 0)?);
                    let others = if *role == Role::Const { 0 } else { jobs - 1 };
                    line_bytes = SLOT_ALIGNMENT.into();
                    (
                        format!("`{name}`"),
                        others * olympus_ir::system::direct_stride(olympus_ir::Bytes(bytes)).get()
                            + bytes,
                        true,
                        role.is_stored(),
                    )
                }
                ArgumentKind::Buffer(index) if jobs > 0 => {
                    let (HostBuffer { name, role, element, .. }, job_bytes) = &self.buffers[index];
                    let job_bytes = length(index)
                        .map_or(*job_bytes, |elements| elements * u64::from(element.bytes()));
                    let copies = if *role == Role::Const { 1 } else { jobs };
                    let in_ring = *role != Role::Const && self.ring_slots(&register).is_some();
                    let each =
                        job_bytes.next_multiple_of(if in_ring { SLOT_ALIGNMENT.into() } else { 1 });
                    let bytes = if self.is_protected(index) {
                        sealed_bytes(copies * each)
                    } else {
                        copies * each
                    };
                    (format!("`{name}`"), bytes, role.is_loaded(), role.is_stored())
                }
                _ => return None,
            };
            let start = number(argument);
            Some(Grant {
                name,
                bytes: start..start.saturating_add(bytes),
                readable,
                writable,
                line_bytes,
            })
        };
        Grants(self.arguments.iter().filter_map(grant).collect())
    }
}
