//! A user's own host program against the Verilated system.
//!
//! Each opening of the device gets a card of its own, fresh from reset and on its own thread. So
//! processes cannot disturb each other, and one that dies leaves nothing behind.

use std::env;
use std::path::{self, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::Mutex;

use olympus_host::protocol::{self, Connection, Reply};
use olympus_host::records::{self, Record};

use super::{BuiltSystem, Error, NetworkOptions, Options, Simulator, models, with_runner};

/// How a program and its cards fared.
#[derive(Debug)]
pub struct ProgramResult {
    pub status: ExitStatus,
    /// For each time that the device was opened, what went wrong with its card, if anything.
    pub cards: Vec<Result<(), Error>>,
    /// The batches of each opening, in no order of openings.
    pub records: Vec<Vec<Record>>,
}

/// Runs `command` to its end, with an environment that leads the driver to the simulator.
pub fn run_program(
    system: BuiltSystem,
    options: &Options,
    command: &mut Command,
) -> Result<ProgramResult, Error> {
    let compile = || Ok(models::compile(system, options)?);
    let (_, runner) = with_runner(system, compile)?;
    let name = command.get_program().display().to_string();
    let cannot_run =
        |error: &dyn std::error::Error| Error::Setup(format!("cannot run `{name}`: {error}"));
    let absolute = |path: PathBuf| path::absolute(path).map_err(|error| cannot_run(&error));

    let inherited = env::var_os("PYTHONPATH").filter(|paths| !paths.is_empty());
    let packages = [absolute(system.folder.join("host/python"))?];
    let packages = packages.into_iter().chain(inherited.iter().flat_map(env::split_paths));
    command.env("PYTHONPATH", env::join_paths(packages).map_err(|error| cannot_run(&error))?);
    command.env("OLYMPUS_LIBRARY", absolute(runner.library())?);
    let recorded = tempfile::tempdir().map_err(|error| cannot_run(&error))?;
    command.env(records::FOLDER_VARIABLE, recorded.path());

    let cards = Mutex::new(Vec::new());
    let status = protocol::serve_each(command, |connection| {
        let verdict = play_card(system, options, connection);
        cards.lock().expect("a push does not panic").push(verdict);
    });
    let cards = cards.into_inner().expect("a push does not panic");
    let status = status.map_err(|error| cannot_run(&error))?;
    let records = records::read(recorded.path(), &system.plan.system.interfaces());
    Ok(ProgramResult { status, cards, records: records.map_err(|error| cannot_run(&error))? })
}

fn play_card(system: BuiltSystem, options: &Options, connection: Connection) -> Result<(), Error> {
    let hangup = connection.hangup.clone();
    let waves = options.waves.filter(|_| connection.number == 0);
    let capture = options.network.capture.filter(|_| connection.number == 0);
    let network = NetworkOptions { capture, ..options.network };
    match Simulator::new(system, &Options { waves, network, hangup: Some(&hangup), ..*options }) {
        Ok(mut simulator) => {
            // No bare core has measured this data, so only the user can say that a job is slow.
            simulator.expect_latency(options.max_cycles.unwrap_or(0));
            connection.answer_all(|request| simulator.answer(request));
            simulator.verdict()
        }
        Err(error) => {
            connection.answer_all(|_| Reply::Failed(error.to_string()));
            Err(error)
        }
    }
}
