// Wraps a Role for simulation, and adds no logic. It spells the buses as the port models expect,
// and shows each register write and each unit's interrupt, so that runs are timed to the cycle.

module olympus_role_harness (
  input  wire clk, rst,
  input  wire [31:0] rank, entropy,
  output wire [31:0] listening, unit_interrupts, written_address, written_value,
  output wire        written,

  input  wire rx_meta_TVALID, output wire rx_meta_TREADY, input  wire [63:0] rx_meta_TDATA,
  output wire tx_meta_TVALID, input  wire tx_meta_TREADY, output wire [63:0] tx_meta_TDATA,
  output wire [7:0] tx_meta_TKEEP, output wire tx_meta_TLAST,
  input  wire rx_TVALID, rx_TLAST, output wire rx_TREADY,
  input  wire [63:0] rx_TDATA, input  wire [7:0] rx_TKEEP,
  output wire tx_TVALID, tx_TLAST, input  wire tx_TREADY,
  output wire [63:0] tx_TDATA, output wire [7:0] tx_TKEEP,

  output wire         Mp1_AWVALID, Mp1_WVALID, Mp1_WLAST, Mp1_BREADY, Mp1_ARVALID, Mp1_RREADY,
  input  wire         Mp1_AWREADY, Mp1_WREADY, Mp1_BVALID, Mp1_ARREADY, Mp1_RVALID, Mp1_RLAST,
  output wire  [32:0] Mp1_AWADDR, Mp1_ARADDR,
  output wire   [7:0] Mp1_AWID, Mp1_ARID, Mp1_AWLEN, Mp1_ARLEN,
  output wire   [2:0] Mp1_AWSIZE, Mp1_ARSIZE,
  output wire   [1:0] Mp1_AWBURST, Mp1_ARBURST,
  output wire [511:0] Mp1_WDATA,
  output wire  [63:0] Mp1_WSTRB,
  input  wire   [7:0] Mp1_BID, Mp1_RID,
  input  wire   [1:0] Mp1_BRESP, Mp1_RRESP,
  input  wire [511:0] Mp1_RDATA,
  // The shell has none of these
  output wire Mp1_AWLOCK, Mp1_AWCACHE, Mp1_AWPROT, Mp1_AWQOS, Mp1_AWREGION,
  output wire Mp1_ARLOCK, Mp1_ARCACHE, Mp1_ARPROT, Mp1_ARQOS, Mp1_ARREGION
);

`define MEMORY(signal) .moMEM_Mp1_``signal(Mp1_``signal)
`define ADDRESS(channel) `MEMORY(channel``VALID), `MEMORY(channel``READY), `MEMORY(channel``ID), \
  `MEMORY(channel``ADDR), `MEMORY(channel``LEN), `MEMORY(channel``SIZE), `MEMORY(channel``BURST)

  Role_Themisto u_role (
    .piSHL_156_25Clk(clk), .piSHL_156_25Rst(rst), .piMMIO_Ly7_Rst(1'b0), .piMMIO_Ly7_En(1'b1),
    .piFMC_ROLE_rank(rank), .poROL_Nrc_Udp_Rx_ports(listening),

    .siNRC_Role_Udp_Meta_TVALID(rx_meta_TVALID), .siNRC_Role_Udp_Meta_TREADY(rx_meta_TREADY),
    .siNRC_Role_Udp_Meta_TDATA(rx_meta_TDATA),
    .siNRC_Role_Udp_Meta_TKEEP(8'hff), .siNRC_Role_Udp_Meta_TLAST(1'b1),
    .soROLE_Nrc_Udp_Meta_TVALID(tx_meta_TVALID), .soROLE_Nrc_Udp_Meta_TREADY(tx_meta_TREADY),
    .soROLE_Nrc_Udp_Meta_TDATA(tx_meta_TDATA),
    .soROLE_Nrc_Udp_Meta_TKEEP(tx_meta_TKEEP), .soROLE_Nrc_Udp_Meta_TLAST(tx_meta_TLAST),
    .siNRC_Udp_Data_tvalid(rx_TVALID), .siNRC_Udp_Data_tready(rx_TREADY),
    .siNRC_Udp_Data_tdata(rx_TDATA), .siNRC_Udp_Data_tkeep(rx_TKEEP), .siNRC_Udp_Data_tlast(rx_TLAST),
    .soNRC_Udp_Data_tvalid(tx_TVALID), .soNRC_Udp_Data_tready(tx_TREADY),
    .soNRC_Udp_Data_tdata(tx_TDATA), .soNRC_Udp_Data_tkeep(tx_TKEEP), .soNRC_Udp_Data_tlast(tx_TLAST),

    `ADDRESS(AW), `ADDRESS(AR),
    `MEMORY(WVALID), `MEMORY(WREADY), `MEMORY(WDATA), `MEMORY(WSTRB), `MEMORY(WLAST),
    `MEMORY(BVALID), `MEMORY(BREADY), `MEMORY(BID), `MEMORY(BRESP),
    `MEMORY(RVALID), `MEMORY(RREADY), `MEMORY(RID), `MEMORY(RDATA), `MEMORY(RRESP), `MEMORY(RLAST)
  );

  assign unit_interrupts = u_role.unit_interrupts;
  assign written         = u_role.control_bvalid;
  assign written_address = u_role.control_awaddr;
  assign written_value   = u_role.control_wdata;

endmodule
