// Asks for a tile as runs of RUN neighbouring words, in bursts that stay within 4 KiB.
//
// It takes `place` SETTLE cycles after `start` or `next_run`. The burst's outputs are zero while it
// is not valid, so that those of several tiles can be joined by OR.

`timescale 1ns / 1ps
`default_nettype none

module olympus_tile_bursts #(
  parameter BITS   = 16,   // of `place`
  parameter WIDTH  = 64,   // of a word
  parameter RUN    = 100,
  parameter SETTLE = 4
) (
  input  wire            clk,
  input  wire            rst,

  input  wire            start,
  output wire            busy,
  input  wire     [63:0] base,

  input  wire [BITS-1:0] place,
  input  wire            is_zero,
  input  wire            is_last_run,
  output wire            next_run,

  output wire            valid,
  input  wire            ready,
  output wire     [63:0] address,
  output wire      [7:0] len,
  // The `is_zero` of its run
  output wire            id
);

  localparam LEGAL = BITS >= 2 && BITS <= 56 && WIDTH >= 8 && WIDTH <= 512
    && WIDTH == 1 << $clog2(WIDTH) && RUN >= 1 && SETTLE >= 2;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BYTE = $clog2(WIDTH / 8);
  localparam LEN  = 6;  // bursts end on multiples of 64 words
  localparam LEFT = $clog2(RUN + (1 << LEN));
  localparam MORE = RUN - 1;

  reg [SETTLE-1:0] settling_q;
  reg       [63:0] address_q;
  reg   [LEFT-1:0] left_q;  // like AXI's lengths, one less than the words
  reg              has_runs_q, valid_q, id_q;

  wire [LEFT-1:0] room = {{(LEFT - LEN){1'b0}}, ~address_q[BYTE +: LEN]};
  wire            ends = left_q <= room;

  assign next_run = has_runs_q && settling_q[SETTLE-1] && !valid_q;
  assign busy     = has_runs_q || valid_q;
  assign valid    = valid_q;
  assign address  = valid_q ? address_q : 64'd0;
  assign len      = valid_q ? {2'b00, ends ? left_q[LEN-1:0] : room[LEN-1:0]} : 8'd0;
  assign id       = valid_q && id_q;

  always @(posedge clk) begin
    settling_q <= start || next_run ? 0 : {settling_q[SETTLE-2:0], 1'b1};
    if (valid_q && ready) begin
      address_q <= (address_q | ((64'd1 << (BYTE + LEN)) - 64'd1)) + 64'd1;
      left_q    <= left_q + ~room;
      valid_q   <= !ends;
    end
    if (next_run) begin
      address_q <= base + ({{(64 - BITS){1'b0}}, place} << BYTE);
      {left_q, id_q, valid_q, has_runs_q} <= {MORE[LEFT-1:0], is_zero, 1'b1, !is_last_run};
    end
    if (start) has_runs_q <= 1'b1;
    if (rst) {has_runs_q, valid_q} <= 2'b00;
  end

endmodule

`default_nettype wire
