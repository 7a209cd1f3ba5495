//! From generated Verilog and its description to a `CoreSpec`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use olympus_hls::spec::{self, Copies};
use olympus_ir::system::{CoreSpec, PANICS};
use olympus_ir::{OutputFile, Source, Span};
use olympus_netlist::Module;
use olympus_schema::{BUILT_IN, Context, InputFile, KernelEntry};
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct GeneratedCore {
    /// Its entry of `kernels:`, without `sources`. An only core needs no `name`, and may have a
    /// `design` with the fields of `CoreDesign`.
    pub entry: Value,
    /// Its own Verilog. The library's blocks that this names are added.
    pub files: Vec<OutputFile>,
    /// As in `CoreSpec`.
    pub panics: Vec<String>,
    /// As in `Interface`.
    pub known_trips: BTreeMap<String, u64>,
}

impl GeneratedCore {
    pub fn new(entry: Value, files: Vec<OutputFile>) -> Self {
        Self { entry, files, panics: Vec::new(), known_trips: BTreeMap::new() }
    }

    /// The first of `modules` is the top. Panics if an instance does not fit its block.
    pub fn of(modules: &[Module], mut entry: Value) -> Self {
        olympus_ip_library::blocks_used_by(modules);
        entry["top"] = modules[0].name.as_str().into();
        Self::new(entry, modules.iter().map(OutputFile::from).collect())
    }

    /// Reads the core as `entry`, which is the parsed form of its own. Messages about it or its
    /// arguments will point at `origin`.
    pub fn read(
        &self,
        cx: &Context,
        entry: &mut KernelEntry,
        origin: &Span,
        copies: &mut Copies,
    ) -> Option<CoreSpec> {
        let own = self.files.iter().map(|file| built_in(&entry.name.value, file.clone()));
        entry.supplied = with_blocks(own.collect());
        let mut kernel = spec::read(cx, entry, copies)?;
        kernel.core.unused_outputs.retain(|pin| self.panics.is_empty() || pin.name != PANICS);
        kernel.panics.clone_from(&self.panics);
        let interface = &mut kernel.interface;
        interface.known_trips.clone_from(&self.known_trips);
        let spans = (interface.arrays.iter_mut().map(|array| &mut array.span))
            .chain(interface.streams.iter_mut().map(|stream| &mut stream.span))
            .chain(interface.scalars.iter_mut().map(|scalar| &mut scalar.span))
            .chain([&mut interface.span]);
        spans.for_each(|span| span.clone_from(origin));
        Some(kernel)
    }
}

/// The name for the top module of `kernel`. Its other modules begin with it too.
pub fn top_name(kernel: &str) -> String {
    format!("olympus_core_{kernel}")
}

/// `description` as the text of a YAML file.
pub fn described(kernel: &str, description: &Value) -> Arc<Source> {
    Source::new(format!("{BUILT_IN}/{kernel}.yaml"), &format!("{description:#}"))
}

/// `file` as one that is part of Olympus.
pub fn built_in(folder: &str, file: OutputFile) -> InputFile {
    InputFile { path: Path::new(BUILT_IN).join(folder).join(file.path), contents: file.contents }
}

/// `own`, after the library's blocks that it uses.
pub fn with_blocks(own: Vec<InputFile>) -> Vec<InputFile> {
    let texts: Vec<_> = own.iter().map(InputFile::to_source).collect();
    let blocks = olympus_ip_library::blocks_named_in(texts.iter().map(|own| own.text.as_str()));
    blocks.into_iter().map(|block| built_in("lib", block)).chain(own).collect()
}
