// Generated from system.yaml:4. Edit there, then run `olympus build`.
//
// One copy of scale, with the memories that it does not share.

`timescale 1ns / 1ps
`default_nettype none

module scale_scale_core (
  input  wire        clk,
  input  wire        rst,
  input  wire        clear,

  // ap_ctrl_hs; `busy` is high from start through done
  input  wire        start,
  output wire        ready,
  output wire        done,
  input  wire        busy,

  // To and from the buffer set that this core is running on
  output wire  [1:0] enables,
  output wire [43:0] request,
  input  wire [31:0] response,

  // Scalars of the run
  input  wire [31:0] gain_value,

  // A pulse from each guard that fires
  output wire        breaches
);

  wire x_p0_en;
  wire y_p0_en;

  assign enables = {y_p0_en, x_p0_en};

  wire  [5:0] x_p0_addr;
  wire  [5:0] y_p0_addr;
  wire [31:0] y_p0_wdata;

  assign request = {y_p0_wdata, y_p0_addr, x_p0_addr};

  wire [31:0] x_p0_rdata;

  assign x_p0_rdata = response;

  wire guarded_start;

  // ---- Control, and pins that carry nothing ----------------------------------------------------

  wire core_ap_idle;

  // ---- x: 64 x 32 ------------------------------------------------------------------------------

  wire core_x_ce0;

  assign x_p0_en = core_x_ce0;

  // ---- y: 64 x 32 ------------------------------------------------------------------------------

  wire core_y_ce0;
  wire core_y_we0;

  assign y_p0_en = core_y_ce0 & core_y_we0;

  // ---- Guards ----------------------------------------------------------------------------------

  wire y_sweeping;
  wire y_unfilled;

  olympus_fill_guard #(
    .PORTS     (1),
    .ADDR_BITS (6),
    .HEIGHT    (64),
    .BLOCK     (0)
  ) u_y_guard (
    .writes   (y_p0_en & busy),
    .addr     (y_p0_addr),
    .done     (busy & done),
    .clk      (clk),
    .rst      (clear),
    .sweeping (y_sweeping),
    .unfilled (y_unfilled)
  );

  assign guarded_start = start & ~y_sweeping;

  reg  breaches_q;

  // The core left a word of `y` unwritten; without `full: true` such words are zero.
  always @(posedge clk) breaches_q <= y_unfilled;

  assign breaches = breaches_q;

  // ---- The core --------------------------------------------------------------------------------

  scale u_core (
    .ap_clk     (clk),
    .ap_rst     (rst),
    .ap_start   (guarded_start),
    .ap_ready   (ready),
    .ap_done    (done),
    .ap_idle    (core_ap_idle),
    .gain       (gain_value),
    .x_ce0      (core_x_ce0),
    .x_address0 (x_p0_addr),
    .x_q0       (x_p0_rdata),
    .y_ce0      (core_y_ce0),
    .y_address0 (y_p0_addr),
    .y_d0       (y_p0_wdata),
    .y_we0      (core_y_we0)
  );

  // Left unread on purpose.
  wire unused_bits = core_ap_idle;

endmodule

`default_nettype wire
