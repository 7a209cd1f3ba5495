//! The slowest path of a unit, by the delay model of its fabric.
//!
//! A core expects its data a cycle after the address. So a RAM's output, the choice among its blocks,
//! the crossbar and the core's first gate share one cycle, and that path is nearly always the
//! slowest. The others lead from a RAM to a storer, from a core to a RAM, and through the control.

use olympus_boards::Delays;
use olympus_ir::Resources;
use olympus_ir::board::Board;
use olympus_ir::memory::{BankPlan, RamKind};
use olympus_ir::plan::{ClockLimit, SizedKernel, UnitDesign};
use olympus_ir::system::CoreSpec;
use olympus_mnemosyne::fan_ins;

use crate::cost::{MemoryPair, watched_core};
use crate::holder::Holder;
use crate::memories::is_dma_port;
use crate::size::Size;

/// The core's own logic is unknown, and is taken as one choice between two.
const CORE_WAYS: u32 = 2;
const SETS_BESIDE_A_CORE: u32 = 2;
/// An UltraRAM lies as far from the next as this many BRAM18 do.
const URAM_AREA: u64 = 4;
/// A fabric has one BRAM18 for about this many LUTs.
const LUTS_BY_A_BLOCK: u64 = 300;

pub struct Model {
    delays: Delays,
    /// For the part's speed grade.
    factor: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Route {
    Read,
    Store,
    Request,
}

/// A path as far as it lies within one plan of memories.
#[derive(Clone, Copy, Debug)]
struct Path<'a> {
    route: Route,
    holder: Holder,
    array: &'a str,
    kind: RamKind,
    ways: u32,
    is_held: bool,
}

/// What does not change with the numbers of cores and sets.
pub struct Paths<'a> {
    model: &'a Model,
    /// The slowest of each route in each holder.
    slowest: Vec<Path<'a>>,
    /// Of one copy of each holder, in BRAM18.
    areas: [(Holder, u64); 4],
    per_set: Resources,
    ranges: Resources,
    core_luts: u64,
    /// Overlapping calls keep their read data beside the core.
    holds_at_core: bool,
}

impl Model {
    pub fn of(board: &Board) -> Option<Self> {
        let delays = olympus_boards::delays(&board.technology)?;
        Some(Self { factor: delays.factor(&board.part), delays })
    }

    pub fn paths_of<'a>(&'a self, pair: &'a MemoryPair) -> Paths<'a> {
        let inputs = pair.inputs.as_ref().map(|inputs| &*inputs.per_set);
        let ranges = pair.ranges.as_ref().map(|own| &*own.plan);
        self.paths(&pair.per_set, &pair.per_core, [inputs, ranges], pair.core.lut)
    }

    fn paths<'a>(
        &'a self,
        set: &'a BankPlan,
        core: &'a BankPlan,
        [inputs, ranges]: [Option<&'a BankPlan>; 2],
        core_luts: u64,
    ) -> Paths<'a> {
        let plans = [
            (Holder::Set, Some(set)),
            (Holder::Core, Some(core)),
            (Holder::InputSet, inputs),
            (Holder::Core, ranges),
        ];
        let mut slowest = Vec::new();
        for (holder, plan) in plans {
            let all = plan.map(|plan| paths_in(plan, holder)).unwrap_or_default();
            for route in [Route::Read, Route::Store, Route::Request] {
                let own = all.iter().rev().filter(|path| path.route == route);
                slowest.extend(own.max_by(|a, b| self.inner_ns(a).total_cmp(&self.inner_ns(b))));
            }
        }
        let area = |plan: &BankPlan| plan.resources.bram18 + URAM_AREA * plan.resources.uram;
        let areas = plans.map(|(holder, plan)| (holder, plan.map_or(0, area)));
        Paths {
            model: self,
            slowest,
            areas,
            per_set: set.resources,
            ranges: ranges.map(|own| own.resources).unwrap_or_default(),
            core_luts,
            holds_at_core: inputs.is_some(),
        }
    }

    fn choice_ns(&self, ways: u32) -> f64 {
        self.delays.doubling * f64::from(ways.max(1)).log2()
    }

    fn inner_ns(&self, path: &Path) -> f64 {
        let ram = self.delays.rams[&path.kind];
        let fixed = match path.route {
            Route::Read | Route::Store => ram.out,
            Route::Request => self.delays.register + ram.setup,
        };
        let hold = if path.is_held { self.delays.hold } else { 0.0 };
        fixed + hold + self.delays.ends + self.choice_ns(path.ways)
    }

    fn mhz(&self, ns: f64) -> u32 {
        (1000.0 / (ns * self.factor)) as u32
    }
}

fn paths_in(plan: &BankPlan, holder: Holder) -> Vec<Path<'_>> {
    let mut paths = Vec::new();
    for ((array, port), fan_in) in fan_ins(plan) {
        let array = &plan.problem.arrays[array];
        let read = if is_dma_port(&array.ports[port]) { Route::Store } else { Route::Read };
        let routes = [(read, fan_in.read_ways), (Route::Request, fan_in.request_ways)];
        for (route, ways) in routes.into_iter().filter(|&(_, ways)| ways > 0) {
            let is_held = fan_in.is_held && route == Route::Read;
            let path = |&kind| Path { route, holder, array: &array.name, kind, ways, is_held };
            paths.extend(fan_in.kinds.iter().map(path));
        }
    }
    paths
}

impl Paths<'_> {
    /// The highest clock of a unit of this `size`.
    pub fn mhz(&self, size: Size) -> u32 {
        self.model.mhz(self.slowest(size).map_or(self.model.delays.control, |(_, ns)| ns))
    }

    /// `None` if the control logic is slower than them all.
    fn slowest(&self, size: Size) -> Option<(&Path<'_>, f64)> {
        let timed = self.slowest.iter().rev().map(|path| (path, self.ns(path, size)));
        timed.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, ns)| ns > self.model.delays.control)
    }

    fn ns(&self, path: &Path, size: Size) -> f64 {
        let beside_core = match path.route {
            Route::Store => 1,
            Route::Read if self.holds_at_core && path.holder != Holder::Core => 2 * CORE_WAYS,
            Route::Read | Route::Request => CORE_WAYS,
        };
        // A storer's register serves a group of sets, and a core visits those within its reach.
        let area = self.areas.iter().map(|&(holder, area)| match path.route {
            _ if area == 0 => 0,
            Route::Store => {
                area * u64::from(size.count(holder).div_ceil(self.store_groups(size, holder)))
            }
            Route::Read | Route::Request => area * u64::from(size.reach(holder)),
        });
        // Sets lie beside their cores, so large cores keep them apart.
        let cores_between = match path.route {
            Route::Store => size.cores.div_ceil(self.store_groups(size, path.holder)) - 1,
            Route::Read | Route::Request => 0,
        };
        let area =
            area.sum::<u64>().max(u64::from(cores_between) * self.core_luts / LUTS_BY_A_BLOCK);
        let beyond_reach = (self.areas.iter().filter(|(_, area)| *area > 0))
            .map(|&(holder, area)| area * u64::from(size.count(holder) - size.reach(holder)));
        let is_distant = path.route != Route::Store
            && (visitors(size, path.holder) > 1 || size.reach(path.holder) > SETS_BESIDE_A_CORE);
        self.model.inner_ns(path)
            + if is_distant { self.model.delays.distant_set } else { 0.0 }
            + self.model.delays.crowding * beyond_reach.sum::<u64>() as f64
            + self.model.choice_ns(self.crossbar_ways(path, size) * beside_core)
            + self.model.delays.spread * (area as f64).sqrt()
    }

    fn store_groups(&self, size: Size, holder: Holder) -> u32 {
        size.store_groups(holder, if holder == Holder::Core { &self.ranges } else { &self.per_set })
    }

    fn crossbar_ways(&self, path: &Path, size: Size) -> u32 {
        match path.route {
            Route::Read => size.reach(path.holder),
            Route::Store => size.count(path.holder).div_ceil(self.store_groups(size, path.holder)),
            Route::Request => visitors(size, path.holder),
        }
    }
}

/// The cores that are wired to one copy of `holder`.
fn visitors(size: Size, holder: Holder) -> u32 {
    size.cores * size.reach(holder) / size.count(holder)
}

impl Path<'_> {
    fn description(&self, kernel: &str, crossbar_ways: u32) -> String {
        let (array, kind) = (self.array, self.kind.key());
        let (ends, outer) = match self.route {
            Route::Read => {
                (format!("`{array}` in {kind} to the core of `{kernel}`"), "buffer sets")
            }
            Route::Store => {
                (format!("`{array}` in {kind} to the DMA of `{kernel}`"), "buffer sets")
            }
            Route::Request => (format!("the core of `{kernel}` to `{array}` in {kind}"), "cores"),
        };
        let inner = if self.route == Route::Request { "ports" } else { "sources" };
        let choices = [(self.ways, inner), (crossbar_ways, outer)];
        let choices = choices.iter().filter(|(ways, _)| *ways > 1);
        let choices: Vec<_> = choices.map(|(ways, what)| format!("{ways} {what}")).collect();
        match choices.is_empty() {
            true => format!("the path from {ends}"),
            false => format!("the path from {ends}, which chooses among {}", choices.join(" and ")),
        }
    }
}

/// The slowest path of `design`, if the fabric of `board` has a delay model.
pub fn slowest_path(
    board: &Board,
    kernel: &SizedKernel,
    design: &UnitDesign,
) -> Option<ClockLimit> {
    let model = Model::of(board)?;
    let of_core = |spec: &CoreSpec, design: &UnitDesign| {
        let (memories, size) = (&design.memories, Size::of(design));
        let inputs = (size.input_sets > 0).then_some(&*memories.per_input_set);
        let core = watched_core(spec, &memories.per_core);
        let paths = model.paths(
            &memories.per_set,
            &memories.per_core,
            [inputs, Some(&memories.ranges)],
            core.lut,
        );
        let path = match paths.slowest(size) {
            Some((path, _)) => path.description(&spec.name, paths.crossbar_ways(path, size)),
            None => format!("the control logic of `{}`", kernel.name),
        };
        ClockLimit { mhz: paths.mhz(size), path }
    };
    match kernel {
        SizedKernel::Core(spec) => Some(of_core(spec, design)),
        SizedKernel::Pipeline(pipeline) => {
            let each = pipeline.members().map(|(node, design)| of_core(&node.kernel, design));
            each.min_by_key(|limit| limit.mhz)
        }
    }
}

/// The slowest path on the bus's clock of a unit that has the second one.
pub fn crossing_path(board: &Board, kernel: &SizedKernel) -> Option<ClockLimit> {
    let model = Model::of(board)?;
    let path = format!("the clock crossings of `{}`", kernel.name);
    Some(ClockLimit { mhz: model.mhz(model.delays.control), path })
}
