//! `olympus mem`: the memory allocator alone, for the users of Mnemosyne and ESP.

mod config;
mod files;
mod request;
mod settings;
mod summary;

use olympus_emit::memory::Memories;
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_plm::{Subsystem, read, rtl};

use super::Tool;
use crate::report::{Listener, Report};

pub use settings::MemArgs;

impl Tool for MemArgs {
    fn run(&self, listener: &dyn Listener) -> Result<Report, Diagnostics> {
        let mut warnings = Diagnostics::default();
        let outcome = generate(self, &mut warnings);
        listener.messages(&warnings);
        outcome
    }
}

fn generate(arguments: &MemArgs, warnings: &mut Diagnostics) -> Result<Report, Diagnostics> {
    let file = arguments.config.as_deref().map(config::read).transpose()?;
    let settings = arguments.settings.clone().over(file.unwrap_or_default());
    let (library, options) = request::library(&settings)?;
    let design = request::design(&settings, &library, warnings)?;
    warnings.0.extend(read::doubtful_arrays(&design).0);

    let top_name = settings.top_name.clone().unwrap_or_else(|| format!("top_{}_rtl", design.name));
    read::check_module_name(&top_name, None)?;
    let accelerator_top = rtl::accelerator_top(&design, &top_name, warnings)?;
    let subsystem = Subsystem::plan(design, &library.technology, &options)?;
    let memories = Memories::new(&subsystem, &library, accelerator_top);
    if let Some(name) = memories.repeated_module() {
        let error =
            Diagnostic::error("name-clash", format!("two modules would be called `{name}`"));
        return Err(error
            .help("choose another `--name` or `--top-name`, or rename the memory")
            .into());
    }

    let json = olympus_emit::memory::json(&memories);
    let written = match &arguments.out_dir {
        Some(folder) => files::write_folder(folder, arguments, &settings, &memories, warnings)?,
        None => files::write_as_mnemosyne(arguments, &settings, &memories)?,
    };
    let text = summary::summary(&memories, arguments.verbosity, &written);
    Ok(Report { text, json, ..Report::default() })
}
