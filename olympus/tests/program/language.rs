//! Programs against rustc, each as the Verilog of its operator.

use olympus_bench::programs::{SIGNATURE, compare, random_program};

/// Programs that begin at a line `// ---`, and say `RUN` for their signature.
const CORPUS: &str = include_str!("corpus.txt");

#[track_caller]
fn all_agree(programs: &[String]) {
    let verdicts = compare(programs, |verilog| verilog);
    let failures = programs
        .iter()
        .zip(&verdicts)
        .filter_map(|(text, verdict)| verdict.as_ref().err().map(|why| format!("{text}\n{why}\n")));
    let failures: Vec<String> = failures.collect();
    assert!(failures.is_empty(), "{} differ:\n{}", failures.len(), failures.join("\n"));
    assert!(verdicts.iter().flatten().filter(|own| own.elements > 0).count() > programs.len() / 2);
}

#[test]
fn each_part_of_the_subset_means_what_it_does_for_rustc() {
    let programs =
        CORPUS.split("// ---").skip(1).map(|text| format!("//{}", text.replace("RUN", SIGNATURE)));
    all_agree(&programs.collect::<Vec<_>>());
}

#[test]
fn random_programs_equal_rustc() {
    // The last two unwrap what is never there.
    all_agree(&(0..30).chain([680, 766]).map(random_program).collect::<Vec<_>>());
}

#[test]
fn a_table_that_does_not_forward_is_noticed() {
    let counts = "{ let mut n = [0u64; 16]; xs.iter().map(|&x| { n[x as usize % 16] += 1; n[x as usize % 16] }).collect() }";
    let plant = |verilog: String| verilog.replace("write && write_address == read_address", "1'b0");
    let verdict = compare(&[format!("{SIGNATURE} {counts}")], plant).remove(0);
    assert!(verdict.unwrap_err().contains("the hardware gives"));
}
