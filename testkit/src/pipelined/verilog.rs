//! The Verilog of a pipelined core: its ports, around the pipeline in `core.v`.

use super::{Fault, Pipelined, Port};

/// Declarations of ports, and the logic that ties them to the pipeline.
type Part = (String, String);

impl Pipelined {
    pub(super) fn verilog(&self) -> String {
        let Self { interval, latency, words, fields, fault, .. } = *self;
        let has = |wanted| u8::from(fault == Some(wanted));
        let (ports, logic): (String, String) =
            [self.input(), self.output(), self.extras()].into_iter().unzip();
        format!(
            "module net (input ap_clk, ap_rst, ap_start, output ap_ready, ap_done{ports});\n  \
             localparam INTERVAL = {interval}, LATENCY = {latency}, WORDS = {words}, FIELDS = {fields};\n  \
             localparam EARLY_OUTPUT = {}, SKIPS_INPUT = {}, SKIPS_OUTPUT = {};\n{}{logic}endmodule\n",
            has(Fault::EarlyOutput),
            has(Fault::SkipsInput),
            has(Fault::SkipsOutput),
            include_str!("core.v")
        )
    }

    /// The ranges of a word and of an address.
    fn ranges(&self) -> [String; 2] {
        [16 * self.fields, self.words.max(2).next_power_of_two().ilog2().into()]
            .map(|bits| format!("[{}:0]", bits - 1))
    }

    /// `text` for each field, whose number stands for `#`.
    fn each_field(&self, text: &str) -> String {
        (0..self.fields).map(|field| text.replace('#', &field.to_string())).collect()
    }

    fn input(&self) -> Part {
        let ([word, address], is_late) = (self.ranges(), self.fault == Some(Fault::LateInput));
        let (ports, logic) = match self.ports[0] {
            Port::Wide => (
                format!(", input {word} x, input x_ap_vld"),
                "  assign direct = x, has_input = x_ap_vld;\n".to_owned(),
            ),
            Port::Values => (
                self.each_field(", input [15:0] x_#, input x_#_ap_vld"),
                self.each_field("  assign direct[16*# +: 16] = x_#;\n")
                    + "  assign has_input = 1"
                    + &self.each_field(" && x_#_ap_vld")
                    + ";\n",
            ),
            Port::Memory => {
                // A core that never stands still can leave its port enabled.
                let read = match self.has_extras && !self.ports[1].is_stream() {
                    _ if is_late => "takes || valid[1]",
                    true => "1",
                    false => "takes",
                };
                let ports =
                    format!(", output {address} x_address0, output x_ce0, input {word} x_q0");
                return (
                    ports,
                    format!(
                        "  assign x_address0 = index, x_ce0 = {read}, fetched = x_q0, direct = 0, has_input = 1;\n"
                    ),
                );
            }
            Port::Fifo => (
                format!(", input {word} x_dout, input x_empty_n, output x_read"),
                "  assign direct = x_dout, has_input = x_empty_n, x_read = takes;\n".to_owned(),
            ),
            Port::Axis => (
                format!(", input {word} x_TDATA, input x_TVALID, output x_TREADY"),
                "  assign direct = x_TDATA, has_input = x_TVALID, x_TREADY = takes;\n".to_owned(),
            ),
        };
        (
            ports,
            format!("{logic}  assign fetched = {};\n", if is_late { "direct" } else { "sampled" }),
        )
    }

    fn output(&self) -> Part {
        let [word, address] = self.ranges();
        match self.ports[1] {
            Port::Wide => (format!(", output {word} y, output y_ap_vld"), "  assign y = total, y_ap_vld = ends, has_room = 1;\n".to_owned()),
            Port::Values => (
                self.each_field(", output [15:0] y_#, output y_#_ap_vld"),
                self.each_field("  assign y_# = total[16*# +: 16], y_#_ap_vld = ends;\n") + "  assign has_room = 1;\n",
            ),
            Port::Memory => (
                format!(", output {address} y_address0, output y_ce0, y_we0, output {word} y_d0"),
                "  assign y_address0 = place, y_ce0 = gives, y_we0 = gives, y_d0 = result, has_room = 1;\n".to_owned(),
            ),
            Port::Fifo => (format!(", output {word} y_din, input y_full_n, output y_write"), "  assign y_din = result, has_room = y_full_n, y_write = gives;\n".to_owned()),
            Port::Axis => (format!(", output {word} y_TDATA, input y_TREADY, output y_TVALID"), "  assign y_TDATA = result, has_room = y_TREADY, y_TVALID = gives;\n".to_owned()),
        }
    }

    /// `odd` is written in some calls only, and before the last cycle if there are several words.
    fn extras(&self) -> Part {
        let (ports, logic) = match self.has_extras {
            true => (
                ", input ap_continue, input [15:0] salt, bias, output [1:0] key_address0, output key_ce0, \
                 input [15:0] key_q0, output [6:0] odd, output odd_ap_vld, output [15:0] ap_return",
                "  assign offset = salt + bias, key_address0 = index + salt, key_ce0 = takes;\n  \
                 assign key_word = key_q0, odd = result, odd_ap_vld = gives && place == 0 && result[0];\n  \
                 assign ap_return = ~total, resumes = ap_continue;\n",
            ),
            false => ("", "  assign offset = 0, key_word = 0, resumes = 1;\n"),
        };
        (ports.to_owned(), logic.to_owned())
    }
}
