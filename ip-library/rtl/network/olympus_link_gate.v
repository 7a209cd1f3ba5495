// Lets exactly one run's jobs pass between a unit and a link, which knows nothing of runs.
//
// A job is HEIGHT items or, if MARKED, ends with an item whose top bit is set. No latency.

`timescale 1ns / 1ps
`default_nettype none

module olympus_link_gate #(
  parameter WIDTH  = 32,  // with the mark
  parameter HEIGHT = 16,
  parameter MARKED = 0
) (
  input  wire             clk,
  input  wire             rst,

  input  wire             running,
  input  wire      [31:0] jobs,
  output wire      [31:0] jobs_finished,
  output wire             all_finished,

  input  wire             in_valid,
  output wire             in_ready,
  input  wire [WIDTH-1:0] in_data,

  output wire             out_valid,
  input  wire             out_ready,
  output wire [WIDTH-1:0] out_data
);

  localparam LEGAL = WIDTH >= 1 && HEIGHT >= 1 && (MARKED == 0 || MARKED == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire [(HEIGHT > 1 ? $clog2(HEIGHT) : 1)-1:0] unused_row;
  wire last_row;

  wire is_open = running && !all_finished;
  wire moves   = in_valid && in_ready;

  assign in_ready  = is_open && out_ready;
  assign out_valid = is_open && in_valid;
  assign out_data  = in_data;

  olympus_row_counter #(.ROWS(HEIGHT)) u_items (
    .clk  (clk),
    .rst  (rst),
    .step (moves),
    .row  (unused_row),
    .last (last_row)
  );

  olympus_job_counter u_jobs (
    .clk   (clk),
    .rst   (rst),
    .jobs  (jobs),
    .step  (moves && (MARKED != 0 ? in_data[WIDTH-1] : last_row)),
    .count (jobs_finished),
    .all   (all_finished)
  );

endmodule

`default_nettype wire
