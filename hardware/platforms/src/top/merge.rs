//! Joins the masters of one channel to its memory port.

use olympus_ir::plan::shell::MERGED_OUTSTANDING;
use olympus_netlist::{Expr, Instance, Module};

use super::bundle::Bundle;

/// The fields of a burst that never change.
const CONSTANT_FIELDS: [&str; 8] =
    ["ID", "SIZE", "BURST", "LOCK", "CACHE", "PROT", "QOS", "REGION"];

/// One of the two merging blocks, by the signals that it carries.
struct Half {
    block: &'static str,
    address: &'static str,
    /// Each master has its own.
    to_memory: &'static [&'static str],
    from_memory: &'static [&'static str],
    /// From the memory to all masters at once.
    shared: &'static [&'static str],
}

const HALVES: [Half; 2] = [
    Half {
        block: "reads",
        address: "ARADDR",
        to_memory: &["ARVALID", "ARADDR", "ARLEN", "RREADY"],
        from_memory: &["ARREADY", "RVALID"],
        shared: &["RDATA", "RRESP", "RLAST"],
    },
    Half {
        block: "writes",
        address: "AWADDR",
        to_memory: &["AWVALID", "AWADDR", "AWLEN", "WVALID", "WDATA", "WSTRB", "WLAST", "BREADY"],
        from_memory: &["AWREADY", "WREADY", "BVALID"],
        shared: &["BRESP"],
    },
];

/// `port` needs the signals of [`HALVES`]. Its addresses may be narrower than the masters'. Those of
/// [`CONSTANT_FIELDS`] that it has are driven too.
pub fn connect(
    module: &mut Module,
    name: &str,
    [clock, reset]: [&Expr; 2],
    masters: &[Bundle],
    port: &Bundle,
) {
    for half in &HALVES {
        let address = module.wire(format!("{name}_{}", half.address.to_lowercase()), 64);
        drive(module, &port[half.address], &address);
        let outer = |signal: &str| if signal == half.address { &address } else { &port[signal] };
        if let [master] = masters {
            for signal in half.to_memory {
                module.assign(outer(signal), master[signal].clone());
            }
            for signal in half.from_memory.iter().chain(half.shared) {
                module.assign(&master[signal], outer(signal).clone());
            }
            continue;
        }
        let block = half.block;
        let mut instance =
            Instance::new(format!("olympus_merge_{block}"), format!("u_{name}_{block}"))
                .parameter("MASTERS", masters.len() as u64)
                .parameter("BUS_BITS", port["RDATA"].width())
                .parameter("OUTSTANDING", MERGED_OUTSTANDING)
                .connect("clk", clock)
                .connect("rst", reset);
        let own = (half.to_memory.iter().chain(half.from_memory))
            .map(|&signal| (signal, Expr::concat(masters.iter().map(|of| of[signal].clone()))));
        let shared = half.shared.iter().map(|&signal| (signal, masters[0][signal].clone()));
        for (signal, inner) in own.chain(shared) {
            let pin = signal.to_lowercase();
            instance = instance
                .connect(format!("s_{pin}"), &inner)
                .connect(format!("m_{pin}"), outer(signal));
        }
        for master in &masters[1..] {
            for signal in half.shared {
                module.assign(&master[signal], masters[0][signal].clone());
            }
        }
        module.instantiate(instance);
    }
    tie_off(module, masters, port);
}

/// Assigns as many low bits of `value` as `target` has.
fn drive(module: &mut Module, target: &Expr, value: &Expr) {
    module.assign(target, value.resized(target.width()));
    if let spare @ 1.. = value.width().saturating_sub(target.width()) {
        module.leave_unused(value.slice(target.width(), spare));
    }
}

fn tie_off(module: &mut Module, masters: &[Bundle], port: &Bundle) {
    let size = (port["RDATA"].width() / 8).ilog2();
    for (channel, field) in ["AR", "AW"].into_iter().flat_map(|c| CONSTANT_FIELDS.map(|f| (c, f))) {
        let signal = format!("{channel}{field}");
        nets(masters, &signal).for_each(|net| module.leave_unused(net.clone()));
        let Some(target) = port.get(&signal) else { continue };
        let value = match field {
            "SIZE" => size,
            // Incrementing.
            "BURST" => 1,
            // Modifiable and bufferable, so that an interconnect may reshape the burst.
            "CACHE" => 0b0011,
            _ => 0,
        };
        module.assign(target, Expr::literal(target.width(), value));
    }
    for signal in ["RID", "BID"] {
        nets(masters, signal).for_each(|net| module.assign(net, Expr::zeros(1)));
        port.get(signal).into_iter().for_each(|id| module.leave_unused(id.clone()));
    }
}

/// One signal, of each master that has it.
fn nets<'a>(masters: &'a [Bundle], signal: &'a str) -> impl Iterator<Item = &'a Expr> {
    masters.iter().filter_map(move |master| master.get(signal))
}
