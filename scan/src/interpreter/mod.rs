//! Runs the simplified syntax on numbers, by the rules of C.
//!
//! Memory needs no setting up: whatever is read before it is written holds a drawn value, and an
//! array has whichever elements are asked for. All reals are doubles, so rounding plays no part.
//!
//! Outside the stretch that is being checked, what is not understood yields a drawn value. Inside,
//! it stops the run.

mod arithmetic;
mod brief;
mod calls;
mod complex;
mod coverage;
mod evaluate;
mod mathematics;
mod memory;
mod run;
mod values;

use rustc_hash::FxHashMap;

pub use self::coverage::Coverage;
pub use self::memory::{Cell, Draw, Fill, Key, Memory, Watch};
pub use self::run::Exit;
pub use self::values::{Base, Kind, Place, Pointer, Value, Whole};
use crate::syntax::{Function, Program};

/// Why a run does not go on.
#[derive(Clone, Debug)]
pub enum Stop {
    /// What is not understood.
    Unknown(String),
    TooLong,
    /// The drawn values are none that the program allows.
    Invalid,
}

pub type Outcome<T> = Result<T, Stop>;

pub fn unknown<T>(what: impl Into<String>) -> Outcome<T> {
    Err(Stop::Unknown(what.into()))
}

/// Names with their places, the innermost last.
pub type Scope<'p> = Vec<(&'p str, Place<'p>)>;

pub struct Machine<'p> {
    pub program: &'p Program,
    pub file: usize,
    pub memory: Memory<'p>,
    pub scope: Scope<'p>,
    /// Where the running function leaves its result.
    pub result: Option<Place<'p>>,
    /// The expressions that may still be evaluated.
    pub budget: usize,
    /// What becomes of each whole number that the program writes.
    pub resized: fn(f64) -> f64,
    /// Whether the running code is the patch or a pattern, and not the program's.
    pub is_patch: bool,
    /// Present while the stretch that is being checked runs.
    pub coverage: Option<Coverage>,
    /// The largest finite real that an operator has made.
    pub largest: f64,
    /// The bits of a type to which a whole number of any size was cut.
    pub narrowest: Option<u8>,
    /// The one iteration that runs of the loop at these bytes.
    pub only_iteration: Option<(std::ops::Range<usize>, i64)>,
    /// Whether a test for zero needs no cover, since the patch leaves such data to the program.
    pub ignores_zeros: bool,
    /// By the address of their declaration, or else of their program, and their name.
    statics: FxHashMap<(usize, &'p str), Place<'p>>,
    lambdas: Vec<(&'p Function, usize, Scope<'p>)>,
    depth: usize,
    /// Whether the condition that is being worked out may end a loop or a function.
    is_testing_exit: bool,
    /// Whether it has looked at data or at a threshold.
    is_test_open: bool,
    /// Whether such a test has made the running statements leave.
    leaves_openly: bool,
    /// What `brief` cannot hand on in registers: its last value that is no number, and why it ended.
    aside: Value<'p>,
    stop: Stop,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, file: usize, draw: Draw, budget: usize) -> Self {
        Self {
            program,
            file,
            memory: Memory::new(draw),
            scope: Vec::new(),
            result: None,
            budget,
            resized: |number| number,
            is_patch: false,
            coverage: None,
            largest: 0.0,
            narrowest: None,
            only_iteration: None,
            ignores_zeros: false,
            statics: FxHashMap::default(),
            lambdas: Vec::new(),
            depth: 0,
            is_testing_exit: false,
            is_test_open: false,
            leaves_openly: false,
            aside: Value::Any,
            stop: Stop::Invalid,
        }
    }

    /// Whether `cell` is a global or a static variable.
    pub fn is_lasting(&self, cell: Cell) -> bool {
        self.statics.values().any(|place| place.cell == cell)
    }

    #[inline(always)]
    fn local(&self, name: &str) -> Option<&Place<'p>> {
        // Names are too short to be worth a call of `memcmp`.
        let is_it = |own: &str| own.len() == name.len() && own.bytes().eq(name.bytes());
        self.scope.iter().rfind(|(own, _)| is_it(own)).map(|(_, place)| place)
    }

    fn is_strict(&self) -> bool {
        self.is_patch || self.coverage.is_some()
    }

    /// The value of something that is not understood.
    fn anything(&self, what: impl FnOnce() -> String) -> Outcome<Value<'p>> {
        if self.is_strict() { unknown(what()) } else { Ok(Value::Any) }
    }
}
