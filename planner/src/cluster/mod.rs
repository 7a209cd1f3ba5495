//! Plans a system for several nodes: those of cloudFPGA, or cards in one host.
//!
//! [`pose`] puts each kernel on a node. The connections that this cuts become links, and must pass
//! the check of secrecy. Each node's share is then a system of its own for the usual planner, and
//! [`join`] gives the host its view of them all.

mod count;
mod join;
mod partition;
mod pose;
mod runs;
mod split;

use olympus_ir::board::Board;
use olympus_ir::plan::SizedKernel;
use olympus_ir::plan::cluster::{Link, LinkEnd, Medium, Segment};
use olympus_ir::system::{ClusterRequest, Connection, Graph, Protection, System, secrecy};
use olympus_ir::{Diagnostic, Diagnostics};

pub use self::count::{check_targets, fewest, without_targets};
pub use self::join::join;
use self::split::Part;
use super::setting::Setting;
use super::sizing;

/// Each link beside the place of its connection in its pipeline.
type Cuts = Vec<(Link, usize)>;

/// The first unit of each part of each kernel.
type Segments = Vec<Vec<Segment>>;

/// A system that is divided among its nodes.
pub struct Division {
    /// As the host sees it.
    whole: System<SizedKernel>,
    /// One for each node.
    pub shares: Vec<Share>,
    links: Vec<Link>,
    segments: Segments,
}

pub struct Share {
    pub system: System<SizedKernel>,
    /// With the node's ends of links among the board's costs.
    pub setting: Setting,
}

pub fn divide(
    system: &System,
    request: &ClusterRequest,
    setting: &Setting,
) -> Result<Division, Diagnostics> {
    let board = &setting.board;
    check_supported(request, board)?;
    let medium = Medium::of(board, setting.clock_mhz);
    let (whole, places) = pose::place(system, request, setting)?;
    let parts = whole.kernels.iter().zip(places).map(|(kernel, nodes)| match kernel {
        SizedKernel::Core(_) => vec![Part { node: nodes[0], members: Vec::new() }],
        SizedKernel::Pipeline(pipeline) => split::parts(&pipeline.graph, &nodes, medium),
    });
    let mut parts: Vec<Vec<Part>> = parts.collect();
    use_spare_nodes(&whole, request, &mut parts)?;
    let cuts = cut(&whole, request, &parts, medium)?;
    let (kernels, segments) = deal(&whole, request.nodes, &parts, &cuts, setting)?;
    let links: Vec<Link> = cuts.into_iter().map(|(link, _)| link).collect();
    let shares = kernels.into_iter().enumerate().map(|(node, kernels)| {
        let is_own =
            |link: &&Link| !medium.is_host() && link.ends.iter().any(|end| end.node == node);
        let mut setting = setting.clone();
        let end = olympus_platforms::of(board).link_end_cost();
        let cost = |link: &Link| {
            end + olympus_ip_library::figures::vault::CIPHER * link.is_protected().into()
        };
        setting.board.fixed_cost += links.iter().filter(is_own).map(cost).sum();
        Share { system: System { cluster: None, ..whole.with_kernels(kernels) }, setting }
    });
    Ok(Division { shares: shares.collect(), whole, links, segments })
}

fn check_supported(request: &ClusterRequest, board: &Board) -> Result<(), Diagnostic> {
    if !board.shell.is_own_host {
        return Ok(());
    }
    let message = format!("`{}` is its own host, so it cannot be in a cluster", board.name);
    Err(Diagnostic::error("unsupported-cluster", message).at(&request.span, "").help(
        "move `cluster` under `boards: {BOARD: ...}`, so that other boards take the system whole",
    ))
}

fn link_of(
    pipeline: &Graph,
    connection: &Connection,
    kernel: usize,
    protection: Protection,
    medium: Medium,
    ends: [LinkEnd; 2],
) -> Link {
    let (name, width) = (pipeline.connection_name(connection), connection.element.width);
    Link {
        name,
        kernel,
        width,
        marked: pipeline.marked,
        elements: connection.most,
        protection,
        medium,
        ends,
    }
}

fn cut(
    system: &System<SizedKernel>,
    request: &ClusterRequest,
    parts: &[Vec<Part>],
    medium: Medium,
) -> Result<Cuts, Diagnostics> {
    let (mut cuts, mut endpoints) = (Cuts::new(), vec![0; request.nodes]);
    for (kernel, pipeline) in system.kernels.iter().enumerate() {
        let SizedKernel::Pipeline(pipeline) = pipeline else { continue };
        let pipeline = &pipeline.graph;
        for (place, connection) in pipeline.connections.iter().enumerate() {
            let owners = [&connection.from, &connection.to].map(|end| {
                let member = end.node()?;
                parts[kernel].iter().position(|part| part.members.contains(&member))
            });
            let [Some(from), Some(to)] = owners else { continue };
            if from != to {
                let nodes = [from, to].map(|part| parts[kernel][part].node);
                let ends = nodes.map(|node| {
                    endpoints[node] += 1;
                    LinkEnd { node, endpoint: endpoints[node] }
                });
                let protection = request.protection(connection, nodes);
                cuts.push((link_of(pipeline, connection, kernel, protection, medium, ends), place));
            }
        }
        secrecy::check(pipeline, |place| {
            Some(cuts[number_of(&cuts, kernel, place)?].0.protection)
        })?;
    }
    Ok(cuts)
}

fn number_of(cuts: &Cuts, kernel: usize, connection: usize) -> Option<usize> {
    cuts.iter().position(|(link, place)| (link.kernel, *place) == (kernel, connection))
}

/// A node that is left over takes more units of a kernel that can have them.
fn use_spare_nodes(
    system: &System<SizedKernel>,
    request: &ClusterRequest,
    parts: &mut [Vec<Part>],
) -> Result<(), Diagnostic> {
    let is_free = |&at: &usize| {
        let kernel = &system.kernels[at];
        let is_pinned = kernel.pins.units.is_some() || request.places.contains_key(&kernel.name);
        matches!(kernel, SizedKernel::Core(_)) && !kernel.stateful && !is_pinned
    };
    let free: Vec<usize> = (0..parts.len()).filter(is_free).collect();
    for node in 0..request.nodes {
        if parts.iter().flatten().any(|part| part.node == node) {
            continue;
        }
        if free.is_empty() {
            let error = Diagnostic::error("idle-node", format!("node {node} would have no kernel"));
            return Err(error.at(&request.span, "").help("lower `nodes`"));
        }
        parts[free[node % free.len()]].push(Part { node, members: Vec::new() });
    }
    Ok(())
}

/// The kernels of each node, and where among those each part of each kernel is.
fn deal(
    system: &System<SizedKernel>,
    nodes: usize,
    parts: &[Vec<Part>],
    cuts: &Cuts,
    setting: &Setting,
) -> Result<(Vec<Vec<SizedKernel>>, Segments), Diagnostic> {
    let medium = Medium::of(&setting.board, setting.clock_mhz);
    let (mut kernels, mut shares) = (vec![Vec::new(); nodes], vec![Vec::new(); parts.len()]);
    for (index, kernel) in system.kernels.iter().enumerate() {
        let link = |place| {
            let number = number_of(cuts, index, place).expect("a connection that is cut is a link");
            (number, cuts[number].0.protection)
        };
        for Part { node, members } in &parts[index] {
            let own = &mut kernels[*node];
            shares[index].push(Segment { node: *node, kernel: own.len(), unit: 0 });
            own.push(match kernel {
                SizedKernel::Pipeline(whole) => {
                    let name = part_name(&kernel.name, system, own);
                    let part =
                        split::named(name, split::members(&whole.graph, members, medium, link));
                    let designs = members.iter().map(|&member| whole.designs[member].clone());
                    SizedKernel::Pipeline(
                        sizing::fixed(part, designs.collect(), &setting.board)?.into(),
                    )
                }
                SizedKernel::Core(_) => kernel.clone(),
            });
        }
    }
    Ok((kernels, shares))
}

/// The pipeline's own name, with a number for a further stage `beside` its first.
fn part_name(whole: &str, system: &System<SizedKernel>, beside: &[SizedKernel]) -> String {
    let has = |kernels: &[SizedKernel], name: &str| {
        kernels.iter().any(|kernel| kernel.name.eq_ignore_ascii_case(name))
    };
    let numbered = (2..).map(|number| format!("{whole}{number}"));
    let mut names =
        [whole.to_owned()].into_iter().chain(numbered.filter(|name| !has(&system.kernels, name)));
    names.find(|name| !has(beside, name)).expect("the numbers do not end")
}
