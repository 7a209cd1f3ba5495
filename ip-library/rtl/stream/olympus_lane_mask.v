// Zeroes the lanes of a word that TKEEP or TSTRB marks as no data.
//
// A mask that is all low leaves the word as it is. Then TKEEP has dropped the whole transfer, or
// TSTRB is one that the core never sets. No latency.

`timescale 1ns / 1ps
`default_nettype none

module olympus_lane_mask #(
  parameter WIDTH     = 32,
  parameter LANES     = 4,
  parameter LANE_BITS = 8
) (
  input  wire [LANES-1:0] mask,
  input  wire [WIDTH-1:0] in_data,
  output wire [WIDTH-1:0] out_data
);

  localparam LEGAL = LANES >= 1 && LANE_BITS >= 1 && WIDTH >= 1 && WIDTH <= LANES * LANE_BITS;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire is_unset = mask == {LANES{1'b0}};

  genvar lane;
  generate
    for (lane = 0; lane * LANE_BITS < WIDTH; lane = lane + 1) begin : g_lane
      localparam LOW  = lane * LANE_BITS;
      localparam BITS = WIDTH - LOW < LANE_BITS ? WIDTH - LOW : LANE_BITS;

      assign out_data[LOW +: BITS] = mask[lane] || is_unset ? in_data[LOW +: BITS] : {BITS{1'b0}};
    end
  endgenerate

endmodule

`default_nettype wire
