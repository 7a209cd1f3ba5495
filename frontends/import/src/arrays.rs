//! The entries of `arrays:` and `scalars:`.

use olympus_hls::mlir::{Channel, ChannelKind};
use olympus_hls::project::Flow;
use olympus_hls::spec::Access;
use olympus_ir::system::Role;

use super::entry::{Entry, list};
use super::evidence::Evidence;
use super::network::SIZE_MODULUS;
use super::parts::{Whole, is_value};

/// What the original Olympus's application says of an array.
#[derive(Clone, Copy)]
pub enum Operand<'a> {
    /// There is no application.
    Unknown,
    /// The kernel does not exchange it with the host.
    None,
    Channel(&'a Channel, Flow),
}

impl Whole<'_> {
    pub fn is_array(&self) -> bool {
        let (first, facts) = &self.parts[0];
        match first.access {
            Access::Value | Access::Handshake { .. } => {
                self.is_partitioned()
                    || !is_value(first, facts)
                    || facts.is_sample
                    || facts.lanes.is_some()
            }
            Access::MaybePointer => facts.is_indirect != Some(false),
            Access::Memory { .. }
            | Access::Stream { .. }
            | Access::Master
            | Access::InSlave { .. } => true,
        }
    }

    pub fn width(&self) -> u32 {
        self.parts[0].0.width
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self.parts[0].0.access, Access::MaybePointer | Access::Master) && self.is_array()
    }

    fn flow(&self) -> Option<Flow> {
        let of_ports = |role| match role {
            Role::Const | Role::In => Flow::Read,
            Role::Out => Flow::Written,
            Role::Inout | Role::Temp => Flow::Both,
        };
        let flows = self.parts.iter().map(|(part, facts)| match part.role {
            _ if self.is_pointer() => facts.flow,
            // A `bram` port has all its pins, whichever it uses.
            Role::Inout => facts.flow.or(Some(Flow::Both)),
            role => Some(of_ports(role)),
        });
        flows.reduce(|a, b| Some(a?.with(b?)))?
    }

    fn set_read_latency(&self, entry: &mut Entry) {
        let read = self.parts.iter().filter(|(part, _)| {
            matches!(part.access, Access::Memory { .. }) && part.role != Role::Out
        });
        let mut stated: Vec<_> = read.flat_map(|(_, facts)| &facts.read_latencies).collect();
        stated.dedup();
        match stated[..] {
            [] | [Some(1)] => {}
            [Some(cycles)] => entry.set("read_latency", cycles),
            _ => {
                entry.mark("read_latency", "the cycles to the data, which the files do not settle")
            }
        }
    }
}

pub fn array(whole: &Whole, evidence: &Evidence, operand: Operand) -> Entry {
    let mut entry = Entry::new(&whole.name);
    let (first, facts) = &whole.parts[0];
    let channel = if let Operand::Channel(channel, _) = operand { Some(channel) } else { None };
    if whole.is_partitioned() {
        whole.describe_partition(evidence, &mut entry);
    } else if let Some(shape) = whole.shape().filter(|shape| shape.len() > 1) {
        entry.set("shape", list(shape));
    } else if let Some(height) = channel.and_then(elements).or(whole.height()) {
        entry.set("height", height);
    } else {
        entry.mark("height", height_hint(first.access));
    }
    match (operand, whole.flow()) {
        (Operand::Channel(_, Flow::Both), _) => entry.set("role", "inout"),
        (Operand::Channel(_, Flow::Written), _) => entry.set("role", "out"),
        (Operand::Channel(_, Flow::Read), _) | (_, Some(Flow::Read)) => entry.set("role", "in"),
        (Operand::None, Some(Flow::Both)) => entry.set("role", "temp"),
        (_, Some(Flow::Written)) => entry.set("role", "out"),
        (_, Some(Flow::Both)) => entry.mark("role", "read and written, so in, out, inout or temp"),
        (_, None) => entry.mark("role", "const, in, out, inout or temp"),
    }
    let network = evidence.network.as_ref();
    let is_stream = matches!(first.access, Access::Stream { .. });
    if let Some(network) = network {
        if is_stream && first.role == Role::Out {
            entry.set("full", true);
        }
        if is_stream && facts.depth.is_some() && !network.has_headers() {
            entry.remark(format!("right if a sample has under {SIZE_MODULUS} numbers"));
        }
        if facts.kind.is_none() {
            entry.remark("for real numbers, add its `type` from firmware/defines.h");
        }
    } else if first.access == (Access::Stream { has_last: true }) {
        entry.remark(match first.role {
            Role::In => "TLAST ends a job; for video, add `packet` with the width of a line",
            _ => "add `full: true` if a job always has `height` elements, or several TLASTs",
        });
    }
    whole.set_read_latency(&mut entry);
    if !whole.is_pointer() {
        whole.set_type(Some(first.width), evidence, &mut entry);
        return entry;
    }
    let bits = facts.pointee_bits.or(channel.map(|channel| channel.bits));
    whole.set_type(bits, evidence, &mut entry);
    match bits {
        Some(bits) => entry.set("width", bits),
        None => entry.mark("width", "the bits of an element"),
    }
    if facts.depth.is_some() && channel.is_none() {
        entry.remark(
            "the height is the `depth` of its pragma; for any size, give a `length` instead",
        );
    }
    if let Some(bundle) = &facts.bundle {
        entry.set("bundle", olympus_ir::yaml::scalar(bundle));
    } else if first.access == Access::MaybePointer
        && facts.is_indirect.is_none()
        && channel.is_none()
    {
        entry.remark("if this is a number and no pointer, remove the entry");
    }
    entry
}

fn elements(channel: &Channel) -> Option<u64> {
    match channel.kind {
        ChannelKind::Small => Some(channel.depth),
        ChannelKind::Complex => Some(channel.depth.div_ceil(channel.bits.div_ceil(8).into())),
        ChannelKind::Stream => None,
    }
}

fn height_hint(access: Access) -> String {
    match access {
        Access::Memory { address_bits: Some(bits @ 2..=32) } => {
            format!("{} to {}", (1_u64 << (bits - 1)) + 1, 1_u64 << bits)
        }
        Access::Memory { address_bits: Some(1) } => "1 or 2".into(),
        Access::Stream { .. } | Access::Handshake { .. } => {
            "the elements of this stream in one job".into()
        }
        Access::MaybePointer | Access::Master => {
            "its elements in one job; for any size, write `length: n` in place of this".into()
        }
        Access::Memory { .. } | Access::Value | Access::InSlave { .. } => {
            "the elements of the array".into()
        }
    }
}

pub fn scalar(whole: &Whole, evidence: &Evidence) -> Entry {
    let mut entry = Entry::new(&whole.name);
    whole.set_type(Some(whole.width()), evidence, &mut entry);
    entry.remark(match whole.parts[0].0.role {
        Role::Out => format!("{} bits out of each job", whole.width()),
        Role::Inout => format!("{} bits into and out of each job", whole.width()),
        _ => format!("{} bits in; `sim` needs `--set`, or a `default` here", whole.width()),
    });
    let (first, facts) = &whole.parts[0];
    if facts.kind.is_none() && !facts.is_reshaped && first.role != Role::In {
        entry.remark("no file tells its `type`, so add it unless it is unsigned");
    }
    if matches!(first.access, Access::Handshake { has_both: true, .. }) && facts.c_name.is_none() {
        entry.remark("if it is several words, list it under `arrays` with their `height`");
    }
    entry
}
