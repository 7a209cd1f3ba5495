//! What one run of a function reads and writes of its caller's memory.

use std::cell::{Cell as Counter, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::traits::LARGE;
use crate::check::declare_parameters;
use crate::interpreter::{Base, Cell, Draw, Key, Machine, Value, Watch};
use crate::pattern::{Behaviour, Kernel};
use crate::syntax::{Function, FunctionId, Program, tokens};

/// In expressions: one run, and all runs that look for a function's first case.
pub const RUN_BUDGET: usize = 60_000;
const BUDGET: usize = 300_000;
/// What a run that shows no case is taken to cost.
const FAILED_RUN: usize = RUN_BUDGET / 2;
/// Stands for each index in the text of a [`Group`].
pub const INDEX: char = '@';

/// Knobs by name, with their values.
pub type Setting = Vec<(String, f64)>;
/// The elements of each argument of a form.
pub type Results = Rc<[Vec<f64>]>;
pub type Indices = Vec<i64>;

pub struct Subject<'s> {
    pub program: &'s Program,
    pub id: FunctionId,
    pub kernel: &'s Kernel,
    pub behaviour: &'s Behaviour,
    /// The one large number in the code, if the runs make it small.
    pub fixed: Option<f64>,
    /// The most numbers that any form reads.
    most_read: usize,
    spent: Counter<usize>,
    /// What the forms have given so far, since the runs of one function have the same data.
    pub results: RefCell<FxHashMap<Vec<u64>, Option<Results>>>,
}

#[derive(Clone, Debug)]
pub struct Knob {
    /// In C.
    pub name: String,
    pub value: f64,
    pub is_whole: bool,
}

/// The cells whose places differ only in their indices.
#[derive(Debug, Default)]
pub struct Group {
    pub text: String,
    pub root: String,
    /// The C type of a real cell. A whole one has none.
    pub real: Option<String>,
    /// What was read before it was written, and what was left.
    pub before: BTreeMap<Indices, f64>,
    pub after: BTreeMap<Indices, f64>,
}

#[derive(Debug)]
pub struct Observed {
    /// In the order of reading. A large number that was made small comes last.
    pub knobs: Vec<Knob>,
    /// In the order of the parameters, and of the members.
    pub groups: Vec<Group>,
    /// The statement that returns what the function did.
    pub leaving: String,
}

impl Observed {
    pub fn is_substantial(&self) -> bool {
        self.groups.iter().any(|group| group.real.is_some() && group.after.len() > 3)
    }

    pub fn numbers_read(&self) -> usize {
        self.groups.iter().map(|group| group.before.len()).sum()
    }

    pub fn has_plausible_inputs(&self) -> bool {
        (1..=4).contains(&self.groups.iter().filter(|group| !group.before.is_empty()).count())
    }
}

/// Each large number becomes `SMALL`.
pub fn made_small<const SMALL: u8>(number: f64) -> f64 {
    if number >= LARGE { f64::from(SMALL) } else { number }
}

impl<'s> Subject<'s> {
    pub fn new(
        program: &'s Program,
        id: FunctionId,
        kernel: &'s Kernel,
        behaviour: &'s Behaviour,
        fixed: Option<f64>,
        most_read: usize,
    ) -> Self {
        Self {
            program,
            id,
            kernel,
            behaviour,
            fixed,
            most_read,
            spent: Counter::new(0),
            results: RefCell::default(),
        }
    }

    pub fn function(&self) -> &'s Function {
        &self.program.functions[self.id].1
    }

    pub fn charge(&self, machine: &Machine) {
        self.spent.set(self.spent.get() + RUN_BUDGET - machine.budget);
    }

    pub fn has_budget(&self) -> bool {
        self.spent.get() < BUDGET.min(self.behaviour.patience.saturating_mul(FAILED_RUN))
    }

    pub fn machine<'m>(
        &self,
        given: &Setting,
        defaults: &[f64],
        seed: u64,
        is_coarse: bool,
    ) -> Machine<'m>
    where
        's: 'm,
    {
        let draw = Draw { seed, sizes: (1, 4), scale: 1.0, is_coarse, has_negative_scalars: false };
        let mut machine =
            Machine::new(self.program, self.program.functions[self.id].0, draw, RUN_BUDGET);
        machine.memory.watch =
            Some(Watch { given: given.clone(), defaults: defaults.to_vec(), ..Watch::default() });
        machine.ignores_zeros = self.behaviour.declines_zeros;
        // A size that is no power of two must not pass for one.
        machine.resized = match self.fixed {
            Some(fixed) if (fixed as u64).is_power_of_two() => made_small::<8>,
            Some(_) => made_small::<6>,
            None => machine.resized,
        };
        machine
    }

    /// The knobs that the run has read, and what it did if it got through.
    pub fn observe(&self, given: &Setting, defaults: &[f64]) -> (Vec<Knob>, Option<Observed>) {
        // Other sizes get other data, as one matrix may happen to need no pivots.
        let seed = given.first().map_or(defaults[0], |first| first.1).abs() as u64;
        self.observe_with(given, defaults, seed)
    }

    pub fn observe_with(
        &self,
        given: &Setting,
        defaults: &[f64],
        seed: u64,
    ) -> (Vec<Knob>, Option<Observed>) {
        let (mut machine, function) = (self.machine(given, defaults, seed, false), self.function());
        machine.memory.watch.iter_mut().for_each(|watch| watch.most_data = Some(self.most_read));
        declare_parameters(&mut machine, function);
        machine.memory.begin_stretch();
        machine.coverage = Some(Default::default());
        let exit = machine.block(&function.body);
        let writes = BTreeMap::from_iter(machine.memory.end_stretch());
        self.charge(&machine);
        let watch = machine.memory.watch.take().unwrap_or_default();
        if watch.has_read_too_much() {
            self.spent.set(self.spent.get() + FAILED_RUN);
        }
        if watch.knobs.len() > Watch::MOST_KNOBS {
            let first = watch.knobs.iter().take(1);
            return (first.map(|own| knob(&machine, own)).collect(), None);
        }
        let knobs: Vec<Knob> = watch.knobs.iter().map(|own| knob(&machine, own)).collect();
        let is_named = watch.knobs.iter().all(|own| self.can_name(&machine, own.0));
        let observed = exit
            .ok()
            .filter(|_| is_named)
            .and_then(|_| self.sorted(&mut machine, &knobs, &watch.data, &writes));
        (knobs, observed)
    }

    /// Whether the variable that holds `cell` is in scope where the function starts.
    fn can_name(&self, machine: &Machine, cell: Cell) -> bool {
        let (root, (file, function)) =
            (machine.memory.root(cell), &self.program.functions[self.id]);
        let name = machine.memory.spell(root);
        let is_outside = || {
            let is_declared = self.program.variable(&name, *file).is_some()
                || self.program.member(&name, *file).is_some()
                || !name.contains(char::is_lowercase);
            let body = tokens(&self.program.files[*file].expanded.text[function.body_at.clone()]);
            is_declared
                && !function.declares_static(&name)
                && body.iter().any(|word| word.text == name)
        };
        machine.scope.iter().any(|(_, place)| place.cell == root) || is_outside()
    }

    fn sorted<'p>(
        &self,
        machine: &mut Machine<'p>,
        knobs: &[Knob],
        data: &[Cell],
        writes: &BTreeMap<Cell, Option<Value<'p>>>,
    ) -> Option<Observed> {
        let (function, result) = (self.function(), machine.result?.cell);
        let leaving = match writes.get(&result) {
            None if &*function.result.element == "void" && function.result.rank == 0 => {
                "return;".to_owned()
            }
            Some(Some(Value::Whole(status))) if function.result.rank == 0 => {
                format!("return {};", status.value)
            }
            _ => return None,
        };
        let read: Vec<_> =
            data.iter().map(|cell| (*cell, machine.memory.held(*cell), false)).collect();
        let mut groups: BTreeMap<(usize, Vec<usize>, String), Group> = BTreeMap::new();
        for (cell, value, is_written) in
            read.into_iter().chain(writes.iter().map(|(cell, value)| (*cell, *value, true)))
        {
            let root = machine.memory.root(cell);
            let parameter = machine.scope.iter().position(|(_, place)| place.cell == root);
            let keys: Vec<Key> = machine.memory.path(cell).collect();
            let is_copy = parameter.is_some_and(|at| !function.parameters[at].kind.is_reference)
                && keys.iter().all(|key| matches!(key, Key::Member(_)));
            if root == result || is_copy && is_written {
                continue;
            }
            let (mut text, mut indices, mut positions) =
                (machine.memory.spell(root), Vec::new(), Vec::new());
            let mut real = match machine.memory.base(cell) {
                Some(Base::Real { bits }) => {
                    Some(if bits == 32 { "float" } else { "double" }.to_owned())
                }
                _ => None,
            };
            for key in keys.into_iter().rev() {
                match key {
                    Key::Index(index) => {
                        text += "[@]";
                        indices.push(index);
                    }
                    Key::Member(name) => {
                        positions
                            .extend(self.program.member(name, machine.file).map(|member| member.1));
                        text = format!("{text}.{name}");
                    }
                    Key::Part(part) => {
                        real = Some(format!("OFFLOAD_PART_TYPE({})", text.replace(INDEX, "0")));
                        text = format!("OFFLOAD_PART({text}, @)");
                        indices.push(part.into());
                    }
                }
            }
            let group = groups
                .entry((parameter.unwrap_or(usize::MAX), positions, text.clone()))
                .or_default();
            if group.text.is_empty() {
                self.can_name(machine, cell).then_some(())?;
                *group = Group { text, root: machine.memory.spell(root), real, ..Group::default() };
            }
            let cells = if is_written { &mut group.after } else { &mut group.before };
            cells.insert(indices, value?.number()?);
        }
        let small = self.fixed.map(|fixed| Knob {
            name: fixed.to_string(),
            value: (machine.resized)(fixed),
            is_whole: true,
        });
        Some(Observed {
            knobs: knobs.iter().cloned().chain(small).collect(),
            groups: groups.into_values().collect(),
            leaving,
        })
    }
}

fn knob(machine: &Machine, &(cell, value, is_whole): &(Cell, f64, bool)) -> Knob {
    Knob { name: machine.memory.spell(cell), value, is_whole }
}
