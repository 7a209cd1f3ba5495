//! A core that makes random bursts of every size and alignment, against the bare core.

use super::Project;

fn wanderer(bits: u32) -> Project {
    let project = Project::new("wander");
    project.scratch.replace("wander.v", "BITS = 32", &format!("BITS = {bits}"));
    project
}

#[test]
fn cores_narrower_and_wider_than_the_port_work_on_every_shell() {
    let cases =
        [("u50", 32, 9001), ("zcu102", 1024, 4099), ("ad9h7", 8, 131), ("cloudfpga", 128, 1)];
    for (board, bits, bytes) in cases {
        let project = wanderer(bits).on(board);
        project
            .olympus("sim", &format!("--stall=0.2 --jobs=3 --set=k.n={bytes}"))
            .succeeds()
            .says("equals the bare core");
    }
}

#[test]
fn each_stray_access_ends_the_batch_with_its_array_named() {
    let project = wanderer(32);
    project.olympus("sim", "--run -- python3 strays.py").succeeds().says("all strays were stopped");
    project.lint("wander_k");
}

#[test]
fn the_bare_core_shows_the_same_strays() {
    let project = wanderer(32);
    let sim = |fault: u32| {
        project.olympus("sim", &format!("--set=k.n=101 --set=k.fault={fault}")).exits(1)
    };
    sim(1).says("reads out of range: word 104 of `a`").says("its length, `n`, is 101");
    sim(2).says("of the input `a`").says("give it `role: inout`");
    sim(5).says("writes out of range: word 101 of `b`");
}

#[test]
fn pointers_leave_the_chip_only_if_they_do_not_fit() {
    let is_direct = |height: u32| {
        let project = wanderer(32);
        let text =
            project.scratch.read("system.yaml").replace("length: n", &format!("height: {height}"));
        project.scratch.write("system.yaml", text + "    latency: 9000\n");
        let plan = project.olympus("build", "--json").succeeds().json();
        plan["kernels"][0]["designs"][0]["transfers"][0]["direct"].as_bool().unwrap()
    };
    assert_eq!([4096, 16_000_000].map(is_direct), [false, true]);
}
