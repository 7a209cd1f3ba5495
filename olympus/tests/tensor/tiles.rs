//! Cores whose arrays stay in the card's memory.

use olympus_testkit::Scratch;

use crate::system;

/// Its sizes are no multiples of a tile. It has an array that is overwritten, a temporary with several
/// readers, rows of a stack, and each kind of boundary on an outer and on the inner axis.
const MIXED: &str = "
    input A[21, 12], B[12, 44], alpha, x[44]
    inout C[21, 44]
    output y[21], time[2, 21, 44], z[21, 44]
    t[i, j] = sum(k, A[i, k] * B[k, j])
    C[i, j] = alpha * t[i, j] + C[i, j]
    y[i] = sum(j, t[i, j] * x[j]) + t[i, 3]
    boundary zero
    time[0, i, j] = t[i - 1, j] + t[i + 2, j + 1]
    boundary wrap
    time[1, i, j] = t[i - 1, j] + x[j + 30]
    boundary clamp
    z[i, j] = t[i - 2, j] - t[i + 1, j - 1]";

const PRODUCT: &str = "
    size N = 8
    input A[N, N], B[N, N]
    output C[N, N]
    C[i, j] = sum(k, A[i, k] * B[k, j])";

#[test]
fn tiles_of_every_kind_agree_with_the_interpreter() {
    for (keys, board) in [
        ("type: float32, tile_bytes: 12000, multipliers: 6, const: [B]", "--board=zcu102"),
        ("type: 'ap_fixed<16,6>', tile_bytes: 700, multipliers: 3", "--board=u50"),
    ] {
        let scratch = Scratch::new();
        system(&scratch, MIXED, &format!("{keys}, units: 1"));
        let simulated = scratch.olympus(&["sim", "system.yaml", board, "--jobs=2", "--stall=0.1"]);
        simulated.succeeds().says("further outputs: `t`").says("agrees with k.tensor");
    }
}

#[test]
fn a_program_is_tiled_if_the_chip_does_not_hold_it() {
    let summary = |size: u32| {
        let scratch = Scratch::new();
        system(&scratch, PRODUCT, &format!("type: float32, parameters: {{N: {size}}}, units: 1"));
        let plan = scratch.olympus(&["build", "system.yaml", "--board=pynq-z1", "--json"]);
        let kernel = plan.succeeds().json()["kernels"][0].clone();
        let text = kernel["core_design"]["summary"].as_str().unwrap().to_owned();
        (text, 100e6 / kernel["jobs_per_second"].as_f64().unwrap())
    };
    assert!(!summary(32).0.contains("tiled"));
    let (text, cycles) = summary(512);
    assert!(text.contains("tiled"), "{text}");
    // An element that is loaded serves many products, so the port of two elements is no limit.
    assert!(cycles < 512_f64.powi(3) / 6.0, "{cycles}");
}

#[test]
fn what_cannot_be_tiled_is_refused() {
    let refuses = |program: &str, keys: &str, words: &str| {
        let scratch = Scratch::new();
        system(&scratch, program, keys);
        scratch.olympus(&["build", "system.yaml", "--board=pynq-z1"]).exits(2).says(words);
    };
    refuses(PRODUCT, "type: 'ap_fixed<18,8>', parameters: {N: 512}", "8, 16, 32 or 64 bits");
    refuses(MIXED, "tile_bytes: 1000, multipliers: 2", "each step needs its own");
    refuses("input x[1000000]\noutput y\ny = sum(i, x[i])", "units: 1", "at least 8,000,");
}
