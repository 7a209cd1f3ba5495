//! The RAM blocks that a device family or a macro library offers.

use super::Access;
use crate::Resources;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub struct Technology {
    /// Such as `xcup`.
    pub name: String,
    pub description: String,
    /// Of two shapes that serve equally well, the earlier is taken.
    pub shapes: Vec<RamShape>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum RamKind {
    #[serde(rename = "bram")]
    Block,
    #[serde(rename = "uram")]
    Ultra,
    #[serde(rename = "lutram")]
    Lut,
    /// A module of the user's, with pins `CLK` and `CE`, `A`, `D`, `WE`, `WEM`, `Q` for each port.
    #[serde(rename = "macro")]
    Macro,
}

impl RamKind {
    /// The kind's name in YAML and after `--use`.
    pub fn key(self) -> &'static str {
        ["bram", "uram", "lutram", "macro"][self as usize]
    }
}

/// One way to configure a RAM primitive. Reads take one cycle, and their data stays until the
/// port is enabled again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RamShape {
    /// The cell that synthesis yields, or the macro's module name.
    pub primitive: String,
    pub kind: RamKind,
    pub depth: u64,
    pub width: u32,
    /// The bits under each write enable, if parts of a row can be written alone.
    pub byte: Option<u32>,
    /// One or two.
    pub ports: Vec<Access>,
    /// What one block takes of an FPGA.
    pub cost: Resources,
    /// What one macro takes, in its library's unit.
    pub area: f64,
    /// Whether blocks side by side form one memory of any width, as LUTs do.
    pub any_width: bool,
    /// Whether it can have contents at power-up.
    pub initialisable: bool,
    /// Whether reading a row that the other port is writing returns the old data.
    pub reads_old_data: bool,
    /// Whether that takes logic beside the block, which delays each write and forwards its data.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forwards_writes: bool,
    /// Whether a macro has `CLK0` and `CLK1`, as ESP's do, in place of `CLK`.
    pub clock_per_port: bool,
    /// The value of the attribute that steers synthesis to the primitive.
    pub style: String,
}

impl RamShape {
    /// A module of a user's library. Its `WEM` pins are not relied on until `byte` is set to 1.
    pub fn of_macro(module: &str, depth: u64, width: u32, ports: Vec<Access>, area: f64) -> Self {
        Self {
            primitive: module.to_owned(),
            kind: RamKind::Macro,
            depth,
            width,
            byte: None,
            ports,
            cost: Resources::default(),
            area,
            any_width: false,
            initialisable: false,
            reads_old_data: false,
            forwards_writes: false,
            clock_per_port: false,
            style: String::new(),
        }
    }

    /// How many blocks side by side give `width` bits.
    pub fn blocks_for(&self, width: u32) -> u64 {
        width.div_ceil(self.width).into()
    }
}
