//! What streams add to a unit's cost, and to the time of a call.

use olympus_ip_library::figures::adapter::call_tail;
use olympus_ip_library::figures::stream::{lane_mask, stream_buffer};
use olympus_ir::system::{CoreSpec, Role, Stream};
use olympus_ir::{Bits, Cycles, Resources};

/// The cycles of each part of `olympus_call_tail`.
#[derive(Clone, Copy)]
pub struct Tail {
    pub linger: Cycles,
    pub reset: Cycles,
    pub settle: Cycles,
}

impl Tail {
    /// An output may end this long after `ap_done`.
    const LINGER: Cycles = Cycles(2);
    const RESET: Cycles = Cycles(2);
    /// Vitis HLS can put up to three registers in a core's reset.
    const SETTLE: Cycles = Cycles(3);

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

    pub fn cycles(self) -> Cycles {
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
        let (pins, element) = (&stream.pins, Bits(stream.element.width));
        let width = element + pins.marks.iter().map(|(pin, _)| Bits(pin.width)).sum();
        let buffer = stream.capacity().map(|most| stream_buffer::cost(width, buffer_depth(most)));
        let is_masked = pins.masks.iter().any(|mask| mask.width > 1);
        buffer.unwrap_or_default() + lane_mask::cost(element) * is_masked.into()
    });
    each.sum::<Resources>() + call_tail::cost(Tail::of(kernel).cycles())
}
