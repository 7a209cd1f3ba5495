// Lets a stream stand in for the loaders of a core that has only streams, so that a call starts once
// its first element has come, and not before.

`timescale 1ns / 1ps
`default_nettype none

module olympus_admit #(
  parameter HEIGHT = 4,  // elements in a call
  parameter SETS   = 2   // calls that may be under way
) (
  input  wire clk,
  input  wire rst,

  // From and to the scheduler: a pulse for each call
  input  wire freed,
  output wire admitted,

  input  wire in_valid,
  output wire in_ready,
  output wire out_valid,
  input  wire out_ready
);

  localparam LEGAL = HEIGHT >= 1 && SETS >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg  first_q;
  wire has_set, last, unused_full;

  wire open = has_set || !first_q;
  wire step = in_valid && in_ready;

  assign in_ready  = out_ready && open;
  assign out_valid = in_valid && open;
  assign admitted  = step && first_q;

  always @(posedge clk) if (rst || step) first_q <= rst || last;

  olympus_tokens #(.MOST(SETS), .INITIAL(SETS)) u_sets (
    .clk  (clk),
    .rst  (rst),
    .give (freed),
    .take (admitted),
    .any  (has_set),
    .full (unused_full)
  );

  wire [(HEIGHT > 1 ? $clog2(HEIGHT) : 1)-1:0] unused_place;

  olympus_row_counter #(.ROWS(HEIGHT)) u_elements (
    .clk  (clk),
    .rst  (rst),
    .step (step),
    .row  (unused_place),
    .last (last)
  );

endmodule

`default_nettype wire
