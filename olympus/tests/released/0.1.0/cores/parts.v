// Partitions of each kind, pins with the suffixes of HLS tools, and scalars of each type.
module parts (
  input ap_clk, ap_rst_n, ap_start, ap_continue,
  output ap_done, ap_idle, ap_ready,
  output [1:0] grid_0_address0, output grid_0_ce0, input [31:0] grid_0_q0,
  output [1:0] grid_1_address0, output grid_1_ce0, input [31:0] grid_1_q0,
  output [1:0] line_0_address0, output line_0_ce0, line_0_we0, output [63:0] line_0_d0,
  output [1:0] line_1_address0, output line_1_ce0, line_1_we0, output [63:0] line_1_d0,
  input [7:0] taps_0_0, taps_0_1, taps_1_0, taps_1_1,
  output [1:0] in_r_address0, output in_r_ce0, input [31:0] in_r_q0,
  input [31:0] level_V, input [63:0] scale, input [7:0] shift, unlisted,
  output [31:0] last, output last_ap_vld
);
  reg busy, writes;
  reg [1:0] i;

  assign ap_done = busy && &{i, writes};
  assign {ap_ready, ap_idle} = {ap_done, !busy};
  assign {grid_0_address0, grid_1_address0, in_r_address0, line_0_address0, line_1_address0} = {5{i}};
  assign {grid_0_ce0, grid_1_ce0, in_r_ce0} = {3{busy && !writes}};
  assign {line_0_ce0, line_0_we0, last_ap_vld} = {3{busy && writes}};
  assign {line_1_ce0, line_1_we0} = {2{busy && writes && i != 2'd3}};
  assign line_0_d0 = {grid_0_q0, taps_0_0, taps_0_1, taps_1_0, taps_1_1};
  assign line_1_d0 = {grid_1_q0, level_V} ^ scale;
  assign last = in_r_q0 + {16'd0, shift, unlisted};

  always @(posedge ap_clk) begin
    {i, writes} <= busy ? {i, writes} + 3'd1 : 3'd0;
    busy <= ap_rst_n && (busy ? !ap_done : ap_start && ap_continue);
  end
endmodule
