// Delays a word by a fixed number of cycles. It has no reset, so that it fits shift-register LUTs.

`timescale 1ns / 1ps
`default_nettype none

module helmholtz_delay #(
  parameter WIDTH  = 64,  // 1 or more
  parameter CYCLES = 2    // 2 or more
) (
  input  wire             clk,
  input  wire [WIDTH-1:0] in,
  output wire [WIDTH-1:0] out
);

  reg [CYCLES*WIDTH-1:0] words_q;

  assign out = words_q[CYCLES*WIDTH-1 -: WIDTH];

  always @(posedge clk) words_q <= {words_q[(CYCLES-1)*WIDTH-1:0], in};

endmodule

`default_nettype wire
