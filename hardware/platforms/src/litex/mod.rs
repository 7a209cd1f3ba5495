//! LiteX on a Lattice ECP5: LiteDRAM for memory, a serial line to the host, and open tools.

mod scripts;

use std::ops::RangeInclusive;

use olympus_boards::Limits;
use olympus_ir::board::{Board, Shell};
use olympus_ir::component::{Component, is_vhdl};
use olympus_ir::plan::Plan;
use olympus_ir::plan::shell::ShellTop;
use olympus_ir::{Bits, Bytes, Diagnostic, OutputFile, Resources};
use olympus_netlist::Module;

use crate::platform::{Platform, driver_files};
use crate::rtl::Rtl;
use crate::top::{charged, component, plain};

pub struct Litex;

/// The one target of litex-boards that the SoC and the driver's start of the SDRAM are written for.
const TARGET: &str = "radiona_ulx3s";
const SDRAM: Bytes = Bytes(32 << 20);
/// Each part, with the option that names it to nextpnr.
const PARTS: [(&str, &str); 4] =
    [("LFE5U-12F", "12k"), ("LFE5U-25F", "25k"), ("LFE5U-45F", "45k"), ("LFE5U-85F", "85k")];
/// The serial line needs enough cycles to a bit, and the SDRAM runs with a CAS latency of two.
const CLOCKS_MHZ: RangeInclusive<f64> = 20.0..=100.0;
const LEAST_PLL_MHZ: f64 = 3.125;

impl Platform for Litex {
    fn name(&self) -> &'static str {
        "litex"
    }

    fn shell(&self, _: &str) -> Shell {
        Shell { backend: "uart".into(), address_bits: Bits(32), ..Shell::default() }
    }

    fn limits(&self, _: &str) -> Option<Limits> {
        Some(Limits { shell: "LiteX", channels: 1, port_bits: &[32, 64, 128], burst_beats: 256 })
    }

    fn top_name(&self, system: &str) -> Option<String> {
        Some(format!("{system}_litex"))
    }

    fn clock_mhz(&self, asked: f64, _: bool) -> Result<f64, Diagnostic> {
        if CLOCKS_MHZ.contains(&asked) {
            return Ok(asked);
        }
        let (least, most) = CLOCKS_MHZ.into_inner();
        Err(Diagnostic::error("fixed-clock", format!("the LiteX SoC cannot run at {asked} MHz"))
            .help(format!(
                "its SDRAM and serial line share the units' clock, and need {least} to {most} MHz; \
                 give `--clock-mhz`, or a `clock_mhz` for this board under `boards:`"
            )))
    }

    fn check_second_clock(&self, mhz: f64) -> Result<(), String> {
        let why = || format!("the PLL makes no clock below {LEAST_PLL_MHZ} MHz");
        (mhz >= LEAST_PLL_MHZ).then_some(()).ok_or_else(why)
    }

    fn charged(&self, board: Board) -> Board {
        charged(board, Resources::default())
    }

    fn outline(&self, plan: &Plan) -> Option<ShellTop> {
        Some(plain::outline(plan, self.top_name(&plan.system.name)?, "sdram"))
    }

    fn refusals(&self, plan: &Plan) -> Vec<Diagnostic> {
        unknown_board(&plan.board).into_iter().chain(beyond_yosys(plan)).collect()
    }

    fn warnings(&self, plan: &Plan) -> Vec<Diagnostic> {
        Vec::from_iter((!plan.system.vendor.constraints.is_empty()).then(|| {
            let board = &plan.board.name;
            let message =
                format!("`vendor.constraints` is for Vivado, which `{board}` does not use");
            Diagnostic::warning("unused-setting", message)
                .help("move it under `boards:`, to the board that it is meant for")
        }))
    }

    fn top(&self, plan: &Plan) -> Option<Module> {
        Some(plain::module(plan, plan.top.as_ref()?))
    }

    fn components(&self, plan: &Plan, rtl: &Rtl) -> Vec<Component> {
        plan.top.iter().map(|top| component::describe(plan, top, rtl, &[])).collect()
    }

    fn scripts_folder(&self) -> &'static str {
        "litex"
    }

    fn scripts(&self, plan: &Plan, rtl: &Rtl) -> Vec<OutputFile> {
        scripts::files(plan, &self.components(plan, rtl)[0])
    }

    fn backend(&self) -> Vec<OutputFile> {
        driver_files!("uart.cpp", "uart.mk", "uart_bridge.hpp")
    }
}

fn nextpnr_device(board: &Board) -> Option<&'static str> {
    PARTS.iter().find(|(part, _)| *part == board.part).map(|(_, option)| *option)
}

/// A board file of the user's may describe another ULX3S, but no other board.
fn unknown_board(board: &Board) -> Option<Diagnostic> {
    let help = if board.platform != TARGET {
        format!("its `platform` must be `{TARGET}`")
    } else if board.technology != "ecp5" {
        "its `technology` must be `ecp5`".into()
    } else if nextpnr_device(board).is_none() {
        format!("its `part` must be one of {}", PARTS.map(|(part, _)| part).join(", "))
    } else if board.memories[0].bytes_per_channel > SDRAM {
        format!("its `mib_per_channel` can be at most {}", SDRAM.get() >> 20)
    } else {
        return None;
    };
    let message = format!("the LiteX SoC is not written for the board `{}`", board.name);
    Some(Diagnostic::error("bad-board", message).help(help))
}

/// Only Vivado reads VHDL, and makes the floating-point operators that HLS cores leave to it.
fn beyond_yosys(plan: &Plan) -> impl Iterator<Item = Diagnostic> {
    let cores = plan.system.kernels.iter().flat_map(|kernel| kernel.cores());
    cores.filter_map(|spec| {
        let what = match &spec.core {
            core if !core.vendor_ip.is_empty() => "AMD's IP",
            core if is_vhdl(core) => "VHDL",
            _ => return None,
        };
        let message = format!("`{}` uses {what}, which Yosys cannot build", spec.name);
        let help = "give the whole core in plain Verilog, or build for a board of AMD's";
        Some(Diagnostic::error("needs-vivado", message).at(&spec.span, "").help(help))
    })
}
