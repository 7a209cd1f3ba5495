//! Data files, in any of their formats.

use std::fs;
use std::path::Path;

use olympus_ir::system::{HostBuffer, Repeat};
use olympus_ir::{Diagnostic, bounded, names};

use super::location::{Format, Location, Radix};
use super::{npy, npz, numbers, text};

/// The most host memory that one kernel's buffers may take in a simulation.
pub const MOST_BYTES: u64 = 4 << 30;

/// A file's contents: whole jobs of one buffer.
#[derive(Clone, Debug)]
pub struct DataFile {
    pub name: String,
    pub bytes: Vec<u8>,
    /// `None` for a constant or an empty buffer, which say nothing about the count.
    pub jobs: Option<u64>,
    /// Its axes, if its format has any.
    pub shape: Option<Vec<u64>>,
    /// Where several numbers make an element, the shape in which the file has those.
    pub numbers: Option<Vec<u64>>,
}

/// The `bytes` and the `shape` of a [`DataFile`].
pub type Shaped = (Vec<u8>, Option<Vec<u64>>);

/// How files begin that are no raw data, what they are, and what to do with them.
const SIGNATURES: [(&[u8], &str, &str); 5] = [
    (npy::MAGIC, "a NumPy file", "end its name with `.npy`"),
    (b"PK\x03\x04", "a zip archive", "end its name with `.npz`, or save a spreadsheet as `.csv`"),
    (b"\x1f\x8b\x08", "compressed", "unpack it with `gunzip`"),
    (b"MATLAB ", "a MATLAB file", "save the array as `.csv` or `.npy`"),
    (b"\x89HDF\r\n", "an HDF5 file", "save the array as `.csv` or `.npy`"),
];

impl DataFile {
    pub fn read(location: &Location, buffer: &HostBuffer) -> Result<Self, Diagnostic> {
        let (file, is_text) = Self::decode(location, buffer)?;
        let (size, job) = (file.bytes.len() as u64, buffer.job_bytes());
        let jobs = match buffer.repeat() {
            Repeat::EachJob if job > 0 && size.is_multiple_of(job) => Some(size / job),
            _ if size == job => None,
            _ => {
                let coding = numbers::coding_in(location, buffer).filter(|_| is_text);
                let (size, buffer) = match coding {
                    Some(own) => (
                        own.unpack(buffer.element, &file.bytes).len() as u64,
                        &numbers::unpacked(buffer, own),
                    ),
                    None => (size, buffer),
                };
                return Err(wrong_size(&file.name, size, buffer, is_text));
            }
        };
        Ok(Self { jobs, ..file })
    }

    /// For a buffer whose length is yet to be found.
    pub fn of_any_size(location: &Location, buffer: &HostBuffer) -> Result<Self, Diagnostic> {
        Self::decode(location, &HostBuffer { elements: 0, ..buffer.clone() }).map(|(file, _)| file)
    }

    /// The file, and whether it is text.
    fn decode(location: &Location, buffer: &HostBuffer) -> Result<(Self, bool), Diagnostic> {
        let name = location.name();
        let is_text = matches!(location.format, Format::Memory | Format::Table(_) | Format::Text);
        let most = if is_text { bounded::FILE_BYTES } else { MOST_BYTES };
        let file = bounded::read(&location.path, most).map_err(|error| {
            // What stands in place of a key's path may be the key itself.
            let hidden = names::is_secret(&buffer.name).then(|| format!("{}=...", buffer.name));
            unreadable(hidden.as_ref().unwrap_or(&name), error)
        })?;
        let is_text = is_text || location.format == Format::Dat && text::is_text(&file);
        let coding = numbers::coding_in(location, buffer)
            .filter(|_| is_text || location.format != Format::Dat);
        let (packed, buffer) =
            (buffer, &coding.map_or(buffer.clone(), |own| numbers::unpacked(buffer, own)));
        let is_fixed = coding.is_some_and(|coding| coding.fixed.is_some());
        let array = |file: &[u8]| match is_fixed {
            true => npy::decode_reals(&name, file),
            false => npy::decode(&name, file, buffer.element),
        };
        let (bytes, shape) = match location.format {
            Format::Npy => array(&file)?,
            Format::Npz => array(&npz::member(location, &file, &buffer.name)?)?,
            _ if is_text && file.len() as u64 > bounded::FILE_BYTES => {
                let limit = bounded::FILE_BYTES >> 20;
                return Err(unreadable(&name, format!("it is text of over {limit} MiB")));
            }
            // Real numbers have no other radix.
            _ if is_fixed => text::decode(
                &Location { radix: Some(Radix::Decimal), ..location.clone() },
                &file,
                buffer,
            )?,
            _ if is_text => text::decode(location, &file, buffer)?,
            _ if location.is_stated => (file, None),
            _ => check_raw(&name, &file).map(|()| (file, None))?,
        };
        let file = Self { name, bytes, jobs: None, shape, numbers: None };
        let file = match coding {
            Some(coding) => numbers::pack(file, packed, coding)?,
            None => file,
        };
        Ok((file, is_text))
    }
}

fn unreadable(name: &str, reason: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("unreadable-file", format!("cannot read `{name}`: {reason}"))
        .help("check the path, which is relative to the working folder")
}

/// Refuses a file whose contents belie its name.
fn check_raw(name: &str, file: &[u8]) -> Result<(), Diagnostic> {
    let (what, fix) = match SIGNATURES.iter().find(|(start, ..)| file.starts_with(start)) {
        Some(&(_, what, fix)) => (what, fix.to_owned()),
        None if text::spells_numbers(file) => {
            ("numbers as text", format!("give the radix, as in `dec:{name}` or `hex:{name}`"))
        }
        None => return Ok(()),
    };
    let message = format!("`{name}` is {what}, but would be read as raw bytes");
    Err(Diagnostic::error("not-raw", message)
        .help(fix)
        .help(format!("to take its bytes as they are, write `raw:{name}`")))
}

/// Text is counted in numbers, and all else in bytes.
fn wrong_size(name: &str, size: u64, buffer: &HostBuffer, is_text: bool) -> Diagnostic {
    let HostBuffer { name: array, elements, element, .. } = buffer;
    let (each, unit) = if is_text { (element.bytes().into(), "numbers") } else { (1, "bytes") };
    let (size, job) = (size / each, buffer.job_bytes() / each);
    let layout = match is_text {
        true => format!("{elements} numbers"),
        false => format!("{job} bytes: {elements} elements of {} bytes", element.bytes()),
    };
    match buffer.repeat() {
        _ if job == 0 => Diagnostic::error(
            "wrong-size",
            format!("`{name}` holds {size} {unit} of data, but the length of `{array}` is 0"),
        ),
        Repeat::Once => {
            let message = format!("`{name}` holds {size} {unit} of data, but `{array}` has {job}");
            Diagnostic::error("wrong-size", message)
                .help(format!("a `const` array appears once, in {layout}"))
        }
        Repeat::EachJob => {
            let (whole, rest) = (size / job, size % job);
            let message = format!(
                "`{name}` ends in a partial job: {whole} whole ones, and {rest} {unit} more"
            );
            Diagnostic::error("partial-job", message)
                .help(format!("a job of `{array}` is {layout}"))
        }
    }
}

/// Writes whole jobs of `buffer`. In a NumPy file each job is a row.
pub fn write_buffer(
    location: &Location,
    buffer: &HostBuffer,
    bytes: &[u8],
) -> Result<(), Diagnostic> {
    write_rows(location, buffer, bytes, 2)
}

/// The same for a stream, whose jobs are single elements. Plain numbers have one axis.
pub fn write_stream(
    location: &Location,
    buffer: &HostBuffer,
    bytes: &[u8],
) -> Result<(), Diagnostic> {
    write_rows(location, buffer, bytes, 1)
}

fn write_rows(
    location: &Location,
    buffer: &HostBuffer,
    bytes: &[u8],
    axes: usize,
) -> Result<(), Diagnostic> {
    if let Some(coding) =
        numbers::coding_in(location, buffer).filter(|_| location.format != Format::Dat)
    {
        let unpacked = numbers::unpacked(buffer, coding);
        return write_buffer(location, &unpacked, &coding.unpack(buffer.element, bytes));
    }
    let (path, shape) = (
        &location.path,
        [(bytes.len() as u64).checked_div(buffer.job_bytes()).unwrap_or(1), buffer.elements],
    );
    let array = || npy::encode(buffer.element, &shape[..axes], bytes);
    let file = match location.format {
        Format::Raw | Format::Dat => return write_file(path, bytes),
        Format::Npy => array(),
        Format::Npz => {
            let member = location.member.as_ref().unwrap_or(&buffer.name);
            array().and_then(|array| npz::encode(member, &array))
        }
        _ if bytes.is_empty() && buffer.elements == 0 => Ok(Vec::new()),
        Format::Memory | Format::Table(_) | Format::Text => {
            Ok(text::encode(location, buffer, bytes))
        }
    };
    write_file(path, &file.map_err(|error| unwritable(path, error))?)
}

/// Writes a file, and the folders above it.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let folders = path.parent().map_or(Ok(()), fs::create_dir_all);
    folders.and_then(|()| fs::write(path, bytes)).map_err(|error| unwritable(path, error))
}

/// Refuses, without writing anything, a path at which there can be no file.
pub fn check_writable(path: &Path) -> Result<(), Diagnostic> {
    match path.ancestors().find(|place| place.exists()) {
        Some(place) if place == path && place.is_dir() => Err(unwritable(path, "it is a folder")),
        Some(place) if place != path && !place.is_dir() => {
            Err(unwritable(path, format!("`{}` is no folder", place.display())))
        }
        _ => Ok(()),
    }
}

fn unwritable(path: &Path, reason: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("unwritable-file", format!("cannot write `{}`: {reason}", path.display()))
        .help("name a file in a folder that you can write to")
}
