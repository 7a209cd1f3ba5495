// A one-hot pointer that starts at bit 0 and moves up one place with each step, wrapping around.

`timescale 1ns / 1ps
`default_nettype none

module olympus_rotor #(
  parameter COUNT = 4  // 1 or more
) (
  input  wire             clk,
  input  wire             rst,

  input  wire             step,
  output wire [COUNT-1:0] at
);

  reg [COUNT-1:0] at_q;

  assign at = COUNT == 1 ? 1 : at_q;

  always @(posedge clk) begin
    if (step) at_q <= at_q << 1 | at_q >> (COUNT - 1);
    if (rst) at_q <= 1;
  end

endmodule

`default_nettype wire
