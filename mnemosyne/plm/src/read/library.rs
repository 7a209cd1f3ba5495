//! A user's RAM macros: Mnemosyne's `memlib`, or ESP's `lib.txt`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use olympus_ir::memory::{Access, RamShape, Technology};
use olympus_ir::{Diagnostic, Diagnostics, Source, yaml};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::file::{ACCESSES, Text, Word, all, check_distinct, check_module_name, lines, text_file};

#[derive(Debug)]
pub struct Library {
    pub technology: Technology,
    /// By module name.
    pub sources: BTreeMap<String, MacroSource>,
    /// The delay and the setup time that an ESP library states.
    pub timing: Option<(f64, f64)>,
}

/// The files of one macro.
#[derive(Debug, Default)]
pub struct MacroSource {
    pub verilog: Option<PathBuf>,
    /// The text of that file, if it is there.
    pub text: Option<Vec<u8>>,
    pub liberty: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LibraryFile {
    name: Option<String>,
    memory_ip: Vec<MacroEntry>,
    #[serde(rename = "sim_files")]
    _sim_files: Option<IgnoredAny>,
    #[serde(rename = "sim_libs")]
    _sim_libs: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MacroEntry {
    #[serde(rename = "type")]
    module: Text,
    width: Text,
    height: Text,
    area: Text,
    interfaces: Vec<Text>,
    file: Option<PathBuf>,
    liberty: Option<String>,
    /// The data bits that the macro writes together under `WEM`, if it obeys those pins.
    mask_bits: Option<Text>,
    #[serde(rename = "leakage_active")]
    _leakage_active: Option<IgnoredAny>,
    #[serde(rename = "leakage_gated")]
    _leakage_gated: Option<IgnoredAny>,
}

struct Macro {
    module: Word,
    shape: RamShape,
    source: MacroSource,
}

/// Reads ESP's format from a `.txt` file or a folder with `lib.txt`, and otherwise Mnemosyne's.
pub fn library(path: &Path) -> Result<Library, Diagnostics> {
    let path = if path.is_dir() { path.join("lib.txt") } else { path.to_owned() };
    let source = text_file(&path, None)?;
    let (name, macros) = if path.extension().is_some_and(|extension| extension == "txt") {
        (None, all(lines(&source).map(|line| esp_macro(&line, &path)))?)
    } else {
        // The libraries in Mnemosyne's source tree hold this until they are installed, and YAML
        // lets no plain value start with `@`.
        let text = source.text.replace("@CMAKE_INSTALL_PREFIX@", "$CMAKE_INSTALL_PREFIX");
        let source = Source::new(&source.name, &text);
        let file: LibraryFile = yaml::parse(&source)?;
        (file.name, all(file.memory_ip.iter().map(|entry| mnemosyne_macro(&source, entry)))?)
    };
    check_distinct(macros.iter().map(|each| (each.module.text.as_str(), &each.module.span)))?;
    if macros.is_empty() {
        let error = Diagnostic::error("no-such-ram", format!("`{}` lists no macro", source.name));
        return Err(error.help("list at least one, or leave out `--memlib`").into());
    }
    let name = name.unwrap_or_else(|| macros[0].module.span.file_name().to_owned());
    let shapes = macros.iter().map(|each| each.shape.clone()).collect();
    Ok(Library {
        technology: Technology { name, description: "a library of macros".to_owned(), shapes },
        sources: macros.into_iter().map(|each| (each.module.text, each.source)).collect(),
        timing: directive(&source, "# delay").zip(directive(&source, "# setup")),
    })
}

fn directive(source: &Source, name: &str) -> Option<f64> {
    source.text.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok())
}

fn mnemosyne_macro(source: &Arc<Source>, entry: &MacroEntry) -> Result<Macro, Diagnostic> {
    let word = |text| Word::of(source, text);
    let ports = entry.interfaces.iter().map(|kind| word(kind).choice("interface", &ACCESSES));
    let ports = ports.collect::<Result<_, _>>()?;
    let size = [&entry.height, &entry.width, &entry.area].map(word);
    let mut described =
        Macro::new(word(&entry.module), size.each_ref(), ports, entry.file.clone())?;
    described.source.liberty.clone_from(&entry.liberty);
    if let Some(bits) = entry.mask_bits.as_ref().map(word) {
        described.shape.byte = Some(bits.bits("mask_bits")?);
    }
    // Contents go into `INIT_xx` parameters. If the macro lacks them, elaboration says so.
    described.shape.initialisable = described.mentions("INIT_00").unwrap_or(true);
    Ok(described)
}

fn esp_macro(line: &[Word], list: &Path) -> Result<Macro, Diagnostic> {
    let [words, bits, module, area, ports] = line else {
        let error =
            line[0].error("bad-shape", "a macro has words, bits, a module, an area and ports");
        return Err(error.help("write a line such as `512 32 BRAM_512x32 1 2`"));
    };
    let says_single = module.span.source.text.lines().any(|line| line.starts_with("# single_port"));
    let count = ports.whole("number of ports", 1..=2)?;
    let file = list.with_file_name(format!("{}.v", module.name()?));
    if says_single && count == 2 {
        let error = ports.error("bad-shape", "a `single_port` library has a macro with two ports");
        return Err(error.help("remove the macro, or the line `# single_port`"));
    }
    let ports = vec![Access::ReadWrite; count as usize];
    let mut described = Macro::new(module.clone(), [words, bits, area], ports, Some(file))?;
    let mask_line = module.span.source.text.lines().find_map(|l| l.strip_prefix("# mask_bits"));
    if let Some(bits) = mask_line {
        let bits = Word { text: bits.trim().to_owned(), span: module.span.clone() };
        described.shape.byte = Some(bits.bits("mask_bits")?.min(described.shape.width));
    }
    // Older releases of ESP have the one `CLK`.
    described.shape.clock_per_port = described.mentions("CLK0").unwrap_or(true);
    Ok(described)
}

impl Macro {
    fn new(
        module: Word,
        [height, width, area]: [&Word; 3],
        ports: Vec<Access>,
        verilog: Option<PathBuf>,
    ) -> Result<Self, Diagnostic> {
        check_module_name(&module.text, Some(&module.span))?;
        if !(1..=2).contains(&ports.len()) {
            let message = format!("`{}` has {} interfaces", module.text, ports.len());
            return Err(module.error("bad-shape", message).help("a macro needs one or two"));
        }
        let value = area.text.parse().ok().filter(|area: &f64| area.is_finite() && *area > 0.0);
        let area = value.ok_or_else(|| {
            let error = area.error("bad-number", format!("the area cannot be `{}`", area.text));
            error.help("write a number above 0, such as `1` or `2337.9`")
        })?;
        let depth = height.whole("height", 2..=olympus_mnemosyne::MAX_HEIGHT)?;
        let shape = RamShape::of_macro(&module.text, depth, width.bits("width")?, ports, area);
        let text = verilog.as_ref().filter(|path| path.is_file()).map(|path| {
            olympus_ir::bounded::read(path, olympus_ir::bounded::FILE_BYTES).map_err(|error| {
                module
                    .error("unreadable-file", format!("cannot read `{}`: {error}", path.display()))
            })
        });
        let text = text.transpose()?;
        Ok(Self { module, shape, source: MacroSource { verilog, text, liberty: None } })
    }

    /// Whether the macro's Verilog has `word` in it, if that file is there.
    fn mentions(&self, word: &str) -> Option<bool> {
        self.source.text.as_ref().map(|text| String::from_utf8_lossy(text).contains(word))
    }
}
