// A scalar Kalman filter over ROWS * LANES series, each with its own start and its own variance, so
// that a NaN can stand for a measurement that is missing.
//
// Each step takes max(ROWS, 48) cycles, since a gain needs the variance that the last step left.

`timescale 1ns / 1ps
`default_nettype none

module olympus_kalman_gaps #(
  parameter STEPS = 8,
  parameter ROWS  = 2,
  parameter LANES = 2,
  // Not to be set.
  parameter BITS     = $clog2(STEPS * ROWS + 1),
  parameter ROW_BITS = ROWS > 1 ? $clog2(ROWS) : 1
) (
  input  wire                ap_clk,
  input  wire                ap_rst,
  input  wire                ap_start,
  output wire                ap_done,
  output wire                ap_idle,
  output wire                ap_ready,

  output reg      [BITS-1:0] z_address0,
  output wire                z_ce0,
  input  wire [32*LANES-1:0] z_q0,

  output wire [ROW_BITS-1:0] x0_address0,
  output wire                x0_ce0,
  input  wire [32*LANES-1:0] x0_q0,

  output wire [ROW_BITS-1:0] p0_address0,
  output wire                p0_ce0,
  input  wire [32*LANES-1:0] p0_q0,

  output reg      [BITS-1:0] x_address0,
  output wire                x_ce0,
  output wire                x_we0,
  output wire [32*LANES-1:0] x_d0,

  output wire [ROW_BITS-1:0] p_address0,
  output wire                p_ce0,
  output wire                p_we0,
  output wire [32*LANES-1:0] p_d0,

  input  wire         [31:0] n,  // time steps in a series
  input  wire         [31:0] q, r
);

  localparam PERIOD     = ROWS > 48 ? ROWS : 48;
  localparam PHASE_BITS = $clog2(PERIOD);
  localparam [31:0] LAST_ROW = ROWS - 1, LAST_PHASE = PERIOD - 1;

  wire start, writes_last;
  wire unused = &{1'b0, q[31], r[31]};

  olympus_call u_call (
    .ap_clk(ap_clk), .ap_rst(ap_rst), .ap_start(ap_start), .ap_done(ap_done), .ap_idle(ap_idle),
    .ap_ready(ap_ready), .start(start), .finish(x_ce0 && writes_last || start && n == 0)
  );

  reg [PHASE_BITS-1:0] phase_q;
  reg       [BITS-1:0] remaining_q;
  reg   [ROW_BITS-1:0] row_q;
  reg                  running_q, reading_q, first_step_q, valid_q, first_q, last_q;

  wire last_row  = phase_q == LAST_ROW[PHASE_BITS-1:0];
  wire is_last   = last_row && remaining_q == 1;
  wire step_ends = phase_q == LAST_PHASE[PHASE_BITS-1:0];

  assign z_ce0                 = running_q && reading_q;
  assign {x0_address0, x0_ce0} = {phase_q[ROW_BITS-1:0], z_ce0 && first_step_q};
  assign {p0_address0, p0_ce0} = {x0_address0, x0_ce0};

  always @(posedge ap_clk) begin
    phase_q <= step_ends ? {PHASE_BITS{1'b0}} : phase_q + 1'b1;
    if (last_row) reading_q <= 1'b0;
    if (step_ends) {reading_q, first_step_q, remaining_q} <= {2'b10, remaining_q - 1'b1};
    if (is_last) running_q <= 1'b0;
    if (z_ce0) z_address0 <= z_address0 + 1'b1;
    if (x_ce0) x_address0 <= x_address0 + 1'b1;
    {valid_q, first_q, last_q, row_q} <= {z_ce0, first_step_q, is_last, x0_address0};
    if (start) begin
      {running_q, reading_q, first_step_q, remaining_q} <= {n != 0, 2'b11, n[BITS-1:0]};
      {phase_q, z_address0, x_address0}                 <= 0;
    end
    if (ap_rst) {running_q, valid_q} <= 2'b00;
  end

  // The estimates start 38 cycles after the variances, to meet their gains.

  wire [ROW_BITS-1:0] lane_row;
  wire                lane_valid, lane_last, is_first, writes_p_last;
  reg                 writes_q, writes_last_q;

  olympus_delay #(.CYCLES(37)) u_first (.clk(ap_clk), .in(first_q), .out(is_first));
  olympus_escort #(.WIDTH(ROW_BITS + 1), .CYCLES(38)) u_to_lanes (
    .clk(ap_clk), .rst(ap_rst), .in_valid(valid_q), .in_tag({last_q, row_q}),
    .out_valid(lane_valid), .out_tag({lane_last, lane_row})
  );
  olympus_escort #(.WIDTH(ROW_BITS + 1), .CYCLES(11)) u_to_outputs (
    .clk(ap_clk), .rst(ap_rst), .in_valid(lane_valid), .in_tag({lane_last, lane_row}),
    .out_valid(p_ce0), .out_tag({writes_p_last, p_address0})
  );

  always @(posedge ap_clk) {writes_q, writes_last_q} <= {p_ce0 && !ap_rst, writes_p_last};

  assign {x_ce0, x_we0, p_we0, writes_last} = {writes_q, writes_q, p_ce0, writes_last_q};

  genvar lane;
  generate
    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      wire [31:0] z_given     = z_q0[32*lane +: 32];
      wire        missing     = &z_given[30:23] && |z_given[22:0];
      wire        unused_sign = p0_q0[32*lane + 31];
      wire [31:0] z, x0;
      wire [50:0] start_value;
      wire [33:0] gain;
      wire        is_missing;
      reg  [50:0] x0_q;
      reg  [31:0] z_q;
      reg         restarts_q;

      olympus_kalman_variance #(.ROWS(ROWS), .BITS(ROW_BITS)) u_variance (
        .clk(ap_clk), .rst(ap_rst), .valid(valid_q), .row(row_q), .first(first_q), .missing(missing),
        .p0(p0_q0[32*lane +: 31]), .q(q[30:0]), .r(r[30:0]), .gain(gain), .p(p_d0[32*lane +: 32])
      );
      olympus_delay #(.WIDTH(65), .CYCLES(37)) u_sample (
        .clk(ap_clk), .in({missing, z_given, x0_q0[32*lane +: 32]}), .out({is_missing, z, x0})
      );
      olympus_float_unpack #(.WIDTH(41)) u_x0 (
        .value(x0), .exponent(start_value[50:41]), .mantissa(start_value[40:0])
      );

      // Without noise the gain is 1, which a fraction cannot hold: no trace of the estimate may remain.
      wire forgets = r[30:23] == 8'd0 && !is_missing;

      always @(posedge ap_clk) begin
        {restarts_q, x0_q} <= {is_first || forgets, forgets ? 51'd0 : start_value};
        z_q                <= is_missing ? 32'd0 : z;
      end

      olympus_kalman_lane #(.ROWS(ROWS), .BITS(ROW_BITS)) u_lane (
        .clk(ap_clk), .rst(ap_rst), .valid(lane_valid), .row(lane_row), .first(restarts_q),
        .x0(x0_q), .z(z_q), .gain(gain), .estimate(x_d0[32*lane +: 32])
      );
    end
  endgenerate

endmodule

`default_nettype wire
