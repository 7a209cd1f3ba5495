// The product of a polynomial over GF(2) and a short one. Bit i is the coefficient of x^i. No latency.

`timescale 1ns / 1ps
`default_nettype none

(* keep_hierarchy = "yes" *)  // so that each coefficient is one LUT
module olympus_carryless_rows #(
  parameter WIDTH = 64,
  parameter ROWS  = 3
) (
  input  wire      [WIDTH-1:0] a,
  input  wire       [ROWS-1:0] b,
  output reg  [WIDTH+ROWS-2:0] product
);

  localparam LEGAL = WIDTH >= 1 && ROWS >= 1 && ROWS <= 3;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  integer row;
  always @* begin
    product = 0;
    for (row = 0; row < ROWS; row = row + 1)
      product[row +: WIDTH] = product[row +: WIDTH] ^ a & {WIDTH{b[row]}};
  end

endmodule

`default_nettype wire
