// Adds 1 to the first word behind a pointer, over AXI4.
module bump (
  input ap_clk, ap_rst_n, ap_start,
  output ap_done, ap_idle, ap_ready,
  input [63:0] samples,
  output m_axi_gmem0_ARVALID, input m_axi_gmem0_ARREADY, output [63:0] m_axi_gmem0_ARADDR,
  output [7:0] m_axi_gmem0_ARLEN, output [2:0] m_axi_gmem0_ARSIZE, output [1:0] m_axi_gmem0_ARBURST,
  input m_axi_gmem0_RVALID, output m_axi_gmem0_RREADY, input [31:0] m_axi_gmem0_RDATA,
  input m_axi_gmem0_RLAST, input [1:0] m_axi_gmem0_RRESP,
  output m_axi_gmem0_AWVALID, input m_axi_gmem0_AWREADY, output [63:0] m_axi_gmem0_AWADDR,
  output [7:0] m_axi_gmem0_AWLEN, output [2:0] m_axi_gmem0_AWSIZE, output [1:0] m_axi_gmem0_AWBURST,
  output m_axi_gmem0_WVALID, input m_axi_gmem0_WREADY, output reg [31:0] m_axi_gmem0_WDATA,
  output [3:0] m_axi_gmem0_WSTRB, output m_axi_gmem0_WLAST,
  input m_axi_gmem0_BVALID, output m_axi_gmem0_BREADY, input [1:0] m_axi_gmem0_BRESP
);
  reg [6:0] state;
  wire [6:0] go = {1'b1, m_axi_gmem0_BVALID, m_axi_gmem0_WREADY, m_axi_gmem0_AWREADY,
                   m_axi_gmem0_RVALID, m_axi_gmem0_ARREADY, ap_start};

  assign {ap_done, m_axi_gmem0_BREADY, m_axi_gmem0_WVALID, m_axi_gmem0_AWVALID,
          m_axi_gmem0_RREADY, m_axi_gmem0_ARVALID, ap_idle} = state;
  assign ap_ready = ap_done;
  assign {m_axi_gmem0_ARADDR, m_axi_gmem0_AWADDR} = {2{samples}};
  assign {m_axi_gmem0_ARLEN, m_axi_gmem0_ARSIZE, m_axi_gmem0_ARBURST} = {8'd0, 3'd2, 2'd1};
  assign {m_axi_gmem0_AWLEN, m_axi_gmem0_AWSIZE, m_axi_gmem0_AWBURST} = {8'd0, 3'd2, 2'd1};
  assign {m_axi_gmem0_WSTRB, m_axi_gmem0_WLAST} = 5'h1f;

  always @(posedge ap_clk) begin
    if (|(state & go)) state <= {state[5:0], state[6]};
    if (m_axi_gmem0_RVALID) m_axi_gmem0_WDATA <= m_axi_gmem0_RDATA + 32'd1;
    if (!ap_rst_n) state <= 7'd1;
  end
endmodule

// A running sum with Bambu's control. No `if` shows the level of its reset.
module tally (
  input clock, reset, start_port,
  input [15:0] step,
  output reg done_port,
  output reg [15:0] return_port
);
  always @(posedge clock) begin
    done_port <= reset & start_port;
    return_port <= {16{reset}} & (return_port + ({16{start_port}} & step));
  end
endmodule
