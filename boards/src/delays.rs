//! A fabric's delay model: the key `delays` of its technology file.

use std::collections::BTreeMap;

use olympus_ir::memory::RamKind;
use serde::Deserialize;

/// In nanoseconds. `docs/reference/clock.md` has the formulas that use them.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Delays {
    /// What the delays are multiplied by, for each speed grade.
    grades: BTreeMap<char, f64>,
    pub rams: BTreeMap<RamKind, RamDelays>,
    /// From the clock to a flip-flop's output.
    pub register: f64,
    /// What every path has: one wire, a flip-flop's setup time, and the clock's skew.
    pub ends: f64,
    /// Each doubling of a multiplexer's ways, with its wires.
    pub doubling: f64,
    /// Times the square root of the number of RAM blocks, over whose area a path runs.
    pub spread: f64,
    /// What a held word adds beyond being one more way, where it takes a LUT of its own.
    #[serde(default)]
    pub hold: f64,
    /// For each RAM block of the unit that a core is not wired to, as those push its own apart.
    #[serde(default)]
    pub crowding: f64,
    /// Between a core and a set that cannot lie beside it.
    #[serde(default)]
    pub distant_set: f64,
    /// The longest path in the registers, the scheduler and the DMA.
    pub control: f64,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RamDelays {
    /// From the clock to the read data, without an output register.
    pub out: f64,
    /// How long before the clock an address must be there.
    pub setup: f64,
}

impl Delays {
    /// The factor for the speed grade in the name `part`, or else that of the slowest grade.
    pub fn factor(&self, part: &str) -> f64 {
        let known = speed_grade(part).and_then(|grade| self.grades.get(&grade).copied());
        known.unwrap_or_else(|| self.grades.values().copied().fold(1.0, f64::max))
    }
}

/// AMD and Lattice both write it as a lone digit after a hyphen.
fn speed_grade(part: &str) -> Option<char> {
    part.split('-').skip(1).find_map(|field| {
        let digits = field.chars().take_while(char::is_ascii_digit).count();
        field.chars().next().filter(|_| digits == 1)
    })
}

#[cfg(test)]
mod tests {
    use super::speed_grade;
    use crate::{delays, technology, technology_names};

    #[test]
    fn the_speed_grade_is_read_from_the_part() {
        let parts =
            ["xcu280-fsvh2892-2L-e", "xc7z020clg400-1", "LFE5U-85F-6BG381C", "xck26-sfvc784"];
        assert_eq!(parts.map(speed_grade), [Some('2'), Some('1'), Some('6'), None]);
        let xcup = delays("xcup").unwrap();
        assert_eq!(xcup.factor("xck26-sfvc784"), xcup.factor("xczu3eg-sbva484-1-e"));
        assert!(xcup.factor("xck26-sfvc784") > xcup.factor("xcu50-fsvh2104-2-e"));
    }

    #[test]
    fn a_model_covers_every_kind_of_ram_in_its_fabric() {
        for name in technology_names() {
            let Some(delays) = delays(name) else { continue };
            for shape in technology(name).unwrap().shapes {
                assert!(delays.rams.contains_key(&shape.kind), "{name}: {}", shape.primitive);
            }
        }
    }
}
