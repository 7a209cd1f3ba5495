//! Runs statements on symbols.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::values::{Id, LoopId, Node, Op, Origin, Table};
use super::{Flow, Known, Named, Site, Store};
use crate::syntax::{Expr, Function, FunctionId, Name, Program, Statement, Type, Variable};

/// Statements that are nested more deeply, with those of inlined helpers, are passed over.
const DEEPEST: usize = 150;
/// The places whose values are remembered at one time.
const MOST_REMEMBERED: usize = 400;

/// Names in scope, the innermost last, with their places.
pub type Scope = Vec<(Name, Id)>;

pub struct Runner<'p> {
    pub program: &'p Program,
    pub flow: Flow,
    /// What has been written and not yet recorded as a store.
    pub state: BTreeMap<Id, Id>,
    pub inside: Option<LoopId>,
    pub scope: Scope,
    pub file: usize,
    /// Where the running function leaves its result.
    pub result: Id,
    pub globals: FxHashMap<Name, Id>,
    pub lambdas: Vec<(&'p Function, usize, Scope)>,
    pub active: Vec<FunctionId>,
    /// Expressions of helpers that have been inlined.
    pub inlined: usize,
    pub depth: usize,
    pub is_in_helper: bool,
    /// The conditions of the branches taken since the innermost loop began.
    pub path: Vec<Id>,
    pub resized: fn(f64) -> f64,
    /// Each with whether its numbers are whole.
    pub generators: &'p [(Name, bool)],
}

/// The flow of `function`. Of `known`, by parameter, only the tables are used.
pub fn trace(program: &Program, id: FunctionId, known: &[Option<Known>]) -> Flow {
    trace_with(program, id, known, |number| number)
}

/// The same for a function in which each whole number that is written is `resized`.
pub fn trace_with(
    program: &Program,
    id: FunctionId,
    known: &[Option<Known>],
    resized: fn(f64) -> f64,
) -> Flow {
    run(program, id, known, resized, &[])
}

/// The same with the calls of `generators` left as they are. Each says whether its numbers are whole.
pub fn trace_draws(program: &Program, id: FunctionId, generators: &[(Name, bool)]) -> Flow {
    run(program, id, &[], |number| number, generators)
}

fn run(
    program: &Program,
    id: FunctionId,
    known: &[Option<Known>],
    resized: fn(f64) -> f64,
    generators: &[(Name, bool)],
) -> Flow {
    let (file, function) = &program.functions[id];
    let mut flow = Flow::default();
    let result = flow.values.variable("", Origin::Local, Type::named("auto"));
    let mut runner = Runner {
        program,
        flow,
        state: BTreeMap::new(),
        inside: None,
        scope: Vec::new(),
        file: *file,
        result,
        globals: FxHashMap::default(),
        lambdas: Vec::new(),
        active: vec![id],
        inlined: 0,
        depth: 0,
        is_in_helper: false,
        path: Vec::new(),
        resized,
        generators,
    };
    for (index, parameter) in function.parameters.iter().enumerate() {
        let place = runner.introduce(parameter, Origin::Parameter(index));
        if let Some(Some(Known::Table(table))) = known.get(index) {
            runner.set_table(place, table.clone());
        }
    }
    runner.flow.entry = runner.site(function.body_at.clone());
    runner.block(&function.body);
    runner.flow.result = runner.state.remove(&result);
    runner.flush_memory();
    runner.flow.reroll();
    runner.flow
}

fn always_leaves(statements: &[Statement]) -> bool {
    match statements.last() {
        Some(Statement::Return(_) | Statement::Leave(_)) => true,
        Some(Statement::Block(inner)) => always_leaves(inner),
        Some(Statement::If(_, then, otherwise)) => always_leaves(then) && always_leaves(otherwise),
        _ => false,
    }
}

impl<'p> Runner<'p> {
    pub fn site(&self, bytes: std::ops::Range<usize>) -> Site {
        let named = |(name, place): &(Name, Id)| Named {
            name: name.clone(),
            place: *place,
            value: *self.state.get(place).unwrap_or(place),
        };
        let innermost = self.scope.len().saturating_sub(MOST_REMEMBERED);
        Site {
            bytes,
            names: self.scope[innermost..].iter().map(named).collect(),
            changed: Vec::new(),
        }
    }

    pub fn block(&mut self, statements: &'p [Statement]) {
        let names = self.scope.len();
        self.statements(statements);
        self.scope.truncate(names);
    }

    pub fn statements(&mut self, statements: &'p [Statement]) {
        if self.depth > DEEPEST {
            return;
        }
        self.depth += 1;
        for (index, statement) in statements.iter().enumerate() {
            match statement {
                Statement::Expr(expression) => drop(self.value(expression)),
                Statement::Declare(variable) => drop(self.declare(variable, Origin::Local)),
                Statement::Block(inner) => self.block(inner),
                Statement::Loop(inner) => self.run_loop(inner),
                Statement::Return(Some(expression)) => {
                    let value = self.value(expression);
                    self.state.insert(self.result, value);
                }
                Statement::Return(None) | Statement::Leave(_) | Statement::Label => {}
                Statement::If(condition, then, otherwise) => {
                    // After a branch that leaves, the rest of the block belongs to the other.
                    let (rest, leaves) =
                        (&statements[index + 1..], [then, otherwise].map(|b| always_leaves(b)));
                    let after =
                        |own: usize| if leaves[1 - own] && !leaves[own] { rest } else { &[] };
                    self.branch(condition, [[then, after(0)], [otherwise, after(1)]]);
                    if leaves[0] != leaves[1] {
                        break;
                    }
                }
            }
        }
        self.depth -= 1;
    }

    fn branch(&mut self, condition: &'p Expr, [then, otherwise]: [[&'p [Statement]; 2]; 2]) {
        let condition = self.value(condition);
        if let Some(truth) = self.flow.values.constant(condition) {
            let taken = if truth == 0.0 { otherwise } else { then };
            return taken.into_iter().for_each(|part| self.block(part));
        }
        let (before, first_new) = (self.state.clone(), self.flow.values.variables.len());
        self.path.push(condition);
        then.into_iter().for_each(|part| self.block(part));
        self.path.pop();
        let if_true = std::mem::replace(&mut self.state, before);
        self.path.push(self.flow.values.apply(Op::Not, &[condition]));
        otherwise.into_iter().for_each(|part| self.block(part));
        self.path.pop();
        let differs = |place: &&Id| if_true.get(place) != self.state.get(place);
        let only_here = self.state.keys().filter(|place| !if_true.contains_key(place));
        let changed: Vec<Id> = if_true.keys().filter(differs).chain(only_here).copied().collect();
        for place in changed {
            let value = match [if_true.get(&place).copied(), self.state.get(&place).copied()] {
                _ if self.is_temporary(place, first_new) => {
                    self.state.remove(&place);
                    continue;
                }
                [Some(only), None] | [None, Some(only)] if place == self.result => only,
                [a, b] => {
                    self.flow.values.select(condition, a.unwrap_or(place), b.unwrap_or(place))
                }
            };
            self.state.insert(place, value);
        }
    }

    /// Whether `place` is a local that is no array, and is not older than variable `first`.
    pub fn is_temporary(&self, place: Id, first: usize) -> bool {
        let values = &self.flow.values;
        matches!(values.node(values.root(place)), Node::Variable(index) if *index >= first)
            && values.origin(place) == Origin::Local
            && values.indices(place).next().is_none()
    }

    /// Whether only statements that name `place` can change it.
    pub fn is_register(&self, place: Id) -> bool {
        match self.flow.values.node(place) {
            Node::Variable(index) => {
                let variable = &self.flow.values.variables[*index];
                variable.origin != Origin::Global && !variable.kind.is_reference
                    || variable.kind.is_const
            }
            Node::Member(_, name) => &**name == "size()",
            _ => false,
        }
    }

    pub fn flush(&mut self, place: Id) {
        if let Some(value) = self.state.remove(&place).filter(|value| *value != place) {
            self.flow.record(Store { place, value, inside: self.inside });
        }
    }

    pub fn flush_memory(&mut self) {
        let cells: Vec<Id> =
            self.state.keys().copied().filter(|place| !self.is_register(*place)).collect();
        cells.into_iter().for_each(|place| self.flush(place));
    }

    pub fn write(&mut self, place: Id, value: Id) {
        if self.state.len() > MOST_REMEMBERED {
            let all: Vec<Id> = self.state.keys().copied().collect();
            all.into_iter().for_each(|place| self.flush(place));
        }
        if self.flow.values.applied(Op::List, value).is_some() {
            let members = self.members_written(place);
            self.state.retain(|place, _| !members.contains(place));
        }
        if self.flow.values.is_place(place) {
            self.state.insert(place, value);
        }
    }

    pub fn introduce(&mut self, variable: &Variable, origin: Origin) -> Id {
        let kind = self.program.resolved(&variable.kind, self.file);
        let place = self.flow.values.variable(&variable.name, origin, kind);
        match origin {
            Origin::Global => drop(self.globals.insert(variable.name.clone(), place)),
            _ => self.scope.push((variable.name.clone(), place)),
        }
        place
    }

    pub fn declare(&mut self, variable: &'p Variable, origin: Origin) -> Id {
        if let Some(target) = variable.value.as_ref().filter(|_| variable.kind.is_reference) {
            let place = self.place(target);
            self.scope.push((variable.name.clone(), place));
            return place;
        }
        let origin =
            if variable.is_static && variable.kind.rank == 0 { Origin::Global } else { origin };
        let place = self.introduce(variable, origin);
        let is_array = self.flow.values.rank(place) > Some(0);
        let mut arguments: Vec<Id> =
            variable.constructed.iter().map(|part| self.value(part)).collect();
        match (&variable.value, &arguments[..]) {
            (Some(Expr::List(items)), _) if is_array => self.initialise_array(place, items),
            _ if origin == Origin::Global && !variable.kind.is_const => {}
            (Some(value), _) => {
                let value = self.value(value);
                // A container holds a copy, where a pointer is another name.
                if self.flow.values.root_variable(place).is_some_and(|own| own.kind.is_container) {
                    self.copy_container(place, value);
                } else {
                    self.assign(place, value);
                }
            }
            (None, [count, ..]) if is_array && self.flow.values.rank(*count) <= Some(0) => {
                let size = self.size_of(place);
                self.write(size, *count);
            }
            (None, [source, ..]) if is_array => self.copy_container(place, *source),
            (None, [only]) => self.write(place, *only),
            (None, [_, ..]) => {
                arguments.truncate(8);
                let list = self.flow.values.apply(Op::List, &arguments);
                self.write(place, list);
            }
            (None, []) => {}
        }
        place
    }

    fn copy_container(&mut self, place: Id, source: Id) {
        if self.flow.values.origin(source) == Origin::Local {
            return self.assign(place, source);
        }
        let (own, theirs) = (self.size_of(place), self.size_of(source));
        let count = self.read(theirs);
        self.write(own, count);
        self.call_prelude("memcpy", &[place, source, count]);
    }

    fn initialise_array(&mut self, place: Id, items: &'p [Expr]) {
        const LONGEST: usize = 256;
        let is_nested = matches!(items.first(), Some(Expr::List(_)));
        let rows = items.iter().take(32).filter_map(|row| match row {
            Expr::List(row) => Some(&row[..]),
            _ => None,
        });
        let rows: Vec<&[Expr]> = if is_nested { rows.collect() } else { vec![items] };
        let rows: Vec<Vec<Id>> = rows
            .into_iter()
            .map(|row| row.iter().take(LONGEST).map(|item| self.value(item)).collect())
            .collect();
        let numbers =
            |row: &Vec<Id>| row.iter().map(|item| self.flow.values.constant(*item)).collect();
        match rows.iter().map(numbers).collect::<Option<Vec<Vec<f64>>>>() {
            Some(rows)
                if rows.iter().flatten().any(|number| *number != 0.0) && rows[0].len() > 1 =>
            {
                self.set_table(place, Arc::new(Table { rows }));
            }
            None if !is_nested => {
                for (index, item) in rows[0].iter().enumerate().take(8) {
                    let index = self.flow.values.whole(index as f64);
                    let element = self.flow.values.intern(Node::Element(place, index));
                    self.write(element, *item);
                }
            }
            _ => {}
        }
    }

    fn set_table(&mut self, place: Id, table: Arc<Table>) {
        if let Node::Variable(index) = *self.flow.values.node(place) {
            self.flow.values.variables[index].table = Some(table);
        }
    }
}
