//! Calls: of containers' methods, of mathematical functions, and of helpers, which are inlined.

use super::run::{Runner, Scope};
use super::values::{Class, Id, Node, Op, Origin};
use super::{Called, Drawn, Store};
use crate::syntax::{Call, Expr, Function, Name, Type};

/// In expressions: the largest helper that is inlined, and all helpers of one function together.
const LARGEST_HELPER: usize = 900;
const INLINING_BUDGET: usize = 5000;
const DEEPEST_CALL: usize = 8;

impl<'p> Runner<'p> {
    /// The element that `v.at(i)`, `v.back()` or `matrix(i, j)` names.
    pub fn accessor(&mut self, call: &'p Call) -> Option<Id> {
        let (array, indices) = match (&call.receiver, &*call.name, call.arguments.len()) {
            (Some(receiver), "at", 1..) | (Some(receiver), "front" | "back", 0) => {
                (self.value(receiver), &call.arguments)
            }
            (None, name, 1..) => {
                let place = self.in_scope(name)?;
                let is_indexed =
                    call.arguments.len() <= 2 && self.flow.values.rank(place).is_none();
                let value = self.read(place);
                let is_matrix =
                    self.flow.values.root_variable(value)?.kind.element.contains(['M', 'V']);
                (Some(value).filter(|_| is_indexed && is_matrix)?, &call.arguments)
            }
            _ => return None,
        };
        let mut indices: Vec<Id> = indices.iter().map(|index| self.value(index)).collect();
        if indices.is_empty() {
            let size = self.size_of(array);
            let size = self.read(size);
            let is_last = f64::from(u8::from(&*call.name == "back"));
            indices.push(self.flow.values.sum(&[(size, is_last)], -is_last));
        }
        Some(indices.into_iter().fold(array, |array, index| self.element(array, index)))
    }

    pub fn call(&mut self, call: &'p Call) -> Id {
        if let Some(place) = self.accessor(call) {
            return self.read(place);
        }
        let receiver = call.receiver.as_ref().map(|receiver| self.place(receiver));
        let (places, arguments): (Vec<Id>, Vec<Id>) =
            call.arguments.iter().map(|part| self.argument(part)).unzip();
        if let Some((name, is_whole)) =
            self.generators.iter().find(|own| own.0 == call.name && receiver.is_none())
        {
            let kind = Type::named(if *is_whole { "int" } else { "double" });
            let value = self.flow.values.variable("", Origin::Local, kind);
            self.flow.draws.push(Drawn { generator: name.clone(), value, inside: self.inside });
            return value;
        }
        let built_in = match receiver {
            Some(receiver) => self.method(receiver, &call.name, &arguments),
            None => self.mathematics(&call.name, &arguments),
        };
        if let Some(value) = built_in {
            return value;
        }
        if let Some(held) = self.in_scope(&call.name).map(|place| self.read(place))
            && let Node::Lambda(index) = *self.flow.values.node(held)
            && self.inlined < INLINING_BUDGET
            && self.depth < DEEPEST_CALL * 4
        {
            let (function, file, scope) = self.lambdas[index].clone();
            return self.inline(function, file, scope, &places, &arguments);
        }
        let id = self.program.function(&call.name, arguments.len(), self.file);
        let helper = id.filter(|id| {
            let size = self.program.functions[*id].1.size;
            let is_affordable = size <= LARGEST_HELPER && self.inlined + size <= INLINING_BUDGET;
            is_affordable && self.active.len() < DEEPEST_CALL && !self.active.contains(id)
        });
        let (name, is_inlined) = (call.name.clone(), helper.is_some());
        self.flow.calls.push(Called {
            name,
            function: id,
            arguments: arguments.clone(),
            is_inlined,
            inside: self.inside,
        });
        let Some(helper) = helper else { return self.opaque(&call.name, arguments) };
        let (file, function) = &self.program.functions[helper];
        self.active.push(helper);
        let result = self.inline(function, *file, Scope::new(), &places, &arguments);
        self.active.pop();
        result
    }

    /// Its place and its value.
    fn argument(&mut self, argument: &'p Expr) -> (Id, Id) {
        let place = self.place(argument);
        let is_named = matches!(argument, Expr::Name(_) | Expr::Index(..) | Expr::Member(..));
        let is_accessor =
            matches!(argument, Expr::Call(call) if ["at", "front", "back"].contains(&&*call.name));
        (place, if is_named || is_accessor { self.read_target(place) } else { place })
    }

    pub fn call_prelude(&mut self, name: &str, arguments: &[Id]) {
        let prelude = self.program.files.len() - 1;
        if let Some(id) = self.program.function(name, arguments.len(), prelude) {
            self.inline(&self.program.functions[id].1, prelude, Scope::new(), arguments, arguments);
        }
    }

    fn inline(
        &mut self,
        function: &'p Function,
        file: usize,
        scope: Scope,
        places: &[Id],
        arguments: &[Id],
    ) -> Id {
        self.inlined += function.size + 1;
        let (first_new, result) = (self.flow.values.variables.len(), self.unknown());
        let scope = std::mem::replace(&mut self.scope, scope);
        let (file, outer_result) =
            (std::mem::replace(&mut self.file, file), std::mem::replace(&mut self.result, result));
        for (index, parameter) in function.parameters.iter().enumerate() {
            match arguments.get(index) {
                Some(_) if parameter.kind.is_reference && !parameter.kind.is_const => {
                    self.scope.push((parameter.name.clone(), places[index]));
                }
                Some(argument) => {
                    let mut own = parameter.clone();
                    own.kind.is_reference = false;
                    let place = self.introduce(&own, Origin::Local);
                    self.assign(place, *argument);
                }
                None => drop(self.declare(parameter, Origin::Local)),
            }
        }
        let was_in_helper = std::mem::replace(&mut self.is_in_helper, true);
        self.block(&function.body);
        self.is_in_helper = was_in_helper;
        let value = self.read(result);
        let places: Vec<Id> = self.state.range(result..).map(|(place, _)| *place).collect();
        for place in places {
            if self.is_temporary(place, first_new) && self.flow.values.root(place) != value {
                self.state.remove(&place);
            }
        }
        (self.scope, self.file, self.result) = (scope, file, outer_result);
        value
    }

    /// An unknown function may fill any of the program's own buffers that it is given.
    fn opaque(&mut self, name: &Name, arguments: Vec<Id>) -> Id {
        let value =
            self.flow.values.intern(Node::Call(name.clone(), arguments.clone(), self.inside));
        for pointer in arguments.into_iter().filter(|_| &**name != "free") {
            let values = &self.flow.values;
            let is_buffer = values.rank(pointer) > Some(0) && values.table(pointer).is_none();
            let is_own = values.origin(pointer) == Origin::Local || values.root(pointer) != pointer;
            if is_buffer && is_own || values.applied(Op::Address, pointer).is_some() {
                let zero = self.flow.values.whole(0.0);
                let place = self.element(pointer, zero);
                self.flush(place);
                self.flow.record(Store { place, value, inside: self.inside });
            }
        }
        value
    }

    fn method(&mut self, receiver: Id, name: &str, arguments: &[Id]) -> Option<Id> {
        let container = self.read_target(receiver);
        let size = self.size_of(container);
        Some(match (name, arguments) {
            ("size" | "length", []) => self.read(size),
            ("data" | "begin" | "cbegin" | "get", []) => container,
            ("end" | "cend", []) => {
                let size = self.read(size);
                self.flow.values.add(container, size)
            }
            ("real" | "imag", []) => self.read_member(receiver, &format!("{name}()").into()),
            ("resize" | "assign", [count, ..]) if self.flow.values.rank(*count) <= Some(0) => {
                self.write(size, *count);
                size
            }
            ("push_back" | "emplace_back" | "push_front", [first, ..]) => {
                let value = if arguments.len() > 1 {
                    self.flow.values.apply(Op::List, arguments)
                } else {
                    *first
                };
                let counter = self.inside.filter(|_| name != "push_front").map(Node::Counter);
                let index =
                    counter.map(|c| self.flow.values.intern(c)).unwrap_or_else(|| self.unknown());
                let place = self.element(container, index);
                self.state.remove(&size);
                let (name, inside) = (name.into(), self.inside);
                self.flow.calls.push(Called {
                    name,
                    function: None,
                    arguments: Vec::new(),
                    is_inlined: false,
                    inside,
                });
                self.write(place, value);
                value
            }
            ("reserve" | "clear" | "empty" | "swap" | "pop_back" | "pop_front", _) => {
                self.unknown()
            }
            _ => return None,
        })
    }

    fn mathematics(&mut self, name: &str, arguments: &[Id]) -> Option<Id> {
        let op = match (name, arguments) {
            ("min" | "fmin" | "fminf" | "MIN", [_, ..]) => Op::Min,
            ("max" | "fmax" | "fmaxf" | "MAX", [_, ..]) => Op::Max,
            ("abs" | "fabs" | "fabsf" | "fabsl" | "labs" | "ABS", [_]) => Op::Abs,
            ("sqrt" | "sqrtf" | "sqrtl", [_]) => Op::Root,
            ("pow" | "powf" | "powl", [_, _]) => Op::Power,
            ("complex" | "CMPLX" | "CMPLXF", [_, _]) => Op::List,
            ("creal" | "crealf" | "real", [z]) => {
                return Some(self.read_member(*z, &"real()".into()));
            }
            ("cimag" | "cimagf" | "imag", [z]) => {
                return Some(self.read_member(*z, &"imag()".into()));
            }
            ("move", [only]) => return Some(*only),
            (
                "malloc" | "calloc" | "realloc" | "aligned_alloc" | "alloca" | "vector"
                | "make_unique",
                _,
            ) => {
                return Some(self.fresh());
            }
            _ => {
                let kind = self.program.resolved(&Type::named(name), self.file);
                return match (Class::of(&kind.element), arguments) {
                    _ if kind.is_container => Some(self.fresh()),
                    _ if self.program.function(name, arguments.len(), self.file).is_some() => None,
                    (Class::Complex, [_, _]) => Some(self.flow.values.apply(Op::List, arguments)),
                    (Class::Whole | Class::Real | Class::Complex, [only]) if name.len() > 2 => {
                        Some(*only)
                    }
                    _ => None,
                };
            }
        };
        Some(self.flow.values.apply(op, arguments))
    }
}
