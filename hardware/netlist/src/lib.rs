//! A small netlist for generated modules, and the one Verilog printer.
//!
//! It can wire library blocks, and describe a datapath of its own. Every expression knows its width,
//! and a mismatch panics, since it can only be our bug.

mod arithmetic;
mod check;
mod datapath;
mod expr;
pub mod names;
mod print;
mod spelling;
mod unread;

use serde::{Deserialize, Serialize};
use std::collections::HashSet;

pub use arithmetic::Sign;
pub use datapath::{Memory, Reset};
pub use expr::Expr;
pub use unread::drop_unread_input;

use crate::names::is_verilog_keyword;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    Input,
    Output,
}

impl Direction {
    #[must_use]
    pub fn reversed(self) -> Self {
        if self == Self::Input { Self::Output } else { Self::Input }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Port {
    pub name: String,
    pub direction: Direction,
    pub width: u32,
    /// A comment that opens a group of ports with this one.
    pub heading: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Parameter {
    Integer(u64),
    Text(String),
    /// A sized constant.
    Bits(Expr),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    pub module: String,
    pub name: String,
    pub parameters: Vec<(String, Parameter)>,
    pub connections: Vec<(String, Expr)>,
    /// A macro whose definition leaves the instance out.
    omitted_by: Option<String>,
}

impl Instance {
    pub fn new(module: impl Into<String>, name: impl Into<String>) -> Self {
        let (module, name) = (module.into(), name.into());
        Self { module, name, parameters: Vec::new(), connections: Vec::new(), omitted_by: None }
    }

    #[must_use]
    pub fn unless_defined(self, name: String) -> Self {
        Self { omitted_by: Some(name), ..self }
    }

    #[must_use]
    pub fn parameter(self, name: &str, value: impl Into<u64>) -> Self {
        // A number without a size is a signed one of 32 bits.
        self.parameter_as(
            name,
            match value.into() {
                small @ ..0x8000_0000 => Parameter::Integer(small),
                large => Parameter::Bits(Expr::literal(64, large)),
            },
        )
    }

    #[must_use]
    pub fn parameter_as(mut self, name: &str, value: Parameter) -> Self {
        self.parameters.push((name.to_owned(), value));
        self
    }

    #[must_use]
    pub fn connect(mut self, port: impl Into<String>, value: &Expr) -> Self {
        self.connections.push((port.into(), value.clone()));
        self
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Item {
    Section(String),
    Comment(String),
    Wire { name: String, width: u32, value: Option<Expr> },
    Register { name: String, width: u32, initial: Option<Expr> },
    Assign { target: Expr, value: Expr },
    Memory { memory: Memory, contents: Vec<Expr> },
    Case { target: Expr, selector: Expr, arms: Vec<(Expr, Expr)>, otherwise: Expr },
    Update { clock: Expr, reset: Option<Reset>, enable: Option<Expr>, target: Expr, value: Expr },
    Instance(Instance),
}

/// A module under construction. Items print in the order in which they were added.
#[derive(Clone, Debug)]
pub struct Module {
    pub name: String,
    /// The comment at the head of the file: what was decided, and why.
    pub header: String,
    ports: Vec<Port>,
    port_waivers: Vec<(&'static str, &'static str)>,
    items: Vec<Item>,
    unused: Vec<Expr>,
    next_heading: Option<String>,
    names: HashSet<String>,
}

impl Module {
    pub fn new(name: impl Into<String>, header: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            header: header.into(),
            ports: Vec::new(),
            port_waivers: Vec::new(),
            items: Vec::new(),
            unused: Vec::new(),
            next_heading: None,
            names: HashSet::new(),
        }
    }

    pub fn ports(&self) -> &[Port] {
        &self.ports
    }

    pub fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.items.iter().filter_map(|item| match item {
            Item::Instance(instance) => Some(instance),
            _ => None,
        })
    }

    /// Opens a group of ports under a comment.
    pub fn port_group(&mut self, heading: impl Into<String>) {
        self.next_heading = Some(heading.into());
    }

    /// Adds a port, which keeps its exact name. Add ports before wires.
    pub fn port(&mut self, direction: Direction, name: impl Into<String>, width: u32) -> Expr {
        let name = name.into();
        assert!(self.names.insert(name.clone()), "`{}` declares `{name}` twice", self.name);
        let heading = self.next_heading.take();
        self.ports.push(Port { name: name.clone(), direction, width, heading });
        Expr::net(name, width)
    }

    pub fn input(&mut self, name: impl Into<String>, width: u32) -> Expr {
        self.port(Direction::Input, name, width)
    }

    pub fn output(&mut self, name: impl Into<String>, width: u32) -> Expr {
        self.port(Direction::Output, name, width)
    }

    /// Turns off one of Verilator's warnings for the list of ports.
    pub fn waive_for_ports(&mut self, rule: &'static str, reason: &'static str) {
        self.port_waivers.push((rule, reason));
    }

    /// Opens a titled part of the body.
    pub fn section(&mut self, title: impl Into<String>) {
        self.items.push(Item::Section(title.into()));
    }

    pub fn comment(&mut self, text: impl Into<String>) {
        self.items.push(Item::Comment(text.into()));
    }

    pub fn declares(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Declares a wire. A name that is taken or reserved gains a number.
    pub fn wire(&mut self, name: impl Into<String>, width: u32) -> Expr {
        let name = self.claim(name.into());
        self.items.push(Item::Wire { name: name.clone(), width, value: None });
        Expr::net(name, width)
    }

    /// Declares a wire that carries `value`.
    pub fn define(&mut self, name: impl Into<String>, value: Expr) -> Expr {
        let (name, width) = (self.claim(name.into()), value.width());
        self.items.push(Item::Wire { name: name.clone(), width, value: Some(value) });
        Expr::net(name, width)
    }

    /// Declares a register, with its power-up value if it needs one. Drive it with `update`.
    pub fn register(&mut self, name: impl Into<String>, width: u32, initial: Option<Expr>) -> Expr {
        let name = self.claim(name.into());
        self.items.push(Item::Register { name: name.clone(), width, initial });
        Expr::net(name, width)
    }

    pub fn update(&mut self, clock: &Expr, enable: Option<Expr>, target: &Expr, value: Expr) {
        self.push_update(clock, None, enable, target, value);
    }

    fn push_update(
        &mut self,
        clock: &Expr,
        reset: Option<Reset>,
        enable: Option<Expr>,
        target: &Expr,
        value: Expr,
    ) {
        assert_eq!(target.width(), value.width(), "{target} <= {value}");
        assert!(enable.iter().chain([clock]).all(|bit| bit.width() == 1), "the enable of {target}");
        let (clock, target) = (clock.clone(), target.clone());
        self.items.push(Item::Update { clock, reset, enable, target, value });
    }

    pub fn assign(&mut self, target: &Expr, value: Expr) {
        assert_eq!(target.width(), value.width(), "{target} = {value}");
        self.items.push(Item::Assign { target: target.clone(), value });
    }

    pub fn instantiate(&mut self, mut instance: Instance) {
        instance.name = self.claim(instance.name);
        self.items.push(Item::Instance(instance));
    }

    /// Records that `bits` may be left unread, which keeps linters quiet about those that are.
    pub fn leave_unused(&mut self, bits: Expr) {
        self.unused.push(bits);
    }

    fn claim(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        for number in 2.. {
            if !is_verilog_keyword(&name) && self.names.insert(name.clone()) {
                break;
            }
            name = format!("{wanted}_{number}");
        }
        name
    }
}
