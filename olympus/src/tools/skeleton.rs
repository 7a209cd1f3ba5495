//! `olympus skeleton`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use olympus_emit::json::FORMAT;
use olympus_emit::skeleton::{Argument, Skeleton};
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_netlist::names::{is_identifier, is_verilog_keyword};
use serde_json::json;

use super::Tool;
use crate::report::{Listener, Report};

const WIDEST: u32 = 4096;
const HIGHEST: u64 = 1 << 24;

/// Writes a stream operator to fill in, and gives its entry for the system file.
#[derive(Debug, Args)]
pub struct SkeletonArgs {
    /// NAME.v for Verilog, NAME.cpp for HLS C++, or NAME.py for the module that describes pipelines
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The kind of operator
    #[arg(long, default_value = "map", value_parser = ["source", "map", "filter", "sink"])]
    operator: String,
    /// Its input stream
    #[arg(long, value_name = "NAME:BITS", default_value = "given:32", value_parser = value)]
    takes: Argument,
    /// Its output stream
    #[arg(long, value_name = "NAME:BITS", default_value = "result:32", value_parser = value)]
    gives: Argument,
    /// An on-chip memory of each replica
    #[arg(long, value_name = "NAME:WORDSxBITS", value_parser = memory)]
    state: Vec<Argument>,
    /// An array of each replica in external memory
    #[arg(long, value_name = "NAME:WORDSxBITS", value_parser = external)]
    external: Vec<Argument>,
    /// A table from the host
    #[arg(long = "const", value_name = "NAME:WORDSxBITS", value_parser = memory)]
    constants: Vec<Argument>,
    /// A scalar from the host
    #[arg(long, value_name = "NAME:BITS", value_parser = value)]
    scalar: Vec<Argument>,
}

fn checked(name: &str) -> Result<String, String> {
    let is_free = is_identifier(name) && !is_verilog_keyword(name) && !Skeleton::uses(name);
    is_free.then(|| name.to_owned()).ok_or(format!(
        "`{name}` cannot be a name here: use letters, digits and `_`, and no keyword"
    ))
}

fn value(text: &str) -> Result<Argument, String> {
    let (name, bits) = text.split_once(':').ok_or("write it as NAME:BITS")?;
    let bits = bits.parse().ok().filter(|bits| (1..=WIDEST).contains(bits));
    Ok(Argument {
        name: checked(name)?,
        words: 1,
        bits: bits.ok_or(format!("the bits are 1 to {WIDEST}"))?,
    })
}

fn memory(text: &str) -> Result<Argument, String> {
    let parts = text.split_once(':').and_then(|(name, size)| Some((name, size.split_once('x')?)));
    let (name, (words, bits)) = parts.ok_or("write it as NAME:WORDSxBITS")?;
    let words = words.parse().ok().filter(|words| (1..=HIGHEST).contains(words));
    Ok(Argument {
        words: words.ok_or(format!("the words are 1 to {HIGHEST}"))?,
        ..value(&format!("{name}:{bits}"))?
    })
}

fn external(text: &str) -> Result<Argument, String> {
    let is_bus_word =
        |array: &Argument| array.bits.is_power_of_two() && (8..=512).contains(&array.bits);
    Some(memory(text)?).filter(is_bus_word).ok_or("the bits are a power of two, 8 to 512".into())
}

impl Tool for SkeletonArgs {
    fn run(&self, _: &dyn Listener) -> Result<Report, Diagnostics> {
        let path = &self.output;
        let bad = |message: String| Diagnostic::error("bad-name", message);
        let skeleton = || {
            let name =
                checked(&path.file_stem().unwrap_or_default().to_string_lossy()).map_err(bad)?;
            let SkeletonArgs { operator, takes, gives, state, external, constants, scalar, .. } =
                self;
            let mut names: Vec<&String> = [takes, gives]
                .into_iter()
                .chain(state)
                .chain(external)
                .chain(constants)
                .chain(scalar)
                .map(|own| &own.name)
                .collect();
            names.sort_unstable();
            match names.windows(2).find(|pair| pair[0] == pair[1]) {
                Some(pair) => Err(bad(format!("two arguments are called `{}`", pair[0]))),
                None => Ok(Skeleton {
                    name,
                    operator,
                    takes,
                    gives,
                    state,
                    external,
                    constants,
                    scalars: scalar,
                }),
            }
        };
        let (contents, text) = match path.extension().and_then(|extension| extension.to_str()) {
            Some("v") => {
                skeleton().map(|own| (own.verilog(), own.entry(&format!("{}.v", own.name))))?
            }
            Some("cpp") => {
                skeleton().map(|own| (own.hls(), own.entry("solution/syn/verilog/*.v")))?
            }
            Some("py") => (olympus_host::pipeline_module().to_owned(), String::new()),
            _ => {
                return Err(bad(format!("`{}` names no language", path.display()))
                    .help("end it with `.v`, `.cpp` or `.py`")
                    .into());
            }
        };
        create(path, &contents).map_err(|error| {
            Diagnostic::error(
                "unwritable-file",
                format!("cannot write `{}`: {error}", path.display()),
            )
            .help("name a new file; a skeleton never replaces one")
        })?;
        Ok(Report { json: json!({"format": FORMAT, "entry": text}), text, ..Report::default() })
    }
}

fn create(path: &Path, contents: &str) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    File::create_new(path)?.write_all(contents.as_bytes())
}
