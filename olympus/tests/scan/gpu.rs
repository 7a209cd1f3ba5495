//! Patched programs on stand-ins for CUDA, and with no GPU at all.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use olympus_scan::offload::compare;
use olympus_testkit::{Scratch, cuda_headers, repository};
use serde_json::json;

use crate::{matches, scan, shell};

/// Hides any GPU that the machine has.
const NO_GPU: &str = "CUDA_VISIBLE_DEVICES=";

/// The words that make a command find the stand-ins, which are built once.
fn with_gpu() -> Option<String> {
    static FOLDER: LazyLock<Option<std::path::PathBuf>> = LazyLock::new(|| {
        let (headers, scratch) = (cuda_headers()?, Scratch::new());
        let folder = olympus_testkit::cache().join("cuda-stand-in");
        scratch.copy_from(&repository("olympus/tests/scan/stand_in"), ".");
        // Other runs of the tests may be using the folder, so each file is replaced whole.
        let build = format!(
            "mkdir -p '{0}' && g++ -std=c++17 -shared -fPIC -Wall -Werror -isystem '{1}' -DSTAND_IN_FOLDER='\"{0}\"' cuda.cpp -o libcuda.so.1 && \
            for name in nvrtc.so.13 cufft.so.12 cusolver.so.12 curand.so.10; do ln -s libcuda.so.1 lib$name; done && mv lib* threads.hpp '{0}'",
            folder.display(),
            headers.display()
        );
        shell(&scratch, &build).succeeds();
        Some(folder)
    });
    FOLDER.as_ref().map(|folder| format!("LD_LIBRARY_PATH='{}'", folder.display()))
}

fn program(name: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy_from(&repository("olympus/tests/scan/programs").join(name), ".");
    scratch
}

/// Runs `./program` after `settings`, and expects what it printed before.
fn run(scratch: &Scratch, settings: &str, expected: &str) -> BTreeMap<String, (u64, u64)> {
    let outcome =
        shell(scratch, &format!("rm -f log && {settings} OLYMPUS_OFFLOAD_LOG=log ./program"))
            .succeeds();
    assert_eq!(
        compare([expected.as_bytes(); 2], outcome.stdout.as_bytes(), 1e-4).mismatch,
        None,
        "{settings}: {}",
        outcome.stderr
    );
    crate::counts(scratch)
}

/// The blocks that ran on the CPU in some calls, with the count of those.
fn left_to_the_cpu(counts: &BTreeMap<String, (u64, u64)>) -> Vec<(&str, u64)> {
    counts
        .iter()
        .filter(|(_, own)| own.0 > own.1)
        .map(|(name, own)| (name.as_str(), own.0 - own.1))
        .collect()
}

#[test]
fn a_programs_own_code_gives_the_same_on_a_gpu_and_without() {
    let scratch = program("own");
    let expected = shell(&scratch, "make -s && ./program && rm *.o").succeeds().stdout;
    let found = matches(&scratch, ". -o out --target gpu --accept scaled,dice,scattered");
    let left_out: Vec<_> = found.iter().filter(|one| one["offloaded"] == false).collect();
    assert_eq!(json!(left_out), json!([]));
    let count = |ip: &str| found.iter().filter(|one| one["ip"] == ip).count();
    assert_eq!(["fft", "lu", "random", "fir", "kmeans", "dtw"].map(count), [7, 4, 3, 4, 3, 1]);
    assert!(!scratch.path("out/system.yaml").exists());
    shell(&scratch, "git apply out/offload.patch && make -s").succeeds();
    assert!(run(&scratch, NO_GPU, &expected).values().all(|counts| counts.1 == 0));

    let (Some(gpu), Some(headers)) = (with_gpu(), cuda_headers()) else { return };
    let counts = run(&scratch, &gpu, &expected);
    assert_eq!(counts.len(), found.len());
    // A singular matrix, an infinite sample, and centres that move.
    assert_eq!(
        left_to_the_cpu(&counts),
        [("by_columns", 1), ("in_two_parts", 1), ("with_sums", 1)]
    );
    for function in ["cuInit", "cuMemAlloc_v2", "cuMemcpyHtoD_v2"] {
        let counts = run(
            &scratch,
            &format!(
                "{gpu} STAND_IN_FAILS={function} OLYMPUS_OFFLOAD=from_one,weighed,carried,in_threads"
            ),
            &expected,
        );
        assert!(counts.values().all(|counts| counts.1 == 0), "{function}");
    }
    let signatures = repository("olympus/tests/scan/stand_in/signatures.cpp");
    shell(
        &scratch,
        &format!(
            "g++ -std=c++17 -fsyntax-only -I. -isystem '{}' '{}'",
            headers.display(),
            signatures.display()
        ),
    )
    .succeeds();
}

#[test]
fn calls_of_libraries_give_the_same_on_a_gpu_and_without() {
    let scratch = program("libraries");
    let build = "gcc -std=c99 -Wall -Wextra -Wpedantic -Werror calls.c libraries.o -o program -lm";
    let expected = shell(&scratch, &format!("gcc -c outside/libraries.c && {build} && ./program"))
        .succeeds()
        .stdout;
    let found = matches(&scratch, "calls.c -o out");
    assert_eq!(found.len(), 8);
    assert!(found.iter().all(|one| one["by"] == "name"
        && one["status"] == "ready"
        && one["targets"] == json!(["gpu"])));
    shell(&scratch, &format!("git apply out/offload.patch && {build} && g++ -Wall -Wextra -Werror -fsyntax-only calls.c")).succeeds();
    assert!(run(&scratch, NO_GPU, &expected).values().all(|counts| counts.1 == 0));
    shell(&scratch, &format!("{NO_GPU} ./program")).succeeds().says("`by_fftw` runs on the CPU: ");

    let Some(gpu) = with_gpu() else { return };
    // A plan of another kind, a size that GSL refuses, and a singular matrix.
    assert_eq!(
        left_to_the_cpu(&run(&scratch, &gpu, &expected)),
        [("by_fftw", 1), ("by_gsl", 1), ("by_lapack", 1)]
    );
    let failing = run(&scratch, &format!("{gpu} STAND_IN_FAILS=cuStreamSynchronize"), &expected);
    assert_eq!(failing["by_fftw"], (4, 0));
}

#[test]
fn a_call_whose_plan_no_target_can_run_is_manual() {
    let scratch = Scratch::new();
    let text = "void cosine() { fftw_plan p = fftw_plan_r2r_1d(8, x, y, 5, 0); fftw_execute(p); }
void given(fftw_plan p) { fftw_execute(p); }
void both(int is_real) {
  fftw_plan p = fftw_plan_dft_1d(8, a, b, 1, 0);
  if (is_real) p = fftw_plan_r2r_1d(8, x, y, 5, 0);
  fftw_execute(p);
}
void set_up(struct state *s) { s->plan=fftw_plan_dft_r2c_3d(2, 2, 2, x, b, 0); }
void step(struct state *s) { fftw_execute(s->plan); }
";
    scratch.write("plans.c", text);
    let found = matches(&scratch, "plans.c");
    let statuses: Vec<_> = found.iter().map(|one| &one["status"]).collect();
    assert_eq!(json!(statuses), json!(["manual", "ready", "ready", "manual"]));
    scan(&scratch, "plans.c").succeeds().says("its plan, from line 8, is for a layout");
}

#[test]
fn another_random_sequence_needs_consent() {
    let scratch = program("own");
    scan(&scratch, "draws.c -o out")
        .succeeds()
        .says("another sequence")
        .says("no patch was written");
}
