// The dot product of two float32 vectors, as a loose number with OFFSET 283.
//
// The error is below TERMS * 2^-28 of the largest product.
// Latency: 2 * clog2(TERMS) + 5 cycles. One dot product a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_float_dot #(
  parameter TERMS = 2
) (
  input  wire                        clk,
  input  wire         [32*TERMS-1:0] a,
  input  wire         [32*TERMS-1:0] b,
  output wire                  [9:0] exponent,
  output wire [32+$clog2(TERMS)-1:0] mantissa
);

  localparam LEGAL = TERMS >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire [10*TERMS-1:0] exponents;
  wire [32*TERMS-1:0] mantissas;

  genvar term;
  generate
    for (term = 0; term < TERMS; term = term + 1) begin : g_term
      olympus_float_multiply u_multiply (
        .clk(clk), .a(a[32*term +: 32]), .b(b[32*term +: 32]),
        .exponent(exponents[10*term +: 10]), .mantissa(mantissas[32*term +: 32])
      );
    end
  endgenerate

  olympus_float_sum #(.TERMS(TERMS), .WIDTH(32)) u_sum (
    .clk(clk), .exponents(exponents), .mantissas(mantissas),
    .exponent(exponent), .mantissa(mantissa)
  );

endmodule

`default_nettype wire
