// Counts tokens: one can be given and one taken in each cycle.
//
// The user never takes without `any`, and never lets the count pass MOST.

`timescale 1ns / 1ps
`default_nettype none

module olympus_tokens #(
  parameter MOST    = 4,
  parameter INITIAL = 0
) (
  input  wire clk,
  input  wire rst,

  input  wire give,
  input  wire take,
  output wire any,
  output wire full
);

  localparam LEGAL = MOST >= 1 && INITIAL >= 0 && INITIAL <= MOST;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BITS = $clog2(MOST + 1);

  reg [BITS-1:0] count_q;
  reg            any_q;

  assign any  = any_q;
  assign full = count_q == MOST[BITS-1:0];

  always @(posedge clk) begin
    if (give != take) begin
      count_q <= give ? count_q + 1'b1 : count_q - 1'b1;
      any_q   <= give || count_q != 1;
    end
    if (rst) begin
      count_q <= INITIAL[BITS-1:0];
      any_q   <= INITIAL != 0;
    end
  end

endmodule

`default_nettype wire
