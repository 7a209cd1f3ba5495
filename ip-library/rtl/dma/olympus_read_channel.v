// Reads one host buffer into a stream of bus words.
//
// It asks for a burst only when its FIFO has room for all of it, so the shared read port never
// waits for this channel. The run begins as reset ends; `base` and `jobs` hold still from then on.

`timescale 1ns / 1ps
`default_nettype none

module olympus_read_channel #(
  parameter BUS_BITS    = 512,
  parameter BURST_BEATS = 16,
  parameter FIFO_BEATS  = 32,
  parameter FIFO_BLOCK  = 0,    // 1 for block RAM, 0 for LUTs
  parameter JOB_BYTES   = 100,
  parameter JOBS_BITS   = 32
) (
  input  wire                 clk,
  input  wire                 rst,

  input  wire          [63:0] base,
  input  wire [JOBS_BITS-1:0] jobs,
  // From olympus_transfer_limits
  input  wire           [7:0] most_len,
  input  wire          [15:0] most_prefetch,
  // No new burst is requested while this is low
  input  wire                 running,
  // Words are yet to be requested, or are on their way to the output
  output wire                 busy,

  // To the read port
  output wire                 burst_valid,
  input  wire                 burst_taken,
  output wire          [63:0] burst_addr,
  output wire           [7:0] burst_len,
  input  wire                 beat_valid,
  input  wire  [BUS_BITS-1:0] beat_data,

  output wire                 out_valid,
  input  wire                 out_ready,
  output wire  [BUS_BITS-1:0] out_data
);

  // From 2 ** 31, tools may take JOB_BYTES as negative, which does no harm.
  localparam LEGAL = BUS_BITS >= 32 && BUS_BITS <= 1024 && BUS_BITS == 1 << $clog2(BUS_BITS)
    && BURST_BEATS >= 2 && BURST_BEATS <= 256 && BURST_BEATS == 1 << $clog2(BURST_BEATS)
    && BURST_BEATS * BUS_BITS / 8 <= 4096
    && FIFO_BEATS >= BURST_BEATS && FIFO_BEATS <= 16384 && FIFO_BEATS == 1 << $clog2(FIFO_BEATS)
    && (FIFO_BLOCK == 0 || FIFO_BLOCK == 1) && JOB_BYTES != 0 && JOBS_BITS >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BUS_BYTES  = BUS_BITS / 8;
  localparam LEN_BITS   = $clog2(BURST_BEATS);
  localparam ROOM_BITS  = $clog2(FIFO_BEATS) + 1;
  localparam RUN_BITS   = JOBS_BITS + $clog2(JOB_BYTES + 1) - $clog2(BUS_BYTES) + 1;
  localparam BEATS_BITS = RUN_BITS > LEN_BITS ? RUN_BITS : LEN_BITS + 1;

  wire                  length_valid, sized, all_requested;
  wire [BEATS_BITS-1:0] length;

  olympus_run_length #(
    .JOB_BYTES  (JOB_BYTES),
    .BUS_BYTES  (BUS_BYTES),
    .JOBS_BITS  (JOBS_BITS),
    .BEATS_BITS (BEATS_BITS)
  ) u_length (
    .clk   (clk),
    .rst   (rst),
    .jobs  (jobs),
    .valid (length_valid),
    .beats (length)
  );

  olympus_bursts #(
    .BUS_BYTES   (BUS_BYTES),
    .BURST_BEATS (BURST_BEATS),
    .COUNT_BITS  (BEATS_BITS)
  ) u_bursts (
    .clk         (clk),
    .rst         (rst),
    .base        (base),
    .most_len    (most_len),
    .load        (length_valid),
    .load_words  (length),
    .push        (1'b0),
    .ended       (1'b1),
    .empty       (all_requested),
    .burst_valid (sized),
    .burst_ready (burst_taken),
    .burst_addr  (burst_addr),
    .burst_len   (burst_len)
  );

  // FIFO words that no requested burst has a claim on
  reg [ROOM_BITS-1:0] room_q;
  // It lags a burst by a cycle, in which the next is not yet sized.
  reg                 may_fetch_q;

  wire [ROOM_BITS-1:0] len     = {{ROOM_BITS - LEN_BITS{1'b0}}, burst_len[LEN_BITS-1:0]};
  wire [ROOM_BITS-1:0] claimed = burst_taken ? ~len : 0;
  wire [ROOM_BITS-1:0] freed   = {{ROOM_BITS - 1{1'b0}}, out_valid && out_ready};
  wire [ROOM_BITS-1:0] fetched = FIFO_BEATS[ROOM_BITS-1:0] - room_q;

  assign burst_valid = running && sized && may_fetch_q && room_q > len;
  assign busy        = !all_requested || !room_q[ROOM_BITS-1];

  always @(posedge clk) begin
    room_q      <= room_q + claimed + freed;
    may_fetch_q <= {{16 - ROOM_BITS{1'b0}}, fetched} <= most_prefetch;
    if (rst) room_q <= FIFO_BEATS[ROOM_BITS-1:0];
  end

  wire                 unused_in_ready;
  wire [ROOM_BITS-1:0] unused_level;

  olympus_fifo #(
    .WIDTH (BUS_BITS),
    .DEPTH (FIFO_BEATS),
    .BLOCK (FIFO_BLOCK)
  ) u_fifo (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (beat_valid),
    .in_ready  (unused_in_ready),
    .in_data   (beat_data),
    .out_valid (out_valid),
    .out_ready (out_ready),
    .out_data  (out_data),
    .level     (unused_level)
  );

endmodule

`default_nettype wire
