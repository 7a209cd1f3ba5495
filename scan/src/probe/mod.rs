//! Functions that do what a form does, however they are written.
//!
//! No two fast Fourier transforms have the same loops, and an unrolled filter has none of a plain
//! one's. So a likely function is run in the interpreter, with its whole numbers set to small values.
//! What it reads and writes shows its arrays and their layout, and its results show the form, with
//! its sign, scale or pivots. The patch that follows from this one run is then tried at other sizes,
//! which shows the sizes that it holds for. It leaves all others to the program's own code.
//!
//! | Step | Makes |
//! |---|---|
//! | `traits` | the functions that are worth running |
//! | `observe` | what one run reads and writes |
//! | `views`, `bind` | the ways in which those cells are a form's arrays |
//! | `case` | the interface for one such way |
//! | `limits` | the sizes for which trials bear it out |

mod bind;
mod case;
mod formula;
mod limits;
mod model;
mod observe;
mod traits;
mod views;

use self::case::{Case, Strides};
use self::limits::Evidence;
use self::observe::{Knob, Observed, Setting, Subject};
pub use self::traits::{Reach, Traits};
use crate::check::doubt;
use crate::interface::{Differences, Interface};
use crate::pattern::{Behaviour, Kernel};
use crate::syntax::{FunctionId, Program};

/// The runs of one function that look for a first case.
const MOST_RUNS: usize = 250;
const USUAL_KNOBS: usize = 4;
const MOST_CASES: usize = 6;
/// What a flag is set to, to see what else the function can do.
const FLAGS: [f64; 4] = [0.0, -1.0, 1.0, 2.0];

pub struct Probed {
    /// One for each setting of the function's flags, with the conditions that say which.
    pub interfaces: Vec<Interface>,
    pub differences: Differences,
    /// Whether it has code that no trial vouches for.
    pub is_doubtful: bool,
}

pub fn probe(program: &Program, id: FunctionId, kernel: &Kernel, reach: &Reach) -> Option<Probed> {
    let behaviour = kernel.settings.behaviour.as_ref()?;
    // A size that is written in the code is too large to run, and is made small.
    let fixed = reach.only_large_number.map(Some);
    let most_read = bind::most_read(kernel, behaviour);
    [None].into_iter().chain(fixed).find_map(|fixed| {
        let subject = Subject::new(program, id, kernel, behaviour, fixed, most_read);
        let mut evidence = Evidence::default();
        let first = first_case(&subject, behaviour, &mut evidence)?;
        let first = widened(&subject, &first, &mut evidence).unwrap_or(first);
        let cases = with_variations(&subject, first, &mut evidence);
        let mut differences = Differences::default();
        cases.iter().for_each(|case| case.explain(&mut differences));
        let doubt = doubt(&evidence.coverage, evidence.narrowest);
        doubt.iter().for_each(|why| differences.confirm(why));
        let interfaces = case::merged(cases.into_iter().map(|case| case.interface).collect());
        Some(Probed { interfaces, differences, is_doubtful: doubt.is_some() })
    })
}

/// Tries the settings of the knobs: first those with the fewest knobs, as of one axis and not several,
/// and of those the ones that differ least from the defaults.
fn first_case(subject: &Subject, behaviour: &Behaviour, evidence: &mut Evidence) -> Option<Case> {
    let values: Vec<f64> = behaviour.values.value.iter().map(|value| f64::from(*value)).collect();
    let (mut open, mut patience) = (vec![((0, 0), Setting::new())], behaviour.patience);
    for _ in 0..MOST_RUNS {
        let next = (0..open.len())
            .min_by_key(|at| open[*at].0)
            .filter(|_| patience > 0 && subject.has_budget())?;
        let (_, given) = open.remove(next);
        let (knobs, observed) = subject.observe(&given, &values);
        if let Some(observed) = observed.filter(Observed::is_substantial) {
            if let Some(case) = case_of(subject, &observed, evidence) {
                return Some(case);
            }
            patience = if observed.has_plausible_inputs() { patience - 1 } else { 0 };
        }
        for (at, knob) in knobs.iter().enumerate().skip(given.len()).rev() {
            // Of many knobs, the first may well be the count of the others.
            let earliness = if knobs.len() > USUAL_KNOBS { at } else { 0 };
            let others = if knob.is_whole { &values[..] } else { &[1.0] };
            for value in others.iter().filter(|value| **value != knob.value) {
                open.push((
                    (knobs.len(), earliness),
                    setting(&knobs[..at])
                        .into_iter()
                        .chain([(knob.name.clone(), *value)])
                        .collect(),
                ));
            }
        }
    }
    None
}

fn setting(knobs: &[Knob]) -> Setting {
    knobs.iter().map(|knob| (knob.name.clone(), knob.value)).collect()
}

fn case_of(subject: &Subject, observed: &Observed, evidence: &mut Evidence) -> Option<Case> {
    // Where two knobs are equal, a stride may be either.
    let has_twins = observed.knobs.iter().enumerate().any(|(at, own)| {
        own.value > 2.0 && observed.knobs[..at].iter().any(|other| other.value == own.value)
    });
    let ways =
        if has_twins { &[Strides::OfKnobs, Strides::OfSizes][..] } else { &[Strides::OfSizes] };
    bind::find(subject, observed, &mut |binding| {
        ways.iter().find_map(|way| limits::try_out(subject, observed, (binding, *way), evidence))
    })
}

/// The case in which what seemed a flag is a second size, as the columns of a single row are.
fn widened(subject: &Subject, first: &Case, evidence: &mut Evidence) -> Option<Case> {
    let mut ones = (0..first.knobs.len())
        .filter(|at| first.roles[*at].is_flag() && first.knobs[*at].value == 1.0);
    ones.find_map(|at| {
        let mut other = setting(&first.knobs);
        other[at].1 = first.further_size();
        let observed = subject
            .observe(&other, &[first.further_size()])
            .1
            .filter(|own| own.knobs.len() <= other.len() + usize::from(subject.fixed.is_some()))?;
        (observed.numbers_read() != first.numbers_read)
            .then(|| case_of(subject, &observed, evidence))?
    })
}

/// Adds the cases in which one flag differs, or in which the other size is the larger.
fn with_variations(subject: &Subject, first: Case, evidence: &mut Evidence) -> Vec<Case> {
    let (mut tried, mut cases, mut next) = (vec![setting(&first.knobs)], vec![first], 0);
    while next < cases.len() {
        let (own, mut others) = (setting(&cases[next].knobs), Vec::new());
        for (at, _) in cases[next].roles.iter().enumerate().filter(|(_, role)| role.is_flag()) {
            for flag in FLAGS {
                let mut other = own.clone();
                other[at].1 = flag;
                others.push(other);
            }
        }
        let sizes = cases[next].sizes();
        if let ([a, b], true) = (&sizes[..], cases[next].is_ordered) {
            let mut other = own.clone();
            (other[*a].1, other[*b].1) = (own[*b].1, own[*a].1);
            others.push(other);
        }
        for other in others {
            if cases.len() == MOST_CASES || tried.contains(&other) {
                continue;
            }
            let (knobs, observed) = subject.observe(&other, &[cases[next].further_size()]);
            let is_new = !tried.contains(&setting(&knobs));
            // A 2 is worth a case as a count of axes, and not as one more way to say yes.
            let is_idle = knobs.len() == own.len()
                && other.iter().zip(&own).any(|(new, old)| new.1 == 2.0 && old.1 != 2.0);
            tried.extend([other, setting(&knobs)]);
            cases.extend(
                observed
                    .filter(|_| is_new && !is_idle)
                    .and_then(|own| case_of(subject, &own, evidence)),
            );
        }
        next += 1;
    }
    cases
}
