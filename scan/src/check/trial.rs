//! One trial: the function runs up to its loop, where the patch and the loop start from the same
//! memory and must leave the same.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::patch::{Done, Patch};
use crate::interpreter::{Cell, Coverage, Exit, Key, Kind, Machine, Outcome, Stop, Value};
use crate::syntax::{Function, Statement, holds_loop};

/// Of a loop inside another.
const MOST_ARRIVALS: usize = 3;
/// Both sides work in doubles, but in another order: as shares of a result, and of the largest term.
const RELATIVE_ERROR: f64 = 1e-6;
const CANCELLATION: f64 = 1e-10;

pub enum Finding {
    Nothing,
    Agreement,
    Difference(String),
}

pub struct Trial<'p> {
    pub(super) patch: &'p Patch<'p>,
    bytes: Option<&'p Range<usize>>,
    /// Whether the way to the loop is taken whatever the conditions say.
    is_forced: bool,
    /// The loops around the running statement, and the times that the loop has been reached.
    depth: usize,
    arrivals: usize,
    /// Parameters that are the caller's own variables.
    references: Vec<Cell>,
    /// What results may differ by, as a share of the largest term.
    pub slack: f64,
    pub finding: Finding,
    pub coverage: Coverage,
    /// The function's variables that the loop sets, and the patch does not.
    pub variables: Vec<&'p str>,
    /// What else a whole function writes, which is often a table of partial results that it is lent.
    pub tables: BTreeSet<String>,
}

/// Makes `machine` ready to run the body of `function`, whose arguments hold drawn values.
pub fn declare_parameters<'p>(machine: &mut Machine<'p>, function: &'p Function) {
    for parameter in &function.parameters {
        let kind = Kind::of(&parameter.kind, machine.program, machine.file);
        let place = machine.variable(&parameter.name, kind);
        machine.scope.push((&parameter.name, place));
    }
    let kind = Kind::of(&function.result, machine.program, machine.file);
    machine.result = Some(machine.variable("return", kind));
}

impl<'p> Trial<'p> {
    pub fn new(patch: &'p Patch<'p>, bytes: Option<&'p Range<usize>>, is_forced: bool) -> Self {
        Self {
            patch,
            bytes,
            is_forced,
            depth: 0,
            arrivals: 0,
            references: Vec::new(),
            slack: CANCELLATION,
            finding: Finding::Nothing,
            coverage: Coverage::default(),
            variables: Vec::new(),
            tables: BTreeSet::new(),
        }
    }

    pub fn run(&mut self, machine: &mut Machine<'p>, function: &'p Function) -> Outcome<Exit> {
        declare_parameters(machine, function);
        let places = function.parameters.iter().zip(&machine.scope);
        self.references
            .extend(places.filter(|(own, _)| own.kind.is_reference).map(|(_, named)| named.1.cell));
        match self.bytes {
            Some(bytes) => self.approach(machine, &function.body, bytes),
            None => self.compare(machine, &function.body),
        }
    }

    fn approach(
        &mut self,
        machine: &mut Machine<'p>,
        statements: &'p [Statement],
        bytes: &Range<usize>,
    ) -> Outcome<Exit> {
        let (names, mut exit) = (machine.scope.len(), Exit::Next);
        for statement in statements {
            if holds_loop(statement, bytes) {
                exit = self.enter(machine, statement, bytes)?;
                if self.depth == 0 || self.arrivals == MOST_ARRIVALS {
                    return Ok(Exit::Return);
                }
            } else {
                exit = machine.statement(statement)?;
                if self.is_forced && self.arrivals == 0 {
                    exit = Exit::Next;
                }
            }
            if exit != Exit::Next {
                break;
            }
        }
        machine.scope.truncate(names);
        Ok(exit)
    }

    fn enter(
        &mut self,
        machine: &mut Machine<'p>,
        statement: &'p Statement,
        bytes: &Range<usize>,
    ) -> Outcome<Exit> {
        match statement {
            Statement::Block(inner) => self.approach(machine, inner, bytes),
            Statement::If(condition, then, otherwise) => {
                let leads_there = then.iter().any(|inner| holds_loop(inner, bytes));
                let holds = match machine.test(condition) {
                    Ok(holds) if !self.is_forced => holds,
                    Ok(_) | Err(Stop::Unknown(_)) => leads_there,
                    Err(stop) => return Err(stop),
                };
                self.approach(machine, if holds { then } else { otherwise }, bytes)
            }
            Statement::Loop(own) if own.bytes != *bytes => {
                self.depth += 1;
                let exit =
                    machine.repeat(own, &mut |machine, body| self.approach(machine, body, bytes));
                self.depth -= 1;
                exit
            }
            _ => match (statement, &self.patch.search) {
                (Statement::Loop(own), Some(search)) => {
                    self.arrivals += 1;
                    self.compare_searches(machine, own, search)
                }
                _ => self.compare(machine, std::slice::from_ref(statement)),
            },
        }
    }

    /// Leaves memory as `original` does.
    fn compare(&mut self, machine: &mut Machine<'p>, original: &'p [Statement]) -> Outcome<Exit> {
        self.arrivals += 1;
        let names = machine.scope.len();
        machine.memory.begin_stretch();
        machine.is_patch = true;
        let done = self.patch.run(machine)?;
        let (sizes, largest) = (self.patch.sizes(machine), machine.largest);
        machine.is_patch = false;
        machine.scope.truncate(names);
        let writes = machine.memory.end_stretch();
        let (count, patched) = (writes.len(), BTreeMap::from_iter(writes));
        // The patched program also declines outputs that overlap.
        if done == Done::Declined || patched.len() < count {
            return Ok(Exit::Return);
        } else if done == Done::OutOfRange {
            self.finding = Finding::Agreement;
            return Ok(Exit::Return);
        }

        machine.memory.begin_stretch();
        machine.coverage = Some(Coverage::default());
        let exit = machine.block(original)?;
        self.coverage.absorb(machine.coverage.take().unwrap_or_default());
        let own = BTreeMap::from_iter(machine.memory.end_stretch());
        for &cell in own.keys().chain(patched.keys()) {
            let old = machine.memory.held(cell);
            let [theirs, ours] = [&own, &patched].map(|all| all.get(&cell).copied().unwrap_or(old));
            if let Some(name) = self.variable(machine, cell) {
                self.variables.push(name);
            } else if self.bytes.is_none() && !patched.contains_key(&cell) {
                self.tables.insert(machine.memory.spell(machine.memory.root(cell)));
            } else if !agree(theirs, ours, self.slack * largest) {
                let sizes: Vec<_> =
                    sizes.iter().map(|(name, size)| format!("{name} = {size}")).collect();
                let what = match &*machine.memory.spell(cell) {
                    "return" => "returns".to_owned(),
                    name => format!("leaves in `{name}`"),
                };
                self.finding = Finding::Difference(format!(
                    "in a trial with {}, it {what} {}, and the patch {}",
                    sizes.join(", "),
                    shown(theirs),
                    shown(ours)
                ));
                return Ok(Exit::Return);
            }
        }
        own.into_iter().for_each(|(cell, value)| machine.memory.write(cell, value));
        self.finding = Finding::Agreement;
        Ok(exit)
    }

    /// The name of the function's variable that `cell` is, or is a member of.
    pub(super) fn variable(&self, machine: &Machine<'p>, cell: Cell) -> Option<&'p str> {
        let root = machine.memory.root(cell);
        let is_local = machine.memory.path(cell).all(|key| matches!(key, Key::Member(_)))
            && !self.references.contains(&root)
            && !machine.is_lasting(root);
        machine.scope.iter().find(|(_, place)| is_local && place.cell == root).map(|named| named.0)
    }
}

pub(super) fn agree(a: Option<Value>, b: Option<Value>, slack: f64) -> bool {
    match (a, b) {
        (Some(Value::Whole(a)), Some(Value::Whole(b))) => a.value == b.value,
        (Some(Value::Real(a)), Some(Value::Real(b))) => {
            let allowed = RELATIVE_ERROR * a.abs().min(b.abs()) + slack;
            a == b || (a - b).abs() <= allowed || a.is_nan() && b.is_nan()
        }
        (Some(Value::Pointer(a)), Some(Value::Pointer(b))) => {
            (a.array, a.offset) == (b.array, b.offset)
        }
        _ => false,
    }
}

pub(super) fn shown(value: Option<Value>) -> String {
    match value {
        Some(Value::Whole(whole)) => whole.value.to_string(),
        Some(Value::Real(real)) => format!("{:?}", real as f32),
        Some(_) => "a new value".into(),
        None => "the old value".into(),
    }
}
