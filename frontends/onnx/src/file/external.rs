//! Weights that lie in files beside the model.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Component, Path};

use olympus_ir::Diagnostic;

use super::{MOST_BYTES, Model, proto};
use crate::refusal::{Result, damaged, shown, too_large};

/// The tensors whose data is elsewhere, in a fixed order.
pub fn tensors(model: &mut Model) -> impl Iterator<Item = &mut proto::Tensor> {
    let attributes = model.graph.nodes.iter_mut().flat_map(|node| &mut node.attributes);
    let constants = attributes.filter_map(|attribute| attribute.tensor.as_mut());
    model.graph.initialisers.iter_mut().chain(constants).filter(|tensor| tensor.is_external)
}

/// Reads their data from within `folder`.
pub fn load(model: &mut Model, folder: &Path) -> Result<()> {
    let mut room = MOST_BYTES as u64;
    for tensor in tensors(model) {
        tensor.raw = read(tensor, folder, room)?;
        room -= tensor.raw.len() as u64;
    }
    Ok(())
}

fn read(tensor: &proto::Tensor, folder: &Path, room: u64) -> Result<Vec<u8>> {
    let entry = |key| tensor.external.iter().find(|entry| entry.key == key).map(|it| &it.value);
    let location = Path::new(entry("location").map_or("", String::as_str));
    let place =
        format!("`{}` lies in `{}`", shown(&tensor.name), shown(&location.to_string_lossy()));
    let outside = || {
        Diagnostic::error("outside-folder", format!("{place}, outside the model's folder"))
            .help("save the model with its external data beside it")
    };
    let unreadable = |error: std::io::Error| {
        Diagnostic::error("unreadable-file", format!("{place}, which cannot be read: {error}"))
    };
    if !location.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(outside());
    }
    let folder = Path::new(".").join(folder).canonicalize().map_err(unreadable)?;
    let path = folder.join(location).canonicalize().map_err(unreadable)?;
    if !path.starts_with(&folder) {
        return Err(outside());
    }
    if !path.is_file() {
        return Err(damaged(format!("{place}, which is no plain file")));
    }
    let mut file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    let number = |key, default| entry(key).map_or(Some(default), |text| text.parse::<u64>().ok());
    let range = number("offset", 0).and_then(|offset| {
        let rest = size.checked_sub(offset)?;
        Some((offset, number("length", rest).filter(|&length| length <= rest)?))
    });
    let (offset, length) = range.ok_or_else(|| damaged(format!("{place}, which is too short")))?;
    if length > room {
        return Err(too_large("bytes of external data", MOST_BYTES));
    }
    let mut bytes = vec![0; length as usize];
    file.seek(SeekFrom::Start(offset))
        .and_then(|_| file.read_exact(&mut bytes))
        .map_err(unreadable)?;
    Ok(bytes)
}
