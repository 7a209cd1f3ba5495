// The output of a pipeline whose items each have up to SLOTS elements. It gives those whose bit of
// `in_keep` is set, the lowest first. With BLANKS, an item that has none gives a transfer without
// `out_keep`.
//
// Latency: one cycle. Throughput: an item takes a cycle for each slot up to its last element.

`timescale 1ns / 1ps
`default_nettype none

module olympus_serialiser #(
  parameter WIDTH  = 8,
  parameter SLOTS  = 3,
  parameter BLANKS = 0
) (
  input  wire                   clk,
  input  wire                   rst,

  output wire                   has_room,
  // Only with `has_room`. It takes an item, a mark, or neither.
  input  wire                   load,
  input  wire                   in_item,
  input  wire                   in_mark,
  input  wire                   in_ends,
  input  wire       [SLOTS-1:0] in_keep,
  input  wire [SLOTS*WIDTH-1:0] in_data,

  output reg                    out_valid,
  input  wire                   out_ready,
  output wire       [WIDTH-1:0] out_data,
  output wire                   out_keep,
  output reg                    out_mark,
  output reg                    out_ends
);

  localparam LEGAL = WIDTH >= 1 && SLOTS >= 1 && (BLANKS == 0 || (BLANKS == 1 && SLOTS == 1));

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg [SLOTS*WIDTH-1:0] data_q;
  reg       [SLOTS-1:0] keep_q;
  reg                   has_more_q;

  wire             shift = out_ready || !out_valid;
  wire [SLOTS-1:0] rest  = keep_q >> 1;
  wire [SLOTS-1:0] keep  = in_keep & {SLOTS{in_item}};

  assign has_room = shift && !(SLOTS > 1 && has_more_q);
  assign out_data = data_q[WIDTH-1:0];
  assign out_keep = keep_q[0];

  always @(posedge clk) begin
    if (load) begin
      {out_mark, out_ends, keep_q} <= {in_mark, in_ends, keep};

      out_valid  <= in_mark || keep[0] || (BLANKS != 0 && in_item);
      has_more_q <= keep >> 1 != 0;
    end else if (shift) begin
      {out_valid, keep_q, has_more_q} <= {rest[0], rest, rest >> 1 != 0};
    end
    if (rst) {out_valid, keep_q, has_more_q} <= 0;
  end

  always @(posedge clk) if (shift) data_q <= SLOTS > 1 && has_more_q ? data_q >> WIDTH : in_data;

endmodule

`default_nettype wire
