// Takes a run's elements from a core's stream port, and finds where each job ends.
//
// A job that is not COUNTED ends with its HEIGHT-th element. A counted one ends with `ends`, and its
// length follows on the count port. Elements beyond HEIGHT are dropped and make the length
// HEIGHT + 1; those after the last job are dropped too, so no core can overrun its buffer.
// Latency: one cycle. Throughput: one element a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_stream_drain #(
  parameter WIDTH   = 32,
  parameter HEIGHT  = 16,  // or 0 to take it from `height`
  parameter COUNTED = 1,
  parameter LENGTHS = 32   // at least the jobs that can end while `in_ready` is low
) (
  input  wire             clk,
  input  wire             rst,

  input  wire      [31:0] jobs,
  // 1 or more, and steady from before the end of reset
  input  wire      [31:0] height,
  input  wire             running,
  // A pulse for each job
  output wire             finished,
  output wire      [31:0] jobs_finished,
  // Every element and length has left
  output wire             all_finished,

  input  wire             in_valid,
  output wire             in_ready,
  input  wire [WIDTH-1:0] in_data,
  // Low in a transfer that carries no element
  input  wire             in_keep,
  // No earlier than the job's last transfer
  input  wire             ends,

  output wire             out_valid,
  input  wire             out_ready,
  output wire [WIDTH-1:0] out_data,

  output wire             count_valid,
  input  wire             count_ready,
  output wire      [31:0] count
);

  localparam LEGAL = WIDTH >= 1 && HEIGHT >= 0 && HEIGHT <= 1 << 30
    && (COUNTED == 0 || COUNTED == 1) && LENGTHS >= 2 && LENGTHS == 1 << $clog2(LENGTHS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BITS   = HEIGHT == 0 ? 31 : $clog2(HEIGHT + 2);
  localparam BEFORE = HEIGHT - 1;

  reg  [31:0] height_before_q;
  wire [31:0] before_end = HEIGHT == 0 ? height_before_q : BEFORE[31:0];
  wire        unused_top = &{1'b0, before_end[31:BITS]};

  always @(posedge clk) height_before_q <= height - 32'd1;

  reg  [BITS-1:0] length_q;
  // The length has reached HEIGHT, or passed it.
  reg             full_q, over_q;
  wire            has_room, count_has_room, counts_left, all_ended;

  wire            element  = in_valid && in_ready && in_keep && !all_ended;
  wire            fills    = element && length_q == before_end[BITS-1:0];
  wire            job_ends = COUNTED != 0 ? ends && !all_ended : fills;
  wire [BITS-1:0] length_d = length_q + {{BITS - 1{1'b0}}, element && !over_q};

  assign in_ready     = running && has_room && count_has_room;
  assign all_finished = all_ended && !out_valid && !counts_left;

  always @(posedge clk) begin
    length_q <= length_d;
    if (fills) full_q <= 1'b1;
    if (element && full_q) over_q <= 1'b1;
    if (rst || job_ends) begin
      length_q <= 0;
      full_q   <= 1'b0;
      over_q   <= 1'b0;
    end
  end

  olympus_skid #(.WIDTH(WIDTH)) u_output (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (element && !full_q),
    .in_ready  (has_room),
    .in_data   (in_data),
    .out_valid (out_valid),
    .out_ready (out_ready),
    .out_data  (out_data)
  );

  olympus_job_counter u_jobs (
    .clk   (clk),
    .rst   (rst),
    .jobs  (jobs),
    .step  (job_ends),
    .count (jobs_finished),
    .all   (all_ended)
  );

  generate
    if (COUNTED != 0) begin : g_counted
      wire [$clog2(LENGTHS):0] level;
      wire          [BITS-1:0] length;

      assign finished    = count_valid && count_ready;
      assign counts_left = count_valid || level != 0;
      assign count       = {{32 - BITS{1'b0}}, length};

      olympus_fifo #(.WIDTH(BITS), .DEPTH(LENGTHS)) u_lengths (
        .clk       (clk),
        .rst       (rst),
        .in_valid  (job_ends),
        .in_ready  (count_has_room),
        .in_data   (length_d),
        .out_valid (count_valid),
        .out_ready (count_ready),
        .out_data  (length),
        .level     (level)
      );
    end else begin : g_full
      assign finished       = job_ends;
      assign count_has_room = 1'b1;
      assign counts_left    = 1'b0;
      assign count_valid    = 1'b0;
      assign count          = 32'd0;

      wire unused_bits = &{1'b0, count_ready};
    end
  endgenerate

endmodule

`default_nettype wire
