//! A simulated card that any user of the driver's protocol can be served from.

use olympus_host::protocol::{Port, Reply, Request, UnitId};
use olympus_host::runner::{self, Report, Runner};
use olympus_ir::plan::Plan;
use olympus_ir::timeline::{Timeline, UnitResult};

use super::card::Card;
use super::cards::Cards;
use super::networked::Cluster;
use super::shell::{Shell, Stop};
use super::{Batch, BatchResult, BuiltSystem, BusError, Error, Options, timeline};

#[derive(Debug)]
pub struct Simulator<'a> {
    plan: &'a Plan,
    shell: Box<dyn Shell>,
    /// The first stall or broken rule. The card does nothing more after it.
    failure: Option<Stop>,
}

impl<'a> Simulator<'a> {
    /// Compiles the units, unless the cache has them, and resets them.
    pub fn new(system: BuiltSystem<'a>, options: &Options) -> Result<Self, Error> {
        if !(0.0..1.0).contains(&options.stall) {
            return Err(Error::Setup(
                "the stall probability must be at least 0 and below 1".into(),
            ));
        }
        let plan = system.plan;
        let shell: Box<dyn Shell> = match plan.cluster() {
            _ if plan.board.shell.is_networked => Box::new(Cluster::new(system, options)?),
            Some(_) => Box::new(Cards::new(system, options)?),
            None => Box::new(Card::of(system, options)?),
        };
        Ok(Self { plan, shell, failure: None })
    }

    /// Plays the card, for [`olympus_host::protocol::serve`].
    pub fn answer(&mut self, request: Request) -> Reply {
        let answer = self.failure.clone().map_or_else(|| self.shell.answer(request), Err);
        answer.unwrap_or_else(|stop| match self.note(stop) {
            Stop::Stalled(message) => Reply::Stalled(message),
            Stop::Refused(message) | Stop::Broken(message) => Reply::Failed(message),
        })
    }

    fn note(&mut self, stop: Stop) -> Stop {
        if !matches!(stop, Stop::Refused(_)) {
            self.failure = Some(stop.clone());
        }
        stop
    }

    /// Fails if the card has stalled or broken a rule, whatever its host made of that.
    pub fn verdict(&self) -> Result<(), Error> {
        self.failure.as_ref().map_or(Ok(()), |stop| Err(Error::Failed(stop.to_string())))
    }

    /// Makes the memory behind `port` give an error response.
    pub fn inject(&mut self, port: Port, error: BusError) -> Result<(), Error> {
        self.shell.inject(port, error).map_err(|stop| Error::Setup(stop.to_string()))
    }

    /// Warns that a job of any kernel can take `cycles`, whatever the plan says.
    pub fn expect_latency(&mut self, cycles: u64) {
        (0..self.plan.kernels.len()).for_each(|kernel| self.shell.expect_latency(kernel, cycles));
    }

    /// Has the shipped driver run one batch for each kernel.
    pub fn run(&mut self, runner: &Runner, batches: &[Batch]) -> Result<Vec<BatchResult>, Error> {
        let mut work = Vec::new();
        for (index, (kernel, batch)) in self.plan.system.kernels.iter().zip(batches).enumerate() {
            let Batch { jobs, inputs, scalars, measured_latency } = batch;
            self.shell.expect_latency(index, *measured_latency);
            work.push(runner::Batch { kernel, jobs: *jobs, inputs, scalars });
        }
        let reports = runner.run(&work, |request| self.answer(request));
        self.verdict()?;
        Ok(reports?
            .into_iter()
            .enumerate()
            .map(|(kernel, report)| self.result(kernel, report))
            .collect())
    }

    fn timeline(&self, id: UnitId) -> Timeline {
        // A shell's top holds all units, and on Alveo each is a model of its own.
        let instance = &self.plan.kernels[id.kernel].units[id.unit].instance;
        let scope = self.plan.top.as_ref().map(|_| format!(".u_{instance}.")).unwrap_or_default();
        timeline::from_notes(&self.shell.notes(id), &scope)
    }

    fn result(&mut self, kernel: usize, report: Report) -> BatchResult {
        let units = report.units.iter().map(|&runner::UnitReport { unit, jobs, .. }| UnitResult {
            unit,
            design: self.plan.kernels[kernel].units[unit].design,
            jobs,
            cycles: self.shell.take_cycles(UnitId { kernel, unit }),
            addresses: self.shell.buffer_addresses(UnitId { kernel, unit }),
            timeline: self.timeline(UnitId { kernel, unit }),
        });
        BatchResult {
            units: units.collect(),
            links: self.shell.links(kernel),
            outputs: report.outputs,
        }
    }
}
