//! The names of the generated modules, as far as the system file decides them.

use std::collections::HashMap;

use olympus_ir::Diagnostic;
use olympus_netlist::names::is_verilog_keyword;
use olympus_schema::limits::NAME_BYTES;
use olympus_schema::names::{RESERVED_PREFIX, is_reserved};
use olympus_schema::{Context, Text};

use crate::file::SystemFile;

/// The names that a plan may give to its modules, in lower case. A core's copies keep clear of them.
#[derive(Debug)]
pub struct GeneratedNames {
    shell_tops: Vec<String>,
    /// `<system>_<kernel>` and `<system>_<pipeline>_<kernel>`.
    stems: Vec<String>,
}

impl GeneratedNames {
    pub fn of(file: &SystemFile) -> Self {
        let system = &file.name.value;
        let kernels = file.kernels.iter().map(|kernel| {
            let name = &kernel.name.value;
            match crate::pipelines::owner(&file.pipelines, name) {
                Some(pipeline) => format!("{system}_{}_{name}", pipeline.name.value),
                None => format!("{system}_{name}"),
            }
        });
        let pipelines =
            file.pipelines.iter().map(|pipeline| format!("{system}_{}", pipeline.name.value));
        let shell_tops = olympus_platforms::ALL.iter().filter_map(|shell| shell.top_name(system));
        Self {
            shell_tops: shell_tops.map(|name| name.to_lowercase()).collect(),
            stems: kernels.chain(pipelines).map(|name| name.to_lowercase()).collect(),
        }
    }
}

impl olympus_hls::spec::GeneratedNames for GeneratedNames {
    fn may_include(&self, name: &str) -> bool {
        // A further design of a kernel adds a letter, and a cluster the number of a part.
        let is_added = |word: &str| {
            let is_letter = word.chars().all(|letter| word.starts_with(letter)) && word.len() <= 2;
            is_letter || olympus_unit::PART_WORDS.contains(&word)
        };
        let name = name.to_lowercase();
        let mut rests = self
            .stems
            .iter()
            .filter_map(|stem| name.strip_prefix(stem))
            .map(|rest| rest.trim_start_matches(|own: char| own.is_ascii_digit()));
        self.shell_tops.contains(&name)
            || rests.any(|rest| {
                rest.is_empty()
                    || rest.strip_prefix('_').is_some_and(|rest| rest.split('_').all(is_added))
            })
    }
}

/// Checks `<system>_<kernel>`, the name of each kernel's top module.
pub fn check_tops(cx: &Context, file: &SystemFile) {
    // Tops name files and folders too, and some file systems ignore case.
    let mut seen: HashMap<String, &Text> = HashMap::new();
    let alone = file
        .kernels
        .iter()
        .map(|kernel| &kernel.name)
        .filter(|name| crate::pipelines::owner(&file.pipelines, &name.value).is_none());
    for kernel in alone.chain(file.pipelines.iter().map(|pipeline| &pipeline.name)) {
        let top = format!("{}_{}", file.name.value, kernel.value);
        let error = |why: &str| {
            Diagnostic::error("bad-top-name", format!("the generated module `{top}` {why}"))
                .at(&cx.span(kernel), "named after the system and this kernel")
        };
        let twin =
            seen.insert(top.to_lowercase(), kernel).filter(|twin| twin.value != kernel.value);
        let error = if top.len() > NAME_BYTES {
            error(&format!("has a name of over {NAME_BYTES} characters"))
        } else if is_verilog_keyword(&top) {
            error("would be named like a Verilog keyword")
        } else if is_reserved(&top) && !is_reserved(&file.name.value) {
            error(&format!("would start with `{RESERVED_PREFIX}`, which is Olympus's own"))
        } else if let Some(twin) = twin {
            error("differs from another only in case").at(&cx.span(twin), "the other kernel")
        } else {
            continue;
        };
        cx.report(error.help("rename the system or the kernel"));
    }
}
