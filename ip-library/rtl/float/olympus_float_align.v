// Rewrites a loose number's mantissa for an exponent that is no smaller, rounding down.
//
// Latency: 2 cycles.

`timescale 1ns / 1ps
`default_nettype none

module olympus_float_align #(
  parameter WIDTH = 32
) (
  input  wire             clk,
  input  wire       [9:0] exponent,
  input  wire [WIDTH-1:0] mantissa,
  input  wire       [9:0] target,
  output reg  [WIDTH-1:0] aligned
);

  // The shift must leave a bit of the 10-bit distance over.
  localparam LEGAL = WIDTH >= 2 && WIDTH <= 512;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam SHIFT_BITS = $clog2(WIDTH);

  wire [9:0] distance = target - exponent;

  reg signed  [WIDTH-1:0] mantissa_q;
  reg    [SHIFT_BITS-1:0] shift_q;
  reg                     gone_q;

  always @(posedge clk) begin
    mantissa_q <= mantissa;
    shift_q    <= distance[SHIFT_BITS-1:0];
    gone_q     <= |distance[9:SHIFT_BITS];

    aligned <= mantissa_q >>> shift_q;
    if (gone_q) aligned <= {WIDTH{1'b0}};
  end

endmodule

`default_nettype wire
