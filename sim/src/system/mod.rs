//! The Verilated units in a model of their shell, run by the shipped driver.

mod axi;
mod card;
mod cards;
mod harness;
mod memory;
mod models;
mod networked;
mod noise;
mod program;
mod request;
mod shell;
mod simulator;
#[cfg(test)]
mod testing;
mod timeline;

use crate::progress::{self, Stage};
use std::{panic, thread};

use olympus_host::runner::Runner;

pub use axi::BusError;
pub use networked::NetworkOptions;
pub use program::{ProgramResult, run_program};
pub use request::{Batch, BatchResult, BuiltSystem, Error, LinkResult, Options, Units};
pub use simulator::Simulator;

/// Runs one batch for each kernel, in the plan's order.
pub fn run(
    system: BuiltSystem,
    options: &Options,
    batches: &[Batch],
) -> Result<Vec<BatchResult>, Error> {
    let (mut simulator, runner) = with_runner(system, || Simulator::new(system, options))?;
    progress::begin(Stage::System, Some(planned_cycles(system, options, batches)));
    simulator.run(&runner, batches)
}

/// The kernels run one after another, each on its simulated units at their planned rates.
fn planned_cycles(system: BuiltSystem, options: &Options, batches: &[Batch]) -> u64 {
    let seconds = system.plan.kernels.iter().zip(batches).map(|(kernel, batch)| {
        let units = options.units.of(kernel).into_iter();
        batch.jobs as f64 / units.map(|at| kernel.units[at].jobs_per_second).sum::<f64>()
    });
    (seconds.sum::<f64>() * system.plan.clock_mhz * 1e6) as u64
}

/// Fills the cache with all that [`run`] needs, so that the caller can do other work meanwhile.
pub fn compile(system: BuiltSystem, options: &Options) -> Result<(), Error> {
    with_runner(system, || Ok(models::compile(system, options)?)).map(|_| ())
}

/// Compiles the driver on another thread while `work` is done.
fn with_runner<T>(
    system: BuiltSystem,
    work: impl FnOnce() -> Result<T, Error>,
) -> Result<(T, Runner), Error> {
    thread::scope(|scope| {
        let runner = scope.spawn(|| Runner::compile(system.plan, system.cache));
        Ok((work()?, runner.join().unwrap_or_else(|panic| panic::resume_unwind(panic))?))
    })
}
