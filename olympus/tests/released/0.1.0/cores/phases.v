// Passes 1,024 words from x through a, b and c to y, one step after another, and adds a ROM's.
module phases (
  input ap_clk, ap_rst, ap_start,
  output ap_done, ap_idle, ap_ready,
  output [9:0] x_address0, output x_ce0, input [16:0] x_q0,
  output [9:0] a_address0, output a_ce0, a_we0, output [16:0] a_d0, input [16:0] a_q0,
  output [9:0] b_address0, output b_ce0, b_we0, output [16:0] b_d0, input [16:0] b_q0,
  output [9:0] c_address0, output c_ce0, c_we0, output [16:0] c_d0, input [16:0] c_q0,
  output [9:0] y_address0, output y_ce0, y_we0, output [16:0] y_d0
);
  reg [16:0] offsets[0:1];
  initial $readmemh("offsets.dat", offsets);

  reg busy, writes;
  reg [1:0] step;
  reg [9:0] i;
  wire [3:0] reading = {3'd0, busy && !writes} << step;
  wire [3:0] writing = {3'd0, busy && writes} << step;

  assign ap_done = busy && &{step, i, writes};
  assign {ap_ready, ap_idle} = {ap_done, !busy};
  assign {x_address0, a_address0, b_address0, c_address0, y_address0} = {5{i}};
  assign {y_we0, c_we0, b_we0, a_we0} = writing;
  assign {y_ce0, c_ce0, b_ce0, a_ce0, x_ce0} = {writing, 1'b0} | {1'b0, reading};
  assign {a_d0, b_d0, c_d0, y_d0} = {x_q0, a_q0, b_q0, c_q0 + offsets[i[0]]};

  always @(posedge ap_clk) begin
    {step, i, writes} <= busy ? {step, i, writes} + 13'd1 : 13'd0;
    busy <= !ap_rst && (busy ? !ap_done : ap_start);
  end
endmodule
