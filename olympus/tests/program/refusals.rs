//! What is outside the subset is refused at its place, with what to write instead.

use olympus_testkit::repository;

use crate::{olympus, system_of};

#[test]
fn each_refusal_has_its_line_and_its_advice() {
    for (line, advice) in [
        ("let y = x as f64;", "use `f32`"),
        ("let y = 0.5; out.push(y as u32);", "takes this number for an `f64`"),
        ("println!(\"{x}\");", "hardware prints nothing"),
        ("let m = std::collections::HashMap::new();", "an array that the key indexes"),
        ("out.push(x / xs.len() as u32);", "known only when the stream has ended"),
        ("out.push(xs[x as usize]);", "use `windows`"),
        ("for y in xs { out.push(*y); }", "`zip` two streams"),
        ("let mut n = x; while n != 1 { n = n * 3 + 1; }", "depends on the data"),
        ("for i in 0..x { out.push(i); }", "bound its end"),
        ("out.pop();", "only grows"),
        ("if out.contains(&x) { continue; } out.push(x);", "cannot be read within it"),
        ("out.push(x.count_one());", "did you mean `count_ones`"),
        ("out.push((x as f32).sin() as u32);", "use a table"),
        (
            "fn f(n: u32) -> u32 { if n == 0 { 1 } else { f(n - 1) } } out.push(f(x));",
            "cannot call itself",
        ),
        ("out.push(x + 1u8);", "mismatched types"),
        ("let y = ;", "expected an expression"),
    ] {
        let program = format!(
            "pub fn run(xs: &[u32]) -> Vec<u32> {{\nlet mut out = Vec::new();\nfor &x in xs {{\n{line}\n}}\nout\n}}"
        );
        olympus(&system_of(&program, ""), "build", "").exits(2).says("k.rs:4").says(advice);
    }
}

#[test]
fn a_file_that_is_no_program_is_refused() {
    let deep = format!("pub fn f(xs: &[u8]) -> u8 {{ {}1{} }}", "(".repeat(5000), ")".repeat(5000));
    for (program, message) in [
        ("", "has no `pub fn`"),
        ("pub fn f(xs: &[u8]) {} pub fn g() {}", "one `pub fn`"),
        ("pub fn f(x: u8) -> u8 { x }", "needs a stream"),
        ("pub fn f(xs: &[u8]) {}", "nothing comes out"),
        ("pub fn f(xs: &mut [u8]) {}", "changed in place"),
        (
            "pub fn f(xs: &[u8]) -> Vec<u8> { xs.iter().chain(xs).copied().collect() }",
            "a stream passes once",
        ),
        (
            "pub fn f(xs: &[u8]) -> u8 { xs.iter().zip(xs.iter().skip(1)).map(|(a, b)| a * b).sum() }",
            "`windows(2)`",
        ),
        ("pub fn f(xs: &[u8]) -> u8 {", "a bracket"),
        (&deep, "nested too deeply"),
    ] {
        olympus(&system_of(program, ""), "build", "").exits(2).says(message);
    }
}

#[test]
fn a_call_must_fit_its_kernel() {
    let core = repository("examples/scale/scale.v");
    let arrays = "[{name: x, height: 64, role: in}, {name: y, height: 64, role: out}]";
    let kernel = format!(
        "  - {{name: scale, top: scale, sources: [{core:?}], latency: 66, arrays: {arrays}}}\n"
    );
    let declared = "fn scale(x: [u32; 64]) -> [u32; 64] { x }";
    for (declaration, call, message) in [
        ("", "scale([x; 64])[0]", "`fn scale(x: [u32; 64]) -> [u32; 64]`"),
        (
            "fn scale(x: [u32; 8]) -> [u32; 64] { [0; 64] }",
            "scale([x; 8])[0]",
            "its `x` is 64 x 32 bits",
        ),
        (declared, "{ last = scale([x + last; 64])[0]; last }", "comes back to it through `last`"),
        (declared, "{ scale([x; 64]); x }", "is not used"),
    ] {
        let program = format!(
            "{declaration}\npub fn f(xs: &[u32]) -> Vec<u32> {{ let mut last = 0u32; xs.iter().map(|&x| {call}).collect() }}"
        );
        olympus(&system_of(&program, &kernel), "build", "").exits(2).says(message);
    }
}

#[test]
fn only_a_program_without_state_has_lanes() {
    let sum = "pub fn f(xs: &[u32]) -> u32 { xs.iter().sum() }";
    olympus(&system_of(sum, "    cores: 2\n"), "build", "").exits(2).says("it keeps state");
    olympus(&system_of(sum, "    units: 2\n"), "build", "").exits(2).says("exactly one unit");
    let copy = "pub fn f(xs: &[u32]) -> Vec<u32> { xs.to_vec() }";
    olympus(&system_of(copy, "    cores: 3\n"), "build", "").exits(2).says("a power of two");
    olympus(&system_of(copy, "    cores: 8\n"), "build", "").exits(2).says("ask for at most 4");
}
