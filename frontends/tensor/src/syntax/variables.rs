//! What the names of a program stand for, as its statements are read one after another.

use std::collections::{BTreeMap, BTreeSet};

use olympus_ir::{Diagnostic, Span};
use olympus_schema::limits::HEIGHT;
use olympus_schema::names;

use super::Parsed;
use crate::program::{Program, Role, product};

pub const MOST_AXES: usize = 32;

#[derive(Clone, Debug)]
pub struct Variable {
    pub shape: Vec<u64>,
    pub is_input: bool,
    pub is_output: bool,
    pub span: Span,
}

#[derive(Debug)]
pub struct Variables {
    pub program: Program,
    declared: BTreeMap<String, Variable>,
    /// The array that holds each variable's present value.
    values: BTreeMap<String, usize>,
    sizes: BTreeMap<String, u64>,
    used_sizes: BTreeSet<String>,
    /// What is read first is an input, and what is assigned is an output.
    pub infers_roles: bool,
}

impl Variables {
    pub fn new(sizes: &BTreeMap<String, u64>) -> Self {
        Self {
            program: Program::default(),
            declared: BTreeMap::new(),
            values: BTreeMap::new(),
            sizes: sizes.clone(),
            used_sizes: BTreeSet::new(),
            infers_roles: false,
        }
    }

    /// The system file's value goes before this one.
    pub fn default_size(&mut self, name: &str, value: u64) {
        self.sizes.entry(name.to_owned()).or_insert(value);
        self.used_sizes.insert(name.to_owned());
    }

    pub fn has_size(&self, name: &str) -> bool {
        self.sizes.contains_key(name)
    }

    pub fn size(&mut self, name: &str, span: &Span) -> Result<u64, Diagnostic> {
        self.used_sizes.insert(name.to_owned());
        self.sizes.get(name).copied().ok_or_else(|| {
            Diagnostic::error("unknown-size", format!("the size `{name}` has no value"))
                .at(span, "")
                .help(format!("give the kernel `parameters: {{{name}: 8}}` in the system file"))
        })
    }

    pub fn declare(&mut self, name: &str, variable: Variable) -> Result<(), Diagnostic> {
        let Variable { shape, span, .. } = &variable;
        names::validate(name, span)?;
        let most = *HEIGHT.range.end();
        let is_host_array = variable.is_input || variable.is_output;
        if let Some(first) = self.declared.get(name) {
            let error = Diagnostic::error("duplicate-name", format!("`{name}` is declared twice"));
            return Err(error.at(span, "again here").at(&first.span, "first here"));
        } else if shape.contains(&0) {
            let error = Diagnostic::error("bad-shape", format!("`{name}` has a size of 0"));
            return Err(error.at(span, super::spelled(shape)));
        } else if shape.len() > MOST_AXES || is_host_array && product(shape) > most {
            let message = format!("`{name}` has over {most} elements or {MOST_AXES} axes");
            return Err(Diagnostic::error("too-large", message)
                .at(span, super::spelled(shape))
                .help("make a job of each part that is independent of the others"));
        }
        if variable.is_input {
            self.values.insert(name.into(), self.program.add(name, shape, Role::Input, span));
        }
        self.declared.insert(name.to_owned(), variable);
        Ok(())
    }

    pub fn find(&self, name: &str) -> Option<&Variable> {
        self.declared.get(name)
    }

    pub fn declared(&self, name: &str, span: &Span) -> Result<&Variable, Diagnostic> {
        self.find(name).ok_or_else(|| {
            Diagnostic::error("unknown-variable", format!("`{name}` is not declared"))
                .at(span, "")
                .suggest(name, self.declared.keys().map(String::as_str))
        })
    }

    pub fn has_roles(&self) -> bool {
        self.declared.values().any(|variable| variable.is_input || variable.is_output)
    }

    /// The array that has the value of `name` now.
    pub fn read(&mut self, name: &str, span: &Span) -> Result<usize, Diagnostic> {
        let variable = self.declared(name, span)?.clone();
        if let Some(&array) = self.values.get(name) {
            return Ok(array);
        } else if !self.infers_roles {
            return Err(Diagnostic::error("no-value", format!("`{name}` has no value yet"))
                .at(span, "")
                .at(&variable.span, "declared here")
                .help("assign to all of it first, or make it an input"));
        }
        self.declared.remove(name);
        self.declare(name, Variable { is_input: true, ..variable })?;
        Ok(self.values[name])
    }

    /// From now on `name`, which is declared, stands for `array`.
    pub fn assign(&mut self, name: &str, array: usize) {
        self.declared.entry(name.into()).and_modify(|own| own.is_output |= self.infers_roles);
        self.values.insert(name.to_owned(), array);
    }

    /// Makes the inputs that are neither outputs nor among `names` the same for all jobs.
    pub fn share_all_but(&mut self, names: &[&str]) {
        for array in &mut self.program.arrays {
            if !names.contains(&array.name.as_str()) && !self.declared[&array.name].is_output {
                array.role = Role::Constant;
            }
        }
    }

    /// Adds the steps that fill the outputs. `start` is that of the file.
    pub fn finish(mut self, start: &Span) -> Result<Parsed, Diagnostic> {
        let mut outputs: Vec<_> = self.declared.iter().filter(|(_, own)| own.is_output).collect();
        outputs.sort_by_key(|(_, variable)| variable.span.bytes.start);
        if outputs.is_empty() {
            let error = Diagnostic::error("no-output", "this program has no output").at(start, "");
            return Err(error.help("declare a variable as an `output`, and assign to it"));
        }
        for (name, Variable { shape, span, .. }) in outputs {
            let &value = self.values.get(name).ok_or_else(|| {
                Diagnostic::error("no-value", format!("the output `{name}` never gets a value"))
                    .at(span, "")
                    .help("assign to all of it")
            })?;
            let output = self.program.add(name, shape, Role::Output, span);
            self.program.steps.push(self.program.copy(value, output));
        }
        Ok(Parsed { program: self.program, sizes: self.used_sizes.into_iter().collect() })
    }
}
