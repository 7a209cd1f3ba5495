// Ends a call of a core with streams: it lets the last outputs leave, resets the core, and only
// then says `done`.
//
// The reset empties the register slices in which the core holds input that it took and did not use.
// Latency: LINGER cycles in a row of `quiet`, then RESET + SETTLE cycles.

`timescale 1ns / 1ps
`default_nettype none

module olympus_call_tail #(
  parameter LINGER = 2,
  parameter RESET  = 2,
  parameter SETTLE = 3   // cycles for a reset that the core registers to pass
) (
  input  wire clk,
  input  wire rst,

  input  wire busy,
  output wire done,

  input  wire core_done,
  output wire core_rst,
  // Low during the tail, in which the core must get neither a start nor an input
  output wire open,
  // No output has anything left to give
  input  wire quiet
);

  localparam LEGAL = LINGER >= 0 && RESET >= 0 && SETTLE >= 0 && LINGER + RESET >= 1
    && (RESET >= 1 || SETTLE == 0);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam STEPS = LINGER + RESET + SETTLE;
  localparam [STEPS:0] OPEN      = 1;
  localparam [STEPS:0] LINGERING = (2 << LINGER) - 2;
  localparam [STEPS:0] RESETTING = (2 << LINGER + RESET) - (2 << LINGER);

  // One-hot
  reg [STEPS:0] step_d, step_q;
  reg           core_rst_q;

  wire lingers = (step_q & LINGERING) != 0 && !quiet;

  always @* begin
    step_d = {step_q[STEPS-1:0], step_q[STEPS]};
    if (lingers) step_d = OPEN << 1;
    if (rst || (open && !(busy && core_done))) step_d = OPEN;
  end

  assign open     = step_q[0];
  assign done     = step_q[STEPS] && !lingers;
  assign core_rst = rst || core_rst_q;

  always @(posedge clk) begin
    step_q     <= step_d;
    core_rst_q <= (step_d & RESETTING) != 0;
  end

endmodule

`default_nettype wire
