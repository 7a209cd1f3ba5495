//! Sets the temporaries of a stateful core back to zero, as at power-up, while the core is in reset.

use olympus_ir::index_bits;
use olympus_ir::memory::PortSignal;
use olympus_ir::plan::UnitDesign;
use olympus_ir::system::{CoreSpec, Role};
use olympus_netlist::{Expr, Instance, Module};

use super::link::{result_field, write_field};
use super::storage::Nets;
use crate::memories::holding_state;

/// A core that is reset in mid-job may still write what is in its pipeline.
const SETTLING_CYCLES: u64 = 16;

/// How long the core must stay in reset.
pub(super) fn cycles(kernel: &CoreSpec, design: &UnitDesign) -> u64 {
    let rows = holding_state(kernel, &design.memories.per_core)
        .into_iter()
        .map(|(memory, _)| memory.height);
    rows.reduce(|a, b| a + b).map_or(0, |rows| SETTLING_CYCLES + rows)
}

/// Comes between the core's side of `nets` and the memories and registers that they lead to.
pub(super) fn insert(kernel: &CoreSpec, design: &UnitDesign, module: &mut Module, nets: &mut Nets) {
    let reset = Expr::net("rst", 1);
    for array in kernel.arrays.iter().filter(|array| kernel.stateful && array.role == Role::Temp) {
        for name in array.values.iter().map(|value| array.part_name(value.part)) {
            nets.entry(write_field(&name)).and_modify(|net| *net = net.clone() | reset.clone());
            nets.entry(result_field(&name)).and_modify(|net| *net = zero_while(&reset, net));
        }
    }
    let memories = holding_state(kernel, &design.memories.per_core);
    if memories.is_empty() {
        return;
    }
    module.section("The state is wiped during a reset");
    let mut due = Expr::ones(1);
    let (settles, cycle) = wiper(module, "settle", SETTLING_CYCLES, &mut due);
    module.leave_unused(Expr::concat([settles, cycle]));
    for (memory, writer) in memories {
        let (wipes, row) = wiper(module, &format!("{}_wipe", memory.name), memory.height, &mut due);
        for port in &memory.ports {
            let enable = nets.entry(memory.signal_name(port, PortSignal::Enable));
            enable.and_modify(|net| *net = net.clone() & !reset.clone());
        }
        for signal in writer.signals() {
            let name = memory.signal_name(writer, signal);
            let own = nets[&name].clone();
            let both = match signal {
                PortSignal::ReadData | PortSignal::Blank => continue,
                PortSignal::Address => reset.clone().select(row.clone(), own),
                PortSignal::WriteData => zero_while(&reset, &own),
                _ => wipes.clone().repeated(own.width()) | own,
            };
            nets.insert(name.clone(), module.define(format!("{name}_or_wipe"), both));
        }
    }
    module.leave_unused(due);
}

fn zero_while(condition: &Expr, value: &Expr) -> Expr {
    condition.clone().select(Expr::zeros(value.width()), value.clone())
}

/// Whether it is at work, and its row. `due` becomes that of the next one.
fn wiper(module: &mut Module, name: &str, rows: u64, due: &mut Expr) -> (Expr, Expr) {
    let [wipes, done] = ["active", "done"].map(|part| module.wire(format!("{name}_{part}"), 1));
    let row = module.wire(format!("{name}_row"), index_bits(rows));
    module.instantiate(
        Instance::new("olympus_wiper", format!("u_{name}"))
            .parameter("ROWS", rows)
            .connect("clk", &Expr::net("clk", 1))
            .connect("core_rst", &Expr::net("rst", 1))
            .connect("due", due)
            .connect("done", &done)
            .connect("wipes", &wipes)
            .connect("row", &row),
    );
    *due = done;
    (wipes, row)
}
