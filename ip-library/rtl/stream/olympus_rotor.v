// A one-hot pointer that starts at bit 0 and moves up one place with each step, wrapping around.

`timescale 1ns / 1ps
`default_nettype none

module olympus_rotor #(
  parameter COUNT = 4
) (
  input  wire             clk,
  input  wire             rst,

  input  wire             step,
  output wire [COUNT-1:0] at
);

  localparam LEGAL = COUNT >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg [COUNT-1:0] at_q;

  assign at = COUNT == 1 ? 1 : at_q;

  always @(posedge clk) begin
    if (step) at_q <= at_q << 1 | at_q >> (COUNT - 1);
    if (rst) at_q <= 1;
  end

endmodule

`default_nettype wire
