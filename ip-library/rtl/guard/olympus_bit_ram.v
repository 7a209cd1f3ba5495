// Single bits in LUT memory, zero at power-up, with one port that reads and writes and one that reads.
//
// Reads are combinational. It is cut into pieces of 256, the deepest that Yosys maps for UltraScale.

`timescale 1ns / 1ps
`default_nettype none

module olympus_bit_ram #(
  parameter ADDR_BITS = 9,
  parameter HEIGHT    = 300
) (
  input  wire                 clk,

  input  wire                 write,
  input  wire [ADDR_BITS-1:0] addr,
  input  wire                 wdata,
  output wire                 rdata,

  input  wire [ADDR_BITS-1:0] other_addr,
  output wire                 other_rdata
);

  localparam LEGAL = HEIGHT >= 1 && ADDR_BITS >= 1 && ADDR_BITS >= $clog2(HEIGHT);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam PIECE_BITS = 8;
  localparam PIECES     = ((HEIGHT - 1) >> PIECE_BITS) + 1;

  wire [PIECES-1:0] here, there, own, others;

  assign rdata       = (own & here) != 0;
  assign other_rdata = (others & there) != 0;

  genvar piece;
  generate
    for (piece = 0; piece < PIECES; piece = piece + 1) begin : g_piece
      localparam LEFT = HEIGHT - (piece << PIECE_BITS);
      localparam BITS = LEFT >> PIECE_BITS != 0 ? PIECE_BITS : LEFT > 1 ? $clog2(LEFT) : 1;

      (* ram_style = "distributed" *) reg bits[0:(1<<BITS)-1];

      integer i;
      initial for (i = 0; i < 1 << BITS; i = i + 1) bits[i] = 1'b0;

      assign here[piece]   = addr >> PIECE_BITS == piece;
      assign there[piece]  = other_addr >> PIECE_BITS == piece;
      assign own[piece]    = bits[addr[BITS-1:0]];
      assign others[piece] = bits[other_addr[BITS-1:0]];

      always @(posedge clk) if (write && here[piece]) bits[addr[BITS-1:0]] <= wdata;
    end
  endgenerate

endmodule

`default_nettype wire
