// A counted olympus_stream_drain for words of LANES elements, any of which may be missing.
//
// The elements of all jobs leave back to back, in full words; zeros complete the last. No job may have
// more than HEIGHT. Latency: clog2(LANES) + 3 cycles. Throughput: one word a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_wide_drain #(
  parameter WIDTH   = 8,
  parameter LANES   = 4,
  parameter HEIGHT  = 16,
  parameter LENGTHS = 32   // the lengths that can wait
) (
  input  wire                   clk,
  input  wire                   rst,

  input  wire            [31:0] jobs,
  input  wire                   running,
  // A pulse for each job
  output wire                   finished,
  output wire            [31:0] jobs_finished,
  // Every element and length has left
  output wire                   all_finished,

  input  wire                   in_valid,
  output wire                   in_ready,
  input  wire [LANES*WIDTH-1:0] in_data,
  input  wire       [LANES-1:0] in_keep,
  // With the job's last transfer
  input  wire                   ends,

  output wire                   out_valid,
  input  wire                   out_ready,
  output wire [LANES*WIDTH-1:0] out_data,

  output wire                   count_valid,
  input  wire                   count_ready,
  output wire            [31:0] count
);

  localparam LEGAL = WIDTH >= 1 && LANES >= 2 && LANES == 1 << $clog2(LANES)
    && HEIGHT >= LANES && HEIGHT <= 1 << 29 && LENGTHS >= 2 && LENGTHS == 1 << $clog2(LENGTHS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BITS = $clog2(HEIGHT + 1) + 1;

  reg           [BITS-1:0] length_q;
  wire          [BITS-1:0] length;
  wire   [$clog2(LANES):0] counted;
  wire [$clog2(LENGTHS):0] level;
  wire   [LANES*WIDTH-1:0] word;
  wire                     is_counted, is_packed, has_word, holds, has_room, count_has_room, all_ended;

  wire            advance  = has_room && count_has_room;
  wire [BITS-1:0] length_d = length_q + {{BITS - $clog2(LANES) - 1{1'b0}}, counted};

  assign in_ready     = running && advance;
  assign finished     = count_valid && count_ready;
  assign count        = {{32 - BITS{1'b0}}, length};
  assign all_finished = all_ended && !holds && !out_valid && !count_valid && level == 0;

  always @(posedge clk) begin
    if (advance) length_q <= is_counted ? {BITS{1'b0}} : length_d;
    if (rst) length_q <= 0;
  end

  olympus_compactor #(.WIDTH(WIDTH), .LANES(LANES)) u_compactor (
    .clk         (clk),
    .rst         (rst),
    .advance     (advance),
    .in_keep     (in_keep & {LANES{in_valid && running}}),
    .in_data     (in_data),
    .in_tag      (ends),
    .counted     (counted),
    .counted_tag (is_counted),
    .flush       (all_ended),
    .holds       (holds),
    .out_valid   (has_word),
    .out_data    (word),
    .out_tag     (is_packed)
  );

  olympus_skid #(.WIDTH(LANES * WIDTH)) u_output (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (has_word && count_has_room),
    .in_ready  (has_room),
    .in_data   (word),
    .out_valid (out_valid),
    .out_ready (out_ready),
    .out_data  (out_data)
  );

  olympus_fifo #(.WIDTH(BITS), .DEPTH(LENGTHS)) u_lengths (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (is_counted && has_room),
    .in_ready  (count_has_room),
    .in_data   (length_d),
    .out_valid (count_valid),
    .out_ready (count_ready),
    .out_data  (length),
    .level     (level)
  );

  olympus_job_counter u_jobs (
    .clk   (clk),
    .rst   (rst),
    .jobs  (jobs),
    .step  (is_packed && advance),
    .count (jobs_finished),
    .all   (all_ended)
  );

endmodule

`default_nettype wire
