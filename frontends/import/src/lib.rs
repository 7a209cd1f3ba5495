//! `olympus import`: from the output of HLS tools to a first system file.
//!
//! Cores are found, their ports are sorted as `build` sorts them, and the files around each core
//! are asked for what the ports leave open. What no file tells is marked.

mod application;
mod arrays;
mod dosa;
mod entry;
mod evidence;
mod facts;
mod indices;
mod kernel;
mod locate;
mod network;
mod onnx;
mod parts;
mod types;

use std::collections::HashSet;
use std::fmt::Write;
use std::path::PathBuf;

use olympus_ir::diagnostic::Severity;
use olympus_ir::yaml::scalar;
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_netlist::names::is_verilog_keyword;

use self::application::Original;
use self::evidence::Evidence;
use olympus_schema::marks::MARK;

/// Short enough for an `.xclbin`, which holds `<top>:<top>_<unit>` in 63 characters.
const TOP_NAME_BYTES: usize = 29;

const HEADING: &str = "# From `olympus import`. Save it in the folder where that ran, since paths are relative to it.\n";
const DEFAULT_NAME: &str = "accel";
const SYSTEM_NAME_BYTES: usize = 12;

/// The system file for what is at `paths`, with warnings. Its paths are spelt as these are.
pub fn system_file(
    paths: &[PathBuf],
    top: Option<&str>,
) -> Result<(String, Diagnostics), Diagnostics> {
    if paths.iter().any(|path| onnx::is_model(path)) {
        return Ok(onnx::system_file(paths)?);
    }
    let found = locate::find(paths, top)?;
    let original = Original::read(&found.applications, &found.platforms)?;
    let calls = original.pair(&found.cores)?;
    let mut messages = Diagnostics(original.warnings());
    let system = identifier(original.name().unwrap_or(DEFAULT_NAME), SYSTEM_NAME_BYTES);
    let (mut kernels, mut taken) = (String::new(), HashSet::new());
    for (core, call) in found.cores.iter().zip(calls) {
        let survey = olympus_hls::spec::survey(&core.top, &core.patterns)?;
        let as_warning =
            |message: &Diagnostic| Diagnostic { severity: Severity::Warning, ..message.clone() };
        messages.0.extend(survey.messages.0.iter().map(as_warning));
        let evidence = Evidence::gather(core, &survey.arguments, &mut messages);
        let wanted = call.map_or(&core.top, |call| &call.callee);
        let name = kernel_name(wanted, &system, &mut taken);
        kernels += &kernel::text(&name, core, &survey, &evidence, call)?;
    }
    let mut text = String::from(HEADING);
    if kernels.contains(MARK) {
        text += "# Fill in the marked values, which the files do not tell; `build` refuses them until then.\n\
                 # `olympus profile` on this file observes latencies, the heights and roles of memories, and the sharing graph.\n";
    }
    let _ = write!(text, "name: {}\nkernels:\n{kernels}{}", scalar(&system), original.boards());
    Ok((text, messages))
}

/// `name` with only what an identifier may hold, in at most `most` bytes.
fn identifier(name: &str, most: usize) -> String {
    let plain: String =
        name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    let is_fit =
        plain.starts_with(|c: char| c.is_ascii_alphabetic()) && !plain.starts_with("olympus");
    let whole = if is_fit { plain } else { format!("k{plain}") };
    whole.chars().take(most).collect()
}

fn kernel_name(wanted: &str, system: &str, taken: &mut HashSet<String>) -> String {
    let room = TOP_NAME_BYTES - system.len() - 1;
    let numbered = |number: usize| {
        let suffix = if number == 1 { String::new() } else { format!("_{number}") };
        identifier(wanted, room - suffix.len()) + &suffix
    };
    let is_free = |name: &String| {
        !is_verilog_keyword(&format!("{system}_{name}")) && taken.insert(name.to_lowercase())
    };
    (1..).map(numbered).find(is_free).expect("the numbers do not end")
}
