//! The keys and the one cipher of a unit whose buffers are protected.

use olympus_ir::network::SECRET_PINS;
use olympus_ir::plan::BusKind;
use olympus_ir::registers::{self, ArgumentKind, RunError, StatusWord};
use olympus_ir::system::Protection;
use olympus_netlist::{Expr, Instance, Module, Parameter};

use super::control::Control;
use super::{Context, Top};
use crate::flow::{BLOCK_BITS, Flow};

/// The vault's results go to every lane alike.
const RESULTS: &str = "vault_results";

/// The wires between one opener or sealer and the vault, by the names that both use.
pub struct Lane {
    opens: bool,
    hides: bool,
    wires: Vec<(&'static str, Expr)>,
}

impl Lane {
    pub fn declare(module: &mut Module, prefix: &str, flow: &Flow) -> Self {
        let flags = "request beat_valid beat_ready beat_last result_valid result_ready passed";
        let pins = flags.split(' ').map(|name| (name, 1)).chain([("beat_data", BLOCK_BITS.get())]);
        let wires =
            pins.map(|(name, width)| (name, module.wire(format!("{prefix}_lane_{name}"), width)));
        let hides = flow.protection == Protection::Confidential;
        Self { opens: flow.motion.reads_host(), hides, wires: wires.collect() }
    }

    pub fn connect(&self, instance: Instance) -> Instance {
        let instance = instance.connect("result_data", &Expr::net(RESULTS, BLOCK_BITS.get()));
        self.wires.iter().fold(instance, |instance, (name, wire)| instance.connect(*name, wire))
    }
}

/// What the run control and the registers hear from the vault.
pub struct Vault {
    /// A bit for each of `RunError::OF_VAULT`, until the next run.
    errors: Expr,
    /// The registers from `registers::REJECTED_RECORDS` on.
    pub report: Expr,
}

/// Its keys come over a network.
fn is_wrapped(context: Context<'_>) -> bool {
    context.plan.board.shell.is_networked
}

fn secret_pins() -> impl Iterator<Item = (&'static str, u32)> {
    SECRET_PINS.into_iter().chain([("identity", 64)])
}

/// Adds the last ports of the unit, and the wire that the lanes use before the vault is built.
pub(super) fn declare(module: &mut Module, context: Context<'_>) {
    if !context.kernel.has_keys() {
        return;
    }
    if is_wrapped(context) {
        module.port_group("For unwrapping the keys of each run");
        secret_pins().for_each(|(name, width)| drop(module.input(name, width)));
    }
    module.wire(RESULTS, BLOCK_BITS.get());
}

pub(super) fn build(top: &mut Top<'_>, control: &Control, lanes: &[Lane]) -> Option<Vault> {
    let mut arguments = registers::arguments(top.context.kernel).into_iter();
    let first_key = arguments.find(|argument| matches!(argument.kind, ArgumentKind::Key(_)))?;
    let is_wrapped = is_wrapped(top.context);
    top.module.section("The vault");
    let vault = Vault {
        errors: top.module.wire("vault_errors", RunError::OF_VAULT.len() as u32),
        report: top.module.wire("vault_report", 32 * Vault::REPORT_WORDS),
    };
    let mask = |is_set: fn(&Lane) -> bool| {
        Parameter::Bits(Expr::concat(lanes.iter().map(|lane| Expr::literal(1, is_set(lane)))))
    };
    let interfaces = top.context.design.interfaces().into_iter();
    let port: Vec<_> =
        interfaces.filter(|bus| bus.kind == BusKind::Control).flat_map(|bus| bus.signals).collect();
    let block = top.block("olympus_vault", "u_vault", &control.reset);
    let mut pin = |name: &str| {
        let signal =
            port.iter().find(|signal| signal.logical == name).expect("an AXI4-Lite signal");
        top.inside(&signal.port, signal.width)
    };
    let mut instance = block
        .parameter("LANES", lanes.len() as u64)
        .parameter_as("OPENS", mask(|lane| lane.opens))
        .parameter_as("HIDES", mask(|lane| lane.hides))
        .parameter_as("BASE", Parameter::Bits(Expr::literal(12, first_key.offset)))
        .parameter("WRAPPED", is_wrapped)
        .connect("clear", &control.clear)
        .connect("running", &control.running)
        .connect("done", &control.done)
        .connect("jobs", control.argument(ArgumentKind::Jobs))
        .connect("errors", &vault.errors)
        .connect("report", &vault.report)
        .connect("address_taken", &(pin("AWVALID") & pin("AWREADY")))
        .connect("address", &pin("AWADDR"))
        .connect("data_taken", &(pin("WVALID") & pin("WREADY")))
        .connect("data", &pin("WDATA"))
        .connect("strobes", &pin("WSTRB"))
        .connect("result_data", &Expr::net(RESULTS, BLOCK_BITS.get()));
    for (name, width) in secret_pins() {
        let net = if is_wrapped { Expr::net(name, width) } else { Expr::zeros(width) };
        instance = instance.connect(name, &net);
    }
    for (place, (name, _)) in lanes[0].wires.iter().enumerate() {
        let each = lanes.iter().map(|lane| lane.wires[place].1.clone());
        instance = instance.connect(*name, &Expr::concat(each));
    }
    top.module.instantiate(instance);
    Some(vault)
}

impl Vault {
    pub const REPORT_WORDS: u32 = 6;

    /// To the run control, the vault's errors are failed reads. This gives them their own bits in the
    /// status record, and returns the run control's `read_error` and `status`.
    pub(super) fn intercept(
        &self,
        top: &mut Top<'_>,
        control: &Control,
        read_error: &Expr,
    ) -> [Expr; 2] {
        let (own, failed) =
            (top.module.wire("run_status", control.status.width()), self.errors.clone().any());
        let first = 8 * StatusWord::Errors.byte_offset();
        let (at, count) = (first + RunError::OF_VAULT[0].mask().ilog2(), self.errors.width());
        top.module.leave_unused(own.slice(at, count));
        let parts = [
            own.slice(0, first),
            own.bit(first) & !failed.clone(),
            own.slice(first + 1, at - first - 1),
            self.errors.clone(),
            own.slice(at + count, own.width() - at - count),
        ];
        top.module.assign(&control.status, Expr::concat(parts));
        [read_error.clone() | (failed & control.running.clone()), own]
    }
}
