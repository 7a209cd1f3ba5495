//! The memory map behind each AXI4-Lite slave.

use olympus_ir::component::{Component, Field, FieldAccess, Register, RegisterMap};

use super::{Element, leaf, list, named};

pub fn memory_maps(component: &Component) -> Option<Element> {
    let maps = (component.register_maps())
        .map(|(slave, map)| named("memoryMap", &slave.name).child(address_block(map)));
    list("memoryMaps", maps)
}

fn address_block(map: &RegisterMap) -> Element {
    named("addressBlock", "reg0")
        .child(leaf("baseAddress", 0))
        .child(leaf("range", map.bytes))
        .child(leaf("width", RegisterMap::DATA_BITS))
        .child(leaf("usage", "register"))
        .children(map.registers.iter().map(register))
}

fn register(register: &Register) -> Element {
    let master = (register.master.iter())
        .map(|master| named("parameter", "ASSOCIATED_BUSIF").child(leaf("value", master)));
    named("register", &register.name)
        .child(leaf("description", &register.description))
        .child(leaf("addressOffset", format!("{:#x}", register.offset)))
        .child(leaf("size", register.bits))
        .child(access(register.is_readable(), register.is_writable()))
        .children(register.fields.iter().map(field))
        .children(list("parameters", master))
}

fn field(field: &Field) -> Element {
    let side_effect = match field.access {
        FieldAccess::ReadWrite | FieldAccess::ReadOnly | FieldAccess::WriteOnly => None,
        FieldAccess::ClearedByRead => Some(leaf("readAction", "clear")),
        FieldAccess::SetByOne => Some(leaf("modifiedWriteValue", "oneToSet")),
        FieldAccess::ToggledByOne => Some(leaf("modifiedWriteValue", "oneToToggle")),
    };
    named("field", &field.name)
        .child(leaf("bitOffset", field.lowest_bit))
        .child(leaf("bitWidth", field.bits))
        .child(leaf("volatile", field.access != FieldAccess::ReadWrite))
        .child(access(field.access != FieldAccess::WriteOnly, field.access.is_writable()))
        .children(side_effect)
}

fn access(readable: bool, writable: bool) -> Element {
    let words = match (readable, writable) {
        (true, true) => "read-write",
        (true, false) => "read-only",
        (false, _) => "write-only",
    };
    leaf("access", words)
}
