//! A system as a graph for the partitioner, and the search for the replicas that still fit.

use olympus_ir::board::Board;
use olympus_ir::plan::cluster::{LinkEnd, Medium};
use olympus_ir::plan::{SizedKernel, UnitDesign};
use olympus_ir::system::{ClusterRequest, Graph, Interface, Kernel, Protection, System, secrecy};
use olympus_ir::{Diagnostic, Diagnostics, Resource, Resources};
use olympus_unit::pipeline;

use super::partition::{self, Edge, Partition, Problem, Vertex};
use super::{link_of, split};
use crate::setting::Setting;
use crate::sizing;

/// An allowance for the mover of a link through the host, with that of its lengths.
const BUFFER_COST: Resources = Resources { lut: 2500, ff: 2500, dsp: 0, bram18: 16, uram: 0 };

/// For each kernel, the node of each of its members; a kernel that is no pipeline has one.
pub type Places = Vec<Vec<usize>>;

/// The kernels to be placed, with the replicas that their pipelines have so far.
#[derive(Clone)]
struct Load<'a> {
    request: &'a ClusterRequest,
    board: &'a Board,
    kernels: Vec<SizedKernel>,
    /// For each kernel, its smallest unit; for a pipeline, without the members.
    units: Vec<Resources>,
    /// Of a node, and of its largest SLR.
    budget: Resources,
    slr_budget: Resources,
    medium: Medium,
}

/// The system with the replicas of each pipeline chosen, and the places of its kernels.
pub fn place(
    system: &System,
    request: &ClusterRequest,
    setting: &Setting,
) -> Result<(System<SizedKernel>, Places), Diagnostics> {
    let mut load = Load::new(system, request, setting)?;
    let mut best = match partition::solve(&load.problem(true)) {
        Some(partition) => partition,
        // The flow check then shows the path that kept it from fitting.
        None => partition::solve(&load.problem(false)).ok_or_else(|| load.does_not_fit())?,
    };
    let mut growing: Vec<usize> = (0..load.kernels.len()).collect();
    while !growing.is_empty() {
        growing.retain(|&kernel| {
            load.grown(kernel, best.overload).map(|better| (load, best) = better).is_some()
        });
    }
    let mut nodes = best.nodes.into_iter();
    let places =
        load.kernels.iter().map(|of| nodes.by_ref().take(of.cores().len()).collect()).collect();
    Ok((system.with_kernels(load.kernels), places))
}

/// No ring reaches over several nodes.
fn spanning(graph: Graph, designs: Vec<UnitDesign>) -> SizedKernel {
    SizedKernel::Pipeline(pipeline::new(graph, designs, false).into())
}

impl<'a> Load<'a> {
    fn new(
        system: &System,
        request: &'a ClusterRequest,
        setting: &'a Setting,
    ) -> Result<Self, Diagnostics> {
        let board = &setting.board;
        let (mut kernels, mut units) = (Vec::new(), Vec::new());
        for kernel in &system.kernels {
            let target = setting.target(system, kernel);
            let copies = kernel.pins.units.as_ref().map_or(1, |pin| u64::from(pin.value));
            let (costs, sized) = match (kernel, &kernel.pins.units) {
                (Kernel::Core(spec), _) => {
                    let sized = SizedKernel::Core(spec.clone());
                    let designs = olympus_unit::candidates(&sized, target)?;
                    (designs.iter().map(|design| design.cost_on(board)).collect(), sized)
                }
                (Kernel::Graph(_), Some(pin)) if copies > 1 => {
                    let message = "in a cluster, a pipeline has one unit";
                    let error = Diagnostic::error("conflicting-pins", message).at(&pin.span, "");
                    return Err(error.help("remove `units`, and raise `replicas`").into());
                }
                (Kernel::Graph(graph), _) => (
                    olympus_unit::cost_around(graph, target)?,
                    spanning(Graph::clone(graph), pipeline::designs(graph, target)?),
                ),
            };
            units.push(costs.into_iter().min_by_key(|cost| cost.lut).unwrap_or_default() * copies);
            kernels.push(sized);
        }
        let slrs = system.budgets(board);
        let slr_budget = slrs.iter().copied().max_by_key(|slr| slr.lut).unwrap_or_default();
        let (budget, medium) = (slrs.into_iter().sum(), Medium::of(board, setting.clock_mhz));
        Ok(Self { request, board, kernels, units, budget, slr_budget, medium })
    }

    /// The load with more replicas in one pipeline, if that fits and is faster.
    fn grown(&self, kernel: usize, overload: f64) -> Option<(Self, Partition)> {
        let SizedKernel::Pipeline(before) = &self.kernels[kernel] else { return None };
        let graph = sizing::grown(&before.graph, &before.designs, self.board)?;
        let mut load = self.clone();
        load.kernels[kernel] = spanning(graph, before.designs.clone());
        let partition = partition::solve(&load.problem(true))?;
        let pace = load.kernels[kernel].job_cycles().real() * partition.overload;
        (pace < 0.999 * (before.pace.real() * overload)).then_some((load, partition))
    }

    fn problem(&self, keeps_secrets: bool) -> Problem {
        let (mut vertices, mut edges) = (Vec::new(), Vec::new());
        let mut pipelines = Vec::new();
        for (group, kernel) in self.kernels.iter().enumerate() {
            let pin = |kernel: &Interface| self.request.places.get(&kernel.name).copied();
            let SizedKernel::Pipeline(whole) = kernel else {
                vertices.push(Vertex { cost: Resources::default(), group, pin: pin(kernel) });
                continue;
            };
            pipelines.push(group);
            let (pipeline, first, pace) = (&whole.graph, vertices.len(), whole.pace.real());
            vertices.extend(pipeline.nodes.iter().enumerate().map(|(member, node)| {
                let alone =
                    split::members(pipeline, &[member], self.medium, |_| Default::default());
                Vertex {
                    cost: self.board.cells(pipeline::cost(&alone, &whole.designs[member..=member])),
                    group,
                    pin: pin(&node.kernel),
                }
            }));
            for (connection, secret) in pipeline.connections.iter().zip(secrecy::paths(pipeline)) {
                let (Some(from), Some(to)) = (connection.from.node(), connection.to.node()) else {
                    continue;
                };
                let protection = connection.security.protection;
                let link = link_of(
                    pipeline,
                    connection,
                    group,
                    protection,
                    self.medium,
                    [LinkEnd::default(); 2],
                );
                edges.push(Edge {
                    ends: [first + from, first + to],
                    load: link.line_cycles().map(|cycles| cycles / pace),
                    is_protected: protection != Protection::None,
                    needs_enclave: keeps_secrets
                        && secret.is_some()
                        && protection != Protection::Confidential,
                });
            }
        }
        Problem {
            budget: self.budget,
            slr_budget: self.slr_budget,
            pipelines,
            has_one_line: self.medium.is_host(),
            enclave: (0..self.request.nodes)
                .map(|node| self.request.enclave.contains(&node))
                .collect(),
            vertices,
            edges,
            groups: self.units.clone(),
            end_cost: if self.medium.is_host() {
                self.board.cells(BUFFER_COST)
            } else {
                olympus_platforms::of(self.board).link_end_cost()
            },
            cipher_cost: self.board.cells(olympus_ip_library::figures::vault::CIPHER),
        }
    }

    fn does_not_fit(&self) -> Diagnostic {
        let (problem, nodes) = (self.problem(false), self.request.nodes);
        let members = self.kernels.iter().flat_map(SizedKernel::cores);
        for (kernel, vertex) in members.zip(&problem.vertices) {
            let cost = vertex.cost + problem.groups[vertex.group];
            let is_member = problem.pipelines.contains(&vertex.group);
            let budget = if is_member { self.slr_budget } else { self.budget };
            if let Some(r) = Resource::ALL.into_iter().find(|&r| cost[r] > budget[r]) {
                let (name, needs, has) = (&kernel.name, cost[r], budget[r]);
                let message = format!("`{name}` needs {needs} {r}, and a node has {has} to give");
                return Diagnostic::error("does-not-fit", message)
                    .at(&kernel.span, "a kernel is never split between nodes")
                    .help("make it smaller, cut it into connected kernels, or raise `max_utilisation`");
            }
        }
        let total: Resources = problem.vertices.iter().map(|v| v.cost).chain(problem.groups).sum();
        let usable = Resources::from_fn(|r| {
            self.budget[r].min(self.slr_budget[r] * self.kernels.len() as u64)
        });
        let share = |r: Resource| total[r] as f64 / usable[r].max(1) as f64;
        let fullest = Resource::ALL.into_iter().max_by(|&a, &b| share(a).total_cmp(&share(b)));
        let fullest = fullest.expect("there are resources");
        let label =
            format!("without links, the kernels fill the {fullest} of {:.1} nodes", share(fullest));
        Diagnostic::error(
            "does-not-fit",
            format!("no way was found to fit the system on {nodes} nodes"),
        )
        .at(&self.request.span, label)
        .help(
            "raise `nodes` or `max_utilisation`, or loosen `place`, which must leave no node empty",
        )
    }
}
