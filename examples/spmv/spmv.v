// y = A x for a sparse matrix of 32-bit integers in compressed rows, one product in a cycle.
//
// Each column number becomes a read of x as soon as it arrives, so many such reads are in flight.

`timescale 1ns / 1ps
`default_nettype none

module spmv (
  input  wire         ap_clk,
  input  wire         ap_rst,
  input  wire         ap_start,
  output wire         ap_done,
  output wire         ap_idle,
  output wire         ap_ready,

  input  wire [63:0]  indptr,
  input  wire [63:0]  indices,
  input  wire [63:0]  data,
  input  wire [63:0]  x,
  input  wire [63:0]  y,
  input  wire [31:0]  rows,
  input  wire [31:0]  columns,
  input  wire [31:0]  nonzeros,

  output wire         m_axi_indptr_ARVALID,
  input  wire         m_axi_indptr_ARREADY,
  output wire [63:0]  m_axi_indptr_ARADDR,
  output wire [7:0]   m_axi_indptr_ARLEN,
  input  wire         m_axi_indptr_RVALID,
  output wire         m_axi_indptr_RREADY,
  input  wire [31:0]  m_axi_indptr_RDATA,

  output wire         m_axi_indices_ARVALID,
  input  wire         m_axi_indices_ARREADY,
  output wire [63:0]  m_axi_indices_ARADDR,
  output wire [7:0]   m_axi_indices_ARLEN,
  input  wire         m_axi_indices_RVALID,
  output wire         m_axi_indices_RREADY,
  input  wire [31:0]  m_axi_indices_RDATA,

  output wire         m_axi_data_ARVALID,
  input  wire         m_axi_data_ARREADY,
  output wire [63:0]  m_axi_data_ARADDR,
  output wire [7:0]   m_axi_data_ARLEN,
  input  wire         m_axi_data_RVALID,
  output wire         m_axi_data_RREADY,
  input  wire [31:0]  m_axi_data_RDATA,

  output wire         m_axi_x_ARVALID,
  input  wire         m_axi_x_ARREADY,
  output wire [63:0]  m_axi_x_ARADDR,
  output wire [7:0]   m_axi_x_ARLEN,
  input  wire         m_axi_x_RVALID,
  output wire         m_axi_x_RREADY,
  input  wire [31:0]  m_axi_x_RDATA,

  output wire         m_axi_y_AWVALID,
  input  wire         m_axi_y_AWREADY,
  output wire [63:0]  m_axi_y_AWADDR,
  output wire [7:0]   m_axi_y_AWLEN,
  output wire         m_axi_y_WVALID,
  input  wire         m_axi_y_WREADY,
  output wire [31:0]  m_axi_y_WDATA,
  output wire [3:0]   m_axi_y_WSTRB,
  output wire         m_axi_y_WLAST,
  input  wire         m_axi_y_BVALID,
  output wire         m_axi_y_BREADY
);

  reg        busy;
  reg [31:0] row, taken, sum;
  reg [31:0] unanswered;

  wire starts_now = ap_start && !busy;

  // The first of the row starts is always zero, so only the ends are read.
  spmv_bursts u_indptr (
    .clk(ap_clk), .rst(ap_rst), .start(starts_now), .base(indptr + 64'd4), .words(rows),
    .valid(m_axi_indptr_ARVALID), .ready(m_axi_indptr_ARREADY), .address(m_axi_indptr_ARADDR), .len(m_axi_indptr_ARLEN)
  );
  spmv_bursts u_indices (
    .clk(ap_clk), .rst(ap_rst), .start(starts_now), .base(indices), .words(nonzeros),
    .valid(m_axi_indices_ARVALID), .ready(m_axi_indices_ARREADY), .address(m_axi_indices_ARADDR), .len(m_axi_indices_ARLEN)
  );
  spmv_bursts u_data (
    .clk(ap_clk), .rst(ap_rst), .start(starts_now), .base(data), .words(nonzeros),
    .valid(m_axi_data_ARVALID), .ready(m_axi_data_ARREADY), .address(m_axi_data_ARADDR), .len(m_axi_data_ARLEN)
  );
  spmv_bursts u_y (
    .clk(ap_clk), .rst(ap_rst), .start(starts_now), .base(y), .words(rows),
    .valid(m_axi_y_AWVALID), .ready(m_axi_y_AWREADY), .address(m_axi_y_AWADDR), .len(m_axi_y_AWLEN)
  );

  assign m_axi_x_ARVALID      = m_axi_indices_RVALID;
  assign m_axi_x_ARADDR       = x + {30'd0, m_axi_indices_RDATA, 2'd0};
  assign m_axi_x_ARLEN        = 8'd0;
  assign m_axi_indices_RREADY = m_axi_x_ARREADY;

  wire row_ends = taken >= m_axi_indptr_RDATA || taken == nonzeros;
  wire multiplies = m_axi_indptr_RVALID && !row_ends && m_axi_data_RVALID && m_axi_x_RVALID;
  wire writes = m_axi_y_WVALID && m_axi_y_WREADY;
  // Entries behind the last row belong to none.
  wire discards = busy && row == rows && m_axi_data_RVALID && m_axi_x_RVALID;

  assign m_axi_data_RREADY   = multiplies || discards;
  assign m_axi_x_RREADY      = multiplies || discards;
  assign m_axi_indptr_RREADY = writes;
  assign m_axi_y_WVALID      = m_axi_indptr_RVALID && row_ends;
  assign m_axi_y_WDATA       = sum;
  assign m_axi_y_WSTRB       = 4'hf;
  assign m_axi_y_WLAST       = &row[7:0] || row + 1 == rows;
  assign m_axi_y_BREADY      = 1'b1;

  assign ap_idle  = !busy && !ap_start;
  assign ap_done  = busy && row == rows && taken == nonzeros && unanswered == 0;
  assign ap_ready = ap_done;

  always @(posedge ap_clk) begin
    unanswered <= unanswered + {31'd0, writes && m_axi_y_WLAST} - {31'd0, m_axi_y_BVALID};
    if (multiplies) sum <= sum + m_axi_data_RDATA * m_axi_x_RDATA;
    if (multiplies || discards) taken <= taken + 1;
    if (writes) {row, sum} <= {row + 32'd1, 32'd0};
    if (starts_now) {busy, row, taken, sum, unanswered} <= {1'b1, 128'd0};
    if (ap_rst || ap_done) busy <= 1'b0;
  end

  // It only says how long x is.
  wire unused_columns = &{1'b0, columns};

endmodule

// Cuts `words` words from `base` on into bursts of 256.
module spmv_bursts (
  input  wire        clk,
  input  wire        rst,
  input  wire        start,
  input  wire [63:0] base,
  input  wire [31:0] words,
  output reg         valid,
  input  wire        ready,
  output wire [63:0] address,
  output wire [7:0]  len
);

  reg [23:0] burst;

  wire [31:0] last_word = words - 1;
  wire        is_last = burst == last_word[31:8];

  assign address = base + {30'd0, burst, 10'd0};
  assign len     = is_last ? last_word[7:0] : 8'd255;

  always @(posedge clk) begin
    if (valid && ready) {valid, burst} <= {!is_last, burst + 24'd1};
    if (start) {valid, burst} <= {words != 0, 24'd0};
    if (rst) valid <= 1'b0;
  end

endmodule

`default_nettype wire
