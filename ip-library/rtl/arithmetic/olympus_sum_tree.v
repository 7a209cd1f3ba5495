// The exact sum of numbers in two's complement.
//
// Latency: clog2(TERMS) cycles. One sum a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_sum_tree #(
  parameter TERMS = 3,
  parameter WIDTH = 16  // of a term
) (
  input  wire                           clk,
  input  wire         [WIDTH*TERMS-1:0] terms,
  output wire [WIDTH+$clog2(TERMS)-1:0] sum
);

  localparam LEGAL = TERMS >= 1 && WIDTH >= 2;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LEVELS = $clog2(TERMS);

  // These scopes are not named like those of olympus_real_dot, which would confuse Verilator.
  genvar level, node;
  generate
    for (level = 0; level <= LEVELS; level = level + 1) begin : g_rank
      for (node = 0; node << level < TERMS; node = node + 1) begin : g_adder
        wire [WIDTH+level-1:0] value;
        if (level == 0) begin : g_term
          assign value = terms[WIDTH*node +: WIDTH];
        end else begin : g_pair
          localparam TOP = WIDTH + level - 2;
          wire [TOP:0] left = g_rank[level-1].g_adder[2*node].value;
          wire [TOP:0] right;
          if ((2 * node + 1) << (level - 1) < TERMS) begin : g_right
            assign right = g_rank[level-1].g_adder[2*node+1].value;
          end else begin : g_no_right
            assign right = {(TOP + 1){1'b0}};
          end

          reg [TOP+1:0] sum_q;
          always @(posedge clk) sum_q <= {left[TOP], left} + {right[TOP], right};
          assign value = sum_q;
        end
      end
    end
  endgenerate

  assign sum = g_rank[LEVELS].g_adder[0].value;

  wire unused = clk;  // by a single term

endmodule

`default_nettype wire
