// The sum of loose numbers (see olympus_float_unpack) that share an OFFSET, which the sum keeps.
//
// Each term is aligned to the largest exponent, where it loses less than one unit in the last
// place; the additions are exact. Latency: 2 * clog2(TERMS) + 2 cycles. One sum a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_float_sum #(
  parameter TERMS = 2,
  parameter WIDTH = 32  // of a term's mantissa
) (
  input  wire                           clk,
  input  wire            [10*TERMS-1:0] exponents,
  input  wire         [WIDTH*TERMS-1:0] mantissas,
  output wire                     [9:0] exponent,
  output wire [WIDTH+$clog2(TERMS)-1:0] mantissa
);

  localparam LEGAL = TERMS >= 1 && WIDTH >= 2 && WIDTH <= 512;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LEVELS = $clog2(TERMS);

  wire [9:0] target;

  // Two trees of one shape: the first finds the largest exponent, the second adds.
  genvar level, node;
  generate
    for (level = 0; level <= LEVELS; level = level + 1) begin : g_level
      for (node = 0; node << level < TERMS; node = node + 1) begin : g_node
        wire             [9:0] largest;
        wire [WIDTH+level-1:0] sum;

        if (level == 0) begin : g_term
          wire [WIDTH+9:0] term = {exponents[10*node +: 10], mantissas[WIDTH*node +: WIDTH]};
          wire [WIDTH+9:0] waited;
          if (LEVELS == 0) begin : g_alone
            assign waited = term;
          end else begin : g_wait
            olympus_delay #(.WIDTH(WIDTH + 10), .CYCLES(LEVELS)) u_wait (
              .clk(clk), .in(term), .out(waited)
            );
          end
          assign largest = term[WIDTH +: 10];
          olympus_float_align #(.WIDTH(WIDTH)) u_align (
            .clk(clk), .exponent(waited[WIDTH +: 10]), .mantissa(waited[WIDTH-1:0]),
            .target(target), .aligned(sum)
          );
        end else begin : g_pair
          localparam TOP    = WIDTH + level - 2;
          localparam PAIRED = (2 * node + 1) << (level - 1) < TERMS;
          wire   [9:0] left_largest = g_level[level-1].g_node[2*node].largest;
          wire [TOP:0] left_sum     = g_level[level-1].g_node[2*node].sum;
          wire   [9:0] right_largest;
          wire [TOP:0] right_sum;
          if (PAIRED) begin : g_right
            assign right_largest = g_level[level-1].g_node[2*node+1].largest;
            assign right_sum     = g_level[level-1].g_node[2*node+1].sum;
          end else begin : g_no_right
            assign {right_largest, right_sum} = {(TOP + 11){1'b0}};
          end

          reg     [9:0] largest_q;
          reg [TOP+1:0] sum_q;
          always @(posedge clk) begin
            largest_q <= PAIRED && right_largest > left_largest ? right_largest : left_largest;
            sum_q     <= {left_sum[TOP], left_sum} + {right_sum[TOP], right_sum};
          end
          assign {largest, sum} = {largest_q, sum_q};
        end
      end
    end
  endgenerate

  assign target   = g_level[LEVELS].g_node[0].largest;
  assign mantissa = g_level[LEVELS].g_node[0].sum;

  olympus_delay #(.WIDTH(10), .CYCLES(LEVELS + 2)) u_exponent (
    .clk(clk), .in(target), .out(exponent)
  );

endmodule

`default_nettype wire
