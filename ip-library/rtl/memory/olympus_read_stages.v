// Gives a memory port that answers in one cycle a longer read latency.
//
// Every stage takes its next word while `advance` is high. A core of Vitis HLS keeps the port's
// enable high until its data is through, and lowers it to stall, so that enable is its `advance`.

`timescale 1ns / 1ps
`default_nettype none

module olympus_read_stages #(
  parameter WIDTH  = 32,
  parameter STAGES = 1    // the latency, less one
) (
  input  wire             clk,
  input  wire             advance,
  input  wire [WIDTH-1:0] early,
  output wire [WIDTH-1:0] late
);

  localparam LEGAL = WIDTH >= 1 && STAGES >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg  [STAGES*WIDTH-1:0]     words_q;
  wire [(STAGES+1)*WIDTH-1:0] words = {words_q, early};

  always @(posedge clk) if (advance) words_q <= words[STAGES*WIDTH-1:0];

  assign late = words[STAGES*WIDTH +: WIDTH];

endmodule

`default_nettype wire
