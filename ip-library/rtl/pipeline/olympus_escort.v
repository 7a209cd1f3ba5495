// Carries a valid bit and a tag, such as an address, beside a pipeline that never stalls.

`timescale 1ns / 1ps
`default_nettype none

module olympus_escort #(
  parameter WIDTH  = 1,
  parameter CYCLES = 2
) (
  input  wire             clk,
  input  wire             rst,

  input  wire             in_valid,
  input  wire [WIDTH-1:0] in_tag,

  output wire             out_valid,
  output wire [WIDTH-1:0] out_tag
);

  localparam LEGAL = WIDTH >= 1 && CYCLES >= 2;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg [CYCLES-1:0] valid_q;

  always @(posedge clk) valid_q <= rst ? {CYCLES{1'b0}} : {valid_q[CYCLES-2:0], in_valid};

  assign out_valid = valid_q[CYCLES-1];

  olympus_delay #(.WIDTH(WIDTH), .CYCLES(CYCLES)) u_tag (.clk(clk), .in(in_tag), .out(out_tag));

endmodule

`default_nettype wire
