//! Executes a program symbolically, which leaves the dataflow graph of what it does with an item.
//!
//! Calls are inlined and loops of fixed length unrolled. Both sides of a branch are executed, each
//! under its condition (`path`). The body of a loop over a stream is executed once, with the
//! variables that it changes turned into state (`state`).
//!
//! Much is known only afterwards: the type of a literal, which variables a loop changes, how an
//! array is indexed. So each pass records what it has [`Learned`], and another follows until one has
//! learned nothing new. Only that last pass counts, and only its errors.

mod access;
mod branches;
mod calls;
mod casts;
mod choice;
mod comparisons;
mod declarations;
mod expressions;
mod generics;
mod intrinsics;
mod kernels;
mod layout;
mod learned;
mod lists;
mod loops;
mod memory;
mod methods;
mod names;
mod operators;
mod outputs;
mod path;
mod patterns;
mod phases;
mod places;
mod resolve;
mod scope;
mod signature;
mod state;
mod streams;
mod turns;
mod types;
mod value;

use std::collections::BTreeMap;
use std::sync::Arc;

use olympus_dataflow::{Net, Stage};
use olympus_ir::{Diagnostic, Source, Span};
use quote::ToTokens;
use rustc_hash::FxHashMap;

use self::learned::{Learned, Site};
pub use self::phases::Domain;
pub use self::streams::{Link, Terminal};
use self::{scope::Scope, scope::Variable, value::Value};
use crate::items::Items;
use crate::syntax::{outside, span_of};
use crate::{Call, Callee};

const MOST_PASSES: usize = 40;
/// In one pass: expressions that are executed, and nodes of the graph.
const MOST_STEPS: u64 = 1_000_000;
const MOST_NODES: usize = 200_000;

type Lowering<T> = Result<T, Diagnostic>;
/// A node of the syntax tree, for its place in the text.
type At<'a> = &'a dyn ToTokens;

/// A program as graphs, before they are narrowed and cut.
pub struct Lowered {
    /// What all domains share. It has no ports or panics.
    pub stage: Stage,
    pub domains: Vec<Domain>,
    pub calls: Vec<Call>,
    pub links: Vec<Link>,
    pub secret_tables: Vec<(String, Span)>,
    /// The function's name.
    pub span: Span,
}

struct Lowerer<'a, 'l> {
    source: &'a Arc<Source>,
    items: &'a Items<'a>,
    prelude: &'a Items<'a>,
    callees: &'a [Callee<'a>],
    learned: &'l mut Learned,
    /// The program's own expression that is being executed.
    at: At<'a>,
    steps: u64,
    calls_deep: usize,
    types_deep: usize,
    /// Real literals of no known type yet, which Rust would take for `f64`.
    open_reals: Vec<(types::Ty, At<'a>)>,

    scope: Scope<'a>,
    variables: Vec<Variable<'a>>,
    /// The newest variable that each site has declared.
    declared: FxHashMap<Site, usize>,
    constants: FxHashMap<usize, Value<'a>>,
    path: path::Path,

    stage: Stage,
    time: phases::Time,
    state: state::Held<'a>,
    roms: BTreeMap<Vec<u128>, usize>,
    lists: Vec<lists::List<'a>>,
    streams: streams::Streams<'a>,
    calls: Vec<Call>,
}

pub fn program<'a>(
    source: &'a Arc<Source>,
    items: &'a Items<'a>,
    prelude: &'a Items<'a>,
    callees: &'a [Callee<'a>],
) -> Lowering<Lowered> {
    let (entry, mut learned) = (signature::entry(source, items)?, Learned::default());
    let (mut passes, mut work) = (0, 0);
    loop {
        learned.is_new = false;
        let mut lowerer = Lowerer {
            source,
            items,
            prelude,
            callees,
            learned: &mut learned,
            at: &entry.sig.ident,
            steps: 0,
            calls_deep: 0,
            types_deep: 0,
            open_reals: Vec::new(),
            scope: Scope::default(),
            variables: Vec::new(),
            declared: FxHashMap::default(),
            constants: FxHashMap::default(),
            path: path::Path::default(),
            stage: Stage::default(),
            time: phases::Time::default(),
            state: state::Held::default(),
            roms: BTreeMap::new(),
            lists: Vec::new(),
            streams: streams::Streams::default(),
            calls: Vec::new(),
        };
        let result = lowerer.function(entry);
        (passes, work) = (passes + 1, work + lowerer.steps);
        if !lowerer.learned.is_new {
            return result.map(|()| lowerer.finish(span_of(source, &entry.sig.ident)));
        } else if passes == MOST_PASSES || (result.is_err() && work > 2 * MOST_STEPS) {
            let what = "the types of this program cannot be worked out";
            return Err(result
                .err()
                .unwrap_or(lowerer.refuse(what, "give its variables their types")));
        }
    }
}

impl<'a> Lowerer<'a, '_> {
    fn span(&self) -> Span {
        span_of(self.source, self.at)
    }

    fn refuse(&self, what: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        outside(&self.span(), what, help)
    }

    /// An error that rustc would report too.
    fn invalid(&self, what: impl Into<String>) -> Diagnostic {
        Diagnostic::error("bad-program", what).at(&self.span(), "")
    }

    /// Runs `work` with `node` as the place of its errors, unless that is in the prelude.
    fn located<T>(
        &mut self,
        node: At<'a>,
        work: impl FnOnce(&mut Self) -> Lowering<T>,
    ) -> Lowering<T> {
        let outer = self.at;
        if !self.scope.is_prelude {
            self.at = node;
        }
        let result = work(self)?;
        self.at = outer;
        Ok(result)
    }

    fn spend(&mut self, steps: u64) -> Lowering<()> {
        self.steps += steps;
        if self.steps <= MOST_STEPS && self.stage.flow.size() <= MOST_NODES {
            return Ok(());
        }
        let message = "the program is too large once its loops are unrolled";
        let help = "shorten its inner loops, or move that work to a kernel that it calls";
        Err(Diagnostic::error("too-many", message).at(&self.span(), "").help(help))
    }

    fn constant(&mut self, value: u128) -> Net {
        self.stage.flow.constant(value)
    }

    fn finish(mut self, span: Span) -> Lowered {
        self.write_state();
        self.stage.roms = self.roms.into_iter().map(|(words, number)| (number, words)).collect();
        Lowered {
            stage: self.stage,
            domains: self.time.domains,
            calls: self.calls,
            links: self.streams.links,
            secret_tables: self.streams.secret_tables,
            span,
        }
    }
}
