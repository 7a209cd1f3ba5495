//! A Role for cloudFPGA's Themisto shell, in the form that a cloudFPGA project builds.

use askama::Template;
use olympus_ir::OutputFile;
use olympus_ir::component::{Component, FileKind};
use olympus_ir::plan::Plan;
use olympus_tcl_templates::Script;
use olympus_tcl_templates::quote::filters;

use crate::cloudfpga::ports;
use crate::rtl::Rtl;

/// Synthesises the Role out of context.
#[derive(Debug, Template)]
#[template(path = "cloudfpga/templates/run_pr.tcl", escape = "none")]
struct Synthesis<'a> {
    plan: &'a Plan,
    /// All that lies in `hdl/`.
    files: &'a [OutputFile],
}

#[derive(Debug, Template)]
#[template(path = "cloudfpga/templates/Makefile.mk", escape = "none")]
struct Makefile<'a> {
    plan: &'a Plan,
}

/// Creates the floating-point IP for the monolithic flow.
#[derive(Debug, Template)]
#[template(path = "cloudfpga/templates/create_ip.tcl", escape = "none")]
struct CreateIp<'a> {
    plan: &'a Plan,
}

/// Gives the monolithic flow the user's constraints, and checks that it has the cores' ROM files.
#[derive(Debug, Template)]
#[template(path = "cloudfpga/templates/before_implementation.tcl", escape = "none")]
struct BeforeImplementation<'a> {
    /// Paths below `hdl/`.
    roms: Vec<String>,
    constraints: &'a [OutputFile],
}

pub fn files(plan: &Plan, component: Component, rtl: &Rtl) -> Vec<OutputFile> {
    let mut hdl = rtl.files.clone();
    hdl.retain(|file| !file.path.starts_with("models/"));
    hdl.retain(|file| !["files.f", "cores/waivers.vlt"].contains(&file.path.as_str()));
    let period = 1000.0 / ports::CLOCK_MHZ;
    let clock = format!("create_clock -period {period:.3} [get_ports piSHL_156_25Clk]\n");
    let constraints = &plan.system.vendor.constraints;
    let roms = component.files.into_iter().filter(|it| it.kind == FileKind::Data);
    let hook = BeforeImplementation { roms: roms.map(|file| file.path).collect(), constraints };
    let mut files = vec![
        OutputFile::new("Makefile", Makefile { plan }.text()),
        OutputFile::new("tcl/run_pr.tcl", Synthesis { plan, files: &hdl }.text()),
        OutputFile::new("tcl/clock.xdc", clock),
        OutputFile::new("xdc/additional_role_constraints.tcl", hook.text()),
    ];
    if plan.system.vendor_ip().next().is_some() {
        files.push(OutputFile::new("tcl/create_ip.tcl", CreateIp { plan }.text()));
    }
    files.extend(hdl.into_iter().map(|file| file.under("hdl")));
    files.extend(constraints.iter().map(|file| file.clone().under("xdc/user")));
    files.into_iter().map(|file| file.under("role")).collect()
}
