//! The replicas of each node of a graph.
//!
//! A connection moves one element a cycle, so the busiest sets the best pace. The slowest node gains
//! a replica for as long as it is slower than that, may be replicated, and the whole still fits. A program
//! without state then gains lanes, each of which is a copy of all that.

use olympus_ir::board::Board;
use olympus_ir::plan::{Pipeline, SizedKernel, UnitDesign};
use olympus_ir::system::{Graph, Kernel, System};
use olympus_ir::{Bytes, Diagnostic, Diagnostics, Resources};
use olympus_unit::pipeline;

use super::setting::Setting;

/// More make the dispatcher and the gatherer miss timing, so only a pin asks for them.
const MOST_REPLICAS: u32 = 16;

/// Beyond this, more units are as good as more lanes, and easier to place.
const MOST_LUTS_IN_LANES: u64 = 20_000;

pub fn kernels(system: &System, setting: &Setting) -> Result<System<SizedKernel>, Diagnostics> {
    let kernels = system.kernels.iter().map(|kernel| match kernel {
        Kernel::Core(spec) => Ok(SizedKernel::Core(spec.clone())),
        Kernel::Graph(graph) => Ok(SizedKernel::Pipeline(fastest(system, graph, setting)?.into())),
    });
    Ok(system.with_kernels(kernels.collect::<Result<_, Diagnostics>>()?))
}

fn fastest(system: &System, graph: &Graph, setting: &Setting) -> Result<Pipeline, Diagnostics> {
    let board = &setting.board;
    let most = most_lanes(graph, board);
    if let Some(lanes) = graph.lanes.filter(|&lanes| lanes > most) {
        let message = format!(
            "{lanes} elements of `{}` are wider than the ports of `{}`",
            graph.name, board.name
        );
        return Err(Diagnostic::error("conflicting-pins", message)
            .at(&graph.span, "")
            .help(format!("ask for at most {most}"))
            .into());
    }
    let budget = budget(system, graph, setting)?;
    let mut best =
        fixed(graph.clone(), pipeline::designs(graph, setting.target(system, graph))?, board)?;
    while let Some(graph) = grown(&best.graph, &best.designs, board) {
        let larger = pipeline::new(graph, best.designs.clone(), best.has_ring);
        if !board.cells(larger.cost).fits_in(&budget) {
            break;
        }
        best = larger;
    }
    let choices = (1..=most.ilog2()).rev().map(|power| 1 << power);
    let mut wider = choices
        .filter(|&lanes| graph.may_widen && graph.batch.is_multiple_of(u64::from(lanes)))
        .map(|lanes| {
            let mut graph = best.graph.clone();
            graph.widen(lanes);
            pipeline::new(graph, best.designs.clone(), best.has_ring)
        });
    let fits = |own: &Pipeline| {
        let budget = self::budget(system, &own.graph, setting);
        own.cost.lut <= MOST_LUTS_IN_LANES
            && budget.is_ok_and(|budget| board.cells(own.cost).fits_in(&budget))
    };
    Ok(wider.find(fits).unwrap_or(best))
}

/// As many of the widest elements as a port of every memory holds.
fn most_lanes(graph: &Graph, board: &Board) -> u32 {
    let port = board
        .memories
        .iter()
        .filter_map(|memory| memory.port_bits.last())
        .min()
        .map_or(0, |bits| bits.get());
    let ends =
        graph.connections.iter().filter(|own| own.from.node().is_none() || own.to.node().is_none());
    let widest = ends.map(|own| 8 * own.element.bytes()).max().unwrap_or(1);
    (port / widest).max(1)
}

/// What the nodes and FIFOs of `graph` may take. All kernels share the largest SLR equally.
fn budget(system: &System, graph: &Graph, setting: &Setting) -> Result<Resources, Diagnostics> {
    let (board, slrs) = (&setting.board, setting.board.slrs.len() as u64);
    let most_luts =
        |all: Vec<Resources>| all.into_iter().max_by_key(|it| it.lut).unwrap_or_default();
    let largest = most_luts(system.ceilings(board));
    let around = most_luts(olympus_unit::cost_around(graph, setting.target(system, graph))?);
    let own_units = graph.pins.units.as_ref().map_or(1, |pin| u64::from(pin.value).div_ceil(slrs));
    let units = (system.kernels.len() as u64).div_ceil(slrs) * own_units;
    Ok(Resources::from_fn(|r| {
        (largest[r].saturating_sub(board.fixed_cost[r]) / units).saturating_sub(around[r])
    }))
}

/// The pipeline of `graph` with the replicas that it has, as one unit on `board`.
pub fn fixed(
    graph: Graph,
    designs: Vec<UnitDesign>,
    board: &Board,
) -> Result<Pipeline, Diagnostic> {
    check_state_fits(&graph, board)?;
    // Each batch of a protected pipeline needs new keys, and so a start, as does that of a stage.
    let has_ring = graph.marked
        && board.shell.shares_host_memory
        && !graph.has_keys()
        && graph.relayed.is_empty();
    Ok(pipeline::new(graph, designs, has_ring))
}

/// `graph` with a replica more in its slowest nodes, if that is faster and its state still fits.
pub fn grown(graph: &Graph, designs: &[UnitDesign], board: &Board) -> Option<Graph> {
    let (before, mut larger) = (pipeline::pace(graph, designs), graph.clone());
    // Nodes that are equally slow gain together, since one alone would be a waste.
    for (node, design) in larger.nodes.iter_mut().zip(designs) {
        let is_slowest = pipeline::node_pace(graph, node, design) == before;
        node.replicas += u32::from(is_slowest && node.replicable && node.replicas < MOST_REPLICAS);
    }
    let is_better = pipeline::pace(&larger, designs) < before;
    (is_better && larger.state_bytes() <= state_room(board)).then_some(larger)
}

/// The state is in one channel, and leaves half of it to the buffers.
fn state_room(board: &Board) -> Bytes {
    board.memories.iter().map(|memory| memory.bytes_per_channel).min().unwrap_or_default() / 2
}

fn check_state_fits(graph: &Graph, board: &Board) -> Result<(), Diagnostic> {
    let (bytes, room) = (graph.state_bytes(), state_room(board));
    let arrays = graph.nodes.iter().flat_map(|node| node.kernel.external_arrays());
    let Some(largest) = arrays.max_by_key(|array| array.copy_bytes()).filter(|_| bytes > room)
    else {
        return Ok(());
    };
    let message = format!(
        "the state of all replicas takes {bytes} bytes, and `{}` has {room} for it",
        board.name
    );
    Err(Diagnostic::error("does-not-fit", message)
        .at(&largest.span, "each replica has its own copy")
        .help("lower its `height`, or `replicas`"))
}
