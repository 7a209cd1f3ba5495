//! The sizes for which a patch leaves what the function does, as far as trials show.

use super::bind::Binding;
use super::case::{self, Case, Role, Strides};
use super::observe::{Knob, Observed, Setting, Subject, made_small};
use crate::check::{self, Finding, Patch, Trial};
use crate::interpreter::Coverage;

/// As a share of the largest term. A program may well have π to six digits.
const SLACK: f64 = 1e-5;
/// At the smallest sizes, with data that has ties and zeros.
const COARSE_TRIALS: u64 = 12;
/// The largest exponent that is tried, and the most terms of a transform of rows and then columns.
const LARGEST_EXPONENT: f64 = 4.0;
const LARGEST_GRID: f64 = 400.0;

/// What the trials of all of a function's cases have seen.
#[derive(Default)]
pub struct Evidence {
    pub coverage: Coverage,
    pub narrowest: Option<u8>,
}

/// In C, where `#` is the size, and the same as a function.
type Limit = (&'static str, fn(i64) -> bool);
const LIMITS: [Limit; 8] = [
    ("# > 0", |size| size > 0),
    ("# > 1", |size| size > 1),
    ("# > 0 && (# & (# - 1)) == 0", |size| size.count_ones() == 1),
    ("# > 1 && (# & (# - 1)) == 0", |size| size > 1 && size.count_ones() == 1),
    ("# > 2 && (# & (# - 1)) == 0", |size| size > 2 && size.count_ones() == 1),
    ("# > 2", |size| size > 2),
    ("# > 0 && # % 2 == 0", |size| size % 2 == 0),
    ("# > 0 && # % 4 == 0", |size| size % 4 == 0),
];
type Order = (&'static str, fn(&i64, &i64) -> bool);
const ORDERS: [Order; 5] =
    [("", |_, _| true), (">=", i64::ge), ("<=", i64::le), (">", i64::gt), ("<", i64::lt)];

struct Trials<'t> {
    subject: &'t Subject<'t>,
    patch: Patch<'t>,
    knobs: &'t [Knob],
    roles: &'t [Role],
    /// The places of the knobs that are sizes.
    sizes: Vec<usize>,
    scratch: &'t [String],
    evidence: Evidence,
}

pub fn try_out(
    subject: &Subject,
    observed: &Observed,
    (binding, strides): (&Binding, Strides),
    evidence: &mut Evidence,
) -> Option<Case> {
    let mut knobs = observed.knobs.clone();
    if let Some(last) = knobs.last_mut().filter(|_| subject.fixed.is_some()) {
        last.name = last.value.to_string();
    }
    let (small, roles) = case::interface(subject, observed, &knobs, (binding, strides))?;
    // A knob that only happens to equal a size would keep the patch from ever running.
    let is_accident = |at: usize| {
        let own: Setting = knobs.iter().map(|knob| (knob.name.clone(), knob.value)).collect();
        let mut other = own.clone();
        other[at].1 += 1.0;
        let left =
            |own: &Observed| own.groups.iter().map(|group| group.after.clone()).collect::<Vec<_>>();
        let [same, changed] = [&own, &other]
            .map(|setting| subject.observe_with(setting, &[0.0], 0).1.map(|seen| left(&seen)));
        same == changed
    };
    let tied = roles.iter().enumerate().flat_map(|(at, role)| match role {
        Role::Pinned(formula) if !role.is_flag() => [vec![at], formula.knobs()].concat(),
        _ => Vec::new(),
    });
    if tied.filter(|at| roles[*at] != Role::Fixed).any(is_accident) {
        return None;
    }
    let checked = check::Subject {
        program: subject.program,
        function: subject.id,
        kernel: subject.kernel,
        form: binding.form,
        bytes: None,
    };
    let sizes: Vec<usize> =
        (0..roles.len()).filter(|at| matches!(roles[*at], Role::Size { .. })).collect();
    let patch = Patch::new(&checked, &small).filter(|_| sizes.len() <= 2)?;
    let mut trials = Trials {
        subject,
        patch,
        knobs: &knobs,
        roles: &roles,
        sizes,
        scratch: &binding.scratch,
        evidence: Evidence::default(),
    };
    let is_grid = binding.form.arguments.iter().any(|argument| argument.extents.len() > 2);
    let (limits, order) = trials.limits(is_grid)?;

    let (mut interface, _) =
        case::interface(subject, observed, &observed.knobs, (binding, strides))?;
    let names: Vec<String> = trials.sizes.iter().map(|at| knobs[*at].signed()).collect();
    interface
        .conditions
        .extend(names.iter().zip(limits).map(|(name, limit)| limit.0.replace('#', name)));
    interface
        .conditions
        .extend((!order.0.is_empty()).then(|| names.join(&format!(" {} ", order.0))));
    evidence.coverage.absorb(trials.evidence.coverage);
    evidence.narrowest = evidence.narrowest.or(trials.evidence.narrowest);
    let count = knobs.len() - usize::from(subject.fixed.is_some());
    let (knobs, roles) = (knobs[..count].to_vec(), roles[..count].to_vec());
    Some(Case {
        interface,
        knobs,
        roles,
        is_ordered: !order.0.is_empty(),
        scratch: binding.scratch.clone(),
        numbers_read: observed.numbers_read(),
    })
}

impl Trials<'_> {
    /// The widest limits within which no trial fails.
    fn limits(&mut self, is_grid: bool) -> Option<(Vec<Limit>, Order)> {
        let own: Vec<i64> = self.sizes.iter().map(|at| self.knobs[*at].value as i64).collect();
        // Most wrong patches fail at once at another size of the same kind.
        let next = |(at, size): (&usize, &i64)| match *size {
            _ if self.roles[*at] == (Role::Size { is_exponent: true }) => size - 1,
            4 if !is_grid || own.contains(&8) => 8,
            _ if size % 2 == 0 => size / 2,
            _ => size + 2,
        };
        let mut results = Vec::new();
        for sizes in [self.sizes.iter().zip(&own).map(next).collect(), own.clone()] {
            let seen = self.run(&sizes, 1, false, None)?;
            results.push((sizes, Some(seen)));
        }
        for is_thorough in [false, true] {
            for sizes in self.tuples(is_grid, is_thorough) {
                if results.iter().all(|(tried, _)| *tried != sizes) {
                    let result = self.run(&sizes, results.len() as u64 + 1, false, None);
                    results.push((sizes, result));
                }
            }
            let is_plain =
                results.iter().all(|(sizes, result)| result.is_some() || sizes.contains(&1));
            if is_plain || is_grid {
                break;
            }
        }
        let (limits, order) = widest(&results, &own)?;
        results.retain(|(sizes, _)| admits(&limits, order, sizes));
        let mut kept: Vec<Vec<i64>> = Vec::new();
        for (sizes, result) in results {
            self.absorb(result?);
            kept.push(sizes);
        }
        if kept.len() < 2 * own.len() + 1 {
            return None;
        }
        let mut smallest: Vec<&Vec<i64>> =
            kept.iter().filter(|sizes| !sizes.contains(&1)).collect();
        smallest.sort_by_key(|sizes| sizes.iter().product::<i64>());
        for (seed, sizes) in (100..100 + COARSE_TRIALS).zip(smallest.iter().take(2).cycle()) {
            let seen = self.run(sizes, seed, true, None)?;
            self.absorb(seen);
        }
        // A loop in large blocks shows its second block once they are small.
        if !self.evidence.coverage.is_sufficient() && self.subject.fixed.is_none() {
            let all: Option<Vec<_>> = kept
                .iter()
                .map(|sizes| self.run(sizes, 200, false, Some(made_small::<4>)))
                .collect();
            all.into_iter().flatten().for_each(|seen| self.absorb(seen));
        }
        Some((limits, order))
    }

    fn absorb(&mut self, seen: Evidence) {
        self.evidence.coverage.absorb(seen.coverage);
        self.evidence.narrowest = self.evidence.narrowest.or(seen.narrowest);
    }

    /// Of two sizes: each with its neighbours in the list, or else with all.
    fn tuples(&self, is_grid: bool, is_thorough: bool) -> Vec<Vec<i64>> {
        let list: Vec<i64> =
            self.subject.behaviour.sizes.value.iter().map(|size| i64::from(*size)).collect();
        let pairs = (0..list.len()).flat_map(|a| (0..list.len()).map(move |b| (a, b)));
        let mut all: Vec<Vec<i64>> = match self.sizes.len() {
            0 => Vec::new(),
            1 => list.iter().map(|size| vec![*size]).collect(),
            _ => pairs
                .filter(|(a, b)| {
                    is_thorough
                        || a.abs_diff(*b) == 1
                        || a == b && *a < 2
                        || is_grid && a.min(b) == &1
                })
                .map(|(a, b)| vec![list[a], list[b]])
                .collect(),
        };
        all.retain(|sizes| {
            let is_exponent = |at: &usize| self.roles[*at] == Role::Size { is_exponent: true };
            let values = self.sizes.iter().zip(sizes).map(|(at, size)| {
                if is_exponent(at) { (*size as f64).exp2() } else { *size as f64 }
            });
            self.sizes
                .iter()
                .zip(sizes)
                .all(|(at, size)| !is_exponent(at) || *size as f64 <= LARGEST_EXPONENT)
                && (!is_grid
                    || values.clone().product::<f64>() * values.sum::<f64>() <= LARGEST_GRID)
        });
        all
    }

    fn setting(&self, sizes: &[i64]) -> Setting {
        let mut knobs = self.knobs.to_vec();
        self.sizes.iter().zip(sizes).for_each(|(at, size)| knobs[*at].value = *size as f64);
        let largest = sizes.iter().max().copied().unwrap_or(0);
        let value = |(knob, role): (&Knob, &Role)| match role {
            Role::Pinned(formula) => formula.value(&knobs) as f64,
            Role::Stride => knob.value.max(largest as f64) + (largest % 3) as f64,
            _ => knob.value,
        };
        knobs.iter().zip(self.roles).map(|both| (both.0.name.clone(), value(both))).collect()
    }

    /// What the trial has seen, if the patch passes it.
    fn run(
        &self,
        sizes: &[i64],
        seed: u64,
        is_coarse: bool,
        resized: Option<fn(f64) -> f64>,
    ) -> Option<Evidence> {
        let given = self.setting(sizes);
        let mut machine = self.subject.machine(&given, &[0.0], seed, is_coarse);
        machine.resized = resized.unwrap_or(machine.resized);
        let mut trial = Trial::new(&self.patch, None, false);
        trial.slack = SLACK;
        let outcome = trial.run(&mut machine, self.subject.function());
        self.subject.charge(&machine);
        outcome.ok()?;
        let knobs = machine.memory.watch.take()?.knobs;
        let is_known =
            knobs.iter().all(|knob| given.iter().any(|own| own.0 == machine.memory.spell(knob.0)));
        let agrees = matches!(trial.finding, Finding::Agreement)
            && trial.tables.iter().all(|name| self.scratch.contains(name));
        (agrees && is_known)
            .then_some(Evidence { coverage: trial.coverage, narrowest: machine.narrowest })
    }
}

fn admits(limits: &[Limit], order: Order, sizes: &[i64]) -> bool {
    limits.iter().zip(sizes).all(|(limit, size)| limit.1(*size))
        && sizes.windows(2).all(|two| order.1(&two[0], &two[1]))
}

/// Those that admit `own`, no size that failed, and the most that passed.
fn widest(results: &[(Vec<i64>, Option<Evidence>)], own: &[i64]) -> Option<(Vec<Limit>, Order)> {
    let lists = own.iter().fold(vec![Vec::new()], |all: Vec<Vec<Limit>>, _| {
        all.iter()
            .flat_map(|earlier| LIMITS.map(|limit| [&earlier[..], &[limit]].concat()))
            .collect()
    });
    let orders = &ORDERS[..if own.len() == 2 { ORDERS.len() } else { 1 }];
    let all = orders.iter().flat_map(|order| lists.iter().map(|limits| (limits.clone(), *order)));
    let scored =
        all.filter(|(limits, order)| admits(limits, *order, own)).filter_map(|(limits, order)| {
            let mut admitted = results.iter().filter(|(sizes, _)| admits(&limits, order, sizes));
            let count =
                admitted.try_fold(0, |count, (_, result)| result.as_ref().map(|_| count + 1))?;
            Some((std::cmp::Reverse(count), limits, order))
        });
    scored.min_by_key(|way| way.0).map(|(_, limits, order)| (limits, order))
}
