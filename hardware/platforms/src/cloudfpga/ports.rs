//! The ports of a Role.

use olympus_netlist::Direction::{self, Input, Output};
use olympus_netlist::Port;

/// The module that the shell instantiates.
pub const ROLE: &str = "Role_Themisto";
/// The clock of every port of the shell, and so of the whole Role.
pub const CLOCK_MHZ: f64 = 156.25;
pub const MEMORY_ADDRESS_BITS: u32 = 33;

/// A group of the Role's ports.
#[derive(Clone, Debug)]
pub struct PortGroup {
    pub heading: &'static str,
    pub ports: Vec<Port>,
}

/// Every port of the Role, in the shell's order and spelling.
pub fn role_ports() -> Vec<PortGroup> {
    let group = |heading, ports: &[Vec<Port>]| PortGroup { heading, ports: ports.concat() };
    let inputs = |prefix, names: &[&str]| -> Vec<Port> {
        names.iter().flat_map(|name| port(&format!("{prefix}{name}"), Input, 1)).collect()
    };
    let command = |name: &str, direction, bits| {
        channel(name, direction, &[("tdata", bits)], ["tvalid", "tready"])
    };
    vec![
        group(
            "Clock, resets and enable",
            &[inputs("pi", &["SHL_156_25Clk", "SHL_156_25Rst", "MMIO_Ly7_Rst", "MMIO_Ly7_En"])],
        ),
        group("UDP", &network("Udp")),
        group("TCP, which is not used", &network("Tcp")),
        group(
            "The DataMover port of the memory, which is not used",
            &[
                command("soMEM_Mp0_RdCmd_", Output, 80),
                command("siMEM_Mp0_RdSts_", Input, 8),
                data_stream("siMEM_Mp0_Read_", Input, 512),
                command("soMEM_Mp0_WrCmd_", Output, 80),
                command("siMEM_Mp0_WrSts_", Input, 8),
                data_stream("soMEM_Mp0_Write_", Output, 512),
            ],
        ),
        group("The AXI4 port of the memory", &memory()),
        group(
            "Version, cluster and debugging",
            &[
                port("poSHL_Mmio_RdReg", Output, 16),
                port("piTOP_250_00Clk", Input, 1),
                port("piFMC_ROLE_rank", Input, 32),
                port("piFMC_ROLE_size", Input, 32),
                inputs("dpBSCAN_", &["drck", "shift", "tdi", "update", "sel"]),
                port("dpBSCAN_tdo", Output, 1),
                inputs("dpBSCAN_", &["tms", "tck", "runtest", "reset", "capture", "bscanid_en"]),
                port("poVoid", Output, 1),
            ],
        ),
    ]
}

fn port(name: &str, direction: Direction, width: u32) -> Vec<Port> {
    vec![Port { name: name.into(), direction, width, heading: None }]
}

fn channel(
    prefix: &str,
    forward: Direction,
    payload: &[(&str, u32)],
    [valid, ready]: [&str; 2],
) -> Vec<Port> {
    let payload = payload.iter().map(|&(field, width)| (field, forward, width));
    let fields = payload.chain([(valid, forward, 1), (ready, forward.reversed(), 1)]);
    fields.flat_map(|(field, way, width)| port(&format!("{prefix}{field}"), way, width)).collect()
}

fn data_stream(prefix: &str, forward: Direction, bits: u32) -> Vec<Port> {
    let payload = [("tdata", bits), ("tkeep", bits / 8), ("tlast", 1)];
    channel(prefix, forward, &payload, ["tvalid", "tready"])
}

fn network(protocol: &str) -> [Vec<Port>; 5] {
    let meta = |prefix: String, forward| {
        channel(
            &prefix,
            forward,
            &[("TDATA", 64), ("TKEEP", 8), ("TLAST", 1)],
            ["TVALID", "TREADY"],
        )
    };
    [
        data_stream(&format!("siNRC_{protocol}_Data_"), Input, 64),
        data_stream(&format!("soNRC_{protocol}_Data_"), Output, 64),
        port(&format!("poROL_Nrc_{protocol}_Rx_ports"), Output, 32),
        meta(format!("soROLE_Nrc_{protocol}_Meta_"), Output),
        meta(format!("siNRC_Role_{protocol}_Meta_"), Input),
    ]
}

fn memory() -> [Vec<Port>; 5] {
    let burst = [("ID", 8), ("ADDR", MEMORY_ADDRESS_BITS), ("LEN", 8), ("SIZE", 3), ("BURST", 2)];
    [
        ("AW", Output, &burst[..]),
        ("W", Output, &[("DATA", 512), ("STRB", 64), ("LAST", 1)]),
        ("B", Input, &[("ID", 8), ("RESP", 2)]),
        ("AR", Output, &burst),
        ("R", Input, &[("ID", 8), ("DATA", 512), ("RESP", 2), ("LAST", 1)]),
    ]
    .map(|(name, way, payload)| {
        channel(&format!("moMEM_Mp1_{name}"), way, payload, ["VALID", "READY"])
    })
}
