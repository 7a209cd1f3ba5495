//! The arrays that lie at byte addresses: behind a pointer, or in a slave's memory.

use olympus_ir::system::{Array, Bus, BusProtocol, DECODED_BITS, Mapping, Role, Space, ValuePort};
use olympus_ir::{Diagnostic, Span};
use olympus_schema::{Context, limits, unsupported};

use super::arrays::Declared;
use super::values::CoreValue;
use crate::registers::MemoryRegion;

/// Whether `value`, listed as an array, is a pointer to it rather than its only element.
pub fn is_pointer(value: &CoreValue, masters: &[(Bus, Span)]) -> bool {
    let holds_address = |(bus, _): &(Bus, Span)| value.width >= bus.address_bits.min(DECODED_BITS);
    value.role() == Role::In && masters.iter().any(holds_address)
}

fn bundle_name(bus: &Bus) -> &str {
    bus.name.strip_prefix("m_axi_").unwrap_or(&bus.name)
}

/// The master that is named after the array `name`.
pub fn own_master(name: &str, masters: &[(Bus, Span)]) -> Option<usize> {
    let names = [name.to_owned(), format!("{name}_r"), format!("{name}_V"), format!("gmem_{name}")];
    masters.iter().position(|(bus, _)| names.iter().any(|name| name == bundle_name(bus)))
}

/// The masters through which the core may reach an array. `traced` is the bundle that its Verilog shows.
fn masters_of(
    cx: &Context,
    declared: &Declared,
    traced: Option<&str>,
    masters: &[(Bus, Span)],
) -> Option<Vec<usize>> {
    let (name, bundles) = (&declared.entry.name, masters.iter().map(|(bus, _)| bundle_name(bus)));
    if let Some(bundle) = &declared.entry.bundle {
        let wanted = bundle.value.strip_prefix("m_axi_").unwrap_or(&bundle.value);
        let Some(place) = bundles.clone().position(|own| own == wanted) else {
            let message = format!("the core has no master `m_axi_{wanted}`");
            let error = Diagnostic::error("unknown-bundle", message).at(&cx.span(bundle), "");
            return cx.fail(error.suggest(wanted, bundles));
        };
        return Some(vec![place]);
    }
    if let Some(place) = bundles
        .clone()
        .position(|own| Some(own) == traced)
        .or_else(|| own_master(&name.value, masters))
    {
        return Some(vec![place]);
    }
    let kind = |(bus, _): &(Bus, Span)| (bus.protocol, bus.data_bits);
    if masters.iter().any(|master| kind(master) != kind(&masters[0])) {
        let message = format!("cannot tell through which master the core reaches `{}`", name.value);
        let help = format!("add `bundle:` with one of `{}`", Vec::from_iter(bundles).join("`, `"));
        return cx
            .fail(Diagnostic::error("missing-key", message).at(&cx.span(name), "").help(help));
    }
    Some((0..masters.len()).collect())
}

/// Its window is still to be placed.
pub fn pointer(
    cx: &Context,
    declared: &Declared,
    port: Option<ValuePort>,
    traced: Option<&str>,
    masters: &[(Bus, Span)],
) -> Option<Array> {
    let (entry, buses) = (declared.entry, masters_of(cx, declared, traced, masters)?);
    let (bus, bus_span) = &masters[buses[0]];
    let width = match (&entry.width, entry.kind.as_ref().map(|kind| kind.value.to_lowercase())) {
        (Some(width), _) => cx.whole(width, &limits::ELEMENT_WIDTH)? as u32,
        (None, _) if entry.lanes.is_some() => bus.data_bits,
        (None, Some(kind)) if kind == "float32" => 32,
        (None, Some(kind)) if kind == "float64" => 64,
        (None, _) => {
            if bus.data_bits > 32 {
                let (name, bits) = (&entry.name.value, bus.data_bits);
                let message = format!("the elements of `{name}` are taken to be {bits} bits wide");
                cx.report(
                    Diagnostic::warning("assumed-width", message)
                        .at(&cx.span(&entry.name), "")
                        .at(bus_span, "as wide as this bus")
                        .help("add `width:` with the bits of the type that the pointer points to"),
                );
            }
            bus.data_bits
        }
    };
    let can = |access: fn(&Bus) -> bool| buses.iter().any(|&bus| access(&masters[bus].0));
    super::arrays::check_role(cx, declared, (can(Bus::reads), can(Bus::writes)), bus_span);
    let space = Space::Pointer { buses, port, window_bits: 0 };
    array(cx, declared, width, Mapping { base: 0, word_bits: bus.data_bits, space })
}

pub fn in_slave(
    cx: &Context,
    declared: &Declared,
    (slave, region): (usize, &MemoryRegion),
) -> Option<Array> {
    let name = &declared.entry.name.value;
    if declared.height != region.height {
        let message = format!("`{name}` has {} elements in the core", region.height);
        let error = Diagnostic::error("bad-height", message).at(&declared.height_span, "");
        return cx.fail(error.at(&region.span, "").help("give it that height"));
    }
    if declared.role == Role::Temp {
        let error = unsupported("a `temp` array in `s_axilite`", &cx.span(&declared.entry.role));
        return cx.fail(error.help("make it `out`"));
    }
    let mapping = Mapping { base: region.offset, word_bits: 32, space: Space::Slave(slave) };
    array(cx, declared, region.width, mapping)
}

fn array(cx: &Context, declared: &Declared, width: u32, mapping: Mapping) -> Option<Array> {
    let span = cx.span(&declared.entry.name);
    if width < 8 || !width.is_power_of_two() {
        let error = unsupported(&format!("an array of {width}-bit elements on a bus"), &span);
        return cx.fail(error.help("use elements of 8, 16, 32 or another power of two of bits"));
    }
    Some(Array { mapping: Some(mapping), ..declared.to_array(cx, width)? })
}

/// Gives each pointer a window of addresses, and sees that each master has one to go to.
pub fn place(cx: &Context, arrays: &mut [Array], masters: &[(Bus, Span)]) -> Option<()> {
    super::windows::place(cx, arrays, masters)?;
    // Bambu also shows its bus when only its own memories are on it.
    let unserved = masters.iter().zip(0..).filter(|((bus, _), place)| {
        let has_array = arrays.iter().any(|array| array.buses().contains(place));
        !has_array && !matches!(bus.protocol, BusProtocol::Bambu { .. })
    });
    let errors = unserved.map(|((bus, span), _)| {
        let message = format!("`arrays` has nothing for `{}` to reach", bus.name);
        cx.fail::<()>(Diagnostic::error("unlisted-array", message).at(span, "").help(
            "list each pointer argument as `{name: ..., length: ..., role: ...}`, with the \
             elements of one job",
        ))
    });
    olympus_schema::all(errors).map(drop)
}
