//! What the files tell of one argument.

use std::collections::BTreeSet;

use olympus_hls::project::{Flow, Indices};
use olympus_hls::spec::{Access, CoreArgument};
use olympus_ir::{ElementType, Fixed};

/// What is known of one argument of the hardware.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// That of the whole array, for a part.
    pub c_name: Option<String>,
    pub kind: Option<ElementType>,
    /// Those of the C type, where its name spells them out.
    pub bits: Option<u32>,
    pub fixed: Option<Fixed>,
    /// The numbers in each word, if the files tell.
    pub lanes: Option<u32>,
    /// It is the data of each job, although its port holds one value.
    pub is_sample: bool,
    pub flow: Option<Flow>,
    pub depth: Option<u64>,
    pub indices: Vec<Indices>,
    /// It is an `hls::stream`, or as volatile as one.
    pub is_stream: bool,
    /// Each word holds several elements.
    pub is_reshaped: bool,
    pub bundle: Option<String>,
    /// The bits of an element behind a pointer.
    pub pointee_bits: Option<u32>,
    /// Whether it is the address of data on a bus.
    pub is_indirect: Option<bool>,
    /// All that are stated; `None` is one that is no number.
    pub read_latencies: BTreeSet<Option<u64>>,
}

/// A reshaped array that is all in one word has its elements in order, and so they are lanes.
pub fn with_lanes(facts: Facts, argument: &CoreArgument, number_bits: Option<u32>) -> Facts {
    let is_one_word = matches!(argument.access, Access::Value | Access::Handshake { .. });
    let bits =
        number_bits.filter(|&bits| argument.width.is_multiple_of(bits) && argument.width > bits);
    match bits.filter(|_| {
        is_one_word && facts.lanes.is_none() && (facts.is_reshaped || facts.fixed.is_some())
    }) {
        Some(bits) => Facts {
            lanes: Some(argument.width / bits),
            is_reshaped: false,
            depth: None,
            indices: Vec::new(),
            ..facts
        },
        None => Facts { is_reshaped: facts.is_reshaped && facts.lanes.is_none(), ..facts },
    }
}
