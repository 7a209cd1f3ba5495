//! The fabric that adapts a core's protocols and partitions. Like all LUTs and flip-flops, an estimate.

use crate::holder::Holder;
use olympus_ip_library::figures::adapter::{
    axi_reader, axi_writer, bambu_channel, lite_caller, part_counter, window,
};
use olympus_ip_library::figures::memory::{read_stages, write_first};
use olympus_ip_library::figures::stream::{row_counter, select};
use olympus_ir::system::{Array, Bus, BusProtocol, CoreSpec, ReadDuringWrite, Space};
use olympus_ir::{Bits, Resources};

use super::call_steps::{self, Action};
use super::parts::Walk;

#[derive(Clone, Copy, Debug, Default)]
pub struct AdapterCost {
    pub per_core: Resources,
    pub per_set: Resources,
    /// What single values add to the link, towards the set and towards the core.
    pub request_bits: u64,
    pub response_bits: u64,
}

impl AdapterCost {
    /// With the buffer sets. The DMA moves `lanes_of` an array at a time.
    pub fn new(kernel: &CoreSpec, lanes_of: impl Fn(&Array) -> u32) -> Self {
        let ports = kernel
            .arrays
            .iter()
            .filter(|array| !array.is_direct())
            .map(|array| windows(array) + read_rules(array));
        let own = Holder::Core.arrays(kernel).map(|array| storage(array, lanes_of(array)));
        let on_chip =
            kernel.core.buses.iter().enumerate().filter(|&(bus, _)| !kernel.is_direct_bus(bus));
        let per_core =
            on_chip.map(|(_, bus)| master(bus)).chain(ports).chain(own).sum::<Resources>()
                + caller(kernel)
                + super::streams::adapter_cost(kernel)
                + super::guard_cost::of_core(kernel)
                + super::overlap::adapter_cost(kernel) * kernel.overlap.is_some().into();
        Self { per_core, ..Self::of_sets(kernel, Holder::Set, lanes_of) }
    }

    /// Of one kind of set alone.
    pub fn of_sets(kernel: &CoreSpec, holder: Holder, lanes_of: impl Fn(&Array) -> u32) -> Self {
        let mut cost = Self::default();
        for array in holder.arrays(kernel) {
            cost.per_set += storage(array, lanes_of(array));
            let width = u64::from(array.element.width);
            for value in &array.values {
                cost.request_bits += (width + 1) * u64::from(value.output.is_some());
                cost.response_bits += width * u64::from(value.input.is_some());
            }
        }
        cost
    }
}

fn master(bus: &Bus) -> Resources {
    let (word, low_lanes) = (Bits(bus.data_bits), bus.protocol == BusProtocol::BambuAxi);
    match bus.protocol {
        BusProtocol::Bambu { channels } => bambu_channel::cost(word) * channels.into(),
        _ => {
            axi_reader::cost(word, low_lanes) * bus.reads().into()
                + axi_writer::cost(word, low_lanes) * bus.writes().into()
        }
    }
}

fn caller(kernel: &CoreSpec) -> Resources {
    let steps = call_steps::steps(kernel);
    let each = steps.iter().map(|step| match step.action {
        Action::Write(..) | Action::CopyIn(_) => lite_caller::WRITE_STEP,
        Action::Read(..) => lite_caller::READ_STEP,
        _ => lite_caller::PLAIN_STEP,
    });
    each.sum::<Resources>() + lite_caller::COST * u64::from(!steps.is_empty())
}

/// For each master that reaches `array`: a gate on its reads, and a share of its writes.
fn windows(array: &Array) -> Resources {
    let Some(mapping) = &array.mapping else { return Resources::default() };
    let Space::Pointer { buses, .. } = &mapping.space else { return Resources::default() };
    window::cost(Bits(mapping.word_bits), array.mapped_words(), buses.len() as u32)
}

/// The stages of a longer read latency, and the bypass of a port that shows new data.
fn read_rules(array: &Array) -> Resources {
    let width = Bits(array.element.width);
    let each = array.ports.iter().filter(|port| port.read_data.is_some()).map(|port| {
        let writers = array.ports.iter().filter(|own| own.part == port.part && own.write.is_some());
        let writers = writers.count() as u64;
        let bypass = port.reads.during_write == ReadDuringWrite::New && writers > 0;
        read_stages::cost(width, port.reads.latency - 1)
            + write_first::cost(width, writers) * bypass.into()
    });
    each.sum()
}

/// The registers of `array`, and the DMA's way to its parts or into its wide words.
fn storage(array: &Array, lanes: u32) -> Resources {
    let (width, row_bits) = (u64::from(array.element.width), lanes * array.element.width);
    let is_filled = array.role.is_loaded() || array.is_zeroed();
    let registers = array.values.iter().map(|value| {
        Resources::logic(1 + width * u64::from(value.output.is_some() && is_filled), width)
    });
    let Some(walk) = Walk::new(&array.layout, lanes) else { return registers.sum() };
    let groups = array.layout.parts() as u32 / walk.group;
    let words = array.mapping.as_ref().map_or(groups, |mapping| mapping.word_bits / row_bits);
    let read = Resources::logic(u64::from(row_bits) * select::luts(words), (groups - 1).into());
    let mut cost = registers.sum::<Resources>() + read * array.role.is_stored().into();
    if array.layout.is_partitioned() && (is_filled || array.role.is_stored()) {
        let levels =
            walk.levels.iter().map(|level| part_counter::cost(level.span, level.run, level.parts));
        let rows = row_counter::cost(array.layout.height(0) / u64::from(walk.part_lanes));
        cost = cost + levels.sum() + (rows + Resources::logic(2, 0)) * groups.into();
    }
    cost
}
