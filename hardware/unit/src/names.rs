//! Keeps the names of the generated modules apart, and so of their files, whatever the letter case.

use std::collections::HashMap;

use olympus_ir::plan::{Plan, SizedKernel};
use olympus_ir::system::Interface;
use olympus_ir::{Diagnostic, Diagnostics};

/// What [`part`] may add to the name of a top.
pub const PART_WORDS: [&str; 6] = ["core", "set", "inputs", "ranges", "plm", INNER];
const INNER: &str = "inner";

/// The top module of each unit and of each member of a pipeline.
fn tops(plan: &Plan) -> impl Iterator<Item = (&Interface, &str)> {
    let members = plan.system.kernels.iter().flat_map(|kernel| match kernel {
        SizedKernel::Core(_) => Vec::new(),
        SizedKernel::Pipeline(pipeline) => pipeline.members().collect(),
    });
    let members = members.map(|(node, design)| (&*node.kernel, design));
    let units = plan.designs().map(|(kernel, design)| (&**kernel, design));
    units.chain(members).map(|(kernel, design)| (kernel, design.top.as_str()))
}

/// The module `<top>_<part>`, which gives way to the top of a kernel that is called so.
pub fn part(plan: &Plan, top: &str, part: &str) -> String {
    let mut name = format!("{top}_{part}");
    while tops(plan).any(|(_, top)| top.eq_ignore_ascii_case(&name)) {
        name = format!("{name}_{INNER}");
    }
    name
}

/// Refuses two tops of one name, which only the user can tell apart.
pub fn check(plan: &Plan) -> Result<(), Diagnostics> {
    let (mut seen, mut errors) = (HashMap::new(), Diagnostics::default());
    for (kernel, top) in tops(plan) {
        if let Some(first) = seen.insert(top.to_lowercase(), kernel) {
            errors.push(
                Diagnostic::error(
                    "name-taken",
                    format!("two generated modules would be called `{top}`"),
                )
                .at(&kernel.span, format!("one for `{}`", kernel.name))
                .at(&first.span, format!("one for `{}`", first.name))
                .help("rename one of the kernels; the case of letters makes no difference"),
            );
        }
    }
    errors.into_result().map(|_| ())
}
