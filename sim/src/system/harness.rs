//! Wraps a shell's top module for simulation.
//!
//! The wrapper adds no logic. It spells every bus as a unit does, so that one set of port models
//! serves all shells, and it shows each unit's interrupt, so that runs are timed to the cycle.

use std::fmt::Write;

use olympus_ir::plan::shell::{PENDING_NET, ShellTop};
use olympus_netlist::Direction;
use verilator_sys::{Design, Error, File, Model};

use super::{BuiltSystem, Options, models};

const NAME: &str = "olympus_harness";

/// The model of the plan's top, with the units that `options` chooses.
pub fn compile(system: BuiltSystem, top: &ShellTop, options: &Options) -> Result<Model, Error> {
    let mut design = Design { top: NAME.into(), ..models::of_shell_top(system, options)? };
    design.sources.push(File::new(format!("{NAME}.v"), verilog(top)));
    Model::compile(&design, system.cache)
}

fn verilog(top: &ShellTop) -> String {
    let (mut ports, mut connections) = (String::new(), Vec::new());
    let mut pass = |outer: &str, inner: &str, direction, width: u32| {
        let direction = if direction == Direction::Input { "input" } else { "output" };
        _ = writeln!(ports, "  {direction} wire [{}:0] {outer},", width - 1);
        connections.push(format!("    .{inner}({outer})"));
    };
    for interface in &top.buses {
        for signal in &interface.signals {
            let outer = match interface.signals.len() {
                1 => signal.port.clone(),
                _ => format!("{}_{}", interface.name, signal.logical),
            };
            pass(&outer, &signal.port, signal.direction, signal.width);
        }
    }
    for port in &top.plain_ports {
        pass(&port.name, &port.name, port.direction, port.width);
    }
    let (top, connections) = (&top.name, connections.join(",\n"));
    format!(
        "module {NAME} (\n{ports}  output wire [31:0] {PENDING_NET}\n);\n  \
         {top} u_top (\n{connections}\n  );\n  \
         assign {PENDING_NET} = u_top.{PENDING_NET};\nendmodule\n"
    )
}
