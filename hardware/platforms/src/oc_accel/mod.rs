//! OC-Accel, whose actions work in the memory of a POWER host.

mod action;
mod scripts;

use olympus_boards::Limits;
use olympus_ip_library::figures::shell::action_control;
use olympus_ir::board::{Board, Shell};
use olympus_ir::component::Component;
use olympus_ir::plan::Plan;
use olympus_ir::plan::shell::{Interrupt, ShellTop};
use olympus_ir::{Bits, Diagnostic, OutputFile};
use olympus_netlist::Module;

use crate::platform::{Platform, driver_files};
use crate::rtl::Rtl;
use crate::top::{charged, component};

pub struct OcAccel;

/// The entry of the framework's menu that gives this clock. Each is really 0.71% above its name.
fn clock_choice(mhz: f64) -> Option<u32> {
    (50..=400).step_by(50).find(|&name| (1.0..1.008).contains(&(mhz / f64::from(name))))
}

impl Platform for OcAccel {
    fn name(&self) -> &'static str {
        "oc-accel"
    }

    fn shell(&self, _: &str) -> Shell {
        Shell {
            backend: "osnap".into(),
            address_bits: Bits(64),
            shares_host_memory: true,
            ..Shell::default()
        }
    }

    fn limits(&self, _: &str) -> Option<Limits> {
        Some(Limits { shell: "OC-Accel", channels: 1, port_bits: &[512, 1024], burst_beats: 256 })
    }

    fn top_name(&self, _: &str) -> Option<String> {
        Some("action_wrapper".into())
    }

    fn charged(&self, board: Board) -> Board {
        charged(board, action_control::COST)
    }

    fn outline(&self, plan: &Plan) -> Option<ShellTop> {
        Some(ShellTop {
            name: self.top_name(&plan.system.name)?,
            buses: action::buses(plan),
            plain_ports: action::interrupt_ports().into(),
            interrupt: Interrupt::Acknowledged,
            stand_ins: Vec::new(),
        })
    }

    fn refusals(&self, plan: &Plan) -> Vec<Diagnostic> {
        let (board, mhz) = (&plan.board.name, plan.clock_mhz);
        Vec::from_iter(clock_choice(mhz).is_none().then(|| {
            Diagnostic::error("bad-clock", format!("OC-Accel has no clock of {mhz} MHz"))
                .help("choose a multiple of 50 up to 400, with `--clock-mhz` or `clock_mhz`")
                .help(format!(
                    "for this board alone, add `boards: {{{board}: {{clock_mhz: 200}}}}`"
                ))
        }))
    }

    fn top(&self, plan: &Plan) -> Option<Module> {
        Some(action::module(plan, plan.top.as_ref()?))
    }

    fn components(&self, plan: &Plan, rtl: &Rtl) -> Vec<Component> {
        plan.top
            .iter()
            .map(|top| component::describe(plan, top, rtl, &action::own_registers()))
            .collect()
    }

    fn scripts(&self, plan: &Plan, rtl: &Rtl) -> Vec<OutputFile> {
        scripts::files(plan, &self.components(plan, rtl)[0], rtl)
    }

    fn backend(&self) -> Vec<OutputFile> {
        driver_files!("osnap.cpp", "osnap.mk")
    }
}
