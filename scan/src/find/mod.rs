//! All matches of a program, each in the function that is most to the point.

mod drawn;
mod named;
mod nests;
mod probed;
mod similar;

use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Bfs, Walker};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;

pub use self::named::{Planning, plannings};
use crate::interface::{self, Differences, Interface, Region};
use crate::marks;
use crate::pattern::{FPGA, Form, Kernel, Library};
use crate::syntax::{FunctionId, Program};

/// The least score of a match.
pub const THRESHOLD: f64 = 0.75;
/// Weights that differ from the kernel's by more are not just rounded to float32.
pub const FLOAT_ROUNDING: f64 = 1e-6;
/// Marks show what a function holds, and not that it holds nothing else.
const MARKED_SCORE: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum By {
    Name,
    Similarity,
}

#[derive(Clone, Debug)]
pub struct Match {
    /// The function's name as an identifier, with a number if several matches share it.
    pub block: String,
    pub file: PathBuf,
    pub function: String,
    /// Of the function's name, of a further loop in it, or of the call.
    pub line: usize,
    pub ip: String,
    pub by: By,
    pub score: f64,
    /// The function of `reference.c` that it resembles, or the known function that it calls.
    pub pattern: String,
    pub differences: Differences,
    /// Where its patch can run, or else where its kernel can.
    pub targets: Vec<String>,
    /// Whether it rightly gives other numbers than the program's own code, as random ones are.
    pub changes_numbers: bool,
    /// From the pattern to the function, if there is something to confirm or an obstacle.
    pub diff: Option<String>,
    pub(crate) id: FunctionId,
    /// One for each loop that the patch covers.
    pub(crate) interfaces: Vec<Interface>,
    /// The kernel's parameters that are no sizes.
    pub(crate) choices: BTreeMap<String, String>,
    pub(crate) weights: Vec<f64>,
    /// How far the function's own weights are from those, as a share of the largest.
    pub(crate) weight_error: f64,
    /// Whether the outermost matched loop is the function's own, and not a helper's.
    is_own: bool,
    /// The function's stores that it rests on.
    stores: Vec<usize>,
}

impl Match {
    fn new(program: &Program, id: FunctionId, kernel: &Kernel, pattern: &str) -> Self {
        let (file, function) = &program.functions[id];
        Self {
            block: String::new(),
            file: program.files[*file].path.clone(),
            function: function.name.to_string(),
            line: program.files[*file].line(function.name_at),
            ip: kernel.name.clone(),
            by: By::Similarity,
            score: 1.0,
            pattern: pattern.to_owned(),
            differences: Differences::default(),
            targets: Vec::new(),
            changes_numbers: false,
            diff: None,
            id,
            interfaces: Vec::new(),
            choices: kernel.settings.parameters.clone(),
            weights: Vec::new(),
            weight_error: 0.0,
            is_own: true,
            stores: Vec::new(),
        }
    }

    pub fn can_be_offloaded(&self) -> bool {
        !self.interfaces.is_empty() && self.differences.obstacles.is_empty()
    }

    fn is_ready(&self) -> bool {
        self.can_be_offloaded() && self.differences.to_confirm.is_empty()
    }

    fn find_targets(&mut self, kernel: &Kernel) {
        let serving = kernel.targets.iter().filter(|target| {
            self.interfaces.iter().all(|own| target.adapter(&own.adapter).is_some())
        });
        self.targets = serving.map(|target| target.name.clone()).collect();
        if kernel.targets.is_empty() {
            self.targets.push(FPGA.into());
        } else if self.targets.is_empty() {
            self.differences.refuse("no one target has adapters for all its forms");
        }
    }

    /// A library may put a new plan where an old one was, so the patch must see each being made.
    fn check_plans(&mut self, program: &Program, plannings: &[Planning]) {
        let is_wrapped =
            self.interfaces.iter().any(|own| matches!(own.region, Region::Wrapped { .. }));
        if let Some(hidden) =
            plannings.iter().find(|own| is_wrapped && own.ip == self.ip && own.region.is_none())
        {
            let path = program.files[hidden.file].path.display();
            self.differences
                .confirm(format!("the patch cannot follow the plan at {path}:{}", hidden.line));
        }
    }

    /// Tries the adapter for the whole function.
    fn into_whole(mut self, program: &Program, kernel: &Kernel) -> Self {
        self.differences = Differences::default();
        if let Some((form, interface)) = interface::of_function(
            kernel,
            program,
            &program.functions[self.id],
            &mut self.differences,
        ) {
            self.choices.extend(kernel.choices(form));
            self.interfaces = vec![interface];
        }
        self
    }

    /// Whether one kernel can serve both.
    fn can_share(&self, other: &Self) -> bool {
        let sizes = |one: &Self| -> Vec<String> {
            one.interfaces[0].size_arguments().map(|argument| argument.name.clone()).collect()
        };
        (self.id, &self.ip, &self.choices, &self.weights)
            == (other.id, &other.ip, &other.choices, &other.weights)
            && self.can_be_offloaded()
            && other.can_be_offloaded()
            && sizes(self) == sizes(other)
    }

    fn add_diff(&mut self, program: &Program, form: &Form) {
        let (file, function) = &program.functions[self.id];
        let theirs = program.files[*file].lines_of(function).replace('\r', "");
        let diff = ::similar::TextDiff::from_lines(&form.text, &theirs);
        let (old, new) = (format!("{}/reference.c", self.ip), self.file.display().to_string());
        self.diff =
            Some(diff.unified_diff().missing_newline_hint(false).header(&old, &new).to_string());
    }
}

pub fn all(program: &Program, library: &Library, plannings: &[Planning]) -> Vec<Match> {
    let called = |(file, function): &(usize, crate::syntax::Function)| {
        let all = function
            .calls
            .iter()
            .filter_map(|call| program.function(&call.name, call.arguments.len(), *file));
        all.collect::<BTreeSet<_>>().into_iter().collect()
    };
    let callees: Vec<Vec<FunctionId>> = program.functions.par_iter().map(called).collect();
    let mut found = similar::all(program, library);
    for kernel in library.kernels.iter().filter(|kernel| !kernel.settings.marks.is_empty()) {
        for id in marks::marked(program, &callees, &kernel.settings.marks) {
            let pattern = kernel.forms.first().map_or("", |form| &form.name);
            found.push(
                Match { score: MARKED_SCORE, ..Match::new(program, id, kernel, pattern) }
                    .into_whole(program, kernel),
            );
        }
    }
    let mut found = joined(most_specific(found, library, &callees));
    probed::add(program, library, &callees, &mut found);
    let patched: BTreeSet<FunctionId> =
        found.iter().filter(|one| one.can_be_offloaded()).map(|one| one.id).collect();
    let is_patched = |id: FunctionId| {
        patched.contains(&id) || callees[id].iter().any(|callee| patched.contains(callee))
    };
    found.par_extend(
        (0..callees.len())
            .into_par_iter()
            .flat_map_iter(|id| named::calls(program, library, plannings, id, &is_patched)),
    );
    for kernel in library.kernels.iter().filter(|kernel| !kernel.settings.generators.is_empty()) {
        found.extend(drawn::all(program, kernel, &callees));
    }
    found.retain(|one| program.is_scanned(program.functions[one.id].0));
    found.sort_by(|a, b| (&a.file, a.line, &a.ip).cmp(&(&b.file, b.line, &b.ip)));
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    for one in &mut found {
        let stem: String = one
            .function
            .chars()
            .map(|sign| if sign.is_ascii_alphanumeric() { sign } else { '_' })
            .collect();
        one.block = stem.clone();
        while uses.contains_key(&one.block) {
            let count = uses.entry(stem.clone()).or_default();
            *count += 1;
            one.block = format!("{stem}_{count}");
        }
        uses.insert(one.block.clone(), 1);
        one.find_targets(library.kernel(&one.ip));
        one.check_plans(program, plannings);
        let form = library
            .kernel(&one.ip)
            .form(&one.pattern)
            .filter(|_| one.by == By::Similarity && !one.changes_numbers);
        if let Some(form) =
            form.filter(|_| !one.differences.to_confirm.is_empty() || !one.can_be_offloaded())
        {
            one.add_diff(program, form);
        }
    }
    found
}

/// Makes one block of a function's loops, since only the running program knows which is taken.
fn joined(found: Vec<Match>) -> Vec<Match> {
    let mut all: Vec<Match> = Vec::new();
    for one in found {
        let mut siblings = all.iter_mut().rev().take_while(|earlier| earlier.id == one.id);
        let Some(block) = siblings.find(|earlier| earlier.can_share(&one)) else {
            all.push(one);
            continue;
        };
        block.interfaces.extend(one.interfaces);
        block.weight_error = block.weight_error.max(one.weight_error);
        block.differences.adapt("it has several such loops, which share one kernel");
        one.differences.adapted.into_iter().for_each(|text| block.differences.adapt(text));
        one.differences.to_confirm.into_iter().for_each(|text| block.differences.confirm(text));
    }
    all
}

/// Drops a match that only a helper brings, and one that is a part or a wider class of another.
fn most_specific(found: Vec<Match>, library: &Library, callees: &[Vec<FunctionId>]) -> Vec<Match> {
    let mut by_function: Vec<Vec<&Match>> = vec![Vec::new(); callees.len()];
    found.iter().for_each(|one| by_function[one.id].push(one));
    let supersedes =
        |a: &Match, b: &Match| library.kernel(&a.ip).settings.supersedes.contains(&b.ip);
    let calls = callees
        .iter()
        .enumerate()
        .flat_map(|(id, own)| own.iter().map(move |&callee| (id, callee)));
    let calls: DiGraphMap<FunctionId, ()> = calls.collect();
    let reached = |id: FunctionId| Bfs::new(&calls, id).iter(&calls).skip(1).collect::<Vec<_>>();
    let is_whole = |one: &Match| library.kernel(&one.ip).settings.whole.is_some();
    let parts: BTreeSet<(FunctionId, &str)> = (found.iter().filter(|one| one.stores.is_empty()))
        .flat_map(|whole| {
            reached(whole.id)
                .into_iter()
                .flat_map(|id| &by_function[id])
                .filter(move |part| supersedes(whole, part))
        })
        .map(|part| (part.id, part.ip.as_str()))
        .collect();
    let is_kept = |one: &&Match| {
        let overlaps = |other: &Match| {
            is_whole(other) || other.stores.iter().any(|store| one.stores.contains(store))
        };
        // Nothing shows that what a caller passes to a general filter are this kernel's weights.
        let is_guessed =
            one.weights.is_empty() && library.kernel(&one.ip).settings.weights.is_some();
        let is_brought = || {
            reached(one.id).iter().flat_map(|id| &by_function[*id]).any(|inner| {
                inner.ip == one.ip || supersedes(inner, one) || is_guessed && supersedes(one, inner)
            })
        };
        !by_function[one.id].iter().any(|other| supersedes(other, one) && overlaps(other))
            && !parts.contains(&(one.id, one.ip.as_str()))
            && (one.is_own || !is_brought())
    };
    found.iter().filter(is_kept).cloned().collect()
}
