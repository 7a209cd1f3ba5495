// Delays a word by a fixed number of cycles. It has no reset, so it can be shift-register LUTs.

`timescale 1ns / 1ps
`default_nettype none

module olympus_delay #(
  parameter WIDTH  = 1,
  parameter CYCLES = 1
) (
  input  wire             clk,
  input  wire [WIDTH-1:0] in,
  output wire [WIDTH-1:0] out
);

  localparam LEGAL = WIDTH >= 1 && CYCLES >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  genvar stage;
  generate
    for (stage = 0; stage < CYCLES; stage = stage + 1) begin : g_stage
      reg [WIDTH-1:0] word_q;
      if (stage == 0) begin : g_first
        always @(posedge clk) word_q <= in;
      end else begin : g_later
        always @(posedge clk) word_q <= g_stage[stage-1].word_q;
      end
    end
  endgenerate

  assign out = g_stage[CYCLES-1].word_q;

endmodule

`default_nettype wire
