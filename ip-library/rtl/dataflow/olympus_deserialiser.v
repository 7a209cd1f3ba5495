// Joins each COUNT elements of a stream into one word, the first in the lowest bits.
//
// A mark comes only between two words, and keeps its bit 0.
// Latency: one cycle after a word's last element. Throughput: one element a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_deserialiser #(
  parameter WIDTH = 8,  // without the mark, which is the top bit on both sides
  parameter COUNT = 3
) (
  input  wire                 clk,
  input  wire                 rst,

  input  wire                 in_valid,
  output wire                 in_ready,
  input  wire       [WIDTH:0] in_data,

  output reg                  out_valid,
  input  wire                 out_ready,
  output reg  [COUNT*WIDTH:0] out_data
);

  localparam LEGAL = WIDTH >= 1 && COUNT >= 2;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire                     is_last;
  wire [$clog2(COUNT)-1:0] unused_place;

  wire take    = in_valid && in_ready;
  wire is_mark = in_data[WIDTH];

  assign in_ready = out_ready || !out_valid;

  always @(posedge clk) begin
    if (take) out_data <= {in_data, out_data[COUNT*WIDTH-1:WIDTH]};
    if (take && is_mark) out_data[0] <= in_data[0];
    if (in_ready) out_valid <= in_valid && (is_mark || is_last);
    if (rst) out_valid <= 1'b0;
  end

  olympus_row_counter #(.ROWS(COUNT)) u_elements (
    .clk  (clk),
    .rst  (rst),
    .step (take && !is_mark),
    .row  (unused_place),
    .last (is_last)
  );

endmodule

`default_nettype wire
