//! The module that sets a library kernel's parameters, and so makes an ordinary core of it.
//!
//! A module cannot have a number of ports that depends on a parameter. So one wide port stands for
//! all parts of a partitioned array, and is split here into the ports that an HLS tool would give.

use olympus_hls::spec::Search;
use olympus_ir::{Diagnostic, Diagnostics, Span};
use olympus_netlist::{Direction, Expr, Instance, Module, Parameter};
use olympus_schema::InputFile;
use olympus_verilog::{self as verilog, Design};

use super::catalogue::Folder;
use olympus_schema::formula::Value;

/// What follows an array's name in the ports that have a slice for each part.
const DATA_PINS: [&str; 7] = ["", "_i", "_o", "_q0", "_q1", "_d0", "_d1"];
/// The same, for the outputs that all parts share.
const SHARED_PINS: [&str; 8] =
    ["_ap_vld", "_o_ap_vld", "_address0", "_address1", "_ce0", "_ce1", "_we0", "_we1"];

/// The parameterised module.
pub struct Inner<'a> {
    pub folder: &'a Folder,
    /// With the headers among them.
    pub listed: &'a [InputFile],
    pub files: &'a [InputFile],
    pub top: &'a str,
    /// Where the descriptor names it.
    pub span: Span,
    pub parameters: Vec<(String, Value)>,
    /// Arrays whose parts lie side by side in one wide port, each with the number of its parts.
    pub lanes: Vec<(String, u32)>,
}

/// Fills `module` with the ports of `inner`, and its one instance.
pub fn wrap(module: &mut Module, inner: &Inner) -> Result<(), Diagnostics> {
    let texts: Vec<_> = inner.files.iter().map(InputFile::to_source).collect();
    let design = Design::new(&texts, &mut Search::new(inner.listed, inner.folder.path()))?;
    let mut instance = Instance::new(inner.top, "u_kernel");
    let mut settings = Vec::new();
    for (name, value) in &inner.parameters {
        let whole = value.whole().ok().and_then(|whole| i32::try_from(whole).ok());
        let setting = match (value, whole) {
            (_, Some(whole @ 0..)) => Parameter::Integer(whole.unsigned_abs().into()),
            (Value::Reals(table), _) if !table.is_empty() => Parameter::Bits(float32s(table)),
            _ => {
                let message = format!("the Verilog cannot take this value of `{name}`");
                let help = "make it a number from 0 to 2147483647, or a table that is not empty";
                let error = Diagnostic::error("bad-formula", message).at(&inner.span, "");
                return Err(error.help(help).into());
            }
        };
        instance = instance.parameter_as(name, setting);
        settings.push((name.as_str(), whole));
    }
    let mut copies = Vec::new();
    for port in design.ports_with(inner.top, &inner.span, &settings)? {
        let direction = match port.direction {
            verilog::Direction::Input => Direction::Input,
            _ => Direction::Output,
        };
        let Some((array, pin, lanes)) = inner.lanes_of(&port.name) else {
            instance =
                instance.connect(&port.name, &module.port(direction, &port.name, port.width));
            continue;
        };
        let is_data = DATA_PINS.contains(&pin);
        if is_data && port.width % lanes != 0 || !is_data && direction == Direction::Input {
            let message = format!("this port cannot serve {lanes} parts of `{array}`");
            let error = Diagnostic::error("bad-partition", message).at(&port.span, "");
            return Err(error.help("make the data as wide as all parts together").into());
        }
        let width = if is_data { port.width / lanes } else { port.width };
        let part = |lane| module.port(direction, format!("{array}_{lane}{pin}"), width);
        let parts: Vec<Expr> = (0..lanes).map(part).collect();
        let joined = if is_data { Expr::concat(parts.clone()) } else { parts[0].clone() };
        instance = instance.connect(&port.name, &joined);
        copies.extend(parts.into_iter().skip(1).filter(|_| !is_data).map(|p| (p, joined.clone())));
    }
    module.instantiate(instance);
    for (copy, original) in copies {
        module.assign(&copy, original);
    }
    Ok(())
}

impl Inner<'_> {
    /// The array that `port` belongs to, the rest of its name, and the array's lanes.
    fn lanes_of<'p>(&self, port: &'p str) -> Option<(&str, &'p str, u32)> {
        self.lanes.iter().find_map(|(array, lanes)| {
            let pin = port.strip_prefix(array)?;
            let is_known = DATA_PINS.contains(&pin) || SHARED_PINS.contains(&pin);
            is_known.then_some((array.as_str(), pin, *lanes))
        })
    }
}

/// The first is the lowest.
fn float32s(table: &[f64]) -> Expr {
    Expr::concat(table.iter().map(|&real| Expr::literal(32, (real as f32).to_bits())))
}
