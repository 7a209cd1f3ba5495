//! How many cores and sets a unit has.

use olympus_ir::Resources;
use olympus_ir::plan::UnitDesign;

use crate::holder::Holder;

/// The fields are those of `UnitDesign`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub cores: u32,
    pub buffer_sets: u32,
    pub input_sets: u32,
}

impl Size {
    /// For cores that have one call at a time.
    pub fn serial(cores: u32, buffer_sets: u32) -> Self {
        Self { cores, buffer_sets, input_sets: 0 }
    }

    pub fn of(design: &UnitDesign) -> Self {
        let UnitDesign { cores, buffer_sets, input_sets, .. } = *design;
        Self { cores, buffer_sets, input_sets }
    }

    /// How many of `holder` there are. Job j has number j modulo that.
    pub fn count(self, holder: Holder) -> u32 {
        match holder {
            Holder::Core | Holder::Queue | Holder::Card => self.cores,
            Holder::Set => self.buffer_sets,
            Holder::InputSet => self.input_sets,
        }
    }

    /// How many of those one core visits.
    pub fn reach(self, holder: Holder) -> u32 {
        crate::reach(self.cores, self.count(holder))
    }

    /// The groups in which a storer gathers the rows of `holder`, if one of those takes `each`. A group
    /// is what some cores visit, and so lies together. RAM in LUTs is fast enough without groups.
    pub fn store_groups(self, holder: Holder, each: &Resources) -> u32 {
        const MOST_IN_A_LUT: u32 = 4;
        match holder {
            _ if each.bram18 + each.uram == 0 || self.buffer_sets <= MOST_IN_A_LUT => 1,
            // Cores lie far apart, so they share a register only where there are many.
            Holder::Core => self.cores.min(MOST_IN_A_LUT).max(self.cores.div_ceil(2)),
            Holder::Set => self.buffer_sets.div_ceil(self.reach(holder).clamp(2, MOST_IN_A_LUT)),
            Holder::Queue | Holder::Card | Holder::InputSet => 1,
        }
    }

    /// The jobs that one core can have begun, and that are not yet stored.
    pub fn calls(self) -> u32 {
        self.buffer_sets.div_ceil(self.cores)
    }
}
