//! The Vivado flow for Zynq boards: the packaged top in a block design, and a device tree overlay.

use askama::Template;
use olympus_ir::OutputFile;
use olympus_ir::board::Board;
use olympus_ir::component::Component;
use olympus_ir::plan::{BusKind, Plan};
use olympus_tcl_templates::Script;
use olympus_tcl_templates::package::{self, Package};
use olympus_tcl_templates::quote::filters;

use super::is_series_7;
use crate::platform;

const BLOCK_DESIGN: &str = "block_design.tcl";

/// The names by which Vivado and Linux know one family's processing system.
#[derive(Debug)]
struct Processor {
    ip: &'static str,
    automation: &'static str,
    clock: &'static str,
    second_clock: &'static str,
    /// The settings that switch that on, and that give its MHz.
    second_clock_keys: [&'static str; 2],
    reset: &'static str,
    interrupt: &'static str,
    control_port: &'static str,
    control_clock: &'static str,
    /// The start of the control port's window.
    control_address: u32,
    address_cells: usize,
    interrupt_parent: &'static str,
    /// Of the second line of `interrupt`.
    interrupt_number: u32,
    linux_clocks: [&'static str; 2],
}

const ULTRASCALE: Processor = Processor {
    ip: "zynq_ultra_ps_e",
    automation: "apply_board_preset 1",
    clock: "pl_clk0",
    second_clock: "pl_clk1",
    second_clock_keys: ["PSU__FPGA_PL1_ENABLE", "PSU__CRL_APB__PL1_REF_CTRL__FREQMHZ"],
    reset: "pl_resetn0",
    interrupt: "pl_ps_irq0",
    control_port: "M_AXI_HPM0_FPD",
    control_clock: "maxihpm0_fpd_aclk",
    control_address: 0xa000_0000,
    address_cells: 2,
    interrupt_parent: "gic",
    interrupt_number: 90,
    linux_clocks: ["zynqmp_clk 71", "zynqmp_clk 72"],
};

const SERIES_7: Processor = Processor {
    ip: "processing_system7",
    automation: "apply_board_preset 1 make_external {FIXED_IO, DDR} Master Disable Slave Disable",
    clock: "FCLK_CLK0",
    second_clock: "FCLK_CLK1",
    second_clock_keys: ["PCW_EN_CLK1_PORT", "PCW_FPGA1_PERIPHERAL_FREQMHZ"],
    reset: "FCLK_RESET0_N",
    interrupt: "IRQ_F2P",
    control_port: "M_AXI_GP0",
    control_clock: "M_AXI_GP0_ACLK",
    control_address: 0x4000_0000,
    address_cells: 1,
    interrupt_parent: "intc",
    interrupt_number: 30,
    linux_clocks: ["clkc 15", "clkc 16"],
};

impl Processor {
    fn of(board: &Board) -> &'static Self {
        if is_series_7(&board.technology) { &SERIES_7 } else { &ULTRASCALE }
    }

    /// An address or a size in a device tree.
    fn cells(&self, value: u32) -> String {
        format!("{}{value:#x}", "0x0 ".repeat(self.address_cells - 1))
    }
}

fn control_bytes(plan: &Plan) -> u32 {
    1 << plan.control_address_bits()
}

/// An HP port, with the master of the top that uses it.
struct Port {
    master: String,
    name: String,
    clock: String,
}

/// The script from the project to the bitstream.
#[derive(Debug, Template)]
#[template(path = "zynq/templates/block_design.tcl", escape = "none")]
struct BlockDesign<'a> {
    plan: &'a Plan,
    top: &'a str,
    vlnv: String,
}

impl BlockDesign<'_> {
    fn processor(&self) -> &'static Processor {
        Processor::of(&self.plan.board)
    }

    fn ports(&self) -> Vec<Port> {
        let channels = self.plan.channels();
        let ports = self.plan.top.iter().flat_map(|top| &top.buses).filter_map(|interface| {
            let BusKind::Master(index) = interface.kind else { return None };
            let hp = channels[index].index;
            let (name, clock) = if is_series_7(&self.plan.board.technology) {
                (format!("S_AXI_HP{hp}"), format!("S_AXI_HP{hp}_ACLK"))
            } else {
                (format!("S_AXI_HP{hp}_FPD"), format!("saxihp{hp}_fpd_aclk"))
            };
            Some(Port { master: interface.name.clone(), name, clock })
        });
        ports.collect()
    }

    /// Every port is switched on or off, since one that a preset leaves on would need a clock.
    fn processor_settings(&self) -> Vec<(String, String)> {
        let (board, mhz) = (&self.plan.board, self.plan.clock_mhz.to_string());
        let general: &[_] = if is_series_7(&board.technology) {
            &[
                ("PCW_FPGA0_PERIPHERAL_FREQMHZ", mhz.as_str()),
                ("PCW_EN_CLK0_PORT", "1"),
                ("PCW_EN_RST0_PORT", "1"),
                ("PCW_USE_FABRIC_INTERRUPT", "1"),
                ("PCW_IRQ_F2P_INTR", "1"),
                ("PCW_IRQ_F2P_MODE", "DIRECT"),
                ("PCW_USE_M_AXI_GP0", "1"),
                ("PCW_USE_M_AXI_GP1", "0"),
            ]
        } else {
            &[
                ("PSU__OVERRIDE__BASIC_CLOCK", "0"),
                ("PSU__CRL_APB__PL0_REF_CTRL__FREQMHZ", &mhz),
                ("PSU__USE__IRQ0", "1"),
                ("PSU__USE__M_AXI_GP0", "1"),
                ("PSU__USE__M_AXI_GP1", "0"),
                ("PSU__USE__M_AXI_GP2", "0"),
            ]
        };
        let mut settings: Vec<_> =
            general.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
        if let Some(second) = &self.plan.second_clock {
            let keys = self.processor().second_clock_keys.map(str::to_owned);
            settings.extend(keys.into_iter().zip(["1".into(), second.mhz.to_string()]));
        }
        let channels = self.plan.channels();
        for hp in 0..4 {
            let (enable, width) = if is_series_7(&board.technology) {
                (format!("PCW_USE_S_AXI_HP{hp}"), format!("PCW_S_AXI_HP{hp}_DATA_WIDTH"))
            } else {
                // The two coherent ports come first, so the settings of HP0 are those of GP2.
                let gp = hp + 2;
                (format!("PSU__USE__S_AXI_GP{gp}"), format!("PSU__SAXIGP{gp}__DATA_WIDTH"))
            };
            let is_used = channels.iter().any(|channel| channel.index == hp);
            settings.push((enable, u8::from(is_used).to_string()));
            settings.extend(is_used.then(|| (width, board.memories[0].port_bits[0].to_string())));
        }
        settings
    }
}

/// What Linux needs to know of the design.
#[derive(Debug, Template)]
#[template(path = "zynq/templates/overlay.dtso", escape = "none")]
struct Overlay<'a> {
    plan: &'a Plan,
}

impl Overlay<'_> {
    /// Each with the end of its node's name, its name in Linux, and its Hz.
    fn clocks(&self) -> Vec<(&'static str, &'static str, f64)> {
        let second = self.plan.second_clock.as_ref().map(|second| second.mhz);
        let all = [self.plan.clock_mhz].into_iter().chain(second);
        let names = ["", "-2"].into_iter().zip(Processor::of(&self.plan.board).linux_clocks);
        names.zip(all).map(|((end, name), mhz)| (end, name, (1e6 * mhz).round())).collect()
    }
}

#[derive(Debug, Template)]
#[template(path = "zynq/templates/Makefile.mk", escape = "none")]
struct Makefile<'a> {
    plan: &'a Plan,
    top: &'a str,
    package_script: &'a str,
}

pub fn files(plan: &Plan, component: &Component) -> Vec<OutputFile> {
    let (top, package_script) = (&component.name, &package::script_name(&component.name));
    let package = Package { component, part: &plan.board.part, kernel_xml: None };
    let mut files = vec![
        OutputFile::new("Makefile", Makefile { plan, top, package_script }.text()),
        OutputFile::new(package_script, package.text()),
        OutputFile::new(BLOCK_DESIGN, BlockDesign { plan, top, vlnv: component.vlnv() }.text()),
        OutputFile::new(format!("{}.dtso", plan.system.name), Overlay { plan }.text()),
    ];
    files.extend(platform::constraints(plan));
    files
}
