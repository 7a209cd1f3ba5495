//! An HDL action for OC-Accel, whose own scripts build the project around it.

use askama::Template;
use olympus_ir::component::{Component, FileKind};
use olympus_ir::plan::Plan;
use olympus_ir::{Bits, OutputFile};
use olympus_tcl_templates::Script;
use olympus_tcl_templates::quote::filters;

use super::clock_choice;
use crate::platform;
use crate::rtl::Rtl;

/// What `ACTION_ROOT` points to.
const ACTION_FOLDER: &str = "action";
/// The copy of `rtl/`, below the action's `hw/`.
const HDL_FOLDER: &str = "hdl";

/// The Makefiles that OC-Accel expects in an action, by their paths there.
const ACTION_MAKEFILES: [(&str, &str); 3] = [
    ("Makefile", include_str!("templates/action.mk")),
    ("hw/Makefile", include_str!("templates/hw.mk")),
    ("sw/Makefile", include_str!("templates/sw.mk")),
];

fn config_name(plan: &Plan) -> String {
    format!("OC-{}.{}.defconfig", plan.board.platform, plan.system.name)
}

#[derive(Debug, Template)]
#[template(path = "oc_accel/templates/defconfig", escape = "none")]
struct Config<'a> {
    plan: &'a Plan,
    /// The clock as the framework's menu names it.
    clock_choice: u32,
    is_half_width: bool,
}

/// Tells the framework's project of the cores' ROM files, and of the user's constraints.
#[derive(Debug, Template)]
#[template(path = "oc_accel/templates/sources.tcl", escape = "none")]
struct Sources<'a> {
    component: &'a Component,
    constraints: &'a [OutputFile],
}

#[derive(Debug, Template)]
#[template(path = "oc_accel/templates/Makefile.mk", escape = "none")]
struct Makefile<'a> {
    plan: &'a Plan,
}

pub fn files(plan: &Plan, component: &Component, rtl: &Rtl) -> Vec<OutputFile> {
    let clock_choice = clock_choice(plan.clock_mhz).expect("the planner refuses other clocks");
    let is_half_width = plan.board.memories[0].port_bits[0] == Bits(512);
    let mut files = vec![
        OutputFile::new("Makefile", Makefile { plan }.text()),
        OutputFile::new(config_name(plan), Config { plan, clock_choice, is_half_width }.text()),
    ];
    files.extend(action(plan, component, rtl).map(|file| file.under(ACTION_FOLDER)));
    files
}

/// The framework takes all that lies below `hw/`, so the action has its own copy of the RTL.
fn action(plan: &Plan, component: &Component, rtl: &Rtl) -> impl Iterator<Item = OutputFile> {
    let sources = Sources { component, constraints: &plan.system.vendor.constraints };
    let script = OutputFile::new("hw/tcl/olympus.tcl", sources.text());
    let mut hdl = rtl.files.clone();
    hdl.retain(|file| component.files.iter().any(|listed| listed.path == file.path));
    let hdl = hdl.into_iter().map(|file| file.under(HDL_FOLDER).under("hw"));
    let makefiles = ACTION_MAKEFILES.map(|(path, text)| OutputFile::new(path, text));
    makefiles.into_iter().chain([script]).chain(hdl).chain(platform::constraints(plan))
}
