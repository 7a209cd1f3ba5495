// Keeps a port's read data until its next access, since the memory may go to another job meanwhile.
//
// It adds no latency.

`timescale 1ns / 1ps
`default_nettype none

module olympus_read_hold #(
  parameter WIDTH = 32
) (
  input  wire             clk,
  input  wire             enable,
  // One cycle after `enable`
  input  wire [WIDTH-1:0] fresh,
  output wire [WIDTH-1:0] held
);

  localparam LEGAL = WIDTH >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg             enable_q;
  reg [WIDTH-1:0] held_q;

  initial {enable_q, held_q} = 0;

  assign held = enable_q ? fresh : held_q;

  always @(posedge clk) begin
    enable_q <= enable;
    held_q   <= held;
  end

endmodule

`default_nettype wire
