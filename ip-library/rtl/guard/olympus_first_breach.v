// Keeps the number of the first guard that fires in a run; of several at once, the lowest.
//
// `fired` follows a breach by one cycle, and `number` by two.

`timescale 1ns / 1ps
`default_nettype none

module olympus_first_breach #(
  parameter                COUNT   = 2,
  parameter [24*COUNT-1:0] NUMBERS = {24'd7, 24'd3}
) (
  input  wire             clk,
  input  wire             rst,

  input  wire [COUNT-1:0] breaches,
  output wire             fired,
  output wire      [23:0] number
);

  localparam LEGAL = COUNT >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg [COUNT-1:0] first_q;
  reg      [23:0] number_d, number_q;
  integer         i;

  always @* begin
    number_d = 24'd0;
    for (i = COUNT - 1; i >= 0; i = i - 1) if (first_q[i]) number_d = NUMBERS[24*i +: 24];
  end

  assign fired  = first_q != 0;
  assign number = number_q;

  always @(posedge clk) begin
    if (!fired) first_q <= breaches;
    if (rst) first_q <= 0;
    number_q <= number_d;
  end

endmodule

`default_nettype wire
