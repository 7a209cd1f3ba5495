//! The RAM technologies: `data/technologies/<name>.yaml`.

use include_dir::{Dir, include_dir};
use olympus_ir::board::CellsPerEstimate;
use olympus_ir::memory::{Access, RamKind, RamShape, Technology};
use olympus_ir::{Diagnostic, Resources, Source, yaml};
use serde::Deserialize;

use crate::delays::Delays;

static TECHNOLOGIES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data/technologies");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TechnologyFile {
    description: String,
    #[serde(default)]
    cells_per_estimate: CellsPerEstimate,
    primitives: Vec<Primitive>,
    delays: Option<Delays>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Primitive {
    primitive: String,
    kind: RamKind,
    style: String,
    cost: Resources,
    /// Applies to the shapes whose width it divides.
    byte: Option<u32>,
    initialisable: Option<bool>,
    true_dual_port_reads_old_data: Option<bool>,
    #[serde(default)]
    simple_dual_port_forwards_writes: bool,
    simple_dual_port: Vec<(u64, u32)>,
    #[serde(default)]
    true_dual_port: Vec<(u64, u32)>,
}

impl Primitive {
    fn shapes(&self) -> impl Iterator<Item = RamShape> {
        let shape = |&(depth, width): &(u64, u32)| RamShape {
            primitive: self.primitive.clone(),
            kind: self.kind,
            depth,
            width,
            byte: self.byte.filter(|&byte| width.is_multiple_of(byte)),
            ports: vec![Access::Write, Access::Read],
            cost: self.cost,
            area: 0.0,
            any_width: self.kind == RamKind::Lut,
            initialisable: self.initialisable.unwrap_or(true),
            reads_old_data: true,
            forwards_writes: self.simple_dual_port_forwards_writes,
            clock_per_port: false,
            style: self.style.clone(),
        };
        let true_dual_port = self.true_dual_port.iter().map(move |size| RamShape {
            ports: vec![Access::ReadWrite; 2],
            reads_old_data: self.true_dual_port_reads_old_data.unwrap_or(true),
            forwards_writes: false,
            ..shape(size)
        });
        self.simple_dual_port.iter().map(shape).chain(true_dual_port)
    }
}

/// The names of the built-in technologies, in order.
pub fn technology_names() -> Vec<&'static str> {
    let stems = TECHNOLOGIES.files().filter_map(|file| file.path().file_stem()?.to_str());
    let mut names: Vec<&str> = stems.collect();
    names.sort_unstable();
    names
}

fn read(name: &str) -> Result<TechnologyFile, Diagnostic> {
    let file_name = format!("{name}.yaml");
    let Some(text) = TECHNOLOGIES.get_file(&file_name).and_then(|file| file.contents_utf8()) else {
        let message = format!("unknown RAM technology `{name}`");
        return Err(
            Diagnostic::error("unknown-technology", message).suggest(name, technology_names())
        );
    };
    yaml::parse(&Source::new(file_name, text))
}

/// An unknown technology is refused where its RAM is wanted.
pub(crate) fn cells_per_estimate(name: &str) -> CellsPerEstimate {
    read(name).map(|file| file.cells_per_estimate).unwrap_or_default()
}

/// The built-in technology called `name`.
pub fn technology(name: &str) -> Result<Technology, Diagnostic> {
    let file = read(name)?;
    let shapes = file.primitives.iter().flat_map(Primitive::shapes).collect();
    Ok(Technology { name: name.to_owned(), description: file.description, shapes })
}

/// The delay model of the built-in technology called `name`, if it has one.
pub fn delays(name: &str) -> Option<Delays> {
    read(name).ok()?.delays
}
