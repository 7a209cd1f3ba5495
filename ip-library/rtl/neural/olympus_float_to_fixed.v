// Rounds a float32 to the nearest fixed-point number, with ties to even, and saturates.
//
// The result is unsigned: half of its range stands for zero. NaN gives the least.
// Latency: ($clog2(BITS + 1) + 1) / 2 + 3 cycles.

`timescale 1ns / 1ps
`default_nettype none

module olympus_float_to_fixed #(
  parameter BITS     = 16,
  parameter EXPONENT = 131   // the biased exponent that the highest bit below the sign stands for
) (
  input  wire            clk,
  input  wire     [31:0] number,
  output wire [BITS-1:0] code
);

  localparam LEGAL = BITS >= 2 && BITS <= 64 && EXPONENT >= BITS && EXPONENT <= 254;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam STAGES = ($clog2(BITS + 1) + 1) / 2;

  wire       [8:0] places   = EXPONENT[8:0] - {1'b0, number[30:23]};
  wire             is_nan   = &number[30:23] && |number[22:0];
  // BITS of it are the magnitude and the bit below that, and the rest only says that there is more.
  wire [BITS+23:0] mantissa = {1'b1, number[22:0], {BITS{1'b0}}};

  genvar stage;
  generate
    for (stage = 0; stage <= STAGES; stage = stage + 1) begin : g_stage
      reg [BITS-1:0] bits_q;
      reg      [8:0] places_q;
      reg            sticky_q, negative_q;
      if (stage == 0) begin : g_unpack
        always @(posedge clk) begin
          bits_q     <= mantissa[24 +: BITS];
          sticky_q   <= |mantissa[23:0];
          places_q   <= places;
          negative_q <= number[31] || is_nan;
        end
      end else begin : g_shift
        localparam STEP = 1 << 2 * (STAGES - stage);
        wire [BITS-1:0] bits = g_stage[stage-1].bits_q;
        wire      [1:0] by   = g_stage[stage-1].places_q[2*(STAGES-stage) +: 2];
        wire [BITS-1:0] kept = {BITS{1'b1}};
        always @(posedge clk) begin
          bits_q     <= by[1] ? (by[0] ? bits >> 3 * STEP : bits >> 2 * STEP)
                              : (by[0] ? bits >> STEP : bits);
          sticky_q   <= g_stage[stage-1].sticky_q
            || (by[1] ? (by[0] ? |(bits & ~(kept << 3 * STEP)) : |(bits & ~(kept << 2 * STEP)))
                      : by[0] && |(bits & ~(kept << STEP)));
          places_q   <= g_stage[stage-1].places_q;
          negative_q <= g_stage[stage-1].negative_q;
        end
      end
    end
  endgenerate

  wire [BITS-1:0] bits     = g_stage[STAGES].bits_q;
  wire      [8:0] shifted  = g_stage[STAGES].places_q;
  wire            negative = g_stage[STAGES].negative_q;
  wire            is_up    = bits[0] && (bits[1] || g_stage[STAGES].sticky_q);

  reg [BITS-1:0] rounded_q, code_q;
  reg            negative_q, is_huge_q, is_tiny_q;

  assign code = code_q;

  always @(posedge clk) begin
    rounded_q  <= ({1'b0, bits[BITS-1:1]} ^ {BITS{negative}}) + {{BITS-1{1'b0}}, is_up ^ negative};
    negative_q <= negative;
    is_huge_q  <= shifted[8];
    is_tiny_q  <= shifted[7:0] >> 2 * STAGES != 0;
    if (is_huge_q || !is_tiny_q && !negative_q && rounded_q[BITS-1]) code_q <= {BITS{!negative_q}};
    else if (is_tiny_q) code_q <= {1'b1, {BITS-1{1'b0}}};
    else code_q <= {!rounded_q[BITS-1], rounded_q[BITS-2:0]};
  end

endmodule

`default_nettype wire
