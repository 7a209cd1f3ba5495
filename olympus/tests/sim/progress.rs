//! What a listener hears of a simulation, and what a terminal shows of that.

use std::sync::Mutex;

use olympus::{Destination, Listener, Progress, SimOptions, Stage};
use olympus_testkit::{Scratch, repository, run, tool};

/// The last word on each stage, and `None` for the end.
#[derive(Default)]
struct Heard(Mutex<Vec<Option<Progress>>>);

impl Listener for Heard {
    fn progress(&self, progress: &Progress) {
        let mut heard = self.0.lock().unwrap();
        heard.pop_if(|last| last.as_ref().is_some_and(|last| last.stage == progress.stage));
        heard.push(Some(progress.clone()));
    }

    fn progress_ended(&self) {
        self.0.lock().unwrap().push(None);
    }
}

#[test]
fn a_listener_hears_each_stage_with_about_the_cycles_that_it_takes() {
    let (scratch, heard) = (Scratch::new(), Heard::default());
    let system = olympus::read(repository("examples/scale/system.yaml"), "u50").unwrap();
    let plan = olympus::plan(&system, &Default::default()).unwrap();
    let mut options = SimOptions::default();
    options.data.jobs = Some(1000);
    let report = olympus::simulate(&plan, &Destination::at(scratch.root()), &options, &heard);
    assert!(!report.unwrap().failed);

    let mut heard = heard.0.into_inner().unwrap();
    assert!(heard.pop().unwrap().is_none());
    let heard: Vec<Progress> = heard.into_iter().map(Option::unwrap).collect();
    let (bare, search) = (Stage::BareCore("scale".into()), Stage::StateSearch("scale".into()));
    let stages: Vec<_> = heard.iter().map(|last| last.stage.clone()).collect();
    assert_eq!(stages, [Stage::Compiling, bare, search, Stage::Compiling, Stage::System]);
    for last in [&heard[1], &heard[4]] {
        let ratio = last.cycles as f64 / last.expected_cycles.unwrap() as f64;
        assert!((0.9..1.2).contains(&ratio), "{last:?}");
    }
}

#[test]
fn only_a_terminal_gets_a_bar_and_it_is_cleared() {
    // A slow Verilator makes the simulation long enough at no cost.
    let scratch = Scratch::new();
    scratch.write("slow/verilator", "#!/bin/sh\n[ $1 = -V ] && exec $REAL -V\nsleep 2\nexit 1\n");
    let sim = format!(
        "{} sim {} --board=u50 -o out",
        env!("CARGO_BIN_EXE_olympus"),
        repository("examples/scale/system.yaml").display()
    );
    let shown = |command: &str| {
        let slowly = "chmod +x slow/verilator; export REAL=$(command -v verilator) TERM=xterm \
            PATH=$PWD/slow:$PATH OLYMPUS_CACHE=";
        let line = format!("{slowly}; {command}");
        run(tool("sh").current_dir(scratch.root()).args(["-c", &line])).text()
    };
    let piped = shown(&sim);
    assert!(piped.contains("Verilator rejects") && !piped.contains("Compiling"), "{piped}");
    let terminal = shown(&format!("python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' {sim}"));
    let (_, after) = terminal.rsplit_once("Compiling").expect(&terminal);
    let (bar, _) = after.split_once("Verilator rejects").expect(&terminal);
    assert!(bar.contains("\x1b[2K"), "{terminal:?}");
}
