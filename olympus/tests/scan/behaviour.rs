//! Functions that are found by what they do, and loops that draw random numbers.

use olympus_testkit::Scratch;
use serde_json::json;

use crate::near_misses::try_edits;
use crate::{FIR, matches, scan};

#[test]
fn fft() {
    let plain = "void f(const double *x, double *y, int n) {
      for (int k = 0; k < n; k++) {
        double re = 0, im = 0;
        for (int j = 0; j < n; j++) {
          double angle = -6.283185307 * j * k / n, c = cos(angle), s = sin(angle);
          re += c * x[2 * j] - s * x[2 * j + 1];
          im += s * x[2 * j] + c * x[2 * j + 1];
        }
        y[2 * k] = re, y[2 * k + 1] = im;
      }
    }";
    let kept = [
        "-6.28 | 6.28",
        "= re, | = re / n, | = im; | = im / n;",
        "y[2 * k] | y[k] | y[2 * k + 1] | y[n + k]",
        "for (int k | if (!x) return; for (int k",
    ];
    let lost = [
        "6.283185307 | 6.28",
        "= re, | = re / 2, | = im; | = im / 2;",
        "= im; | = -im;",
        "j * k | j * (k + 1)",
        "= im; | = im; seen = re;",
        "re += | if (x[2 * j] < 50) re +=",
        "for (int k | if (n > 1024) n = 1024; for (int k",
    ];
    try_edits(plain, &kept, &lost);
}

#[test]
fn lu() {
    let plain = "void f(float **a, int *p, int n) {
      for (int k = 0; k < n; k++) {
        p[k] = k;
        for (int i = k + 1; i < n; i++) if (fabsf(a[i][k]) > fabsf(a[p[k]][k])) p[k] = i;
        for (int j = 0; j < n; j++) { float t = a[k][j]; a[k][j] = a[p[k]][j]; a[p[k]][j] = t; }
        for (int i = k + 1; i < n; i++) {
          a[i][k] /= a[k][k];
          for (int j = k + 1; j < n; j++) a[i][j] -= a[i][k] * a[k][j];
        }
      }
    }";
    let kept = [") > fabsf | ) >= fabsf", "a[i][k] /= | if (a[i][k] == 0) continue; a[i][k] /="];
    let lost = [
        "fabsf(a[i][k]) > fabsf(a[p[k]][k]) | a[i][k] > a[p[k]][k]",
        "int j = 0 | int j = k",
        "/= a[k][k] | /= -a[k][k]",
        "a[i][k] /= | if (fabsf(a[k][k]) < 1e-7f) return; a[i][k] /=",
    ];
    try_edits(plain, &kept, &lost);
}

#[test]
fn a_patch_holds_only_the_sizes_and_flags_that_trials_bore_out() {
    let scratch = Scratch::new();
    scratch.write("a.c", include_str!("programs/own/transforms.c"));
    scratch.write("show.h", include_str!("programs/own/show.h"));
    scan(&scratch, "a.c -o out").succeeds();
    let patch = scratch.read("out/offload.patch");
    assert!(patch.contains("((long)points & ((long)points - 1)) == 0"));
    assert!(patch.contains("((long)sign == 1 || (long)sign == -1)"));
}

#[test]
fn a_loop_of_random_numbers_is_patched_only_if_it_does_nothing_else() {
    let plain = "void f(float *y, int n) { int i; for (i = 0; i < n; i++) { y[i] = rand() / (float)RAND_MAX; } }";
    let changes = [
        ("rand()", "rand()", None),
        ("y[i] =", "y[i] +=", None),
        ("rand()", "(rand() - rand())", Some("not each made of one random number")),
        ("y[i] =", "y[i + 1] = y[i] +", Some("carries `y`")),
        ("MAX;", "MAX; total += y[i];", Some("also writes `total`")),
        ("MAX;", "MAX; if (y[i] > 0.9) break;", Some("left early")),
        ("MAX; }", "MAX; } total = i;", Some("`i` is used after")),
    ];
    let scratch = Scratch::new();
    for (index, (old, new, _)) in changes.iter().enumerate() {
        scratch.write(&format!("{index}.c"), format!("float total;\n{}", plain.replace(old, new)));
    }
    let found = matches(&scratch, ".");
    assert_eq!(found.len(), changes.len());
    for (one, (_, new, obstacle)) in found.iter().zip(changes) {
        assert_eq!(one["status"], if obstacle.is_some() { "manual" } else { "confirm" }, "{new}");
        assert!(one["obstacles"].to_string().contains(obstacle.unwrap_or("")), "{one}");
    }
}

#[test]
fn a_counter_is_no_generator() {
    let scratch = Scratch::new();
    let source = "static unsigned state;\nstatic float next(void) { state = state * FACTOR + 2654435761u; return state / 4294967296.0; }\n\
        void f(float *y, int n) { for (int i = 0; i < n; i++) y[i] = next(); }\n";
    scratch.write("a.c", source);
    assert!(matches(&scratch, "a.c -DFACTOR=1").is_empty());
    assert_eq!(matches(&scratch, "a.c -DFACTOR=1664525")[0]["by"], "similarity");
}

#[test]
fn a_header_without_an_ending_is_scanned_and_a_script_is_not() {
    let scratch = Scratch::new();
    scratch.write("Filter", format!("// Filters.\n#pragma once\n{FIR}"));
    scratch.write("configure", format!("#!/bin/sh\ncat <<E\n{FIR}E\n"));
    let files: Vec<_> = matches(&scratch, ".").iter().map(|one| one["file"].clone()).collect();
    assert_eq!(json!(files), json!(["Filter"]));
}
