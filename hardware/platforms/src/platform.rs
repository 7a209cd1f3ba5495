//! What each shell has to say for itself.

use olympus_boards::Limits;
use olympus_ir::board::{Board, Shell};
use olympus_ir::component::Component;
use olympus_ir::plan::shell::ShellTop;
use olympus_ir::plan::{KernelPlan, Plan, SizedKernel};
use olympus_ir::{Diagnostic, OutputFile, Resources};
use olympus_netlist::Module;

use crate::rtl::Rtl;

/// The methods stand in the order in which a build calls them.
pub trait Platform: Sync {
    /// After `shell:` in a board file.
    fn name(&self) -> &'static str;

    /// What other crates may know of it, on a chip with this RAM technology.
    fn shell(&self, technology: &str) -> Shell;

    /// `None` where the vendor's linker adapts whatever the units have.
    fn limits(&self, technology: &str) -> Option<Limits>;

    /// Of the module that holds all units; `None` where the vendor's linker takes them one by one.
    fn top_name(&self, system: &str) -> Option<String>;

    /// The clock of the units. One that `is_binding` may not be replaced by a slower one.
    fn clock_mhz(&self, asked: f64, _is_binding: bool) -> Result<f64, Diagnostic> {
        Ok(asked)
    }

    /// Why the shell cannot bring units a second clock of `mhz`.
    fn check_second_clock(&self, _mhz: f64) -> Result<(), String> {
        Err(format!("the `{}` shell has one clock for the units", self.name()))
    }

    /// `board` with the logic of the top module added to what the vendor's interconnect costs.
    fn charged(&self, board: Board) -> Board;

    /// What one end of a link to another node takes, without a cipher.
    fn link_end_cost(&self) -> Resources {
        Resources::default()
    }

    /// Renames the units whose names the vendor's tools could not hold.
    fn name_units(&self, _kernels: &[SizedKernel], _plans: &mut [KernelPlan]) {}

    /// The outside of the top module, for a `plan` that has all but that.
    fn outline(&self, plan: &Plan) -> Option<ShellTop>;

    /// Errors for what the shell cannot take, though it is sound.
    fn refusals(&self, _plan: &Plan) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// What simulates well and would still fail in the vendor's tools.
    fn warnings(&self, _plan: &Plan) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// The module that `Plan::top` outlines.
    fn top(&self, plan: &Plan) -> Option<Module>;

    /// One for each of `Plan::tops`.
    fn components(&self, plan: &Plan, rtl: &Rtl) -> Vec<Component>;

    /// The folder of the output that holds the scripts.
    fn scripts_folder(&self) -> &'static str {
        "vivado"
    }

    /// All that the tools need to make a bitstream.
    fn scripts(&self, plan: &Plan, rtl: &Rtl) -> Vec<OutputFile>;

    /// The driver's back end, for `host/backends/`.
    fn backend(&self) -> Vec<OutputFile>;
}

/// The named files of the `driver/` folder beside the calling file.
macro_rules! driver_files {
    ($($name:literal),*) => {
        vec![$(OutputFile::new($name, include_str!(concat!("driver/", $name)))),*]
    };
}
pub(crate) use driver_files;

/// The copies of the user's constraints.
pub fn constraints(plan: &Plan) -> impl Iterator<Item = OutputFile> {
    let files = plan.system.vendor.constraints.iter();
    files.map(|file| file.clone().under(olympus_tcl_templates::CONSTRAINTS_FOLDER))
}
