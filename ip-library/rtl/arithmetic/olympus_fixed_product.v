// The whole product of two numbers in two's complement, from tiles of at most 27 x 18 bits.
//
// Latency: clog2(TILES) + 2 cycles. One product a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_fixed_product #(
  parameter WIDTH = 32
) (
  input  wire               clk,
  input  wire   [WIDTH-1:0] a,
  input  wire   [WIDTH-1:0] b,
  output wire [2*WIDTH-1:0] product
);

  localparam LEGAL = WIDTH >= 2 && WIDTH <= 53;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  // Each piece has a sign bit above its own, which is zero in all but the highest.
  localparam A_PIECES = (WIDTH + 24) / 26;
  localparam B_PIECES = (WIDTH + 15) / 17;
  localparam A_BITS   = (WIDTH + A_PIECES - 2) / A_PIECES;
  localparam B_BITS   = (WIDTH + B_PIECES - 2) / B_PIECES;
  localparam TILES    = A_PIECES * B_PIECES;
  localparam TOP      = A_BITS + B_BITS + 1;

  reg [WIDTH-1:0] a_q, b_q;
  always @(posedge clk) {a_q, b_q} <= {a, b};

  wire [WIDTH+3:0] a_wide = {{4{a_q[WIDTH-1]}}, a_q};
  wire [WIDTH+3:0] b_wide = {{4{b_q[WIDTH-1]}}, b_q};

  wire [2*WIDTH*TILES-1:0] tiles;

  genvar tile;
  generate
    for (tile = 0; tile < TILES; tile = tile + 1) begin : g_tile
      localparam A_LOW = tile / B_PIECES * A_BITS;
      localparam B_LOW = tile % B_PIECES * B_BITS;
      wire a_sign = tile / B_PIECES == A_PIECES - 1 && a_q[WIDTH-1];
      wire b_sign = tile % B_PIECES == B_PIECES - 1 && b_q[WIDTH-1];

      reg signed [TOP:0] tile_q;
      always @(posedge clk)
        tile_q <= $signed({a_sign, a_wide[A_LOW +: A_BITS]})
                * $signed({b_sign, b_wide[B_LOW +: B_BITS]});

      wire [2*WIDTH+TOP:0] placed = {{(2 * WIDTH){tile_q[TOP]}}, tile_q} << A_LOW + B_LOW;
      assign tiles[2*WIDTH*tile +: 2*WIDTH] = placed[2*WIDTH-1:0];
      wire unused = &{1'b0, placed};
    end
  endgenerate

  wire [2*WIDTH+$clog2(TILES)-1:0] sum;
  olympus_sum_tree #(.TERMS(TILES), .WIDTH(2 * WIDTH)) u_sum (.clk(clk), .terms(tiles), .sum(sum));

  assign product = sum[2*WIDTH-1:0];

  wire unused = &{1'b0, a_wide, b_wide, sum};

endmodule

`default_nettype wire
