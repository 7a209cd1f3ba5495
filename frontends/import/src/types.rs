//! The `type` and the `lanes` of an array or a scalar.

use olympus_hls::spec::Access;
use olympus_ir::ElementType;
use olympus_ir::system::Role;
use olympus_ir::yaml::scalar;

use super::entry::Entry;
use super::evidence::Evidence;
use super::facts::Facts;
use super::parts::Whole;

/// Whether `room` is what a tool may have padded `bits` to.
fn fits(bits: u32, room: u32) -> bool {
    (bits..=bits.next_power_of_two().max(8)).contains(&room)
}

impl Whole<'_> {
    pub fn set_type(&self, width: Option<u32>, evidence: &Evidence, entry: &mut Entry) {
        let (first, facts) = &self.parts[0];
        if facts.is_reshaped {
            let how = evidence.reshapes(self.c_name()).into_iter().map(|split| {
                let factor = split.factor.map(|own| format!(" by {own}")).unwrap_or_default();
                format!(" ({}{factor} in dimension {})", split.kind, split.dimension)
            });
            let how: String = how.collect();
            return entry.mark("type", format!(
                "uint, if the host packs the elements of this reshaped array{how} into its words of {} bits",
                first.width
            ));
        }
        if let Some((lanes, width)) = facts.lanes.zip(width) {
            return set_lanes(facts, lanes, width, first.access, entry);
        }
        let is_signed = facts.kind == Some(ElementType::Int);
        if let Some(fixed) = facts.fixed.filter(|own| width.is_none_or(|room| fits(own.bits, room)))
        {
            return entry.set("type", scalar(&fixed.to_string()));
        }
        let padded = facts.bits.zip(width).filter(|&(bits, width)| is_signed && bits < width);
        match (padded, first.access) {
            (Some((bits, width)), Access::Stream { .. })
                if width - bits < 8 || width % bits != 0 =>
            {
                entry.set("width", bits);
            }
            (Some((bits, _)), _) if first.role != Role::In => {
                return entry.mark("type", format!(
                    "uint, if the host takes the sign from bit {} itself; int, if the core extends it",
                    bits - 1
                ));
            }
            _ => {}
        }
        match (facts.kind, width) {
            (Some(ElementType::Int), _) => entry.set("type", "int"),
            (Some(ElementType::Float32), Some(32) | None) => entry.set("type", "float32"),
            (Some(ElementType::Float64), Some(64) | None) => entry.set("type", "float64"),
            _ => {}
        }
    }
}

/// For words of `width` bits, each of which holds `lanes` numbers.
fn set_lanes(facts: &Facts, lanes: u32, width: u32, access: Access, entry: &mut Entry) {
    let (room, bits) = (width / lanes, facts.bits.unwrap_or(width / lanes));
    let is_even = width.is_multiple_of(lanes) && fits(bits, room);
    // A stream may instead have its numbers side by side, and all the padding above them.
    let dense = bits.saturating_mul(lanes);
    let is_dense = matches!(access, Access::Stream { .. }) && dense < width && width - dense < 8;
    match (is_even, is_dense) {
        (true, false) => {}
        (false, true) => entry.set("width", dense),
        _ => {
            return entry.mark(
                "type",
                format!("uint, if the host packs these {lanes} numbers into {width} bits"),
            );
        }
    }
    let is_real = facts.kind.is_some_and(ElementType::is_real);
    if room > f64::MANTISSA_DIGITS && !is_real && facts.fixed.is_none() {
        return entry
            .remark(format!("each word holds {lanes} numbers, the first in its lowest bits"));
    }
    entry.set("lanes", lanes);
    match (facts.fixed, facts.kind) {
        (Some(fixed), _) => entry.set("type", scalar(&fixed.to_string())),
        // Only this type tells where in a lane the sign is.
        (_, Some(ElementType::Int)) if is_even && bits < room => {
            entry.set("type", scalar(&format!("ap_fixed<{bits},{bits}>")));
        }
        (_, Some(ElementType::Int)) => entry.set("type", "int"),
        (_, Some(ElementType::Float32)) => entry.set("type", "float32"),
        (_, Some(ElementType::Float64)) => entry.set("type", "float64"),
        _ => {}
    }
}
