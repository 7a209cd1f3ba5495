// The write half of an AXI4 master, shared by write channels.
//
// Throughput: one beat a cycle, with no gap between bursts. Data does not wait for AWREADY.

`timescale 1ns / 1ps
`default_nettype none

module olympus_write_port #(
  parameter CHANNELS    = 2,
  parameter BUS_BITS    = 512,
  parameter OUTSTANDING = 16,
  parameter PIPELINED   = 0     // 1 registers data and responses, for a port in another SLR
) (
  input  wire                           clk,
  input  wire                           rst,

  // From olympus_transfer_limits
  input  wire                     [7:0] most_in_flight,
  // Every burst taken so far has had its response
  output wire                           idle,
  // A beat leaves
  output wire                           moved,
  // A response carries an error
  output wire                           error,

  input  wire            [CHANNELS-1:0] burst_valid,
  output wire            [CHANNELS-1:0] burst_taken,
  input  wire         [CHANNELS*64-1:0] burst_addr,
  input  wire          [CHANNELS*8-1:0] burst_len,
  input  wire            [CHANNELS-1:0] beat_valid,
  output wire            [CHANNELS-1:0] beat_ready,
  input  wire   [CHANNELS*BUS_BITS-1:0] beat_data,
  input  wire [CHANNELS*BUS_BITS/8-1:0] beat_strobes,

  output wire                           m_axi_awvalid,
  input  wire                           m_axi_awready,
  output wire                           m_axi_awid,
  output wire                    [63:0] m_axi_awaddr,
  output wire                     [7:0] m_axi_awlen,
  output wire                     [2:0] m_axi_awsize,
  output wire                     [1:0] m_axi_awburst,
  output wire                     [1:0] m_axi_awlock,
  output wire                     [3:0] m_axi_awcache,
  output wire                     [2:0] m_axi_awprot,
  output wire                     [3:0] m_axi_awqos,
  output wire                     [3:0] m_axi_awregion,

  output wire                           m_axi_wvalid,
  input  wire                           m_axi_wready,
  output wire            [BUS_BITS-1:0] m_axi_wdata,
  output wire          [BUS_BITS/8-1:0] m_axi_wstrb,
  output wire                           m_axi_wlast,

  input  wire                           m_axi_bvalid,
  output wire                           m_axi_bready,
  input  wire                           m_axi_bid,
  input  wire                     [1:0] m_axi_bresp
);

  localparam LEGAL = CHANNELS >= 1
    && BUS_BITS >= 32 && BUS_BITS <= 1024 && BUS_BITS == 1 << $clog2(BUS_BITS)
    && OUTSTANDING >= 2 && OUTSTANDING <= 128 && OUTSTANDING == 1 << $clog2(OUTSTANDING)
    && (PIPELINED == 0 || PIPELINED == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire                  in_burst, ready, answered, failed;
  wire   [CHANNELS-1:0] owner;
  wire            [7:0] len;
  wire   [BUS_BITS-1:0] data;
  wire [BUS_BITS/8-1:0] strobes;
  reg             [7:0] beat_q;

  wire valid     = in_burst && (beat_valid & owner) != 0;
  wire last      = beat_q == len;
  wire last_beat = moved && last;

  assign m_axi_bready = 1'b1;
  assign moved        = valid && ready;
  assign beat_ready   = in_burst && ready ? owner : 0;
  assign error        = answered && failed;

  always @(posedge clk) begin
    if (moved) beat_q <= beat_q + 8'd1;
    if (rst || last_beat) beat_q <= 8'd0;
  end

  generate
    if (PIPELINED != 0) begin : g_pipelined
      reg [1:0] response_q;

      always @(posedge clk) response_q <= {m_axi_bvalid, m_axi_bresp[1]};

      assign {answered, failed} = response_q;

      olympus_skid #(.WIDTH(1 + BUS_BITS / 8 + BUS_BITS)) u_slice (
        .clk       (clk),
        .rst       (rst),
        .in_valid  (valid),
        .in_ready  (ready),
        .in_data   ({last, strobes, data}),
        .out_valid (m_axi_wvalid),
        .out_ready (m_axi_wready),
        .out_data  ({m_axi_wlast, m_axi_wstrb, m_axi_wdata})
      );
    end else begin : g_direct
      assign {answered, failed}                      = {m_axi_bvalid, m_axi_bresp[1]};
      assign {m_axi_wvalid, ready}                   = {valid, m_axi_wready};
      assign {m_axi_wlast, m_axi_wstrb, m_axi_wdata} = {last, strobes, data};
    end
  endgenerate

  olympus_select #(.COUNT(CHANNELS), .WIDTH(BUS_BITS)) u_data (
    .select  (owner),
    .choices (beat_data),
    .chosen  (data)
  );

  olympus_select #(.COUNT(CHANNELS), .WIDTH(BUS_BITS / 8)) u_strobes (
    .select  (owner),
    .choices (beat_strobes),
    .chosen  (strobes)
  );

  olympus_address_port #(
    .CHANNELS    (CHANNELS),
    .BUS_BITS    (BUS_BITS),
    .OUTSTANDING (OUTSTANDING)
  ) u_addresses (
    .clk            (clk),
    .rst            (rst),
    .most_in_flight (most_in_flight),
    .burst_valid    (burst_valid),
    .burst_taken    (burst_taken),
    .burst_addr     (burst_addr),
    .burst_len      (burst_len),
    .oldest_valid   (in_burst),
    .oldest_ready   (last_beat),
    .oldest_owner   (owner),
    .oldest_len     (len),
    .retire         (answered),
    .idle           (idle),
    .axi_valid      (m_axi_awvalid),
    .axi_ready      (m_axi_awready),
    .axi_id         (m_axi_awid),
    .axi_addr       (m_axi_awaddr),
    .axi_len        (m_axi_awlen),
    .axi_size       (m_axi_awsize),
    .axi_burst      (m_axi_awburst),
    .axi_lock       (m_axi_awlock),
    .axi_cache      (m_axi_awcache),
    .axi_prot       (m_axi_awprot),
    .axi_qos        (m_axi_awqos),
    .axi_region     (m_axi_awregion)
  );

  wire unused_bits = &{1'b0, m_axi_bid, m_axi_bresp[0]};

endmodule

`default_nettype wire
