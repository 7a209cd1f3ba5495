//! The files that differ between two output folders.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use olympus_folder::{MANIFEST, is_staging};
use olympus_ir::Diagnostic;
use similar::TextDiff;

/// Lines are compared in files up to this size.
const MOST_TEXT_BYTES: u64 = 4 << 20;

#[derive(Debug)]
pub struct Change {
    pub path: String,
    /// The file in each folder that has it.
    sides: [Option<PathBuf>; 2],
}

impl Change {
    pub fn kind(&self) -> &'static str {
        match self.sides {
            [None, _] => "added",
            [_, None] => "removed",
            _ => "changed",
        }
    }

    /// In the format of `diff -u`. Pictures and reports follow from the rest, and are only named.
    pub fn unified(&self) -> Result<String, Diagnostic> {
        let [old_name, new_name] =
            [("a", &self.sides[0]), ("b", &self.sides[1])].map(|(label, side)| {
                side.as_ref().map_or("/dev/null".to_owned(), |_| format!("{label}/{}", self.path))
            });
        let is_drawing = self.path.ends_with(".html") || self.path.ends_with(".svg");
        Ok(match (text(self.sides[0].as_deref())?, text(self.sides[1].as_deref())?) {
            (Some(old), Some(new)) if !is_drawing => TextDiff::from_lines(&old, &new)
                .unified_diff()
                .header(&old_name, &new_name)
                .to_string(),
            _ => format!("Files {old_name} and {new_name} differ\n"),
        })
    }
}

/// In order of path. The manifests and the files of `sim` are left out.
pub fn between(old: &Path, new: &Path) -> Result<Vec<Change>, Diagnostic> {
    let listings = [listing(old)?, listing(new)?];
    let mut changes = Vec::new();
    for path in listings[0].union(&listings[1]) {
        let sides = [(old, &listings[0]), (new, &listings[1])]
            .map(|(folder, listing)| listing.contains(path).then(|| folder.join(path)));
        let is_same = match &sides {
            [Some(old), Some(new)] => size(old)? == size(new)? && contents(old)? == contents(new)?,
            _ => false,
        };
        changes.extend((!is_same).then(|| Change { path: path.display().to_string(), sides }));
    }
    Ok(changes)
}

fn listing(root: &Path) -> Result<BTreeSet<PathBuf>, Diagnostic> {
    let (mut files, mut folders) = (BTreeSet::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        let whole = root.join(&folder);
        for entry in fs::read_dir(&whole).map_err(unreadable(&whole))? {
            let entry = entry.map_err(unreadable(&whole))?;
            let path = folder.join(entry.file_name());
            if path == Path::new("sim") || path == Path::new(MANIFEST) || is_staging(&entry.path())
            {
                continue;
            }
            if entry.file_type().map_err(unreadable(&whole))?.is_dir() {
                folders.push(path);
            } else if entry.path().is_file() {
                files.insert(path);
            }
        }
    }
    Ok(files)
}

/// Empty for no file, and `None` for one that is large or is no text.
fn text(file: Option<&Path>) -> Result<Option<String>, Diagnostic> {
    match file {
        None => Ok(Some(String::new())),
        Some(file) if size(file)? > MOST_TEXT_BYTES => Ok(None),
        Some(file) => {
            Ok(String::from_utf8(contents(file)?).ok().filter(|text| !text.contains('\0')))
        }
    }
}

fn size(file: &Path) -> Result<u64, Diagnostic> {
    file.metadata().map(|about| about.len()).map_err(unreadable(file))
}

fn contents(file: &Path) -> Result<Vec<u8>, Diagnostic> {
    fs::read(file).map_err(unreadable(file))
}

fn unreadable(path: &Path) -> impl FnOnce(std::io::Error) -> Diagnostic {
    move |error| {
        Diagnostic::error("unreadable-file", format!("cannot read `{}`: {error}", path.display()))
    }
}
