//! The shells: the fixed logic of each platform, with its top module, scripts and back end.
//!
//! Each has a folder here, and implements [`Platform`]. No other crate knows one from another.

mod alveo;
mod cloudfpga;
mod litex;
mod oc_accel;
mod platform;
mod rtl;
mod top;
mod zynq;

use olympus_boards::{BoardFile, Limits, Shells};
use olympus_ir::board::{Board, Shell};
use olympus_ir::plan::Plan;
use olympus_ir::{Diagnostic, Diagnostics};

pub use self::platform::Platform;
pub use self::rtl::Rtl;

pub const ALL: &[&dyn Platform] =
    &[&alveo::Alveo, &zynq::Zynq, &oc_accel::OcAccel, &cloudfpga::CloudFpga, &litex::Litex];

/// The platform of a board that [`board`] gave.
pub fn of(board: &Board) -> &'static dyn Platform {
    named(&board.shell.name).expect("a board is read with a known shell")
}

fn named(name: &str) -> Option<&'static dyn Platform> {
    ALL.iter().copied().find(|platform| platform.name() == name)
}

/// The board that `--board` means.
pub fn board(name_or_path: &str) -> Result<Board, Diagnostics> {
    board_file(name_or_path).map(|file| file.board)
}

/// Like [`board`], with the file's text and its unverified figures.
pub fn board_file(name_or_path: &str) -> Result<BoardFile, Diagnostics> {
    olympus_boards::board_file(name_or_path, &Known)
}

struct Known;

impl Shells for Known {
    fn names(&self) -> Vec<&'static str> {
        ALL.iter().map(|platform| platform.name()).collect()
    }

    fn describe(&self, name: &str, technology: &str) -> Option<(Shell, Option<Limits>)> {
        named(name).map(|own| {
            (Shell { name: name.into(), ..own.shell(technology) }, own.limits(technology))
        })
    }
}

/// The hardware of one FPGA.
pub fn rtl(plan: &Plan) -> Rtl {
    Rtl::new(plan, of(&plan.board).top(plan))
}

/// Refuses a plan that is sound, but that its shell cannot take.
pub fn check(plan: &Plan) -> Result<(), Diagnostics> {
    let mut errors = Diagnostics(of(&plan.board).refusals(plan));
    let Some(top) = plan.top.as_ref().map(|top| &top.name) else {
        return errors.into_result().map(drop);
    };
    for (kernel, design) in plan.designs() {
        if design.top.eq_ignore_ascii_case(top) {
            let message = format!("the top module for `{}` is called `{top}`", plan.board.name);
            errors.push(
                Diagnostic::error("name-taken", message)
                    .at(&kernel.span, "and so is this kernel's unit")
                    .help("rename the system or the kernel"),
            );
        }
    }
    errors.into_result().map(|_| ())
}

/// What simulates well and would still fail in the vendor's tools, or never reach them.
pub fn warnings(plan: &Plan) -> Vec<Diagnostic> {
    let unused = vitis_settings(plan).filter(|_| !plan.board.shell.uses_vitis);
    unused.chain(of(&plan.board).warnings(plan)).collect()
}

/// A warning for each setting that only Vitis would read.
fn vitis_settings(plan: &Plan) -> impl Iterator<Item = Diagnostic> {
    let vendor = &plan.system.vendor;
    let keys =
        [("platform", vendor.platform.is_some()), ("link_config", vendor.link_config.is_some())];
    keys.into_iter().filter(|(_, is_given)| *is_given).map(|(key, _)| {
        let message =
            format!("`vendor.{key}` is for Vitis, which `{}` does not use", plan.board.name);
        Diagnostic::warning("unused-setting", message)
            .help("move it under `boards:`, to the Alveo card that it is meant for")
    })
}
