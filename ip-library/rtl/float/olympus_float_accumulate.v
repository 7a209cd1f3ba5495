// A running sum of loose numbers (see olympus_float_unpack), which keeps their OFFSET.
//
// The sum has the largest exponent so far, and each term costs it less than one unit in the last
// place. Latency: 3 cycles. One term a cycle; the sum holds while none comes.

`timescale 1ns / 1ps
`default_nettype none

module olympus_float_accumulate #(
  parameter WIDTH  = 32,  // of a term's mantissa
  parameter GROWTH = 4    // a sum has at most 2^GROWTH terms
) (
  input  wire                    clk,

  input  wire                    valid,
  input  wire                    first,  // this term starts a new sum
  input  wire              [9:0] term_exponent,
  input  wire        [WIDTH-1:0] term_mantissa,

  output reg               [9:0] exponent,
  output reg  [WIDTH+GROWTH-1:0] mantissa
);

  localparam LEGAL = WIDTH >= 2 && GROWTH >= 1 && WIDTH + GROWTH <= 512;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam TOTAL      = WIDTH + GROWTH;
  localparam SHIFT_BITS = $clog2(TOTAL);

  // The exponents run ahead, so that the mantissa's own loop is one shift and one addition.
  reg [9:0] largest_q, largest_late_q;
  wire      leads = first || term_exponent > largest_q;
  wire [9:0] rise = term_exponent - largest_q;

  wire [WIDTH-1:0] aligned;
  olympus_float_align #(.WIDTH(WIDTH)) u_align (
    .clk(clk), .exponent(term_exponent), .mantissa(term_mantissa),
    .target(leads ? term_exponent : largest_q), .aligned(aligned)
  );

  reg            [1:0] valid_q, drop_q;
  reg [SHIFT_BITS-1:0] shift_q, shift_late_q;

  wire [TOTAL-1:0] shifted = $signed(mantissa) >>> shift_late_q;

  always @(posedge clk) begin
    if (valid && leads) largest_q <= term_exponent;
    valid_q <= {valid_q[0], valid};
    drop_q  <= {drop_q[0], first || leads && |rise[9:SHIFT_BITS]};
    shift_q <= leads ? rise[SHIFT_BITS-1:0] : {SHIFT_BITS{1'b0}};

    shift_late_q   <= shift_q;
    largest_late_q <= largest_q;

    exponent <= largest_late_q;
    if (valid_q[1])
      mantissa <= (drop_q[1] ? {TOTAL{1'b0}} : shifted) + {{GROWTH{aligned[WIDTH-1]}}, aligned};
  end

endmodule

`default_nettype wire
