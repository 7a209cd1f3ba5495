//! A unit that is placed and routed on an ECP5, beside its bare core and its estimate.

mod cores;
mod private;

use olympus_ir::Diagnostics;
use olympus_ir::board::Board;
use olympus_ir::plan::Plan;
use olympus_planner::Options;
use olympus_testkit::Scratch;

pub use self::cores::Core;
use crate::routing::{ROUTED_PART, Routed, route_often};

const BOARD: &str = "ulx3s";

/// How far the estimate may be from the routed clock.
pub const MOST_ERROR: f64 = 0.15;
/// With the trivial core, of the clock of a block RAM between registers.
pub const LEAST_TRIVIAL_MHZ: f64 = 0.8 * 198.0;

#[derive(Clone, Copy, Debug)]
pub struct Unit {
    pub core: Core,
    pub cores: u32,
    pub sets: u32,
    pub sharing: bool,
}

/// Its clocks are means over the placer's seeds from 1 to `placements`.
#[derive(Debug)]
pub struct Measured {
    plan: Plan,
    placements: u64,
    pub routed: Routed,
    pub planned_blocks: u64,
    pub estimated_mhz: u32,
}

impl Unit {
    pub fn measure(self, placements: u64) -> Result<Measured, Diagnostics> {
        // Units that differ in nothing but their id are then routed once.
        let plan = Plan { id: 0x5a5a_c3c3, ..self.plan()? };
        let (kernel, design) = plan.designs().next().expect("a design");
        let sources = olympus_unit::sources(&plan, kernel, design);
        let routed_board = Board { part: ROUTED_PART.into(), ..plan.board.clone() };
        let limit = olympus_unit::slowest_path(&routed_board, kernel, design);
        Ok(Measured {
            routed: route_often(&design.top, &sources, placements),
            planned_blocks: design.cost.bram18,
            estimated_mhz: limit.expect("a delay model").mhz,
            plan,
            placements,
        })
    }

    fn plan(self) -> Result<Plan, Diagnostics> {
        let (scratch, Self { core, cores, sets, sharing }) = (Scratch::new(), self);
        core.write(&scratch);
        let pins = format!(
            "    units: 1\n    cores: {cores}\n    buffer_sets: {sets}\nmax_utilisation: {{bram18: 1}}\n"
        );
        let file = scratch.write("system.yaml", scratch.read("system.yaml") + &pins);
        let (system, _) = olympus_read::system(&file, BOARD)?;
        let board = olympus_platforms::board(BOARD)?;
        olympus_planner::plan(&system, &board, Options { clock_mhz: None, sharing })
    }
}

impl Measured {
    /// Of the estimate, as a share of the routed clock.
    pub fn error(&self) -> f64 {
        f64::from(self.estimated_mhz) / self.routed.mhz - 1.0
    }

    /// Routes the core with a private RAM for each array.
    pub fn bare_mhz(&self) -> f64 {
        let sources = private::sources(self.plan.system.kernels[0].cores()[0]);
        route_often(private::TOP, &sources, self.placements).mhz
    }
}
