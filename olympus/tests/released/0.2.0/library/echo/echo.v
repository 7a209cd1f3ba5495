// Copies the first n samples since the reset, four in a job, and gives zeros after them.
module echo (
  input ap_clk, ap_rst, ap_start,
  output ap_done, ap_idle, ap_ready,
  output [1:0] x_address0, output x_ce0, input [31:0] x_q0,
  output [1:0] y_address0, output y_ce0, y_we0, output [31:0] y_d0,
  input [31:0] n
);
  reg busy, writes;
  reg [31:0] i;

  assign ap_done = y_we0 && &i[1:0];
  assign {ap_ready, ap_idle, x_address0, y_address0} = {ap_done, !busy, i[1:0], i[1:0]};
  assign {x_ce0, y_ce0, y_we0} = {busy && !writes, {2{busy && writes}}};
  assign y_d0 = i < n ? x_q0 : 32'd0;

  always @(posedge ap_clk) begin
    if (busy) {i, writes} <= {i, writes} + 33'd1;
    busy <= busy ? !ap_done : ap_start;
    if (ap_rst) {busy, i, writes} <= 34'd0;
  end
endmodule
