//! Vivado's IP packager, which every flow that starts from IP goes through.

use askama::Template;
use olympus_ir::component::{self, Component, FileKind, Protocol, Register, RegisterMap};

use crate::quote::filters;

/// The script that packages a module into `build/<top>/ip`, and a Vitis kernel into `build/<top>.xo`.
#[derive(Debug, Template)]
#[template(path = "package.tcl", escape = "none")]
pub struct Package<'a> {
    pub component: &'a Component,
    pub part: &'a str,
    /// The file that describes a Vitis kernel; `None` for any other module.
    pub kernel_xml: Option<&'a str>,
}

pub fn script_name(top: &str) -> String {
    format!("package_{top}.tcl")
}

/// Vivado's name for a kind of file.
pub fn file_type(kind: &FileKind) -> &'static str {
    match kind {
        FileKind::Verilog => "Verilog",
        FileKind::SystemVerilog => "SystemVerilog",
        FileKind::Vhdl => "VHDL",
        FileKind::Vhdl2008 => "VHDL 2008",
        FileKind::Data => "Data Files",
        FileKind::Constraints => "XDC",
    }
}

impl Package<'_> {
    /// Vitis takes each register past the control block for an argument, so status is left out.
    fn registers<'a>(&self, map: &'a RegisterMap) -> Vec<&'a Register> {
        let is_kernel = self.kernel_xml.is_some();
        map.registers.iter().filter(|register| register.is_writable() || !is_kernel).collect()
    }
}
