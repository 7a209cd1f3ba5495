//! A `.xo` or a `.zip`, checked as a whole and unpacked into memory. Nothing of it is written out.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use olympus_ir::{Diagnostic, bounded};
use zip::ZipArchive;

const MOST_MEMBERS: usize = 50_000;
const MOST_UNPACKED_BYTES: u64 = 512 << 20;
/// Beyond this size, an archive may hold no more than `MOST_RATIO` times its own bytes.
const SMALL_BYTES: u64 = 32 << 20;
/// The most repetitive output of HLS tools packs about 30 to 1.
const MOST_RATIO: u64 = 200;

/// The files of an archive, by their paths in it.
pub type Members = BTreeMap<PathBuf, Vec<u8>>;

/// Whether `path` is named like an archive.
pub fn is_archive(path: impl AsRef<Path>) -> bool {
    super::has_extension(path.as_ref(), &["xo", "zip"])
}

pub fn unpack(path: &Path) -> Result<Members, Diagnostic> {
    let name = path.display();
    let broken = |why: &dyn std::fmt::Display| {
        Diagnostic::error("bad-archive", format!("`{name}` is no readable archive: {why}"))
            .help("check that it is complete, and as the tool wrote it; or export it again")
    };
    let too_large = |why: String| {
        Diagnostic::error("archive-too-large", format!("`{name}` is too large: {why}"))
            .help("if you trust it, unpack it yourself, and name the core's files")
    };
    let bytes = bounded::read(path, bounded::FILE_BYTES).map_err(|error| match error.kind() {
        std::io::ErrorKind::FileTooLarge => too_large(error.to_string()),
        _ => broken(&error),
    })?;
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(broken(&"it is a pointer of Git LFS").help("fetch it with `git lfs pull`"));
    }
    let mut archive = ZipArchive::new(Cursor::new(&bytes)).map_err(|error| broken(&error))?;
    if archive.len() > MOST_MEMBERS {
        return Err(too_large(format!("it has over {MOST_MEMBERS} members")));
    }

    // The directory alone decides, so a refusal takes no time.
    let (mut files, mut total) = (Vec::new(), 0_u64);
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index).map_err(|error| broken(&error))?;
        let inner = match member.is_symlink() {
            true => Err("is a link"),
            false => inner_path(member.name()),
        };
        let inner = inner.map_err(|what| {
            let message = format!("{:?} in `{name}` {what}", member.name());
            Diagnostic::error("unsafe-archive", message)
                .help("no HLS tool writes such an archive; export the core again")
        })?;
        total = total.saturating_add(member.size());
        files.extend((!member.is_dir()).then_some((index, inner, member.size())));
    }
    if total > MOST_UNPACKED_BYTES {
        return Err(too_large(format!("it unpacks to over {} MiB", MOST_UNPACKED_BYTES >> 20)));
    } else if total > SMALL_BYTES.max(MOST_RATIO * bytes.len() as u64) {
        return Err(too_large(format!("it unpacks to over {MOST_RATIO} times its size")));
    }

    let mut members = Members::new();
    for (index, inner, size) in files {
        let damaged = |why: &dyn std::fmt::Display| broken(&format!("{inner:?}: {why}"));
        let member = archive.by_index(index).map_err(|error| damaged(&error))?;
        let mut contents = Vec::new();
        // One byte more than it claims, so that the end is reached and the checksum compared.
        member.take(size + 1).read_to_end(&mut contents).map_err(|error| damaged(&error))?;
        if contents.len() as u64 != size {
            return Err(damaged(&"its size is not the one that is listed"));
        } else if members.contains_key(&inner) {
            return Err(damaged(&"it is there twice"));
        }
        members.insert(inner, contents);
    }
    Ok(members)
}

/// The path of the member `name`, or what is wrong with it. Windows may have written it.
fn inner_path(name: &str) -> Result<PathBuf, &'static str> {
    let parts = || name.split(['/', '\\']).filter(|part| !["", "."].contains(part));
    if name.starts_with(['/', '\\']) || name.get(1..2) == Some(":") {
        Err("has an absolute path")
    } else if parts().any(|part| part == "..") {
        Err("leads out of its folder")
    } else if name.contains(char::is_control) {
        Err("has a control character in its name")
    } else {
        Ok(parts().collect())
    }
}
