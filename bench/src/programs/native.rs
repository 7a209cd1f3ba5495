//! What rustc makes of the programs, with the arithmetic of a release build.

use olympus_testkit::{Scratch, tool};

use super::{Data, Outcome};

const MAIN: &str = r#"
#![allow(warnings, arithmetic_overflow, unconditional_panic, overflowing_literals)]
fn report(run: fn(&[u64], u32, &[u16; 32]) -> Vec<u64>, streams: [&[u64]; 2], p: u32, table: [u16; 32]) {
    if let Ok(results) = std::panic::catch_unwind(|| streams.map(|xs| run(xs, p, &table))) {
        println!("{results:?}");
    }
}
fn main() {
    std::panic::set_hook(Box::new(|panic| match panic.location().unwrap() {
        place if place.file().starts_with("program") => println!("{}", place.line()),
        _ => println!("null"),
    }));
    all();
}
"#;

pub fn run(programs: &[String], data: &[Data]) -> Vec<Outcome> {
    let (scratch, mut modules, mut calls) = (Scratch::new(), String::new(), String::new());
    for (number, (text, Data { streams: [first, second], p, table })) in
        programs.iter().zip(data).enumerate()
    {
        scratch.write(&format!("program{number}.rs"), text);
        modules += &format!("mod program{number};\n");
        calls +=
            &format!("report(program{number}::run, [&{first:?}, &{second:?}], {p}, {table:?});\n");
    }
    scratch.write("main.rs", format!("{MAIN}{modules}fn all() {{\n{calls}}}\n"));
    let flags = ["--edition=2024", "-Coverflow-checks=off", "-Cdebug-assertions=off", "main.rs"];
    olympus_testkit::run(tool("rustc").current_dir(scratch.root()).args(flags)).succeeds();
    let printed = olympus_testkit::run(&mut std::process::Command::new(scratch.path("main")))
        .succeeds()
        .stdout;
    let outcome = |line: &str| match serde_json::from_str(line) {
        Ok(results) => Outcome::Results(results),
        Err(_) => Outcome::Panic(line.parse().ok()),
    };
    printed.lines().map(outcome).collect()
}
