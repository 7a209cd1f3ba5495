// Divides unsigned numbers, one bit of the quotient in each stage.
//
// The quotient must fit: the dividend without its low STEPS bits is less than the divisor.
// Latency: STEPS cycles. One quotient a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_long_divide #(
  parameter WIDTH = 8,  // of the divisor
  parameter STEPS = 8
) (
  input  wire                   clk,
  input  wire [WIDTH+STEPS-1:0] dividend,
  input  wire       [WIDTH-1:0] divisor,
  output wire       [STEPS-1:0] quotient,
  output wire       [WIDTH-1:0] remainder
);

  localparam LEGAL = WIDTH >= 2 && STEPS >= 2;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  // The dividend leaves `digits` at the top, while the quotient enters at the bottom.
  genvar step;
  generate
    for (step = 0; step < STEPS; step = step + 1) begin : g_step
      wire [WIDTH-1:0] rest, by;
      wire [STEPS-1:0] digits;
      if (step == 0) begin : g_first
        assign {rest, digits, by} = {dividend, divisor};
      end else begin : g_later
        assign rest   = g_step[step-1].rest_q;
        assign digits = g_step[step-1].digits_q;
        assign by     = g_step[step-1].by_q;
      end

      wire [WIDTH:0] doubled    = {rest, digits[STEPS-1]};
      wire [WIDTH:0] difference = doubled - {1'b0, by};

      reg [WIDTH-1:0] rest_q, by_q;
      reg [STEPS-1:0] digits_q;
      always @(posedge clk) begin
        rest_q   <= difference[WIDTH] ? doubled[WIDTH-1:0] : difference[WIDTH-1:0];
        digits_q <= {digits[STEPS-2:0], !difference[WIDTH]};
        by_q     <= by;
      end
    end
  endgenerate

  assign quotient  = g_step[STEPS-1].digits_q;
  assign remainder = g_step[STEPS-1].rest_q;

  wire unused = &{1'b0, g_step[STEPS-1].by_q};

endmodule

`default_nettype wire
