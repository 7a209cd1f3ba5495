//! The endpoints of a Role, each on a UDP port of its own.

use olympus_netlist::{Expr, Instance, Module};

use super::Pins;

/// The pins of an endpoint that all share, and those that each has to itself.
const SHARED: [(&str, u32); 4] =
    [("in_data", 64), ("in_last", 1), ("in_peer", 24), ("in_bytes", 16)];
const OWN: [(&str, u32); 8] = [
    ("in_valid", 1),
    ("in_ready", 1),
    ("out_valid", 1),
    ("out_ready", 1),
    ("out_data", 64),
    ("out_last", 1),
    ("out_peer", 24),
    ("out_bytes", 11),
];

/// The shell's streams: a prefix at the switch, one at the Role, and the signals that are used.
const STREAMS: [(&str, &str, &[&str]); 4] = [
    ("rx_meta_", "siNRC_Role_Udp_Meta_", &["TVALID", "TREADY", "TDATA"]),
    ("rx_", "siNRC_Udp_Data_", &["tvalid", "tready", "tdata", "tlast"]),
    ("tx_meta_", "soROLE_Nrc_Udp_Meta_", &["TVALID", "TREADY", "TDATA"]),
    ("tx_", "soNRC_Udp_Data_", &["tvalid", "tready", "tdata", "tkeep", "tlast"]),
];

pub struct Switch {
    shared: [Expr; SHARED.len()],
    endpoints: Vec<[Expr; OWN.len()]>,
}

impl Switch {
    pub fn wires(module: &mut Module) -> Self {
        let shared = SHARED.map(|(pin, width)| module.wire(format!("udp_{pin}"), width));
        Self { shared, endpoints: Vec::new() }
    }

    /// The wire that carries the words of every datagram that arrives.
    pub fn received_data(&self) -> &Expr {
        &self.shared[0]
    }

    /// Gives `endpoint` the next UDP port.
    pub fn attach(&mut self, module: &mut Module, endpoint: Instance) -> Instance {
        let name = endpoint.name.trim_start_matches("u_");
        let own = OWN.map(|(pin, width)| module.wire(format!("{name}_{pin}"), width));
        let nets = SHARED.iter().zip(&self.shared).chain(OWN.iter().zip(&own));
        let endpoint = nets.fold(endpoint, |endpoint, ((pin, _), net)| endpoint.connect(*pin, net));
        self.endpoints.push(own);
        endpoint
    }

    pub fn instantiate(self, module: &mut Module, [clock, reset]: [&Expr; 2], pins: &mut Pins) {
        let mut switch = Instance::new("olympus_udp_switch", "u_switch")
            .parameter("ENDPOINTS", self.endpoints.len() as u64)
            .connect("clk", clock)
            .connect("rst", reset)
            .connect("listening", &pins.take("poROL_Nrc_Udp_Rx_ports"));
        for (inner, outer, signals) in STREAMS {
            for signal in signals {
                let pin = format!("{inner}{}", signal.to_lowercase());
                switch = switch.connect(pin, &pins.take(&format!("{outer}{signal}")));
            }
        }
        for ((pin, _), net) in SHARED.iter().zip(&self.shared) {
            switch = switch.connect(*pin, net);
        }
        for (at, (pin, _)) in OWN.iter().enumerate() {
            let each = self.endpoints.iter().map(|own| own[at].clone());
            switch = switch.connect(*pin, &Expr::concat(each));
        }
        module.instantiate(switch);
    }
}
