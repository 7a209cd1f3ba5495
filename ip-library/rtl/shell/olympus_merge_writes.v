// Lets several AXI4 masters of one width write through one memory port.
//
// Latency: two cycles on the address, one on the data. Throughput: one beat a cycle, with no gap
// between bursts. Data does not wait for AWREADY. Units ask only when they have a burst's data, so
// none holds up another. Only the address and the length of a burst pass.

`timescale 1ns / 1ps
`default_nettype none

module olympus_merge_writes #(
  parameter MASTERS     = 2,
  parameter BUS_BITS    = 64,
  parameter OUTSTANDING = 32
) (
  input  wire                          clk,
  input  wire                          rst,

  // The masters, one bit or field each; the payload of B goes to them all
  input  wire            [MASTERS-1:0] s_awvalid,
  output wire            [MASTERS-1:0] s_awready,
  input  wire         [MASTERS*64-1:0] s_awaddr,
  input  wire          [MASTERS*8-1:0] s_awlen,
  input  wire            [MASTERS-1:0] s_wvalid,
  output wire            [MASTERS-1:0] s_wready,
  input  wire   [MASTERS*BUS_BITS-1:0] s_wdata,
  input  wire [MASTERS*BUS_BITS/8-1:0] s_wstrb,
  input  wire            [MASTERS-1:0] s_wlast,
  output wire            [MASTERS-1:0] s_bvalid,
  input  wire            [MASTERS-1:0] s_bready,
  output wire                    [1:0] s_bresp,

  output wire                          m_awvalid,
  input  wire                          m_awready,
  output wire                   [63:0] m_awaddr,
  output wire                    [7:0] m_awlen,
  output wire                          m_wvalid,
  input  wire                          m_wready,
  output wire           [BUS_BITS-1:0] m_wdata,
  output wire         [BUS_BITS/8-1:0] m_wstrb,
  output wire                          m_wlast,
  input  wire                          m_bvalid,
  output wire                          m_bready,
  input  wire                    [1:0] m_bresp
);

  localparam LEGAL = MASTERS >= 1
    && BUS_BITS >= 8 && BUS_BITS <= 1024 && BUS_BITS == 1 << $clog2(BUS_BITS)
    && OUTSTANDING >= 2 && OUTSTANDING == 1 << $clog2(OUTSTANDING);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire                         has_sender, has_receiver, can_answer, stage_is_free;
  wire           [MASTERS-1:0] sender, receiver;
  wire          [BUS_BITS-1:0] data;
  wire        [BUS_BITS/8-1:0] strobes;
  wire [$clog2(OUTSTANDING):0] unused_level;

  wire may_send   = has_sender && can_answer;
  wire offers     = may_send && (s_wvalid & sender) != 0;
  wire last       = (s_wlast & sender) != 0;
  wire burst_ends = offers && stage_is_free && last;

  assign s_wready = may_send && stage_is_free ? sender : 0;
  assign s_bvalid = has_receiver && m_bvalid ? receiver : 0;
  assign s_bresp  = m_bresp;
  assign m_bready = has_receiver && (s_bready & receiver) != 0;

  olympus_merge_addresses #(.MASTERS(MASTERS), .OUTSTANDING(OUTSTANDING)) u_addresses (
    .clk         (clk),
    .rst         (rst),
    .in_valid    (s_awvalid),
    .in_ready    (s_awready),
    .in_addr     (s_awaddr),
    .in_len      (s_awlen),
    .out_valid   (m_awvalid),
    .out_ready   (m_awready),
    .out_addr    (m_awaddr),
    .out_len     (m_awlen),
    .owner_valid (has_sender),
    .owner_ready (burst_ends),
    .owner       (sender)
  );

  olympus_select #(.COUNT(MASTERS), .WIDTH(BUS_BITS)) u_sender_data (
    .select  (sender),
    .choices (s_wdata),
    .chosen  (data)
  );

  olympus_select #(.COUNT(MASTERS), .WIDTH(BUS_BITS / 8)) u_sender_strobes (
    .select  (sender),
    .choices (s_wstrb),
    .chosen  (strobes)
  );

  olympus_skid #(.WIDTH(BUS_BITS + BUS_BITS / 8 + 1)) u_stage (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (offers),
    .in_ready  (stage_is_free),
    .in_data   ({last, strobes, data}),
    .out_valid (m_wvalid),
    .out_ready (m_wready),
    .out_data  ({m_wlast, m_wstrb, m_wdata})
  );

  olympus_fifo #(.WIDTH(MASTERS), .DEPTH(OUTSTANDING)) u_receivers (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (burst_ends),
    .in_ready  (can_answer),
    .in_data   (sender),
    .out_valid (has_receiver),
    .out_ready (m_bvalid && m_bready),
    .out_data  (receiver),
    .level     (unused_level)
  );

endmodule

`default_nettype wire
