//! The C++ runtime against a mock card in the same process, with undefined behaviour trapped.

use olympus_testkit::{Scratch, repository, run, tool};

#[test]
fn the_runtime_drives_a_mock_card() {
    let scratch = Scratch::new();
    let mut whole = String::new();
    for file in olympus_host::runtime_files() {
        scratch.write(&file.path, &file.contents);
        let is_linked = file.path.starts_with("src/") || file.path.contains("simulator");
        if is_linked && file.path.ends_with(".cpp") {
            whole += &format!("#include \"{}\"\n", file.path);
        }
    }
    scratch.copy_from(&repository("host/tests/runtime"), "");
    scratch.copy_from(&repository("host/driver/parts"), "parts");
    for file in ["parts/dense", "parts/direct", "parts/lengths", "cases"] {
        whole += &format!("#include \"{file}.cpp\"\n");
    }
    scratch.write("whole.cpp", whole);
    let flags = "-std=c++17 -Wall -Wextra -Wpedantic -Werror -pthread -Iinclude -Isrc \
                 -D_GLIBCXX_ASSERTIONS -fsanitize=undefined -fno-sanitize-recover whole.cpp -o cases";
    run(tool("g++").current_dir(scratch.root()).args(flags.split(' '))).succeeds();
    run(&mut std::process::Command::new(scratch.path("cases"))).succeeds().says("all cases passed");
}

/// Compiles `program` beside the driver's sources, and runs it.
fn passes(program: &str, libraries: &[&str]) {
    let scratch = Scratch::new();
    scratch.copy_from(&repository("host/driver"), "");
    scratch.write("test.cpp", program);
    scratch.write("traces.hpp", include_str!("traces.hpp"));
    let flags =
        "-std=c++17 -Wall -Wextra -Wpedantic -Werror -Iinclude -Isrc -Iparts test.cpp -o test";
    run(tool("g++").current_dir(scratch.root()).args(flags.split(' ')).args(libraries)).succeeds();
    run(std::process::Command::new(scratch.path("test")).current_dir(scratch.root()))
        .succeeds()
        .says("all cases passed");
}

#[test]
fn the_cipher_gives_the_known_answer_and_nothing_of_a_forgery() {
    passes(include_str!("cipher.cpp"), &["-lcrypto"]);
}

#[test]
fn numbers_are_rounded_packed_and_refused_as_their_types_say() {
    passes(include_str!("numbers.cpp"), &[]);
}

#[test]
fn the_tuner_learns_meets_goals_and_reads_margot() {
    let checks = ["-pthread", "-fsanitize=address,undefined", "-fno-sanitize-recover"];
    passes(include_str!("tuner.cpp"), &checks);
}

#[test]
fn a_c_program_has_the_tuner_without_linking_anything() {
    let scratch = Scratch::new();
    let mut gcc = tool("gcc");
    gcc.args("-std=c99 -Wall -Wextra -Wpedantic -Werror -I".split(' '));
    gcc.arg(repository("host/driver/include")).arg(repository("host/tests/runtime/inline.c"));
    run(gcc.arg("-o").arg(scratch.path("inline"))).succeeds();
    run(&mut std::process::Command::new(scratch.path("inline"))).succeeds();
}
