//! Zynq-7000 and Zynq UltraScale+, whose own processor is the host.

mod scripts;

use olympus_boards::Limits;
use olympus_ir::board::{Board, Shell};
use olympus_ir::component::Component;
use olympus_ir::plan::Plan;
use olympus_ir::plan::shell::ShellTop;
use olympus_ir::{Bits, OutputFile, Resources};
use olympus_netlist::Module;

use crate::platform::{Platform, driver_files};
use crate::rtl::Rtl;
use crate::top::{charged, component, plain};

pub struct Zynq;

/// The ports of a Zynq-7000 are AXI3, with addresses of 32 bits.
fn is_series_7(technology: &str) -> bool {
    technology == "xc7"
}

impl Platform for Zynq {
    fn name(&self) -> &'static str {
        "zynq"
    }

    fn shell(&self, technology: &str) -> Shell {
        Shell {
            backend: "uio".into(),
            address_bits: Bits(if is_series_7(technology) { 32 } else { 64 }),
            shares_host_memory: true,
            is_own_host: true,
            ..Shell::default()
        }
    }

    fn limits(&self, technology: &str) -> Option<Limits> {
        let (shell, port_bits, burst_beats) = match is_series_7(technology) {
            true => ("a Zynq-7000", &[32, 64][..], 16),
            false => ("a Zynq UltraScale+", &[32, 64, 128][..], 256),
        };
        Some(Limits { shell, channels: 4, port_bits, burst_beats })
    }

    fn top_name(&self, system: &str) -> Option<String> {
        Some(format!("{system}_zynq"))
    }

    fn check_second_clock(&self, _: f64) -> Result<(), String> {
        Ok(())
    }

    fn charged(&self, board: Board) -> Board {
        charged(board, Resources::default())
    }

    fn outline(&self, plan: &Plan) -> Option<ShellTop> {
        Some(plain::outline(plan, self.top_name(&plan.system.name)?, "hp"))
    }

    fn top(&self, plan: &Plan) -> Option<Module> {
        Some(plain::module(plan, plan.top.as_ref()?))
    }

    fn components(&self, plan: &Plan, rtl: &Rtl) -> Vec<Component> {
        plan.top.iter().map(|top| component::describe(plan, top, rtl, &[])).collect()
    }

    fn scripts(&self, plan: &Plan, rtl: &Rtl) -> Vec<OutputFile> {
        scripts::files(plan, &self.components(plan, rtl)[0])
    }

    fn backend(&self) -> Vec<OutputFile> {
        driver_files!("uio.cpp", "uio.hpp", "uio.mk")
    }
}
