//! What names stand for in one instance of a module. Parameters are worked out on demand.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use olympus_ir::Diagnostic;

use super::cursor::Path;
use super::declaration::{Declaration, Enumerator};
use super::expression::{self, not_constant};
use super::lex::Token;
use super::library::Library;
use super::limit_error;
use super::statement::{Block, Branch, Function};
use super::value::{Shape, Value};

const MAX_STEPS: u32 = 1_000_000;
/// Fits the 2 MiB stack of a thread, even in unoptimised code.
const MAX_DEPTH: u32 = 120;

/// A value, or why there is none.
pub type Evaluated = Result<Value, Diagnostic>;
/// The parameters that an instance sets. A type is given as its zero.
pub type Overrides<'t> = BTreeMap<&'t str, Evaluated>;
/// The parameters worked out so far, and the variables of a running function.
type Values<'t> = Rc<RefCell<HashMap<&'t str, Evaluated>>>;

/// What all scopes share: the packages, and the bounds on the work and recursion of evaluation.
pub struct World<'s, 't> {
    library: &'s Library<'t>,
    /// The values of each package.
    shared: RefCell<HashMap<&'t str, Values<'t>>>,
    steps: Cell<u32>,
    depth: Cell<u32>,
    /// Of a vector.
    most_bits: u32,
}

impl<'s, 't> World<'s, 't> {
    pub fn new(library: &'s Library<'t>) -> Self {
        Self {
            library,
            shared: RefCell::default(),
            steps: Cell::new(0),
            depth: Cell::new(0),
            most_bits: super::value::MAX_BITS,
        }
    }

    /// For our own blocks, whose ports carry many wide buses side by side.
    pub fn with_any_width(self) -> Self {
        Self { most_bits: u32::MAX, ..self }
    }
}

/// A clone is the same scope.
#[derive(Clone)]
pub struct Scope<'s, 't> {
    pub block: &'s Block<'t>,
    parent: Option<&'s Scope<'s, 't>>,
    world: &'s World<'s, 't>,
    pub overrides: Rc<Overrides<'t>>,
    values: Values<'t>,
}

impl<'s, 't> Scope<'s, 't> {
    pub fn new(block: &'s Block<'t>, overrides: Overrides<'t>, world: &'s World<'s, 't>) -> Self {
        Self { block, parent: None, world, overrides: overrides.into(), values: Values::default() }
    }

    pub fn inner<'i>(&'i self, block: &'i Block<'t>) -> Scope<'i, 't> {
        Scope { parent: Some(self), ..Scope::new(block, Overrides::new(), self.world) }
    }

    /// `bits` as the width of a vector, if it is a legal one.
    pub fn vector_width(&self, bits: u64) -> Option<u32> {
        bits.try_into().ok().filter(|bits| (1..=self.world.most_bits).contains(bits))
    }

    /// This scope and those around it, from the inside out.
    fn outwards(&self) -> impl Iterator<Item = &Scope<'s, 't>> {
        std::iter::successors(Some(self), |scope| scope.parent)
    }

    /// Runs `work` as one step of evaluation, one level deeper.
    pub fn step<T>(
        &self,
        token: &Token,
        work: impl FnOnce() -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let World { steps, depth, .. } = self.world;
        if steps.get() == MAX_STEPS {
            return Err(limit_error(token, format!("constants take over {MAX_STEPS} steps")));
        }
        if depth.get() == MAX_DEPTH {
            return Err(limit_error(token, format!("constants nest over {MAX_DEPTH} deep")));
        }
        steps.update(|steps| steps + 1);
        depth.update(|depth| depth + 1);
        let result = work();
        depth.update(|depth| depth - 1);
        result
    }

    /// The value of the expression in `tokens`, which belong to `owner`.
    pub fn constant(&self, tokens: &'t [Token], owner: &'t Token) -> Evaluated {
        self.evaluate(&expression::parse(tokens, owner)?)
    }

    /// The scope that declares `path`: this one, one around it, or a package.
    pub fn home(&self, path: Path<'t>, declares: impl Fn(&Self, &str) -> bool) -> Option<Self> {
        let World { library, shared, .. } = self.world;
        let name = path.name.name();
        let of_shared = |key: &'t str, block: &'s Block<'t>| {
            let values = Rc::clone(shared.borrow_mut().entry(key).or_default());
            Self { values, ..Self::new(block, Overrides::new(), self.world) }
        };
        let package = |own: &'t Token| {
            let scope = of_shared(own.name(), library.package(own.name())?);
            declares(&scope, name).then_some(scope)
        };
        if let Some(stated) = path.package.filter(|stated| !stated.is("$unit")) {
            return package(stated);
        }
        let unit = of_shared("", &library.unit);
        self.outwards().chain([&unit]).find_map(|scope| {
            let imports = scope.block.imports.iter();
            let by_name = imports.clone().filter(|(_, item)| item.name() == name);
            let mut imports = by_name.chain(imports.filter(|(_, item)| item.is("*")));
            let own = declares(scope, name).then(|| scope.clone());
            own.or_else(|| imports.find_map(|(from, _)| package(from)))
        })
    }

    pub fn value_of(&self, path: Path<'t>) -> Evaluated {
        let (token, name) = (path.name, path.name.name());
        let home = self.home(path, |Self { block, values, .. }, name| {
            values.borrow().contains_key(name)
                || block.parameters.contains_key(name)
                || block.enumerators.contains_key(name)
        });
        let Some(home) = home else {
            return Err(not_constant(
                token,
                match path.package {
                    Some(package) => {
                        format!("no package `{}` in `sources` has this", package.name())
                    }
                    None => format!("`{name}` is no parameter of this module"),
                },
            ));
        };
        if let Some(value) = home.values.borrow().get(name) {
            return value.clone();
        }
        let value = home.step(token, || match home.block.parameters.get(name) {
            Some(parameter) => home.parameter(parameter),
            None => home.enumerator(&home.block.enumerators[name]),
        });
        home.define(token, value.clone());
        value
    }

    /// The function `path`, with the scope that declares it.
    pub fn function(&self, path: Path<'t>) -> Result<(Self, &'s Function<'t>), Diagnostic> {
        let home = self.home(path, |scope, name| scope.block.functions.contains_key(name));
        let home = home.ok_or_else(|| not_constant(path.name, "this function is not known"))?;
        let function = &home.block.functions[path.name.name()];
        Ok((home, function))
    }

    pub fn define(&self, name: &'t Token, value: Evaluated) {
        self.values.borrow_mut().insert(name.name(), value);
    }

    /// Changes the variable `name` in the scope that holds it.
    pub fn assign(&self, name: &'t Token, value: Value) {
        let holder = self.outwards().find(|scope| scope.values.borrow().contains_key(name.name()));
        holder.unwrap_or(self).define(name, Ok(value));
    }

    fn parameter(&self, parameter: &Declaration<'t>) -> Evaluated {
        let Declaration { name, data_type, .. } = *parameter;
        let written = parameter.value.unwrap_or_default();
        if parameter.is_type() {
            return Err(not_constant(name, "this is a type"));
        }
        let stated = self.declared_type(parameter)?;
        let value = match (self.overrides.get(name.name()), &stated) {
            (Some(given), _) => given.clone()?,
            (None, None) => self.constant(written, name)?,
            (None, Some(stated)) => self.filled(stated, written, name)?,
        };
        let signed = value.shape.signed || data_type.iter().any(|word| word.is("signed"));
        Ok(Value::new(
            value.number,
            stated.map_or(Shape { signed, ..value.shape }, |own| own.shape),
        ))
    }

    fn enumerator(&self, member: &Enumerator<'t>) -> Evaluated {
        let Enumerator { name, base, from: (written, places) } = *member;
        let shape = self.stated_type(base)?.map_or(Shape::INTEGER, |base| base.shape);
        let first = written.map(|written| self.assigned(&expression::parse(written, name)?, shape));
        Ok(Value::new(
            first.transpose()?.map(|first| first.number).unwrap_or_default() + places,
            shape,
        ))
    }

    /// Whether `branch` of an `if`, or of a `case` over `subject`, is taken once it is reached.
    pub fn takes(
        &self,
        subject: Option<&'t [Token]>,
        branch: &Branch<'t>,
    ) -> Result<bool, Diagnostic> {
        for &test in &branch.tests {
            let Some(first) = test.first() else { continue };
            let test = expression::parse(test, first)?;
            let taken = match subject {
                Some(subject) => self.compare(&expression::parse(subject, first)?, &test)?.is_eq(),
                None => self.evaluate(&test)?.is_true(),
            };
            if taken {
                return Ok(true);
            }
        }
        Ok(branch.tests.is_empty())
    }
}
