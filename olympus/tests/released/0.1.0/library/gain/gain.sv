// y = gain * x, two words at a time.
module gain #(parameter ROWS = 32, parameter WIDTH = 8) (
  input ap_clk, ap_rst, ap_start,
  output ap_done, ap_idle, ap_ready,
  output [$clog2(ROWS)-1:0] x_address0, output x_ce0, input [2*WIDTH-1:0] x_q0,
  output [$clog2(ROWS)-1:0] y_address0, output y_ce0, y_we0, output [2*WIDTH-1:0] y_d0,
  input [WIDTH-1:0] gain
);
  logic busy, writes;
  logic [$clog2(ROWS)-1:0] i;

  assign ap_done = y_we0 && i == ROWS - 1;
  assign {ap_ready, ap_idle, x_address0, y_address0} = {ap_done, !busy, i, i};
  assign {x_ce0, y_ce0, y_we0} = {busy && !writes, {2{busy && writes}}};
  assign y_d0 = {gain * x_q0[WIDTH+:WIDTH], gain * x_q0[0+:WIDTH]};

  always_ff @(posedge ap_clk) begin
    {i, writes} <= busy ? {i, writes} + 1'b1 : '0;
    busy <= !ap_rst && (busy ? !ap_done : ap_start);
  end
endmodule
