// A sum of products of float32s or float64s, which is rounded once, at the end.
//
// Each term is shifted to the exponent of the largest, where it loses less than 1/32 of that one's
// last place, and the additions are exact. Infinities and NaN behave as in IEEE 754. Subnormal
// numbers count as zero, and a zero result is +0.
//
// With GROWTH, the sum runs on from the cycle that has `first`, for at most 2^GROWTH cycles.
// Latency: max(LEVELS, 2) + LEVELS + 5 cycles, 4 more with GROWTH, and those of olympus_real_round.
// One set of terms a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_real_dot #(
  parameter WIDTH    = 32,
  parameter TERMS    = 3,
  parameter PRODUCTS = 2,  // so many terms are a * b, and the rest are a alone
  parameter NEGATED  = 0,  // a bit for each of the first 31 terms
  parameter GROWTH   = 0
) (
  input  wire                   clk,
  input  wire                   first,
  input  wire [WIDTH*TERMS-1:0] a,
  input  wire [WIDTH*TERMS-1:0] b,
  output wire       [WIDTH-1:0] result
);

  localparam LEGAL = (WIDTH == 32 || WIDTH == 64) && TERMS >= 1 && TERMS <= 65536
    && PRODUCTS >= 0 && PRODUCTS <= TERMS && NEGATED >= 0 && GROWTH >= 0 && GROWTH <= 64;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam EXPONENT = WIDTH == 32 ? 8 : 11;
  localparam FRACTION = WIDTH - EXPONENT - 1;
  localparam TERM     = FRACTION + 9;
  localparam LEVELS   = $clog2(TERMS);
  localparam SEARCH   = LEVELS < 2 ? 2 : LEVELS;

  wire     [EXPONENT:0] largest;
  wire [TERM*TERMS-1:0] terms;

  // A tree finds the largest exponent while the significands are multiplied.
  genvar level, node;
  generate
    for (level = 0; level <= SEARCH; level = level + 1) begin : g_level
      for (node = 0; node << level < TERMS; node = node + 1) begin : g_node
        wire [EXPONENT:0] exponent;
        wire        [1:0] infinities;

        if (level == 0) begin : g_term
          wire [WIDTH-1:0] flip = {(NEGATED >> node) % 2 == 1, {(WIDTH - 1){1'b0}}};
          olympus_real_term #(
            .EXPONENT(EXPONENT), .FRACTION(FRACTION), .MULTIPLY(node < PRODUCTS ? 1 : 0),
            .SEARCH(SEARCH)
          ) u_term (
            .clk(clk), .a(a[WIDTH*node +: WIDTH] ^ flip), .b(b[WIDTH*node +: WIDTH]),
            .exponent(exponent), .infinities(infinities),
            .largest(largest), .aligned(terms[TERM*node +: TERM])
          );
        end else begin : g_pair
          localparam RIGHT = (2 * node + 1) << (level - 1) < TERMS ? 2 * node + 1 : 2 * node;
          wire [EXPONENT:0] left  = g_level[level-1].g_node[2*node].exponent;
          wire [EXPONENT:0] right = g_level[level-1].g_node[RIGHT].exponent;

          reg [EXPONENT:0] exponent_q;
          reg        [1:0] infinities_q;
          always @(posedge clk) begin
            exponent_q   <= RIGHT != 2 * node && right > left ? right : left;
            infinities_q <= g_level[level-1].g_node[2*node].infinities
                          | g_level[level-1].g_node[RIGHT].infinities;
          end
          assign {infinities, exponent} = {infinities_q, exponent_q};
        end
      end
    end
  endgenerate

  assign largest = g_level[SEARCH].g_node[0].exponent;

  wire      [EXPONENT:0] sum_exponent;
  wire             [1:0] sum_infinities;
  wire [TERM+LEVELS-1:0] sum;

  olympus_sum_tree #(.TERMS(TERMS), .WIDTH(TERM)) u_sum (.clk(clk), .terms(terms), .sum(sum));
  olympus_delay #(.WIDTH(EXPONENT + 3), .CYCLES(LEVELS + 4)) u_wait (
    .clk(clk), .in({g_level[SEARCH].g_node[0].infinities, largest}),
    .out({sum_infinities, sum_exponent})
  );

  localparam DIGIT_BITS = WIDTH == 32 ? 4 : 5;
  localparam SPARE      = GROWTH == 0 ? 0 : (1 << DIGIT_BITS) - 1;
  localparam TOTAL      = TERM + LEVELS + SPARE + GROWTH;

  wire [EXPONENT:0] total_exponent;
  wire        [1:0] total_infinities;
  wire  [TOTAL-1:0] total;

  generate
    if (GROWTH == 0) begin : g_once
      assign {total_infinities, total_exponent, total} = {sum_infinities, sum_exponent, sum};
      wire unused = first;
    end else begin : g_running
      wire restarts;
      olympus_delay #(.CYCLES(SEARCH + LEVELS + 5)) u_first (.clk(clk), .in(first), .out(restarts));
      olympus_real_accumulate #(
        .EXPONENT(EXPONENT), .WIDTH(TERM + LEVELS), .DIGIT_BITS(DIGIT_BITS), .GROWTH(GROWTH)
      ) u_accumulate (
        .clk(clk), .first(restarts),
        .term_exponent(sum_exponent), .term_infinities(sum_infinities), .term_mantissa(sum),
        .exponent(total_exponent), .infinities(total_infinities), .mantissa(total)
      );
    end
  endgenerate

  olympus_real_round #(
    .EXPONENT(EXPONENT), .FRACTION(FRACTION), .WIDTH(TOTAL), .POINT(FRACTION + 6 + SPARE)
  ) u_round (
    .clk(clk), .exponent(total_exponent), .infinities(total_infinities), .mantissa(total),
    .result(result)
  );

endmodule

`default_nettype wire
