// A loose number (see olympus_float_unpack) as a sign, and a magnitude with its top bit set.
//
// The magnitude is shifted left and `scale` is the exponent, plus 64, less that shift. Zero has
// the scale 0 and "not finite" the scale 2047, so {scale, magnitude} orders absolute values.
// Latency: 4 cycles. One number a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_float_normalise #(
  parameter WIDTH = 32
) (
  input  wire             clk,
  input  wire       [9:0] exponent,
  input  wire [WIDTH-1:0] mantissa,
  output wire             negative,
  output reg       [10:0] scale,
  output wire [WIDTH-1:0] magnitude
);

  localparam LEGAL = WIDTH >= 4 && WIDTH <= 64;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire sign = mantissa[WIDTH-1];

  reg [WIDTH-1:0] absolute_q;
  always @(posedge clk) absolute_q <= (mantissa ^ {WIDTH{sign}}) + {{(WIDTH - 1){1'b0}}, sign};

  // Each step shifts by 0 to 3 digits, of 16, 4 and then 1 bits.
  genvar step;
  generate
    for (step = 0; step < 3; step = step + 1) begin : g_step
      localparam DIGIT = 16 >> 2 * step;
      wire [WIDTH-1:0] value;
      if (step == 0) begin : g_first
        assign value = absolute_q;
      end else begin : g_later
        assign value = g_step[step-1].value_q;
      end
      wire [WIDTH+47:0] padded = {value, 48'd0};
      wire [1:0] digits = |padded[WIDTH+47 -: DIGIT] ? 2'd0
                        : |padded[WIDTH+47-DIGIT -: DIGIT] ? 2'd1
                        : |padded[WIDTH+47-2*DIGIT -: DIGIT] ? 2'd2 : 2'd3;
      wire unused = &{1'b0, padded};

      reg [WIDTH-1:0] value_q;
      always @(posedge clk)
        value_q <= digits[1] ? (digits[0] ? value << 3 * DIGIT : value << 2 * DIGIT)
                             : (digits[0] ? value << DIGIT : value);
    end
  endgenerate

  wire [9:0] exponent_late;
  olympus_delay #(.WIDTH(10), .CYCLES(3)) u_exponent (.clk(clk), .in(exponent), .out(exponent_late));
  olympus_delay #(.WIDTH(1), .CYCLES(4)) u_sign (.clk(clk), .in(sign), .out(negative));

  reg [1:0] coarse_q;
  reg [3:0] shifted_q;
  wire      zero = g_step[1].value_q[WIDTH-1 -: 4] == 4'd0;

  always @(posedge clk) begin
    coarse_q  <= g_step[0].digits;
    shifted_q <= {coarse_q, g_step[1].digits};
    scale     <= &exponent_late ? 11'h7ff
               : zero ? 11'd0 : {1'b0, exponent_late} + 11'd64 - {5'd0, shifted_q, g_step[2].digits};
  end

  assign magnitude = g_step[2].value_q;

endmodule

`default_nettype wire
