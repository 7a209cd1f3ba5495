//! What `plan.json` says, and which of its parts a path through Vivado's hierarchy means.

use std::fmt;
use std::path::Path;

use olympus_ir::{Diagnostic, Resources, Source};
use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Planned {
    pub clock_mhz: f64,
    pub kernels: Vec<Kernel>,
}

#[derive(Debug, Deserialize)]
pub struct Kernel {
    pub name: String,
    /// Of one core. A pipeline has none, nor has the plan of an earlier release.
    #[serde(default)]
    pub core_resources: Option<Resources>,
    pub designs: Vec<Design>,
    instances: Vec<Instance>,
    buffers: Vec<Buffer>,
}

#[derive(Debug, Deserialize)]
pub struct Design {
    pub top: String,
    pub cost: Resources,
}

#[derive(Debug, Deserialize)]
struct Instance {
    name: String,
    top: String,
}

#[derive(Debug, Deserialize)]
struct Buffer {
    name: String,
}

/// A place in one unit.
#[derive(Clone, Debug)]
pub struct Place<'a> {
    pub kernel: &'a Kernel,
    /// The name of its design.
    pub top: &'a str,
    pub part: Part,
    /// It is that part itself, and nothing within it.
    pub is_whole: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Unit,
    Core,
    /// With the array that its RAM is named after.
    Memory(Option<String>),
    Crossbar,
    Dma(String),
    Other,
}

impl fmt::Display for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Core => write!(formatter, "the core"),
            Self::Memory(Some(array)) => write!(formatter, "the RAM of `{array}`"),
            Self::Memory(None) => write!(formatter, "the memories"),
            Self::Crossbar => write!(formatter, "the crossbar"),
            Self::Dma(buffer) => write!(formatter, "the DMA of `{buffer}`"),
            Self::Unit | Self::Other => write!(formatter, "the unit's own logic"),
        }
    }
}

impl Planned {
    pub fn read(folder: &Path) -> Result<Self, Diagnostic> {
        let refuse = |cause: String| {
            Diagnostic::error(
                "not-an-output-folder",
                format!("`{}` holds no plan: {cause}", folder.display()),
            )
            .help("name a folder that `olympus build` wrote")
        };
        let source =
            Source::read(&folder.join("plan.json")).map_err(|error| refuse(error.message))?;
        serde_json::from_str(&source.text)
            .map_err(|error| refuse(format!("in `plan.json`, {error}")))
    }

    /// `None` for the platform's own logic.
    pub fn locate(&self, path: &str) -> Option<Place<'_>> {
        let levels: Vec<&str> = path.split('/').collect();
        let mut units = self
            .kernels
            .iter()
            .flat_map(|kernel| kernel.instances.iter().map(move |unit| (kernel, unit)));
        units.find_map(|(kernel, unit)| {
            let is_unit =
                |level: &&str| *level == unit.name || level.strip_prefix("u_") == Some(&unit.name);
            let below = &levels[levels.iter().position(is_unit)? + 1..];
            let (part, depth) = kernel.part(below);
            Some(Place { kernel, top: &unit.top, part, is_whole: depth == below.len() })
        })
    }
}

impl Kernel {
    /// With how many of the `levels` below a unit lead to it.
    fn part(&self, levels: &[&str]) -> (Part, usize) {
        // Vitis wraps each unit in a module of its own.
        let wrappers = levels.iter().take_while(|level| **level == "inst").count();
        let own = &levels[wrappers..];
        let after =
            |name: &str| own.iter().position(|level| *level == name).map(|at| wrappers + at + 1);
        if levels.is_empty() {
            return (Part::Unit, 0);
        } else if let Some(depth) = after("u_core") {
            return (Part::Core, depth);
        } else if let Some(depth) = after("u_memories").or_else(|| after("u_ranges")) {
            let array =
                levels.get(depth).and_then(|ram| ram.strip_prefix("u_")?.rsplit_once("_ram"));
            return (Part::Memory(array.map(|(array, _)| array.to_owned())), depth);
        }
        let first = own.first().and_then(|level| level.strip_prefix("u_")).unwrap_or_default();
        let moves = |buffer: &&Buffer| {
            first.strip_prefix(&buffer.name).is_some_and(|rest| rest.starts_with('_'))
        };
        let part = match self.buffers.iter().filter(moves).max_by_key(|buffer| buffer.name.len()) {
            Some(buffer) => Part::Dma(buffer.name.clone()),
            None if first.contains("crossbar") => Part::Crossbar,
            None => Part::Other,
        };
        (part, wrappers + 1)
    }
}
