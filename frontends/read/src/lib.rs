//! Turns a system file, with the cores and reports that it names, into a checked [`System`].
//!
//! Each step records its messages in a `Context` and returns `None` for what it could not make.
//! Steps that do not depend on that go on, so independent errors are reported together.

mod cluster;
mod file;
mod generated;
mod graph;
mod ineffective;
mod kernel;
mod names;
mod operators;
mod other_boards;
mod overlap;
mod overrides;
mod pipelines;
mod programs;
mod synthesis;
mod vendor;

use std::collections::BTreeMap;
use std::path::Path;

use olympus_generated::Setting;
use olympus_hls::spec::Copies;
use olympus_ir::board::Board;
use olympus_ir::system::{CoreSpec, System};
use olympus_ir::{Diagnostic, Diagnostics, Resources, Source, yaml};
use olympus_library::Catalogue;
use olympus_schema::marks::Gaps;
use olympus_schema::names::{check_distinct, checked};
use olympus_schema::{Context, KernelEntry, Text, all, limits};

use self::file::SystemFile;
pub use self::generated::interpret;
use self::names::GeneratedNames;
pub use self::synthesis::report_warnings;

const DEFAULT_UTILISATION: Resources<f64> =
    Resources { lut: 0.7, ff: 0.5, dsp: 0.8, bram18: 0.8, uram: 0.8 };

/// Reads the system at `path` as the board `board_name` sees it, with any warnings and notes.
pub fn system(path: &Path, board_name: &str) -> Result<(System, Diagnostics), Diagnostics> {
    draft(path, board_name, Gaps::None).map(|draft| (draft.system, draft.messages))
}

/// A system with stand-ins for what a simulation is to find.
#[derive(Debug)]
pub struct Draft {
    pub system: System,
    pub messages: Diagnostics,
    /// Kernels, by name.
    unknown_latencies: Vec<String>,
    /// For each kernel, arrays by name.
    open_roles: BTreeMap<String, Vec<String>>,
}

impl Draft {
    pub fn lacks_latency(&self, kernel: &CoreSpec) -> bool {
        self.unknown_latencies.contains(&kernel.name)
    }

    /// The places of the arrays whose roles are marked.
    pub fn open_roles(&self, kernel: &CoreSpec) -> Vec<usize> {
        let open = self.open_roles.get(&kernel.name).map_or(&[][..], Vec::as_slice);
        (0..kernel.arrays.len())
            .filter(|&array| open.contains(&kernel.arrays[array].name))
            .collect()
    }
}

/// The board itself, for the kernels that are generated to suit it.
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    pub board: &'a Board,
    /// In place of the file's clock.
    pub clock_mhz: Option<f64>,
}

/// Like [`system`], for a file that may have `gaps`.
pub fn draft(path: &Path, board_name: &str, gaps: Gaps) -> Result<Draft, Diagnostics> {
    read(path, board_name, None, gaps, |_| {})
}

/// Like [`draft`], for a file that may have any kind of kernel.
pub fn draft_at(path: &Path, site: Site, gaps: Gaps) -> Result<Draft, Diagnostics> {
    read(path, &site.board.name, Some(site), gaps, |_| {})
}

/// The system at `path`, as if each `tensor` kernel had this `type`.
pub fn system_in_format(path: &Path, site: Site, kind: &str) -> Result<System, Diagnostics> {
    let retype = |kernel: &mut KernelEntry| {
        let place = kernel.tensor.clone();
        kernel.kind = place.map(|own| Text { value: kind.into(), ..own }).or(kernel.kind.take());
    };
    let edit = |file: &mut SystemFile| file.kernels.iter_mut().for_each(retype);
    read(path, &site.board.name, Some(site), Gaps::None, edit).map(|draft| draft.system)
}

fn read(
    path: &Path,
    board_name: &str,
    site: Option<Site>,
    gaps: Gaps,
    edit: impl FnOnce(&mut SystemFile),
) -> Result<Draft, Diagnostics> {
    let source = Source::read(path)?;
    let mut file: SystemFile = yaml::parse(&source)?;
    edit(&mut file);
    let mut cx = Context::new(source.clone(), path.parent().unwrap_or(Path::new("")));
    cx.gaps = gaps;
    ineffective::in_goals(&cx, &file);
    ineffective::in_pipelines(&cx, &file);
    let sections = overrides::apply(&cx, &mut file, board_name);
    let profiled = file.kernels.iter_mut().filter(|_| gaps == Gaps::ForProfile);
    let open_roles = profiled
        .map(|kernel| (kernel.name.value.clone(), olympus_hls::spec::stand_in(&cx, kernel)))
        .collect();
    let system = check(&cx, &file, site);
    if !cx.has_errors() {
        other_boards::check(&cx, &source, &sections);
    }
    let unknown_latencies = cx.unknown_latencies.take();
    let messages = cx.into_messages().into_result()?;
    let system = system.expect("a step that gives up reports an error");
    Ok(Draft { system, messages, unknown_latencies, open_roles })
}

fn check(cx: &Context, file: &SystemFile, site: Option<Site>) -> Option<System> {
    let name = checked(cx, &file.name);
    let clock_mhz = file.clock_mhz.as_ref().and_then(|clock| cx.real(clock, &limits::CLOCK_MHZ));
    let max_utilisation = Resources::from_fn(|resource| {
        let given = file.max_utilisation[resource].as_ref();
        let share = given.and_then(|share| cx.real(share, &limits::UTILISATION));
        share.unwrap_or(DEFAULT_UTILISATION[resource])
    });
    let vendor = vendor::check(cx, &file.vendor);
    let cluster = file.cluster.as_ref().and_then(|entry| cluster::check(cx, file, entry));
    let (goal, span, kernels) = (file.goal(cx), cx.span(&file.name), Vec::new());
    let is_named = name.is_some();
    let name = name.unwrap_or_default();
    let system = System { name, span, clock_mhz, max_utilisation, goal, kernels, cluster, vendor };
    let setting = site.map(|Site { board, clock_mhz: given }| Setting {
        system: &system,
        board,
        clock_mhz: given.or(clock_mhz).unwrap_or(board.clock_mhz),
    });

    let entries = &file.kernels;
    if entries.is_empty() {
        let error = Diagnostic::error("no-kernels", "the system has no kernels")
            .at(&cx.span(&file.name), "")
            .help("list at least one under `kernels:`");
        return cx.fail(error);
    }
    cx.at_most(limits::KERNELS, "kernels", entries.iter().map(|kernel| &kernel.name))?;
    check_distinct(
        cx,
        entries
            .iter()
            .map(|kernel| &kernel.name)
            .chain(file.pipelines.iter().map(|pipeline| &pipeline.name)),
    );
    let mut copies = Copies::beside(GeneratedNames::of(file));
    let catalogue = Catalogue::open(cx, &file.libraries);
    let given = entries.iter().filter(|entry| entry.program.is_none());
    let kernels = all(given.map(|entry| kernel::read(cx, entry, &catalogue, setting, &mut copies)));
    let kernels = kernels.and_then(|kernels| programs::add(cx, file, kernels));
    names::check_tops(cx, file);
    let mut kernels = kernels.and_then(|kernels| pipelines::connect(cx, file, kernels));
    kernels.iter_mut().flatten().for_each(|kernel| overlap::decide(cx, kernel));
    Some(System { kernels: kernels.filter(|_| is_named)?, ..system })
}
