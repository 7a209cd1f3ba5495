// Splits each word of a stream into PARTS, the lowest first.
//
// Latency: one cycle. Throughput: one part a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_split_words #(
  parameter WIDTH = 8,
  parameter PARTS = 2
) (
  input  wire                   clk,
  input  wire                   rst,

  input  wire                   in_valid,
  output wire                   in_ready,
  input  wire [PARTS*WIDTH-1:0] in_data,

  output wire                   out_valid,
  input  wire                   out_ready,
  output wire       [WIDTH-1:0] out_data
);

  localparam LEGAL = WIDTH >= 1 && PARTS >= 2;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire [$clog2(PARTS)-1:0] part;
  wire                     last, has_room;
  wire         [WIDTH-1:0] parts [0:PARTS-1];

  assign in_ready = has_room && last;

  genvar each;
  generate
    for (each = 0; each < PARTS; each = each + 1) begin : g_part
      assign parts[each] = in_data[each*WIDTH +: WIDTH];
    end
  endgenerate

  olympus_row_counter #(.ROWS (PARTS)) u_parts (
    .clk (clk), .rst (rst), .step (in_valid && has_room), .row (part), .last (last)
  );

  olympus_skid #(.WIDTH (WIDTH)) u_output (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (in_valid),
    .in_ready  (has_room),
    .in_data   (parts[part]),
    .out_valid (out_valid),
    .out_ready (out_ready),
    .out_data  (out_data)
  );

endmodule

`default_nettype wire
