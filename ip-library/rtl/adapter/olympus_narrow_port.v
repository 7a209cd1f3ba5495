// Lets the DMA load or store a memory in rows that are narrower than its words.
//
// It is combinational, but for the lane of a read, whose data follows by one cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_narrow_port #(
  parameter WIDTH = 8,  // of a row
  parameter LANES = 4   // rows in a word
) (
  input  wire                     clk,

  // The low bits of the row's number
  input  wire [$clog2(LANES)-1:0] lane,
  output wire [LANES*WIDTH/8-1:0] write_mask,  // a bit for each byte
  input  wire   [LANES*WIDTH-1:0] read_word,
  output wire         [WIDTH-1:0] read_row
);

  localparam LEGAL = WIDTH >= 8 && WIDTH % 8 == 0 && LANES >= 2 && LANES == 1 << $clog2(LANES);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [LANES*WIDTH/8-1:0] FIRST_LANE = {LANES * WIDTH / 8{1'b1}} >> (LANES - 1) * WIDTH / 8;

  reg [$clog2(LANES)-1:0] lane_q;

  assign write_mask = FIRST_LANE << lane * (WIDTH / 8);
  assign read_row   = read_word[lane_q*WIDTH +: WIDTH];

  always @(posedge clk) lane_q <= lane;

endmodule

`default_nettype wire
