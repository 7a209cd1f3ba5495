//! What lies between a memory's read data and a core that expects it later, or newer.

use olympus_ir::memory::{ArrayPort, MemoryArray, PortSignal};
use olympus_ir::system::{Array, MemoryPort, ReadDuringWrite, ReadStages};
use olympus_netlist::{Expr, Instance};

use super::core::Wiring;
use crate::memories::core_ports;

impl Wiring {
    /// What the core's pin gets, if the memory answers the core's `enable` with `data` a cycle later.
    pub fn by_read_rules(
        &mut self,
        array: &Array,
        memory: &MemoryArray,
        (pins, port): (&MemoryPort, &ArrayPort),
        enable: &Expr,
        mut data: Expr,
    ) -> Expr {
        let name = format!("{}_{}", memory.name, port.name);
        let of_part = core_ports(array).filter(|(other, _)| other.part == pins.part);
        let writers: Vec<_> = of_part.map(|(_, own)| own).filter(|w| w.access.writes()).collect();
        if pins.reads.during_write == ReadDuringWrite::New && !writers.is_empty() {
            let newer = self.module.wire(format!("{name}_new_data"), data.width());
            let instance = (self.write_first(&name, memory, port, &writers))
                .connect("rd_en", enable)
                .connect("old_data", &data)
                .connect("new_data", &newer);
            self.module.instantiate(instance);
            data = newer;
        }
        if pins.reads.latency > 1 {
            let late = self.module.wire(format!("{name}_late_data"), data.width());
            let is_free = pins.reads.stages == ReadStages::Free;
            let instance = Instance::new("olympus_read_stages", format!("u_{name}_stages"))
                .parameter("WIDTH", data.width())
                .parameter("STAGES", pins.reads.latency - 1)
                .connect("clk", &self.clock)
                .connect("advance", &if is_free { Expr::ones(1) } else { enable.clone() })
                .connect("early", &data)
                .connect("late", &late);
            self.module.instantiate(instance);
            data = late;
        }
        data
    }

    /// The block that shows `reader` what `writers` write, wired to what the memory sees of them.
    fn write_first(
        &mut self,
        name: &str,
        memory: &MemoryArray,
        reader: &ArrayPort,
        writers: &[ArrayPort],
    ) -> Instance {
        let own = self.sides(memory, reader);
        let sides: Vec<_> = writers.iter().map(|writer| self.sides(memory, writer)).collect();
        let masks = sides.iter().filter_map(|side| side.get(&PortSignal::WriteMask));
        let lanes = masks.map(Expr::width).max().unwrap_or(1);
        let enables = sides.iter().map(|side| {
            let all = [side.get(&PortSignal::Enable), side.get(&PortSignal::WriteEnable)];
            let all = all.into_iter().flatten().cloned();
            let writes = all.fold(own[&PortSignal::Enable].clone(), |a, b| a & b).repeated(lanes);
            side.get(&PortSignal::WriteMask).map_or(writes.clone(), |mask| writes & mask.clone())
        });
        let each = |signal| Expr::concat(sides.iter().map(|side| side[&signal].clone()));
        Instance::new("olympus_write_first", format!("u_{name}_write_first"))
            .parameter("ADDR_BITS", own[&PortSignal::Address].width())
            .parameter("WIDTH", memory.width)
            .parameter("LANES", lanes)
            .parameter("WRITERS", writers.len() as u64)
            .connect("clk", &self.clock)
            .connect("wr_en", &Expr::concat(enables))
            .connect("wr_addr", &each(PortSignal::Address))
            .connect("wr_data", &each(PortSignal::WriteData))
            .connect("rd_addr", &own[&PortSignal::Address])
    }
}
