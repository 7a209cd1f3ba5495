//! The integer program that puts each kernel on a node.
//!
//! A binary says that a kernel is on a node. From those follow, for each edge and node, whether a link
//! starts or ends there and whether the enclave protects it. Each node must hold its kernels, its link
//! ends and the DMA of each pipeline that it has a part of. The program minimises the factor by which
//! the busiest line is overloaded, and then the number of links and their traffic.

use good_lp::{Constraint, Expression, ProblemVariables, SolverModel, Variable, variable};
use microlp::SolveOptions;
use olympus_ir::plan::cluster::MOST_LINK_ENDS;
use olympus_ir::{Resource, Resources};

/// Bounds the branch-and-bound nodes times the variables, so that no clock decides the plan.
const WORK: u64 = 1_000_000;
/// What a link and a line's worth of traffic cost, beside an overload of 1.
pub const LINK_PRICE: f64 = 1e-3;
/// With more binaries, `runs` goes first. With twice as many, a relaxation alone takes too long.
const MOST_BINARIES: usize = 48;

#[derive(Clone, Debug)]
pub struct Problem {
    /// Of each node.
    pub budget: Resources,
    /// What a node has of each of the groups `pipelines` is one unit, and so must fit one SLR.
    pub slr_budget: Resources,
    pub pipelines: Vec<usize>,
    /// All links take turns on one line, as they do through the host.
    pub has_one_line: bool,
    /// For each node, whether it is in the enclave.
    pub enclave: Vec<bool>,
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
    /// What each group takes on every node that has one of its vertices.
    pub groups: Vec<Resources>,
    /// Of one end of a link, and what protection adds to that.
    pub end_cost: Resources,
    pub cipher_cost: Resources,
}

#[derive(Clone, Debug)]
pub struct Vertex {
    pub cost: Resources,
    pub group: usize,
    pub pin: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub ends: [usize; 2],
    /// The shares of a line that it takes at full speed, forward and back.
    pub load: [f64; 2],
    pub is_protected: bool,
    /// It may be cut only where the enclave protects it.
    pub needs_enclave: bool,
}

#[derive(Clone, Debug)]
pub struct Partition {
    /// Of each vertex.
    pub nodes: Vec<usize>,
    /// The load of the busiest line, or 1 if that is more.
    pub overload: f64,
}

struct Program<'a> {
    problem: &'a Problem,
    variables: ProblemVariables,
    rows: Vec<Constraint>,
    /// By vertex and node.
    on: Vec<Vec<Variable>>,
    price: Expression,
    /// Of all links together.
    load: Expression,
}

/// Uses every node, as far as there are vertices. `None` if no partition was found.
pub fn solve(problem: &Problem) -> Option<Partition> {
    match (problem.vertices.len() * problem.enclave.len()).div_ceil(MOST_BINARIES) {
        ..=1 => exactly(problem),
        2 => super::runs::solve(problem).or_else(|| exactly(problem)),
        _ => super::runs::solve(problem),
    }
}

fn exactly(problem: &Problem) -> Option<Partition> {
    let (mut variables, nodes) = (ProblemVariables::new(), problem.enclave.len());
    let on = problem.vertices.iter().map(|_| variables.add_vector(variable().binary(), nodes));
    let on = on.collect();
    let overload = variables.add(variable().min(1));
    let (price, load) = (overload.into(), 0.into());
    let mut program = Program { problem, variables, rows: Vec::new(), on, price, load };
    program.place_once();
    (0..nodes).for_each(|node| program.fit(node, overload));

    let Program { variables, mut rows, price, load, .. } = program;
    rows.extend(problem.has_one_line.then(|| load.leq(overload)));
    let mut options = SolveOptions::default();
    options.node_limit = Some(WORK / variables.len() as u64);
    let model = variables.minimise(price).using(good_lp::microlp).with_all(rows);
    let solution = model.as_inner().solve_with(options).ok()?.into_solution().ok()?;
    let values: Vec<f64> = solution.iter().map(|(_, value)| value).collect();
    let (binaries, rest) = values.split_at(problem.vertices.len() * nodes);
    let nodes = binaries.chunks(nodes).map(|each| each.iter().position(|&value| value > 0.5));
    Some(Partition { nodes: nodes.collect::<Option<_>>()?, overload: rest[0] })
}

impl Program<'_> {
    fn place_once(&mut self) {
        let Problem { vertices, enclave, .. } = self.problem;
        let are_alike = !enclave.contains(&true) && vertices.iter().all(|v| v.pin.is_none());
        for (place, (vertex, on)) in vertices.iter().zip(&self.on).enumerate() {
            self.rows.push(on.iter().sum::<Expression>().eq(1));
            self.rows.extend(vertex.pin.map(|node| Expression::from(on[node]).eq(1)));
            // Nodes that are alike are numbered by their first vertices, which saves the search.
            for node in (1..on.len()).filter(|_| are_alike) {
                let before: Expression = self.on[..place].iter().map(|on| on[node - 1]).sum();
                self.rows.push(before.geq(on[node]));
            }
        }
        for node in 0..enclave.len() {
            let count: Expression = self.on.iter().map(|on| on[node]).sum();
            self.rows.push(if vertices.len() >= enclave.len() {
                count.geq(1)
            } else {
                count.leq(1)
            });
        }
    }

    /// A variable that is at least 0 and at least each of `bounds`.
    fn at_least(&mut self, bounds: impl IntoIterator<Item = Expression>) -> Variable {
        let result = self.variables.add(variable().min(0));
        self.rows.extend(bounds.into_iter().map(|bound| bound.leq(result)));
        result
    }

    fn fit(&mut self, node: usize, overload: Variable) {
        let problem = self.problem;
        let here: Vec<Variable> = self.on.iter().map(|on| on[node]).collect();
        // By group.
        let mut parts: Vec<Vec<(Variable, Resources)>> = vec![Vec::new(); problem.groups.len()];
        for (on, vertex) in here.iter().zip(&problem.vertices) {
            parts[vertex.group].push((*on, vertex.cost));
        }
        for (group, cost) in problem.groups.iter().enumerate() {
            let members = here.iter().zip(&problem.vertices).filter(|(_, v)| v.group == group);
            parts[group].push((self.at_least(members.map(|(on, _)| (*on).into())), *cost));
        }
        // What the node sends and receives, and its link ends.
        let (mut lines, mut ends) = ([(); 2].map(|()| Expression::from(0)), Expression::from(0));
        for (edge, side) in problem.edges.iter().flat_map(|edge| [(edge, 0), (edge, 1)]) {
            let (near, far) = (here[edge.ends[side]], &self.on[edge.ends[1 - side]]);
            let covers = |other: &usize| problem.enclave[node] || problem.enclave[*other];
            let covered = (0..far.len()).filter(|&other| other != node).filter(covers);
            let (covered, far): (Expression, _) =
                (covered.map(|other| far[other]).sum(), far[node]);
            let end = self.at_least([near - far]);
            let sealed =
                if edge.is_protected { end } else { self.at_least([covered.clone() + near - 1]) };
            self.rows.extend(edge.needs_enclave.then(|| (covered + far).geq(near)));
            let group = problem.vertices[edge.ends[0]].group;
            parts[group].extend([(end, problem.end_cost), (sealed, problem.cipher_cost)]);
            lines[side].add_mul(edge.load[0], end);
            lines[1 - side].add_mul(edge.load[1], end);
            self.load.add_mul(edge.load[side], end);
            ends += end;
            self.price.add_mul(LINK_PRICE * (1.0 + edge.load[0]), end);
        }
        self.rows.extend(lines.map(|load| load.leq(overload)));
        self.rows.push(ends.leq(MOST_LINK_ENDS as f64));
        self.confine(&parts.concat(), &problem.budget);
        for &group in problem.pipelines.iter().filter(|_| problem.slr_budget != problem.budget) {
            self.confine(&parts[group], &problem.slr_budget);
        }
    }

    fn confine(&mut self, parts: &[(Variable, Resources)], budget: &Resources) {
        for resource in Resource::ALL {
            let (budget, scale) = (budget[resource] as f64, budget[resource].max(1) as f64);
            let shares = parts.iter().map(|(part, cost)| *part * (cost[resource] as f64 / scale));
            self.rows.push(shares.sum::<Expression>().leq(budget / scale));
        }
    }
}
