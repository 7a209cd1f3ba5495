//! The cores in a `.xo` or in the `.zip` of an IP.

use std::path::{Path, PathBuf};

use olympus_ir::Diagnostic;
use olympus_schema::{read_lossy, tree};

use super::{Banner, Component};

/// One packaged core. Its paths lead into the archive.
#[derive(Clone, Debug)]
pub struct Package {
    /// The folder of its `component.xml`.
    pub folder: PathBuf,
    pub component: Component,
    /// All the files of the archive.
    members: Vec<PathBuf>,
}

impl Package {
    /// Those in `archive`; at least one.
    pub fn all_in(archive: &Path) -> Result<Vec<Self>, Diagnostic> {
        let members = tree::members(archive)?;
        let described = members.iter().filter(|path| path.ends_with("component.xml"));
        let folders: Vec<&Path> = described.filter_map(|path| path.parent()).collect();
        // What lies inside another is a part of that.
        let is_outermost =
            |own: &&&Path| !folders.iter().any(|other| other != *own && own.starts_with(other));
        let package = |folder: &&Path| {
            let component = Component::parse(&read_lossy(&folder.join("component.xml"))?)?;
            if let Some(file) = component.sources.iter().find(|file| Path::new(file).has_root()) {
                let message =
                    format!("`{}` lists {file:?}, which is outside it", archive.display());
                return Err(Diagnostic::error("unsafe-archive", message)
                    .help("export the core again, with its files"));
            }
            Ok(Self { folder: folder.into(), component, members: members.clone() })
        };
        let packages: Vec<Self> =
            folders.iter().filter(is_outermost).map(package).collect::<Result<_, Diagnostic>>()?;
        if !packages.is_empty() {
            return Ok(packages);
        }
        let message = format!("`{}` holds no packaged core", archive.display());
        let is_kernel = members.iter().any(|path| path.ends_with("kernel.xml"));
        Err(Diagnostic::error("no-core", message).help(if is_kernel {
            "a kernel for software emulation has no hardware; compile it with `v++ -t hw`"
        } else {
            "it has no `component.xml`; export the core as IP, or unpack it and name its files"
        }))
    }

    /// The one with the top module `top`, or else the only one.
    pub fn find(archive: &Path, top: &str) -> Result<Self, Diagnostic> {
        let mut all = Self::all_in(archive)?;
        let named = all.iter().position(|own| own.component.top == top);
        if let Some(place) = named.or((all.len() == 1).then_some(0)) {
            return Ok(all.swap_remove(place));
        }
        let message = format!("`{}` holds no core `{top}`", archive.display());
        let tops = all.iter().map(|own| own.component.top.as_str());
        Err(Diagnostic::error("unknown-top", message).suggest(top, tops))
    }

    pub fn sources(&self) -> Vec<PathBuf> {
        self.component.sources.iter().map(|file| self.folder.join(file)).collect()
    }

    /// The members whose paths end in `tail`, the shortest first.
    pub fn named(&self, tail: &str) -> Vec<&Path> {
        let mut found: Vec<&Path> =
            self.members.iter().map(PathBuf::as_path).filter(|path| path.ends_with(tail)).collect();
        found.sort_by_key(|path| path.components().count());
        found
    }

    /// The report of synthesis that a `.xo` may hold.
    pub fn synthesis_report(&self) -> Option<PathBuf> {
        let top = &self.component.top;
        let names = [&format!("{top}_csynth.xml"), "csynth.xml", &format!("{top}_csynth.rpt")];
        let is_own = |path: &&Path| {
            let report = read_lossy(path).and_then(|source| crate::report::Report::parse(&source));
            // One that is damaged is named, so that its error is shown.
            report.ok().and_then(|own| own.module).is_none_or(|module| module.value == *top)
        };
        names.iter().flat_map(|name| self.named(name)).find(is_own).map(Path::to_owned)
    }

    /// That report, or else the source on which the HLS tool has noted its figures.
    pub fn report(&self) -> Option<PathBuf> {
        let has_figures = |path: &PathBuf| {
            let banner = read_lossy(path).ok().and_then(|source| Banner::find(&source.text));
            banner.is_some_and(|banner| banner.resources.is_some())
        };
        self.synthesis_report().or_else(|| self.sources().into_iter().rev().find(has_figures))
    }
}
