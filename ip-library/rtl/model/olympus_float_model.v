// A simulation model of Vivado's Floating-Point Operator, non-blocking, with a result every cycle.
//
// It rounds to nearest even and flushes subnormal operands and results to zero. It computes in
// `real`, which is exact for the basic operations in half, single and double precision. Synthesis
// does not see it, so a design that lacks the vendor's IP fails there instead of being built wrong.

`timescale 1ns / 1ps
`default_nettype none

`ifndef SYNTHESIS
module olympus_float_model #(
  parameter [8*16-1:0] OPERATION = "add",
  parameter LATENCY         = 2,
  // A significand counts its hidden bit. For a fixed-point operand: bits before and after the point.
  parameter EXPONENT        = 8,
  parameter FRACTION        = 24,
  parameter RESULT_EXPONENT = 8,
  parameter RESULT_FRACTION = 24
) (
  input  wire        clk,
  input  wire        enable,

  input  wire        valid,
  input  wire [63:0] a,
  input  wire [63:0] b,
  input  wire  [7:0] operation,

  output wire        result_valid,
  output wire [63:0] result
);

  localparam        BITS     = EXPONENT + FRACTION;
  localparam        IS_FIXED = OPERATION == "from_int" || OPERATION == "from_uint";
  localparam        STORED   = IS_FIXED ? 1 : FRACTION - 1;
  localparam        TOP      = IS_FIXED ? 1 : (1 << EXPONENT) - 1;
  localparam        LARGEST  = (1 << RESULT_EXPONENT) - 1;
  localparam [63:0] INFINITY = ((64'd1 << RESULT_EXPONENT) - 1) << (RESULT_FRACTION - 1);

  localparam IS_KNOWN = IS_FIXED || OPERATION == "add" || OPERATION == "subtract"
    || OPERATION == "add_or_subtract" || OPERATION == "multiply" || OPERATION == "divide"
    || OPERATION == "sqrt" || OPERATION == "reciprocal" || OPERATION == "rsqrt"
    || OPERATION == "exp" || OPERATION == "log" || OPERATION == "abs" || OPERATION == "compare"
    || OPERATION == "convert";

  localparam LEGAL = IS_KNOWN && LATENCY >= 0
    && (IS_FIXED ? EXPONENT >= 1 && FRACTION >= 0 && BITS <= 64
                 : EXPONENT >= 2 && EXPONENT <= 11 && FRACTION >= 2 && FRACTION <= 53)
    && RESULT_EXPONENT >= 2 && RESULT_EXPONENT <= 11
    && RESULT_FRACTION >= 2 && RESULT_FRACTION <= 53;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  function real widen(input [63:0] operand);
    reg [63:0] upper, fraction;
    reg [10:0] exponent;
    begin
      upper    = operand >> STORED & ((64'd1 << EXPONENT) - 1);
      exponent = upper[10:0];
      fraction = operand << (64 - STORED) >> 12;
      if (upper == 0) fraction = 0;
      else if (exponent == TOP[10:0]) exponent = 11'h7ff;
      else exponent = exponent + 11'd1023 - TOP[11:1];
      widen = $bitstoreal({operand[BITS-1], exponent, 52'd0} | fraction);
    end
  endfunction

  // The magnitude of significand / 2^63 * 2^power, where bit 63 is set.
  function [63:0] round(input integer power, input [63:0] significand);
    reg [63:0] kept, rest;
    integer    exponent;
    begin
      kept     = significand >> (64 - RESULT_FRACTION);
      rest     = significand << RESULT_FRACTION;
      kept     = kept + {63'd0, rest[63] && (kept[0] || rest[62:0] != 0)};
      exponent = power + LARGEST / 2;
      if (kept[RESULT_FRACTION]) begin
        kept     = kept >> 1;
        exponent = exponent + 1;
      end
      if (exponent <= 0) round = 0;
      else if (exponent >= LARGEST) round = INFINITY;
      else round = ({32'd0, exponent - 32'd1} << (RESULT_FRACTION - 1)) + kept;
    end
  endfunction

  function [63:0] with_sign(input negative, input [63:0] magnitude);
    with_sign = magnitude | {63'd0, negative} << (RESULT_EXPONENT + RESULT_FRACTION - 1);
  endfunction

  function [63:0] narrow(input real value);
    reg [63:0] bits;
    begin
      bits = $realtobits(value);
      if (bits[62:52] == 0) narrow = with_sign(bits[63], 0);
      else if (bits[62:52] != 11'h7ff)
        narrow = with_sign(bits[63], round({21'd0, bits[62:52]} - 1023, {1'b1, bits[51:0], 11'd0}));
      else if (bits[51:0] == 0) narrow = with_sign(bits[63], INFINITY);
      else narrow = INFINITY | 64'd1 << (RESULT_FRACTION - 2);
    end
  endfunction

  function [63:0] from_fixed(input [63:0] operand);
    reg        negative;
    reg [63:0] magnitude;
    integer    power;
    begin
      negative  = OPERATION == "from_int" && operand[BITS-1];
      magnitude = (negative ? -operand : operand) << (64 - BITS);
      for (power = EXPONENT - 1; magnitude != 0 && !magnitude[63]; power = power - 1)
        magnitude = magnitude << 1;
      from_fixed = magnitude == 0 ? 0 : with_sign(negative, round(power, magnitude));
    end
  endfunction

  function holds(input [2:0] relation, input real x, input real y);
    case (relation)
      3'd0:    holds = !(x <= y || x > y);
      3'd1:    holds = x < y;
      3'd2:    holds = x == y;
      3'd3:    holds = x <= y;
      3'd4:    holds = x > y;
      3'd5:    holds = !(x == y);
      default: holds = x >= y;
    endcase
  endfunction

  function real calculate(input subtracts, input real x, input real y);
    case (OPERATION)
      "add":             calculate = x + y;
      "subtract":        calculate = x - y;
      "add_or_subtract": calculate = subtracts ? x - y : x + y;
      "multiply":        calculate = x * y;
      "divide":          calculate = x / y;
      "sqrt":            calculate = $sqrt(x);
      "reciprocal":      calculate = 1.0 / x;
      "rsqrt":           calculate = 1.0 / $sqrt(x);
      "exp":             calculate = $exp(x);
      "log":             calculate = $ln(x);
      default:           calculate = x;
    endcase
  endfunction

  wire [63:0] value =
    IS_FIXED               ? from_fixed(a) :
    OPERATION == "abs"     ? a & ~(64'd1 << (BITS - 1)) :
    OPERATION == "compare" ? {63'd0, holds(operation[5:3], widen(a), widen(b))} :
                             narrow(calculate(operation[0], widen(a), widen(b)));

  wire unused = &{1'b0, clk, enable, operation};

  generate
    if (LATENCY == 0) begin : g_at_once
      assign {result_valid, result} = {valid, value};
    end else begin : g_delayed
      reg [64:0] stage_q [0:LATENCY-1];
      integer    stage;

      initial for (stage = 0; stage < LATENCY; stage = stage + 1) stage_q[stage] = 0;

      always @(posedge clk) begin
        if (enable) begin
          stage_q[0] <= {valid, value};
          for (stage = 1; stage < LATENCY; stage = stage + 1) stage_q[stage] <= stage_q[stage-1];
        end
      end

      assign {result_valid, result} = stage_q[LATENCY-1];
    end
  endgenerate

endmodule
`endif

`default_nettype wire
