//! `olympus hq`, and its jobs on the real HyperQueue.

use std::path::Path;
use std::process::Command;

use olympus_testkit::{Outcome, Scratch, olympus, report_not_run, run};

use super::project;

const JOBS: u32 = 250;

fn hq(scratch: &Scratch, words: &str) -> Outcome {
    scratch.olympus(&["hq"].into_iter().chain(words.split(' ')).collect::<Vec<_>>())
}

fn words(gain: u32) -> Vec<u8> {
    (0..64 * JOBS)
        .flat_map(|at| at.wrapping_mul(0x9E37_79B9).wrapping_mul(gain).to_le_bytes())
        .collect()
}

fn write_batch(scratch: &Scratch, tasks: u32, pause: f64) {
    scratch.write("x.bin", words(1));
    let files = "--input x=x.bin --output y=y.bin --set gain=3";
    let on_cpu = format!("python3 -S on_cpu.py pause={pause}");
    hq(
        scratch,
        &format!("batch system.yaml --board=u50 {files} --tasks {tasks} -o batch -- {on_cpu}"),
    )
    .succeeds();
}

/// Runs `cluster.py` in a network of its own, if this system lets a user make one.
fn on_cluster(scratch: &Scratch, arguments: &[&str]) -> Option<Outcome> {
    let apart = || {
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--net", "--uts"]).current_dir(scratch.root());
        command
    };
    if !apart().arg("true").status().is_ok_and(|status| status.success()) {
        report_not_run("HyperQueue needs a network namespace, and `unshare` made none");
        return None;
    }
    let ours = olympus();
    let folder = Path::new(ours.get_program()).parent().unwrap().display();
    let mut command = apart();
    command.envs(ours.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
    Some(run(command.args(["python3", "cluster.py"]).args(arguments)).succeeds())
}

#[test]
fn the_package_runs_a_batch_a_sweep_and_builds() {
    let scratch = project();
    write_batch(&scratch, 7, 0.0);
    hq(&scratch, "sweep system.yaml --board=u50 --seeds 3 --seed 5 --tasks 2 -o sweep -- --jobs 2")
        .succeeds();
    hq(&scratch, "builds system.yaml --board=u50 --points 1,2 --cpus 1 -o builds -- --dry-run")
        .succeeds();
    let report = ["--", "sh", "-c", "echo \"$0\" $HQ_TASK_ID $OLYMPUS_DEVICE", "a \"b\"\n\\ é\x7f"];
    scratch
        .olympus(
            &[&["hq", "tasks", "--board=u50", "--tasks=2", "--cpus=1", "-o=tasks"], &report[..]]
                .concat(),
        )
        .succeeds();
    let jobs = ["batch", "sweep", "builds", "tasks"].map(|job| format!("{job}/job.toml"));
    if on_cluster(&scratch, &["package", &jobs[0], &jobs[1], &jobs[2], &jobs[3]]).is_none() {
        return;
    }
    assert!(std::fs::read(scratch.path("y.bin")).unwrap() == words(3));
    let last: serde_json::Value = serde_json::from_str(&scratch.read("sweep/logs/1.out")).unwrap();
    assert_eq!(last["passed"], true, "{last}");
    assert!(scratch.read("sweep/job.toml").contains(r#""--seed=7", "--seeds=1""#));
    assert!(scratch.read("builds/logs/1.out").contains("v++"));
    assert_ne!(scratch.read("builds/point-1/plan.json"), scratch.read("builds/point-2/plan.json"));
    assert_eq!(scratch.read("tasks/logs/1.out"), format!("{} 1 none\n", report[4]));
}

#[test]
fn the_command_shares_no_card_and_loses_nothing_with_a_worker() {
    if Command::new("hq").arg("--version").output().is_err() {
        report_not_run("`hq` is not on the path");
        return;
    }
    let scratch = project();
    write_batch(&scratch, 100, 0.5);
    let Some(outcome) = on_cluster(&scratch, &["command", "batch/job.toml"]) else { return };
    eprintln!("{}", outcome.stdout.lines().find(|line| line.contains("ran again")).unwrap());
    let serial = "sim system.yaml --board=u50 --input scale.x=x.bin --set scale.gain=3 --expect scale.y=y.bin";
    scratch.olympus(&serial.split(' ').collect::<Vec<_>>()).succeeds();
}

#[test]
fn a_piece_that_fails_leaves_no_output() {
    let scratch = project();
    scratch.write("on_cpu.py", "import sys\nopen(sys.argv[-1][2:], 'w').write('short')");
    write_batch(&scratch, 1, 0.0);
    hq(&scratch, "piece batch/batch.json 0").exits(2).says("has 5 bytes");
    hq(&scratch, "piece batch/batch.json 1").exits(2).says("0.y");
    assert!(!scratch.path("y.bin").exists());
}

#[test]
fn a_worker_offers_its_cards_under_the_boards_name() {
    let scratch = Scratch::new();
    let worker =
        hq(&scratch, "worker --board=pynq-z1 --cards uio4,0000:3b:00.1 --json").succeeds().json();
    assert_eq!(worker["command"][4], "fpga/pynqz1=[uio4,0000:3b:00.1]");
    hq(&scratch, "worker --board=u50 --cards 0,1,0").exits(2).says("named twice");
    hq(&scratch, "worker --board=u50 --cards 0]").exits(2).says("name a card");
}

#[test]
fn what_would_fail_in_every_task_is_refused_at_once() {
    let scratch = project();
    scratch.write("x.bin", words(1));
    scratch.write("odd.bin", [0; 300]);
    for (options, message) in [
        ("--input x=odd.bin --output y=y", "needs 1 part of 256 bytes"),
        ("--input x=x.bin --output y=y --jobs 3", "needs 3 parts"),
        ("--input x=x.bin --output y=./x.bin", "names it twice"),
        ("--input x=x.bin --output z=y", "no output `z`"),
        ("--input x=x.bin --output y=y --set gian=1", "did you mean `gain`"),
        ("--output y=y", "`x` was not given"),
        ("--input x=x.bin --output y=y -o %{JOB_ID}", "would replace"),
    ] {
        hq(&scratch, &format!("batch system.yaml --board=u50 {options}")).exits(2).says(message);
    }
    hq(&scratch, "sweep system.yaml --board=u50 --seeds 2 -- --stal 1").exits(2).says("--stal");
    hq(&scratch, "builds system.yaml --board=u50 --points 99").exits(2).says("no point 99");
    scratch.replace("system.yaml", "    top:", "    stateful: true\n    top:");
    hq(&scratch, "batch system.yaml --board=u50 --input x=x.bin --output y=y")
        .exits(2)
        .says("keeps state");
}
