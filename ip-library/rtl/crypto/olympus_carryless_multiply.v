// The product of two polynomials over GF(2). Bit i is the coefficient of x^i. No latency.
//
// The tree has the shape of six-input LUTs: three rows make a part, and six parts a group.

`timescale 1ns / 1ps
`default_nettype none

(* keep_hierarchy = "yes" *)  // mapped once, and for the least depth
module olympus_carryless_multiply #(
  parameter WIDTH = 64
) (
  input  wire   [WIDTH-1:0] a,
  input  wire   [WIDTH-1:0] b,
  output wire [2*WIDTH-1:0] product
);

  localparam LEGAL = WIDTH >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam PARTS = (WIDTH + 2) / 3;

  genvar index;
  generate
    for (index = 0; index < PARTS; index = index + 1) begin : g_part
      localparam ROWS = index == PARTS - 1 ? WIDTH - 3 * index : 3;

      wire [WIDTH+ROWS-2:0] part;
      wire    [2*WIDTH-1:0] placed = {{(WIDTH - ROWS + 1){1'b0}}, part} << 3 * index;
      wire    [2*WIDTH-1:0] group, earlier_groups;

      olympus_carryless_rows #(.WIDTH(WIDTH), .ROWS(ROWS)) u_rows (
        .a(a), .b(b[3*index +: ROWS]), .product(part)
      );

      if (index == 0) begin : g_first
        assign group          = placed;
        assign earlier_groups = 0;
      end else if (index % 6 == 0) begin : g_new_group
        assign group          = placed;
        assign earlier_groups = g_part[index-1].earlier_groups ^ g_part[index-1].group;
      end else begin : g_same_group
        assign group          = g_part[index-1].group ^ placed;
        assign earlier_groups = g_part[index-1].earlier_groups;
      end
    end
  endgenerate

  assign product = g_part[PARTS-1].earlier_groups ^ g_part[PARTS-1].group;

endmodule

`default_nettype wire
