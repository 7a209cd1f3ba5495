//! cloudFPGA, whose FPGAs stand alone on a network.

mod ports;
mod role;
mod scripts;

use olympus_boards::Limits;
use olympus_ip_library::figures::network::{bridge, link};
use olympus_ir::board::{Board, Shell};
use olympus_ir::component::Component;
use olympus_ir::plan::Plan;
use olympus_ir::plan::shell::ShellTop;
use olympus_ir::{Bits, Diagnostic, OutputFile, Resources};
use olympus_netlist::Module;

use crate::platform::{Platform, driver_files};
use crate::rtl::Rtl;
use crate::top::{charged, component};

pub struct CloudFpga;

impl Platform for CloudFpga {
    fn name(&self) -> &'static str {
        "cloudfpga"
    }

    fn shell(&self, _: &str) -> Shell {
        Shell {
            backend: "udp".into(),
            address_bits: Bits(64),
            is_networked: true,
            ..Shell::default()
        }
    }

    fn limits(&self, _: &str) -> Option<Limits> {
        Some(Limits { shell: "cloudFPGA", channels: 1, port_bits: &[512], burst_beats: 256 })
    }

    fn top_name(&self, _: &str) -> Option<String> {
        Some(ports::ROLE.into())
    }

    /// The Role's clock. Cores that were meant for a faster one work on it too, but no others.
    fn clock_mhz(&self, asked: f64, is_binding: bool) -> Result<f64, Diagnostic> {
        let clock = ports::CLOCK_MHZ;
        if asked == clock || (asked > clock && !is_binding) {
            return Ok(clock);
        }
        let message = format!("a cloudFPGA Role cannot run at {asked} MHz");
        Err(Diagnostic::error("fixed-clock", message)
            .help(format!("the shell's clock is {clock} MHz")))
    }

    fn charged(&self, board: Board) -> Board {
        charged(board, bridge::COST)
    }

    fn link_end_cost(&self) -> Resources {
        link::END_COST
    }

    fn outline(&self, plan: &Plan) -> Option<ShellTop> {
        Some(ShellTop {
            name: self.top_name(&plan.system.name)?,
            plain_ports: ports::role_ports().into_iter().flat_map(|group| group.ports).collect(),
            stand_ins: vec![
                OutputFile::new("lib/olympus_secrets.v", include_str!("secrets.v")),
                OutputFile::new("harness.sv", include_str!("harness.sv")),
            ],
            ..ShellTop::default()
        })
    }

    fn warnings(&self, plan: &Plan) -> Vec<Diagnostic> {
        Vec::from_iter(slower_clock(plan))
    }

    fn top(&self, plan: &Plan) -> Option<Module> {
        Some(role::module(plan, plan.top.as_ref()?.name.clone()))
    }

    fn components(&self, plan: &Plan, rtl: &Rtl) -> Vec<Component> {
        plan.top.iter().map(|top| component::describe(plan, top, rtl, &[])).collect()
    }

    fn scripts(&self, plan: &Plan, rtl: &Rtl) -> Vec<OutputFile> {
        scripts::files(plan, self.components(plan, rtl).remove(0), rtl)
    }

    fn backend(&self) -> Vec<OutputFile> {
        driver_files!("udp.cpp", "udp.mk")
    }
}

/// Says so if the system file asks for a faster clock than the Role's.
fn slower_clock(plan: &Plan) -> Option<Diagnostic> {
    let (asked, clock) = (plan.system.clock_mhz?, plan.clock_mhz);
    (asked > clock).then(|| {
        let message = format!("a cloudFPGA Role runs at the shell's {clock} MHz, not at {asked}");
        Diagnostic::warning("fixed-clock", message)
            .help(format!("add `boards: {{{}: {{clock_mhz: {clock}}}}}`", plan.board.name))
    })
}
