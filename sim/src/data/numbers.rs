//! Buffers of fixed point or of several lanes, which files hold as the numbers that they stand for.

use olympus_ir::system::HostBuffer;
use olympus_ir::{Coding, Diagnostic, Fixed, Rounding};

use super::file::DataFile;
use super::location::{Format, Location, Radix};

/// The coding of `buffer`, unless the file at `location` holds bits: raw, or in another radix.
pub fn coding_in(location: &Location, buffer: &HostBuffer) -> Option<Coding> {
    let is_bits = match location.radix {
        Some(radix) => radix != Radix::Decimal,
        None => matches!(location.format, Format::Raw | Format::Memory),
    };
    buffer.element.coding.filter(|_| !is_bits)
}

/// `buffer` with an element for each of its numbers.
pub fn unpacked(buffer: &HostBuffer, coding: Coding) -> HostBuffer {
    let elements = buffer.elements * u64::from(coding.lanes);
    HostBuffer { element: coding.number(), elements, ..buffer.clone() }
}

/// `buffer` for a file of results, whose digits may have been cut short.
pub fn as_expected(buffer: &HostBuffer) -> HostBuffer {
    let mut buffer = buffer.clone();
    if let Some(Coding { fixed: Some(fixed), .. }) = &mut buffer.element.coding {
        *fixed = Fixed { rounding: Rounding::TiesToEven, saturates: false, ..*fixed };
    }
    buffer
}

/// From a `file` of the numbers of `buffer` to one of its elements.
pub fn pack(file: DataFile, buffer: &HostBuffer, coding: Coding) -> Result<DataFile, Diagnostic> {
    let count = file.bytes.len() / coding.number().bytes() as usize;
    if !count.is_multiple_of(coding.lanes as usize) {
        let message = format!("`{}` holds {count} numbers, which are no whole elements", file.name);
        let help = format!("each element of `{}` has {} lanes", buffer.name, coding.lanes);
        return Err(Diagnostic::error("wrong-size", message).help(help));
    }
    let bytes = coding.pack(buffer.element, &file.bytes).map_err(|(place, why)| {
        Diagnostic::error("bad-value", format!("number {place} of `{}`: {why}", file.name))
            .help(format!("scale or clip the data, or correct the `type` of `{}`", buffer.name))
    })?;
    let numbers = file.shape;
    // With a fixed size, `shape::check` knows whether the lanes must lie in the last axis.
    let shape = match of_elements(&file.name, numbers.as_deref(), buffer) {
        Err(_) if buffer.elements > 0 => None,
        shape => shape?,
    };
    Ok(DataFile { shape, numbers, bytes, ..file })
}

/// From the shape of the `numbers` in the file `name` to that of its elements. The lanes are part of
/// the last axis, or all of it.
pub fn of_elements(
    name: &str,
    numbers: Option<&[u64]>,
    buffer: &HostBuffer,
) -> Result<Option<Vec<u64>>, Diagnostic> {
    let Some(shape) = numbers.filter(|shape| shape.last() != Some(&1)) else { return Ok(None) };
    let (&last, outer) = shape.split_last().unwrap_or((&1, &[]));
    match buffer.element.coding.map_or(1, |coding| coding.lanes.into()) {
        lanes if lanes > 1 && last == lanes => Ok(Some(outer.to_vec())),
        lanes if last.is_multiple_of(lanes) => Ok(Some([outer, &[last / lanes]].concat())),
        lanes => {
            let message = format!(
                "the last axis of `{name}` is {last} long, but `{}` has {lanes} lanes",
                buffer.name
            );
            Err(Diagnostic::error("wrong-shape", message)
                .help("make the lanes the last axis, or give a row for each job"))
        }
    }
}
