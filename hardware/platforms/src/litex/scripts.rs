//! The open flow: the SoC around the top module, and the Makefile that takes both to a bitstream.

use askama::Template;
use olympus_ir::OutputFile;
use olympus_ir::component::{Component, FileKind};
use olympus_ir::plan::Plan;
use olympus_tcl_templates::Script;

#[derive(Debug, Template)]
#[template(path = "litex/templates/Makefile.mk", escape = "none")]
struct Makefile<'a> {
    plan: &'a Plan,
    top: &'a str,
    device: &'a str,
}

#[derive(Debug, Template)]
#[template(path = "litex/templates/top.ys", escape = "none")]
struct Synthesis<'a> {
    top: &'a Component,
}

pub fn files(plan: &Plan, top: &Component) -> Vec<OutputFile> {
    let device = super::nextpnr_device(&plan.board).expect("other parts are refused");
    let mut files = vec![
        OutputFile::new("Makefile", Makefile { plan, top: &top.name, device }.text()),
        OutputFile::new("top.ys", Synthesis { top }.text()),
    ];
    let fixed = [
        ("requirements.txt", include_str!("soc/requirements.txt")),
        ("soc.py", include_str!("soc/soc.py")),
        ("simulation.cpp", include_str!("soc/simulation.cpp")),
    ];
    files.extend(fixed.map(|(name, text)| OutputFile::new(name, text)));
    files
}
