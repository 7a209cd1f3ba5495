// Lets several AXI4 masters of one width read through one memory port.
//
// Latency: two cycles on the address, one on the data. Throughput: one beat a cycle. Units reserve
// room before they ask, so none holds up another. Only the address and the length of a burst pass.

`timescale 1ns / 1ps
`default_nettype none

module olympus_merge_reads #(
  parameter MASTERS     = 2,
  parameter BUS_BITS    = 64,
  parameter OUTSTANDING = 32
) (
  input  wire                  clk,
  input  wire                  rst,

  // The masters, one bit or field each; the payload of R goes to them all
  input  wire    [MASTERS-1:0] s_arvalid,
  output wire    [MASTERS-1:0] s_arready,
  input  wire [MASTERS*64-1:0] s_araddr,
  input  wire  [MASTERS*8-1:0] s_arlen,
  output wire    [MASTERS-1:0] s_rvalid,
  input  wire    [MASTERS-1:0] s_rready,
  output wire   [BUS_BITS-1:0] s_rdata,
  output wire            [1:0] s_rresp,
  output wire                  s_rlast,

  output wire                  m_arvalid,
  input  wire                  m_arready,
  output wire           [63:0] m_araddr,
  output wire            [7:0] m_arlen,
  input  wire                  m_rvalid,
  output wire                  m_rready,
  input  wire   [BUS_BITS-1:0] m_rdata,
  input  wire            [1:0] m_rresp,
  input  wire                  m_rlast
);

  localparam LEGAL = MASTERS >= 1
    && BUS_BITS >= 8 && BUS_BITS <= 1024 && BUS_BITS == 1 << $clog2(BUS_BITS)
    && OUTSTANDING >= 2 && OUTSTANDING == 1 << $clog2(OUTSTANDING);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire               has_owner, has_beat;
  wire [MASTERS-1:0] owner;

  wire owner_takes = has_owner && (s_rready & owner) != 0;

  assign s_rvalid = has_owner && has_beat ? owner : 0;

  olympus_merge_addresses #(.MASTERS(MASTERS), .OUTSTANDING(OUTSTANDING)) u_addresses (
    .clk         (clk),
    .rst         (rst),
    .in_valid    (s_arvalid),
    .in_ready    (s_arready),
    .in_addr     (s_araddr),
    .in_len      (s_arlen),
    .out_valid   (m_arvalid),
    .out_ready   (m_arready),
    .out_addr    (m_araddr),
    .out_len     (m_arlen),
    .owner_valid (has_owner),
    .owner_ready (has_beat && owner_takes && s_rlast),
    .owner       (owner)
  );

  olympus_skid #(.WIDTH(BUS_BITS + 3)) u_data (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (m_rvalid),
    .in_ready  (m_rready),
    .in_data   ({m_rlast, m_rresp, m_rdata}),
    .out_valid (has_beat),
    .out_ready (owner_takes),
    .out_data  ({s_rlast, s_rresp, s_rdata})
  );

endmodule

`default_nettype wire
