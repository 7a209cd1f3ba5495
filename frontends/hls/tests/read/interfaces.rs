//! Each protocol is recognised as a whole, and nothing of it is left over as a scalar.

use std::sync::Arc;

use olympus_hls::interface::{Protocol, group};
use olympus_ir::{Diagnostic, Source, Span};
use olympus_verilog::{Design, Includes, Top};

/// Cores here include nothing.
struct NoHeaders;

impl Includes for NoHeaders {
    fn open(&mut self, name: &str, _: &Span) -> Result<Arc<Source>, Diagnostic> {
        Ok(Source::new(name, ""))
    }
}

fn read(verilog: &str) -> Top {
    let source = Source::new("top.v", verilog);
    Design::new(std::slice::from_ref(&source), &mut NoHeaders)
        .unwrap()
        .top("top", &source.span(0..0))
        .unwrap()
}

/// The protocol, name and number of signals of each interface, in the order of the names.
#[track_caller]
fn check(inputs: &str, outputs: &str, expected: &[(Protocol, &str, usize)]) {
    let list = |names: &str| names.split_whitespace().collect::<Vec<_>>().join(", ");
    let top =
        read(&format!("module top (input {}, output {}); endmodule", list(inputs), list(outputs)));
    let mut found: Vec<_> = (group(&top.ports).iter())
        .map(|interface| (interface.protocol, interface.name, interface.signals.len()))
        .collect();
    found.sort_by_key(|&(_, name, _)| name);
    assert_eq!(found, expected);
}

#[test]
fn names_that_look_like_suffixes() {
    use Protocol::{Fifo, Memory, ScalarInput};
    check(
        "d_i_0_q0 x_ce0_q1 d_o_0_full_n lone_q0 lone_dout",
        "d_i_0_address0 d_i_0_ce0 x_ce0_address1 x_ce0_ce1 d_o_0_din d_o_0_write",
        &[
            (Memory, "d_i_0", 3),
            (Fifo, "d_o_0", 3),
            (ScalarInput, "lone_dout", 1),
            (ScalarInput, "lone_q0", 1),
            (Memory, "x_ce0", 3),
        ],
    );
}

#[test]
fn buses_and_streams() {
    use Protocol::{AxiMaster, AxiSlave, AxiStream, Bram, Fifo};
    check(
        "M_AXI_STREAM_TDATA M_AXI_STREAM_TVALID b_Dout_A f_dout f_empty_n m_axi_g_arready \
         s_axi_c_ARVALID s_axi_c_AWVALID s_axi_c_WDATA",
        "M_AXI_STREAM_TREADY b_Addr_A b_EN_A b_WEN_A f_read m_axi_g_arvalid interrupt",
        &[
            (AxiStream, "M_AXI_STREAM", 3),
            (Bram, "b", 4),
            (Fifo, "f", 3),
            (AxiMaster, "m_axi_g", 2),
            (AxiSlave, "s_axi_c", 4),
        ],
    );
}

#[test]
fn scalars_and_their_handshakes() {
    use Protocol::{Handshake, Return, ScalarOutput};
    check(
        "a a_ap_vld b io_i io_i_ap_vld io_o_ap_ack",
        "b_ap_ack io_i_ap_ack io_o io_o_ap_vld plain ap_return",
        &[
            (Handshake, "a", 2),
            (Return, "ap_return", 1),
            (Handshake, "b", 2),
            (Handshake, "io_i", 3),
            (Handshake, "io_o", 3),
            (ScalarOutput, "plain", 1),
        ],
    );
}

#[test]
fn bambu() {
    check(
        "clock reset start_port M_Rdata_ram M_DataRdy",
        "done_port Mout_oe_ram Mout_we_ram Mout_addr_ram",
        &[(Protocol::BambuBus, "Mout_oe_ram", 5), (Protocol::BambuControl, "start_port", 4)],
    );
}
