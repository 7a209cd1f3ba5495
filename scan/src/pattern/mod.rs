//! What each kernel's folder says of the code that the kernel can replace.

mod form;
mod settings;
mod target;

use std::collections::BTreeMap;
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use olympus_ir::{Diagnostic, Diagnostics, Source, yaml};

pub use self::form::{Argument, Form, is_wildcard};
pub use self::settings::{
    Behaviour, FormSettings, KnownCall, Mark, Settings, Trait, Weights, wrapper_parameters,
};
pub use self::target::{FPGA, Target};
use crate::syntax::{Function, Program, SourceFile};

/// The blocks that have no kernel for an FPGA.
static BLOCKS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/blocks");

/// The folder of a kernel, or of a block without one.
#[derive(Debug, Default)]
pub struct KernelFolder {
    pub name: String,
    /// By name: those that end in one of [`Self::ENDINGS`].
    pub files: BTreeMap<String, Arc<Source>>,
    /// The choices that are tables: a parameter, a word, and its numbers.
    pub tables: Vec<(String, String, Vec<f64>)>,
}

impl KernelFolder {
    pub const ENDINGS: [&str; 5] =
        ["reference.c", "scan.yaml", "adapter.h", "calls.h", target::ENDING];

    fn built_in(folder: &Dir) -> Self {
        let name = |path: &std::path::Path| {
            path.file_name().unwrap_or_default().to_string_lossy().into_owned()
        };
        let files = folder.files().map(|file| {
            let text = file.contents_utf8().expect("the built-in blocks are text");
            (name(file.path()), Source::new(file.path().display().to_string(), text))
        });
        Self { name: name(folder.path()), files: files.collect(), tables: Vec::new() }
    }
}

#[derive(Debug)]
pub struct Kernel {
    pub name: String,
    pub reference: Program,
    pub forms: Vec<Form>,
    pub settings: Settings,
    /// The preferred first.
    pub targets: Vec<Target>,
    /// `calls.h`
    pub wrappers: String,
    pub tables: Vec<(String, String, Vec<f64>)>,
}

#[derive(Debug)]
pub struct Library {
    pub(crate) kernels: Vec<Kernel>,
}

impl Library {
    /// A folder adds its files to an earlier one of the same name, or to a built-in block.
    pub fn new(folders: Vec<KernelFolder>) -> Result<Self, Diagnostics> {
        let mut merged: BTreeMap<String, KernelFolder> = BTreeMap::new();
        for folder in BLOCKS.dirs().map(KernelFolder::built_in).chain(folders) {
            let own = merged.entry(folder.name.clone()).or_default();
            own.name = folder.name;
            own.files.extend(folder.files);
            own.tables.extend(folder.tables);
        }
        let mut errors = Diagnostics::default();
        let kernels = merged
            .into_values()
            .filter_map(|folder| errors.recover(Kernel::read(folder)))
            .collect();
        errors.into_result().map(|_| Self { kernels })
    }

    /// The names of all targets.
    pub fn targets(&self) -> std::collections::BTreeSet<&str> {
        self.kernels
            .iter()
            .flat_map(|kernel| &kernel.targets)
            .map(|target| target.name.as_str())
            .collect()
    }

    pub(crate) fn kernel(&self, name: &str) -> &Kernel {
        self.kernels.iter().find(|kernel| kernel.name == name).expect("a match names a kernel")
    }
}

impl Kernel {
    fn read(folder: KernelFolder) -> Result<Self, Diagnostic> {
        let file = |name: &str| folder.files.get(name);
        let settings: Settings =
            file("scan.yaml").map(yaml::parse).transpose()?.unwrap_or_default();
        let wrappers = file("calls.h").map(|source| source.text.clone()).unwrap_or_default();
        let (name, text) = file("reference.c").map_or(("", ""), |own| (&own.name, &own.text));
        let reference = Program::new(vec![SourceFile::alone(name, text.as_bytes())]);
        let targets = Target::all(&folder.files)?;
        let mut forms = forms(&reference, &targets)?;
        if let Some(source) = file("scan.yaml") {
            settings.check(source, &forms, &wrappers)?;
        }
        let is_run = |form: &&mut Form| {
            settings.behaviour.iter().flat_map(|own| &own.forms).any(|name| name.value == form.name)
        };
        forms.iter_mut().filter(is_run).for_each(|form| form.stores.clear());
        Ok(Self {
            name: folder.name,
            reference,
            forms,
            settings,
            targets,
            wrappers,
            tables: folder.tables,
        })
    }

    pub fn form(&self, name: &str) -> Option<&Form> {
        self.forms.iter().find(|form| form.name == name)
    }

    pub fn has_target(&self, name: &str) -> bool {
        self.targets.iter().any(|target| target.name == name)
    }

    pub fn settings_of(&self, form: &Form) -> Option<&FormSettings> {
        self.settings.forms.iter().find(|own| own.name.value == form.name)
    }

    /// The code that computes what the adapter of `form` does.
    pub fn model(&self, form: &Form) -> &Function {
        let other = self.settings_of(form).and_then(|own| self.form(&own.computes.as_ref()?.value));
        &self.reference.functions[other.unwrap_or(form).id].1
    }

    /// The kernel's parameters that follow from the form alone.
    pub fn choices(&self, form: &Form) -> BTreeMap<String, String> {
        let mut all = self.settings.parameters.clone();
        all.extend(self.settings_of(form).into_iter().flat_map(|own| own.parameters.clone()));
        all
    }
}

/// Each function that is not static.
fn forms(program: &Program, targets: &[Target]) -> Result<Vec<Form>, Diagnostic> {
    if let Some(note) = program.notes.first() {
        let place = note.message.split(": cannot").next().unwrap_or_default();
        return Err(Diagnostic::error(
            "bad-pattern",
            format!("{place}: this reference code is not valid C"),
        ));
    }
    let own = program.functions.iter().enumerate().filter(|(_, (file, function))| {
        *file == 0 && !program.files[0].lines_of(function).starts_with("static")
    });
    let forms = own.map(|(id, (_, function))| {
        Form::new(
            program,
            id,
            targets.iter().any(|target| target.adapter(&function.name).is_some()),
        )
    });
    forms.collect()
}
