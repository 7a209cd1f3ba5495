//! The types of data that a `component.xml` gives its interfaces, in `LAYERED_METADATA`.
//!
//! That is a Tcl dictionary from each logical signal to the layout of its bits.

use olympus_ir::ElementType;

use super::CType;

/// The logical signals that carry elements.
const DATA: [&str; 6] = ["DATA", "TDATA", "RD_DATA", "WR_DATA", "DOUT", "DIN"];

/// The type and the bits of an interface's elements, if they are plain numbers.
pub fn element(metadata: &str) -> Option<CType> {
    let signals = *words(metadata).get(1)?;
    let datatype = DATA.iter().find_map(|signal| get(signals, &[signal, "datatype"]))?;
    let bits = get(datatype, &["bitwidth", "value"]).and_then(|bits| bits.parse().ok());
    let signed = get(datatype, &["integer", "signed", "value"])
        .or_else(|| get(datatype, &["real", "fixed", "signed", "value"]));
    let kind = match (signed, get(datatype, &["real", "float", "sigwidth", "value"])) {
        (Some("true"), _) => ElementType::Int,
        (Some("false"), _) => ElementType::Uint,
        (_, Some("24")) => ElementType::Float32,
        (_, Some("53")) => ElementType::Float64,
        _ => return None,
    };
    let bits = bits.filter(|&bits| bits > 0);
    let fraction = get(datatype, &["real", "fixed", "fractwidth", "value"]);
    let fixed =
        bits.zip(fraction.and_then(|own| own.parse::<i32>().ok())).and_then(|(bits, fraction)| {
            let sign = if kind == ElementType::Int { "" } else { "u" };
            format!("ap_{sign}fixed<{bits},{}>", i64::from(bits) - i64::from(fraction)).parse().ok()
        });
    Some(CType { fixed, ..CType::plain(kind, bits) })
}

/// The value at `keys` in nested dictionaries.
fn get<'a>(dictionary: &'a str, keys: &[&str]) -> Option<&'a str> {
    keys.iter().try_fold(dictionary, |dictionary, key| {
        words(dictionary).as_chunks().0.iter().find(|[own, _]| own == key).map(|[_, value]| *value)
    })
}

/// The items of a Tcl list, less their braces.
fn words(list: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let items = list.split(|character: char| {
        match character {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && character.is_whitespace()
    });
    let bare =
        |item| str::strip_prefix(item, '{').and_then(|own| own.strip_suffix('}')).unwrap_or(item);
    items.filter(|item| !item.is_empty()).map(bare).collect()
}
