//! The registers and the run control of the top module.

mod ring;

use crate::waits::WaitKind;
use olympus_ip_library::figures::unit::run_control::STATUS_RECORD;
use olympus_ir::Bytes;
use olympus_ir::plan::BusKind;
use olympus_ir::registers::{self, Argument, ArgumentKind, Counter, FIRST_ARGUMENT, STATUS_BYTES};
use olympus_ir::system::ScalarScope;
use olympus_netlist::{Expr, Instance, Parameter};

use super::Top;
use super::bus::{BusNets, connect_interface};
use super::movers::Movers;
use super::vault::Vault;
use crate::waits;

/// In a unit with a vault, the wait window is filled up to the vault's registers.
const WORDS_BEFORE_VAULT: u32 = (registers::REJECTED_RECORDS - registers::WAIT_WINDOW) / 4;

/// The nets by which the rest of the unit is controlled.
#[derive(Clone)]
pub struct Control {
    /// In the data path of a unit with a ring.
    pub poll: Option<ring::Poll>,
    pub reset: Expr,
    /// Resets the data path before each run.
    pub clear: Expr,
    pub core_reset: Expr,
    pub running: Expr,
    /// A pulse that hands the next buffer set to the loaders.
    pub freed: Expr,
    /// A pulse that hands the next buffer set to the storers.
    pub computed: Expr,
    pub all_jobs_finished: Expr,
    pub jobs_started: Expr,
    pub jobs_finished: Expr,
    pub status: Expr,
    pub send_status: Expr,
    pub limits: TransferLimits,
    /// A pulse at the end of a run.
    pub done: Expr,
    arguments: Vec<(ArgumentKind, Expr)>,
    start: Expr,
    stop: Expr,
    idle: Expr,
    waits: Expr,
}

/// What the run control must know of the cores.
pub struct Supervised {
    /// The number of each guard, and its meaning.
    pub guards: Vec<(u32, String)>,
    /// How long the cores must stay in reset.
    pub wipe_cycles: u64,
}

/// The outputs of `olympus_transfer_limits`.
#[derive(Clone)]
pub struct TransferLimits {
    pub len: Expr,
    pub in_flight: Expr,
    pub prefetch: Expr,
}

impl Control {
    pub fn argument(&self, kind: ArgumentKind) -> &Expr {
        let found = self.arguments.iter().find(|(own, _)| *own == kind);
        &found.expect("every argument has a register").1
    }

    pub(super) fn build(top: &mut Top<'_>) -> Self {
        let mut arguments = registers::arguments(top.context.kernel);
        arguments.retain(|argument| !matches!(argument.kind, ArgumentKind::Key(_)));
        let last = arguments.last().expect("the job count is always an argument");
        let words = (last.offset + last.bytes - FIRST_ARGUMENT) / 4;
        let wait_words = match top.context.kernel.has_keys() {
            true => WORDS_BEFORE_VAULT + Vault::REPORT_WORDS,
            false => (top.context.design.waits.len() as u32).div_ceil(32),
        };

        let reset_n = top.inside("ap_rst_n", 1);
        let module = &mut top.module;
        module.section("Registers");
        // The platform's reset has a long way to come, and fans out widely from here.
        let reset = module.register("rst_q", 1, Some(Expr::ones(1)));
        module.update(&top.clock, None, &reset, !reset_n);
        let all_arguments = module.wire("arguments", 32 * words);
        let mut control = Self {
            poll: None,
            reset,
            clear: module.wire("clear", 1),
            core_reset: module.wire("core_rst", 1),
            running: module.wire("running", 1),
            freed: module.wire("set_freed", 1),
            computed: module.wire("set_computed", 1),
            all_jobs_finished: module.wire("all_jobs_finished", 1),
            jobs_started: module.wire("jobs_started", 32),
            jobs_finished: module.wire("jobs_finished", 32),
            status: module.wire("status", STATUS_RECORD.get()),
            send_status: module.wire("send_status", 1),
            limits: TransferLimits {
                len: module.wire("most_len", 8),
                in_flight: module.wire("most_in_flight", 8),
                prefetch: module.wire("most_prefetch", 16),
            },
            arguments: Vec::new(),
            start: module.wire("run_start", 1),
            stop: module.wire("run_stop", 1),
            idle: module.wire("run_idle", 1),
            done: module.wire("run_done", 1),
            waits: module.wire("waits", 32 * wait_words),
        };
        let used = control.name_arguments(top, &arguments, &all_arguments);
        let instance = (top.block("olympus_registers", "u_registers", &control.reset))
            .parameter("ARGUMENT_WORDS", words)
            .parameter_as("WORD_IS_USED", Parameter::Bits(used))
            .parameter("WAIT_WORDS", wait_words);
        let instance = connect_interface(top, instance, BusKind::Control, "s_axi", |_| true)
            .connect("irq", &top.inside("interrupt", 1))
            .connect("start", &control.start)
            .connect("stop", &control.stop)
            .connect("idle", &control.idle)
            .connect("done", &control.done)
            .connect("arguments", &all_arguments)
            .connect("status", &control.status)
            .connect("waits", &control.waits);
        top.module.instantiate(instance);
        control.decode_limits(top);
        control
    }

    /// For a member of a pipeline. It has ports in place of registers, and more jobs than ever come.
    pub(super) fn of_member(top: &mut Top<'_>) -> Self {
        let (module, low) = (&mut top.module, Expr::zeros(1));
        let scalars = top
            .context
            .kernel
            .scalars
            .iter()
            .enumerate()
            .filter(|(_, s)| s.per == ScalarScope::Run);
        let scalars = scalars.map(|(index, s)| {
            (
                ArgumentKind::Scalar(index),
                module.input(super::link::scalar_field(s), s.element.width),
            )
        });
        Self {
            arguments: scalars.chain([(ArgumentKind::Jobs, Expr::ones(32))]).collect(),
            core_reset: module.input("core_rst", 1),
            clear: module.input("clear", 1),
            running: module.input("running", 1),
            freed: module.wire("set_freed", 1),
            computed: module.wire("set_computed", 1),
            all_jobs_finished: module.wire("unused_all_finished", 1),
            jobs_started: module.wire("unused_jobs_started", 32),
            jobs_finished: module.wire("jobs_finished", 32),
            limits: TransferLimits {
                len: low.clone(),
                in_flight: low.clone(),
                prefetch: low.clone(),
            },
            poll: None,
            reset: low.clone(),
            status: low.clone(),
            send_status: low.clone(),
            start: low.clone(),
            stop: low.clone(),
            idle: low.clone(),
            done: low.clone(),
            waits: low,
        }
    }

    fn decode_limits(&self, top: &mut Top<'_>) {
        let instance = Instance::new("olympus_transfer_limits", "u_limits")
            .connect("clk", &top.clock)
            .connect("setting", self.argument(ArgumentKind::Transfer))
            .connect("most_len", &self.limits.len)
            .connect("most_in_flight", &self.limits.in_flight)
            .connect("most_prefetch", &self.limits.prefetch);
        top.module.instantiate(instance);
    }

    /// Gives each argument its own wire, and returns a mask of the words that they occupy.
    fn name_arguments(&mut self, top: &mut Top<'_>, arguments: &[Argument], all: &Expr) -> Expr {
        let mut used = num_bigint::BigUint::ZERO;
        let ends = arguments.iter().skip(1).map(|next| 8 * (next.offset - FIRST_ARGUMENT));
        for (argument, end) in arguments.iter().zip(ends.chain([all.width()])) {
            let (name, width) = match argument.kind {
                ArgumentKind::Status => ("status_base".to_owned(), 64),
                ArgumentKind::Jobs => ("jobs".to_owned(), 32),
                ArgumentKind::Transfer => ("transfer_setting".to_owned(), 32),
                ArgumentKind::Buffer(_) => (format!("{}_base", argument.name), 64),
                ArgumentKind::Scalar(index) => {
                    let width = top.context.kernel.scalars[index].element.width;
                    (format!("{}_value", argument.name), width)
                }
                kind @ (ArgumentKind::Length(_) | ArgumentKind::RunLength(_)) => (
                    argument.name["olympus_".len()..].to_owned(),
                    argument_bits(top.context.kernel, kind),
                ),
                ArgumentKind::Key(_) => unreachable!("the vault holds the keys"),
            };
            let low = 8 * (argument.offset - FIRST_ARGUMENT);
            self.arguments.push((argument.kind, top.module.define(name, all.slice(low, width))));
            if low + width < end {
                top.module.leave_unused(all.slice(low + width, end - low - width));
            }
            (low / 32..(low + width).div_ceil(32)).for_each(|word| used.set_bit(word.into(), true));
        }
        Expr::mask(all.width() / 32, used)
    }

    /// Adds the run control, which needs to hear from every other part.
    pub(super) fn close(
        self,
        top: &mut Top<'_>,
        movers: &Movers,
        bus: &BusNets,
        vault: Option<&Vault>,
        supervised: &Supervised,
    ) {
        let design = top.context.design;
        let is_misaligned = |kind, Bytes(bytes)| self.argument(kind).slice(0, bytes.ilog2());
        let buffer_offsets = design.transfers.iter().enumerate().map(|(index, transfer)| {
            is_misaligned(ArgumentKind::Buffer(index), design.masters[transfer.master].data_bytes())
        });
        let buffer_misaligned = match design.transfers.len() {
            0 => Expr::zeros(1),
            _ => Expr::concat(buffer_offsets).any(),
        };
        let finished =
            movers.written.iter().cloned().fold(self.all_jobs_finished.clone(), |a, b| a & b);

        if movers.reads.is_empty() {
            top.module.leave_unused(self.limits.prefetch.clone());
        }
        if design.transfers.is_empty() {
            top.module.leave_unused(self.limits.len.clone());
        }

        top.module.section("Run control");
        let (counting, counts) = (top.module.wire("counting", 1), top.module.wire("counts", 256));
        let suspects = top.suspects.drain(..).reduce(|a, b| a | b);
        let [read_error, status] = match vault {
            Some(vault) => vault.intercept(top, &self, &bus.read_error),
            None => [bus.read_error.clone(), self.status.clone()],
        };
        let [guard_fired, guard_number] =
            super::breaches::first(top, &self.clear, &supervised.guards);
        let plan_id = Parameter::Bits(Expr::literal(32, top.context.plan.id));
        let instance: Instance = (top.block("olympus_run_control", "u_run", &self.reset))
            .parameter_as("PLAN_ID", plan_id)
            .parameter("WIPE_CYCLES", supervised.wipe_cycles)
            .connect("start", &self.start)
            .connect("stop", &self.stop)
            .connect("idle", &self.idle)
            .connect("done", &self.done)
            .connect("no_jobs", &self.argument(ArgumentKind::Jobs).clone().equals(Expr::zeros(32)))
            .connect("buffer_misaligned", &buffer_misaligned)
            .connect(
                "status_misaligned",
                &is_misaligned(ArgumentKind::Status, Bytes(STATUS_BYTES.into())).any(),
            )
            .connect("clear", &self.clear)
            .connect("core_rst", &self.core_reset)
            .connect("running", &self.running)
            .connect("work_finished", &finished)
            .connect("bus_idle", &bus.idle)
            .connect("read_error", &read_error)
            .connect("write_error", &bus.write_error)
            .connect("guard_fired", &guard_fired)
            .connect("guard_number", &guard_number)
            .connect("counting", &counting)
            .connect("counts", &counts)
            .connect("suspects", &suspects.unwrap_or(Expr::zeros(registers::SUSPECT_BITS)))
            .connect("jobs_started", &self.jobs_started)
            .connect("jobs_finished", &self.jobs_finished)
            .connect("status", &status)
            .connect("send_status", &self.send_status)
            .connect("status_sent", &bus.status_sent);
        top.module.instantiate(instance);
        let waits = self.drive_waits(top, vault);
        self.count(top, bus, &waits, [&counting, &counts]);
    }

    fn count(
        &self,
        top: &mut Top<'_>,
        bus: &BusNets,
        waits: &[(WaitKind, Expr)],
        [counting, counts]: [&Expr; 2],
    ) {
        let mut instance = (top.block("olympus_counters", "u_counters", &self.clear))
            .parameter("HALVES", bus.beats.width())
            .parameter("BUS_BYTES", top.context.design.masters[0].data_bytes())
            .connect("counting", counting);
        for counter in [Counter::Busy, Counter::Starved, Counter::Blocked] {
            let counted = waits.iter().filter(|(kind, _)| kind.counter() == Some(counter));
            let any = counted.map(|(_, net)| net.clone()).reduce(|a, b| a | b);
            instance = instance.connect(counter.name(), &any.unwrap_or(Expr::zeros(1)));
        }
        top.module.instantiate(instance.connect("beats", &bus.beats).connect("counts", counts));
    }

    /// Returns the net of each bit.
    fn drive_waits(&self, top: &mut Top<'_>, vault: Option<&Vault>) -> Vec<(WaitKind, Expr)> {
        top.module.section("Who waits for what, for diagnosing a stall");
        let (flows, design) = (top.context.flows, top.context.design);
        let name = |kind: WaitKind| {
            (kind, top.module.define(kind.net_name(flows, design), top.waits[&kind].clone()))
        };
        let named: Vec<(WaitKind, Expr)> =
            waits::kinds(flows, design).into_iter().map(name).collect();
        let used = named.len() as u32;
        for (bit, (_, net)) in (0..).zip(&named) {
            top.module.assign(&self.waits.bit(bit), net.clone());
        }
        let mut end = self.waits.width();
        if let Some(Vault { report, .. }) = vault {
            end = 32 * WORDS_BEFORE_VAULT;
            top.module.assign(&self.waits.slice(end, report.width()), report.clone());
        }
        if let spare @ 1.. = end - used {
            top.module.assign(&self.waits.slice(used, spare), Expr::zeros(spare));
        }
        named
    }
}

/// The bits of a length that the hardware keeps.
pub(super) fn argument_bits(kernel: &olympus_ir::system::Interface, kind: ArgumentKind) -> u32 {
    match kind {
        ArgumentKind::Length(index) if !kernel.is_direct(&kernel.host_buffers()[index].name) => 32,
        _ => olympus_ir::system::DIRECT_LENGTH_BITS,
    }
}
