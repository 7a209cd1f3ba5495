// The function of smooth.cpp, with the ports that Vitis HLS would give it.
// No HLS tool made this file: it is written by hand in the style of that tool's output.
//
// The three loops run one after another. Each reads a word a cycle, and writes its result in the
// next cycle.

`timescale 1ns / 1ps
`default_nettype none

module smooth (
  input  wire        ap_clk,
  input  wire        ap_rst,
  input  wire        ap_start,
  output wire        ap_done,
  output wire        ap_idle,
  output wire        ap_ready,

  output wire [8:0]  x_address0,
  output wire        x_ce0,
  input  wire [15:0] x_q0,

  output wire [8:0]  y_address0,
  output wire        y_ce0,
  output wire        y_we0,
  output wire [31:0] y_d0,

  output wire [8:0]  scaled_address0,
  output wire        scaled_ce0,
  output wire        scaled_we0,
  output wire [31:0] scaled_d0,
  input  wire [31:0] scaled_q0,

  output wire [8:0]  forward_address0,
  output wire        forward_ce0,
  output wire        forward_we0,
  output wire [31:0] forward_d0,
  input  wire [31:0] forward_q0,

  input  wire [7:0]  gain
);

  localparam [1:0] IDLE = 2'd0, SCALE = 2'd1, FORWARD = 2'd2, BACKWARD = 2'd3;

  reg [1:0]  loop_q;
  reg [9:0]  step_q;       // 0 to 512: reads in steps 0 to 511, writes in steps 1 to 512
  reg [8:0]  write_index_q;
  reg [31:0] neighbour_q;  // `before` or `after`

  wire        last       = step_q[9];
  wire        reading    = !last;
  wire        writing    = step_q != 10'd0;
  wire [8:0]  read_index = loop_q == BACKWARD ? ~step_q[8:0] : step_q[8:0];
  wire [31:0] sample     = loop_q == FORWARD ? scaled_q0 : forward_q0;
  wire [31:0] average    = (sample + neighbour_q) >> 1;

  assign ap_done  = loop_q == BACKWARD && last;
  assign ap_ready = ap_done;
  assign ap_idle  = loop_q == IDLE && !ap_start;

  assign x_address0 = read_index;
  assign x_ce0      = loop_q == SCALE && reading;

  assign scaled_we0      = loop_q == SCALE && writing;
  assign scaled_ce0      = scaled_we0 || (loop_q == FORWARD && reading);
  assign scaled_address0 = scaled_we0 ? write_index_q : read_index;
  assign scaled_d0       = {24'd0, gain} * {16'd0, x_q0};

  assign forward_we0      = loop_q == FORWARD && writing;
  assign forward_ce0      = forward_we0 || (loop_q == BACKWARD && reading);
  assign forward_address0 = forward_we0 ? write_index_q : read_index;
  assign forward_d0       = average;

  assign y_we0      = loop_q == BACKWARD && writing;
  assign y_ce0      = y_we0;
  assign y_address0 = write_index_q;
  assign y_d0       = average;

  always @(posedge ap_clk) begin
    if (loop_q == IDLE ? ap_start : last) loop_q <= loop_q + 2'd1;
    if (ap_rst) loop_q <= IDLE;
  end

  always @(posedge ap_clk) begin
    step_q        <= loop_q == IDLE || last ? 10'd0 : step_q + 10'd1;
    write_index_q <= read_index;
    neighbour_q   <= writing ? sample : 32'd0;
  end

endmodule

`default_nettype wire
