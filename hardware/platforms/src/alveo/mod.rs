//! Alveo cards. Vitis links the units one by one, so they need no top module around them.

mod kernel_xml;
mod scripts;
mod short_names;

use olympus_boards::Limits;
use olympus_ir::board::{Board, Shell};
use olympus_ir::component::Component;
use olympus_ir::plan::shell::ShellTop;
use olympus_ir::plan::{KernelPlan, Plan, SizedKernel};
use olympus_ir::{Bits, OutputFile};
use olympus_netlist::Module;

use crate::platform::{Platform, driver_files};
use crate::rtl::Rtl;

pub struct Alveo;

impl Platform for Alveo {
    fn name(&self) -> &'static str {
        "alveo"
    }

    fn shell(&self, _: &str) -> Shell {
        Shell {
            backend: "xrt".into(),
            address_bits: Bits(64),
            uses_vitis: true,
            ..Shell::default()
        }
    }

    fn limits(&self, _: &str) -> Option<Limits> {
        None
    }

    fn top_name(&self, _: &str) -> Option<String> {
        None
    }

    fn check_second_clock(&self, _: f64) -> Result<(), String> {
        Ok(())
    }

    fn charged(&self, board: Board) -> Board {
        board
    }

    fn name_units(&self, kernels: &[SizedKernel], plans: &mut [KernelPlan]) {
        short_names::shorten(kernels, plans);
    }

    fn outline(&self, _: &Plan) -> Option<ShellTop> {
        None
    }

    fn top(&self, _: &Plan) -> Option<Module> {
        None
    }

    fn components(&self, plan: &Plan, _: &Rtl) -> Vec<Component> {
        plan.designs()
            .map(|(kernel, design)| olympus_unit::component::unit(plan, kernel, design))
            .collect()
    }

    fn scripts(&self, plan: &Plan, rtl: &Rtl) -> Vec<OutputFile> {
        scripts::files(plan, &self.components(plan, rtl))
    }

    fn backend(&self) -> Vec<OutputFile> {
        driver_files!("xrt.cpp", "xrt.hpp", "xrt.mk")
    }
}
