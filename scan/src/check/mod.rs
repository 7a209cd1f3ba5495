//! Whether a patch leaves what the code that it skips would leave.
//!
//! A match shows that the pattern's stores occur in a function. It does not show that nothing else
//! counts, such as a starting value, a border, or the moment at which a result is stored. So both
//! are run, and whatever cannot be run, or was not reached by any run, is a difference too.

mod build;
mod patch;
mod search;
mod trial;

use std::ops::Range;

pub use self::build::{check_build, check_threads};
pub use self::patch::Patch;
pub use self::trial::{Finding, Trial, declare_parameters};
use crate::interface::{Differences, Inner, Interface, Region};
use crate::interpreter::{Coverage, Draw, Machine, Stop};
use crate::pattern::{Form, Kernel};
use crate::syntax::{FunctionId, Program, is_read_after};

/// The largest real of each trial in turn, or 0 for small whole numbers, which make ties.
const SCALES: [f64; 16] =
    [1.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1e3, 1e-3, 1e8, 1e-9, 1e6, 1e17];
/// Of a loop in which some test has not yet gone both ways.
const MOST_TRIALS: usize = 96;
const MOST_ATTEMPTS: u64 = 256;
/// After so many attempts that miss the loop, the branches that lead to it are taken regardless.
const PATIENCE: u64 = 24;
/// The expressions of one trial.
const BUDGET: usize = 200_000;

/// What is checked.
#[derive(Clone)]
pub struct Subject<'s> {
    pub program: &'s Program,
    pub function: FunctionId,
    pub kernel: &'s Kernel,
    pub form: &'s Form,
    /// The loop, in the preprocessed text. `None` is the whole function.
    pub bytes: Option<Range<usize>>,
}

enum Verdict {
    Agrees,
    /// With data of an ordinary size.
    Differs(String),
    UsedAfter(String),
    Doubtful(String),
    /// A doubt that smaller numbers in the code may lift.
    OutOfReach(&'static str),
}

/// Keeps the order of large numbers, roughly, and the distance between near ones.
pub fn shrunk(number: f64) -> f64 {
    let round = (number.abs() / 8.0).round() * 8.0;
    if round < 32.0 {
        return number;
    }
    ((2.0 * round.log2()).round() + number.abs() - round).copysign(number)
}

/// `small` gives the interface that the function would have if its numbers were [`shrunk`].
pub fn check_results(
    subject: &Subject,
    interface: &Interface,
    small: impl FnOnce() -> Option<Interface>,
    differences: &mut Differences,
) {
    let mut verdict = judge(subject, interface, false, differences);
    if let Verdict::OutOfReach(_) = verdict
        && let Some(interface) = small()
    {
        verdict = match judge(subject, &interface, true, differences) {
            Verdict::Differs(how) => {
                Verdict::Differs(how + ", with any large constants made small")
            }
            other => other,
        };
    }
    match verdict {
        Verdict::Agrees => {}
        Verdict::UsedAfter(name) => differences.refuse(format!("`{name}` is used after the loop")),
        // A difference that is listed may be the cause.
        Verdict::Differs(how)
            if differences.to_confirm.is_empty()
                || matches!(interface.region, Region::Search(_)) =>
        {
            differences.refuse(how)
        }
        Verdict::Differs(why) | Verdict::Doubtful(why) => differences.confirm(why),
        Verdict::OutOfReach(why) => differences.confirm(why),
    }
}

/// For the trial after `done` others. `spare` is added to the sizes.
fn draw(seed: u64, done: usize, spare: i64) -> Draw {
    let scale = SCALES[done % SCALES.len()];
    let (least, most) = match (done < SCALES.len(), done % 4) {
        (_, 1) if done % 8 == 5 => (-2, 4),
        (true, 0) => (2, 4),
        (true, 3) => (1, 7),
        (true, _) => (1, 4),
        (false, 0 | 1) => (0, 4),
        (false, _) => (1, done as i64 / 2),
    };
    Draw {
        seed,
        sizes: (least, most + spare),
        scale: if scale == 0.0 { 1.0 } else { scale },
        is_coarse: scale == 0.0,
        has_negative_scalars: done % SCALES.len() == 6,
    }
}

fn judge(
    subject: &Subject,
    interface: &Interface,
    is_shrunk: bool,
    differences: &mut Differences,
) -> Verdict {
    let not_understood = |what: &str| {
        Verdict::Doubtful(format!(
            "its results cannot be checked, as `scan` does not understand {what}"
        ))
    };
    let (file, function) = &subject.program.functions[subject.function];
    let Some(patch) = Patch::new(subject, interface).filter(|_| !function.has_syntax_error) else {
        return not_understood("some of its syntax");
    };
    let (mut coverage, mut written) = (Coverage::default(), Vec::new());
    let (mut done, mut spare, mut spent, mut narrowest) = (0, 0, 0, None);
    let mut wanted = SCALES.len();
    for seed in 0..MOST_ATTEMPTS {
        // A way that is seldom taken must be taken often enough to show what it does.
        if done == SCALES.len() && !coverage.is_complete() && differences.to_confirm.is_empty() {
            wanted = match coverage.is_sufficient() {
                true => 2 * SCALES.len(),
                false if is_shrunk => MOST_TRIALS,
                false => done,
            };
        }
        let allowed = match done {
            0 => BUDGET,
            _ if done < SCALES.len() => 24 * BUDGET,
            _ => 8 * BUDGET,
        };
        if done >= wanted || coverage.has_open_exit || spent > allowed {
            break;
        }
        let draw = draw(seed, done, spare);
        let mut machine = Machine::new(subject.program, *file, draw, BUDGET);
        if is_shrunk {
            machine.resized = shrunk;
        }
        let is_forced = seed >= PATIENCE && (done as u64) < seed / PATIENCE * 8;
        let mut trial = Trial::new(&patch, subject.bytes.as_ref(), is_forced);
        let stop = trial.run(&mut machine, function);
        spent += BUDGET - machine.budget;
        match (trial.finding, stop) {
            (Finding::Difference(how), _) if draw.scale == 1.0 => return Verdict::Differs(how),
            (Finding::Difference(how), _) => {
                return Verdict::Doubtful(format!("{how}, for data of about {:e}", draw.scale));
            }
            (_, Err(Stop::Unknown(what))) => return not_understood(&what),
            (Finding::Agreement, _) => (done, spare) = (done + 1, (spare - 1).max(0)),
            (_, Err(Stop::TooLong)) => spare /= 2,
            (Finding::Nothing, _) => spare = (spare + 2).min(40),
        }
        coverage.absorb(trial.coverage);
        for name in trial.tables {
            differences.confirm(format!("it also writes `{name}`, which the kernel does not"));
        }
        written.extend(trial.variables.into_iter().map(str::to_owned));
        narrowest = narrowest.or(machine.narrowest);
    }
    written.sort();
    written.dedup();
    let skipped = match &interface.region {
        Region::Search(crate::interface::Search { inner: Inner::Loop { read, .. }, .. }) => {
            Some(read)
        }
        _ => subject.bytes.as_ref(),
    };
    let is_used = |name: &String| skipped.is_some_and(|bytes| is_read_after(function, bytes, name));
    if let Some(name) = written.into_iter().find(is_used) {
        Verdict::UsedAfter(name)
    } else if done < SCALES.len() && !coverage.has_open_exit {
        Verdict::OutOfReach("its results cannot be checked, as no small trial gets through it")
    } else {
        match doubt(&coverage, narrowest) {
            Some(why) if why == ONE_WAY => Verdict::OutOfReach(ONE_WAY),
            Some(why) => Verdict::Doubtful(why),
            None => Verdict::Agrees,
        }
    }
}

const ONE_WAY: &str = "it has a test that went the same way in every trial";

/// Why trials that all agreed may not speak for other data.
pub fn doubt(coverage: &Coverage, narrowest: Option<u8>) -> Option<String> {
    if coverage.has_open_exit {
        Some("it may leave a loop early, which the kernel does not".into())
    } else if let Some(bits) = narrowest {
        Some(format!("it cuts a whole number to {bits} bits, which the patch does not"))
    } else {
        (!coverage.is_sufficient()).then(|| ONE_WAY.into())
    }
}
