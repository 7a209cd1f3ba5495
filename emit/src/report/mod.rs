//! `report.html`: the plan for a reviewer, in one file with no script and no outside resource.

mod diagram;
mod memories;
mod registers;
mod roofline;
mod timeline;
mod usage;

use askama::Template;
use olympus_ir::OutputFile;
use olympus_ir::plan::{Plan, totals};
use olympus_ir::text::{grouped, rate};
use olympus_ir::timeline::UnitResult;
use olympus_ir::xml::Element;

pub const PATH: &str = "report.html";
/// The report with a simulation's results. It lies apart, so that `build --check` still passes.
pub const SIMULATED_PATH: &str = "sim/report.html";

/// What `sim` found.
#[derive(Debug)]
pub struct Simulation<'a> {
    /// One sentence, with the seed.
    pub verdict: String,
    /// The simulated units of each kernel.
    pub units: Vec<&'a [UnitResult]>,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Page {
    title: String,
    sections: Vec<Section>,
}

struct Section {
    title: &'static str,
    parts: Vec<Part>,
}

enum Part {
    Heading(String),
    Text(String),
    /// A sentence that ends with a path.
    Link(&'static str, &'static str),
    Picture(Element),
    Table(&'static [&'static str], Vec<Vec<String>>),
}

impl Section {
    fn id(&self) -> String {
        self.title.to_lowercase().replace(' ', "-")
    }
}

pub fn file(plan: &Plan, simulation: Option<&Simulation>) -> OutputFile {
    let sections = [
        ("Summary", summary(plan, simulation)),
        ("Block diagram", diagram::parts(plan)),
        ("Bank map", memories::parts(plan)),
        ("Use per SLR", usage::parts(plan)),
        ("Roofline", roofline::parts(plan)),
        ("Timeline", timeline::parts(plan, simulation)),
        ("Register map", registers::parts(plan)),
    ];
    let page = Page {
        title: format!("{} on {}", plan.system.name, plan.board.name),
        sections: sections.into_iter().map(|(title, parts)| Section { title, parts }).collect(),
    };
    OutputFile::new(if simulation.is_some() { SIMULATED_PATH } else { PATH }, format!("{page}\n"))
}

fn summary(plan: &Plan, simulation: Option<&Simulation>) -> Vec<Part> {
    let rows = plan.kernels().map(|(kernel, planned)| {
        vec![
            kernel.name.clone(),
            planned.units.len().to_string(),
            totals::over_units(planned, |design| design.cores).to_string(),
            totals::over_units(planned, |design| design.buffer_sets).to_string(),
            grouped(kernel.job_cycles().get()),
            rate(planned.jobs_per_second),
            planned.limited_by.description().to_string(),
        ]
    });
    let proof = if plan.is_optimal() {
        "The plan is optimal among the planner's candidates.".to_owned()
    } else {
        format!(
            "No other choice of units is more than {:.1}% better.",
            (1000.0 * plan.gap).ceil() / 10.0
        )
    };
    let mut parts = vec![
        Part::Text(format!("{} ({}) at {} MHz. Plan {:08x}. {proof}", plan.board.description, plan.board.part, plan.clock_mhz, plan.id)),
        Part::Table(&["Kernel", "Units", "Cores", "Buffer sets", "Latency, cycles", "Jobs/s", "Limited by"], rows.collect()),
        Part::Text("Rates and logic are estimates, which assume that the clock is met. Only the timeline is simulated.".into()),
    ];
    parts.extend(simulation.map(|simulation| Part::Text(simulation.verdict.clone())));
    parts
}
