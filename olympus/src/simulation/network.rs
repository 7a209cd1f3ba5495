//! The options of `olympus sim` for boards on a network.

use std::path::PathBuf;

use clap::Args;
use olympus_ir::Diagnostic;
use olympus_ir::plan::Plan;
use olympus_ir::plan::cluster::Link;
use olympus_sim::system::{self, LinkResult};
use serde_json::{Value, json};

use super::options::parse_stall;

/// Faults of the network, and a record of its traffic.
#[derive(Clone, Debug, Default, Args)]
pub struct NetworkOptions {
    /// On cloudFPGA: the probability that a datagram is lost, that it is repeated, and that it is late
    #[arg(long, value_name = "P", value_parser = parse_stall, allow_negative_numbers = true)]
    pub loss: Option<f64>,
    /// The probability that a frame of a protected link is altered, cut short or replayed
    #[arg(long, value_name = "P", value_parser = parse_stall, allow_negative_numbers = true)]
    pub tamper: Option<f64>,
    /// On cloudFPGA: a node that dies, at once or in this cycle
    #[arg(long, value_name = "N[@CYCLE]", value_parser = parse_death)]
    pub dead_node: Option<(usize, u64)>,
    /// On cloudFPGA: write every datagram to a pcap file
    #[arg(long, value_name = "FILE")]
    pub capture: Option<PathBuf>,
}

fn parse_death(text: &str) -> Result<(usize, u64), &'static str> {
    let (node, cycle) = text.split_once('@').unwrap_or((text, "0"));
    node.parse()
        .ok()
        .zip(cycle.parse().ok())
        .ok_or("give a node, as in 1, or with a cycle, as in 1@50000")
}

impl NetworkOptions {
    pub(super) fn options(&self) -> system::NetworkOptions<'_> {
        system::NetworkOptions {
            loss: self.loss.unwrap_or(0.0),
            tamper: self.tamper.unwrap_or(0.0),
            death: self.dead_node,
            capture: self.capture.as_deref(),
        }
    }

    /// Refuses an option that would do nothing.
    pub(super) fn check(&self, plan: &Plan) -> Result<(), Diagnostic> {
        let nodes = if plan.board.shell.is_networked { plan.fpgas().len() } else { 0 };
        let needs = [
            ("--loss", self.loss.is_some() && nodes == 0, "a network"),
            ("--capture", self.capture.is_some() && nodes == 0, "a network"),
            ("--tamper", self.tamper.is_some() && nodes == 0, "a network"),
            ("--dead-node", self.dead_node.is_some() && nodes == 0, "a network"),
            (
                "--tamper",
                self.tamper.is_some() && !plan.links().iter().any(Link::is_protected),
                "a protected link",
            ),
            ("--dead-node", self.dead_node.is_some_and(|(node, _)| node >= nodes), "that node"),
        ];
        let Some((option, _, what)) = needs.into_iter().find(|(_, lacks, _)| *lacks) else {
            return Ok(());
        };
        let (system, board) = (&plan.system.name, &plan.board.name);
        let message = format!("`{option}` needs {what}, and `{system}` on `{board}` has none");
        Err(Diagnostic::error("no-network", message).help("leave it out"))
    }
}

/// A row of the report.
pub fn link_row(link: &LinkResult) -> Vec<String> {
    let LinkResult { name, frames, timeouts, repeated, rejected, .. } = link;
    let counts = format!(
        "{frames} frames, {timeouts} timeouts, {repeated} repeats dropped, {rejected} rejected"
    );
    vec!["link".into(), format!("{name}: {counts}")]
}

pub fn link_json(link: &LinkResult) -> Value {
    let LinkResult { name, frames, timeouts, repeated, rejected, altered, replayed } = link;
    json!({
        "name": name, "frames": frames, "timeouts": timeouts, "repeated": repeated,
        "rejected": rejected, "altered_by_tamper": altered, "replayed_by_tamper": replayed,
    })
}
