//! What the parts of a unit can be waiting for: the bits of its wait window.

use olympus_ir::plan::{UnitDesign, Wait};
use olympus_ir::registers::Counter;

use super::flow::{Flow, Motion};

/// A flow is named by its place in the kernel's list of flows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WaitKind {
    CoreDone(u32),
    LoadData(usize),
    LoadSet(usize),
    StoreRoom(usize),
    CoreStream(usize),
    ReadData(usize),
    WriteResponse(usize),
}

impl WaitKind {
    pub fn net_name(self, flows: &[Flow], design: &UnitDesign) -> String {
        let buffer = |flow: usize| &flows[flow].buffer.name;
        let master = |master: usize| design.masters[master].name.trim_start_matches("m_axi_");
        match self {
            Self::CoreDone(core) => format!("core{core}_in_job"),
            Self::LoadData(flow) => format!("{}_waits_for_data", buffer(flow)),
            Self::LoadSet(flow) => format!("{}_waits_for_set", buffer(flow)),
            Self::StoreRoom(flow) => format!("{}_waits_for_room", buffer(flow)),
            Self::CoreStream(flow) => format!("{}_waits_for_core", buffer(flow)),
            Self::ReadData(index) => format!("{}_waits_for_read", master(index)),
            Self::WriteResponse(index) => format!("{}_waits_for_write", master(index)),
        }
    }

    /// The counter of the cycles in which this, or another of its sort, is waited for.
    pub fn counter(self) -> Option<Counter> {
        match self {
            Self::CoreDone(_) => Some(Counter::Busy),
            Self::LoadData(_) => Some(Counter::Starved),
            Self::StoreRoom(_) => Some(Counter::Blocked),
            _ => None,
        }
    }
}

/// The bits in order.
pub fn kinds(flows: &[Flow], design: &UnitDesign) -> Vec<WaitKind> {
    let mut kinds: Vec<_> = (0..design.cores).map(WaitKind::CoreDone).collect();
    for (index, flow) in flows.iter().enumerate() {
        match flow.motion {
            Motion::Broadcast => kinds.push(WaitKind::LoadData(index)),
            Motion::Load => kinds.extend([WaitKind::LoadData(index), WaitKind::LoadSet(index)]),
            Motion::Store => kinds.push(WaitKind::StoreRoom(index)),
            Motion::Feed => kinds.extend([WaitKind::LoadData(index), WaitKind::CoreStream(index)]),
            Motion::Drain => {
                kinds.extend([WaitKind::StoreRoom(index), WaitKind::CoreStream(index)])
            }
            Motion::Clear | Motion::Fetch | Motion::Put => {}
        }
    }
    for master in 0..design.masters.len() {
        kinds.extend([WaitKind::ReadData(master), WaitKind::WriteResponse(master)]);
    }
    kinds
}

pub fn describe(flows: &[Flow], design: &UnitDesign) -> Vec<Wait> {
    let loader = |flow: usize| format!("the loader of `{}`", flows[flow].buffer.name);
    let master_of = |flow: usize| &design.masters[design.transfers[flows[flow].index].master].name;
    let describe = |kind| {
        let (who, what) = match kind {
            WaitKind::CoreDone(core) => ("the unit".into(), format!("core {core} to finish a job")),
            WaitKind::LoadData(flow) => (loader(flow), format!("data from {}", master_of(flow))),
            WaitKind::LoadSet(flow) => (loader(flow), "a free buffer set".into()),
            WaitKind::StoreRoom(flow) => (
                format!("the storer of `{}`", flows[flow].buffer.name),
                format!("{} to take its data", master_of(flow)),
            ),
            WaitKind::CoreStream(flow) => {
                let verb = if flows[flow].motion == Motion::Feed { "read" } else { "write" };
                (format!("the stream `{}`", flows[flow].buffer.name), format!("the core to {verb}"))
            }
            WaitKind::ReadData(master) => {
                (design.masters[master].name.clone(), "the memory to finish a read".into())
            }
            WaitKind::WriteResponse(master) => {
                (design.masters[master].name.clone(), "the memory to finish a write".into())
            }
        };
        Wait { who, what }
    };
    kinds(flows, design).into_iter().map(describe).collect()
}
