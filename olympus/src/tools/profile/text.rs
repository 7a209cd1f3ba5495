//! A profile as a file for `cgraph:`. All but the graph is comments.

use std::fmt::Write;

use olympus_ir::system::{Array, CoreSpec, Role};
use olympus_ir::text::{counted, table};
use olympus_ir::yaml::scalar;
use olympus_sim::profile::{Activity, Observed, Profile};

use super::edge_type;

pub fn graph_file(kernel: &CoreSpec, seen: &Profile) -> String {
    let (name, jobs, latency) = (&kernel.name, counted(seen.jobs, "job"), seen.latency);
    let mut text = format!(
        "# The kernel `{name}`, as observed in {jobs}. This graph is observed, not proved: other data\n\
         # may make an edge false. To use it, save this text and name the file in `cgraph:`.\n"
    );
    let varying = varying(kernel, seen);
    if !varying.is_empty() {
        let _ =
            writeln!(text, "# Warning: the accesses to {} depend on the data.", varying.join(", "));
    }
    let _ = write!(text, "#\n# latency: {latency}\n{}#\n", interval(seen));

    let arrays = || kernel.arrays.iter().zip(&seen.arrays);
    let headings = ["array", "role", "height"].map(String::from).to_vec();
    let rows = arrays().map(|(array, seen)| {
        let role = seen.role.map_or("unused", role_name);
        vec![array.name.clone(), role.into(), seen.height.to_string(), remarks(array, seen)]
    });
    text += &table("#   ", &[vec![headings], rows.collect()].concat());

    let _ = write!(
        text,
        "#\n# Lifetimes, cycle 0 to {latency} (w written, r read, x both, - live):\n#\n"
    );
    let rows = arrays().map(|(array, seen)| {
        vec![
            array.name.clone(),
            format!("|{}|", seen.activity.iter().map(mark).collect::<String>()),
        ]
    });
    text += &table("#   ", &rows.collect::<Vec<_>>());

    let name_of = |array: usize| scalar(&kernel.arrays[array].name);
    let banked = (0..kernel.arrays.len()).filter(|&array| !kernel.arrays[array].ports.is_empty());
    let _ = writeln!(text, "\nnodes: [{}]", banked.map(name_of).collect::<Vec<_>>().join(", "));
    let mut edges: Vec<_> = seen.graph.edges().collect();
    edges.sort_by_key(|&(_, _, kind)| kind);
    text += if edges.is_empty() { "edges: []\n" } else { "edges:\n" };
    for (a, b, kind) in edges {
        let (a, b, kind) = (name_of(a), name_of(b), edge_type(kind));
        let _ = writeln!(text, "  - {{compatibility: [{a}, {b}], type: {kind}}}");
    }
    text
}

/// Nothing for a core that has one call at a time.
fn interval(seen: &Profile) -> String {
    match &seen.interval {
        Ok(Some(cycles)) if *cycles < seen.latency => format!(
            "# interval: {cycles}\n#\n# With that interval the calls overlap, and no edge below holds.\n"
        ),
        Ok(_) => String::new(),
        Err(refusal) => format!("# Give no shorter interval: {}.\n", refusal.message),
    }
}

/// The arrays whose accesses differed between jobs.
pub fn varying<'k>(kernel: &'k CoreSpec, seen: &Profile) -> Vec<&'k str> {
    let arrays = kernel.arrays.iter().zip(&seen.arrays);
    arrays.filter(|(_, seen)| seen.depends_on_data).map(|(array, _)| array.name.as_str()).collect()
}

fn role_name(role: Role) -> &'static str {
    match role {
        Role::Const | Role::In => "in",
        Role::Out => "out",
        Role::Inout => "inout",
        Role::Temp => "temp",
    }
}

fn remarks(array: &Array, seen: &Observed) -> String {
    let role = match seen.role {
        Some(Role::In) => "never written, so it may be `const`",
        Some(Role::Out) if seen.full => "every word is written, so it may be `full: true`",
        Some(Role::Out) => "some words stay unwritten",
        Some(Role::Inout) => "or `in`, if the host needs nothing back",
        Some(Role::Temp) if array.role == Role::Temp => "",
        Some(Role::Temp) => "or `out`, if the host needs it",
        Some(Role::Const) | None => "",
    };
    let needless = match seen.needed_height {
        needed if needed == seen.height => String::new(),
        needed => format!("reads from word {needed} on changed no output"),
    };
    let beyond = if seen.reads_beyond { "it is also read beyond its height" } else { "" };
    let remarks = [role, &needless, beyond].into_iter().filter(|remark| !remark.is_empty());
    remarks.collect::<Vec<_>>().join("; ")
}

fn mark(activity: &Activity) -> char {
    match *activity {
        Activity { read: true, written: true, .. } => 'x',
        Activity { read: true, .. } => 'r',
        Activity { written: true, .. } => 'w',
        Activity { live: true, .. } => '-',
        Activity { .. } => ' ',
    }
}
