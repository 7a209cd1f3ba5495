//! Matches an accelerator's ports to its memories' pins, by their names `<array>_<signal><index>`.

use std::collections::HashMap;

use olympus_ir::{Diagnostic, Diagnostics};
use olympus_netlist::{Direction, Expr, Instance, Module};

use crate::{Accelerator, Design, Logic, LogicPort, Pin, Signal};

const CLOCKS: [&str; 3] = ["clk", "CLK", "clock"];

pub struct Binding<'a> {
    pub accelerator: &'a Accelerator,
    pub logic: &'a Logic,
    pub clock: &'a LogicPort,
    /// Each pin of the accelerator's arrays, and its port if the accelerator has one.
    pins: Vec<(Pin, Option<&'a LogicPort>)>,
    /// The ports that lead to no memory, the clock among them.
    pub others: Vec<&'a LogicPort>,
}

impl<'a> Binding<'a> {
    pub fn new(
        design: &Design,
        accelerator: &'a Accelerator,
        warnings: &mut Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let logic = accelerator.logic.as_ref().expect("only an accelerator with logic is bound");
        let mut free: HashMap<&str, &LogicPort> =
            logic.ports.iter().map(|port| (&port.name[..], port)).collect();
        let (mut pins, mut errors) = (Vec::new(), Diagnostics::default());
        let prefix = |array| format!("{}_", &design.full_name(array)[accelerator.name.len() + 1..]);
        for (array, interface) in design.interfaces(accelerator.arrays.clone()) {
            let wanted = design.pins_with(&prefix(array), array, interface);
            let ports: Vec<_> = wanted.iter().map(|pin| free.remove(&pin.name[..])).collect();
            if ports.iter().all(Option::is_none) {
                let message = format!(
                    "`{}` has no `{}`, so that interface is tied off",
                    logic.module, wanted[0].name
                );
                warnings.push(Diagnostic::warning("unused-interface", message).at(&logic.span, ""));
            } else {
                errors.0.extend(
                    wanted.iter().zip(&ports).filter_map(|(pin, port)| mismatch(logic, pin, *port)),
                );
            }
            pins.extend(design.interface_pins(array, interface).into_iter().zip(ports));
        }
        let others: Vec<_> =
            logic.ports.iter().filter(|port| free.contains_key(&port.name[..])).collect();
        for array in accelerator.arrays.clone() {
            let prefix = prefix(array);
            errors.0.extend(others.iter().filter_map(|port| stray(port, &prefix)));
        }
        let is_clock = |port: &&LogicPort| {
            CLOCKS.contains(&&port.name[..])
                && port.direction == Direction::Input
                && port.width == 1
        };
        let clock = errors.recover(logic.ports.iter().find(is_clock).ok_or_else(|| {
            Diagnostic::error("no-clock", format!("`{}` has no clock", logic.module))
                .at(&logic.span, "")
                .help(format!("list a one-bit input called `{}`", CLOCKS.join("`, `")))
        }));
        match clock {
            Some(clock) if !errors.has_errors() => {
                Ok(Self { accelerator, logic, clock, pins, others })
            }
            _ => Err(errors),
        }
    }

    /// Wires the accelerator's instance to the memory's. Enables count only while `selected`.
    pub fn connect(
        &self,
        module: &mut Module,
        logic: &mut Instance,
        memory: &mut Instance,
        selected: Option<&Expr>,
    ) {
        let mut wire = |port: &LogicPort| {
            let wire = module.wire(format!("{}_{}", self.accelerator.name, port.name), port.width);
            logic.connections.push((port.name.clone(), wire.clone()));
            wire
        };
        let wires: Vec<_> =
            self.pins.iter().map(|(pin, port)| (pin, port.map(&mut wire))).collect();
        // An address with a spare bit set is beyond the array, and must not wrap round into it.
        let fits = |enable: &Pin| {
            let own = (enable.array, enable.interface, Signal::Address);
            let (pin, wire) =
                wires.iter().find(|(p, _)| (p.array, p.interface, p.signal) == own)?;
            let wire = wire.as_ref().filter(|wire| wire.width() > pin.width)?;
            Some(!wire.slice(pin.width, wire.width() - pin.width).any())
        };
        for (pin, wire) in &wires {
            let value = match wire {
                Some(wire) if pin.signal == Signal::Enable => {
                    selected.cloned().into_iter().chain(fits(pin)).fold(wire.clone(), |a, b| a & b)
                }
                Some(wire) => wire.resized(pin.width),
                None if pin.signal == Signal::ReadData => {
                    let wire = module.wire(&pin.name, pin.width);
                    module.leave_unused(wire.clone());
                    wire
                }
                None if pin.signal == Signal::WriteMask => Expr::ones(pin.width),
                None => Expr::zeros(pin.width),
            };
            memory.connections.push((pin.name.clone(), value));
        }
    }
}

fn mismatch(logic: &Logic, pin: &Pin, port: Option<&LogicPort>) -> Option<Diagnostic> {
    let direction = pin.signal.direction().reversed();
    let word = if direction == Direction::Input { "input" } else { "output" };
    let (message, span) = match port {
        None if pin.signal == Signal::WriteMask => return None,
        None => (format!("`{}` lacks the port `{}`", logic.module, pin.name), &logic.span),
        Some(port) if port.direction != direction => {
            (format!("`{}` must be an {word}", pin.name), &port.span)
        }
        Some(port) if port.width == pin.width => return None,
        // Spare address bits are zero for every word of the array.
        Some(port) if port.width > pin.width && pin.signal == Signal::Address => return None,
        Some(port) => (
            format!("`{}` has {} bits, and its array needs {}", pin.name, port.width, pin.width),
            &port.span,
        ),
    };
    let help =
        format!("the array file asks for `{{id: {}, dir: {word}, size: {}}}`", pin.name, pin.width);
    Some(Diagnostic::error("port-mismatch", message).at(span, "").help(help))
}

/// Refuses a port that is named like a pin of the array with `prefix`, though that has no such pin.
fn stray(port: &LogicPort, prefix: &str) -> Option<Diagnostic> {
    let rest = port.name.strip_prefix(prefix)?;
    let stem = rest.trim_end_matches(|digit: char| digit.is_ascii_digit());
    (stem != rest && Signal::ALL.iter().any(|signal| signal.stem() == stem)).then(|| {
        Diagnostic::error("port-mismatch", format!("the array has no pin for `{}`", port.name))
            .at(&port.span, "")
            .help("make the array's `interfaces` agree with the accelerator's ports")
    })
}
