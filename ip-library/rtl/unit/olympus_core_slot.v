// Runs one core's jobs, one after another, under ap_ctrl_hs.
//
// `start` stays high through the cycle of `ready`, and the next job can start in the cycle after
// `done`. The core keeps its buffer set through the cycle of `done`, in which it may still write.

`timescale 1ns / 1ps
`default_nettype none

module olympus_core_slot #(
  parameter REACH = 2  // buffer sets that the core uses in turn
) (
  input  wire             clk,
  input  wire             rst,

  // A job is loaded for this core
  input  wire             assigned,
  // The core has finished a job that is not yet taken
  output wire             computed,
  input  wire             taken,

  output wire             start,
  input  wire             ready,
  input  wire             done,
  // One-hot while a job runs, and zero otherwise
  output wire [REACH-1:0] uses
);

  localparam LEGAL = REACH >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire             has_job;
  wire       [1:0] unused_full;
  wire [REACH-1:0] next_set;
  reg              start_q, busy_q;
  reg  [REACH-1:0] uses_q;

  wire free   = !busy_q || done;
  wire launch = free && has_job;

  assign start = start_q;
  assign uses  = uses_q;

  always @(posedge clk) begin
    if (ready) start_q <= 1'b0;
    if (free) begin
      start_q <= has_job;
      busy_q  <= has_job;
      uses_q  <= has_job ? next_set : 0;
    end
    if (rst) begin
      start_q <= 1'b0;
      busy_q  <= 1'b0;
      uses_q  <= 0;
    end
  end

  olympus_rotor #(.COUNT(REACH)) u_next_set (
    .clk  (clk),
    .rst  (rst),
    .step (launch),
    .at   (next_set)
  );

  olympus_tokens #(.MOST(REACH)) u_waiting (
    .clk  (clk),
    .rst  (rst),
    .give (assigned),
    .take (launch),
    .any  (has_job),
    .full (unused_full[0])
  );

  olympus_tokens #(.MOST(REACH)) u_computed (
    .clk  (clk),
    .rst  (rst),
    .give (busy_q && done),
    .take (taken),
    .any  (computed),
    .full (unused_full[1])
  );

endmodule

`default_nettype wire
