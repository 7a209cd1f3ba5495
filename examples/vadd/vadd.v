// c[i] = a[i] + b[i] for n words of 32 bits, sixteen in a cycle, with the ports that HLS would give it.

`timescale 1ns / 1ps
`default_nettype none

module vadd (
  input  wire         ap_clk,
  input  wire         ap_rst,
  input  wire         ap_start,
  output wire         ap_done,
  output wire         ap_idle,
  output wire         ap_ready,

  input  wire [63:0]  a,
  input  wire [63:0]  b,
  input  wire [63:0]  c,
  input  wire [31:0]  n,

  output wire         m_axi_gmem0_ARVALID,
  input  wire         m_axi_gmem0_ARREADY,
  output wire [63:0]  m_axi_gmem0_ARADDR,
  output wire [7:0]   m_axi_gmem0_ARLEN,
  input  wire         m_axi_gmem0_RVALID,
  output wire         m_axi_gmem0_RREADY,
  input  wire [511:0] m_axi_gmem0_RDATA,

  output wire         m_axi_gmem1_ARVALID,
  input  wire         m_axi_gmem1_ARREADY,
  output wire [63:0]  m_axi_gmem1_ARADDR,
  output wire [7:0]   m_axi_gmem1_ARLEN,
  input  wire         m_axi_gmem1_RVALID,
  output wire         m_axi_gmem1_RREADY,
  input  wire [511:0] m_axi_gmem1_RDATA,

  output wire         m_axi_gmem2_AWVALID,
  input  wire         m_axi_gmem2_AWREADY,
  output wire [63:0]  m_axi_gmem2_AWADDR,
  output wire [7:0]   m_axi_gmem2_AWLEN,
  output wire         m_axi_gmem2_WVALID,
  input  wire         m_axi_gmem2_WREADY,
  output wire [511:0] m_axi_gmem2_WDATA,
  output wire [63:0]  m_axi_gmem2_WSTRB,
  output wire         m_axi_gmem2_WLAST,
  input  wire         m_axi_gmem2_BVALID,
  output wire         m_axi_gmem2_BREADY
);

  reg        busy;
  reg [31:0] left;        // elements that have yet to be written
  reg [5:0]  beat;        // within the burst that is being written
  reg [31:0] unanswered;  // bursts

  wire        starts_now = ap_start && !busy;
  wire [31:0] words = {4'd0, n[31:4]} + {31'd0, n[3:0] != 4'd0};
  wire        writes = m_axi_gmem2_WVALID && m_axi_gmem2_WREADY;

  vadd_bursts u_a (
    .clk(ap_clk), .rst(ap_rst), .start(starts_now), .base(a), .words(words),
    .valid(m_axi_gmem0_ARVALID), .ready(m_axi_gmem0_ARREADY), .address(m_axi_gmem0_ARADDR), .len(m_axi_gmem0_ARLEN)
  );
  vadd_bursts u_b (
    .clk(ap_clk), .rst(ap_rst), .start(starts_now), .base(b), .words(words),
    .valid(m_axi_gmem1_ARVALID), .ready(m_axi_gmem1_ARREADY), .address(m_axi_gmem1_ARADDR), .len(m_axi_gmem1_ARLEN)
  );
  vadd_bursts u_c (
    .clk(ap_clk), .rst(ap_rst), .start(starts_now), .base(c), .words(words),
    .valid(m_axi_gmem2_AWVALID), .ready(m_axi_gmem2_AWREADY), .address(m_axi_gmem2_AWADDR), .len(m_axi_gmem2_AWLEN)
  );

  assign m_axi_gmem0_RREADY = writes;
  assign m_axi_gmem1_RREADY = writes;
  assign m_axi_gmem2_WVALID = m_axi_gmem0_RVALID && m_axi_gmem1_RVALID;
  assign m_axi_gmem2_WLAST  = &beat || left <= 16;
  assign m_axi_gmem2_BREADY = 1'b1;

  genvar i;
  generate
    for (i = 0; i < 16; i = i + 1) begin : g_lane
      assign m_axi_gmem2_WDATA[32*i +: 32] = m_axi_gmem0_RDATA[32*i +: 32] + m_axi_gmem1_RDATA[32*i +: 32];
      assign m_axi_gmem2_WSTRB[4*i +: 4]   = {4{i < left}};
    end
  endgenerate

  assign ap_idle  = !busy && !ap_start;
  assign ap_done  = busy && left == 0 && unanswered == 0;
  assign ap_ready = ap_done;

  always @(posedge ap_clk) begin
    unanswered <= unanswered + {31'd0, writes && m_axi_gmem2_WLAST} - {31'd0, m_axi_gmem2_BVALID};
    if (writes) begin
      left <= left > 16 ? left - 16 : 0;
      beat <= beat + 1;
    end
    if (starts_now) {busy, left, beat, unanswered} <= {1'b1, n, 6'd0, 32'd0};
    if (ap_rst || ap_done) busy <= 1'b0;
  end

endmodule

// Asks for `words` words of 64 bytes from `base` on, a page in each burst.
module vadd_bursts (
  input  wire        clk,
  input  wire        rst,
  input  wire        start,
  input  wire [63:0] base,
  input  wire [31:0] words,
  output wire        valid,
  input  wire        ready,
  output reg  [63:0] address,
  output wire [7:0]  len
);

  reg [31:0] left;

  assign valid = left != 0;
  assign len   = left > 64 ? 8'd63 : left[7:0] - 8'd1;

  always @(posedge clk) begin
    if (valid && ready) {address, left} <= {address + 64'd4096, left - {24'd0, len} - 32'd1};
    if (start) {address, left} <= {base, words};
    if (rst) left <= 0;
  end

endmodule

`default_nettype wire
