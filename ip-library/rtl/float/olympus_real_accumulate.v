// A running sum of mantissa * 2^exponent, which starts anew in the cycle that has `first`.
//
// The sum's exponent rises in whole digits of 2^DIGIT_BITS places, so that its loop is one choice
// among four and one addition. For that it has a digit's bits, less one, below those of a term.
// Latency: 4 cycles. One term a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_real_accumulate #(
  parameter EXPONENT   = 8,
  parameter WIDTH      = 32,  // of a term's mantissa, in two's complement
  parameter DIGIT_BITS = 4,
  parameter GROWTH     = 4    // a sum has at most 2^GROWTH terms
) (
  input  wire              clk,
  input  wire              first,

  input  wire [EXPONENT:0] term_exponent,
  input  wire        [1:0] term_infinities,
  input  wire  [WIDTH-1:0] term_mantissa,

  output wire [EXPONENT:0] exponent,
  output wire        [1:0] infinities,
  output reg signed [WIDTH+(1<<DIGIT_BITS)+GROWTH-2:0] mantissa
);

  // A term that lies four digits lower must be too small to matter.
  localparam LEGAL = DIGIT_BITS >= 1 && EXPONENT >= DIGIT_BITS + 2 && GROWTH >= 1
    && WIDTH >= 2 && WIDTH <= 3 << DIGIT_BITS;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam SPARE  = (1 << DIGIT_BITS) - 1;
  localparam WIDE   = WIDTH + SPARE;
  localparam DIGITS = EXPONENT + 1 - DIGIT_BITS;

  reg [DIGITS-1:0] largest_q, behind_q, rise_q;
  reg        [1:0] infinities_q;

  wire [DIGITS-1:0] digit = term_exponent[EXPONENT:DIGIT_BITS];
  wire              leads = first || digit > largest_q;

  reg [DIGIT_BITS-1:0] fine_q;
  reg      [WIDTH-1:0] mantissa_q;
  reg signed [WIDE-1:0] shifted_q, aligned_q;
  reg            [1:0] term_digits_q, sum_digits_q, sum_digits_late_q;
  reg                  first_q, term_gone_q, sum_gone_q, sum_gone_late_q;

  wire        [WIDE-1:0] lowered = shifted_q >>> {term_digits_q, {DIGIT_BITS{1'b0}}};
  wire [WIDE+GROWTH-1:0] kept    = mantissa >>> {sum_digits_late_q, {DIGIT_BITS{1'b0}}};

  always @(posedge clk) begin
    if (leads) largest_q <= digit;
    behind_q     <= leads ? {DIGITS{1'b0}} : largest_q - digit;
    rise_q       <= leads ? digit - largest_q : {DIGITS{1'b0}};
    infinities_q <= (first ? 2'b00 : infinities_q) | term_infinities;
    fine_q       <= ~term_exponent[DIGIT_BITS-1:0];
    mantissa_q   <= term_mantissa;
    first_q      <= first;

    shifted_q                    <= $signed({mantissa_q, {SPARE{1'b0}}}) >>> fine_q;
    {term_gone_q, term_digits_q} <= {|behind_q[DIGITS-1:2], behind_q[1:0]};
    {sum_gone_q, sum_digits_q}   <= {first_q || |rise_q[DIGITS-1:2], rise_q[1:0]};

    aligned_q                            <= term_gone_q ? {WIDE{1'b0}} : lowered;
    {sum_gone_late_q, sum_digits_late_q} <= {sum_gone_q, sum_digits_q};

    mantissa <= (sum_gone_late_q ? {(WIDE + GROWTH){1'b0}} : kept)
              + {{GROWTH{aligned_q[WIDE-1]}}, aligned_q};
  end

  assign exponent[DIGIT_BITS-1:0] = {DIGIT_BITS{1'b1}};

  olympus_delay #(.WIDTH(DIGITS + 2), .CYCLES(3)) u_wait (
    .clk(clk), .in({infinities_q, largest_q}), .out({infinities, exponent[EXPONENT:DIGIT_BITS]})
  );

endmodule

`default_nettype wire
