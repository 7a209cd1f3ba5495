//! Amounts of FPGA fabric.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Index, IndexMut, Mul};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Resource {
    Lut,
    Ff,
    Dsp,
    Bram18,
    Uram,
}

impl Resource {
    pub const ALL: [Self; 5] = [Self::Lut, Self::Ff, Self::Dsp, Self::Bram18, Self::Uram];

    /// The resource's key in YAML and JSON.
    pub fn key(self) -> &'static str {
        ["lut", "ff", "dsp", "bram18", "uram"][self as usize]
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.key())
    }
}

/// One value for each resource. `lut` includes LUTs used as memory; a RAMB36 is two `bram18`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, bound(deserialize = "T: Deserialize<'de> + Default"))]
pub struct Resources<T = u64> {
    pub lut: T,
    pub ff: T,
    pub dsp: T,
    pub bram18: T,
    pub uram: T,
}

impl<T> Resources<T> {
    pub fn from_fn(mut value: impl FnMut(Resource) -> T) -> Self {
        Self {
            lut: value(Resource::Lut),
            ff: value(Resource::Ff),
            dsp: value(Resource::Dsp),
            bram18: value(Resource::Bram18),
            uram: value(Resource::Uram),
        }
    }
}

impl Resources {
    /// Plain logic, with no hard blocks.
    pub const fn logic(lut: u64, ff: u64) -> Self {
        Self { lut, ff, dsp: 0, bram18: 0, uram: 0 }
    }

    pub fn fits_in(&self, budget: &Self) -> bool {
        Resource::ALL.iter().all(|&resource| self[resource] <= budget[resource])
    }
}

impl<T> Index<Resource> for Resources<T> {
    type Output = T;

    fn index(&self, resource: Resource) -> &T {
        [&self.lut, &self.ff, &self.dsp, &self.bram18, &self.uram][resource as usize]
    }
}

impl<T> IndexMut<Resource> for Resources<T> {
    fn index_mut(&mut self, resource: Resource) -> &mut T {
        match resource {
            Resource::Lut => &mut self.lut,
            Resource::Ff => &mut self.ff,
            Resource::Dsp => &mut self.dsp,
            Resource::Bram18 => &mut self.bram18,
            Resource::Uram => &mut self.uram,
        }
    }
}

impl Add for Resources {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::from_fn(|resource| self[resource].saturating_add(other[resource]))
    }
}

impl AddAssign for Resources {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<u64> for Resources {
    type Output = Self;

    fn mul(self, copies: u64) -> Self {
        Self::from_fn(|resource| self[resource].saturating_mul(copies))
    }
}

impl Sum for Resources {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}
