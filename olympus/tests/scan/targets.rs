//! Targets that a user adds, and how `--verify` chooses among them.

use olympus_scan::offload::read_log;
use olympus_testkit::Scratch;
use serde_json::json;

use crate::{FIR, matches, scan, shell};

/// A target for `fir` that runs on the CPU, and adds `error` to each result.
fn target(name: &str, error: f64) -> String {
    format!(
        "static inline int offload_{name}_fir_real(offload_call *call, const float *x, const float *h, float *y, long n, long m) {{
          for (long i = 0; i <= n - m; i++) {{
            y[i] = {error:?};
            for (long k = 0; k < m; k++) y[i] += h[k] * x[i + m - 1 - k];
          }}
          return call != NULL;
        }}\n"
    )
}

fn program() -> Scratch {
    let scratch = Scratch::new();
    let main = "#include <stdio.h>\nint main(void) {\n  float x[] = {1.5, 2.5, 3.5}, h[] = {0.3, 0.7}, y[3];\n  \
        blur(x, h, y, 3, 2);\n  printf(\"%.3f\\n\", y[2]);\n}\n";
    scratch.write("src/a.c", FIR.to_owned() + main);
    scratch.write("src/Makefile", "a:\n");
    scratch.write("mine/fir/right.target.h", target("right", 0.0));
    scratch.write("mine/fir/off.target.h", target("off", 0.5));
    scratch
}

#[test]
fn verification_tries_each_target_and_keeps_one_that_agrees() {
    let scratch = program();
    let found = matches(
        &scratch,
        "src --root src --library mine -o out --verify --build make --test ./a --keep-slower",
    );
    let all = found[0]["verified_targets"].as_array().unwrap();
    let verdicts: Vec<_> = all.iter().map(|own| [&own["target"], &own["verdict"]]).collect();
    assert_eq!(
        json!(verdicts),
        json!([
            ["fpga", "untested"],
            ["gpu", "untested"],
            ["off", "rejected"],
            ["right", "agrees"]
        ])
    );
    assert_eq!(
        (&found[0]["runs_on"], &found[0]["verified"]["simulated"]),
        (&json!(["right"]), &json!(false))
    );
    let patched =
        shell(&scratch, "cd src && patch -sp1 < ../out/offload.patch && make -s && ./a").succeeds();
    assert_eq!((&*patched.stdout, &*patched.stderr), ("2.800\n", ""));
}

#[test]
fn a_target_must_exist_and_have_a_name_that_c_takes() {
    let scratch = program();
    scan(&scratch, "src --target gpv").exits(2).says("did you mean `gpu`?");
    scratch.write("mine/fir/a b.target.h", "");
    scan(&scratch, "src --library mine").exits(2).says("only letters, digits and `_`");
}

#[test]
fn a_tuner_sends_each_size_where_it_is_faster() {
    let scratch = program();
    // The program brings its own clock, on which a call costs 1000 µs on the target and else its size.
    let clock = "#include <sys/time.h>\nlong size, is_on_target, now, reads;\n\
        int gettimeofday(struct timeval *time, void *zone) {\n  \
          if (++reads == 3) now += is_on_target ? 1000 : size;\n  \
          time->tv_sec = now / 1000000, time->tv_usec = now % 1000000;\n  return 0;\n}\n";
    let main = "extern long size, is_on_target, reads;\nint main(void) {\n  static float x[8192], h[4], y[8192];\n  \
        for (int i = 0; i < 40; i++) size = i % 2 ? 8192 : 8, is_on_target = reads = 0, blur(x, h, y, size, 4);\n}\n";
    scratch.write("src/a.c", FIR.to_owned() + main);
    scratch.write("src/clock.c", clock);
    scratch.write("src/Makefile", "a: clock.c\n");
    let marking = target("right", 0.0)
        .replace("return call", "extern long is_on_target;\nreturn is_on_target = call");
    scratch.write("mine/fir/right.target.h", marking);
    let found = matches(
        &scratch,
        "src/a.c --root src --library mine --target right -o out --verify --build make --test ./a",
    );
    assert_eq!(found[0]["tuned"], true, "{found:?}");
    shell(
        &scratch,
        "cd src && patch -sp1 < ../out/offload.patch && make -s && OLYMPUS_OFFLOAD_LOG=log ./a",
    )
    .succeeds();
    let log = read_log(&scratch.read("src/log"));
    let taken: Vec<u64> = log["blur"].values().map(|class| class.offloaded).collect();
    assert!(taken[0] <= 2 && taken[1] >= 18, "{taken:?}");
}
