//! Writing to the terminal, or to a pipe that may close.

use std::io::{self, Write};
use std::sync::{Mutex, OnceLock};

use indicatif::{ProgressBar, ProgressStyle};
use olympus::{Diagnostic, Diagnostics, Listener, Progress};

use super::bar::Bar;

/// Standard error, in colour on a terminal.
#[derive(Default)]
pub struct Console {
    seeds: OnceLock<ProgressBar>,
    /// Dropping it clears its line.
    bar: Mutex<Option<Bar>>,
}

impl Listener for Console {
    fn messages(&self, messages: &Diagnostics) {
        let colour = anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
        for message in &messages.0 {
            self.status(&format!("{}\n", message.render(colour)));
        }
    }

    fn status(&self, line: &str) {
        self.seeds.get().inspect(|bar| bar.finish_and_clear());
        // There is nowhere left to say that this failed.
        let _ = writeln!(io::stderr(), "{line}");
    }

    fn progress(&self, progress: &Progress) {
        self.bar
            .lock()
            .expect("drawing does not panic")
            .get_or_insert_with(Bar::new)
            .show(progress);
    }

    fn progress_ended(&self) {
        self.bar.lock().expect("drawing does not panic").take();
    }

    fn seeds(&self, done: u64, failed: u64, all: u64) {
        let bar = self.seeds.get_or_init(|| {
            let style =
                ProgressStyle::with_template("{wide_bar} {pos}/{len} seeds, {eta} left {msg}");
            ProgressBar::new(all).with_style(style.expect("a valid template"))
        });
        bar.set_position(done);
        if done == all {
            bar.finish_and_clear();
        } else if failed > 0 {
            bar.set_message(format!("({failed} failed)"));
        }
    }

    fn replay(&self, seed: u64) -> String {
        super::replay::command(seed)
    }
}

/// Writes to standard output. A reader that stops early, such as `head`, is no error.
pub(super) fn print(text: &str) -> Result<(), Diagnostic> {
    let mut output = io::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Diagnostic::error(
            "unwritable",
            format!("cannot write to standard output: {error}"),
        )),
        _ => Ok(()),
    }
}
