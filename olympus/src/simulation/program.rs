//! `olympus sim --run`: the user's own program takes the place of the generated stimulus.

use crate::report::watched;
use std::ffi::OsStr;
use std::io;
use std::process::Command;

use olympus_ir::text::counted;
use olympus_ir::{Diagnostic, Diagnostics};
use olympus_sim::system::{self, Error, ProgramResult};

use super::{Request, claims_held};
use crate::report::Report;

pub(super) fn run(request: &Request, program: &OsStr) -> Result<Report, Diagnostics> {
    let arguments = request.options;
    arguments.check_destinations(&request.plan.inner).into_result()?;
    let built = request.build()?;
    if let Some(error) = built.out_of_date() {
        return Ok(outcome(error.into()));
    }
    let mut command = Command::new(program);
    command.args(&arguments.command[1..]);
    if arguments.keeps_stdout_clear {
        command.stdout(io::stderr());
    }
    let options = arguments.card_options();
    let (result, cores) = request.with_system(&built, |system| {
        // The terminal is the program's while it runs, so progress is told only before and after.
        let result = watched(request.listener, || system::compile(system, &options))
            .and_then(|()| system::run_program(system, &options, &mut command))
            .map_err(|error| Diagnostic::error("cannot-simulate", error.to_string()))?;
        let cores =
            watched(request.listener, || olympus_sim::replay(system, &options, &result.records))?;
        Ok((result, cores))
    })?;
    request.record_claims(&built, claims_held(&cores))?;
    let mut errors = judge(program, &result)?;
    errors.0.extend(cores.into_iter().flat_map(|core| core.diagnostics.0));
    let mut outcome = outcome(errors);
    outcome.json["exit_code"] = result.status.code().into();
    outcome.json["openings"] = result.cards.len().into();
    if !outcome.failed {
        let times = counted(result.cards.len() as u64, "time");
        let (simulated, all) = (options.units.seats(built.plan).len(), built.plan.seats().len());
        let units = if simulated < all {
            format!(", with {simulated} of {all} units")
        } else {
            String::new()
        };
        request
            .listener
            .status(&format!("Passed: `{}` opened the device {times}{units}", program.display()));
    }
    Ok(outcome)
}

/// Standard output belongs to the program, so there is no text.
pub(super) fn outcome(errors: Diagnostics) -> Report {
    let mut report = Report::from(errors);
    report.json["passed"] = (!report.failed).into();
    report
}

fn judge(program: &OsStr, result: &ProgramResult) -> Result<Diagnostics, Diagnostic> {
    let mut found = Diagnostics::default();
    for error in result.cards.iter().filter_map(|card| card.as_ref().err()) {
        match error {
            Error::Setup(message) => return Err(Diagnostic::error("cannot-simulate", message)),
            Error::Failed(message) => found.push(Diagnostic::error("system-failed", message)),
        }
    }
    let name = program.display();
    if !result.status.success() {
        let message = format!("`{name}` ended with {}", result.status);
        found.push(Diagnostic::error("program-failed", message));
    } else if result.cards.is_empty() {
        let message = format!("`{name}` never opened the device, so nothing was simulated");
        found.push(
            Diagnostic::error("device-unused", message)
                .help("OLYMPUS_SIMULATOR must reach the process that opens it"),
        );
    }
    Ok(found)
}
