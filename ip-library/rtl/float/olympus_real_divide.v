// The quotient of two float32s or float64s, rounded to nearest even.
//
// Infinities and NaN behave as in IEEE 754. Subnormal numbers count as zero, and a zero result is
// +0. Latency: the bits of the fraction + 11 cycles. One quotient a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_real_divide #(
  parameter WIDTH = 32
) (
  input  wire             clk,
  input  wire [WIDTH-1:0] a,
  input  wire [WIDTH-1:0] b,
  output wire [WIDTH-1:0] result
);

  localparam LEGAL = WIDTH == 32 || WIDTH == 64;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam EXPONENT = WIDTH == 32 ? 8 : 11;
  localparam FRACTION = WIDTH - EXPONENT - 1;
  localparam STEPS    = FRACTION + 3;
  localparam [31:0] TWO_BIASES = (1 << EXPONENT) - 2;

  wire [EXPONENT-1:0] a_biased = a[FRACTION +: EXPONENT];
  wire [EXPONENT-1:0] b_biased = b[FRACTION +: EXPONENT];

  wire opposite = a[WIDTH-1] ^ b[WIDTH-1];
  wire zero     = ~|a_biased || &b_biased;
  wire infinite = &a_biased || ~|b_biased;
  wire nan      = zero && infinite || &a_biased && |a[FRACTION-1:0] || &b_biased && |b[FRACTION-1:0];

  reg [EXPONENT:0] exponent_q;
  reg        [1:0] infinities_q;
  reg              opposite_q, zero_q;

  always @(posedge clk) begin
    exponent_q   <= {1'b0, a_biased} - {1'b0, b_biased} + TWO_BIASES[EXPONENT:0];
    infinities_q <= {nan || infinite && opposite, nan || infinite && !opposite};
    opposite_q   <= opposite;
    zero_q       <= zero;
  end

  wire  [STEPS-1:0] quotient;
  wire [FRACTION:0] remainder;
  olympus_long_divide #(.WIDTH(FRACTION + 1), .STEPS(STEPS)) u_divide (
    .clk(clk), .dividend({2'b01, a[FRACTION-1:0], {(STEPS - 1){1'b0}}}),
    .divisor({1'b1, b[FRACTION-1:0]}), .quotient(quotient), .remainder(remainder)
  );

  wire [EXPONENT:0] exponent;
  wire        [1:0] infinities;
  wire              negative, vanishes;
  olympus_delay #(.WIDTH(2), .CYCLES(STEPS)) u_sign (
    .clk(clk), .in({opposite_q, zero_q}), .out({negative, vanishes})
  );
  olympus_delay #(.WIDTH(EXPONENT + 3), .CYCLES(STEPS + 1)) u_exponent (
    .clk(clk), .in({infinities_q, exponent_q}), .out({infinities, exponent})
  );

  // The last bit stands for all that remains.
  reg [STEPS+1:0] magnitude_q, mantissa_q;
  always @(posedge clk) begin
    magnitude_q <= {1'b0, quotient, |remainder};
    mantissa_q  <= vanishes ? {(STEPS + 2){1'b0}}
                 : (magnitude_q ^ {(STEPS + 2){negative}}) + {{(STEPS + 1){1'b0}}, negative};
  end

  olympus_real_round #(
    .EXPONENT(EXPONENT), .FRACTION(FRACTION), .WIDTH(STEPS + 5), .POINT(STEPS + 3)
  ) u_round (
    .clk(clk), .exponent(exponent), .infinities(infinities), .mantissa({mantissa_q, 3'd0}),
    .result(result)
  );

endmodule

`default_nettype wire
