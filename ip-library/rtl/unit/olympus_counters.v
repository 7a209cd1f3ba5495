// Counts what a unit does in a run: cycles busy, starved and blocked, and bytes moved.
//
// Latency: two cycles. Each counter has 48 bits, which last ten days at 300 MHz, in a 64-bit field.

`timescale 1ns / 1ps
`default_nettype none

module olympus_counters #(
  parameter HALVES    = 2,  // read and write halves of the masters
  parameter BUS_BYTES = 64
) (
  input  wire              clk,
  input  wire              rst,

  input  wire              counting,
  input  wire              busy,
  input  wire              starved,
  input  wire              blocked,
  // A bus word moves
  input  wire [HALVES-1:0] beats,

  // Busy in the lowest field, then starved, blocked and bytes
  output wire      [255:0] counts
);

  localparam LEGAL = HALVES >= 1 && BUS_BYTES >= 1 && BUS_BYTES == 1 << $clog2(BUS_BYTES);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam MOVED_BITS = $clog2(HALVES + 1);

  reg            [2:0] states_q;
  reg [MOVED_BITS-1:0] moved_d, moved_q;
  reg           [47:0] beats_q;
  integer              i;

  always @* begin
    moved_d = 0;
    for (i = 0; i < HALVES; i = i + 1) moved_d = moved_d + (beats[i] ? 1 : 0);
  end

  always @(posedge clk) begin
    states_q <= counting ? {blocked, starved, busy} : 3'd0;
    moved_q  <= counting ? moved_d : 0;
    beats_q  <= rst ? 48'd0 : beats_q + {{48 - MOVED_BITS{1'b0}}, moved_q};
  end

  assign counts[255:192] = {16'd0, beats_q} << $clog2(BUS_BYTES);

  genvar state;
  generate
    for (state = 0; state < 3; state = state + 1) begin : g_state
      reg [47:0] cycles_q;

      always @(posedge clk) begin
        if (states_q[state]) cycles_q <= cycles_q + 48'd1;
        if (rst) cycles_q <= 48'd0;
      end

      assign counts[64*state +: 64] = {16'd0, cycles_q};
    end
  endgenerate

endmodule

`default_nettype wire
