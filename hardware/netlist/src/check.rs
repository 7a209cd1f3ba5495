//! An instance against the ports of what it instantiates.

use super::expr::{Expr, Node};
use super::{Direction, Instance, Module, Port};

impl Module {
    /// What is wrong with `instance`, one of this module's, if its own module has `ports`.
    pub fn faults_of(&self, instance: &Instance, ports: &[Port]) -> Vec<String> {
        let mut faults = Vec::new();
        for Port { name, direction, width, .. } in ports {
            let mut nets = instance.connections.iter().filter(|(port, _)| port == name);
            faults.push(match (nets.next(), nets.next()) {
                (None, _) => format!("`{name}` is not connected"),
                (_, Some(_)) => format!("`{name}` is connected twice"),
                (Some((_, net)), _) if net.width() != *width => {
                    format!("`{name}` has {width} bits, and `{net}` has {}", net.width())
                }
                (Some((_, net)), _) if *direction == Direction::Output && !self.can_drive(net) => {
                    format!("the output `{name}` cannot drive `{net}`")
                }
                _ => continue,
            });
        }
        let unknown = instance
            .connections
            .iter()
            .filter(|(name, _)| ports.iter().all(|port| port.name != *name));
        faults.extend(unknown.map(|(name, _)| format!("there is no port `{name}`")));
        faults
    }

    fn can_drive(&self, net: &Expr) -> bool {
        let is_input = |name| {
            self.ports.iter().any(|port| port.direction == Direction::Input && port.name == name)
        };
        match &net.node {
            Node::Concat(parts) => parts.iter().all(|part| self.can_drive(part)),
            _ => net.bits_of_net().is_some_and(|(name, _)| !is_input(name)),
        }
    }
}
