//! A program as a kernel of a system: lanes, several streams, files, and panics on the card.

use crate::{bytes, olympus, random, system_of};

const SIFT: &str = "\
pub fn sift(xs: &[u32], ys: &[u16], weights: &[u8; 4], by: u32) -> (Vec<u32>, Vec<u16>) {
    let (mut kept, mut all) = (Vec::new(), Vec::new());
    for (&x, &y) in xs.iter().zip(ys) {
        assert!(x != by);
        if x % 4 < y as u32 % 4 {
            kept.push(x ^ by);
        }
        all.push(y + weights[x as usize % 4] as u16);
    }
    (kept, all)
}";

const HOST: &str = "
import numpy as np, s_host
with s_host.Device() as device:
    def run(by):
        with device.stream('k', {'by': by, 'weights': np.zeros(4, np.uint8)}) as stream:
            stream.push('xs', np.arange(10, dtype=np.uint32))
            stream.push('ys', np.full(10, 3, np.uint16))
            stream.end()
            return np.concatenate(list(stream.results('return_0'))).tolist()
    try:
        run(7)
    except Exception as error:
        print(error)
    print(run(16))
";

#[test]
fn lanes_keep_the_order_of_a_filter_and_a_panic_names_its_line() {
    let scratch =
        system_of(SIFT, "    units: 1\n    batch: 64\n    scalars: [{name: by, default: 5}]\n");
    assert_eq!(
        olympus(&scratch, "build", "--json -o out").succeeds().json()["kernels"][0]["pipeline"]["lanes"],
        4
    );
    crate::assert_lint_is_silent(&scratch, "out", "s_k");
    let (xs, ys): (Vec<u32>, Vec<u16>) =
        random(1, 333).iter().map(|&own| (own as u32, (own >> 32) as u16)).unzip();
    let pairs = || xs.iter().zip(&ys);
    let kept: Vec<u32> =
        pairs().filter(|&(x, &y)| x % 4 < u32::from(y % 4)).map(|(x, _)| x ^ 5).collect();
    let all: Vec<u16> = pairs().map(|(x, y)| y.wrapping_add(1 + (x % 4) as u16)).collect();
    for (name, contents) in [
        ("xs", bytes(&xs)),
        ("ys", bytes(&ys)),
        ("weights", vec![1, 2, 3, 4]),
        ("all", bytes(&all)),
    ] {
        scratch.write(&format!("{name}.bin"), contents);
    }
    let inputs =
        "-o out --stall 0.3 --input k.xs=xs.bin --input k.ys=ys.bin --input k.weights=weights.bin";
    olympus(
        &scratch,
        "sim",
        &format!("{inputs} --output k.return_0=kept.bin --expect k.return_1=all.bin"),
    )
    .succeeds();
    assert_eq!(scratch.read_bytes("kept.bin"), bytes(&kept));
    olympus(&scratch, "sim", &format!("{inputs} --expect k.return_0=xs.bin"))
        .exits(1)
        .says("but `xs.bin` holds 333");
    let panicking = format!("{inputs} --set k.by={}", xs[200]);
    olympus(&scratch, "sim", &panicking)
        .exits(1)
        .says("failed an assertion at k.rs:4")
        .says("at index 200");

    scratch.write("host.py", HOST);
    let outcome = olympus(&scratch, "sim", "-o out --run -- python3 host.py");
    outcome.says("failed an assertion at k.rs:4:9").says("[16, 17, 18, 20, 21, 22, 24, 25]");
}

#[test]
fn a_dependence_is_named_with_its_interval() {
    let body = "pub fn f(xs: &[u16]) -> Vec<f32> {\nlet mut sums = [0.0; 64];\nfor &x in xs {\nsums[KEY] += x as f32;\n}\nsums.to_vec()\n}";
    for (key, message) in [
        ("x as usize % 64", "the same key have an interval of"),
        ("3", "takes an element at an interval of"),
    ] {
        olympus(&system_of(&body.replace("KEY", key), ""), "build", "")
            .succeeds()
            .says(message)
            .says("k.rs:4");
    }
    let quick = body.replace("KEY", "x as usize % 64").replace("f32", "u32").replace("0.0", "0");
    assert!(!olympus(&system_of(&quick, ""), "build", "").succeeds().stderr.contains("interval"));
}

#[test]
fn the_verilog_has_the_programs_names_however_the_file_is_saved() {
    let program = "pub fn f(input: &[u8], reg: u8) -> Vec<u8> {\n\tlet mut wire = 0;\n\tinput.iter().map(|x| { let doubled = x * 3; wire += doubled ^ reg; wire }).collect()\n}\n";
    let verilog =
        [program.to_owned(), format!("\u{feff}{}", program.replace('\n', "\r\n"))].map(|text| {
            let scratch = system_of(&text, "");
            olympus(&scratch, "build", "-o out").succeeds();
            crate::assert_lint_is_silent(&scratch, "out", "s_k");
            scratch.read("out/rtl/cores/olympus_core_k.v")
        });
    assert_eq!(verilog[0], verilog[1]);
    assert!(
        ["doubled", "wire_q", "reg_value"].iter().all(|name| verilog[0].contains(name)),
        "{}",
        verilog[0]
    );
}

#[test]
fn a_confidential_type_cannot_leave_in_the_clear() {
    let program = |input: &str, table: &str, result: &str| {
        let alias = "type Confidential<T> = T;";
        let text = format!(
            "{alias}\npub fn f(xs: &[{input}], t: &[{table}; 2]) -> Vec<{result}> {{ xs.iter().map(|x| x + t[1]).collect() }}"
        );
        olympus(&system_of(&text, ""), "build", "--json")
    };
    let secret = "Confidential<u32>";
    program(secret, "u32", "u32").exits(2).says("confidential data reaches the host in the clear");
    program("u32", secret, "u32").exits(2).says("confidential data reaches the host in the clear");
    assert!(program(secret, secret, secret).succeeds().stdout.contains("olympus_return_store_key"));
}
