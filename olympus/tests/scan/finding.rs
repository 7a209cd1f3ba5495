//! What is found, and what is said of it.

use olympus_bench::scan::score;
use olympus_testkit::Scratch;
use serde_json::json;

use crate::{FIR, example, matches, scan};

#[test]
fn every_kernel_is_found_in_three_versions_and_in_no_decoy() {
    let (scratch, score) = (Scratch::new(), score("tuning"));
    let library = scratch.olympus(&["ip", "--json"]).json();
    // No program has code that `ptdr` could replace bit for bit, so it has no pattern.
    for kernel in
        library["kernels"].as_array().unwrap().iter().filter(|kernel| kernel["name"] != "ptdr")
    {
        let tally = &score.kernels[kernel["name"].as_str().unwrap()];
        assert!(tally.versions >= 3 && tally.missed.is_empty(), "{}: {tally:?}", kernel["name"]);
    }
    assert!(score.decoys >= 30);
    assert_eq!([score.matched_decoys, score.mistaken].concat(), [""; 0]);
}

#[test]
fn an_encoder_whose_packets_hold_their_coefficients_is_no_decoder() {
    let scratch = Scratch::new();
    let source = "extern unsigned char product[256][256];
        struct packet { unsigned char vector[8], payload[64]; };
        void encode(struct packet *out, int count, unsigned char data[8][64]) {
          for (int p = 0; p < count; p++)
            for (int s = 0; s < 8; s++)
              for (int b = 0; b < 64; b++) out[p].payload[b] ^= product[out[p].vector[s]][data[s][b]];
        }";
    scratch.write("a.c", source);
    let found: Vec<_> = matches(&scratch, "a.c").iter().map(|one| one["ip"].clone()).collect();
    assert_eq!(found, ["rlnc-encode"]);
}

#[test]
fn a_folders_template_files_are_scanned() {
    let scratch = Scratch::new();
    scratch.write("src/filter.tcc", FIR);
    assert_eq!(matches(&scratch, "src")[0]["ip"], "fir");
}

#[test]
fn a_scan_reports_each_block_and_writes_nothing() {
    let scratch = example();
    let keys = ["file", "function", "line", "ip", "by", "status"];
    let found: Vec<_> =
        matches(&scratch, ".").iter().map(|one| keys.map(|key| one[key].clone())).collect();
    let expected = json!([
        ["dsp.c", "low_pass", 6, "fir", "similarity", "ready"],
        ["dsp.c", "smooth", 14, "savgol", "similarity", "ready"],
        ["dsp.c", "warped_distance", 28, "dtw", "similarity", "ready"],
    ]);
    assert_eq!(json!(found), expected);
    scan(&scratch, ".").succeeds().says("`in` is cast between double and float");
    assert_eq!(scratch.root().read_dir().unwrap().count(), 5);
}

#[test]
fn syntax_errors_and_missing_headers_get_a_note() {
    let scratch = Scratch::new();
    let broken = "int lost(int a) {\n  if (a > ) {\n  return @ 1;\n\n";
    scratch.write("a.c", format!("#include \"gone.h\"\n{broken}{FIR}{broken}"));
    scan(&scratch, "a.c").succeeds().says("without the header `gone.h`").says("cannot parse this");
    let found = matches(&scratch, "a.c");
    assert_eq!((found.len(), &found[0]["line"]), (1, &json!(6)));
}

#[test]
fn a_branch_that_opens_with_an_error_is_not_the_one_read() {
    let scratch = Scratch::new();
    scratch.write("a.c", format!("#ifndef HOST_H\n  #error no host\n#else\n{FIR}\n#endif\n"));
    assert_eq!(matches(&scratch, "a.c").len(), 1);
}

#[test]
fn bad_sources_and_names_are_refused() {
    let scratch = Scratch::new();
    scratch.write("a.c", FIR);
    scratch.write("wide.c", b"\xff\xfev\0");
    scratch.write("docs/notes.txt", "");
    scan(&scratch, "absent.c").exits(2).says("cannot scan `absent.c`");
    scan(&scratch, "wide.c").exits(2).says("UTF-16");
    scan(&scratch, "docs").exits(2).says("no C or C++ file");
    scan(&scratch, "a.c --accept blurr").exits(2).says("did you mean `blur`?");
    scan(&scratch, "a.c -o out --set blur.lane=2").exits(2).says("lanes");
    scan(&scratch, "a.c --verify").exits(2).says("--test");
}

#[test]
fn hostile_nesting_ends() {
    let scratch = Scratch::new();
    let macros: String = (0..40).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1)).collect();
    let (open, close) = ("(".repeat(5000), ")".repeat(5000));
    let loops = "for (int i = 0; i < n; i++) ".repeat(500);
    scratch.write(
        "a.c",
        format!("int f(int n) {{ {loops} n += {open}1{close}; return f(n); }}\n{FIR}"),
    );
    scratch.write("b.c", format!("{macros}#define M40\nM0\n"));
    assert_eq!(matches(&scratch, ".").len(), 1);
}

#[test]
fn known_functions_are_found_by_name_unless_the_program_defines_them() {
    let scratch = Scratch::new();
    let calls = "void f(float *x, float *h, float *y) {\n  arm_conv_f32(x, 100, h, 9, y);\n  cv::kmeans(x);\n}\n";
    scratch.write("a.cpp", calls);
    let found = matches(&scratch, "a.cpp");
    let rows: Vec<_> =
        found.iter().map(|one| json!([one["ip"], one["by"], one["line"], one["status"]])).collect();
    assert_eq!(json!(rows), json!([["fir", "name", 2, "ready"], ["kmeans", "name", 3, "manual"]]));
    scratch.write("b.cpp", "void arm_conv_f32(float *a, int n, float *b, int m, float *c) {}\n");
    assert_eq!(matches(&scratch, ".").len(), 1);
}

#[test]
fn what_would_be_lost_keeps_a_loop_on_the_cpu() {
    let changes = [
        ("y[i] = sum;", "y[i] = sum; printf(\"%f\", sum);", "calls `printf`"),
        ("y[i] = sum;", "y[i] = sum; total += sum;", "also writes `total`"),
        ("y[i] = sum;", "y[i] = sum; if (sum > 9) return;", "left early"),
        ("sum += h[k]", "if (k % 2) sum += h[k]", "a condition"),
    ];
    for (old, new, obstacle) in changes {
        let scratch = Scratch::new();
        scratch.write("a.c", format!("float total;\n{}", FIR.replace(old, new)));
        scan(&scratch, "a.c -o out").succeeds().says(obstacle).says("no patch was written");
    }
}

#[test]
fn a_library_folder_adds_patterns() {
    let scratch = Scratch::new();
    scratch.write("mine/mix/kernel.yaml", "description: Mixes\ncore: {name: mix}\n");
    let reference = "void mix(const float a[n], const float b[n], float y[n], long n, float gain) {\n  \
        for (long i = 0; i < n; i++) y[i] = gain * a[i] * a[i] + b[i];\n}\n";
    scratch.write("mine/mix/reference.c", reference);
    let own = "void f(double *out, double *p, double *q, int left) {\n  \
        while (left--) { double v = *p++; *out++ = *q++ + v * v * 3; }\n}\n";
    scratch.write("a.c", own.to_owned() + &own.replace("void f", "void g").replace("v * v", "v"));
    assert!(matches(&scratch, "a.c").is_empty());
    let found = matches(&scratch, "a.c --library mine");
    assert_eq!(
        (found.len(), &found[0]["ip"], &found[0]["function"]),
        (1, &json!("mix"), &json!("f"))
    );
    scratch.write("mine/mix/scan.yaml", "sizes:\n  length: {of: [m]}\n");
    scan(&scratch, "a.c --library mine").exits(2).says("has no argument `m`").says("scan.yaml:2");
}
