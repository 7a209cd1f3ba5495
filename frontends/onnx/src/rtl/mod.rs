//! The Verilog of a folded network: a module for each layer, and a top module that connects them.
//!
//! A layer's module is a pipeline that never waits. All that waits is in the top module: the FIFOs
//! that catch what such pipelines give, and the windows and changes of width that feed them.

mod adders;
mod builder;
mod core;
mod dot;
mod linear;
mod loading;
mod maps;
mod sharing;
mod softmax;
mod top;
mod turns;

use olympus_ir::OutputFile;
use olympus_netlist::{Expr, Module};

use self::builder::{Builder, Flow, split};
pub use self::core::{Host, Written, written};
use self::dot::Schedule;
use self::loading::Loading;
use crate::fold::{Figures, Fold, Pace};
use crate::layers::{Function, Network};

#[derive(Debug)]
struct Datapath {
    module: Module,
    /// The contents of its ROMs.
    files: Vec<OutputFile>,
    /// The words that it takes from the host.
    loaded: Vec<u32>,
    figures: Figures,
}

pub fn sketch(network: &Network, place: usize, fold: Fold) -> Figures {
    datapath(network, place, fold, None).map(|own| own.figures).unwrap_or_default()
}

/// A word for the layer's names in the Verilog.
pub fn kind_of(function: &Function) -> &'static str {
    match function {
        Function::Input(_) => "input",
        Function::Output(_) => "output",
        Function::Offset(_) => "offset",
        Function::Order => "order",
        Function::ToFixed { .. } => "to_fixed",
        Function::ToFloat { .. } => "to_float",
        Function::Thresholds(_) => "thresholds",
        Function::Table(_) => "table",
        Function::Linear(linear) if linear.lines.items[0].factors.len() > 1 => "add",
        Function::Linear(_) => "scale",
        Function::Dot(dot) if dot.window.places() * dot.window.taps() == 1 => "dense",
        Function::Dot(_) => "convolution",
        Function::Pool { .. } => "pool",
        Function::Transpose { .. } => "transpose",
        Function::Softmax { .. } => "softmax",
        Function::ArgMax { .. } => "arg_max",
    }
}

/// The module of the layer at `place`, in the core `top`; or only a sketch of it. A port has none.
fn datapath(network: &Network, place: usize, fold: Fold, top: Option<&str>) -> Option<Datapath> {
    let (layer, pace) = (&network.layers[place], Pace::new(network, place, fold));
    if matches!(layer.function, Function::Input(_) | Function::Output(_)) {
        return None;
    }
    let (name, bits) =
        (format!("{}_{}{place}", top.unwrap_or("sketch"), kind_of(&layer.function)), layer.bits());
    let taken = fold.lanes * fold.taps[0] * fold.taps[1];
    let header = format!(
        "Generated for {}.\n\nIn one cycle it takes {taken} codes, and gives up to {} of {bits} bits. \
         Codes are unsigned,\nand the first is lowest. It never waits, and is busy for {} cycles of a sample.",
        layer.origin, pace.lanes, pace.issued
    );
    let mut builder = Builder::new(Module::new(name, header), ["clk", "rst"], top.is_none());
    builder.loading = network.is_loaded.then(Loading::default);
    let (valid, mut lanes) = (builder.module.input("in_valid", 1), Vec::new());
    let mosts: Vec<u64> =
        layer.operands.iter().map(|&operand| network.layers[operand].most).collect();
    for (&operand, port) in layer.operands.iter().zip(top::OPERAND_PORTS) {
        lanes.extend(split(
            &builder.module.input(port, taken as u32 * network.layers[operand].bits()),
            taken,
        ));
    }
    let out_valid = builder.module.output("out_valid", 1);
    let out_codes = builder.module.output("out_codes", pace.lanes as u32 * bits);
    builder.module.leave_unused(Expr::concat([builder.clock.clone(), builder.reset.clone()]));

    let (flow, mut multipliers) = (Flow { valid, lanes, age: 0 }, 0);
    let result = match &layer.function {
        Function::Input(_) | Function::Output(_) => unreachable!("a port has no module"),
        Function::Offset(offset) => maps::offset(&mut builder, &flow, *offset, bits),
        Function::Order => maps::order(&mut builder, &flow),
        Function::ToFixed { fraction_bits } => {
            maps::to_fixed(&mut builder, &flow, *fraction_bits, bits)
        }
        Function::ToFloat { zero, exponent } => {
            maps::to_float(&mut builder, &flow, mosts[0], *zero, *exponent)
        }
        Function::Thresholds(classed) => maps::thresholds(&mut builder, &flow, classed, bits),
        Function::Table(classed) => maps::table(&mut builder, &flow, classed),
        Function::Linear(lines) => linear::linear(&mut builder, &flow, lines, &mosts, bits),
        Function::Dot(dot) if Schedule::new(dot, fold).is_unrolled() && !network.is_loaded => {
            adders::unrolled(&mut builder, &flow, dot, fold, mosts[0], bits)
        }
        Function::Dot(dot) => {
            multipliers = taken * fold.outputs;
            dot::multiplied(&mut builder, &flow, dot, fold, bits)
        }
        Function::Pool { window, is_max, .. } => {
            let taps =
                |lane| Expr::concat(flow.lanes.iter().skip(lane).step_by(fold.lanes).cloned());
            let (channels, count) = (
                Flow { lanes: (0..fold.lanes).map(taps).collect(), ..flow.clone() },
                taken / fold.lanes,
            );
            builder.reduce(&channels, [count, window.taps() / count], bits, *is_max)
        }
        Function::Transpose { rows, .. } => {
            maps::transpose(&mut builder, &flow, fold.lanes, rows / fold.taps[0])
        }
        Function::Softmax { length } => softmax::softmax(&mut builder, &flow, *length),
        Function::ArgMax { length, takes_last } => {
            maps::arg_max(&mut builder, &flow, *length, *takes_last)
        }
    };
    if builder.has_loaded_tables() {
        builder.load_through_ports();
    }
    let Builder { mut module, cost, files, loading, .. } = builder;
    let loaded = loading.map(|own| own.contents).unwrap_or_default();
    module.assign(&out_valid, result.valid);
    module.assign(&out_codes, Expr::concat(result.lanes));
    Some(Datapath {
        module,
        files,
        loaded,
        figures: Figures { cost, latency: result.age, multipliers },
    })
}
