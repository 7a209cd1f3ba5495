//! The kernels that `ip:` can name: those in the user's library folders, and the built-in ones.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use olympus_generated::built_in;
use olympus_ir::{Diagnostic, Span};
use olympus_schema::{BUILT_IN, Context, InputFile, Text};

pub const DESCRIPTOR: &str = "kernel.yaml";

#[derive(Debug)]
pub enum Folder {
    BuiltIn(Vec<InputFile>),
    OnDisk(PathBuf),
}

#[derive(Debug)]
pub struct Catalogue(pub BTreeMap<String, Folder>);

impl Catalogue {
    /// The first of `libraries` that has a name wins, and any wins over a built-in kernel.
    pub fn open(cx: &Context, libraries: &[Text]) -> Self {
        let mut kernels = BTreeMap::new();
        for (name, files) in olympus_ip_library::kernel_folders() {
            let files = files.into_iter().map(|file| built_in(name, file)).collect();
            kernels.insert(name.to_owned(), Folder::BuiltIn(files));
        }
        for library in libraries.iter().rev() {
            let mut folders = entries(&cx.folder.join(&library.value));
            folders.retain(|folder| folder.join(DESCRIPTOR).is_file());
            if folders.is_empty() {
                let message = format!("there are no kernels in `{}`", library.value);
                cx.report(
                    Diagnostic::error("empty-library", message)
                        .at(&cx.span(library), "")
                        .help(format!("name the folder that holds `<kernel>/{DESCRIPTOR}`")),
                );
            }
            for folder in folders {
                let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
                kernels.insert(name, Folder::OnDisk(folder));
            }
        }
        Self(kernels)
    }

    pub fn find(&self, cx: &Context, ip: &Text) -> Option<&Folder> {
        self.0.get(&ip.value).or_else(|| {
            cx.fail(
                Diagnostic::error("unknown-ip", format!("the library has no `{}`", ip.value))
                    .at(&cx.span(ip), "")
                    .suggest(&ip.value, self.0.keys().map(String::as_str))
                    .help("a folder of your own kernels goes in `libraries:`"),
            )
        })
    }
}

/// What `folder` holds, in order of name and without hidden files.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut paths: Vec<_> = visible.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

impl Folder {
    pub fn path(&self) -> &Path {
        match self {
            Self::BuiltIn(_) => Path::new(BUILT_IN),
            Self::OnDisk(path) => path,
        }
    }

    /// The files whose names end in one of `endings`, for the kernel that is named at `place`.
    pub fn files(&self, endings: &[&str], place: &Span) -> Result<Vec<InputFile>, Diagnostic> {
        let wanted = |path: &Path| endings.iter().any(|end| path.to_string_lossy().ends_with(end));
        match self {
            Self::BuiltIn(files) => Ok(files.iter().filter(|f| wanted(&f.path)).cloned().collect()),
            Self::OnDisk(folder) => (entries(folder).iter().filter(|path| wanted(path)))
                .map(|path| InputFile::read(path, place))
                .collect(),
        }
    }

    pub fn file(&self, name: &str, place: &Span) -> Result<Option<InputFile>, Diagnostic> {
        Ok(self.files(&[name], place)?.into_iter().find(|file| file.name() == name))
    }
}
