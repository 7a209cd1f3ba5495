//! Bus interfaces, by Vivado's bus definitions, and the address spaces of the masters.

use olympus_ir::component::{Component, Interface, Protocol, RegisterMap};
use olympus_ir::plan::BusSignal;

use super::{Element, leaf, list, named, node};

pub fn interfaces(component: &Component) -> Option<Element> {
    list("busInterfaces", component.interfaces.iter().map(|each| interface(component, each)))
}

pub fn address_spaces(component: &Component) -> Option<Element> {
    let spaces = component.interfaces.iter().filter_map(|interface| {
        let Protocol::AxiMaster(master) = &interface.protocol else { return None };
        let space = named("addressSpace", &interface.name)
            .child(leaf("range", scaled_power_of_two(master.address_bits.get())))
            .child(leaf("width", master.data_bits));
        Some(space)
    });
    list("addressSpaces", spaces)
}

/// With a suffix, since 2^64 is beyond the integers of most readers.
fn scaled_power_of_two(exponent: u32) -> String {
    let scale = (exponent / 10).min(4);
    let suffix = ["", "K", "M", "G", "T"][scale as usize];
    format!("{}{suffix}", 1u64 << (exponent - 10 * scale))
}

fn interface(component: &Component, interface: &Interface) -> Element {
    let (library, bus) = match interface.protocol {
        Protocol::Clock | Protocol::SecondClock => ("signal", "clock"),
        Protocol::ResetLow => ("signal", "reset"),
        Protocol::Interrupt | Protocol::InterruptPulse => ("signal", "interrupt"),
        Protocol::AxiLiteSlave(_) | Protocol::AxiMaster(_) => ("interface", "aximm"),
    };
    let definition = |element: &str, name: &str| {
        node(element)
            .attribute("spirit:vendor", "xilinx.com")
            .attribute("spirit:library", library)
            .attribute("spirit:name", name)
            .attribute("spirit:version", "1.0")
    };
    let parameters = parameters(component, interface).into_iter().map(|(name, value)| {
        let id = format!("BUSIFPARAM_VALUE.{}.{name}", interface.name.to_uppercase());
        named("parameter", name).child(leaf("value", value).attribute("spirit:id", id))
    });
    named("busInterface", &interface.name)
        .child(definition("busType", bus))
        .child(definition("abstractionType", &format!("{bus}_rtl")))
        .child(mode(interface))
        .children(list("portMaps", interface.signals.iter().map(port_map)))
        .children(list("parameters", parameters))
}

/// Address spaces and memory maps carry the name of their interface.
fn mode(interface: &Interface) -> Element {
    let reference = |kind: &str| node(kind).attribute(&format!("spirit:{kind}"), &interface.name);
    match interface.protocol {
        Protocol::Clock | Protocol::SecondClock | Protocol::ResetLow => node("slave"),
        Protocol::Interrupt | Protocol::InterruptPulse => node("master"),
        Protocol::AxiLiteSlave(_) => node("slave").child(reference("memoryMapRef")),
        Protocol::AxiMaster(_) => node("master").child(reference("addressSpaceRef")),
    }
}

fn port_map(signal: &BusSignal) -> Element {
    node("portMap")
        .child(named("logicalPort", &signal.logical))
        .child(named("physicalPort", &signal.port))
}

/// The clock has no `FREQ_HZ`: a fixed value would have to match the platform's.
fn parameters(component: &Component, interface: &Interface) -> Vec<(&'static str, String)> {
    let axi = |protocol: &str, address_bits: u32, data_bits: u32| {
        vec![
            ("PROTOCOL", protocol.to_owned()),
            ("ADDR_WIDTH", address_bits.to_string()),
            ("DATA_WIDTH", data_bits.to_string()),
        ]
    };
    match &interface.protocol {
        Protocol::Clock => {
            let buses: Vec<&str> = component.buses().map(|bus| bus.name.as_str()).collect();
            let buses = (!buses.is_empty()).then(|| ("ASSOCIATED_BUSIF", buses.join(":")));
            let reset = component.reset().map(|reset| ("ASSOCIATED_RESET", reset.name.clone()));
            buses.into_iter().chain(reset).collect()
        }
        Protocol::SecondClock => Vec::new(),
        Protocol::ResetLow => vec![("POLARITY", "ACTIVE_LOW".to_owned())],
        Protocol::Interrupt => vec![("SENSITIVITY", "LEVEL_HIGH".to_owned())],
        Protocol::InterruptPulse => vec![("SENSITIVITY", "EDGE_RISING".to_owned())],
        Protocol::AxiLiteSlave(map) => axi("AXI4LITE", map.address_bits, RegisterMap::DATA_BITS),
        Protocol::AxiMaster(master) => {
            let bursts = master.burst_parameters().map(|(name, value)| (name, value.to_string()));
            [axi("AXI4", master.address_bits.get(), master.data_bits.get()), bursts.to_vec()]
                .concat()
        }
    }
}
