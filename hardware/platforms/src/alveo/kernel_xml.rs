//! `kernel.xml`, from which the linker and XRT learn a kernel's ports and arguments.

use olympus_ir::component::{Component, Interface, Protocol, Register, RegisterMap};
use olympus_ir::registers::{self, Argument, ArgumentKind};
use olympus_ir::xml::Element;
use olympus_ir::{ElementType, system};

pub fn document(component: &Component, kernel: &system::Interface) -> Vec<u8> {
    let description = Element::new("kernel")
        .attribute("name", &component.name)
        .attribute("language", "ip_c")
        .attribute("vlnv", component.vlnv())
        .attribute("attributes", "")
        .attribute("preferredWorkGroupSizeMultiple", 0)
        .attribute("workGroupSize", 1)
        .attribute("interrupt", true)
        .attribute("hwControlProtocol", "ap_ctrl_hs")
        .child(Element::new("ports").children(component.interfaces.iter().filter_map(port)))
        .child(Element::new("args").children(arguments(component, kernel)));
    let root = Element::new("root").attribute("versionMajor", 1).attribute("versionMinor", 6);
    root.child(description).document()
}

fn port(interface: &Interface) -> Option<Element> {
    let (mode, range, data_bits) = match &interface.protocol {
        Protocol::AxiLiteSlave(map) => ("slave", map.bytes, RegisterMap::DATA_BITS),
        Protocol::AxiMaster(master) => {
            ("master", u64::MAX >> (64 - master.address_bits.get()), master.data_bits.get())
        }
        Protocol::Clock
        | Protocol::SecondClock
        | Protocol::ResetLow
        | Protocol::Interrupt
        | Protocol::InterruptPulse => {
            return None;
        }
    };
    let port = Element::new("port")
        .attribute("name", &interface.name)
        .attribute("mode", mode)
        .attribute("range", format!("{range:#X}"))
        .attribute("dataWidth", data_bits)
        .attribute("portType", "addressable")
        .attribute("base", "0x0");
    Some(port)
}

/// Each register that holds an argument, in order of offset, which is the order of their indices.
fn arguments(component: &Component, kernel: &system::Interface) -> Vec<Element> {
    let arguments = registers::arguments(kernel);
    let registers = component
        .register_maps()
        .flat_map(|(control, map)| map.registers.iter().map(move |register| (control, register)));
    let elements = registers.filter_map(|(control, register)| {
        let id = arguments.iter().position(|each| each.offset == register.offset)?;
        Some(argument(control, register, id).attribute("type", c_type(kernel, &arguments[id])))
    });
    elements.collect()
}

fn argument(control: &Interface, register: &Register, id: usize) -> Element {
    let size = format!("{:#x}", register.bits / 8);
    Element::new("arg")
        .attribute("name", &register.name)
        .attribute("addressQualifier", u8::from(register.master.is_some()))
        .attribute("id", id)
        .attribute("port", register.master.as_ref().unwrap_or(&control.name))
        .attribute("size", &size)
        .attribute("offset", format!("{:#x}", register.offset))
        .attribute("hostOffset", "0x0")
        .attribute("hostSize", &size)
}

/// A type of exactly the argument's size.
fn c_type(kernel: &system::Interface, argument: &Argument) -> String {
    let kind = match argument.kind {
        ArgumentKind::Status | ArgumentKind::Buffer(_) => return "void*".to_owned(),
        ArgumentKind::Jobs
        | ArgumentKind::Transfer
        | ArgumentKind::Length(_)
        | ArgumentKind::RunLength(_)
        | ArgumentKind::Key(_) => ElementType::Uint,
        ArgumentKind::Scalar(index) => kernel.scalars[index].element.kind,
    };
    match (kind, 8 * argument.bytes) {
        (ElementType::Float32, _) => "float".to_owned(),
        (ElementType::Float64, _) => "double".to_owned(),
        (ElementType::Uint, 32) => "unsigned int".to_owned(),
        (ElementType::Int, 32) => "int".to_owned(),
        (ElementType::Uint, 64) => "unsigned long".to_owned(),
        (ElementType::Int, 64) => "long".to_owned(),
        (ElementType::Uint, bits) => format!("ap_uint<{bits}>"),
        (ElementType::Int, bits) => format!("ap_int<{bits}>"),
    }
}
