//! The registers of each kernel's units, as IP-XACT describes them.

use olympus_ir::component::{Field, Register};
use olympus_ir::plan::Plan;
use olympus_unit::component;

use super::Part;

pub fn parts(plan: &Plan) -> Vec<Part> {
    let mut parts = Vec::new();
    if plan.top.is_some() {
        let rows = plan
            .seats()
            .into_iter()
            .map(|seat| vec![seat.unit.instance.clone(), format!("{:#07x}", seat.window())]);
        parts.push(Part::Table(&["Unit", "Its registers start at"], rows.collect()));
    }
    for (kernel, design) in plan.designs() {
        let rows = component::registers::map(kernel, design).registers.iter().map(row).collect();
        parts.push(Part::Heading(design.top.clone()));
        parts.push(Part::Table(&["Offset", "Name", "Bits", "Access", "Meaning"], rows));
    }
    parts
}

fn row(register: &Register) -> Vec<String> {
    let mut meaning = register.description.clone();
    if register.fields.len() > 1 {
        let describe = |field: &Field| match field.bits {
            1 => format!("[{}] {}", field.lowest_bit, field.name),
            bits => {
                format!("[{}:{}] {}", field.lowest_bit + bits - 1, field.lowest_bit, field.name)
            }
        };
        meaning +=
            &format!(" ({})", register.fields.iter().map(describe).collect::<Vec<_>>().join(", "));
    }
    let access = match (register.is_readable(), register.is_writable()) {
        (true, true) => "rw",
        (true, false) => "r",
        (false, _) => "w",
    };
    vec![
        format!("{:#05x}", register.offset),
        register.name.clone(),
        register.bits.to_string(),
        access.to_owned(),
        meaning,
    ]
}
