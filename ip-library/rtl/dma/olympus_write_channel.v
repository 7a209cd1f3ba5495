// Writes a stream of bus words into one host buffer.
//
// It asks for a burst only when all of its words are in the FIFO, so the shared write port never
// waits for this channel, and it needs no length: the stream says when it has ended.

`timescale 1ns / 1ps
`default_nettype none

module olympus_write_channel #(
  parameter BUS_BITS    = 512,
  parameter BURST_BEATS = 16,
  parameter FIFO_BEATS  = 32,
  parameter FIFO_BLOCK  = 0,    // 1 for block RAM, 0 for LUTs
  parameter SLACK       = 6     // words that may still arrive after `in_room` falls
) (
  input  wire                  clk,
  input  wire                  rst,

  input  wire           [63:0] base,
  // From olympus_transfer_limits
  input  wire            [7:0] most_len,
  // No new burst is requested while this is low
  input  wire                  running,
  // The stream has ended, and the port has taken its last burst
  output wire                  finished,

  output wire                  in_room,
  input  wire                  in_valid,
  input  wire   [BUS_BITS-1:0] in_data,
  // High from the cycle after the last whole word. A word that comes with it is partial.
  input  wire                  in_end,
  // The bytes of the partial word; steady from `in_end` on
  input  wire [BUS_BITS/8-1:0] in_end_strobes,

  // To the write port
  output wire                  burst_valid,
  input  wire                  burst_taken,
  output wire           [63:0] burst_addr,
  output wire            [7:0] burst_len,
  output wire                  beat_valid,
  input  wire                  beat_ready,
  output wire   [BUS_BITS-1:0] beat_data,
  output wire [BUS_BITS/8-1:0] beat_strobes
);

  localparam LEGAL = BUS_BITS >= 32 && BUS_BITS <= 1024 && BUS_BITS == 1 << $clog2(BUS_BITS)
    && BURST_BEATS >= 2 && BURST_BEATS <= 256 && BURST_BEATS == 1 << $clog2(BURST_BEATS)
    && BURST_BEATS * BUS_BITS / 8 <= 4096 && SLACK >= 0
    && FIFO_BEATS >= BURST_BEATS + SLACK && FIFO_BEATS == 1 << $clog2(FIFO_BEATS)
    && (FIFO_BLOCK == 0 || FIFO_BLOCK == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LEVEL_BITS = $clog2(FIFO_BEATS) + 1;
  localparam HIGH_WATER = FIFO_BEATS - SLACK;

  reg                   room_q, ended_q;
  wire                  sized, all_requested, partial, unused_in_ready;
  wire [LEVEL_BITS-1:0] level;

  assign in_room      = room_q;
  assign finished     = ended_q && all_requested;
  assign burst_valid  = running && sized;
  assign beat_strobes = partial ? in_end_strobes : {BUS_BITS / 8{1'b1}};

  always @(posedge clk) begin
    room_q  <= level < HIGH_WATER[LEVEL_BITS-1:0];
    ended_q <= in_end && !rst;
  end

  olympus_bursts #(
    .BUS_BYTES   (BUS_BITS / 8),
    .BURST_BEATS (BURST_BEATS),
    .COUNT_BITS  (LEVEL_BITS)
  ) u_bursts (
    .clk         (clk),
    .rst         (rst),
    .base        (base),
    .most_len    (most_len),
    .load        (1'b0),
    .load_words  ({LEVEL_BITS{1'b0}}),
    .push        (in_valid),
    .ended       (ended_q),
    .empty       (all_requested),
    .burst_valid (sized),
    .burst_ready (burst_taken),
    .burst_addr  (burst_addr),
    .burst_len   (burst_len)
  );

  olympus_fifo #(
    .WIDTH (BUS_BITS + 1),
    .DEPTH (FIFO_BEATS),
    .BLOCK (FIFO_BLOCK)
  ) u_fifo (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (in_valid),
    .in_ready  (unused_in_ready),
    .in_data   ({in_end, in_data}),
    .out_valid (beat_valid),
    .out_ready (beat_ready),
    .out_data  ({partial, beat_data}),
    .level     (level)
  );

endmodule

`default_nettype wire
