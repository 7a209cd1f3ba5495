// Brings levels from another clock into this one, in two to three cycles.
//
// `in` comes straight from registers, of which at most one changes at a time.

`timescale 1ns / 1ps
`default_nettype none

module olympus_synchroniser #(
  parameter WIDTH = 1
) (
  input  wire             clk,
  input  wire             rst,
  input  wire [WIDTH-1:0] in,
  output wire [WIDTH-1:0] out
);

  localparam LEGAL = WIDTH >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  (* ASYNC_REG = "TRUE" *) reg [WIDTH-1:0] unsettled_q, settled_q;

  initial {unsettled_q, settled_q} = 0;

  assign out = settled_q;

  always @(posedge clk) begin
    unsettled_q <= in;
    settled_q   <= unsettled_q;
    if (rst) {unsettled_q, settled_q} <= 0;
  end

endmodule

`default_nettype wire
