//! Read latencies, and words that are read or written while they are written.

use olympus_sim::bare::{BareCore, Reference};
use olympus_sim::data::{DataOptions, Stimulus};
use olympus_testkit::cache;

use crate::Project;

const READS: &str = "
  - name: k
    top: reads
    sources: [reads.v]
    latency: 56
    units: 1
    cores: 1
    buffer_sets: 2
    arrays:
      - {name: x, height: 16, role: in, read_latency: 3, read_stages: enabled}
      - {name: free, height: 16, role: const, read_latency: 2, read_stages: free}
      - {name: swap, height: 16, role: inout}
      - {name: fresh, height: 16, role: temp, read_during_write: new}
      - {name: both, height: 16, role: temp}
      - {name: y, height: 16, role: out, full: true}
rams: [uram]
";

#[test]
fn ultra_ram_answers_by_every_rule() {
    const JOBS: usize = 3;
    let mut project = Project::new(READS);
    let (x, swap) = (project.random("k.x", 2, 16 * JOBS), project.random("k.swap", 2, 16 * JOBS));
    let sum: u64 = project.random("k.free", 2, 16).iter().sum();
    let y = (0..).zip(x).zip(swap).map(|((i, x), swap): ((u64, u64), u64)| {
        let [fresh, both] = if i % 2 == 1 { [0x2200, 0x4400 + i % 16] } else { [0x1100, 0x3333] };
        (x << 48) | (swap << 32) | ((2 * (fresh + i % 16)) << 16) | both
    });
    project.expect("k.y", 8, y);
    project.expect("k.swap", 2, (0..16 * JOBS as u64).map(|i| i % 16));
    project.expect("k.return", 2, [sum; JOBS]);
    assert!(!project.sim().succeeds().text().contains("warning"));
    project.lint("k");
}

/// What `judge` says of the bare core, once `edits` are made to the system file.
fn on_bare_core(
    edits: &[(&str, &str)],
    banner: &str,
    judge: fn(&Reference) -> Vec<olympus_ir::Diagnostic>,
) -> Vec<String> {
    let scratch = Project::new(READS).scratch;
    edits.iter().for_each(|(old, new)| scratch.replace("system.yaml", old, new));
    scratch.replace("reads.v", "module reads", &format!("{banner}module reads"));
    let system = olympus_read::system(&scratch.path("system.yaml"), "u50").unwrap().0;
    let stimulus =
        &Stimulus::gather(&system.interfaces(), &DataOptions::default(), 1, &[2]).unwrap()[0];
    let core = BareCore::compile(system.kernels[0].cores()[0], &cache()).unwrap();
    let found = judge(&Reference::new(&core, &stimulus.batch, true, None).unwrap());
    let brief = |own: &olympus_ir::Diagnostic| {
        format!("{} {}", own.code, own.message.split('`').nth(1).unwrap_or_default())
    };
    found.iter().map(brief).collect()
}

#[test]
fn a_rule_that_matters_is_never_guessed() {
    let findings = |edits: &[_], banner| on_bare_core(edits, banner, |own| own.findings());
    let unstated = [(", read_stages: enabled", ""), (", read_stages: free", "")];
    assert_eq!(findings(&unstated, ""), ["read-stages x", "read-stages free"]);
    let unused = [
        ("role: inout", "role: inout, read_during_write: unused"),
        ("role: temp}", "role: temp, read_during_write: unused}"),
    ];
    assert_eq!(findings(&unused, ""), ["port-collision swap", "port-collision both"]);

    // `free` is taken as it comes, and `x` waits in its stages. `swap` is used a stall later.
    let unheld = [
        ("enabled}", "enabled, read_hold: unused}"),
        ("free}", "free, read_hold: unused}"),
        ("role: inout", "role: inout, read_hold: unused"),
    ];
    assert_eq!(findings(&unheld, ""), ["read-hold swap"]);

    // That tool settles the stages and a port's own writes, but not what another port gets.
    let vitis = "(* CORE_GENERATION_INFO=\"reads,hls_ip_2023_2,{}\" *)\n";
    assert_eq!(findings(&unstated[..1], vitis), ["port-collision both"]);
    assert_eq!(findings(&[("role: temp}", "role: temp, read_during_write: old}")], vitis), [""; 0]);
}

#[test]
fn a_mismatch_is_traced_to_the_read_data_of_a_write() {
    let causes = |edit| on_bare_core(&[edit], "", |own| own.explain_mismatch());
    assert_eq!(causes(("role: inout", "role: temp")), ["undefined-read swap"]);
}

#[test]
fn true_dual_port_ultra_ram_needs_the_claim_that_no_collision_matters() {
    let project = Project::new(READS);
    let copies = || {
        project.build().succeeds();
        let modules = ["core", "set"].map(|owner| format!("out/rtl/t_k_{owner}_plm.v"));
        let maps = modules.map(|path| project.scratch.read(&path)).concat();
        // Its row of the bank map: the name, `16 x 16`, the banks and the copies.
        let row = maps.lines().find_map(|line| line.strip_prefix("//   both "));
        row.unwrap().split_whitespace().nth(4).unwrap().to_owned()
    };
    assert_eq!(copies(), "2");
    project.scratch.replace("system.yaml", "role: temp}", "role: temp, read_during_write: unused}");
    assert_eq!(copies(), "1");
}
