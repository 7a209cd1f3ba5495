//! Functions with several loop nests, of which the patch must cover those that do the work.

use olympus_testkit::Scratch;
use serde_json::json;

use crate::{matches, scan, shell};

const BODY: &str = "for (int i = m; i < n; i++) { y[i] = 0; for (int k = 0; k < m; k++) y[i] += h[k] * x[i - k]; }";
const HEAD: &str = "for (int i = 0; i < m; i++) { y[i] = 0; for (int k = 0; k < m; k++) if (k <= i) y[i] += h[k] * x[i - k]; }";
const UNROLLED: &str = "for (; at + 2 <= n; at += 2) { float s = 0, t = 0; \
    for (int k = 0; k < m; k++) { s += h[k] * x[at + k]; t += h[k] * x[at + 1 + k]; } y[at] = s; y[at + 1] = t; }";
const REST: &str =
    "for (; at < n; at++) { y[at] = 0; for (int k = 0; k < m; k++) y[at] += h[k] * x[at + k]; }";

/// Expects the status of each block of a function with these `lines`, and those that are patched.
fn expect(lines: &[&str], options: &str, statuses: &[&str], patched: &[&str]) {
    let scratch = Scratch::new();
    let head = "void f(const float *x, const float *h, float *y, int n, int m) { int at = 0;";
    scratch.write("a.c", format!("{head}\n{}\n}}\n", lines.join("\n")));
    let found = matches(&scratch, &format!("a.c{options}"));
    let own: Vec<_> = found.iter().map(|one| &one["status"]).collect();
    assert_eq!(json!(own), json!(statuses), "{lines:?}: {found:?}");
    scan(&scratch, &format!("a.c -o out --accept all{options}")).succeeds();
    if !patched.is_empty() {
        shell(&scratch, "git apply out/offload.patch && gcc -fsyntax-only a.c").succeeds();
    }
    let text = scratch.read("a.c");
    let skipped = text.split("if (!ol_call.is_done) {\n").skip(1);
    let skipped: Vec<_> =
        skipped.filter_map(|rest| rest.lines().find(|line| line.starts_with("for"))).collect();
    assert_eq!(skipped, patched, "{lines:?}");
}

#[test]
fn each_branch_is_patched_and_all_share_a_kernel() {
    expect(&["if (m > 16)", BODY, "else", REST], "", &["ready"], &[BODY, REST]);
    expect(&["if (n < 9000) {", REST, "return; }", BODY], "", &["ready"], &[REST, BODY]);
    let cases = ["switch (m) { case 3:", REST, "break; default:", BODY, "}"];
    expect(&cases, "", &["ready"], &[REST, BODY]);
}

#[test]
fn a_head_or_a_tail_stays_on_the_cpu() {
    expect(&[HEAD, BODY], "", &["ready"], &[BODY]);
    expect(&[BODY, HEAD], "", &["ready"], &[BODY]);
    expect(&[HEAD, UNROLLED], "", &["manual"], &[]);
}

#[test]
fn an_unrolled_loop_and_its_tail_are_replaced_as_a_whole() {
    expect(&[UNROLLED, REST], "", &["ready"], &[]);
}

#[test]
fn a_rival_that_cannot_be_patched_needs_consent() {
    expect(&["if (n > 64)", UNROLLED, "else", REST], "", &["confirm"], &[REST]);
}

#[test]
fn dead_code_is_passed_over() {
    expect(&["if (0)", REST, "else", BODY], "", &["ready"], &[BODY]);
    expect(&[BODY, "return;", REST], "", &["ready"], &[BODY]);
    expect(&["#define OLD 0", "#if OLD", REST, "return;", "#endif", BODY], "", &["ready"], &[BODY]);
}

#[test]
fn the_build_picks_the_branch_of_an_if() {
    let lines = ["#if FAST", BODY, "#else", REST, "#endif"];
    expect(&lines, "", &["confirm"], &[REST]);
    expect(&lines, " -D FAST", &["ready"], &[BODY]);
    expect(&lines, " -DFAST=0", &["ready"], &[REST]);
    expect(
        &["#ifdef _OPENMP", "#pragma omp parallel for", "#endif", BODY],
        "",
        &["ready"],
        &[BODY],
    );
}
