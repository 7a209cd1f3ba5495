// Waits for several parties that each finish the same jobs in order, at their own pace.

`timescale 1ns / 1ps
`default_nettype none

module olympus_join #(
  parameter PARTIES = 2,
  parameter MOST    = 4   // jobs by which a party can be ahead
) (
  input  wire               clk,
  input  wire               rst,

  input  wire [PARTIES-1:0] finished,

  // Every party has finished the oldest job that is not yet taken
  output wire               valid,
  input  wire               ready
);

  localparam LEGAL = PARTIES >= 1 && MOST >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire [PARTIES-1:0] ahead, unused_full;

  assign valid = &ahead;

  genvar party;
  generate
    for (party = 0; party < PARTIES; party = party + 1) begin : g_party
      olympus_tokens #(.MOST(MOST)) u_jobs (
        .clk  (clk),
        .rst  (rst),
        .give (finished[party]),
        .take (valid && ready),
        .any  (ahead[party]),
        .full (unused_full[party])
      );
    end
  endgenerate

endmodule

`default_nettype wire
