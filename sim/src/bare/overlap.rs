//! The bare core with each call started as soon as it will take one.
//!
//! As in a unit, the inputs change after `ap_ready` and the outputs after `ap_done`. The results must
//! be those of one call at a time, and the spacing of `ap_done` is the core's interval.

use olympus_ir::Diagnostic;
use olympus_ir::system::{CoreSpec, Role};

use super::bench::Bench;
use super::{Access, BareCore, Moment, Observer, Run};
use crate::system::Batch;

impl BareCore<'_> {
    /// Runs `batch` with overlapping calls, and gives the mean cycles from one to the next, if there
    /// are two. It fails if that is not the `serial` run. `roles` has one for each array.
    pub fn interval(
        &self,
        batch: &Batch,
        roles: &[Role],
        serial: &Run,
    ) -> Result<Option<u64>, Diagnostic> {
        let kernel = self.kernel;
        let patience = serial.latency.saturating_mul(10).max(100_000);
        let bench = Bench::unscouted(self, patience, None)?;
        let mut calls =
            Calls { bench, batch, roles, taken: 0, ends: Vec::new(), run: Run::empty(batch) };
        calls.run().map_err(|why| refusal(kernel, &why))?;

        let is_result = |name: &str| {
            let array = kernel.arrays.iter().position(|array| array.name == name);
            array.is_none_or(|array| roles[array].is_stored())
        };
        let outputs = calls.run.outputs.iter().zip(&serial.outputs);
        let mut buffers = kernel.host_buffers().into_iter().zip(outputs);
        if let Some((buffer, _)) =
            buffers.find(|(buffer, (own, all))| is_result(&buffer.name) && own != all)
        {
            return Err(refusal(
                kernel,
                &format!("`{}` differs from what single calls give", buffer.name),
            ));
        }
        Ok(match calls.ends[..] {
            [first, .., last] => Some((last - first).div_ceil(batch.jobs - 1)),
            _ => None,
        })
    }
}

fn refusal(kernel: &CoreSpec, why: &str) -> Diagnostic {
    let latency = kernel.core.latency.get();
    Diagnostic::error("unsafe-overlap", format!("the calls of `{}` cannot overlap: {why}", kernel.name))
        .at(&kernel.span, "its interval is shorter than its latency")
        .help("a call must take all of its inputs by `ap_ready`, and write no output until the call before it is done")
        .help(format!("`interval: {latency}` runs one call at a time"))
}

struct Calls<'a> {
    bench: Bench<'a>,
    batch: &'a Batch,
    roles: &'a [Role],
    /// The calls that have had their `ap_ready`.
    taken: u64,
    /// The cycle of each `ap_done` so far.
    ends: Vec<u64>,
    run: Run,
}

/// The arrays that the core uses in one cycle.
#[derive(Default)]
struct Used(Vec<usize>);

impl Observer for Used {
    fn observe(&mut self, _: Moment, accesses: &mut [Access]) {
        self.0.extend(accesses.iter().map(|access| access.array));
    }
}

impl Calls<'_> {
    /// An error is the reason why the calls cannot overlap.
    fn run(&mut self) -> Result<(), String> {
        let (kernel, jobs, roles) = (self.bench.kernel, self.batch.jobs, self.roles);
        self.bench.ports.control.overlaps = true;
        let (_, when_idle) = self.tick()?;
        let is_watched = |array: &usize| {
            roles[*array] == Role::In
                && kernel.arrays[*array].shows_late_access()
                && !when_idle.contains(array)
        };
        self.bench.ports.streams.iter_mut().for_each(|queue| queue.fill(self.batch, 0..jobs));
        self.hand_over(0, |role| role != Role::In);
        self.start();
        for cycle in 0.. {
            if self.ends.len() as u64 == jobs {
                break;
            }
            let is_starting = self.taken < jobs;
            let (done, used) = self.tick()?;
            if let Some(array) = used.into_iter().find(|array| !is_starting && is_watched(array)) {
                return Err(format!("it uses `{}` after `ap_ready`", kernel.arrays[array].name));
            }
            if done {
                self.end(cycle)?;
            }
            let is_overtaken = self.ends.len() as u64 > self.taken;
            if is_starting && (is_overtaken || !self.bench.ports.control.is_starting()) {
                self.taken += 1;
                self.start();
            }
        }
        self.collect_streams().map_err(|fault| fault.message)
    }

    /// Runs a cycle, and returns `ap_done` and the arrays that were used.
    fn tick(&mut self) -> Result<(bool, Vec<usize>), String> {
        let mut used = Used::default();
        let done = self.bench.tick(&mut used, |_| {}).map_err(|fault| fault.message)?;
        Ok((done, used.0))
    }

    /// Gives the arrays of the roles that are `due` what `job` begins with.
    fn hand_over(&mut self, job: u64, due: impl Fn(Role) -> bool) {
        let Bench { core, ports, .. } = &mut self.bench;
        if job == self.batch.jobs {
            return;
        }
        for (memory, _) in ports.memories.iter_mut().zip(self.roles).filter(|&(_, &role)| due(role))
        {
            memory.load(self.batch, job, &mut ());
        }
        // Constants and temporaries are offered with each start, as inputs are.
        let role = |array: usize| {
            Some(self.roles[array]).filter(|role| role.is_stored()).unwrap_or(Role::In)
        };
        for element in ports.elements.iter_mut().filter(|element| due(role(element.array()))) {
            element.begin(core, &ports.memories);
        }
    }

    fn start(&mut self) {
        if self.taken == self.batch.jobs {
            return self.garble_inputs();
        }
        self.hand_over(self.taken, |role| role == Role::In);
        let Bench { core, ports, .. } = &mut self.bench;
        ports.scalars.iter_mut().for_each(|scalar| scalar.begin(core, self.batch, self.taken));
        ports.control.start();
    }

    /// After the last `ap_ready`. That shows a late use even of an input that all jobs have alike.
    fn garble_inputs(&mut self) {
        let Bench { core, ports, .. } = &mut self.bench;
        for (memory, _) in
            ports.memories.iter_mut().zip(self.roles).filter(|&(_, &role)| role == Role::In)
        {
            memory.contents().iter_mut().for_each(|byte| *byte = !*byte);
        }
        let elements = ports.elements.iter().filter(|own| self.roles[own.array()] == Role::In);
        let scalars = ports.scalars.iter().filter(|scalar| scalar.is_per_job());
        let inputs = elements.flat_map(|own| &own.input).chain(scalars.flat_map(|own| &own.pins));
        inputs.for_each(|pins| pins.garble(core));
    }

    fn end(&mut self, cycle: u64) -> Result<(), String> {
        let job = self.ends.len() as u64;
        self.ends.push(cycle);
        let Bench { ports, poison, .. } = &mut self.bench;
        for queue in &mut ports.streams {
            if !queue.is_input() {
                queue.end_call(&mut self.run, job);
            } else if queue.jobs_moved() <= job {
                return Err(format!("job {job} leaves elements of `{}` unread", queue.stream.name));
            }
        }
        for memory in &ports.memories {
            memory
                .store(&mut self.run.outputs, job, poison, &mut ())
                .map_err(|fault| fault.message)?;
        }
        self.hand_over(job + 1, Role::is_stored);
        (self.bench.job, self.bench.cycles) = (job + 1, 1);
        Ok(())
    }

    fn collect_streams(&mut self) -> Result<(), Diagnostic> {
        if self.batch.jobs > 0 {
            self.bench.idle()?;
        }
        let mut outputs = self.bench.ports.streams.iter().filter(|queue| !queue.is_input());
        outputs.try_for_each(|queue| queue.store(&mut self.run.outputs, 0..self.batch.jobs))
    }
}
