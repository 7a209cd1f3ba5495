//! Calls of known functions.

use super::{By, Match};
use crate::interface::{self, Interface};
use crate::pattern::{Kernel, KnownCall, Library, wrapper_parameters};
use crate::syntax::{CallSite, FunctionId, Program};

/// A call that says what a library's plan is for.
#[derive(Clone, Debug)]
pub struct Planning {
    pub ip: String,
    pub file: usize,
    pub line: usize,
    /// `None` if no wrapper can take its place.
    pub region: Option<interface::Region>,
    function: FunctionId,
    /// What the plan is assigned to, as the program spells it.
    variable: Option<String>,
    /// Why no target can run such a plan.
    differs: Option<String>,
}

/// What is assigned the expression that follows `text`, such as `state->plan`.
fn assigned(text: &str) -> Option<String> {
    let left = text.trim_end().strip_suffix('=')?.trim_end();
    let variable = left.rsplit(|sign: char| sign.is_whitespace() || "(){;,*".contains(sign)).next();
    variable.map(str::to_owned)
}

/// Why the plan that `call` takes always runs on the CPU, if its function shows that. For a member
/// of a structure, its file may.
fn unfit_plan(
    program: &Program,
    plannings: &[Planning],
    id: FunctionId,
    call: &CallSite,
) -> Option<String> {
    let file = program.functions[id].0;
    let plan = &program.files[file].expanded.text[call.arguments.first()?.clone()];
    let is_member = plan.contains(['.', '>']);
    let mut making = plannings.iter().filter(|own| {
        own.variable.as_deref() == Some(plan)
            && (own.function == id || is_member && own.file == file)
    });
    let first = making.next()?;
    let how = first.differs.as_ref().filter(|_| making.all(|own| own.differs.is_some()))?;
    Some(format!("its plan, from line {}, is {how}", first.line))
}

/// The first of `list` that `call` fits. A wrapper's parameters must fit too.
fn known<'k>(kernel: &Kernel, list: &'k [KnownCall], call: &CallSite) -> Option<&'k KnownCall> {
    list.iter().find(|known| {
        let takes = |wrapper: &str| {
            let parameters = wrapper_parameters(&kernel.wrappers, wrapper).unwrap_or_default();
            parameters.last() == Some(&"...") || parameters.len() == 2 + call.arguments.len()
        };
        known
            .names
            .iter()
            .any(|pattern| interface::matches_pattern(pattern, call.name.trim_start_matches("::")))
            && known.wrapper.as_ref().is_none_or(|wrapper| takes(&wrapper.value))
    })
}

/// The function of the scanned files that `call` means, if there is one.
fn definition(program: &Program, file: usize, call: &CallSite) -> Option<FunctionId> {
    program
        .function(&call.name, call.arguments.len(), file)
        .filter(|own| program.is_scanned(program.functions[*own].0))
}

pub fn plannings(program: &Program, library: &Library) -> Vec<Planning> {
    let mut found = Vec::new();
    for kernel in library.kernels.iter().filter(|kernel| !kernel.settings.plans.is_empty()) {
        let functions = program.functions.iter().enumerate();
        for (id, (file, function)) in functions.filter(|(_, own)| program.is_scanned(own.0)) {
            for call in &function.calls {
                let own = known(kernel, &kernel.settings.plans, call);
                let own = own.filter(|own| {
                    own.is_often_copied || definition(program, *file, call).is_none()
                });
                let Some(KnownCall { wrapper: Some(wrapper), differs, .. }) = own else { continue };
                let source = &program.files[*file];
                let region = interface::wrapped(source, call, &wrapper.value);
                found.push(Planning {
                    ip: kernel.name.clone(),
                    file: *file,
                    line: source.line(call.bytes.start),
                    region,
                    function: id,
                    variable: assigned(&source.expanded.text[..call.bytes.start]),
                    differs: differs.clone(),
                });
            }
        }
    }
    found
}

/// The calls in the function `id`, unless they are of the program's own functions. `is_patched` says
/// whether one of those has a patch of its own.
pub fn calls(
    program: &Program,
    library: &Library,
    plannings: &[Planning],
    id: FunctionId,
    is_patched: &dyn Fn(FunctionId) -> bool,
) -> Vec<Match> {
    let (file, function) = &program.functions[id];
    let (source, mut found) = (&program.files[*file], Vec::new());
    for call in &function.calls {
        let mut all = library.kernels.iter();
        let Some((kernel, known)) =
            all.find_map(|kernel| Some((kernel, known(kernel, &kernel.settings.calls, call)?)))
        else {
            continue;
        };
        let mut one = Match {
            by: By::Name,
            line: source.line(call.bytes.start),
            ..Match::new(program, id, kernel, &call.name)
        };
        match definition(program, *file, call) {
            Some(own) if !known.is_often_copied || is_patched(own) => continue,
            Some(_) => one
                .differences
                .confirm(format!("the program's own `{}` is taken to be the library's", call.name)),
            None => {}
        }
        known
            .differs_in_cpp
            .iter()
            .filter(|_| !source.is_c())
            .for_each(|how| one.differences.confirm(how));
        let form = known
            .form
            .as_ref()
            .and_then(|name| kernel.form(&name.value))
            .filter(|form| form.has_adapter);
        match (form, &known.wrapper) {
            (Some(form), Some(wrapper)) => {
                known.differs.iter().for_each(|how| one.differences.confirm(how));
                if let Some(why) = unfit_plan(program, plannings, id, call) {
                    one.differences.refuse(why);
                }
                match interface::wrapped(source, call, &wrapper.value) {
                    Some(region) => one.interfaces.push(Interface::new(form, region, Vec::new())),
                    None => one
                        .differences
                        .refuse("the call is in a macro, or cannot be the argument of one"),
                }
            }
            (Some(form), None) => {
                one.choices = kernel.choices(form);
                one.interfaces.extend(interface::of_call(
                    form,
                    known,
                    source,
                    call,
                    &mut one.differences,
                ));
                let roles: Vec<_> =
                    known.arguments.iter().map(|role| role.value.as_str()).collect();
                let written = source.expanded.text[call.bytes.clone()]
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ");
                one.diff = (!one.differences.to_confirm.is_empty())
                    .then(|| format!("-{}({})\n+{written}\n", call.name, roles.join(", ")));
            }
            (None, _) => one.differences.refuse(
                known.differs.as_deref().unwrap_or("the library has no adapter for this function"),
            ),
        }
        found.push(one);
    }
    found
}
