//! Checks the compatibility graph against the accesses of the core and the DMA.
//!
//! It works on arrays, not on banks, so it finds a false edge whether or not the plan made use of
//! it. What it finds are suspects, since a needless read looks like a false edge:
//!
//! - across a type-a edge, a read of a word of this job if the neighbour was written since, in the
//!   cycle of the word's write and that of the read included;
//! - across a type-b edge, two reads or two writes in one cycle.
//!
//! Poisoning the suspect accesses in a second run shows whether they matter.

use std::collections::BTreeMap;

use olympus_ir::Diagnostic;
use olympus_ir::diagnostic::Severity;
use olympus_ir::memory::Compatibility;
use olympus_ir::system::CoreSpec;

use super::observer::{WriteTimes, pairs};
use super::{Access, AccessKind, Moment, Observer};

/// Two places in `Interface::arrays`, the lower first.
pub type Edge = (usize, usize);

/// The first sign that an edge is false.
#[derive(Clone, Copy, Debug)]
pub struct Suspect {
    at: Moment,
    access: Access,
    other: usize,
    /// When `other` was written, across a type-a edge.
    overwritten: Option<Moment>,
}

#[derive(Debug)]
pub struct SharingChecker<'a> {
    kernel: &'a CoreSpec,
    /// For each array, those across its type-a edges.
    overlays: Vec<Vec<usize>>,
    times: WriteTimes,
    /// For each array, the step and the moment of its last write.
    last_write: Vec<Option<(u64, Moment)>>,
    /// The edges whose suspect accesses are poisoned.
    poisoned: Vec<Edge>,
    /// Whether a read of a word that the job has not written contends for a port.
    counts_undefined_reads: bool,
    pub suspects: BTreeMap<Edge, Suspect>,
}

impl<'a> SharingChecker<'a> {
    pub fn new(kernel: &'a CoreSpec) -> Self {
        let count = kernel.arrays.len();
        let overlays_of = |array| {
            let overlays = |&other: &usize| {
                kernel.compatibility.between(array, other) == Some(Compatibility::Words)
            };
            (0..count).filter(overlays).collect()
        };
        Self {
            kernel,
            overlays: (0..count).map(overlays_of).collect(),
            times: WriteTimes::new(kernel.arrays.iter().map(|array| array.height)),
            last_write: vec![None; count],
            poisoned: Vec::new(),
            counts_undefined_reads: false,
            suspects: BTreeMap::new(),
        }
    }

    pub fn poisoning(kernel: &'a CoreSpec, edges: &[Edge]) -> Self {
        Self { poisoned: edges.to_vec(), ..Self::new(kernel) }
    }

    pub fn counting_undefined_reads(kernel: &'a CoreSpec) -> Self {
        Self { counts_undefined_reads: true, ..Self::new(kernel) }
    }

    fn check_words(&mut self, at: Moment, read: &mut Access) {
        let Some(written) = self.times.written(read) else { return };
        for place in 0..self.overlays[read.array].len() {
            let other = self.overlays[read.array][place];
            if let Some((_, moment)) = self.last_write[other].filter(|&(step, _)| step >= written) {
                read.poisoned |=
                    self.suspect(Suspect { at, access: *read, other, overwritten: Some(moment) });
            }
        }
    }

    fn check_ports(&mut self, at: Moment, accesses: &mut [Access]) {
        for (first, second) in pairs(accesses) {
            let (a, b) = (accesses[first], accesses[second]);
            let contend = a.kind == b.kind
                && self.kernel.compatibility.between(a.array, b.array)
                    == Some(Compatibility::Ports)
                && self.needs_port(&a)
                && self.needs_port(&b);
            if contend && self.suspect(Suspect { at, access: a, other: b.array, overwritten: None })
            {
                accesses[first].poisoned = true;
                accesses[second].poisoned = true;
            }
        }
    }

    fn needs_port(&self, access: &Access) -> bool {
        access.kind == AccessKind::Write
            || self.times.written(access).is_some()
            || (self.counts_undefined_reads && self.times.is_in_range(access))
    }

    /// Records `suspect`, and returns whether it is to be poisoned.
    fn suspect(&mut self, suspect: Suspect) -> bool {
        let (a, b) = (suspect.access.array, suspect.other);
        let edge = (a.min(b), a.max(b));
        self.suspects.entry(edge).or_insert(suspect);
        self.poisoned.contains(&edge)
    }
}

impl Observer for SharingChecker<'_> {
    fn observe(&mut self, at: Moment, accesses: &mut [Access]) {
        self.times.advance(at);
        for write in accesses.iter().filter(|access| access.kind == AccessKind::Write) {
            self.last_write[write.array] = Some((self.times.now, at));
        }
        for read in accesses.iter_mut().filter(|access| access.kind == AccessKind::Read) {
            self.check_words(at, read);
        }
        self.check_ports(at, accesses);
        self.times.record(accesses);
    }
}

impl Suspect {
    /// A failure, for a suspect that changes the outputs, or a warning, for one that does not.
    pub fn report(&self, kernel: &CoreSpec, severity: Severity) -> Diagnostic {
        let (array, other) = (&kernel.arrays[self.access.array], &kernel.arrays[self.other]);
        let (a, b, at, word) = (&array.name, &other.name, self.at, self.access.address);
        let (kind, event, labels) = match (self.overwritten, self.access.kind) {
            (Some(moment), _) => (
                "a",
                format!("word {word} of `{a}` is read {at}, but `{b}` was written {moment}"),
                ["still live", "may overwrite it"],
            ),
            (None, kind) => {
                let verb = if kind == AccessKind::Read { "read" } else { "written" };
                ("b", format!("both are {verb} {at}"), ["needs a port", "may have the same port"])
            }
        };
        let edge = format!("the type-{kind} edge between `{a}` and `{b}`");
        let diagnostic = if severity == Severity::Error {
            Diagnostic::error("false-edge", format!("{edge} is false: {event}"))
                .help("remove the edge, or put both arrays in one of the `stages`")
        } else {
            Diagnostic::warning("doubtful-edge", format!("{edge} may be false: {event}")).help(
                "garbling those accesses changed no output, so they look needless; if other data \
                 can make them matter, remove the edge",
            )
        };
        diagnostic.at(&array.span, labels[0]).at(&other.span, labels[1])
    }
}
