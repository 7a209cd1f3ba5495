//! IP-XACT in the edition that Vivado writes, IEEE 1685-2009.
//!
//! The schema fixes the order of every element's children, so the order of calls here matters.

mod buses;
mod model;
mod registers;

use std::fmt::Display;

use olympus_ir::OutputFile;
use olympus_ir::component::{self, Component};
use olympus_ir::xml::Element;

/// The description of any module whose files lie in the output's `rtl/`.
pub fn file(component: &Component) -> OutputFile {
    let path = format!("ipxact/{}/component.xml", component.name);
    OutputFile::new(path, document(component, "../../rtl/"))
}

/// The description of a module, with `prefix` before the path of each of its files.
pub fn document(component: &Component, prefix: &str) -> Vec<u8> {
    let root = node("component")
        .attribute("xmlns:spirit", "http://www.spiritconsortium.org/XMLSchema/SPIRIT/1685-2009")
        .attribute("xmlns:xilinx", "http://www.xilinx.com")
        .child(leaf("vendor", component::VENDOR))
        .child(leaf("library", component::LIBRARY))
        .child(leaf("name", &component.name))
        .child(leaf("version", component::VERSION))
        .children(buses::interfaces(component))
        .children(buses::address_spaces(component))
        .children(registers::memory_maps(component))
        .child(model::model(component))
        .child(model::file_sets(component, prefix))
        .child(leaf("description", &component.description))
        .child(node("vendorExtensions").child(vivado_extensions(component)));
    root.document()
}

fn vivado_extensions(component: &Component) -> Element {
    let xilinx = |name: &str| Element::new(format!("xilinx:{name}"));
    let taxonomy = if component.is_vitis_kernel { "/KernelIP" } else { "/UserIP" };
    let kernel = component.is_vitis_kernel.then(|| {
        xilinx("sdxKernelAttributes")
            .child(xilinx("sdx_kernel").text(true))
            .child(xilinx("sdx_kernel_type").text("rtl"))
    });
    xilinx("coreExtensions")
        .child(xilinx("taxonomies").child(xilinx("taxonomy").text(taxonomy)))
        .child(xilinx("displayName").text(&component.name))
        .child(xilinx("autoFamilySupportLevel").text("level_2"))
        .child(xilinx("coreRevision").text(1))
        .children(kernel)
}

fn node(name: &str) -> Element {
    Element::new(format!("spirit:{name}"))
}

fn leaf(name: &str, text: impl Display) -> Element {
    node(name).text(text)
}

/// An element whose first child is its name, as most are.
fn named(element: &str, name: &str) -> Element {
    node(element).child(leaf("name", name))
}

fn list(name: &str, items: impl IntoIterator<Item = Element>) -> Option<Element> {
    node(name).children(items).unless_empty()
}
