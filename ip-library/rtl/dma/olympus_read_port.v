// The read half of an AXI4 master, shared by read channels.
//
// Throughput: one beat a cycle. The channels have reserved room, so data is never held up.
// `beat_data` goes to all of them; `beat_valid` says whose it is.

`timescale 1ns / 1ps
`default_nettype none

module olympus_read_port #(
  parameter CHANNELS    = 2,
  parameter BUS_BITS    = 512,
  parameter OUTSTANDING = 16,
  parameter PIPELINED   = 0     // 1 registers the data as it arrives, for a port in another SLR
) (
  input  wire                   clk,
  input  wire                   rst,

  // From olympus_transfer_limits
  input  wire             [7:0] most_in_flight,
  output wire                   idle,
  // A beat arrives
  output wire                   moved,
  // A beat carries an error response
  output wire                   error,

  input  wire    [CHANNELS-1:0] burst_valid,
  output wire    [CHANNELS-1:0] burst_taken,
  input  wire [CHANNELS*64-1:0] burst_addr,
  input  wire  [CHANNELS*8-1:0] burst_len,
  output wire    [CHANNELS-1:0] beat_valid,
  output wire    [BUS_BITS-1:0] beat_data,

  output wire                   m_axi_arvalid,
  input  wire                   m_axi_arready,
  output wire                   m_axi_arid,
  output wire            [63:0] m_axi_araddr,
  output wire             [7:0] m_axi_arlen,
  output wire             [2:0] m_axi_arsize,
  output wire             [1:0] m_axi_arburst,
  output wire             [1:0] m_axi_arlock,
  output wire             [3:0] m_axi_arcache,
  output wire             [2:0] m_axi_arprot,
  output wire             [3:0] m_axi_arqos,
  output wire             [3:0] m_axi_arregion,

  input  wire                   m_axi_rvalid,
  output wire                   m_axi_rready,
  input  wire                   m_axi_rid,
  input  wire    [BUS_BITS-1:0] m_axi_rdata,
  input  wire             [1:0] m_axi_rresp,
  input  wire                   m_axi_rlast
);

  localparam LEGAL = CHANNELS >= 1
    && BUS_BITS >= 32 && BUS_BITS <= 1024 && BUS_BITS == 1 << $clog2(BUS_BITS)
    && OUTSTANDING >= 2 && OUTSTANDING <= 128 && OUTSTANDING == 1 << $clog2(OUTSTANDING)
    && (PIPELINED == 0 || PIPELINED == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire [CHANNELS-1:0] owner;
  wire          [7:0] unused_len;
  wire                expected, arrived, failed, last;
  reg  [BUS_BITS+2:0] response_q;

  wire [BUS_BITS+2:0] response = {m_axi_rvalid, m_axi_rresp[1], m_axi_rlast, m_axi_rdata};

  always @(posedge clk) response_q <= response;

  assign {arrived, failed, last, beat_data} = PIPELINED != 0 ? response_q : response;

  wire last_beat = moved && last;

  assign m_axi_rready = 1'b1;
  assign moved        = arrived && expected;
  assign beat_valid   = moved ? owner : 0;
  assign error        = moved && failed;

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
    .oldest_valid   (expected),
    .oldest_ready   (last_beat),
    .oldest_owner   (owner),
    .oldest_len     (unused_len),
    .retire         (last_beat),
    .idle           (idle),
    .axi_valid      (m_axi_arvalid),
    .axi_ready      (m_axi_arready),
    .axi_id         (m_axi_arid),
    .axi_addr       (m_axi_araddr),
    .axi_len        (m_axi_arlen),
    .axi_size       (m_axi_arsize),
    .axi_burst      (m_axi_arburst),
    .axi_lock       (m_axi_arlock),
    .axi_cache      (m_axi_arcache),
    .axi_prot       (m_axi_arprot),
    .axi_qos        (m_axi_arqos),
    .axi_region     (m_axi_arregion)
  );

  wire unused_bits = &{1'b0, m_axi_rid, m_axi_rresp[0]};

endmodule

`default_nettype wire
