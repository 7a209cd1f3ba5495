// Follows overlapping calls from `ready` to `done`.
//
// The scheduler is told that a call is over once the core has taken its inputs, and so starts the
// next. A core ends its calls in order, and its outputs belong to the oldest through the cycle of
// `done`. Job j is on core j mod CORES, and `computed` hands the jobs on in that order.
// Latency: two cycles from `done` to `computed`. Throughput: one job a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_call_ends #(
  parameter CORES = 2,
  parameter REACH = 2,  // sets of outputs that a core uses in turn
  parameter CALLS = 4   // jobs that one core can have between their start and `computed`
) (
  input  wire                   clk,
  input  wire                   rst,

  input  wire       [CORES-1:0] core_start,
  input  wire       [CORES-1:0] core_ready,
  input  wire       [CORES-1:0] core_done,

  // The core has finished with the inputs of the call that is starting
  output wire       [CORES-1:0] core_taken,
  // It has a call
  output wire       [CORES-1:0] core_busy,
  // Bit c * REACH + i: core c is writing the i-th of its sets
  output wire [CORES*REACH-1:0] core_uses,
  output wire                   computed
);

  localparam LEGAL = CORES >= 1 && REACH >= 1 && CALLS >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire [CORES-1:0] next_to_store, has_ended;
  reg              computed_q;

  wire [CORES-1:0] collect = next_to_store & has_ended;

  assign computed = computed_q;

  always @(posedge clk) computed_q <= collect != 0 && !rst;

  olympus_rotor #(.COUNT(CORES)) u_next_to_store (
    .clk  (clk),
    .rst  (rst),
    .step (collect != 0),
    .at   (next_to_store)
  );

  genvar core;
  generate
    for (core = 0; core < CORES; core = core + 1) begin : g_core
      wire             has_taken;
      wire       [1:0] unused_full;
      wire [REACH-1:0] set;

      wire ends = core_busy[core] && core_done[core];

      // A lone call that is done has taken its inputs, whether or not it said so.
      assign core_taken[core] = core_start[core] && (core_ready[core] || (ends && !has_taken));
      assign core_busy[core]  = core_start[core] || has_taken;

      assign core_uses[core*REACH +: REACH] = core_busy[core] ? set : 0;

      olympus_tokens #(.MOST(CALLS)) u_taken (
        .clk  (clk),
        .rst  (rst),
        .give (core_taken[core]),
        .take (ends),
        .any  (has_taken),
        .full (unused_full[0])
      );

      olympus_tokens #(.MOST(CALLS)) u_ended (
        .clk  (clk),
        .rst  (rst),
        .give (ends),
        .take (collect[core]),
        .any  (has_ended[core]),
        .full (unused_full[1])
      );

      olympus_rotor #(.COUNT(REACH)) u_set (
        .clk  (clk),
        .rst  (rst),
        .step (ends),
        .at   (set)
      );
    end
  endgenerate

endmodule

`default_nettype wire
