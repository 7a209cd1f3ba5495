//! The pins of `ap_fifo` and AXI4-Stream ports, in one form.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use olympus_ir::Diagnostic;
use olympus_schema::{Context, all, limits};
use olympus_verilog::{Direction, Port};

use crate::interface::{Interface, Protocol};

/// A side channel. Those that an element carries lie above its data in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Keep,
    Strb,
    Last,
    User,
    Id,
    Dest,
}

impl Side {
    pub const ALL: [Self; 6] =
        [Self::Keep, Self::Strb, Self::Last, Self::User, Self::Id, Self::Dest];

    pub fn key(self) -> &'static str {
        ["keep", "strb", "last", "user", "id", "dest"][self as usize]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "T{}", self.key().to_uppercase())
    }
}

pub struct StreamPorts<'p> {
    pub data: &'p Port,
    /// The data of the further lanes of an array, each of which has a port of its own.
    pub lanes: Vec<&'p Port>,
    pub valid: &'p Port,
    /// Only a sequence on an `ap_vld` output has none.
    pub ready: Option<&'p Port>,
    pub is_axi: bool,
    pub sides: BTreeMap<Side, &'p Port>,
    /// The valid and ready pins of side channels that have FIFOs of their own.
    pub handshakes: Vec<&'p Port>,
    /// The `_num_data_valid` and the `_fifo_cap` pins of its FIFOs.
    pub levels: Vec<&'p Port>,
    pub capacities: Vec<&'p Port>,
}

impl<'p> StreamPorts<'p> {
    /// A port with nothing but data and a handshake.
    pub fn plain(data: &'p Port, valid: &'p Port, ready: Option<&'p Port>) -> Self {
        let (sides, handshakes) = (BTreeMap::new(), Vec::new());
        let (levels, capacities) = (Vec::new(), Vec::new());
        Self {
            data,
            lanes: Vec::new(),
            valid,
            ready,
            is_axi: false,
            sides,
            handshakes,
            levels,
            capacities,
        }
    }

    pub fn width(&self) -> u32 {
        self.data.width * (1 + self.lanes.len() as u32)
    }

    /// Takes over the pins of a FIFO that moves with this one, and returns its data.
    fn absorb(&mut self, field: Self) -> &'p Port {
        self.handshakes.extend([field.valid].into_iter().chain(field.ready));
        self.levels.extend(field.levels);
        self.capacities.extend(field.capacities);
        field.data
    }

    pub fn is_input(&self) -> bool {
        self.valid.direction == Direction::Input
    }

    fn new(cx: &Context, interface: &Interface<'p>) -> Option<Self> {
        let suffixes = match interface.protocol {
            Protocol::AxiStream => ["_TDATA", "_TVALID", "_TREADY"],
            _ if interface.first().direction == Direction::Input => ["_dout", "_empty_n", "_read"],
            _ => ["_din", "_write", "_full_n"],
        };
        let refuse = |port: &Port, problem: String| {
            let message = format!("the stream `{}` {problem}", interface.name);
            let help = "a stream has data, and a 1-bit handshake in each direction, so that either side can wait";
            cx.fail(Diagnostic::error("bad-stream", message).at(&port.span, "").help(help))
        };
        let [data, valid, ready] = suffixes.map(|suffix| interface.signal(suffix).ok_or(suffix));
        let (data, valid, ready) = match data.and_then(|data| Ok((data, valid?, ready?))) {
            Ok(ports) => ports,
            Err(suffix) => return refuse(interface.first(), format!("has no `{suffix}` pin")),
        };
        let sides: BTreeMap<Side, &Port> = (Side::ALL.into_iter())
            .filter_map(|side| Some((side, interface.signal(&format!("_{side}"))?)))
            .collect();
        let mut forward = sides.values().copied().chain([data]);
        let backward = (ready.direction == valid.direction).then_some(ready);
        if let Some(port) = forward.find(|port| port.direction != valid.direction).or(backward) {
            return refuse(port, format!("has `{}` in the wrong direction", port.name));
        }
        let flags = [valid, ready].into_iter().chain(sides.get(&Side::Last).copied());
        if let Some(port) = flags.into_iter().find(|port| port.width != 1) {
            return refuse(port, format!("has {} bits of `{}`", port.width, port.name));
        }
        let [levels, capacities] =
            ["_num_data_valid", "_fifo_cap"].map(|suffix| Vec::from_iter(interface.signal(suffix)));
        let is_axi = interface.protocol == Protocol::AxiStream;
        Some(Self { is_axi, sides, levels, capacities, ..Self::plain(data, valid, Some(ready)) })
    }
}

/// The streams among `interfaces`, by their names.
///
/// Vivado HLS gives each field of an `ap_axiu` its own FIFO, such as `x_V_last_V`. They move together,
/// and make one stream `x`.
pub fn gather<'p>(
    cx: &Context,
    interfaces: &[Interface<'p>],
    listed: &HashSet<&str>,
) -> Option<BTreeMap<&'p str, StreamPorts<'p>>> {
    let each =
        interfaces.iter().map(|interface| Some((interface.name, StreamPorts::new(cx, interface)?)));
    let mut streams: BTreeMap<_, _> = all(each)?.into_iter().collect();
    for whole in interfaces.iter().map(|interface| interface.name) {
        let Some(name) = whole.strip_suffix("_V_data_V").or(whole.strip_suffix("_V_data")) else {
            continue;
        };
        let Some(mut stream) = streams.remove(whole) else { continue };
        for side in Side::ALL {
            if let Some(field) = streams.remove(format!("{name}_V_{}_V", side.key()).as_str()) {
                let data = stream.absorb(field);
                stream.sides.insert(side, data);
            }
        }
        streams.insert(if streams.contains_key(name) { whole } else { name }, stream);
    }
    for interface in interfaces {
        join_lanes(&mut streams, interface.name, listed);
    }
    Some(streams)
}

/// Vivado HLS also gives a port to each element of an array in a struct, as in hls4ml's streams:
/// `x_V_data_0_V`, `x_V_data_1_V` and so on. If `first` is one, they become a stream `x`, unless the
/// user lists them singly.
fn join_lanes<'p>(
    streams: &mut BTreeMap<&'p str, StreamPorts<'p>>,
    first: &'p str,
    listed: &HashSet<&str>,
) -> Option<()> {
    let (name, end) = first.rsplit_once("_V_data_0").filter(|(_, end)| ["", "_V"].contains(end))?;
    let kind = |own: &StreamPorts| (own.data.width, own.is_input(), own.sides.len());
    let (width, is_input, _) = kind(streams.get(first)?);
    let lanes = (0..).map(|lane| format!("{name}_V_data_{lane}{end}"));
    let lanes: Vec<String> = lanes.take_while(|lane| streams.contains_key(lane.as_str())).collect();
    let is_joinable =
        lanes.iter().all(|lane| kind(&streams[lane.as_str()]) == (width, is_input, 0))
            && lanes.len() as u64 * u64::from(width) <= limits::WIDTH_BITS.into()
            && !listed.contains(first)
            && !listed.contains(first.trim_end_matches("_V"))
            && !streams.contains_key(name);
    let mut stream = is_joinable.then(|| streams.remove(first))??;
    for lane in &lanes[1..] {
        let data = stream.absorb(streams.remove(lane.as_str())?);
        stream.lanes.push(data);
    }
    streams.insert(name, stream);
    Some(())
}
