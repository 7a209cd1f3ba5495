// A round-robin arbiter with a registered, one-hot grant.
//
// A grant follows a request by one cycle and stays until it is taken. The next comes two cycles
// later at the earliest, which gives the winner time to withdraw its request.

`timescale 1ns / 1ps
`default_nettype none

module olympus_arbiter #(
  parameter COUNT = 2
) (
  input  wire             clk,
  input  wire             rst,

  input  wire [COUNT-1:0] request,

  output wire             grant_valid,
  input  wire             grant_ready,
  output wire [COUNT-1:0] grant
);

  localparam LEGAL = COUNT >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg             valid_q;
  reg [COUNT-1:0] grant_q;

  // Requests above the last winner come first; x & -x keeps the lowest bit of x.
  wire   [COUNT-1:0] above_winner = -grant_q & ~grant_q;
  wire [2*COUNT-1:0] queue        = {request, request & above_winner};
  wire [2*COUNT-1:0] first        = queue & -queue;

  assign grant_valid = valid_q;
  assign grant       = grant_q;

  always @(posedge clk) begin
    if (valid_q) begin
      valid_q <= !grant_ready;
    end else if (request != 0) begin
      valid_q <= 1'b1;
      grant_q <= first[COUNT-1:0] | first[2*COUNT-1:COUNT];
    end
    if (rst) begin
      valid_q <= 1'b0;
      grant_q <= 0;
    end
  end

endmodule

`default_nettype wire
