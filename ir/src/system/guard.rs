//! What the hardware watches for around a core, so that no array or job can reach another.
//!
//! A guard that fires ends the run, and the status record has its number.

use super::{
    Array, Bus, CoreSpec, DECODED_BITS, MemoryPort, Role, Space, Stream, Value, ValuePins,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breach {
    /// Through a memory port. A read beyond the array is none, since real cores make needless
    /// ones; it gives zero.
    WriteBeyond,
    /// A read or a write through a pointer.
    AccessBeyond,
    /// An address on a bus that is near none of its arrays.
    NoArray,
    ConstantWritten,
    NotFull,
    /// Of a `full` stream.
    WrongLength,
    /// Different ones, on an `ap_hs` output that is taken as a single value.
    SeveralWords,
    /// An access to an input after `ap_ready`, where calls overlap.
    AfterReady,
    /// An input stream that a call does not read to its end, where calls overlap.
    Unread,
    /// Of a direct array, which is the host's own buffer.
    InputWritten,
    /// One that is neither FIXED nor INCR, or wider than its direct bus.
    BadBurst,
    /// Of a program. The guard's subject says what it did, and where.
    Panic,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Guard {
    /// The name of an array or a stream, or for [`Breach::NoArray`] and [`Breach::BadBurst`] of a bus.
    pub subject: String,
    pub breach: Breach,
}

/// The writers of one part that a guard can follow.
const MOST_WATCHED_WRITERS: usize = 2;

impl Array {
    /// Whether `port` has addresses that lie beyond its part.
    pub fn can_overrun(&self, port: &MemoryPort) -> bool {
        let bits = port.address.width - port.address_shift;
        bits >= u64::BITS || self.layout.height(port.part) < 1 << bits
    }

    /// Whether a guard can tell that every word was written. It cannot follow single bytes.
    pub(super) fn can_be_watched(&self) -> bool {
        let is_simple = |ports: &[MemoryPort]| {
            let mut writers = ports.iter().filter_map(|port| port.write.as_ref());
            (1..=MOST_WATCHED_WRITERS).contains(&writers.clone().count())
                && writers.all(|write| write.enable.width == 1)
        };
        self.mapping.is_none()
            && self.ports.chunk_by(|a, b| a.part == b.part).all(is_simple)
            && self.values.iter().all(|value| value.output.is_some())
    }

    /// Whether this is an output that holds older data wherever a job does not write it.
    pub fn must_be_filled(&self) -> bool {
        self.role == Role::Out && !self.is_zeroed()
    }

    /// Whether this is one `ap_hs` output, which has the pins of a whole sequence.
    pub fn is_handed_over(&self) -> bool {
        let [Value { input: None, output: Some(output), .. }] = &self.values[..] else {
            return false;
        };
        self.height == 1 && output.pins().is_some_and(ValuePins::has_full_handshake)
    }

    fn breaches(&self, buses: &[Bus]) -> impl Iterator<Item = Breach> {
        let mut writers = self.ports.iter().filter(|port| port.write.is_some());
        let is_optional = |value: &Value| value.output.as_ref().is_some_and(|out| out.has_valid());
        let may_skip = !self.ports.is_empty() || self.values.iter().any(is_optional);
        let can_be_written = writers.clone().next().is_some()
            || self.values.iter().any(is_optional)
            || self.buses().iter().any(|&bus| buses[bus].writes());
        let is_constant = self.role == Role::Const;
        let all = [
            (Breach::WriteBeyond, !is_constant && writers.any(|port| self.can_overrun(port))),
            (Breach::AccessBeyond, !self.buses().is_empty()),
            (Breach::ConstantWritten, is_constant && can_be_written),
            (Breach::InputWritten, self.role == Role::In && self.is_direct() && can_be_written),
            (Breach::NotFull, self.must_be_filled() && may_skip),
            (Breach::SeveralWords, !is_constant && self.is_handed_over()),
        ];
        all.into_iter().filter_map(|(breach, is_possible)| is_possible.then_some(breach))
    }

    /// The places in `Core::buses` of the masters that reach the array through a pointer.
    pub fn buses(&self) -> &[usize] {
        match self.mapping.as_ref().map(|mapping| &mapping.space) {
            Some(Space::Pointer { buses, .. }) => buses,
            _ => &[],
        }
    }
}

impl CoreSpec {
    /// The outputs whose jobs are told apart by their length alone, though the core has calls.
    pub fn streams_of_fixed_length(&self) -> impl Iterator<Item = &Stream> {
        let is_fixed = |stream: &&Stream| stream.role == Role::Out && !stream.counted;
        self.streams.iter().filter(is_fixed).filter(|_| !self.core.runs_freely())
    }

    pub fn arrays_on(&self, bus: usize) -> impl Iterator<Item = &Array> {
        self.arrays.iter().filter(move |array| array.buses().contains(&bus))
    }

    /// With 32 bits, an address near `array` may also lie far beyond another array of its buses.
    pub fn other_suspects(&self, array: &Array) -> Option<String> {
        array.mapping.as_ref().filter(|mapping| mapping.base >> DECODED_BITS == 0)?;
        let shares_bus = |other: &&Array| {
            other.name != array.name && other.buses().iter().any(|bus| array.buses().contains(bus))
        };
        let names: Vec<&str> =
            self.arrays.iter().filter(shares_bus).map(|own| &*own.name).collect();
        (!names.is_empty()).then(|| format!("far beyond `{}`", names.join("` or `")))
    }

    /// Those around one copy of the core.
    pub fn guards(&self) -> Vec<Guard> {
        let guard = |subject: &String, breach| Guard { subject: subject.clone(), breach };
        let of_arrays = self.arrays.iter().flat_map(|array| {
            array.breaches(&self.core.buses).map(move |breach| guard(&array.name, breach))
        });
        let of_streams =
            self.streams_of_fixed_length().map(|stream| guard(&stream.name, Breach::WrongLength));
        let of_buses = (self.core.buses.iter().enumerate())
            .filter(|&(place, _)| self.arrays_on(place).next().is_some())
            .map(|(_, bus)| guard(&bus.name, Breach::NoArray));
        let of_direct = self.direct_buses().map(|(_, bus)| guard(&bus.name, Breach::BadBurst));
        let late = self.arrays.iter().filter(|array| self.watches_late_access(array));
        let fed = self.streams.iter().filter(|own| own.role == Role::In && self.overlap.is_some());
        let of_overlap = (late.map(|array| guard(&array.name, Breach::AfterReady)))
            .chain(fed.map(|stream| guard(&stream.name, Breach::Unread)));
        let of_program = self.panics.iter().map(|panic| guard(panic, Breach::Panic));
        let of_ports = of_arrays.chain(of_streams).chain(of_buses).chain(of_direct);
        of_ports.chain(of_overlap).chain(of_program).collect()
    }

    /// The number of each guard, counted from `first`, and what `who` has done if that fires.
    pub fn numbered_guards(&self, first: u32, who: &str) -> Vec<(u32, String)> {
        let guards = self.guards().into_iter();
        (first..).zip(guards.map(|guard| format!("{who} {}", self.deed(&guard)))).collect()
    }

    /// What the core has done if a guard fires.
    pub fn deed(&self, Guard { subject, breach }: &Guard) -> String {
        let array = self.arrays.iter().find(|array| array.name == *subject);
        let height = array.map(|array| array.height);
        let height = height.or(self.stream_of(subject).map(|stream| stream.height)).unwrap_or(0);
        let (key, height) = match self.length_of(subject) {
            Some(length) => ("length", format!("`{}`", length.text)),
            None => ("height", height.to_string()),
        };
        match breach {
            Breach::Panic => subject.clone(),
            Breach::WriteBeyond => format!("wrote beyond `{subject}`, whose height is {height}"),
            Breach::InputWritten => {
                format!("wrote the input `{subject}`, which needs `role: inout` for that")
            }
            Breach::BadBurst => {
                format!("asked `{subject}` for a burst that is neither FIXED nor INCR, or too wide")
            }
            Breach::AccessBeyond => {
                let others = array.and_then(|array| self.other_suspects(array));
                let others = others.map_or(String::new(), |others| format!(", or {others}"));
                format!("read or wrote beyond `{subject}`, whose {key} is {height}{others}")
            }
            Breach::NoArray => {
                let bus = self.core.buses.iter().position(|bus| bus.name == *subject);
                let arrays = bus.into_iter().flat_map(|bus| self.arrays_on(bus));
                let names: Vec<&str> = arrays.map(|array| array.name.as_str()).collect();
                format!("asked `{subject}` for an address far beyond `{}`", names.join("` and `"))
            }
            Breach::ConstantWritten => format!("wrote the constant `{subject}`"),
            Breach::AfterReady => {
                format!("used `{subject}` after `ap_ready`, so its calls must not overlap")
            }
            Breach::Unread => {
                format!("left elements of `{subject}` unread, so its calls must not overlap")
            }
            Breach::NotFull => format!(
                "left a word of `{subject}` unwritten; without `full: true` such words are zero"
            ),
            Breach::SeveralWords => {
                format!("handed over several words on `{subject}`, which needs a `height` for that")
            }
            Breach::WrongLength => {
                format!("did not give `{subject}` the {height} elements that `full: true` promises")
            }
        }
    }
}
