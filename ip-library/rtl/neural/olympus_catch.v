// Ends a pipeline that cannot be stopped. `room` falls while the FIFO can still take all that may
// be under way, so the pipeline itself needs no enable and no ready.
//
// Latency: two cycles. Throughput: one word a cycle, if DEPTH is at least twice UNDER_WAY.

`timescale 1ns / 1ps
`default_nettype none

module olympus_catch #(
  parameter WIDTH     = 8,
  parameter DEPTH     = 32,
  parameter BLOCK     = 0,   // 1 for block RAM, 0 for LUTs
  parameter UNDER_WAY = 8    // the most words that arrive from the cycle before `room` falls
) (
  input  wire             clk,
  input  wire             rst,

  output wire             room,
  input  wire             in_valid,
  input  wire [WIDTH-1:0] in_data,

  output wire             out_valid,
  input  wire             out_ready,
  output wire [WIDTH-1:0] out_data
);

  localparam LEGAL = UNDER_WAY >= 1 && UNDER_WAY < DEPTH;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LEVEL_BITS = $clog2(DEPTH) + 1;
  localparam LIMIT      = DEPTH - UNDER_WAY;

  wire [LEVEL_BITS-1:0] level;
  wire                  unused_ready;
  reg                   room_q;

  assign room = room_q;

  always @(posedge clk) room_q <= !rst && level < LIMIT[LEVEL_BITS-1:0];

  olympus_fifo #(
    .WIDTH (WIDTH),
    .DEPTH (DEPTH),
    .BLOCK (BLOCK)
  ) u_fifo (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (in_valid),
    .in_ready  (unused_ready),
    .in_data   (in_data),
    .out_valid (out_valid),
    .out_ready (out_ready),
    .out_data  (out_data),
    .level     (level)
  );

endmodule

`default_nettype wire
