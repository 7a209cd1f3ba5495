//! The files of `olympus mem`.

pub mod exports;
pub mod stratus;

use std::collections::{BTreeMap, BTreeSet};

use olympus_ir::memory::{BankPlan, RamKind};
use olympus_ir::{Diagnostic, OutputFile};
use olympus_netlist::Module;
use olympus_plm::read::{Library, MacroSource};
use olympus_plm::{Subsystem, rtl};
use serde_json::{Value, json};

/// A planned subsystem with its modules.
#[derive(Debug)]
pub struct Memories<'a> {
    pub subsystem: &'a Subsystem,
    pub library: &'a Library,
    /// For each unit, its banks and then itself.
    units: Vec<[Module; 2]>,
    pub top: Module,
    /// It needs the user's accelerators, so it is in no list of files.
    pub accelerator_top: Option<Module>,
}

impl<'a> Memories<'a> {
    pub fn new(
        subsystem: &'a Subsystem,
        library: &'a Library,
        accelerator_top: Option<Module>,
    ) -> Self {
        let units = subsystem.units.iter().map(|unit| rtl::unit(&subsystem.design, unit)).collect();
        Self { subsystem, library, units, top: rtl::gathered(subsystem), accelerator_top }
    }

    fn modules(&self) -> impl Iterator<Item = &Module> {
        self.units.iter().flatten().chain([&self.top])
    }

    /// The user's macros that are instantiated.
    fn macros(&self) -> impl Iterator<Item = (&str, &MacroSource)> {
        let used = primitives(self.subsystem.units.iter().map(|unit| &unit.plan));
        used.into_keys().filter_map(|name| Some((name, self.library.sources.get(name)?)))
    }

    /// A name that two modules have, the user's included.
    pub fn repeated_module(&self) -> Option<&str> {
        let logic =
            self.subsystem.design.accelerators.iter().filter_map(|each| each.logic.as_ref());
        let users =
            logic.map(|logic| logic.module.as_str()).chain(self.macros().map(|(name, _)| name));
        let mut seen: BTreeSet<String> = users.map(str::to_lowercase).collect();
        let mut ours =
            self.modules().chain(&self.accelerator_top).map(|module| module.name.as_str());
        ours.find(|name| !seen.insert(name.to_lowercase()))
    }

    /// The HDL of the top module in compile order, by paths relative to `rtl/`.
    pub fn sources(&self) -> Vec<OutputFile> {
        let blocks = olympus_ip_library::blocks_used_by(self.modules());
        // One file may hold several macros.
        let mut copied = BTreeSet::new();
        let macros = self.macros().filter(|(_, source)| copied.insert(&source.verilog));
        let macros = macros.filter_map(|(name, source)| {
            Some(OutputFile::new(format!("macros/{name}.v"), source.text.clone()?))
        });
        let blocks = blocks.into_iter().map(|file| file.under("lib"));
        blocks.chain(macros).chain(self.modules().map(OutputFile::from)).collect()
    }

    /// A warning for each macro that [`Self::sources`] lacks.
    pub fn missing_macros(&self) -> Vec<Diagnostic> {
        let warning = |(name, source): (&str, &MacroSource)| {
            let cause = match &source.verilog {
                Some(path) => format!("`{}` cannot be read", path.display()),
                None => "the library gives no `file`".to_owned(),
            };
            Diagnostic::warning("missing-macro", format!("`rtl/files.f` lacks `{name}`: {cause}"))
                .help("correct the library, or pass the macro to your tools yourself")
        };
        self.macros().filter(|(_, source)| source.text.is_none()).map(warning).collect()
    }

    /// Files that need no library beside them: one called `name`, and if `apart` one for each unit.
    pub fn bundles(&self, name: &str, apart: bool) -> Vec<OutputFile> {
        if !apart {
            return vec![bundle(name, &self.modules().collect::<Vec<_>>())];
        }
        let units = self
            .units
            .iter()
            .map(|[banks, unit]| bundle(&format!("{}.v", unit.name), &[banks, unit]));
        units.chain([bundle(name, &[&self.top])]).collect()
    }
}

/// `modules`, then their library blocks, which are guarded since other bundles hold them too.
fn bundle(name: &str, modules: &[&Module]) -> OutputFile {
    let guarded = |block: OutputFile| {
        let guard = block.path.replace('.', "_").to_uppercase();
        let text = String::from_utf8_lossy(&block.contents);
        format!("`ifndef {guard}\n`define {guard}\n{text}`endif\n")
    };
    let blocks =
        olympus_ip_library::blocks_used_by(modules.iter().copied()).into_iter().map(guarded);
    let parts: Vec<String> = modules.iter().map(ToString::to_string).chain(blocks).collect();
    let waiver = "// Several modules share this file.\n/* verilator lint_off DECLFILENAME */";
    OutputFile::new(
        name,
        format!("{waiver}\n\n{}\n/* verilator lint_on DECLFILENAME */\n", parts.join("\n")),
    )
}

/// How many of each primitive or macro `plans` take, LUTs aside.
pub fn primitives<'a>(plans: impl IntoIterator<Item = &'a BankPlan>) -> BTreeMap<&'a str, u64> {
    let mut counts = BTreeMap::new();
    let blocks = plans.into_iter().flat_map(|plan| &plan.blocks);
    for block in blocks.filter(|block| block.shape.kind != RamKind::Lut) {
        *counts.entry(block.shape.primitive.as_str()).or_default() += 1;
    }
    counts
}

/// What `olympus mem --json` prints.
pub fn json(memories: &Memories) -> Value {
    let subsystem = memories.subsystem;
    let units = subsystem.units.iter().map(|unit| {
        let arrays: Vec<&str> =
            unit.plan.problem.arrays.iter().map(|array| &array.name[..]).collect();
        json!({
            "module": unit.name,
            "arrays": arrays,
            "bram18": unit.plan.resources.bram18,
            "uram": unit.plan.resources.uram,
            "lutram": unit.plan.lutram,
            "primitives": primitives([&unit.plan]),
        })
    });
    let used = subsystem.resources();
    json!({
        "format": super::json::FORMAT,
        "top": memories.top.name,
        "accelerator_top": memories.accelerator_top.as_ref().map(|top| &top.name),
        "technology": memories.library.technology.name,
        "bram18": used.bram18,
        "uram": used.uram,
        "lutram": subsystem.lutram(),
        "lower_bound_bram18": subsystem.lower_bound_bram18,
        "optimal": subsystem.optimal,
        "primitives": primitives(subsystem.units.iter().map(|unit| &unit.plan)),
        "area": subsystem.area(),
        "estimated_lut": used.lut - subsystem.lutram(),
        "estimated_ff": used.ff,
        "units": units.collect::<Vec<_>>(),
    })
}
