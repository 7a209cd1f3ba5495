//! What streams add to a unit's cost, and to the time of a call.

use olympus_ip_library::fifo::is_block;
use olympus_ir::system::{CoreSpec, Role, Stream};
use olympus_ir::{Resources, index_bits};

use super::cost::{counter, fifo};
use super::flow::{Motion, Mover};
use super::workload::Workload;

/// The least depth of the FIFO in which a drain keeps the lengths of jobs.
pub const LENGTHS: u32 = 32;

/// The cycles of each part of `olympus_call_tail`.
#[derive(Clone, Copy)]
pub struct Tail {
    pub linger: u64,
    pub reset: u64,
    pub settle: u64,
}

impl Tail {
    /// An output may end this long after `ap_done`.
    const LINGER: u64 = 2;
    const RESET: u64 = 2;
    /// Vitis HLS can put up to three registers in a core's reset.
    const SETTLE: u64 = 3;

    pub fn of(kernel: &CoreSpec) -> Self {
        let resets = kernel.is_reset_between_jobs();
        let is_awaited =
            |stream: &Stream| stream.role == Role::Out && (stream.capacity().is_some() || resets);
        let lingers = !kernel.core.runs_freely() && kernel.streams.iter().any(is_awaited);
        Self {
            linger: Self::LINGER * u64::from(lingers),
            reset: Self::RESET * u64::from(resets),
            settle: Self::SETTLE * u64::from(resets),
        }
    }

    pub fn cycles(self) -> u64 {
        self.linger + self.reset + self.settle
    }
}

/// The words of RAM in a buffer of `capacity` elements, which also has an output register.
pub fn buffer_depth(capacity: u64) -> u64 {
    (capacity - 1).next_power_of_two().max(4)
}

/// What adapts the streams beside each copy of the core.
pub fn adapter_cost(kernel: &CoreSpec) -> Resources {
    let each = kernel.streams.iter().map(|stream| {
        let (pins, element) = (&stream.pins, u64::from(stream.element.width));
        let width = element + pins.marks.iter().map(|(pin, _)| u64::from(pin.width)).sum::<u64>();
        let depth = stream.capacity().map(buffer_depth);
        let buffer = depth.map(|depth| fifo(width, depth as u32, is_block(depth)) + counter(depth));
        let is_masked = pins.masks.iter().any(|mask| mask.width > 1);
        buffer.unwrap_or_default() + Resources::logic(element / 2, 0) * is_masked.into()
    });
    let steps = Tail::of(kernel).cycles();
    each.sum::<Resources>() + Resources::logic(steps, steps)
}

/// The feed or the drain between a mover's gearbox and the core.
pub fn port_cost(work: Workload, mover: &Mover<'_>) -> Resources {
    let name = &mover.flow.buffer.name;
    let Some(stream) = work.kernel.streams.iter().find(|stream| stream.name == *name) else {
        return Resources::default();
    };
    let width = u64::from(stream.element.width);
    let skid_and_job_counter = Resources::logic(width + 30, 2 * width + 38);
    skid_and_job_counter
        + match mover.flow.motion {
            Motion::Feed => {
                let zeros = Resources::logic(if work.is_flushed { width } else { 0 }, 0);
                counter(stream.packet) + zeros
            }
            _ if stream.counted => fifo(index_bits(stream.height + 2).into(), LENGTHS, false),
            _ => Resources::default(),
        }
}
