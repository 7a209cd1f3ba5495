//! Whether the kernels that cannot take the system's clock can have another.

use olympus_ir::Diagnostic;
use olympus_ir::board::Board;
use olympus_ir::system::System;

pub fn check(system: &System, board: &Board, bus_mhz: f64) -> Result<(), Diagnostic> {
    let pins = system.kernels.iter().filter_map(|kernel| kernel.pins.clock_mhz.as_ref());
    let mut slower = pins.filter(|pin| pin.value < bus_mhz);
    let Some(first) = slower.next() else { return Ok(()) };
    let refusal = |message: String| Diagnostic::error("second-clock", message).at(&first.span, "");
    if let Some(other) = slower.find(|other| other.value != first.value) {
        let lower = first.value.min(other.value);
        return Err(refusal("a system has two clocks at most".into())
            .at(&other.span, "")
            .help(format!("give both kernels `clock_mhz: {lower}`")));
    }
    let obstacle = match &system.cluster {
        Some(_) => Err("a cluster has one clock".into()),
        None => olympus_platforms::of(board).check_second_clock(first.value),
    };
    obstacle.map_err(|why| {
        let message = format!("a kernel cannot run at {} MHz beside {bus_mhz} MHz", first.value);
        refusal(message).help(why).help("set the system's `clock_mhz`, or make a faster core")
    })
}
