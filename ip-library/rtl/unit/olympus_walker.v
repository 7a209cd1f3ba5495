// Walks one array through the buffer sets in order, a row each step, to load, clear or store it.
//
// Each `granted` pulse hands it the next set, and it hands that back with a `finished` pulse one
// cycle after the last row. It can begin the next set without a gap.

`timescale 1ns / 1ps
`default_nettype none

module olympus_walker #(
  parameter SETS     = 2,
  parameter OWNED    = 2,     // sets that it has after reset
  parameter AHEAD    = SETS,  // jobs that it can be granted: more, where a set is a queue
  parameter ROWS     = 16,
  parameter ROW_BITS = ROWS > 1 ? $clog2(ROWS) : 1
) (
  input  wire                clk,
  input  wire                rst,

  input  wire                granted,
  output wire                finished,

  // It steps in each cycle in which both are high
  output wire                has_set,
  input  wire                go,

  // One-hot in a step, and zero otherwise
  output wire     [SETS-1:0] enable,
  output wire [ROW_BITS-1:0] row
);

  localparam LEGAL = SETS >= 1 && OWNED >= 0 && OWNED <= SETS && AHEAD >= SETS && ROWS >= 1
    && ROW_BITS >= 1 && ROW_BITS >= $clog2(ROWS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire [SETS-1:0] set;
  wire            last, unused_full;
  reg             finished_q;

  wire step     = has_set && go;
  wire set_done = step && last;

  assign enable   = step ? set : 0;
  assign finished = finished_q;

  always @(posedge clk) finished_q <= set_done && !rst;

  olympus_tokens #(.MOST(AHEAD), .INITIAL(OWNED)) u_owned (
    .clk  (clk),
    .rst  (rst),
    .give (granted),
    .take (set_done),
    .any  (has_set),
    .full (unused_full)
  );

  olympus_rotor #(.COUNT(SETS)) u_set (
    .clk  (clk),
    .rst  (rst),
    .step (set_done),
    .at   (set)
  );

  olympus_row_counter #(.ROWS(ROWS)) u_rows (
    .clk  (clk),
    .rst  (rst),
    .step (step),
    .row  (row),
    .last (last)
  );

endmodule

`default_nettype wire
