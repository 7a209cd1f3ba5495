//! Which part of a unit holds an array.

use olympus_ir::system::{Array, Interface, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    /// Constants, and temporaries unless the plan moves their memories into the sets.
    Core,
    /// All that belongs to a job. Where calls overlap, only the outputs that are memories.
    Set,
    /// The inputs of overlapping calls, which go back to the loaders at `ap_ready`.
    InputSet,
    /// Outputs of overlapping calls that are single values. So many calls can be live that each core
    /// has a FIFO for them.
    Queue,
    /// No part: a direct array stays in the card's memory.
    Card,
}

impl Holder {
    pub fn of(kernel: &Interface, array: &Array) -> Self {
        match array.role {
            _ if array.is_direct() => Self::Card,
            Role::Const | Role::Temp => Self::Core,
            _ if kernel.overlap.is_none() => Self::Set,
            Role::In => Self::InputSet,
            _ if array.is_all_values() => Self::Queue,
            _ => Self::Set,
        }
    }

    pub fn of_job_scalars(kernel: &Interface) -> Self {
        if kernel.overlap.is_some() { Self::InputSet } else { Self::Set }
    }

    /// A stream is held nowhere, and leads to the core.
    pub fn of_buffer(kernel: &Interface, name: &str) -> Self {
        match kernel.arrays.iter().find(|array| array.name == name) {
            Some(array) => Self::of(kernel, array),
            None if kernel.stream_of(name).is_some() => Self::Core,
            None => Self::of_job_scalars(kernel),
        }
    }

    pub fn arrays(self, kernel: &Interface) -> impl Iterator<Item = &Array> {
        kernel.arrays.iter().filter(move |array| Self::of(kernel, array) == self)
    }

    /// Whether it holds any host buffer.
    pub fn is_used(self, kernel: &Interface) -> bool {
        kernel.host_buffers().iter().any(|buffer| Self::of_buffer(kernel, &buffer.name) == self)
    }
}
