//! The module itself: its views, its ports and its files.

use olympus_ir::component::{Component, ComponentFile, FileKind};
use olympus_netlist::Direction;

use super::{Element, leaf, list, named, node};

/// Vivado's names for its two views, and the tool that each is for.
const VIEWS: [(&str, &str); 2] = [
    ("xilinx_anylanguagesynthesis", "synthesis"),
    ("xilinx_anylanguagebehavioralsimulation", "simulation"),
];

pub fn model(component: &Component) -> Element {
    let views = VIEWS.map(|(view, tool)| {
        named("view", view)
            .child(leaf("envIdentifier", format!(":vivado.xilinx.com:{tool}")))
            .child(leaf("language", "verilog"))
            .child(leaf("modelName", &component.name))
            .child(node("fileSetRef").child(leaf("localName", file_set_name(view))))
    });
    let signals = component.interfaces.iter().flat_map(|interface| &interface.signals);
    let bus_ports = signals.map(|signal| port(&signal.port, signal.direction, signal.width));
    let plain_ports =
        component.plain_ports.iter().map(|plain| port(&plain.name, plain.direction, plain.width));
    node("model")
        .children(list("views", views))
        .children(list("ports", bus_ports.chain(plain_ports)))
}

pub fn file_sets(component: &Component, prefix: &str) -> Element {
    node("fileSets").children(VIEWS.map(|(view, _)| {
        named("fileSet", &file_set_name(view))
            .children(component.files.iter().map(|each| file(each, prefix)))
    }))
}

fn file_set_name(view: &str) -> String {
    format!("{view}_view_fileset")
}

fn port(name: &str, direction: Direction, width: u32) -> Element {
    let direction = if direction == Direction::Input { "in" } else { "out" };
    let vector =
        (width > 1).then(|| node("vector").child(leaf("left", width - 1)).child(leaf("right", 0)));
    let net_type = node("wireTypeDef")
        .child(leaf("typeName", "wire"))
        .children(VIEWS.map(|(view, _)| leaf("viewNameRef", view)));
    let wire = node("wire")
        .child(leaf("direction", direction))
        .children(vector)
        .child(node("wireTypeDefs").child(net_type));
    named("port", name).child(wire)
}

fn file(file: &ComponentFile, prefix: &str) -> Element {
    let file_type = match file.kind {
        FileKind::Verilog => leaf("fileType", "verilogSource"),
        FileKind::SystemVerilog => leaf("fileType", "systemVerilogSource"),
        FileKind::Vhdl => leaf("fileType", "vhdlSource"),
        FileKind::Vhdl2008 => leaf("userFileType", "vhdlSource-2008"),
        FileKind::Data => leaf("userFileType", "data"),
        FileKind::Constraints => leaf("userFileType", "xdc"),
    };
    let order = (file.kind == FileKind::Constraints)
        .then(|| named("define", "processing_order").child(leaf("value", "late")));
    named("file", &format!("{prefix}{}", file.path)).child(file_type).children(order)
}
