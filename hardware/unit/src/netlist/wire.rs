//! The three nets of a connection between kernels.

use olympus_netlist::{Direction, Expr, Instance, Module};

/// In a marked pipeline the top bit of `data` is the mark, and under a mark bit 0 ends the stream.
#[derive(Clone)]
pub struct Wire {
    pub valid: Expr,
    pub ready: Expr,
    pub data: Expr,
}

impl Wire {
    pub fn declare(module: &mut Module, name: &str, width: u32) -> Self {
        Self::declare_lanes(module, name, width, 1)
    }

    /// That many side by side.
    pub fn declare_lanes(module: &mut Module, name: &str, width: u32, lanes: u32) -> Self {
        let mut net = |part, width| module.wire(format!("{name}_{part}"), width * lanes);
        Self { valid: net("valid", 1), ready: net("ready", 1), data: net("data", width) }
    }

    /// The reverse of [`Self::bundle`].
    pub fn lanes(&self) -> Vec<Self> {
        let width = self.data.width() / self.valid.width();
        let lane = |at| Self {
            valid: self.valid.bit(at),
            ready: self.ready.bit(at),
            data: self.data.slice(at * width, width),
        };
        (0..self.valid.width()).map(lane).collect()
    }

    /// The data for `element`, or else for a mark.
    pub fn marked(element: &Expr, mark: Expr, ends_stream: Expr) -> Expr {
        let above = (element.width() > 1).then(|| element.slice(1, element.width() - 1));
        Expr::concat(
            [mark.clone().select(ends_stream, element.bit(0))]
                .into_iter()
                .chain(above)
                .chain([mark]),
        )
    }

    /// Ports whose data goes in `direction`.
    pub fn ports(module: &mut Module, name: &str, width: u32, direction: Direction) -> Self {
        let mut port =
            |direction, part, width| module.port(direction, format!("{name}_{part}"), width);
        Self {
            valid: port(direction, "valid", 1),
            ready: port(direction.reversed(), "ready", 1),
            data: port(direction, "data", width),
        }
    }

    /// Several side by side.
    pub fn bundle(wires: &[Self]) -> Self {
        let all = |part: fn(&Self) -> &Expr| Expr::concat(wires.iter().map(part).cloned());
        Self {
            valid: all(|wire| &wire.valid),
            ready: all(|wire| &wire.ready),
            data: all(|wire| &wire.data),
        }
    }

    /// Connects the ports `<name>_valid`, `<name>_ready` and `<name>_data`.
    pub fn connect(&self, instance: Instance, name: &str) -> Instance {
        let parts = [("valid", &self.valid), ("ready", &self.ready), ("data", &self.data)];
        parts
            .into_iter()
            .fold(instance, |instance, (part, net)| instance.connect(format!("{name}_{part}"), net))
    }

    /// Drives `next` from this.
    pub fn join(&self, module: &mut Module, next: &Self) {
        module.assign(&next.valid, self.valid.clone());
        module.assign(&self.ready, next.ready.clone());
        module.assign(&next.data, self.data.clone());
    }

    pub fn mark(&self) -> Expr {
        self.data.bit(self.data.width() - 1)
    }

    /// The data below the mark.
    pub fn element(&self) -> Expr {
        self.data.slice(0, self.data.width() - 1)
    }
}
