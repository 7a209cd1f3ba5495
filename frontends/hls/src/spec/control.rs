//! The clock, the reset and the handshake that starts a core.

use olympus_ir::system::{Control, Reset};
use olympus_ir::{Diagnostic, Span};
use olympus_schema::{Context, KernelEntry, unsupported};
use olympus_verilog::Direction::{self, Input, Output};
use olympus_verilog::Port;

use super::buses::CoreBuses;
use super::sources::Outline;

const HANDSHAKE: [(&str, Direction); 3] =
    [("ap_start", Input), ("ap_ready", Output), ("ap_done", Output)];
const BAMBU: [(&str, Direction); 2] = [("start_port", Input), ("done_port", Output)];
/// Nothing waits for idle. The others are debugging outputs of some Vitis HLS releases.
const IGNORED: [&str; 6] = [
    "ap_idle",
    "ap_local_block",
    "ap_local_deadlock",
    "ap_ext_blocking_n",
    "ap_str_blocking_n",
    "ap_int_blocking_n",
];

pub struct CoreControl<'p> {
    pub kind: Control,
    pub clock: Option<String>,
    pub reset: Option<Reset>,
    pub clock_enable: Option<String>,
    pub spare: Vec<&'p Port>,
}

/// The control pins that are not yet accounted for.
struct Pins<'p>(Vec<&'p Port>);

impl<'p> Pins<'p> {
    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|port| port.name == name)
    }

    fn take(&mut self, name: &str, direction: Direction) -> Option<&'p Port> {
        let fits = |port: &&Port| port.name == name && port.direction == direction;
        let place = self.0.iter().position(|port| fits(port) && port.width == 1)?;
        Some(self.0.remove(place))
    }

    fn input(&mut self, name: &str) -> Option<String> {
        self.take(name, Input).map(|port| port.name.clone())
    }

    fn require(&mut self, cx: &Context, pins: &[(&str, Direction)], top: &Span) -> Option<()> {
        let missing = pins.iter().filter(|&&(name, way)| self.take(name, way).is_none());
        let missing: Vec<&str> = missing.map(|&(name, _)| name).collect();
        if missing.is_empty() {
            return Some(());
        }
        let message = format!("the core lacks the 1-bit control pins `{}`", missing.join("`, `"));
        cx.fail(Diagnostic::error("missing-control", message).at(top, "").help(
            "a core has the inputs `ap_clk`, `ap_rst` or `ap_rst_n`, and `ap_start`, and the \
             outputs `ap_ready` and `ap_done`; or Bambu's `clock`, `reset`, `start_port` and \
             `done_port`",
        ))
    }
}

/// `top` is where the system file names the module.
pub fn check<'p>(
    cx: &Context,
    kernel: &KernelEntry,
    outline: &Outline,
    ports: Vec<&'p Port>,
    buses: &CoreBuses,
    top: &Span,
) -> Option<CoreControl<'p>> {
    let mut pins = Pins(ports);
    let mut spare: Vec<_> = IGNORED.iter().filter_map(|name| pins.take(name, Output)).collect();
    let (kind, clock, reset);
    if pins.has("start_port") {
        pins.require(cx, &[BAMBU[0], BAMBU[1], ("clock", Input), ("reset", Input)], top)?;
        spare.extend(pins.take("cache_reset", Input));
        let active_low = bambu_reset_is_low(cx, kernel, outline, top)?;
        (kind, clock) = (Control::Bambu, Some("clock".to_owned()));
        reset = Some(Reset { pin: "reset".into(), active_low });
    } else {
        if let Some(text) = &kernel.reset {
            let error = Diagnostic::error("misplaced-key", "only a Bambu core takes `reset`")
                .at(&cx.span(text), "")
                .help("remove it; `ap_rst` is active high and `ap_rst_n` active low");
            cx.report(error);
        }
        kind = match buses.control.filter(|_| !pins.has("ap_start")) {
            Some(slave) => Control::Registers { slave },
            None => xilinx_control(cx, &mut pins, top)?,
        };
        // Those of an operator have rules of their own.
        let has_buses = !(buses.slaves.is_empty() && buses.masters.is_empty());
        if kind == Control::Free && has_buses && kernel.operator.is_none() {
            let error = unsupported("`s_axilite` or `m_axi` on a core without a start signal", top);
            return cx.fail(error.help("use `#pragma HLS interface mode=s_axilite port=return`"));
        }
        clock = pins.input("ap_clk");
        let low = pins.input("ap_rst_n").map(|pin| Reset { pin, active_low: true });
        reset = low.or_else(|| pins.input("ap_rst").map(|pin| Reset { pin, active_low: false }));
        if clock.is_some() && reset.is_none() {
            pins.require(cx, &[("ap_rst", Input)], top)?;
        }
        // Without a clock, an input like these is more likely a misnamed one than a scalar.
        let is_clock = |port: &Port| matches!(&*port.name.to_lowercase(), "clk" | "clock" | "aclk");
        if clock.is_none() && outline.ports.iter().any(is_clock) {
            pins.require(cx, &[("ap_clk", Input)], top)?;
        }
    }
    let clock_enable = pins.input("ap_ce");
    for port in &pins.0 {
        let error = unsupported(&format!("the control pin `{}`", port.name), &port.span);
        cx.report(error.help("make the core with one clock and one reset"));
    }
    pins.0.is_empty().then_some(CoreControl { kind, clock, reset, clock_enable, spare })
}

fn xilinx_control(cx: &Context, pins: &mut Pins, top: &Span) -> Option<Control> {
    if pins.has("ap_clk") && !HANDSHAKE.iter().any(|(name, _)| pins.has(name)) {
        return Some(Control::Free);
    }
    pins.require(cx, &HANDSHAKE, top)?;
    Some(if pins.input("ap_continue").is_some() { Control::Chain } else { Control::Handshake })
}

/// Bambu calls its reset `reset` at either level.
fn bambu_reset_is_low(
    cx: &Context,
    kernel: &KernelEntry,
    outline: &Outline,
    top: &Span,
) -> Option<bool> {
    match (&kernel.reset, outline.reset_is_low) {
        (Some(text), _) => cx.choice(text, &[("low", true), ("high", false)]),
        (None, Some(is_low)) => Some(is_low),
        (None, None) => cx.fail(
            Diagnostic::error("unknown-reset", "cannot tell at which level `reset` is active")
                .at(top, "")
                .help("add `reset: low` to the kernel, or `reset: high` for `--reset-level=high`"),
        ),
    }
}
