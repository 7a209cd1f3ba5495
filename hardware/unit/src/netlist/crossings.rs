//! The crossings between a unit's ports and its logic, where that runs on the second clock.

use olympus_ip_library::figures::clock::clock_fifo::{FULL_RATE_DEPTH, LEAST_DEPTH};
use olympus_ir::plan::{BusKind, BusSignal, SECOND_CLOCK};
use olympus_netlist::{Direction, Expr, Instance, Module};

use super::{Context, Top};

/// The fields of a master that never change, and so need no crossing.
const CONSTANT: [&str; 8] = ["ID", "SIZE", "BURST", "LOCK", "CACHE", "PROT", "QOS", "REGION"];

/// A clock with its reset.
type Domain = [&'static str; 2];
const BUS: Domain = ["ap_clk", "bus_rst"];
const OWN: Domain = [SECOND_CLOCK, "own_rst"];

impl Top<'_> {
    /// A port of the top module, as the unit's logic has it.
    pub(super) fn inside(&mut self, port: &str, width: u32) -> Expr {
        let name =
            format!("{}{port}", if self.context.design.has_second_clock { "own_" } else { "" });
        match self.module.declares(&name) {
            true => Expr::net(name, width),
            false => self.module.wire(name, width),
        }
    }
}

/// Brings the reset in and the interrupt out, and returns the clock of the unit's logic.
pub(super) fn open(context: Context<'_>, module: &mut Module) -> Expr {
    let [bus_clock, own_clock] = [BUS, OWN].map(|[clock, _]| Expr::net(clock, 1));
    if !context.design.has_second_clock {
        return bus_clock;
    }
    module.section(format!("All else runs on {SECOND_CLOCK}, and `own_` is its side of a port"));
    let [bus_reset, own_reset] = [BUS, OWN].map(|[_, reset]| module.wire(reset, 1));
    module.instantiate(
        Instance::new("olympus_clock_reset", "u_reset_crossing")
            .connect("bus_clk", &bus_clock)
            .connect("rst", &!Expr::net("ap_rst_n", 1))
            .connect("bus_rst", &bus_reset)
            .connect("own_clk", &own_clock)
            .connect("own_rst", &own_reset),
    );
    module.define("own_ap_rst_n", !own_reset);
    let interrupt = module.wire("own_interrupt", 1);
    module.instantiate(
        Instance::new("olympus_synchroniser", "u_interrupt_crossing")
            .connect("clk", &bus_clock)
            .connect("rst", &bus_reset)
            .connect("in", &interrupt)
            .connect("out", &Expr::net("interrupt", 1)),
    );
    own_clock
}

/// Joins `signals`, which are whole channels of the interface `name`, to their nets inside.
pub(super) fn cross(top: &mut Top<'_>, name: &str, kind: BusKind, signals: &[BusSignal]) {
    if !top.context.design.has_second_clock {
        return;
    }
    for channel in signals.chunk_by(|a, b| split(a).0 == split(b).0) {
        let sides =
            |own: &BusSignal| [Expr::net(&own.port, own.width), top.inside(&own.port, own.width)];
        let mut sides: Vec<[Expr; 2]> = channel.iter().map(sides).collect();
        let mut domains = [BUS, OWN];
        if channel[0].direction == Direction::Output {
            sides.iter_mut().for_each(|pair| pair.reverse());
            domains.reverse();
        }
        let is_constant = |at: &usize| CONSTANT.contains(&split(&channel[*at]).1);
        let (constant, carried): (Vec<_>, Vec<_>) = (2..channel.len()).partition(is_constant);
        for [from, to] in constant.iter().map(|&at| &sides[at]) {
            top.module.assign(to, from.clone());
        }
        let label = format!("u_{name}_{}_crossing", split(&channel[0]).0.to_lowercase());
        let depth = if kind == BusKind::Control { LEAST_DEPTH } else { FULL_RATE_DEPTH };
        let width: u32 = carried.iter().map(|&at| channel[at].width).sum();
        let mut fifo = Instance::new("olympus_clock_fifo", label)
            .parameter("WIDTH", width)
            .parameter("DEPTH", depth);
        for (side, (end, [clock, reset])) in ["in", "out"].into_iter().zip(domains).enumerate() {
            let data = Expr::concat(carried.iter().map(|&at| sides[at][side].clone()));
            fifo = (fifo.connect(format!("{end}_clk"), &Expr::net(clock, 1)))
                .connect(format!("{end}_rst"), &Expr::net(reset, 1))
                .connect(format!("{end}_valid"), &sides[0][side])
                .connect(format!("{end}_ready"), &sides[1][side])
                .connect(format!("{end}_data"), &data);
        }
        top.module.instantiate(fifo);
    }
}

/// Its channel and its field, as in `AR` and `ADDR`. A channel begins with `VALID` and `READY`.
fn split(signal: &BusSignal) -> (&str, &str) {
    signal.logical.split_at(if signal.logical.starts_with('A') { 2 } else { 1 })
}
