//! Weights, targets and the link to the host, as one common rate for the solver.
//!
//! The solver holds every kernel to the same rate. One of its jobs stands for as many of a kernel's
//! as the kernel's weight, or, where there are targets, as the kernel must do in a second.

use std::ops::Deref;

use olympus_ir::Diagnostic;
use olympus_ir::board::Board;
use olympus_ir::plan::{KernelPlan, Plan, SizedKernel, UnitDesign};
use olympus_ir::system::{Interface, Rate, Repeat, Role, System};

/// Beside kernels with targets, one without asks for this share of its slowest unit's rate.
const NEGLIGIBLE: f64 = 1e-3;

pub struct Demands {
    /// For each kernel, its jobs in one of the solver's.
    pub scales: Vec<f64>,
    /// If so, a common rate of 1 meets them all.
    pub has_targets: bool,
    /// The common rate at which the link to the host is full, when data is streamed over it.
    pub host_limit: Option<f64>,
}

/// The target that applies to `kernel`, and the jobs a second that it asks of it.
fn target<'a, K>(system: &'a System<K>, kernel: &'a Interface) -> Option<(&'a Rate, f64)> {
    let weight = kernel.pins.weight.unwrap_or(1.0);
    let shared = system.goal.target.as_ref().map(|target| (target, target.value * weight));
    kernel.pins.target.as_ref().map(|target| (target, target.value)).or(shared)
}

impl Demands {
    pub fn new(
        system: &System<SizedKernel>,
        board: &Board,
        clock_mhz: f64,
        designs: &[Vec<UnitDesign>],
    ) -> Result<Self, Diagnostic> {
        let has_targets = system.kernels.iter().any(|kernel| target(system, kernel).is_some());
        let scale =
            |(kernel, designs): (&SizedKernel, &Vec<UnitDesign>)| match target(system, kernel) {
                Some((_, rate)) => rate,
                None if has_targets => {
                    let slowest =
                        designs.iter().map(|d| d.timing.cycles_per_job).fold(1.0, f64::max);
                    NEGLIGIBLE * 1e6 * kernel.pins.clocks(clock_mhz).unit_mhz / slowest
                }
                None => kernel.pins.weight.unwrap_or(1.0),
            };
        let scales: Vec<f64> = system.kernels.iter().zip(designs).map(scale).collect();
        let link = system.goal.streamed.as_ref().zip(board.host_link);
        let host_limit = link.map(|(_, link)| {
            let rate = |gb_per_s: f64, moves: fn(Role) -> bool| {
                let each =
                    system.kernels.iter().zip(designs).map(|(k, all)| job_bytes(k, &all[0], moves));
                1e9 * gb_per_s / each.zip(&scales).map(|(bytes, scale)| bytes * scale).sum::<f64>()
            };
            rate(link.upload_gb_per_s, Role::is_loaded)
                .min(rate(link.download_gb_per_s, Role::is_stored))
        });
        if let Some(((span, _), limit)) = link.zip(host_limit).filter(|l| has_targets && l.1 < 1.0)
        {
            let percent = (100.0 * limit).floor();
            let message = format!("the link to the host carries only {percent}% of the target");
            return Err(Diagnostic::error("target-missed", message)
                .at(span, "every job's data crosses the link")
                .help("lower `target`, or keep the data on the card with `data: resident`"));
        }
        Ok(Self { scales, has_targets, host_limit })
    }

    /// The common rate beyond which speed is worth nothing.
    pub fn enough(&self) -> Option<f64> {
        self.has_targets.then_some(1.0).or(self.host_limit)
    }

    /// Turns the solver's rates into each kernel's own jobs, within what the link carries.
    pub fn restore_rates(&self, kernels: &mut [KernelPlan]) {
        for (kernel, scale) in kernels.iter_mut().zip(&self.scales) {
            let carried = self.host_limit.map_or(1.0, |limit| limit / kernel.jobs_per_second);
            let factor = scale * carried.min(1.0);
            kernel.jobs_per_second *= factor;
            kernel.units.iter_mut().for_each(|unit| unit.jobs_per_second *= factor);
        }
    }

    /// Why `fastest` is refused.
    pub fn missed_target(&self, fastest: &Plan) -> Diagnostic {
        missed(&fastest.system, fastest).expect("a kernel has a target").1
    }
}

/// Of the kernel that `fastest` leaves furthest from its target in `system`: the share that it
/// reaches, and the refusal that names its limit.
pub fn missed<K: Deref<Target = Interface>>(
    system: &System<K>,
    fastest: &Plan,
) -> Option<(f64, Diagnostic)> {
    let reached = system.kernels.iter().zip(&fastest.kernels).filter_map(|(kernel, plan)| {
        let (target, wanted) = target(system, kernel)?;
        Some((kernel, plan, target, plan.jobs_per_second / wanted))
    });
    let (kernel, plan, target, share) = reached.min_by(|a, b| a.3.total_cmp(&b.3))?;
    let (name, board, percent) = (&kernel.name, &fastest.board.name, (100.0 * share).floor());
    let message = format!("`{name}` reaches only {percent}% of its target on `{board}`");
    let label = format!(
        "the fastest system found makes {:.0} jobs/s, limited by {}",
        plan.jobs_per_second.floor(),
        plan.limited_by.description(),
    );
    let feasible = (target.value * share).floor();
    let error = Diagnostic::error("target-missed", message)
        .at(&target.span, label)
        .help(format!("lower `target` to {feasible}, or remove it to get the fastest system"));
    Some((share, error))
}

/// The bytes of one job in the buffers whose role `moves`.
fn job_bytes(kernel: &Interface, design: &UnitDesign, moves: fn(Role) -> bool) -> f64 {
    let buffers = kernel.host_buffers().into_iter().zip(&design.transfers);
    let moved =
        buffers.filter(|(buffer, _)| buffer.repeat() == Repeat::EachJob && moves(buffer.role));
    moved.map(|(_, transfer)| transfer.job_bytes.real()).sum()
}
