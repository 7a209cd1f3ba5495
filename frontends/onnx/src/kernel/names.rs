//! The names of a kernel's arrays.

use std::collections::HashSet;

use super::cut::LINK_PORTS;
use crate::graph::Graph;

/// It leaves room for a number, and for what the hardware appends.
const MOST_BYTES: usize = 48;

/// Those of the inputs and then the outputs, changed only as far as an identifier needs.
pub fn of_ports(graph: &Graph) -> Vec<String> {
    let inputs = graph.inputs.iter().map(|port| ("input", port));
    let ports = inputs.chain(graph.outputs.iter().map(|port| ("output", port)));
    let mut taken: HashSet<String> = LINK_PORTS.map(String::from).into();
    let named = ports.map(|(side, port)| {
        let is_kept = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let words: Vec<&str> =
            port.name.split(|it| !is_kept(it)).filter(|it| !it.is_empty()).collect();
        let mut name = words.join("_");
        if name.is_empty()
            || name.starts_with(|it: char| it.is_ascii_digit())
            || name.starts_with("olympus_")
        {
            name = format!("{side}_{name}");
        }
        name.truncate(MOST_BYTES);
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let mut names = [name.clone()].into_iter().chain(numbered);
        names.find(|name| taken.insert(name.to_lowercase())).expect("the numbers do not end")
    });
    named.collect()
}
