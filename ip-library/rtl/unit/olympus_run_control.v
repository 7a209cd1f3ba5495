// Takes a unit through one run: clear, run, drain, report.
//
// An error ends the run early. No new burst starts, those in flight finish, and the status record
// carries the cause. The cores, which may be in mid-job, then stay in reset until the next run.
// So they do after a run of no jobs, with which a program opens the unit, and after `stop`. That
// writes no record, since the program that started the run may be gone, and its memory with it.

`timescale 1ns / 1ps
`default_nettype none

module olympus_run_control #(
  parameter [31:0] PLAN_ID = 32'd0,
  // How long the cores must stay in reset for their memories to be wiped
  parameter        WIPE_CYCLES = 0
) (
  input  wire         clk,
  input  wire         rst,

  // From and to the control registers; `done` is a pulse
  input  wire         start,
  input  wire         stop,
  output wire         idle,
  output wire         done,
  input  wire         no_jobs,
  input  wire         buffer_misaligned,
  input  wire         status_misaligned,

  // Resets everything but the cores and the bus ports, for eight cycles or more before each run
  output wire         clear,
  output wire         core_rst,
  output wire         running,
  // Every output is in a burst that the write ports have taken
  input  wire         work_finished,
  input  wire         bus_idle,
  input  wire         read_error,
  input  wire         write_error,
  // Both stay until `clear`; the number may come a cycle late
  input  wire         guard_fired,
  input  wire  [23:0] guard_number,

  output wire         counting,
  input  wire [255:0] counts,
  input  wire  [31:0] suspects,
  input  wire  [31:0] jobs_started,
  input  wire  [31:0] jobs_finished,
  output wire [511:0] status,
  output wire         send_status,
  input  wire         status_sent
);

  localparam LEGAL = WIPE_CYCLES >= 0;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [31:0] MAGIC = 32'h4d59_4c4f;  // "OLYM"
  // HLS cores need several cycles of reset.
  localparam [2:0] LAST_CLEAR_CYCLE = 3'd7;

  localparam [2:0] IDLE = 3'd0, CLEAR = 3'd1, RUN = 3'd2, DRAIN = 3'd3, REPORT = 3'd4;

  reg  [2:0] state_d, state_q;
  reg  [2:0] clear_cycle_q;
  reg  [3:0] errors_q;
  reg [47:0] cycles_q;
  reg        clear_q, running_q, core_rst_q, misaligned_q, no_jobs_q, stopped_q;

  localparam WIPE_BITS = $clog2(WIPE_CYCLES + 2);

  reg [WIPE_BITS-1:0] wipe_left_q;

  wire wiping  = WIPE_CYCLES != 0 && core_rst_q && wipe_left_q != 0;
  wire cleared = clear_cycle_q == LAST_CLEAR_CYCLE && !wiping;

  // The guards must not take the cores' first, unknown outputs for writes.
  initial clear_q = 1'b1;

  always @* begin
    state_d = state_q;
    case (state_q)
      IDLE:    if (start) state_d = CLEAR;
      CLEAR:   if (cleared) state_d = no_jobs_q || misaligned_q ? DRAIN : RUN;
      RUN:     if (work_finished || stop || errors_q != 4'd0) state_d = DRAIN;
      DRAIN:   if (bus_idle) state_d = REPORT;
      default: if (done) state_d = IDLE;
    endcase
  end

  // Bits 3 and 4 are the vault's.
  wire [31:0] errors = {errors_q[3] ? guard_number : 24'd0, 2'd0, errors_q[3], 2'd0, errors_q[2:0]};

  assign idle     = state_q == IDLE && !start;
  assign clear    = clear_q;
  assign core_rst = core_rst_q;
  assign running  = running_q;
  assign counting = state_q == RUN || state_q == DRAIN;

  // A status pointer that is misaligned could lead anywhere, so nothing is written through it.
  wire is_silent = status_misaligned || stopped_q;

  assign send_status = state_q == REPORT && !is_silent;
  assign done        = state_q == REPORT && (is_silent || (status_sent && bus_idle));
  assign status      = {
    counts, suspects, jobs_started, 16'd0, cycles_q, jobs_finished, errors, PLAN_ID, MAGIC
  };

  always @(posedge clk) begin
    state_q       <= state_d;
    clear_q       <= state_d == CLEAR;
    running_q     <= state_d == RUN;
    clear_cycle_q <= state_q == CLEAR ? clear_cycle_q + 3'd1 : 3'd0;
    no_jobs_q     <= no_jobs;
    misaligned_q  <= status_misaligned || (buffer_misaligned && !no_jobs);

    if (counting || state_q == CLEAR) cycles_q <= cycles_q + 48'd1;
    // An error on the status write itself comes too late for the record, but shows in the registers.
    errors_q <= errors_q |
      {counting && guard_fired, state_q == CLEAR && misaligned_q, write_error, read_error};
    if (rst || (state_q == IDLE && start)) begin
      cycles_q <= 48'd0;
      errors_q <= 4'd0;
    end

    if (state_q == CLEAR && state_d == RUN) core_rst_q <= 1'b0;
    if (state_q == RUN && errors_q != 4'd0) core_rst_q <= 1'b1;
    if ((state_q == RUN && stop) || (state_q == CLEAR && no_jobs_q)) core_rst_q <= 1'b1;

    if (state_q != REPORT) stopped_q <= stop;
    if (wiping) wipe_left_q <= wipe_left_q - 1'b1;
    if (rst || !core_rst_q) wipe_left_q <= WIPE_CYCLES[WIPE_BITS-1:0];

    if (rst) begin
      state_q    <= IDLE;
      clear_q    <= 1'b1;
      running_q  <= 1'b0;
      core_rst_q <= 1'b1;
    end
  end

endmodule

`default_nettype wire
