//! A driver has the optional sources that its plan uses, and no others.

use olympus_testkit::{Scratch, run, tool};

use crate::{example, on_board, small_system, with_programs};

const NETWORK: &str = "network_card network_client network_links network_simulator";

/// Builds the system, and names the files of `host/parts` that are compiled.
fn parts(scratch: &Scratch, board: &str) -> String {
    on_board(scratch, "build", board, "").succeeds();
    let files = std::fs::read_dir(scratch.path("out/host/parts")).into_iter().flatten();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> =
        names.filter_map(|name| name.strip_suffix(".cpp").map(str::to_owned)).collect();
    names.sort();
    names.join(" ")
}

fn links_libcrypto(scratch: &Scratch) -> bool {
    let commands = run(tool("make").arg("-nC").arg(scratch.path("out/host"))).succeeds();
    commands.stdout.contains("-lcrypto")
}

#[test]
fn a_plain_plan_has_no_part_but_its_boards_network() {
    let scratch = with_programs("examples/scale");
    assert_eq!(parts(&scratch, "cloudfpga"), NETWORK);
    assert!(!links_libcrypto(&scratch));
    assert_eq!(parts(&scratch, "u50"), "");
    assert!(!links_libcrypto(&scratch));
}

#[test]
fn a_cluster_has_the_parts_of_its_links() {
    let scratch = example();
    assert_eq!(parts(&scratch, "cloudfpga"), format!("aes_gcm key_wrap {NETWORK}"));
    assert!(links_libcrypto(&scratch));
    scratch.replace("system.yaml", "  cloudfpga:", "  u50:");
    scratch.replace("system.yaml", "dsp: 480", "dsp: 1500");
    assert_eq!(parts(&scratch, "u50"), "aes_gcm cluster relay vault");
    assert!(links_libcrypto(&scratch));
}

#[test]
fn protected_buffers_need_libcrypto_and_make_says_how_to_get_it() {
    let scratch = small_system("protected.yaml");
    assert_eq!(parts(&scratch, "zcu102"), "aes_gcm stream vault");
    let without_headers = ["-C", "out/host", "CPPFLAGS=-nostdinc", "build/objects/parts/aes_gcm.o"];
    run(tool("make").current_dir(scratch.root()).args(without_headers))
        .exits(2)
        .says("sudo apt install libssl-dev");
}
