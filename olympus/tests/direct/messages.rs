//! What is refused, and where.

use super::Project;

#[test]
fn wrong_keys_are_refused_at_their_lines() {
    let cases = [
        (
            "wander",
            "in, width: 8, length: n",
            "in, width: 8, length: m",
            "write a number, or a formula over",
        ),
        (
            "wander",
            "in, width: 8, length: n",
            "in, width: 8, length: n, shape: [2, 2]",
            "both a `length` and a `shape`",
        ),
        ("wander", "in, width: 8, length: n", "in, width: 8, length: ceil(n, 2)", "in quotes"),
        ("wander", "role: inout", "role: temp", "the host has no buffer for a `temp` array"),
        ("wander", "name: fault, default: 0", "name: n, per: job", "a length cannot depend on `n`"),
        ("wander", "units: 1", "elementwise: true", "the constant `t` grows with `n`"),
        ("bump", "units: 2", "elementwise: true\n    stateful: true", "it is `stateful`"),
        (
            "bump",
            "in, length: n",
            "in, length: n, packet: 2",
            "takes neither `packet` nor `protect`",
        ),
        ("look_up", "out, height: 64", "out, length: 64", "only memory ports that never write"),
    ];
    for (name, old, new, words) in cases {
        Project::new(name)
            .with(old, new)
            .olympus("build", "")
            .exits(2)
            .says(words)
            .says("system.yaml:");
    }
}

#[test]
fn a_length_beyond_its_height_is_refused_before_anything_runs() {
    let project = Project::new("wander")
        .with("in, width: 8, length: n", "in, width: 8, length: n, height: 100");
    project
        .olympus("sim", "--set=k.n=101")
        .exits(2)
        .says("the length of `a`, `n`, is 101")
        .says("it must be from 0 to 100");
    assert!(!project.scratch.path("out").exists());
}

#[test]
fn a_file_that_disagrees_with_its_length_is_refused() {
    let project = Project::new("wander");
    project.scratch.write("a.bin", [1; 10]);
    project
        .olympus("sim", "--set=k.n=11 --input=k.a=a.bin")
        .exits(2)
        .says("`a.bin` ends in a partial job");
}

#[test]
fn elementwise_kernels_may_round_up_have_tables_and_default_to_much() {
    let rounded = Project::example("vadd");
    rounded.scratch.write(
        "system.yaml",
        rounded.scratch.read("system.yaml").replace("length: n", "length: ((n-1)/16+1)*16"),
    );
    rounded.olympus("build", "").succeeds();
    let large = Project::example("vadd")
        .with("    arrays:", "    scalars: [{name: n, default: 100000000}]\n    arrays:");
    large.olympus("build", "").succeeds().says("n = 1048576");
    let table = Project::new("wander")
        .with("const, width: 8, length: n", "const, width: 8, length: fault + 1");
    table.with("units: 1", "elementwise: true").olympus("build", "").succeeds();
}
