// Cores without a start signal, which pass on each element in the cycle in which it comes.

module video (
  input ap_clk, ap_rst_n,
  input [15:0] x_TDATA, input x_TLAST, input [1:0] x_TUSER, x_TID, x_TDEST,
  input x_TVALID, output x_TREADY,
  output [15:0] y_TDATA, output y_TLAST, output [1:0] y_TUSER, y_TDEST,
  output y_TVALID, input y_TREADY
);
  assign {y_TDATA, y_TLAST, y_TUSER, y_TDEST} = {x_TDATA, x_TLAST, x_TUSER ^ x_TID, x_TDEST};
  assign {y_TVALID, x_TREADY} = {x_TVALID, y_TREADY};
endmodule

module invert (
  input ap_clk, ap_rst,
  input [31:0] x_dout, input x_empty_n, output x_read,
  output [31:0] y_din, input y_full_n, output y_write
);
  assign y_din = ~x_dout;
  assign {x_read, y_write} = {2{x_empty_n && y_full_n}};
endmodule

// An operator of any kind, since it gives one result for each element.
module add (
  input ap_clk, ap_rst_n,
  input [31:0] offset,
  input [31:0] x_TDATA, input x_TLAST, x_TUSER, x_TVALID, output x_TREADY,
  output [31:0] y_TDATA, output y_TLAST, y_TUSER, y_TVALID, input y_TREADY
);
  assign y_TDATA = x_TDATA + offset;
  assign {y_TLAST, y_TUSER, y_TVALID, x_TREADY} = {x_TLAST, x_TUSER, x_TVALID, y_TREADY};
endmodule

// An operator that notes the latest element of each key in its memory.
module note (
  input ap_clk, ap_rst_n,
  input [31:0] x_TDATA, input x_TLAST, x_TUSER, x_TVALID, output x_TREADY,
  output [31:0] y_TDATA, output y_TLAST, y_TUSER, y_TVALID, input y_TREADY,
  output [5:0] seen_address0, output seen_ce0, seen_we0, output [31:0] seen_d0, input [31:0] seen_q0
);
  assign {y_TDATA, y_TLAST, y_TUSER, y_TVALID, x_TREADY} = {x_TDATA, x_TLAST, x_TUSER, x_TVALID, y_TREADY};
  assign {seen_address0, seen_d0} = {x_TDATA[5:0], x_TDATA};
  assign {seen_ce0, seen_we0} = {2{x_TVALID && y_TREADY && !x_TLAST}};
endmodule
