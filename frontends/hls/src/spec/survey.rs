//! The arguments of a core that no system file describes yet, sorted as `build` will sort them.

use std::path::Path;

use olympus_ir::system::{MemoryPort, Role, ValuePort};
use olympus_ir::yaml::{self, scalar};
use olympus_ir::{Diagnostics, Source};
use olympus_schema::{Context, KernelEntry, all};

use super::copies::Copies;
use super::memory_ports::ArrayPorts;
use super::pointers::{self, Target};
use super::stream_ports::Side;
use super::{mapped, ports, sources};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// `address_bits` is known where the address is no wider than the array needs.
    Memory {
        address_bits: Option<u32>,
    },
    Value,
    /// A value with a handshake, which may be a sequence of them.
    Handshake {
        /// It has the pins for a sequence: both, or the valid of an output.
        can_repeat: bool,
        has_both: bool,
    },
    Stream {
        has_last: bool,
    },
    /// An input that can hold an address on the core's own bus, or a plain number.
    MaybePointer,
    /// An AXI master that takes no pointer.
    Master,
    /// An array among the registers of `s_axilite`.
    InSlave {
        height: u64,
    },
}

/// One memory, value or stream. Each part of a partitioned array is one.
#[derive(Clone, Debug)]
pub struct CoreArgument {
    pub name: String,
    pub access: Access,
    /// `In`, `Out` or `Inout`, by the pins that are in use.
    pub role: Role,
    pub width: u32,
    /// The ports that share `width` among them: more than one for a stream of arrays.
    pub ports: u32,
    /// Where a pointer leads, if the Verilog shows that.
    pub target: Option<Target>,
}

#[derive(Debug)]
pub struct Survey {
    /// In the order of the ports.
    pub arguments: Vec<CoreArgument>,
    pub reset_is_unknown: bool,
    /// What `build` will refuse the core's files for, such as a missing ROM.
    pub messages: Diagnostics,
}

/// `sources` are patterns, relative to the working folder.
pub fn survey(top: &str, sources: &[String]) -> Result<Survey, Diagnostics> {
    let patterns: Vec<String> = sources.iter().map(|pattern| scalar(pattern)).collect();
    let text = format!("name: k\ntop: {}\nsources: [{}]\n", scalar(top), patterns.join(", "));
    let source = Source::new("<import>", &text);
    let mut kernel: KernelEntry = yaml::parse(&source)?;
    let cx = Context::new(source, Path::new(""));
    let found = arguments(&cx, &mut kernel);
    let messages = cx.into_messages();
    match found {
        Some((arguments, reset_is_unknown)) => Ok(Survey { arguments, reset_is_unknown, messages }),
        None => Err(messages),
    }
}

fn arguments(cx: &Context, kernel: &mut KernelEntry) -> Option<(Vec<CoreArgument>, bool)> {
    let top = kernel.top.clone()?;
    let (mut outline, _) = sources::read(cx, kernel, &top, &mut Copies::default())?;
    let is_bambu = outline.ports.iter().any(|port| port.name == "start_port");
    let reset_is_unknown = is_bambu && outline.reset_is_low.is_none();
    outline.reset_is_low.get_or_insert(true);
    let core = ports::sort(cx, kernel, &outline, &cx.span(&top))?;

    let memories = all(core.memories.iter().map(|(&name, interfaces)| {
        let memory = cx.recover(ArrayPorts::new(interfaces, 0))?;
        let any = |test: fn(&MemoryPort) -> bool| memory.ports.iter().any(test);
        let role = match (any(|port| port.access().reads()), any(|port| port.access().writes())) {
            (true, true) => Role::Inout,
            (false, true) => Role::Out,
            (_, false) => Role::In,
        };
        let access = Access::Memory { address_bits: memory.fitted_address.map(|port| port.width) };
        Some((memory.span, argument(name, access, role, memory.width)))
    }))?;
    let masters = &core.buses.masters;
    let inputs: Vec<&str> = core.values.iter().map(|value| value.name.as_str()).collect();
    let buses: Vec<&str> = masters.iter().map(|(bus, _)| bus.name.as_str()).collect();
    let design = outline.design.as_ref().filter(|_| !buses.is_empty());
    let targets =
        design.map(|own| pointers::trace(own, &top.value, &inputs, &buses)).unwrap_or_default();
    let values = core.values.iter().map(|value| {
        let spans_a_bus = masters.iter().any(|(bus, _)| value.width >= bus.address_bits);
        let may_point = spans_a_bus && mapped::is_pointer(value, masters);
        let pins = value.input.as_ref().or(value.output.as_ref()).and_then(ValuePort::pins);
        let access = match pins.filter(|_| value.has_handshake() && value.role() != Role::Inout) {
            _ if may_point => Access::MaybePointer,
            Some(pins) => {
                let is_paced = pins.acknowledge.is_some() || value.role() == Role::Out;
                Access::Handshake {
                    can_repeat: pins.valid.is_some() && is_paced,
                    has_both: pins.has_full_handshake(),
                }
            }
            None => Access::Value,
        };
        let target = targets.get(&value.name).filter(|_| may_point).cloned();
        (
            &value.span,
            CoreArgument { target, ..argument(&value.name, access, value.role(), value.width) },
        )
    });
    let has_pointers = values.clone().any(|(_, value)| value.access == Access::MaybePointer);
    // With `offset=off`, a master leads to one array at address 0.
    let bare_masters = masters.iter().filter(|_| !has_pointers).filter_map(|(bus, span)| {
        let name = bus.name.strip_prefix("m_axi_")?;
        Some((span, argument(name, Access::Master, Role::Inout, bus.data_bits)))
    });
    let regions = core.buses.memories.iter().map(|(_, region)| {
        let access = Access::InSlave { height: region.height };
        (&region.span, argument(&region.name, access, Role::Inout, region.width))
    });
    let streams = core.streams.iter().map(|(&name, stream)| {
        let role = if stream.is_input() { Role::In } else { Role::Out };
        let access = Access::Stream { has_last: stream.sides.contains_key(&Side::Last) };
        let ports = 1 + stream.lanes.len() as u32;
        (&stream.data.span, CoreArgument { ports, ..argument(name, access, role, stream.width()) })
    });
    let memories = memories.iter().map(|(span, memory)| (span, memory.clone()));
    let mut placed: Vec<_> =
        memories.chain(values).chain(streams).chain(bare_masters).chain(regions).collect();
    placed.sort_by_key(|(span, _)| (&span.source.name, span.bytes.start));
    Some((placed.into_iter().map(|(_, argument)| argument).collect(), reset_is_unknown))
}

fn argument(name: &str, access: Access, role: Role, width: u32) -> CoreArgument {
    CoreArgument { name: name.to_owned(), access, role, width, ports: 1, target: None }
}
