//! Reads whose data an ideal memory defines and a real one does not.

use std::collections::BTreeSet;

use olympus_ir::Diagnostic;
use olympus_ir::system::{CoreSpec, Role};

use super::observer::WriteTimes;
use super::{Access, AccessKind, Moment, Observer};

/// Poisons one array's reads of words that are out of range, or that the job has not written.
#[derive(Debug)]
pub struct UndefinedReads {
    array: usize,
    /// It is the state of a `stateful` core, so its words last from job to job.
    is_kept: bool,
    times: WriteTimes,
    first: Option<(Moment, u64)>,
}

impl UndefinedReads {
    pub fn new(kernel: &CoreSpec, array: usize) -> Self {
        Self {
            array,
            is_kept: is_kept(kernel, array),
            times: WriteTimes::new(kernel.arrays.iter().map(|array| array.height)),
            first: None,
        }
    }

    /// What to say if the poison changed an output.
    pub fn note(&self, kernel: &CoreSpec) -> Option<Diagnostic> {
        let ((at, word), array) = (self.first?, &kernel.arrays[self.array]);
        let (fault, fix) = if word < array.height {
            (
                "before writing it",
                "such a word is zero only in the bare core's first job; have the core \
             write it first, or give the array `role: out` without `full`, which zeroes it for each job",
            )
        } else if array.is_direct() {
            (
                "beyond its end",
                "raise its `length`, or keep the core's addresses in range with `range`",
            )
        } else {
            (
                "beyond its end",
                "raise its `height`, or keep the core's addresses in range with `range`",
            )
        };
        let message = format!(
            "the outputs depend on undefined data: the core reads `{}` {fault}, first word {word} {at}",
            array.name
        );
        let note = Diagnostic::note("undefined-read", message).at(&array.span, "").help(fix);
        Some(match array.role == Role::Temp && word < array.height {
            true => note.help("if it is state that one call leaves for the next, declare the kernel `stateful: true`"),
            false => note,
        })
    }
}

impl Observer for UndefinedReads {
    fn observe(&mut self, at: Moment, accesses: &mut [Access]) {
        self.times.advance(at);
        for access in accesses.iter_mut() {
            let is_read = access.array == self.array && access.kind == AccessKind::Read;
            let is_state = self.is_kept && self.times.is_in_range(access);
            if is_read && !is_state && self.times.written(access).is_none() {
                access.poisoned = true;
                self.first.get_or_insert((at, access.address));
            }
        }
        self.times.record(accesses);
    }
}

fn is_kept(kernel: &CoreSpec, array: usize) -> bool {
    kernel.stateful && kernel.arrays[array].role == Role::Temp
}

/// Notices the arrays in which the core reads a word that the job has not written.
#[derive(Debug)]
pub struct UnwrittenReads {
    times: WriteTimes,
    kept: Vec<bool>,
    pub arrays: BTreeSet<usize>,
}

impl UnwrittenReads {
    pub fn new(kernel: &CoreSpec) -> Self {
        Self {
            times: WriteTimes::new(kernel.arrays.iter().map(|array| array.height)),
            kept: (0..kernel.arrays.len()).map(|array| is_kept(kernel, array)).collect(),
            arrays: BTreeSet::new(),
        }
    }
}

impl Observer for UnwrittenReads {
    fn observe(&mut self, at: Moment, accesses: &mut [Access]) {
        self.times.advance(at);
        for read in accesses.iter().filter(|access| access.kind == AccessKind::Read) {
            let is_defined = self.kept[read.array] || self.times.written(read).is_some();
            if !is_defined && self.times.is_in_range(read) {
                self.arrays.insert(read.array);
            }
        }
        self.times.record(accesses);
    }
}

/// Notices the arrays that are read beyond their ends.
#[derive(Debug)]
pub struct Overreads<'a> {
    kernel: &'a CoreSpec,
    pub arrays: BTreeSet<usize>,
}

impl<'a> Overreads<'a> {
    pub fn new(kernel: &'a CoreSpec) -> Self {
        Self { kernel, arrays: BTreeSet::new() }
    }
}

impl Observer for Overreads<'_> {
    fn observe(&mut self, _: Moment, accesses: &mut [Access]) {
        for access in accesses {
            let array = &self.kernel.arrays[access.array];
            if access.address >= array.height {
                self.arrays.insert(access.array);
            }
        }
    }
}
