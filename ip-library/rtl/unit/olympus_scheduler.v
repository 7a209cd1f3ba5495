// Passes each buffer set round the loop free, loading, ready, running, storing.
//
// Job j uses core j mod CORES and set j mod SETS. Every party takes the sets in that order, so a
// hand-over is only a pulse, and the state of the sets is a few counters. Cores may finish out of
// order; their jobs are stored in order. Throughput: one job a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_scheduler #(
  parameter CORES    = 2,
  parameter SETS     = 4,
  parameter REACH    = 2,     // SETS / gcd(CORES, SETS)
  parameter AHEAD    = SETS,  // jobs that a loader or a storer can be ahead of the others
  parameter LOADERS  = 1,
  parameter STORERS  = 1,
  parameter JOB_BITS = 32
) (
  input  wire                   clk,
  input  wire                   rst,

  // No job starts or is counted as finished while this is low
  input  wire                   running,
  input  wire    [JOB_BITS-1:0] jobs,
  output wire    [JOB_BITS-1:0] jobs_started,
  output wire    [JOB_BITS-1:0] jobs_finished,
  output wire                   all_finished,

  // Loaders begin with every set, and get each back with `freed`
  output wire                   freed,
  input  wire     [LOADERS-1:0] loaded,
  output wire                   computed,
  input  wire     [STORERS-1:0] stored,

  output wire       [CORES-1:0] core_start,
  input  wire       [CORES-1:0] core_ready,
  input  wire       [CORES-1:0] core_done,
  // Bit c * REACH + i: core c is running on set (c + i * CORES) mod SETS
  output wire [CORES*REACH-1:0] core_uses
);

  localparam LEGAL = CORES >= 1 && SETS >= CORES && REACH >= 1 && REACH * CORES % SETS == 0
    && AHEAD >= SETS && LOADERS >= 1 && STORERS >= 1 && JOB_BITS >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg [JOB_BITS-1:0] started_q, finished_q;

  reg              has_more_q, all_finished_q, computed_q;
  wire             job_loaded, job_stored;
  wire [CORES-1:0] next_to_start, next_to_store, core_computed;

  wire             may_start = running && has_more_q;
  wire             dispatch  = job_loaded && may_start;
  wire [CORES-1:0] collect   = next_to_store & core_computed;

  // If started_q + dispatch is `jobs`, these are the carries of that sum. So no adder is needed to tell.
  wire [JOB_BITS:0] carries     = {started_q & ~jobs, dispatch};
  wire              unused_bits = carries[JOB_BITS];

  assign jobs_started  = started_q;
  assign jobs_finished = finished_q;
  assign all_finished  = all_finished_q;
  assign computed      = computed_q;
  assign freed         = job_stored && running;

  always @(posedge clk) begin
    if (dispatch) started_q <= started_q + 1'b1;
    if (freed) finished_q <= finished_q + 1'b1;
    has_more_q     <= (started_q ^ jobs) != carries[JOB_BITS-1:0];
    all_finished_q <= finished_q == jobs;
    computed_q     <= collect != 0;
    if (rst) begin
      started_q      <= 0;
      finished_q     <= 0;
      has_more_q     <= 1'b0;
      all_finished_q <= 1'b0;
      computed_q     <= 1'b0;
    end
  end

  olympus_join #(.PARTIES(LOADERS), .MOST(AHEAD)) u_loaded (
    .clk      (clk),
    .rst      (rst),
    .finished (loaded),
    .valid    (job_loaded),
    .ready    (may_start)
  );

  olympus_join #(.PARTIES(STORERS), .MOST(AHEAD)) u_stored (
    .clk      (clk),
    .rst      (rst),
    .finished (stored),
    .valid    (job_stored),
    .ready    (running)
  );

  olympus_rotor #(.COUNT(CORES)) u_next_to_start (
    .clk  (clk),
    .rst  (rst),
    .step (dispatch),
    .at   (next_to_start)
  );

  olympus_rotor #(.COUNT(CORES)) u_next_to_store (
    .clk  (clk),
    .rst  (rst),
    .step (collect != 0),
    .at   (next_to_store)
  );

  genvar core;
  generate
    for (core = 0; core < CORES; core = core + 1) begin : g_core
      olympus_core_slot #(.REACH(REACH)) u_slot (
        .clk      (clk),
        .rst      (rst),
        .assigned (dispatch && next_to_start[core]),
        .computed (core_computed[core]),
        .taken    (collect[core]),
        .start    (core_start[core]),
        .ready    (core_ready[core]),
        .done     (core_done[core]),
        .uses     (core_uses[core*REACH +: REACH])
      );
    end
  endgenerate

endmodule

`default_nettype wire
