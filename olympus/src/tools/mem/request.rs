//! From the settings to a design and the RAM that it may use.

use std::collections::BTreeMap;

use olympus_ir::memory::{Guarantees, RamKind};
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_mnemosyne::Options;
use olympus_plm::Design;
use olympus_plm::read::{self, AcceleratorFiles, Batch, Library, PortStyle};

use super::settings::{Mode, ReadDuringWrite, Settings};

const DEFAULT_TECHNOLOGY: &str = "xcup";
/// The delay and the setup time that ESP gives block RAM.
const ESP_TIMING: (f64, f64) = (0.2, 0.06);

/// The macros of `--memlib`, or else the primitives of `--tech` that `--use` allows.
pub fn library(settings: &Settings) -> Result<(Library, Options), Diagnostics> {
    let (library, kinds) = if let Some(path) = &settings.memlib {
        refuse(
            "`--memlib`",
            &[("tech", settings.tech.is_some()), ("use", !settings.kinds.is_empty())],
        )?;
        (read::library(path)?, vec![RamKind::Macro])
    } else {
        let technology =
            olympus_boards::technology(settings.tech.as_deref().unwrap_or(DEFAULT_TECHNOLOGY))?;
        let mut kinds: Vec<RamKind> = settings.kinds.iter().map(|&kind| kind.into()).collect();
        if kinds.is_empty() {
            kinds = vec![RamKind::Block, RamKind::Ultra, RamKind::Lut];
        }
        let timing = settings.memlist.as_ref().map(|_| ESP_TIMING);
        (Library { technology, sources: BTreeMap::new(), timing }, kinds)
    };
    let sharing = settings.disable_optimization.is_empty();
    Ok((library, Options { sharing, kinds, ..Options::default() }))
}

pub fn design(
    settings: &Settings,
    library: &Library,
    warnings: &mut Diagnostics,
) -> Result<Design, Diagnostics> {
    let name = name(settings)?;
    let masks_bits = library.technology.shapes.iter().all(|shape| shape.byte == Some(1));
    let old_data = settings.read_during_write != Some(ReadDuringWrite::Unused);
    let style = PortStyle {
        mask_bits: settings.mask_bits.unwrap_or(if masks_bits { 1 } else { 8 }),
        guarantees: Guarantees { old_data, last_write_wins: true, bounds: true },
        holds_data: settings.hold_reads.unwrap_or(true),
    };
    let of_batch = [
        ("width", settings.width.is_some()),
        ("height", settings.height.is_some()),
        ("interfaces", settings.interfaces.is_some()),
        ("init_file", settings.init_file.is_some()),
    ];
    let of_accelerator = [
        ("acc-config", settings.acc_config.is_some()),
        ("input-cgraph", settings.input_cgraph.is_some()),
        ("acc-interface", settings.acc_interface.is_some()),
        ("scenario", settings.scenario.is_some()),
    ];
    let of_list = [("acc-list", settings.acc_list.is_some())];

    if settings.mode == Some(Mode::Batch) {
        let memlist = [("memlist", settings.memlist.is_some())];
        refuse("`--mode batch`", &[&of_accelerator[..], &of_list, &memlist].concat())?;
        return read::batch(&name, &batch(settings)?, style);
    }
    refuse("`--mode opt`, the default", &of_batch)?;
    if let Some(path) = &settings.memlist {
        refuse("`--memlist`", &[&of_accelerator[..], &of_list].concat())?;
        read::memlist(&name, path, style, &library.technology)
    } else if let Some(path) = &settings.acc_list {
        refuse("`--acc-list`", &of_accelerator)?;
        read::accelerator_list(&name, path, style, warnings)
    } else {
        let files = AcceleratorFiles {
            arrays: settings.acc_config.as_deref().ok_or_else(|| {
                missing("acc-config")
                    .help("or else give `--acc-list`, `--memlist` or `--mode batch`")
            })?,
            graph: settings.input_cgraph.as_deref(),
            interface: settings.acc_interface.as_deref(),
            scenario: settings.scenario.as_deref(),
        };
        read::accelerator(&name, &files, style, warnings)
    }
}

fn name(settings: &Settings) -> Result<String, Diagnostic> {
    let name = match &settings.name {
        Some(name) => name.clone(),
        // ESP's lists have no name of their own.
        None if settings.memlist.is_some() => "memlist".to_owned(),
        None => return Err(missing("name")),
    };
    read::check_module_name(&name, None).map(|()| name)
}

fn batch(settings: &Settings) -> Result<Batch<'_>, Diagnostic> {
    Ok(Batch {
        height: settings.height.ok_or_else(|| missing("height"))?.into(),
        width: settings.width.ok_or_else(|| missing("width"))?,
        interfaces: settings.interfaces.as_deref().ok_or_else(|| missing("interfaces"))?,
        init_file: settings.init_file.as_deref(),
    })
}

fn missing(option: &str) -> Diagnostic {
    Diagnostic::error("missing-option", format!("`--{option}` is missing"))
        .help("give it on the command line, or in the file of `--config`")
}

/// Refuses each of `options` that was given, since `choice` leaves it no meaning.
fn refuse(choice: &str, options: &[(&str, bool)]) -> Result<(), Diagnostics> {
    let error = |(option, _): &(&str, bool)| {
        Diagnostic::error(
            "conflicting-options",
            format!("`--{option}` cannot be used with {choice}"),
        )
        .help("leave out one of the two, or change the mode")
    };
    Diagnostics(options.iter().filter(|(_, given)| *given).map(error).collect())
        .into_result()
        .map(drop)
}
