// y[i] = x[i] + k, or with `running` the sum so far, for `n` elements.
module bump (
  input ap_clk, ap_rst, ap_start,
  output ap_done, ap_idle, ap_ready,
  input [31:0] n, k,
  input running,
  input [31:0] x_dout,
  input x_empty_n, y_full_n,
  output x_read, y_write,
  output [31:0] y_din
);
  reg busy;
  reg [31:0] taken, sum;
  assign x_read = busy && taken != n && x_empty_n && y_full_n;
  assign y_write = x_read;
  assign y_din = x_dout + k + (running ? sum : 0);
  assign {ap_done, ap_ready, ap_idle} = {{2{busy && taken == n}}, !busy};
  always @(posedge ap_clk) begin
    if (x_read) {taken, sum} <= {taken + 32'd1, sum + x_dout};
    if (!busy) {taken, sum} <= 0;
    busy <= !ap_rst && (busy ? !ap_done : ap_start);
  end
endmodule

// y[i] = table[index[i]] + table[i]. `ap_ce` stops its registers, and leaves its strobes as they are.
module look_up (
  input ap_clk, ap_rst, ap_start, ap_ce,
  output ap_done, ap_idle, ap_ready,
  output [5:0] index_address0, y_address0,
  output index_ce0, y_ce0, y_we0, table_ce0, table_ce1,
  input [23:0] index_q0,
  output [23:0] table_address0, table_address1,
  input [30:0] table_q0, table_q1,
  output [31:0] y_d0
);
  reg busy;
  reg [6:0] step;
  assign {index_ce0, index_address0} = {busy && step < 64, step[5:0]};
  assign {table_ce0, table_ce1} = {2{busy && step >= 1 && step < 65}};
  assign {table_address0, table_address1} = {index_q0, 17'd0, step - 7'd1};
  assign {y_ce0, y_we0, y_address0} = {{2{busy && step >= 2}}, step[5:0] - 6'd2};
  assign y_d0 = {1'b0, table_q0} + {1'b0, table_q1};
  assign {ap_done, ap_ready, ap_idle} = {{2{busy && step == 65}}, !busy};
  always @(posedge ap_clk) begin
    if (ap_ce) {busy, step} <= {busy ? !ap_done : ap_start, busy ? step + 7'd1 : 7'd0};
    if (ap_rst) busy <= 0;
  end
endmodule
