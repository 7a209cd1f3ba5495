// The sum, or the greatest, of COUNT unsigned terms, and of several such words in a row.
//
// A tree with a register on each level combines a word. If ACCUMULATES is set, its results are
// combined in turn; `take` and `first` then come with the tree's result, $clog2(COUNT) cycles after
// the terms. A sum wraps round.
//
// Latency: $clog2(COUNT) + ACCUMULATES cycles.

`timescale 1ns / 1ps
`default_nettype none

module olympus_reduce #(
  parameter COUNT       = 3,
  parameter TERM_BITS   = 4,
  parameter RESULT_BITS = 8,
  parameter GREATEST    = 0,
  parameter ACCUMULATES = 1
) (
  input  wire                       clk,
  input  wire [COUNT*TERM_BITS-1:0] terms,
  input  wire                       take,
  input  wire                       first,
  output wire     [RESULT_BITS-1:0] result
);

  localparam LEGAL = COUNT >= 1 && TERM_BITS >= 1 && RESULT_BITS >= TERM_BITS;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LEVELS = $clog2(COUNT);

  function integer bits(input integer level);
    bits = GREATEST != 0 ? TERM_BITS
      : TERM_BITS + level < RESULT_BITS ? TERM_BITS + level : RESULT_BITS;
  endfunction

  genvar level, node;
  generate
    for (level = 0; level <= LEVELS; level = level + 1) begin : g_level
      localparam integer BITS  = bits(level);
      localparam integer GROWS = level == 0 ? 0 : BITS - bits(level - 1);
      for (node = 0; node << level < COUNT; node = node + 1) begin : g_node
        wire [BITS-1:0] value;
        if (level == 0) begin : g_term
          assign value = terms[node*TERM_BITS +: TERM_BITS];
        end else begin : g_stage
          wire [BITS-1:0] left = {{GROWS{1'b0}}, g_level[level-1].g_node[2*node].value};
          reg  [BITS-1:0] value_q;
          assign value = value_q;
          if ((2 * node + 1) << (level - 1) >= COUNT) begin : g_alone
            always @(posedge clk) value_q <= left;
          end else begin : g_pair
            wire [BITS-1:0] right = {{GROWS{1'b0}}, g_level[level-1].g_node[2*node+1].value};
            always @(posedge clk)
              value_q <= GREATEST == 0 ? left + right : left < right ? right : left;
          end
        end
      end
    end
  endgenerate

  wire [RESULT_BITS-1:0] word = {{RESULT_BITS-bits(LEVELS){1'b0}}, g_level[LEVELS].g_node[0].value};

  generate
    if (ACCUMULATES != 0) begin : g_accumulate
      reg [RESULT_BITS-1:0] total_q;
      assign result = total_q;
      if (GREATEST != 0) begin : g_greatest
        always @(posedge clk) if (take && (first || total_q < word)) total_q <= word;
      end else begin : g_sum
        always @(posedge clk) if (take) total_q <= word + (first ? 0 : total_q);
      end
    end else begin : g_single
      wire unused_control = &{clk, take, first};
      assign result = word;
    end
  endgenerate

endmodule

`default_nettype wire
