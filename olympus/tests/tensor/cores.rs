//! The generated cores by themselves.

use olympus_bench::tensor::{compare, offered, write_programs};
use olympus_ir::system::Role;
use olympus_testkit::{Scratch, optional_tool, run, tool};

use crate::{core, example};

#[test]
fn random_programs_agree_with_numpy_in_the_planned_cycles_and_give_no_warning() {
    let scratch = Scratch::new();
    // In the last, a step reaches the shared engine long after its start.
    let seeds = [["random", "0", "24"], ["random", "169", "170"]];
    for folder in seeds.iter().flat_map(|range| write_programs(scratch.root(), range)) {
        let core = offered(&folder.join("system.yaml")).pop().unwrap();
        let found = compare(&folder, &core);
        assert_eq!(found.faults, [""; 0], "{}", folder.display());
        assert!(found.compared > 0, "{}", folder.display());

        let files = core.core.sources.iter().map(|file| scratch.write(&file.path, &file.contents));
        let (files, top) = (files.collect::<Vec<_>>(), &core.core.top);
        run(tool("verilator").args(["--lint-only", "-Wall", "--top-module", top]).args(&files))
            .succeeds();
        if let Some(mut slang) = optional_tool("slang") {
            run(slang.args(["--quiet", "-Wnone", "--top", top]).args(&files)).succeeds();
        }
    }
}

#[test]
fn a_wrong_core_does_not_agree() {
    let scratch = Scratch::new();
    let folder = write_programs(scratch.root(), &["random", "1", "2"]).remove(0);
    let mut core = offered(&folder.join("system.yaml")).remove(0);
    let top = core.core.sources.last_mut().unwrap();
    let text = String::from_utf8(top.contents.clone()).unwrap();
    top.contents = text.replace(".NEGATED  (0)", ".NEGATED  (1)").into();
    assert_ne!(compare(&folder, &core).faults, [""; 0]);
}

fn multiplications(program: &str) -> u64 {
    core(program, "").design.unwrap().multiplications
}

#[test]
fn products_are_factored_shared_and_dropped() {
    let arrays = "input A[10, 20], B[20, 30], x[30]\noutput y[10]\n";
    let with = |statements: &str| multiplications(&format!("{arrays}{statements}"));
    assert_eq!(with("y[i] = sum(j, k, A[i, j] * B[j, k] * x[k])"), 20 * 30 + 10 * 20);
    assert_eq!(with("t[j] = sum(k, B[j, k] * x[k])\ny[i] = A[i, 0] * A[i, 1]"), 10);
    assert_eq!(with("y[i] = sum(j, A[i, j] * B[j, 0]) + sum(k, B[k, 0] * A[i, k])"), 10 * 20);
}

#[test]
fn a_trillion_terms_are_factored() {
    let program = "var input S : [10 10]\nvar input u : [10 10 10 10 10 10]\n\
        var output v : [10 10 10 10 10 10]\n\
        v = S # S # S # S # S # S # u . [[1 12] [3 13] [5 14] [7 15] [9 16] [11 17]]";
    assert_eq!(multiplications(program), 6 * 10_u64.pow(7));
}

#[test]
fn an_array_keeps_its_banks_when_it_is_overwritten() {
    let core = core(
        "inout A[2, 2]\nA[i, j] = sum(k, A[j, k]) * sum(k, A[i, k] * A[i, k])",
        "multipliers: 3",
    );
    let mut inputs = vec![[1.0, 2.0, 3.0, 4.0].map(f64::to_bits).repeat(2)];
    inputs.resize(core.arrays.len(), Vec::new());
    let run = olympus_bench::tensor::testbench::simulate(&core, 2, &inputs);
    assert_eq!(
        run.arrays[0],
        [15.0, 35.0, 75.0, 175.0].map(|own: f64| Some(own.to_bits())).repeat(2)
    );
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    for name in ["helmholtz.cfd", "heat.tensor"] {
        let clean = example(name).replace("[P P P]", "[2 2 2]").replace("[P P]", "[2 2]");
        let untidy = format!("\u{feff}{}", clean.replace('\n', "\r\n").replace(' ', "\t"));
        let untidy = untidy.replace("var\t", "var ");
        assert_eq!(core(&untidy, "").core.sources, core(&clean, "").core.sources);
    }
}

#[test]
fn roles_follow_the_marks_or_else_the_use() {
    let roles = |program: &str| -> Vec<Role> {
        core(program, "").host_buffers().iter().map(|buffer| buffer.role).collect()
    };
    assert_eq!(
        roles("var a : [2]\nvar b : [2]\nvar c : [2]\nb = a\nc = c + b"),
        [Role::In, Role::Out, Role::Inout]
    );
    let elements =
        "var input S : [2 2]\nvar input u : [2]\nvar output v : [2]\nelem [u v] 9 last\nv = S . u";
    assert_eq!(roles(elements), [Role::Const, Role::In, Role::Out]);
}

#[test]
fn names_that_look_like_ports_or_keywords_stay_apart() {
    let program = "input x[4], x_0[4], x_1[4], wire[4], taken\noutput x_r[4]\n\
        reg[i] = x[i] * x_0[i]\nx_r[i] = reg[i] * reg[3] + x_1[i] * wire[i] * taken";
    let core = core(program, "multipliers: 16");
    let names: Vec<String> = core.host_buffers().into_iter().map(|buffer| buffer.name).collect();
    assert_eq!(names, ["x", "x_0", "x_1", "wire", "taken", "x_r"]);
    let inputs: Vec<_> = core
        .arrays
        .iter()
        .map(|own| vec![2_f64.to_bits(); 8 * own.role.is_loaded() as usize])
        .collect();
    let run = olympus_bench::tensor::testbench::simulate(&core, 2, &inputs);
    assert_eq!(run.arrays[5], [Some(24_f64.to_bits()); 8]);
}
