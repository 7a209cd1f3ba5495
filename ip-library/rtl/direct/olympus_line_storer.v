// Writes runs of lines through a write port, and says when the memory has answered each run.
//
// It offers a burst only once it holds all of it, so the port never waits for a core.
// Throughput: one bus word a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_line_storer #(
  parameter BUS_BITS    = 128,
  parameter LINE_BITS   = 512,
  parameter BURST_BEATS = 16,
  parameter FIFO_BEATS  = 128,
  parameter FIFO_BLOCK  = 0   // 1 for block RAM, 0 for LUTs
) (
  input  wire                   clk,
  input  wire                   rst,

  input  wire [7:0]             most_len,
  // No new burst is offered while this is low
  input  wire                   running,
  // Every run so far is in bursts that the port has taken
  output wire                   idle,
  // A pulse for each run, in order
  output wire                   answered,

  input  wire                   in_valid,
  output wire                   in_ready,
  input  wire [63:0]            in_addr,
  input  wire [8:0]             in_more_lines,

  input  wire                   line_valid,
  output wire                   line_ready,
  input  wire [LINE_BITS-1:0]   line,
  input  wire [LINE_BITS/8-1:0] line_strobes,

  // To the write port, which has at most 64 bursts in flight
  output wire                   burst_valid,
  input  wire                   burst_taken,
  output wire [63:0]            burst_addr,
  output wire [7:0]             burst_len,
  output wire                   beat_valid,
  input  wire                   beat_ready,
  output wire [BUS_BITS-1:0]    beat_data,
  output wire [BUS_BITS/8-1:0]  beat_strobes,
  // The handshakes of its addresses and of its responses, for all its channels
  input  wire                   port_addressed,
  input  wire                   port_answered
);

  localparam LEGAL = BUS_BITS >= 32 && BUS_BITS <= 1024 && BUS_BITS == 1 << $clog2(BUS_BITS)
    && LINE_BITS >= 32 && LINE_BITS <= 1024 && LINE_BITS == 1 << $clog2(LINE_BITS) && LINE_BITS >= BUS_BITS
    && BURST_BEATS >= 2 && BURST_BEATS <= 256 && BURST_BEATS == 1 << $clog2(BURST_BEATS)
    && FIFO_BEATS >= BURST_BEATS && FIFO_BEATS <= 4096 && FIFO_BEATS == 1 << $clog2(FIFO_BEATS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam PIECES = LINE_BITS / BUS_BITS;
  localparam PIECE_BITS = PIECES > 1 ? $clog2(PIECES) : 1;

  wire                        sized, ends_run, has_room;
  wire [$clog2(FIFO_BEATS):0] unused_level;

  reg [PIECE_BITS-1:0] piece_q;
  // FIFO words that are in no burst yet
  reg [12:0]           held_q;

  wire                  push = line_valid && has_room;
  wire [PIECE_BITS-1:0] piece = PIECES > 1 ? piece_q : 0;

  assign line_ready  = has_room && (PIECES == 1 || &piece_q);
  assign burst_valid = running && sized && held_q > {5'd0, burst_len};

  always @(posedge clk) begin
    if (push) piece_q <= piece_q + 1'b1;
    held_q <= held_q + (burst_taken ? ~{5'd0, burst_len} : 13'd0) + {12'd0, push};
    if (rst) begin
      piece_q <= 0;
      held_q  <= 13'd0;
    end
  end

  // For each burst of the port that awaits its response, whether it ends one of our runs
  reg       ends_ours [0:63];
  reg [5:0] addressed_q, awaited_q;
  // The port sends each address before it takes the next burst.
  reg       sending_q, answered_q;

  assign answered = answered_q;

  always @(posedge clk) if (port_addressed) ends_ours[addressed_q] <= sending_q;

  always @(posedge clk) begin
    sending_q  <= burst_taken ? ends_run : sending_q && !port_addressed;
    answered_q <= port_answered && ends_ours[awaited_q];
    if (port_addressed) addressed_q <= addressed_q + 6'd1;
    if (port_answered) awaited_q <= awaited_q + 6'd1;
    if (rst) {sending_q, answered_q, addressed_q, awaited_q} <= 0;
  end

  olympus_line_bursts #(
    .BUS_BITS    (BUS_BITS),
    .LINE_BITS   (LINE_BITS),
    .BURST_BEATS (BURST_BEATS)
  ) u_bursts (
    .clk           (clk),
    .rst           (rst),
    .most_len      (most_len),
    .idle          (idle),
    .in_valid      (in_valid),
    .in_ready      (in_ready),
    .in_addr       (in_addr),
    .in_more_lines (in_more_lines),
    .out_valid     (sized),
    .out_ready     (burst_taken),
    .out_addr      (burst_addr),
    .out_len       (burst_len),
    .out_ends_run  (ends_run)
  );

  olympus_fifo #(.WIDTH(9 * BUS_BITS / 8), .DEPTH(FIFO_BEATS), .BLOCK(FIFO_BLOCK)) u_fifo (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (line_valid),
    .in_ready  (has_room),
    .in_data   ({line_strobes[piece*(BUS_BITS/8) +: BUS_BITS/8], line[piece*BUS_BITS +: BUS_BITS]}),
    .out_valid (beat_valid),
    .out_ready (beat_ready),
    .out_data  ({beat_strobes, beat_data}),
    .level     (unused_level)
  );

endmodule

`default_nettype wire
