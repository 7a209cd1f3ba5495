// Joins each PARTS words of a stream into one, with the first in the lowest bits.
//
// Latency: one cycle after the last part. Throughput: one part a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_join_words #(
  parameter WIDTH = 8,
  parameter PARTS = 2
) (
  input  wire                   clk,
  input  wire                   rst,

  input  wire                   in_valid,
  output wire                   in_ready,
  input  wire       [WIDTH-1:0] in_data,

  output wire                   out_valid,
  input  wire                   out_ready,
  output wire [PARTS*WIDTH-1:0] out_data
);

  localparam LEGAL = WIDTH >= 1 && PARTS >= 2;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg                      full_q;
  reg    [PARTS*WIDTH-1:0] word_q;
  wire [$clog2(PARTS)-1:0] unused_part;
  wire                     last;
  wire                     take = in_valid && in_ready;

  assign in_ready  = out_ready || !full_q;
  assign out_valid = full_q;
  assign out_data  = word_q;

  olympus_row_counter #(.ROWS (PARTS)) u_parts (
    .clk (clk), .rst (rst), .step (take), .row (unused_part), .last (last)
  );

  always @(posedge clk) begin
    if (take) word_q <= {in_data, word_q[PARTS*WIDTH-1:WIDTH]};
    if (in_ready) full_q <= in_valid && last;
    if (rst) full_q <= 1'b0;
  end

endmodule

`default_nettype wire
