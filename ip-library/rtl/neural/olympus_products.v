// Multiplies COUNT unsigned codes, each by its signed weight.
//
// Each term is unsigned, and exceeds its product by a number that depends on the weight alone, which
// the caller takes off its bias. With ONES for 2^CODE_BITS - 1, that number is:
//
//   WEIGHT_BITS  weight                    the term exceeds the product by
//   1            1 for +1, and 0 for -1    ONES if the weight is -1
//   2            -2 to 1                   2 ONES + 2, less 1 if the weight is negative
//   more         two's complement          2^(TERM_BITS - 1)
//
// Latency: three cycles where it takes DSP blocks, and otherwise one.

`timescale 1ns / 1ps
`default_nettype none

module olympus_products #(
  parameter COUNT       = 2,
  parameter CODE_BITS   = 4,
  parameter WEIGHT_BITS = 4,
  parameter TERM_BITS   = WEIGHT_BITS == 1 ? CODE_BITS
    : CODE_BITS == 1 && WEIGHT_BITS > 2 ? WEIGHT_BITS : CODE_BITS + WEIGHT_BITS
) (
  input  wire                         clk,
  input  wire   [COUNT*CODE_BITS-1:0] codes,
  input  wire [COUNT*WEIGHT_BITS-1:0] weights,
  output wire   [COUNT*TERM_BITS-1:0] terms
);

  localparam LEGAL = COUNT >= 1 && CODE_BITS >= 1 && WEIGHT_BITS >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [TERM_BITS-1:0] HALF = {1'b1, {TERM_BITS-1{1'b0}}};

  genvar each;
  generate
    for (each = 0; each < COUNT; each = each + 1) begin : g_product
      wire   [CODE_BITS-1:0] code   = codes[each*CODE_BITS +: CODE_BITS];
      wire [WEIGHT_BITS-1:0] weight = weights[each*WEIGHT_BITS +: WEIGHT_BITS];
      reg    [TERM_BITS-1:0] term_q;

      if (WEIGHT_BITS == 1) begin : g_bipolar
        always @(posedge clk) term_q <= weight ? code : ~code;
      end else if (WEIGHT_BITS == 2) begin : g_two_bits
        always @(posedge clk)
          case (weight)
            2'b00: term_q <= HALF;
            2'b01: term_q <= {2'b10, code};
            2'b10: term_q <= {1'b0, ~code, 1'b1};
            2'b11: term_q <= {2'b01, ~code};
          endcase
      end else if (CODE_BITS == 1) begin : g_gate
        always @(posedge clk) term_q <= (code ? weight : 0) ^ HALF;
      end else if (TERM_BITS < 9) begin : g_luts
        wire signed [TERM_BITS-1:0] product = $signed({1'b0, code}) * $signed(weight);
        always @(posedge clk) term_q <= product ^ HALF;
      end else begin : g_dsp
        reg          [CODE_BITS-1:0] code_q;
        reg signed [WEIGHT_BITS-1:0] weight_q;
        reg signed   [TERM_BITS-1:0] product_q;
        always @(posedge clk) begin
          code_q    <= code;
          weight_q  <= weight;
          product_q <= $signed({1'b0, code_q}) * weight_q;
          term_q    <= product_q ^ HALF;
        end
      end

      assign terms[each*TERM_BITS +: TERM_BITS] = term_q;
    end
  endgenerate

endmodule

`default_nettype wire
