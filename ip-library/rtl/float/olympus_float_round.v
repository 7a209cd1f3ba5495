// The float32 nearest to a loose number (see olympus_float_unpack); a tie goes to the even one.
//
// Too large a number gives infinity, one below 2^-126 gives zero, and "not finite" gives NaN.
// Latency: 6 cycles. One number a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_float_round #(
  parameter WIDTH  = 32,
  parameter OFFSET = 283
) (
  input  wire             clk,
  input  wire       [9:0] exponent,
  input  wire [WIDTH-1:0] mantissa,
  output reg       [31:0] value
);

  localparam LEGAL = WIDTH >= 26 && WIDTH <= 64 && OFFSET >= WIDTH + 63 && OFFSET <= 1023;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  // The scale of a number whose float32 exponent would be 0.
  localparam [31:0] FLOOR = OFFSET + 64 - 127 - (WIDTH - 1);

  wire             negative;
  wire      [10:0] scale;
  wire [WIDTH-1:0] magnitude;

  olympus_float_normalise #(.WIDTH(WIDTH)) u_normalise (
    .clk(clk), .exponent(exponent), .mantissa(mantissa),
    .negative(negative), .scale(scale), .magnitude(magnitude)
  );

  wire [22:0] fraction = magnitude[WIDTH-2 -: 23];
  wire  [7:0] biased   = scale[7:0] - FLOOR[7:0];
  wire        unused   = magnitude[WIDTH-1];

  reg [30:0] truncated_q;
  reg        negative_q, up_q, nan_q, zero_q, infinite_q;

  always @(posedge clk) begin
    truncated_q <= {biased, fraction};
    up_q        <= magnitude[WIDTH-25] && (fraction[0] || |magnitude[WIDTH-26:0]);
    negative_q  <= negative;
    nan_q       <= &scale;
    zero_q      <= scale <= FLOOR[10:0];
    infinite_q  <= scale > FLOOR[10:0] + 11'd254;

    value <= nan_q ? 32'h7fc00000
           : zero_q ? 32'd0
           : {negative_q, infinite_q ? 31'h7f800000 : truncated_q + {30'd0, up_q}};
  end

endmodule

`default_nettype wire
