//! Wrong programs and wrong keys, with the message that each gets.

use olympus_testkit::Scratch;

use crate::system;

/// Each of `cases` is a program's last lines, and the kernel's further keys.
fn messages(declarations: &str, cases: &[(&str, &str)]) -> String {
    let scratch = Scratch::new();
    let each = cases.iter().map(|(lines, keys)| {
        let file = system(&scratch, &format!("{declarations}\n{lines}\n"), keys);
        olympus::read(file, "u50").expect_err(lines).to_string()
    });
    each.collect::<String>().replace(&format!("{}/", scratch.root().display()), "")
}

const CFDLANG: &str = "var input A : [3 4]\nvar input x : [4]\nvar t : [3]\nvar output y : [4]";
const INDICES: &str = "input A[3, 4], x[4]\noutput y[4]";

#[test]
fn cfdlang() {
    let lines = [
        "y = x - x - x",
        "y = x / x * x",
        "t = A . x * x",
        "t = A # x . [[1 2]] * t",
        "t = A * x . [[1 2]]",
        "t = A # x . [[0 2]]",
        "t = A # x . [[1 2] [1 0]]",
        "y = A . x",
        "y = x + A",
        "y = x * 2",
        "y = 1.5 * x",
        "y = -x",
        "y = [x A]",
        "y = t . A",
        "y = z",
        "t = A . x",
        "var z : [? 3]",
        "var z : [N]",
        "y = x /* open",
    ];
    insta::assert_snapshot!(messages(CFDLANG, &lines.map(|line| (line, ""))));
}

#[test]
fn index_notation() {
    let lines = [
        "y[i] = A[i, 0]",
        "y[j] = A[i, j]",
        "y[i] = A[i]",
        "y[i] = x[i + 1]",
        "y[i] = x[4]",
        "y[i] = sum(k, x[i + k])",
        "y[i] = sum(k, x[i])",
        "y[i] = exp(x[i])",
        "y[i] = 2x[i]",
        "y[0] = x[1]",
        "boundary open",
        "input big[5000, 5000]",
        "input u[9000]\ny[i] = x[i] * sum(a, b, 1 / (u[a] + u[b]))",
    ];
    insta::assert_snapshot!(messages(INDICES, &lines.map(|line| (line, ""))));
}

#[test]
fn keys() {
    let keys = [
        "type: float16",
        "type: 'ap_ufixed<16,8>'",
        "type: 'ap_fixed<16,4>'",
        "const: [y, X]",
        "parameters: {N: 3}",
        "multipliers: 0",
        "top: core, latency: 3",
        "ip: fir",
    ];
    let mut cases = keys.map(|keys| ("y[i] = 100 * x[i]", keys)).to_vec();
    cases.push(("y[i] = x[i]", "multipliers: 2"));
    insta::assert_snapshot!(messages(INDICES, &cases));
}

#[test]
fn a_deep_or_long_program_is_refused() {
    let deep = format!("y = {}x", "(".repeat(20_000));
    assert!(messages(CFDLANG, &[(&deep, "")]).contains("operators deep"));
    let long = format!("y[i] = x[i]\n{}", "y[i] = y[i] * y[i]\n".repeat(1000));
    assert!(messages(INDICES, &[(&long, "")]).contains("over 400 operations"));
}
