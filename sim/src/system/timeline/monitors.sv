// Watchers that the simulator binds into each unit. They drive nothing, and are never shipped.
//
// Each prints lines of `olympus-note <scope> <cycle> <event> <numbers>`, and few enough to be free.

/* verilator tracing_off */

// Follows the first jobs of the first run that has any.
module olympus_watch_jobs #(
  parameter CORES = 1,
  parameter SETS  = 1,
  parameter REACH = 1
) (
  input wire                   clk,
  input wire                   rst,
  input wire            [31:0] jobs_started,
  input wire            [31:0] jobs_finished,
  input wire       [CORES-1:0] core_done,
  input wire [CORES*REACH-1:0] core_uses
);

  localparam MOST_JOBS = 4 * SETS + 12;

  reg      [63:0] cycle_q;
  reg      [31:0] started_q, finished_q;
  reg [CORES-1:0] busy_q;
  reg             rst_q, over_q;
  int             core;  // Declared in the loop, it would open a scope with another name.

  always @(posedge clk) if (!over_q) begin
    cycle_q    <= cycle_q + 64'd1;
    rst_q      <= rst;
    started_q  <= jobs_started;
    finished_q <= jobs_finished;
    over_q     <= rst && jobs_started != 0 || jobs_finished == MOST_JOBS;
    if (rst && !rst_q) $display("olympus-note %m %0d run %0d %0d", cycle_q, CORES, SETS);
    if (jobs_started > started_q) $display("olympus-note %m %0d loaded", cycle_q);
    if (jobs_finished > finished_q) $display("olympus-note %m %0d stored", cycle_q);
    for (core = 0; core < CORES; core++) begin
      if (core_uses[core*REACH +: REACH] != 0) begin
        if (!busy_q[core]) $display("olympus-note %m %0d start %0d", cycle_q, core);
        if (core_done[core]) $display("olympus-note %m %0d done %0d", cycle_q, core);
        busy_q[core] <= !core_done[core];
      end
    end
  end

endmodule

// Where calls overlap, the scheduler does not see their ends.
module olympus_watch_ends #(
  parameter CORES = 1,
  parameter CALLS = 1
) (
  input wire             clk,
  input wire [CORES-1:0] core_busy,
  input wire [CORES-1:0] core_done
);

  localparam MOST_JOBS = 5 * CORES * CALLS + 12;

  reg [63:0] cycle_q;
  int        ended_q, core;

  always @(posedge clk) if (ended_q < MOST_JOBS) begin
    cycle_q <= cycle_q + 64'd1;
    ended_q <= ended_q + $countones(core_busy & core_done);
    for (core = 0; core < CORES; core++) begin
      if (core_busy[core] && core_done[core])
        $display("olympus-note %m %0d ended %0d", cycle_q, core);
    end
  end

endmodule

// Counts the beats on a unit's masters, and reports them at intervals that grow with the time.
module olympus_watch_bus #(
  parameter MASTERS = 1
) (
  input wire               clk,      // the unit's, in whose cycles all watchers count
  input wire               bus_clk,
  input wire [MASTERS-1:0] reads,
  input wire [MASTERS-1:0] writes
);

  reg [63:0] cycle_q, next_report_q, reads_q, writes_q;

  always @(posedge bus_clk) begin
    reads_q  <= reads_q + 64'($countones(reads));
    writes_q <= writes_q + 64'($countones(writes));
  end

  always @(posedge clk) begin
    cycle_q <= cycle_q + 64'd1;
    if (cycle_q == next_report_q) begin
      $display("olympus-note %m %0d beats %0d %0d", cycle_q, reads_q, writes_q);
      next_report_q <= cycle_q + 64'd4 + (cycle_q >> 8);
    end
  end

endmodule

/* verilator tracing_on */
