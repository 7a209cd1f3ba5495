// One axis of a tile in the card's memory: its share of the address of each row in turn.
//
// All positions are in words, and in two's complement. Latency: three cycles from `next_tile` or
// `next_row`, and one from `outer_place`.

`timescale 1ns / 1ps
`default_nettype none

module olympus_tile_axis #(
  parameter            BITS       = 16,
  parameter [BITS-1:0] STRIDE     = 64,    // from row to row
  parameter [BITS-1:0] END        = 4096,  // of the array
  parameter [BITS-1:0] LAST_ROW   = 448,   // within a tile
  parameter [BITS-1:0] START      = 0,     // of the first tile
  parameter [BITS-1:0] FIRST_STEP = 512,   // from the first tile to the second
  parameter [BITS-1:0] STEP       = 512,   // between later ones
  parameter            BOUNDARY   = 0      // 0: none is needed; 1: zero; 2: wrap, once; 3: clamp
) (
  input  wire            clk,
  input  wire            rst,

  input  wire            next_tile,
  input  wire            is_first_tile,
  input  wire            is_last_tile,

  input  wire            next_row,
  output wire            is_last_row,

  input  wire [BITS-1:0] outer_place,
  input  wire            outer_is_zero,
  output reg  [BITS-1:0] place,
  // The row counts as zeros, and `place` is that of any row
  output reg             is_zero
);

  localparam LEGAL = BITS >= 2 && BITS <= 64 && BOUNDARY >= 0 && BOUNDARY <= 3;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg [BITS-1:0] origin_q, row_q, wanted_q, own_q;
  reg            is_outside_q;

  wire is_before = BOUNDARY != 0 && wanted_q[BITS-1];
  wire is_after  = BOUNDARY != 0 && wanted_q >= END;

  assign is_last_row = row_q == LAST_ROW;

  always @(posedge clk) begin
    if (next_tile) origin_q <= origin_q + (is_first_tile ? FIRST_STEP : STEP);
    if (rst || (next_tile && is_last_tile)) origin_q <= START;
    if (next_row) row_q <= row_q + STRIDE;
    if (rst || (next_row && is_last_row)) row_q <= 0;

    wanted_q     <= origin_q + row_q;
    is_outside_q <= is_before || is_after;
    own_q        <= is_before ? 0 : !is_after ? wanted_q : BOUNDARY == 2 ? wanted_q - END : END - STRIDE;

    place   <= outer_place + own_q;
    is_zero <= outer_is_zero || (BOUNDARY == 1 && is_outside_q);
  end

endmodule

`default_nettype wire
