// Holds each row of WORDS words until its summary is known, such as its sum, and then gives its
// words in consecutive cycles, each beside the summary.
//
// A summary comes at least two cycles after the last word of its row, and at least WORDS cycles after
// the summary before it. DEPTH must hold all words that arrive meanwhile. Latency: one cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_row_hold #(
  parameter WIDTH        = 8,
  parameter SUMMARY_BITS = 8,
  parameter WORDS        = 2,
  parameter DEPTH        = 32,
  parameter BLOCK        = 0    // 1 for block RAM, 0 for LUTs
) (
  input  wire                    clk,
  input  wire                    rst,

  input  wire                    in_valid,
  input  wire        [WIDTH-1:0] in_data,

  input  wire                    summary_valid,
  input  wire [SUMMARY_BITS-1:0] summary,

  output wire                    out_valid,
  output wire        [WIDTH-1:0] out_data,
  output wire [SUMMARY_BITS-1:0] out_summary
);

  localparam LEGAL = WORDS >= 2 && DEPTH > WORDS;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg                      giving_q;
  reg   [SUMMARY_BITS-1:0] summary_q;
  wire [$clog2(WORDS)-1:0] unused_word;
  wire   [$clog2(DEPTH):0] unused_level;
  wire                     last, unused_ready, unused_valid;

  assign out_valid   = giving_q;
  assign out_summary = summary_q;

  always @(posedge clk) begin
    if (summary_valid) summary_q <= summary;
    giving_q <= !rst && (summary_valid || giving_q && !last);
  end

  olympus_row_counter #(.ROWS (WORDS)) u_words (
    .clk (clk), .rst (rst), .step (giving_q), .row (unused_word), .last (last)
  );

  olympus_fifo #(
    .WIDTH (WIDTH),
    .DEPTH (DEPTH),
    .BLOCK (BLOCK)
  ) u_row (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (in_valid),
    .in_ready  (unused_ready),
    .in_data   (in_data),
    .out_valid (unused_valid),
    .out_ready (giving_q),
    .out_data  (out_data),
    .level     (unused_level)
  );

endmodule

`default_nettype wire
