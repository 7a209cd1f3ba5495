//! The line that shows a simulation's progress. It is drawn only on a terminal.

use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use olympus::{Progress, Stage};

/// A simulation that ends sooner shows nothing.
const QUIET: Duration = Duration::from_secs(1);

const WITH_END: &str = "{prefix} {wide_bar} {percent}% {msg}, {eta} left";
const WITHOUT_END: &str = "{prefix} {spinner} {wide_msg} {elapsed}";

pub struct Bar {
    began: Instant,
    shown: Option<(Stage, ProgressBar)>,
}

impl Bar {
    pub fn new() -> Self {
        Self { began: Instant::now(), shown: None }
    }

    pub fn show(&mut self, progress: &Progress) {
        if self.began.elapsed() < QUIET {
            return;
        }
        let Progress { stage, cycles, expected_cycles, .. } = progress;
        self.shown.take_if(|(shown, _)| shown != stage);
        let (_, bar) = self.shown.get_or_insert_with(|| {
            let bar = ProgressBar::no_length().with_prefix(title(stage)).with_position(*cycles);
            bar.reset_eta();
            (stage.clone(), bar)
        });
        // Past its estimate, a stage claims no end that it does not know.
        let end = expected_cycles.filter(|end| end > cycles);
        let style =
            ProgressStyle::with_template(if end.is_some() { WITH_END } else { WITHOUT_END });
        bar.set_style(style.expect("a valid template"));
        bar.update(|state| {
            state.set_len(end.unwrap_or(u64::MAX));
            state.set_pos(*cycles);
        });
        if *stage != Stage::Compiling {
            bar.set_message(format!("{} cycles", HumanCount(*cycles)));
        }
    }
}

fn title(stage: &Stage) -> String {
    match stage {
        Stage::Compiling => "Compiling".into(),
        Stage::BareCore(kernel) => format!("Running `{kernel}` alone"),
        Stage::StateSearch(kernel) => format!("Searching `{kernel}` for state"),
        _ => "Running the system".into(),
    }
}
