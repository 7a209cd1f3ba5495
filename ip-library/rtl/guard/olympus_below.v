// Whether a number is below a constant. It is combinational.
//
// Written bit by bit, it maps to a LUT for every five bits, where `<` takes a carry chain.

`timescale 1ns / 1ps
`default_nettype none

module olympus_below #(
  parameter            BITS  = 11,
  parameter [BITS-1:0] LIMIT = 1331
) (
  input  wire [BITS-1:0] number,
  output reg             is_below
);

  localparam LEGAL = BITS >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  integer i;
  always @* begin
    is_below = 1'b0;
    for (i = 0; i < BITS; i = i + 1)
      is_below = LIMIT[i] ? is_below || !number[i] : is_below && !number[i];
  end

endmodule

`default_nettype wire
