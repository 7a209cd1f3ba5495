// Checks that a stream keeps step with overlapping calls, which have HEIGHT elements each.
//
// A call must have taken its input by `done`. Its output may leave the core's registers after that,
// so too little shows once the core offers nothing, and too much once it has no call.

`timescale 1ns / 1ps
`default_nettype none

module olympus_tally_guard #(
  parameter HEIGHT = 16,
  parameter OUTPUT = 1
) (
  input  wire clk,
  input  wire rst,

  input  wire offered,
  input  wire taken,
  input  wire busy,
  input  wire done,

  output wire wrong
);

  localparam LEGAL = HEIGHT >= 1 && HEIGHT <= 1 << 30 && (OUTPUT == 0 || OUTPUT == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  // Far more than the calls that can be live
  localparam BITS = 16;

  localparam [1:0] PATIENCE = 2'd3;

  wire                                         ends_job;
  wire [(HEIGHT > 1 ? $clog2(HEIGHT) : 1)-1:0] unused_index;
  // The jobs that have passed, less the calls that are done
  reg                               [BITS-1:0] lead_q;
  reg                                    [1:0] quiet_q;
  reg                                          in_job_q;

  wire passes    = taken && ends_job;
  wire is_behind = lead_q[BITS-1];
  wire is_excess = !busy && !is_behind && (lead_q != 0 || in_job_q);

  assign wrong = OUTPUT != 0 ? is_excess || quiet_q == PATIENCE : is_behind;

  always @(posedge clk) begin
    if (passes != done) lead_q <= lead_q + {{BITS - 1{done}}, 1'b1};
    if (taken) in_job_q <= !ends_job;
    quiet_q <= is_behind && !offered ? quiet_q + 2'd1 : 2'd0;
    if (rst) begin
      lead_q   <= 0;
      quiet_q  <= 2'd0;
      in_job_q <= 1'b0;
    end
  end

  olympus_row_counter #(.ROWS(HEIGHT)) u_job (
    .clk  (clk),
    .rst  (rst),
    .step (taken),
    .row  (unused_index),
    .last (ends_job)
  );

endmodule

`default_nettype wire
