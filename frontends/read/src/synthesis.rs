//! Cores that HLS made for another clock or family than the plan has.

use olympus_ir::board::Board;
use olympus_ir::system::CoreSpec;
use olympus_ir::system::Synthesis;
use olympus_ir::{Diagnostic, Diagnostics};

/// Reports round the period to 10 ps, so 3.34 ns may stand for 300 MHz.
const PERIOD_ROUNDING_NS: f64 = 0.01;

/// Warns of cores that were scheduled for a slower clock or for another family than they will get.
pub fn report_warnings<'a>(
    cores: impl IntoIterator<Item = &'a CoreSpec>,
    board: &Board,
    clock_mhz: f64,
) -> Diagnostics {
    let mut warnings = Diagnostics::default();
    for kernel in cores {
        let Some(Synthesis { span, part, clock_ns }) = &kernel.core.synthesis else { continue };
        let (name, period) = (&kernel.name, 1000.0 / clock_mhz);
        if let Some(slower) = clock_ns.filter(|&ns| ns > period + PERIOD_ROUNDING_NS) {
            let mhz = (1000.0 / slower).round();
            let message =
                format!("`{name}` was made for {mhz} MHz, and may fail at {clock_mhz} MHz");
            let help = format!(
                "run HLS for a period of {period:.2} ns, or set `clock_mhz: {mhz}` for the system or \
                 for this kernel alone"
            );
            warnings.push(Diagnostic::warning("report-clock", message).at(span, "").help(help));
        }
        let families = part.as_deref().and_then(family).zip(family(&board.part));
        if let Some((made_for, used_on)) = families.filter(|(a, b)| a != b) {
            let message =
                format!("`{name}` was made for {made_for}, and the {} is {used_on}", board.name);
            let help = format!("run HLS for the part {}; resources and timing differ", board.part);
            warnings.push(Diagnostic::warning("report-family", message).at(span, "").help(help));
        }
    }
    warnings
}

/// The kind of fabric in a part such as `xcu50-fsvh2104-2-e`. Parts of one kind share their LUTs,
/// DSPs and RAMs, whatever their product line.
fn family(part: &str) -> Option<&'static str> {
    let part = part.to_lowercase();
    let device = part.split('-').next()?.get(2..)?;
    let (line, model) = device.split_at(device.find(|c: char| c.is_ascii_digit())?);
    let is_plus = model.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('p');
    match line {
        "" if model.starts_with('7') => Some("7 series"),
        "ku" | "vu" if !is_plus => Some("UltraScale"),
        "ku" | "vu" | "au" | "su" | "zu" | "u" | "ux" | "k" => Some("UltraScale+"),
        "v" | "vc" | "ve" | "vh" | "vm" | "vp" => Some("Versal"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::family;

    #[test]
    fn parts_are_sorted_by_their_fabric() {
        for part in
            ["xcu50-fsvh2104-2-e", "xcvu3p-ffvc1517-2-e", "XCZU9EG-ffvb1156", "xck26-sfvc784"]
        {
            assert_eq!(family(part), Some("UltraScale+"), "{part}");
        }
        assert_eq!(family("xcku060-ffva1156-2-i"), Some("UltraScale"));
        assert_eq!(family("xc7z020clg484-1"), Some("7 series"));
        assert_eq!(family("xa7s6-cpga196-2I"), Some("7 series"));
        assert_eq!(family("xcvc1902-vsva2197-2MP-e-S"), Some("Versal"));
        assert_eq!(family("5CSEMA5"), None);
    }
}
