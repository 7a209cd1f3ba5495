//! The Vitis flow for Alveo cards: Vivado packages each kernel, and `v++` links them.

use askama::Template;
use olympus_ir::OutputFile;
use olympus_ir::component::Component;
use olympus_ir::plan::{Plan, Unit, UnitDesign};
use olympus_ir::system::Vendor;
use olympus_tcl_templates::Script;
use olympus_tcl_templates::package::{self, Package};
use olympus_tcl_templates::quote::filters;

use super::kernel_xml;
use crate::platform;

const LINK_CONFIG: &str = "link.cfg";
const USER_LINK_CONFIG: &str = "user.cfg";
const CONSTRAINTS_HOOK: &str = "constraints.tcl";

/// The files that turn one top module into `build/<top>.xo`.
#[derive(Clone, Debug)]
struct KernelFiles {
    top: String,
    script: String,
    kernel_xml: String,
}

/// The clock, and how many of each kernel go where, for `v++ --config`.
#[derive(Debug, Template)]
#[template(path = "alveo/templates/link.cfg", escape = "none")]
struct LinkConfig<'a> {
    plan: &'a Plan,
}

impl LinkConfig<'_> {
    /// Each design of the plan beside its units.
    fn designs(&self) -> Vec<(&UnitDesign, Vec<&Unit>)> {
        let of_kernels = self.plan.kernels.iter().flat_map(|kernel| {
            kernel.designs.iter().enumerate().map(|(index, design)| {
                (design, kernel.units.iter().filter(|unit| unit.design == index).collect())
            })
        });
        of_kernels.collect()
    }

    /// The end of an `nk` line: the names of `units`, unless the linker would choose the same.
    fn instances(&self, design: &UnitDesign, units: &[&Unit]) -> String {
        let names: Vec<&str> = units.iter().map(|unit| unit.instance.as_str()).collect();
        let is_usual =
            names.iter().zip(1..).all(|(name, n)| *name == format!("{}_{n}", design.top));
        if is_usual { String::new() } else { format!(":{}", names.join(".")) }
    }
}

/// The script that reads the user's constraints into the linked design.
#[derive(Debug, Template)]
#[template(path = "alveo/templates/constraints.tcl", escape = "none")]
struct ConstraintsHook<'a> {
    constraints: &'a [OutputFile],
}

#[derive(Debug, Template)]
#[template(path = "alveo/templates/Makefile.mk", escape = "none")]
struct Makefile<'a> {
    plan: &'a Plan,
    kernels: &'a [KernelFiles],
}

impl Makefile<'_> {
    fn platform(&self) -> &str {
        self.plan.system.vendor.platform.as_ref().unwrap_or(&self.plan.board.platform)
    }
}

/// `components` has one for each design.
pub fn files(plan: &Plan, components: &[Component]) -> Vec<OutputFile> {
    let mut files = Vec::new();
    let mut kernels = Vec::new();
    for ((kernel, design), component) in plan.designs().zip(components) {
        let names = kernel_files(&design.top, kernels.is_empty());
        let script =
            Package { component, part: &plan.board.part, kernel_xml: Some(&names.kernel_xml) };
        let xml = kernel_xml::document(component, kernel);
        files.push(OutputFile::new(&names.script, script.text()));
        files.push(OutputFile::new(&names.kernel_xml, xml));
        kernels.push(names);
    }
    files.push(OutputFile::new(LINK_CONFIG, LinkConfig { plan }.text()));
    files.push(OutputFile::new("Makefile", Makefile { plan, kernels: &kernels }.text()));
    files.extend(platform::constraints(plan).chain(user_files(&plan.system.vendor)));
    files
}

fn kernel_files(top: &str, is_first: bool) -> KernelFiles {
    KernelFiles {
        top: top.to_owned(),
        script: package::script_name(top),
        kernel_xml: if is_first { "kernel.xml".to_owned() } else { format!("kernel_{top}.xml") },
    }
}

fn user_files(vendor: &Vendor) -> Vec<OutputFile> {
    let constraints = &vendor.constraints;
    let hook = (!constraints.is_empty())
        .then(|| OutputFile::new(CONSTRAINTS_HOOK, ConstraintsHook { constraints }.text()));
    let config = (vendor.link_config.iter())
        .map(|file| OutputFile::new(USER_LINK_CONFIG, file.contents.clone()));
    hook.into_iter().chain(config).collect()
}
