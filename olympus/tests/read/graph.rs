//! The edges that survive loading and storing.

use olympus_ir::memory::Compatibility::{self, Ports, Words};

use crate::Project;

const ROLES: [&str; 6] = ["const", "in", "out", "out, full: true", "inout", "temp"];

/// The edge between `x` and `t`, which can both be read and written, and whether there is a note.
fn edge(x: &str, t: &str, graph: &str) -> (Option<Compatibility>, bool) {
    let project = Project::new()
        .ports("output x_we0, output [31:0] x_d0")
        .body("assign x_d0 = x_q0;")
        .yaml("t, height: 16, role: temp", &format!("t, height: 16, role: {t}"))
        .yaml("x, height: 16, role: in", &format!("x, height: 16, role: {x}"))
        .key(graph);
    let (system, notes) = project.read_for("u50").unwrap();
    (system.kernels[0].cores()[0].compatibility.between(0, 1), !notes.0.is_empty())
}

/// A row for each role of `x` and a column for each of `t`: the edge, `n` for a note, or nothing.
fn table(graph: &str) -> [String; 6] {
    let mark = |x, t| match edge(x, t, graph) {
        (Some(Words), false) => 'a',
        (Some(Ports), false) => 'b',
        (None, true) => 'n',
        (None, false) => '.',
        kept_with_a_note => panic!("{kept_with_a_note:?}"),
    };
    ROLES.map(|x| ROLES.iter().map(|t| mark(x, t)).collect())
}

#[test]
fn type_a_edges_for_every_pair_of_roles() {
    let expected = ["nnnnnn", "nnnana", "nnnnnn", "nannna", "nnnnnn", "nanana"];
    assert_eq!(table("edges: [{compatibility: [x, t], type: a}]"), expected);
}

#[test]
fn type_b_edges_for_every_pair_of_roles() {
    let expected = ["nnnbnb", "nnnbnb", "nnnnnb", "bbnnnb", "nnnnnb", "bbbbbb"];
    assert_eq!(table("edges: [{compatibility: [x, t], type: b}]"), expected);
}

#[test]
fn stages_know_which_array_comes_first() {
    let expected = ["......", "..na.a", "......", "......", "......", "..na.a"];
    assert_eq!(table("stages: [[x], [t]]"), expected);
}

#[test]
fn an_array_lives_from_its_first_stage_to_its_last_or_always() {
    for stages in ["[[x], [t], [x]]", "[[x], [x, t]]", "[[x], [y]]", "[]"] {
        assert_eq!(edge("temp", "temp", &format!("stages: {stages}")).0, None, "{stages}");
    }
}

#[test]
fn a_graph_file_joins_every_pair_of_a_list_and_keeps_the_stronger_edge() {
    let graph = "nodes: [x, t, y]\nedges:\n- {compatibility: [x, y], type: a}\n\
                 - {compatibility: [x, t, y], type: b}";
    let project = Project::new().file("g.yaml", graph).key("cgraph: g.yaml");
    let kernel = project.yaml("role: out", "role: out, full: true").kernel();
    assert_eq!(
        Vec::from_iter(kernel.compatibility.edges()),
        [(0, 1, Ports), (0, 2, Words), (1, 2, Ports)]
    );
}
