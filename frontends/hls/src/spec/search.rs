//! Looks for the files that the Verilog itself names: headers, and the contents of memories.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use olympus_ir::{Diagnostic, Source, Span};
use olympus_schema::{Context, InputFile, all, tree};
use olympus_verilog::{Includes, MemoryFile};

/// A file that the Verilog loads as `path`, or that the user lists, at `place`.
#[derive(Debug)]
pub struct DataFile {
    pub path: String,
    pub file: InputFile,
    pub place: Span,
    /// It may be loaded by a name that we cannot work out, and so cannot be given another.
    pub is_fixed: bool,
}

#[derive(Debug)]
pub struct Search<'a> {
    /// The core's files, with the headers that `sources` lists.
    listed: &'a [InputFile],
    pub folders: Vec<&'a Path>,
}

impl<'a> Search<'a> {
    /// A search among and beside the `listed` files, and then in `folder`.
    pub fn new(listed: &'a [InputFile], folder: &'a Path) -> Self {
        let mut folders: Vec<_> =
            listed.iter().filter_map(|file| file.path.parent()).chain([folder]).collect();
        folders.dedup();
        Self { listed, folders }
    }

    /// `name` beside the file that asks for it at `place`, another source or the system file.
    fn find(&self, name: &Path, place: &Span) -> Option<PathBuf> {
        let own = Path::new(&place.source.name).parent();
        let folders = own.into_iter().chain(self.folders.iter().copied());
        // What is in an archive reaches nothing outside, unless the system file lists it.
        let archive = own.and_then(tree::archive_of);
        let paths = folders.map(|folder| folder.join(name));
        paths
            .filter(|path| archive.is_none() || tree::archive_of(path) == archive)
            .find(|path| tree::is_file(path))
    }

    /// What `loads` ask for, and the rest of the files that are `listed`, each at its place.
    pub fn data_files(
        &self,
        cx: &Context,
        loads: &[MemoryFile],
        listed: &[InputFile],
        list: Option<Span>,
    ) -> Option<Vec<DataFile>> {
        let unknown = loads.iter().find(|load| load.path.is_none());
        if let Some(load) = unknown.filter(|_| listed.is_empty()) {
            cx.report(
                Diagnostic::error("unknown-rom", "cannot tell which file this memory loads")
                    .at(&load.span, "no constant")
                    .help("list every file that it can load in the kernel's `data_files`"),
            );
        }
        let known = loads.iter().rev().filter_map(|load| Some((load.path.as_ref()?, &load.span)));
        let known: BTreeMap<_, _> = known.collect();
        let mut files = all(known.into_iter().map(|(path, place)| {
            let file = cx.recover(self.load(path, place, listed))?;
            let is_fixed = unknown.is_some() && listed.iter().any(|own| own.path == file.path);
            Some(DataFile { path: path.clone(), file, place: place.clone(), is_fixed })
        }))?;
        cx.recover(self.check_apart(&files))?;
        for (file, place) in listed.iter().zip(list.iter().cycle()) {
            let is_loaded = |data: &DataFile| match unknown {
                Some(_) => tails(&data.path).next() == Some(file.name().into()),
                None => data.file.path == file.path,
            };
            if !files.iter().any(is_loaded) {
                let (file, place) = (file.clone(), place.clone());
                files.push(DataFile {
                    path: file.name(),
                    file,
                    place,
                    is_fixed: unknown.is_some(),
                });
            }
        }
        (unknown.is_none() || !listed.is_empty()).then_some(files)
    }

    /// The file that `path` means. It may name a folder of the machine that the HLS tool ran on.
    fn load(
        &self,
        path: &str,
        place: &Span,
        listed: &[InputFile],
    ) -> Result<InputFile, Diagnostic> {
        if let Some(file) = nearest(path, listed, place)? {
            return Ok(file.clone());
        }
        let found =
            [path.into()].into_iter().chain(tails(path)).find_map(|name| self.find(&name, place));
        InputFile::read(&found.ok_or_else(|| missing_rom(path, place))?, place)
    }

    /// Refuses to let one file stand in for two that are in different folders.
    fn check_apart(&self, files: &[DataFile]) -> Result<(), Diagnostic> {
        let is_exact = |data: &DataFile| {
            self.find(Path::new(&data.path), &data.place).is_some_and(|own| own == data.file.path)
        };
        for data in files.iter().filter(|data| !is_exact(data)) {
            let whole = tails(&data.path).next().unwrap_or_default();
            let twin = files.iter().find(|other| {
                other.file.path == data.file.path
                    && tails(&other.path)
                        .next()
                        .is_some_and(|own| !own.ends_with(&whole) && !whole.ends_with(&own))
            });
            if let Some(twin) = twin {
                return Err(missing_rom(&data.path, &data.place)
                    .at(&twin.place, format!("this loads `{}`", twin.path))
                    .help("keep the two files in folders that are named as in these paths"));
            }
        }
        Ok(())
    }
}

/// The relative paths that `path` ends in, the longest first.
fn tails(path: &str) -> impl Iterator<Item = PathBuf> {
    let parts = path.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part));
    let parts: Vec<&str> = parts.collect();
    (0..parts.len()).map(move |from| parts[from..].iter().collect())
}

/// The file among `listed` whose path has the most of the end of `path`.
fn nearest<'f>(
    path: &str,
    listed: &'f [InputFile],
    place: &Span,
) -> Result<Option<&'f InputFile>, Diagnostic> {
    for tail in tails(path) {
        let mut matches = listed.iter().filter(|file| file.path.ends_with(&tail));
        let Some(first) = matches.next() else { continue };
        if let Some(other) = matches.find(|other| other.contents != first.contents) {
            let (first, other) = (first.path.display(), other.path.display());
            return Err(Diagnostic::error(
                "file-clash",
                format!("`{path}` may be `{first}` or `{other}`"),
            )
            .at(place, "")
            .help("list only one of them"));
        }
        return Ok(Some(first));
    }
    Ok(None)
}

fn missing_rom(path: &str, span: &Span) -> Diagnostic {
    Diagnostic::error("missing-rom", format!("the memory contents `{path}` are missing"))
        .at(span, "loaded here")
        .help("put the file beside the sources, or list it in the kernel's `data_files`")
}

impl Includes for Search<'_> {
    fn open(&mut self, name: &str, place: &Span) -> Result<Arc<Source>, Diagnostic> {
        if let Some(path) = self.find(Path::new(name), place) {
            return Ok(InputFile::read(&path, place)?.to_source());
        }
        nearest(name, self.listed, place)?.map(InputFile::to_source).ok_or_else(|| {
            Diagnostic::error("missing-file", format!("the included file `{name}` is missing"))
                .at(place, "")
                .help("list it in `sources`")
        })
    }
}
