//! What Vivado built of each design and each core, beside what was planned.

use olympus_ir::text::{grouped, table};
use olympus_ir::{Resource, Resources};
use serde_json::{Value, json};

use super::parts::{Part, Planned};
use super::reports::Row;

/// Estimates of logic are not meant to be closer than this.
const TOLERANCE: f64 = 0.15;
/// Nor does a difference of fewer LUTs or flip-flops matter.
const LEAST_LOGIC: u64 = 100;

pub struct Size<'a> {
    /// Of a design, or of the kernel whose core this is.
    name: &'a str,
    is_core: bool,
    planned: Resources,
    /// The most that any copy has.
    built: Resources,
}

pub fn of_designs<'a>(plan: &'a Planned, rows: &[Row]) -> Vec<Size<'a>> {
    let located: Vec<_> = rows
        .iter()
        .filter_map(|row| Some((plan.locate(&row.path).filter(|place| place.is_whole)?, row.used)))
        .collect();
    let most = |part: Part, kernel: &str, top: Option<&str>| {
        let own = located.iter().filter(|(place, _)| {
            place.part == part
                && place.kernel.name == kernel
                && top.is_none_or(|top| top == place.top)
        });
        own.map(|&(_, used)| used)
            .reduce(|a, b| Resources::from_fn(|resource| a[resource].max(b[resource])))
    };
    let mut sizes = Vec::new();
    for kernel in &plan.kernels {
        for design in &kernel.designs {
            let built = most(Part::Unit, &kernel.name, Some(&design.top));
            sizes.extend(built.map(|built| Size {
                name: &design.top,
                is_core: false,
                planned: design.cost,
                built,
            }));
        }
        let core = kernel.core_resources.zip(most(Part::Core, &kernel.name, None));
        sizes.extend(core.map(|(planned, built)| Size {
            name: &kernel.name,
            is_core: true,
            planned,
            built,
        }));
    }
    sizes
}

impl Size<'_> {
    fn differences(&self) -> impl Iterator<Item = Resource> {
        Resource::ALL.into_iter().filter(|&resource| {
            let (planned, built) = (self.planned[resource], self.built[resource]);
            let allowed = match resource {
                Resource::Lut | Resource::Ff => {
                    LEAST_LOGIC.max((TOLERANCE * planned as f64) as u64)
                }
                _ => 0,
            };
            built.abs_diff(planned) > allowed
        })
    }

    /// A unit's own logic has no key, but a lower ceiling makes up for it.
    pub fn advice(&self) -> Option<String> {
        let name = self.name;
        if self.is_core {
            let keys: Vec<String> = self
                .differences()
                .map(|own| format!("{}: {}", own.key(), self.built[own]))
                .collect();
            return (!keys.is_empty()).then(|| {
                format!(
                    "Give `{name}` `resources: {{{}}}`, which is what its core takes.",
                    keys.join(", ")
                )
            });
        }
        let larger: Vec<&str> = self
            .differences()
            .filter(|&own| self.built[own] > self.planned[own])
            .map(Resource::key)
            .collect();
        (!larger.is_empty()).then(|| format!("`{name}` takes more `{}` than planned. If it does not fit with the right `resources`, lower `max_utilisation`.", larger.join("`, `")))
    }

    pub fn json(&self) -> Value {
        json!({"name": self.name, "is_core": self.is_core, "planned": self.planned, "built": self.built})
    }
}

pub fn text(sizes: &[Size]) -> String {
    if sizes.is_empty() {
        return String::new();
    }
    let headings =
        std::iter::once(String::new()).chain(Resource::ALL.map(|own| own.key().to_owned()));
    let rows = sizes.iter().map(|size| {
        let name =
            if size.is_core { format!("core of {}", size.name) } else { size.name.to_owned() };
        let cells = Resource::ALL
            .map(|own| format!("{} ({})", grouped(size.built[own]), grouped(size.planned[own])));
        std::iter::once(name).chain(cells).collect()
    });
    let rows: Vec<Vec<String>> = std::iter::once(headings.collect()).chain(rows).collect();
    format!("What Vivado built, and in brackets what was planned\n{}", table("  ", &rows))
}
