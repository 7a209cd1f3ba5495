//! Finds and reads a program's files, and the headers that they include.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use olympus_ir::{Diagnostic, Diagnostics, Source};

use super::Function;
use super::macros::Macros;
use super::preprocess::{Expanded, preprocess};

const LARGEST_FILE: u64 = 16 << 20;
const DEEPEST_INCLUDE: usize = 64;
const ENDINGS: &[&str] = &[
    "c", "h", "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tcc", "tpp",
    "txx",
];

#[derive(Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    /// As they are on disk. Offsets in `source` hold here too.
    pub bytes: Vec<u8>,
    pub source: Arc<Source>,
    pub expanded: Expanded,
    /// Whether this is a header that was only included.
    pub is_included: bool,
    line_ends: Vec<usize>,
}

impl SourceFile {
    /// A file that includes no other.
    pub fn alone(name: &str, bytes: &[u8]) -> Self {
        Self::new(Path::new(name), bytes.to_vec(), &mut Macros::default(), &mut |_, _, _| {})
    }

    fn new(
        path: &Path,
        bytes: Vec<u8>,
        macros: &mut Macros,
        include: &mut super::preprocess::Include,
    ) -> Self {
        // One `?` for each byte that is not UTF-8 keeps the offsets, as do blanks for the mark.
        let chunks = bytes.utf8_chunks();
        let text: String =
            chunks.map(|c| c.valid().to_owned() + &"?".repeat(c.invalid().len())).collect();
        let source = Source::new(path.display().to_string(), &text.replace('\u{feff}', "   "));
        if !is_c(path) {
            macros.define(&super::tokens::tokens("__cplusplus 201703"));
        }
        let expanded = preprocess(&source.text, macros, include);
        let line_ends = source.text.match_indices('\n').map(|(at, _)| at).collect();
        Self { path: path.to_owned(), bytes, source, expanded, is_included: false, line_ends }
    }

    pub fn is_c(&self) -> bool {
        is_c(&self.path)
    }

    pub fn is_header(&self) -> bool {
        self.is_included
            || self
                .path
                .extension()
                .is_none_or(|ending| ending.as_encoded_bytes().starts_with(b"h"))
    }

    /// The line, from 1, of an offset in the preprocessed text.
    pub fn line(&self, offset: usize) -> usize {
        let offset = self.expanded.origin(offset).0;
        self.line_ends.partition_point(|end| *end < offset) + 1
    }

    /// Where a stretch of the preprocessed text is in the file, unless a macro makes either end.
    pub fn written(&self, bytes: &Range<usize>) -> Option<Range<usize>> {
        match [bytes.start, bytes.end.checked_sub(1)?].map(|at| self.expanded.origin(at)) {
            [(first, true), (last, true)] => Some(first..last + 1),
            _ => None,
        }
    }

    /// The `#pragma` lines just before an offset in the file, each on one line, the nearest first.
    pub fn pragmas_before(&self, offset: usize) -> Vec<String> {
        let (text, mut found) = (&self.source.text, Vec::new());
        let mut end = text[..offset].trim_end().len();
        while let Some(rest) = text[line_start(text, end)..end].trim_start().strip_prefix('#') {
            let words = rest.split_whitespace().filter(|word| *word != "\\").collect::<Vec<_>>();
            found.extend((words.first() == Some(&"pragma")).then(|| words[1..].join(" ")));
            end = text[..line_start(text, end)].trim_end().len();
        }
        found
    }

    /// The lines that hold `function`.
    pub fn lines_of(&self, function: &Function) -> &str {
        let [first, last] = [function.name_at, function.body_at.end - 1].map(|at| self.line(at));
        let start = first.checked_sub(2).map_or(0, |before| self.line_ends[before] + 1);
        let end = self.line_ends.get(last - 1).map_or(self.source.text.len(), |end| end + 1);
        &self.source.text[start..end]
    }
}

/// Where the line with `offset` starts, counting those that a backslash joins as one.
pub fn line_start(text: &str, offset: usize) -> usize {
    let is_joined = |end: usize| text[..end].trim_end_matches('\r').ends_with('\\');
    let mut ends = text[..offset].rmatch_indices('\n').map(|(end, _)| end);
    ends.find(|end| !is_joined(*end)).map_or(0, |end| end + 1)
}

fn is_c(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "c")
}

#[derive(Default)]
struct Reader {
    files: Vec<SourceFile>,
    /// Of each file that has been opened, by its canonical path.
    macros: BTreeMap<PathBuf, Arc<Macros>>,
    /// What the build defines for every file.
    given: Macros,
    named: Vec<PathBuf>,
    search: Vec<PathBuf>,
    /// Each header that was not found, with the first file that wants it.
    missing: BTreeMap<String, PathBuf>,
    notes: Diagnostics,
}

/// The files that `sources` name or hold, with their headers, and notes on what is missing.
pub fn gather(
    sources: &[PathBuf],
    search: &[PathBuf],
    definitions: &[String],
) -> Result<(Vec<SourceFile>, Diagnostics), Diagnostics> {
    let mut reader = Reader { search: search.to_vec(), ..Reader::default() };
    for definition in definitions {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        reader.given.define(&super::tokens::tokens(&format!("{name} {value}")));
    }
    let mut paths = Vec::new();
    for source in sources {
        let before = paths.len();
        if source.is_dir() {
            list(source, &mut paths)
        } else {
            paths.push((source.clone(), true))
        }
        if paths.len() == before {
            let message = format!("there is no C or C++ file in `{}`", source.display());
            reader.notes.push(Diagnostic::error("no-sources", message));
        }
    }
    reader.named = paths.iter().map(|(path, _)| path.clone()).collect();
    for (path, is_named) in &paths {
        if let Err(why) = reader.open(path, 0) {
            let message = format!("cannot scan `{}`: {why}", path.display());
            let make = if *is_named { Diagnostic::error } else { Diagnostic::note };
            reader.notes.push(make("unreadable-file", message));
        }
    }
    for (header, user) in &reader.missing {
        let message = format!("`{}` is scanned without the header `{header}`", user.display());
        let help = "its macros, types and functions are unknown; `-I DIR` says where it is";
        reader.notes.push(Diagnostic::note("missing-header", message).help(help));
    }
    let spelling: BTreeMap<_, _> = reader
        .named
        .iter()
        .rev()
        .filter_map(|path| Some((path.canonicalize().ok()?, path)))
        .collect();
    for file in &mut reader.files {
        match file.path.canonicalize().ok().and_then(|path| spelling.get(&path)) {
            Some(&path) => file.path.clone_from(path),
            None => file.is_included = true,
        }
    }
    reader.files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok((reader.files, reader.notes.into_result()?))
}

/// Links to folders, hidden entries and Olympus's own output folders are passed over.
fn list(folder: &Path, paths: &mut Vec<(PathBuf, bool)>) {
    let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().collect();
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries.iter().filter(|e| !e.file_name().to_string_lossy().starts_with('.')) {
        let path = entry.path();
        let path = path.strip_prefix(".").unwrap_or(&path);
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            if !path.join("olympus-manifest.json").exists() {
                list(path, paths);
            }
        } else if ENDINGS.contains(&&*ending) || ending.is_empty() && is_bare_header(path) {
            paths.push((path.to_owned(), false));
        }
    }
}

/// Whether a file without an ending is a header, as Eigen's are, and no script or Makefile.
fn is_bare_header(path: &Path) -> bool {
    let mut start = Vec::new();
    let file = Some(path).filter(|path| path.is_file()).and_then(|path| File::open(path).ok());
    if file.is_none_or(|file| file.take(1 << 14).read_to_end(&mut start).is_err()) {
        return false;
    }
    let text = String::from_utf8_lossy(&start);
    let mut words = super::tokens::tokens(&text).into_iter().filter(|token| !token.is_blank());
    match (words.next().map(|token| token.text), words.next().map(|token| token.text)) {
        (Some("#"), Some(word)) => {
            ["pragma", "ifndef", "ifdef", "if", "include", "define"].contains(&word)
                && !text.contains("\n\t$(")
        }
        (Some("template"), next) => next == Some("<"),
        (Some(word), _) => {
            ["namespace", "typedef", "static", "inline", "void", "struct"].contains(&word)
                && text.contains(['{', ';'])
        }
        _ => false,
    }
}

impl Reader {
    /// The macros that `path` leaves defined.
    fn open(&mut self, path: &Path, depth: usize) -> std::io::Result<Arc<Macros>> {
        let identity = path.canonicalize()?;
        if let Some(known) = self.macros.get(&identity) {
            return Ok(known.clone());
        }
        let bytes = read(path)?;
        self.macros.insert(identity.clone(), Arc::default());
        let mut macros = self.given.clone();
        let file = SourceFile::new(path, bytes, &mut macros, &mut |name, is_quoted, macros| {
            let found = self.find(path, name, is_quoted).filter(|_| depth < DEEPEST_INCLUDE);
            match found.and_then(|header| self.open(&header, depth + 1).ok()) {
                Some(theirs) => macros.absorb(&theirs),
                None if is_quoted => drop(self.missing.entry(name.into()).or_insert(path.into())),
                None => {}
            }
        });
        macros.undefine("__cplusplus");
        let macros = Arc::new(macros);
        self.macros.insert(identity, macros.clone());
        self.files.push(file);
        Ok(macros)
    }

    fn find(&self, user: &Path, name: &str, is_quoted: bool) -> Option<PathBuf> {
        let beside = user.parent().filter(|_| is_quoted);
        let folders = beside.into_iter().chain(self.search.iter().map(PathBuf::as_path));
        let among_sources = || self.named.iter().find(|path| is_quoted && path.ends_with(name));
        (folders.map(|folder| folder.join(name)).find(|path| path.is_file()))
            .or_else(|| among_sources().cloned())
    }
}

fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let about = path.metadata()?;
    if !about.is_file() {
        return Err(std::io::Error::other("it is no file"));
    } else if about.len() > LARGEST_FILE {
        return Err(std::io::Error::other(format!("it is over {} MiB", LARGEST_FILE >> 20)));
    }
    let bytes = std::fs::read(path)?;
    if bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff]) {
        return Err(std::io::Error::other("it is UTF-16; save it as UTF-8"));
    } else if bytes.iter().take(1024).any(|byte| *byte == 0) {
        return Err(std::io::Error::other("it is not text"));
    }
    Ok(bytes)
}
