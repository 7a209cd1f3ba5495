//! How the program's data reaches a kernel's adapter, and what keeps it from doing so.

mod copies;
mod effects;
mod loops;
mod search;
mod signature;

use std::collections::BTreeMap;
use std::ops::Range;

pub use self::loops::of_embedding;
pub use self::search::{Inner, NEXT, Search, of_search};
pub use self::signature::{matches_pattern, of_call, of_function, wrapped};
use crate::flow::real_number;
use crate::pattern::{Argument, Form};

/// The variables that count along an array's dimensions, outermost first.
pub fn index_name(dimension: usize) -> String {
    format!("ol_i{dimension}")
}

/// The variable that holds an argument of the adapter.
pub fn variable_name(argument: &str) -> String {
    format!("ol_{argument}")
}

pub const RESULT: &str = "ol_result";

/// Between a match and its pattern.
#[derive(Clone, Debug, Default)]
pub struct Differences {
    /// Casts and dropped optional arguments, which need no consent.
    pub adapted: Vec<String>,
    /// The match is offloaded only if the user accepts these.
    pub to_confirm: Vec<String>,
    /// The match cannot be offloaded.
    pub obstacles: Vec<String>,
}

fn add_once(list: &mut Vec<String>, text: String) {
    if !list.contains(&text) {
        list.push(text);
    }
}

impl Differences {
    pub(crate) fn adapt(&mut self, text: impl Into<String>) {
        add_once(&mut self.adapted, text.into());
    }

    pub(crate) fn confirm(&mut self, text: impl Into<String>) {
        add_once(&mut self.to_confirm, text.into());
    }

    pub(crate) fn refuse(&mut self, text: impl Into<String>) {
        add_once(&mut self.obstacles, text.into());
    }
}

/// What is skipped when the kernel has done the work, by its offsets in the file.
#[derive(Clone, Debug, PartialEq)]
pub enum Region {
    Statement(Range<usize>),
    /// A function's body, and the statement that leaves it.
    Body(Range<usize>, String),
    /// A call whose value is used.
    Call(Range<usize>),
    /// A call that a macro of `calls.h` makes or not. `opening` is from its name to its bracket.
    Wrapped {
        opening: Range<usize>,
        wrapper: String,
    },
    Search(Search),
}

impl Region {
    pub fn bytes(&self) -> &Range<usize> {
        match self {
            Self::Statement(bytes) | Self::Body(bytes, _) | Self::Call(bytes) => bytes,
            Self::Wrapped { opening, .. } => opening,
            Self::Search(search) => &search.around,
        }
    }
}

/// One argument of the adapter, in C. An output that the program lacks has no source and no sink.
#[derive(Clone, Debug)]
pub struct Passed {
    pub argument: Argument,
    /// A scalar's value, or an input's element at the indices.
    pub source: Option<String>,
    pub sink: Option<Sink>,
}

/// How an output's element is taken back.
#[derive(Clone, Debug, PartialEq)]
pub struct Sink {
    pub target: String,
    pub value: String,
    /// The places of other arrays that `value` reads.
    pub reads: Vec<String>,
}

impl Sink {
    pub fn assignment(&self) -> String {
        format!("{} = {}", self.target, self.value)
    }
}

/// Numbers that have no name at the region, with the name that they are given.
#[derive(Clone, Debug)]
pub struct NamedTable {
    pub name: String,
    pub numbers: Vec<f64>,
}

impl NamedTable {
    pub fn declaration(&self) -> String {
        let numbers: Vec<_> = self.numbers.iter().map(|number| real_number(*number)).collect();
        format!("static const double {}[] = {{{}}};", self.name, numbers.join(", "))
    }
}

/// The value of `place`, which the running program checks to be none of the outputs.
pub fn watched(place: &str) -> String {
    format!("OFFLOAD_READ({place})")
}

pub fn unwatched(source: &str) -> &str {
    source.strip_prefix("OFFLOAD_READ(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(source)
}

#[derive(Clone, Debug)]
pub struct Interface {
    pub adapter: String,
    pub region: Region,
    /// In C: what must hold for it to do what the region does.
    pub conditions: Vec<String>,
    pub passed: Vec<Passed>,
    pub result: Option<String>,
    pub tables: Vec<NamedTable>,
    /// The scalars whose values are known before the program runs.
    pub sizes: BTreeMap<String, u64>,
}

impl Interface {
    pub fn new(form: &Form, region: Region, passed: Vec<Passed>) -> Self {
        let (adapter, result) = (form.name.clone(), form.result.clone());
        Self {
            adapter,
            region,
            conditions: Vec::new(),
            passed,
            result,
            tables: Vec::new(),
            sizes: BTreeMap::new(),
        }
    }

    /// The scalars that are whole numbers.
    pub fn size_arguments(&self) -> impl Iterator<Item = &Argument> {
        let all = self.passed.iter().map(|passed| &passed.argument);
        all.filter(|argument| argument.is_size())
    }
}

/// An element of an argument, in the flat buffer that the adapter gets.
pub fn buffer_element(argument: &Argument) -> String {
    format!("{}[{}]", variable_name(&argument.name), buffer_index(argument))
}

pub fn buffer_index(argument: &Argument) -> String {
    let inner = argument.extents.iter().enumerate().skip(1);
    inner.fold(index_name(0), |outer, (dimension, extent)| {
        let outer = if dimension > 1 { format!("({outer})") } else { outer };
        format!("{outer} * {} + {}", extent_text(extent), index_name(dimension))
    })
}

/// An extent of the pattern, in terms of the variables that hold the scalars.
pub fn extent_text(extent: &str) -> String {
    let words = crate::syntax::tokens(extent);
    let rename = |token: &crate::syntax::Token| match token.kind {
        crate::syntax::TokenKind::Word => variable_name(token.text),
        _ => token.text.to_owned(),
    };
    let text: String = words.iter().map(rename).collect();
    if words.len() > 1 { format!("({text})") } else { text }
}
