// Turns the records of a protected buffer into its text, through a lane of olympus_vault.
//
// A record is 256 beats of 16 bytes, or fewer at the end of the run, and then its tag. It waits in a
// FIFO until the tag has passed, so nothing of a forged one comes out. The run begins as reset ends.

`timescale 1ns / 1ps
`default_nettype none

module olympus_record_opener #(
  parameter JOB_BYTES  = 100,
  parameter JOBS_BITS  = 32,
  parameter BEATS_BITS = 39
) (
  input  wire                  clk,
  input  wire                  rst,

  input  wire  [JOBS_BITS-1:0] jobs,
  // The beats of the run with their tags, for the read channel
  output reg                   sized,
  output reg  [BEATS_BITS-1:0] sealed_beats,

  input  wire                  in_valid,
  output wire                  in_ready,
  input  wire          [127:0] in_data,

  output wire                  out_valid,
  input  wire                  out_ready,
  output wire          [127:0] out_data,

  // To and from the vault
  output wire                  request,
  output wire                  beat_valid,
  input  wire                  beat_ready,
  output wire          [127:0] beat_data,
  output wire                  beat_last,
  input  wire                  result_valid,
  output wire                  result_ready,
  input  wire          [127:0] result_data,
  input  wire                  passed
);

  // From 2 ** 31, tools may take JOB_BYTES as negative, which does no harm.
  localparam LEGAL = JOB_BYTES != 0 && JOBS_BITS >= 1 && BEATS_BITS >= 9
    && BEATS_BITS >= JOBS_BITS + $clog2(JOB_BYTES + 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire                  length_valid, held_valid;
  wire [BEATS_BITS-1:0] length;
  wire            [9:0] level;

  // Beats of text: yet to be fed, fed of this record, and checked but still in the FIFO
  reg [BEATS_BITS-1:0] left_q;
  reg            [8:0] fed_q;
  reg            [9:0] checked_q;
  reg                  at_tag_q;

  wire feeds_text = in_valid && beat_ready && !at_tag_q;

  // With room for a whole record, the cipher never waits for the kernel.
  assign request    = sized && in_valid && left_q != 0 && level < 10'd256;
  assign beat_valid = in_valid;
  assign beat_data  = in_data;
  assign beat_last  = &fed_q[7:0] || left_q == 1;
  assign in_ready   = beat_ready;
  assign out_valid  = held_valid && checked_q != 10'd0;

  always @(posedge clk) begin
    if (feeds_text) {left_q, fed_q, at_tag_q} <= {left_q - 1'b1, fed_q + 9'd1, beat_last};
    if (passed) {fed_q, at_tag_q} <= 0;
    checked_q <= checked_q + (passed ? {1'b0, fed_q} : 10'd0) - {9'd0, out_valid && out_ready};
    if (length_valid) begin
      {sized, left_q} <= {1'b1, length};
      sealed_beats    <= length + (length >> 8) + {{BEATS_BITS - 1{1'b0}}, length[7:0] != 8'd0};
    end
    if (rst) {sized, fed_q, at_tag_q, checked_q} <= 0;
  end

  olympus_run_length #(
    .JOB_BYTES  (JOB_BYTES),
    .BUS_BYTES  (16),
    .JOBS_BITS  (JOBS_BITS),
    .BEATS_BITS (BEATS_BITS)
  ) u_length (
    .clk   (clk),
    .rst   (rst),
    .jobs  (jobs),
    .valid (length_valid),
    .beats (length)
  );

  olympus_fifo #(.WIDTH(128), .DEPTH(512), .BLOCK(1)) u_records (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (result_valid),
    .in_ready  (result_ready),
    .in_data   (result_data),
    .out_valid (held_valid),
    .out_ready (out_valid && out_ready),
    .out_data  (out_data),
    .level     (level)
  );

endmodule

`default_nettype wire
