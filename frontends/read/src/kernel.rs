//! One entry of `kernels:`: its core, from the front end that its keys choose, and its pins.

use olympus_generated::Setting;
use olympus_hls::spec::Copies;
use olympus_ir::Diagnostic;
use olympus_ir::system::{CoreSpec, Kernel, PlannerPins, Role};
use olympus_library::Catalogue;
use olympus_schema::{Context, KernelEntry};

use crate::generated;

pub fn read(
    cx: &Context,
    entry: &KernelEntry,
    catalogue: &Catalogue,
    setting: Option<Setting>,
    copies: &mut Copies,
) -> Option<Kernel> {
    let setting = setting.map(|all| {
        let clock_mhz = entry.pins(&cx.silent(), false).clocks(all.clock_mhz).unit_mhz;
        Setting { clock_mhz, ..all }
    });
    let kernel = match generated::front_end(cx, entry)? {
        Some((front_end, path)) => generated::read(cx, entry, front_end, path, setting, copies),
        None => given_core(cx, entry, catalogue, copies).map(|spec| Kernel::Core(spec.into())),
    };
    // A core that cannot be read hides no error of the pins.
    let is_said_stateful = || cx.silent().flag(entry.stateful.as_ref()) == Some(true);
    let pins = entry.pins(cx, kernel.as_ref().map_or_else(is_said_stateful, |own| own.stateful));
    let mut kernel = kernel?;
    match &mut kernel {
        Kernel::Core(spec) => {
            spec.alternatives.iter_mut().for_each(|other| other.interface.pins = pins.clone());
            spec.interface.pins = pins;
            check_pins(cx, entry, spec);
        }
        // A graph has replicas in place of cores, and those are its front end's to set.
        Kernel::Graph(graph) => {
            if let Some(pin) = &pins.buffer_sets {
                cx.refuse_ineffective("buffer_sets", &pin.span, "this kernel streams", "remove it");
            }
            graph.interface.pins = PlannerPins { cores: None, ..pins };
        }
    }
    Some(kernel)
}

fn given_core(
    cx: &Context,
    entry: &KernelEntry,
    catalogue: &Catalogue,
    copies: &mut Copies,
) -> Option<CoreSpec> {
    match (&entry.ip, entry.parameters.0.first()) {
        (Some(ip), _) => olympus_library::read(cx, entry, ip, catalogue, copies),
        (None, None) => olympus_hls::spec::read(cx, entry, copies),
        (None, Some((key, _))) => cx.fail(
            Diagnostic::error("misplaced-key", "only a library kernel has `parameters`")
                .at(&cx.span(key), "")
                .help("add `ip:`, or set the parameter in the core's Verilog"),
        ),
    }
}

fn check_pins(cx: &Context, entry: &KernelEntry, kernel: &CoreSpec) {
    if let (Some(stream), Some(pin)) =
        (kernel.streams.first(), kernel.pins.cores.as_ref().filter(|pin| pin.value > 1))
    {
        cx.report(
            Diagnostic::error("conflicting-pins", "a unit with streams has one core")
                .at(&pin.span, "")
                .at(&stream.span, "a stream reaches one core at a time")
                .help("ask for more `units` instead"),
        );
    }

    if let (Some(array), Some(pin)) =
        (kernel.direct_arrays().next(), kernel.pins.cores.as_ref().filter(|pin| pin.value > 1))
    {
        cx.report(
            Diagnostic::error("conflicting-pins", "a unit with direct arrays has one core")
                .at(&pin.span, "")
                .at(&array.span, "this stays in the card's memory")
                .help("ask for more `units` instead"),
        );
    }
    let sets = kernel.pins.buffer_sets.as_ref().filter(|pin| pin.value > 1);
    if let Some(pin) = sets.filter(|_| kernel.core.runs_freely()) {
        let message = "a core without a start signal (`ap_ctrl_none`) has no buffer sets";
        cx.report(
            Diagnostic::error("needs-start", message)
                .at(&pin.span, "")
                .help("remove `buffer_sets`"),
        );
    }
    let can_pack =
        kernel.arrays.iter().any(|array| !matches!(array.role, Role::Const | Role::Temp));
    if let Some(layout) = entry.layout.as_ref().filter(|_| kernel.pins.dense && !can_pack) {
        cx.refuse_ineffective(
            "layout",
            &cx.span(layout),
            "streams and constants are never packed",
            "remove it",
        );
    }
}
