//! Runs what the patch does, with the kernel's reference code in place of the device.

use super::Subject;
use crate::interface::{
    Inner, Interface, NEXT, Passed, RESULT, Region, extent_text, index_name, variable_name,
};
use crate::interpreter::{Base, Fill, Kind, Machine, Outcome, Place, Stop, Value, unknown};
use crate::syntax::{self, Expr, Function, Program, Statement, expression};

/// The adapters leave data to the CPU if it could come near this. So a program may well take a
/// larger number for infinite.
const LARGEST: f64 = 1e19;

/// The patch's own text, parsed.
pub struct Patch<'s> {
    reference: &'s Program,
    model: &'s Function,
    arguments: Vec<Argument>,
    indices: Vec<String>,
    tables: Vec<Statement>,
    /// What ends a function that is replaced as a whole.
    leaving: Vec<Statement>,
    conditions: Vec<Expr>,
    /// A search that is cut short, with its winner.
    pub search: Option<(Inner, Expr)>,
}

struct Argument {
    name: String,
    element: String,
    extents: Vec<Expr>,
    /// An input's value, or the assignment that takes an output back.
    copy: Option<Expr>,
    is_output: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Done {
    Offloaded,
    /// An array is empty.
    Declined,
    OutOfRange,
}

impl<'s> Patch<'s> {
    pub fn new(subject: &Subject<'s>, interface: &Interface) -> Option<Self> {
        let argument =
            |(Passed { argument, source, sink }, own): (&Passed, &crate::pattern::Argument)| {
                let extents =
                    argument.extents.iter().map(|extent| expression(&extent_text(extent)));
                Some(Argument {
                    name: variable_name(&argument.name),
                    element: own.interpreted().to_owned(),
                    extents: extents.collect::<Option<_>>()?,
                    copy: match source.clone().or(sink.as_ref().map(|sink| sink.assignment())) {
                        Some(text) => Some(expression(&text)?),
                        None => None,
                    },
                    is_output: source.is_none(),
                })
            };
        let rank = interface.passed.iter().map(|passed| passed.argument.extents.len()).max();
        let tables = interface.tables.iter().map(|table| table.declaration()).collect::<String>();
        let (tables, search) = match &interface.region {
            Region::Search(own) => (
                format!("{tables} long {NEXT} = 0;"),
                Some((own.inner.clone(), expression(&own.winner)?)),
            ),
            _ => (tables, None),
        };
        let leaving = if let Region::Body(_, leaving) = &interface.region { leaving } else { "" };
        Some(Self {
            reference: &subject.kernel.reference,
            model: subject.kernel.model(subject.form),
            arguments: interface
                .passed
                .iter()
                .zip(&subject.form.arguments)
                .map(argument)
                .collect::<Option<_>>()?,
            indices: (0..rank?).map(index_name).collect(),
            tables: syntax::statements(&tables)?,
            leaving: syntax::statements(leaving)?,
            conditions: interface
                .conditions
                .iter()
                .map(|text| expression(text))
                .collect::<Option<_>>()?,
            search,
        })
    }

    /// Leaves its variables in the machine's scope.
    pub fn run<'p>(&'p self, machine: &mut Machine<'p>) -> Outcome<Done> {
        for condition in &self.conditions {
            if !machine.test(condition)? {
                return Ok(Done::Declined);
            }
        }
        self.tables.iter().try_for_each(|table| machine.statement(table).map(drop))?;
        let mut places = Vec::new();
        for argument in &self.arguments {
            let kind = Kind::new(Base::of(&argument.element), argument.extents.len() as u8);
            let place = Place { cell: machine.memory.fresh(&argument.name, Fill::Zero), kind };
            if kind.rank == 0 {
                argument.copy.iter().try_for_each(|copy| machine.initialise(place, copy))?;
                machine.scope.push((&argument.name, place));
            }
            places.push(place);
        }
        let arrays = || self.arguments.iter().zip(&places).filter(|(_, place)| place.kind.rank > 0);
        for extent in arrays().flat_map(|(argument, _)| &argument.extents) {
            if machine.value(extent)?.number() < Some(1.0) {
                return Ok(Done::Declined);
            }
        }
        for (argument, place) in arrays().filter(|(argument, _)| !argument.is_output) {
            self.each(machine, &argument.extents, *place, &mut |machine, element| {
                argument.copy.iter().try_for_each(|copy| machine.initialise(element, copy))
            })?;
        }
        let result = self.run_model(machine, &places)?;
        let mut is_in_range =
            machine.largest < LARGEST && result.number().is_none_or(f64::is_finite);
        for (argument, place) in arrays().filter(|(argument, _)| argument.is_output) {
            let kind = Kind { rank: 1, ..place.kind };
            let (flat, mut count) = (machine.variable(&argument.name, kind), 0);
            machine.scope.push((&argument.name, flat));
            self.each(machine, &argument.extents, *place, &mut |machine, element| {
                let value = machine.read(element)?;
                is_in_range &= value.number().is_some_and(f64::is_finite);
                let own = machine.element(Value::array(flat.cell, kind), Value::whole(count))?;
                count += 1;
                machine.store(own, value)?;
                argument.copy.iter().try_for_each(|copy| machine.value(copy).map(drop))
            })?;
        }
        let place = machine.variable(RESULT, result.kind());
        machine.store(place, result)?;
        machine.scope.push((RESULT, place));
        machine.block(&self.leaving)?;
        Ok(if is_in_range { Done::Offloaded } else { Done::OutOfRange })
    }

    /// The whole scalars, from the scope that [`Self::run`] leaves.
    pub fn sizes<'p>(&self, machine: &mut Machine<'p>) -> Vec<(&str, i128)> {
        let scope = machine.scope.clone();
        let size = |argument: &Argument| {
            let (_, place) = scope.iter().rfind(|(name, _)| *name == argument.name)?;
            let Ok(Value::Whole(size)) = machine.read(*place) else { return None };
            Some(size.value)
        };
        let sizes: Vec<_> = self.arguments.iter().map(size).collect();
        let names = self.model.parameters.iter().map(|parameter| &*parameter.name);
        names.zip(sizes).filter_map(|(name, size)| Some((name, size?))).collect()
    }

    fn run_model<'p>(
        &'p self,
        machine: &mut Machine<'p>,
        places: &[Place<'p>],
    ) -> Outcome<Value<'p>> {
        let mut scope = Vec::new();
        for (parameter, place) in self.model.parameters.iter().zip(places) {
            // The model may step its parameters.
            let (own, value) =
                (machine.variable(&parameter.name, place.kind), machine.read(*place)?);
            machine.store(own, value)?;
            scope.push((&*parameter.name, own));
        }
        let program = std::mem::replace(&mut machine.program, self.reference);
        (machine.largest, machine.memory.has_read_unset) = (0.0, false);
        let result = machine.run(self.model, 0, scope);
        machine.program = program;
        match result {
            Ok(_) if machine.memory.has_read_unset => unknown("what the pattern leaves unset"),
            other => other,
        }
    }

    /// Visits the elements of `array` in order, with their indices in scope.
    fn each<'p>(
        &'p self,
        machine: &mut Machine<'p>,
        extents: &'p [Expr],
        array: Place<'p>,
        visit: &mut dyn FnMut(&mut Machine<'p>, Place<'p>) -> Outcome<()>,
    ) -> Outcome<()> {
        let [extent, inner @ ..] = extents else { return visit(machine, array) };
        let is_index = |name: &&String| machine.scope.iter().all(|(own, _)| own != name);
        let name = self.indices.iter().find(is_index).ok_or(Stop::Invalid)?;
        let (index, rows) =
            (machine.variable(name, Kind::new(Base::LONG, 0)), machine.read(array)?);
        machine.scope.push((name, index));
        for at in 0..machine.value(extent)?.number().unwrap_or(0.0) as i64 {
            let at = machine.store(index, Value::whole(at))?;
            let row = machine.element(rows, at)?;
            self.each(machine, inner, row, visit)?;
        }
        machine.scope.pop();
        Ok(())
    }
}
