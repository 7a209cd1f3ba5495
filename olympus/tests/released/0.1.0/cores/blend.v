// y[i] = gain * x[i] + w[i] + bias and total[i] += y[i], for 8 words. It returns the last y.
module blend (
  input ap_clk, ap_rst, ap_start,
  output ap_done, ap_idle, ap_ready,
  output [2:0] w_address0, output w_ce0, input [7:0] w_q0,
  output [2:0] x_address0, output x_ce0, input [15:0] x_q0,
  output [2:0] t_address0, output t_ce0, t_we0, output [31:0] t_d0, input [31:0] t_q0,
  output [2:0] y_address0, output y_ce0, y_we0, output [31:0] y_d0,
  output [2:0] total_address0, output total_ce0, total_we0, output [31:0] total_d0,
  input [31:0] total_q0,
  input [7:0] gain, bias,
  output reg [31:0] ap_return
);
  reg busy, done, late, writes;
  reg [2:0] i;

  assign {ap_done, ap_ready, ap_idle} = {done, done, !busy && !done};
  assign {w_address0, x_address0, t_address0, y_address0, total_address0} = {5{i}};
  assign x_ce0 = busy && !late && !writes;
  assign w_ce0 = busy && late && !writes;
  assign t_we0 = busy && !late && writes;
  assign t_ce0 = t_we0 || w_ce0;
  assign y_we0 = busy && late && writes;
  assign {y_ce0, total_we0, total_ce0} = {y_we0, y_we0, busy && late};
  assign t_d0 = {{16{x_q0[15]}}, x_q0} * {24'd0, gain};
  assign y_d0 = t_q0 + {24'd0, w_q0} + {24'd0, bias};
  assign total_d0 = total_q0 + y_d0;

  always @(posedge ap_clk) begin
    {late, i, writes} <= busy ? {late, i, writes} + 5'd1 : 5'd0;
    done <= busy && &{late, i, writes};
    busy <= busy ? !(&{late, i, writes}) : ap_start && !done;
    if (y_we0) ap_return <= y_d0;
    if (ap_rst) {busy, done} <= 2'b00;
  end
endmodule
