//! Finds the cores at the paths that the user names.
//!
//! A folder is searched from the top down, and the search stops at a solution, a packaged component
//! or a tool's Verilog. Other Verilog counts only where there is none of these.

use std::collections::BTreeMap;
use std::path::{Component as PathPart, Path, PathBuf};
use std::sync::Arc;

use glob::Pattern;
use olympus_hls::project::{Banner, Component, Package};
use olympus_hls::report::Report;
use olympus_hls::vhdl;
use olympus_ir::{Diagnostic, Diagnostics, Source, Span};
use olympus_schema::{is_archive, read_lossy, tree};
use olympus_verilog::{Design, Includes};

/// A project, a component in it, its solution and `syn/verilog` lie within this many levels.
const SEARCH_LEVELS: u32 = 6;

#[derive(Debug)]
pub struct FoundCore {
    pub top: String,
    /// For `sources:`.
    pub patterns: Vec<String>,
    /// The folder of the Verilog.
    pub folder: PathBuf,
    pub banner: Option<Banner>,
    pub component: Option<(PathBuf, Component)>,
    /// The archive that it is in.
    pub package: Option<Package>,
    /// Those that the user named, which may be another core's.
    pub reports: Vec<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Found {
    pub cores: Vec<FoundCore>,
    pub applications: Vec<PathBuf>,
    pub platforms: Vec<PathBuf>,
}

pub fn find(paths: &[PathBuf], top: Option<&str>) -> Result<Found, Diagnostics> {
    let (mut found, mut reports) = (Found::default(), Vec::new());
    let mut loose: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    for path in paths {
        match extension(path).as_str() {
            _ if path.is_dir() => {
                let (cores, applications) = (in_folder(path, top)?, files(path, &["mlir"]));
                let is_original = |file: &PathBuf| {
                    read_lossy(file).is_ok_and(|own| own.text.contains("\"olympus.kernel\""))
                };
                let applications: Vec<_> = applications.into_iter().filter(is_original).collect();
                if cores.is_empty() && applications.is_empty() {
                    return Err(nothing_in(path).into());
                }
                found.cores.extend(cores);
                found.applications.extend(applications);
            }
            _ if is_archive(path) && path.is_file() => found.cores.extend(archived(path, top)?),
            "v" | "sv" | "vhd" | "vhdl" => {
                loose.entry(parent(path)).or_default().push(path.clone())
            }
            "mlir" => found.applications.push(path.clone()),
            "json" => found.platforms.push(path.clone()),
            "xml" if read_lossy(path)?.text.contains("component xmlns") => {
                found.cores.push(packaged(path)?)
            }
            "xml" | "rpt" => reports.push(Report::parse(&read_lossy(path)?).map(|_| path.clone())?),
            _ => return Err(read_lossy(path).err().unwrap_or_else(|| nothing_in(path)).into()),
        }
    }
    for (folder, named) in loose {
        found.cores.push(among_files(&folder, &named, top)?);
    }
    if let Some(report) = reports.first().filter(|_| found.cores.is_empty()) {
        let homes = [parent(report), parent(&parent(report)).join("verilog")];
        let home = homes.iter().find(|home| !hdl(home).is_empty()).ok_or_else(|| {
            Diagnostic::error(
                "no-core",
                format!("`{}` is a report, and has no Verilog beside it", report.display()),
            )
            .help("name the folder with the core's Verilog as well")
        })?;
        found.cores = in_folder(home, top)?;
    }
    found.cores.iter_mut().for_each(|core| core.reports.clone_from(&reports));
    Ok(found)
}

fn nothing_in(path: &Path) -> Diagnostic {
    Diagnostic::error("no-core", format!("found no core in `{}`", path.display())).help(
        "name an HLS project or solution, a `.xo`, the `.zip` or the `component.xml` of an IP, or \
         a folder or files of Verilog or VHDL; \
         a solution has `syn/verilog` once it is synthesised",
    )
}

fn in_folder(folder: &Path, top: Option<&str>) -> Result<Vec<FoundCore>, Diagnostics> {
    let mut cores = search(folder, SEARCH_LEVELS, top, false)?;
    if cores.is_empty() {
        cores = search(folder, SEARCH_LEVELS, top, true)?;
    }
    cores.retain(|core| top.is_none_or(|top| core.top == top));
    for core in &cores {
        let twins = cores.iter().filter(|other| other.top == core.top);
        let twins: Vec<String> = twins.map(|twin| twin.folder.display().to_string()).collect();
        if twins.len() > 1 {
            let message =
                format!("`{}` holds {} versions of `{}`", folder.display(), twins.len(), core.top);
            let help = format!("name the one that you want: `{}`", twins.join("`, `"));
            return Err(Diagnostic::error("several-solutions", message).help(help).into());
        }
    }
    Ok(cores)
}

fn search(
    folder: &Path,
    levels: u32,
    top: Option<&str>,
    takes_any: bool,
) -> Result<Vec<FoundCore>, Diagnostics> {
    let component = folder.join("component.xml");
    let mut languages = ["syn/verilog", "syn/vhdl"].into_iter().map(|own| folder.join(own));
    if let Some(synthesised) = languages.find(|own| !hdl(own).is_empty()) {
        return Ok(vec![among_files(&synthesised, &hdl(&synthesised), top)?]);
    } else if component.is_file() {
        return Ok(vec![packaged(&component)?]);
    }
    let own = hdl(folder);
    let made = made_by_tools(&own)?;
    if made.len() > 1 {
        return made.into_iter().map(|(file, _)| among_files(folder, &[file], None)).collect();
    } else if !made.is_empty() || takes_any && !own.is_empty() {
        return Ok(vec![among_files(folder, &own, top)?]);
    }
    let mut cores = Vec::new();
    for inner in entries(folder).iter().filter(|entry| levels > 0 && entry.is_dir()) {
        cores.extend(search(inner, levels - 1, top, takes_any)?);
    }
    Ok(cores)
}

/// The files with a top that a tool has signed.
fn made_by_tools(files: &[PathBuf]) -> Result<Vec<(PathBuf, Banner)>, Diagnostic> {
    let mut made = Vec::new();
    for file in files {
        let text = &read_lossy(file)?.text;
        // Bambu signs its library too.
        let is_there = |banner: &Banner| {
            banner.top.as_ref().is_none_or(|top| {
                ["module", "entity"].iter().any(|word| text.contains(&format!("{word} {top}")))
            })
        };
        made.extend(Banner::find(text).filter(is_there).map(|banner| (file.clone(), banner)));
    }
    Ok(made)
}

/// The core in `named`, which are files of `folder`.
fn among_files(
    folder: &Path,
    named: &[PathBuf],
    top: Option<&str>,
) -> Result<FoundCore, Diagnostics> {
    let (all, banner) = (hdl(folder), made_by_tools(named)?.pop().map(|(_, banner)| banner));
    // Xilinx tools write a file for each module, and nothing else.
    let has_siblings = banner.as_ref().is_some_and(|banner| !banner.tool.starts_with("Bambu"));
    let used = if has_siblings && all.contains(&named[0]) { &all } else { named };
    let patterns = if used == all && all.len() > 1 {
        let present = ["v", "sv", "vhd", "vhdl"]
            .into_iter()
            .filter(|&end| all.iter().any(|file| file.extension() == Some(end.as_ref())));
        present
            .map(|end| spelt(&Path::new(&Pattern::escape(&spelt(folder))).join(format!("*.{end}"))))
            .collect()
    } else {
        used.iter().map(|file| spelt(file)).collect()
    };
    let top = match banner.as_ref().and_then(|banner| banner.top.as_deref()).or(top) {
        Some(top) => top.to_owned(),
        None => only_top(folder, used)?,
    };
    Ok(FoundCore {
        top,
        patterns,
        folder: folder.into(),
        banner,
        component: None,
        package: None,
        reports: Vec::new(),
    })
}

fn packaged(path: &Path) -> Result<FoundCore, Diagnostics> {
    let component = Component::parse(&read_lossy(path)?)?;
    let sources: Vec<PathBuf> =
        component.sources.iter().map(|file| parent(path).join(file)).collect();
    let first = sources.first().ok_or_else(|| {
        Diagnostic::error("no-core", format!("`{}` lists no Verilog or VHDL", path.display()))
            .help("export the core with its sources, and not as a netlist")
    })?;
    let banner = made_by_tools(&sources)?.pop().map(|(_, banner)| banner);
    Ok(FoundCore {
        top: component.top.clone(),
        patterns: sources.iter().map(|file| spelt(file)).collect(),
        folder: parent(first),
        banner,
        component: Some((path.into(), component)),
        package: None,
        reports: Vec::new(),
    })
}

/// The cores in `archive`, which stands for their sources.
fn archived(archive: &Path, top: Option<&str>) -> Result<Vec<FoundCore>, Diagnostics> {
    let packages = match top {
        Some(top) => vec![Package::find(archive, top)?],
        None => Package::all_in(archive)?,
    };
    let core = |package: Package| {
        let core = packaged(&package.folder.join("component.xml"))?;
        Ok(FoundCore { patterns: vec![spelt(archive)], package: Some(package), ..core })
    };
    packages.into_iter().map(core).collect()
}

struct Beside<'a>(&'a Path);

impl Includes for Beside<'_> {
    fn open(&mut self, name: &str, place: &Span) -> Result<Arc<Source>, Diagnostic> {
        let beside = parent(Path::new(&place.source.name)).join(name);
        let path = if beside.is_file() { beside } else { self.0.join(name) };
        read_lossy(&path).map_err(|error| error.at(place, "included here"))
    }
}

fn only_top(folder: &Path, files: &[PathBuf]) -> Result<String, Diagnostics> {
    let sources: Vec<_> = files.iter().map(|file| read_lossy(file)).collect::<Result<_, _>>()?;
    let tops = match files.iter().all(|file| vhdl::is_vhdl(file)) {
        true => vhdl::Library::new(&sources).tops(),
        false => Design::new(&sources, &mut Beside(folder))?.tops()?,
    };
    match &tops[..] {
        [] => Err(nothing_in(folder).into()),
        [top] => Ok(top.clone()),
        tops => {
            let message =
                format!("the top in `{}` may be any of `{}`", folder.display(), tops.join("`, `"));
            Err(Diagnostic::error("several-tops", message).help("choose one with `--top`").into())
        }
    }
}

/// The folder that holds `path`.
pub fn parent(path: &Path) -> PathBuf {
    match path.components().next_back() {
        Some(PathPart::Normal(_)) if path.components().count() == 1 => ".".into(),
        Some(PathPart::Normal(_) | PathPart::RootDir) => path.parent().unwrap_or(path).into(),
        _ => path.join(".."),
    }
}

/// As a system file has it.
pub fn spelt(path: &Path) -> String {
    let plain: PathBuf = path.components().filter(|part| *part != PathPart::CurDir).collect();
    plain.to_string_lossy().into_owned()
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// What `folder` visibly holds, in order.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let is_hidden = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    tree::entries(folder).into_iter().filter(|path| !is_hidden(path)).collect()
}

pub fn files(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let is_wanted = |path: &PathBuf| tree::has_extension(path, extensions) && tree::is_file(path);
    entries(folder).into_iter().filter(is_wanted).collect()
}

/// The Verilog in `folder`, or else its VHDL.
fn hdl(folder: &Path) -> Vec<PathBuf> {
    let verilog = files(folder, &["v", "sv"]);
    if verilog.is_empty() { files(folder, &["vhd", "vhdl"]) } else { verilog }
}
