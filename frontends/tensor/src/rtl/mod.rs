//! A design as one Verilog module, with the ports of an HLS core.

mod arithmetic;
mod control;
mod entry;
mod loops;
mod memories;
mod reads;
mod tiles;

use std::collections::HashMap;

use olympus_generated::{GeneratedCore, top_name};
use olympus_netlist::{Expr, Instance, Module, Reset};

use self::loops::Loops;
use self::memories::Memory;
pub use self::tiles::tiled_core;
use crate::design::Design;
use crate::program::Program;

struct Builder<'d> {
    design: &'d Design,
    /// For each array.
    names: Vec<String>,
    module: Module,
    clock: Expr,
    reset: Expr,
    /// What has been delayed already, and by how many cycles.
    delays: HashMap<(Expr, u64), Expr>,
}

/// The core `kernel`, which comes from the file `origin`. `ranges` are for each input's test data.
pub fn core(design: &Design, kernel: &str, origin: &str, ranges: &[[f64; 2]]) -> GeneratedCore {
    let names = crate::names::of_arrays(&design.program);
    let mut builder = Builder::new(design, kernel, entry::header(design, &names, origin), names);
    let handshake = builder.handshake();
    let mut memories: Vec<Memory> = builder.memories(design.program.live_arrays());
    let (starts, idle) = builder.control(&handshake);
    let mut engine = builder.engine_results();
    for (place, step) in design.program.steps.iter().enumerate() {
        builder.module.section(format!("Step {}", place + 1));
        builder.module.comment(Program::spell(step, &builder.names));
        let mut loops = Loops::new(&mut builder, place, [&starts[place], &Expr::ones(1), &idle]);
        let operands = builder.read(&mut loops, &mut memories);
        let results = builder.compute(&loops, &operands, &mut engine);
        builder.write(&mut loops, &memories, &results);
    }
    builder.engine(&engine);
    builder.drive_read_ports(&memories);
    GeneratedCore::of(&[builder.module], entry::describe(design, &builder.names, ranges))
}

impl<'d> Builder<'d> {
    fn new(design: &'d Design, kernel: &str, header: String, names: Vec<String>) -> Self {
        let mut module = Module::new(top_name(kernel), header);
        let (clock, reset) = (module.input("ap_clk", 1), module.input("ap_rst", 1));
        Self { design, names, module, clock, reset, delays: HashMap::new() }
    }

    /// A register that takes `value` in every cycle.
    fn registered(&mut self, name: String, value: Expr) -> Expr {
        let register = self.module.register(name, value.width(), None);
        self.module.update(&self.clock, None, &register, value);
        register
    }

    /// The same, for a bit that is cleared by the reset.
    fn flag(&mut self, name: String, value: impl FnOnce(Expr) -> Expr) -> Expr {
        let register = self.module.register(name, 1, None);
        let reset = Reset { when: self.reset.clone(), to: Expr::zeros(1) };
        self.module.update_or_reset(&self.clock, reset, None, &register, value(register.clone()));
        register
    }

    /// The net or constant `value`, so many cycles later.
    fn delayed(&mut self, value: &Expr, cycles: u64) -> Expr {
        if cycles == 0 || value.constant().is_some() {
            return value.clone();
        }
        let Self { module, clock, delays, .. } = self;
        let late = delays.entry((value.clone(), cycles)).or_insert_with(|| {
            let name = format!("{}_after{cycles}", value.to_string().trim_end_matches("_q"));
            let late = module.wire(&name, value.width());
            let delay = Instance::new("olympus_delay", format!("u_{name}"))
                .parameter("WIDTH", value.width())
                .parameter("CYCLES", cycles);
            module.instantiate(
                delay.connect("clk", clock).connect("in", value).connect("out", &late),
            );
            late
        });
        late.clone()
    }

    /// The bit `pulse`, so many cycles later unless a reset comes between. Its pulses are at least
    /// `spacing` apart.
    fn timed(&mut self, name: &str, pulse: &Expr, cycles: u64, spacing: u64) -> Expr {
        /// Of a timer that is a chain of registers.
        const LONGEST_CHAIN: u64 = 1024;
        let longest = if spacing > 16 { spacing } else { LONGEST_CHAIN };
        let (mut pulse, mut left) = (pulse.clone(), cycles);
        while left > 0 {
            let own = left.min(longest).min(1 << 30);
            left -= own;
            let name = if left == 0 { name.to_owned() } else { format!("{name}_in{left}") };
            let late = self.module.wire(&name, 1);
            let timer = Instance::new("olympus_timer", format!("u_{name}"))
                .parameter("CYCLES", own)
                .parameter("SPACING", spacing.min(1 << 30))
                .connect("clk", &self.clock)
                .connect("rst", &self.reset);
            self.module.instantiate(timer.connect("in", &pulse).connect("out", &late));
            pulse = late;
        }
        pulse
    }
}
