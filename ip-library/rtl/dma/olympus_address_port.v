// One AXI address channel, AR or AW, shared by several DMA channels in turn.
//
// Every burst has ID 0, so data and responses keep the order of the addresses. A FIFO remembers that
// order for the data side. At most one burst is issued in two cycles.

`timescale 1ns / 1ps
`default_nettype none

module olympus_address_port #(
  parameter CHANNELS    = 2,
  parameter BUS_BITS    = 512,
  parameter OUTSTANDING = 16
) (
  input  wire                   clk,
  input  wire                   rst,

  // From olympus_transfer_limits
  input  wire             [7:0] most_in_flight,

  input  wire    [CHANNELS-1:0] burst_valid,
  output wire    [CHANNELS-1:0] burst_taken,
  input  wire [CHANNELS*64-1:0] burst_addr,
  input  wire  [CHANNELS*8-1:0] burst_len,

  // The oldest burst whose data has not all moved; its owner is one-hot
  output wire                   oldest_valid,
  input  wire                   oldest_ready,
  output wire    [CHANNELS-1:0] oldest_owner,
  output wire             [7:0] oldest_len,

  // A burst has had its last response
  input  wire                   retire,
  output wire                   idle,

  output wire                   axi_valid,
  input  wire                   axi_ready,
  output wire                   axi_id,
  output wire            [63:0] axi_addr,
  output wire             [7:0] axi_len,
  output wire             [2:0] axi_size,
  output wire             [1:0] axi_burst,
  output wire             [1:0] axi_lock,
  output wire             [3:0] axi_cache,
  output wire             [2:0] axi_prot,
  output wire             [3:0] axi_qos,
  output wire             [3:0] axi_region
);

  localparam LEGAL = CHANNELS >= 1
    && BUS_BITS >= 32 && BUS_BITS <= 1024 && BUS_BITS == 1 << $clog2(BUS_BITS)
    && OUTSTANDING >= 2 && OUTSTANDING <= 128 && OUTSTANDING == 1 << $clog2(OUTSTANDING);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam SIZE       = $clog2(BUS_BITS / 8);
  localparam COUNT_BITS = $clog2(OUTSTANDING) + 1;

  wire                granted;
  wire [CHANNELS-1:0] grant;
  wire         [63:0] addr;
  wire          [7:0] len;
  reg                 valid_q;
  reg          [63:0] addr_q;
  reg           [7:0] len_q;

  reg [COUNT_BITS-1:0] in_flight_q;
  // It lags a burst by a cycle, in which the address is still on offer.
  reg                  at_limit_q;

  wire can_issue = !valid_q && !at_limit_q;
  wire issue     = granted && can_issue;

  assign burst_taken = issue ? grant : 0;
  assign idle        = !granted && in_flight_q == 0;

  assign axi_valid  = valid_q;
  assign axi_id     = 1'b0;
  assign axi_addr   = addr_q;
  assign axi_len    = len_q;
  assign axi_size   = SIZE[2:0];
  assign axi_burst  = 2'b01;    // incrementing
  assign axi_lock   = 2'b00;
  assign axi_cache  = 4'b0011;  // modifiable and bufferable, so the shell may change the width
  assign axi_prot   = 3'b000;
  assign axi_qos    = 4'd0;
  assign axi_region = 4'd0;

  always @(posedge clk) begin
    valid_q <= !rst && (issue || (valid_q && !axi_ready));
    if (issue) begin
      addr_q <= addr;
      len_q  <= len;
    end
  end

  olympus_arbiter #(.COUNT(CHANNELS)) u_arbiter (
    .clk         (clk),
    .rst         (rst),
    .request     (burst_valid),
    .grant_valid (granted),
    .grant_ready (can_issue),
    .grant       (grant)
  );

  olympus_select #(.COUNT(CHANNELS), .WIDTH(64)) u_addr (
    .select  (grant),
    .choices (burst_addr),
    .chosen  (addr)
  );

  olympus_select #(.COUNT(CHANNELS), .WIDTH(8)) u_len (
    .select  (grant),
    .choices (burst_len),
    .chosen  (len)
  );

  always @(posedge clk) begin
    if (issue != retire) in_flight_q <= in_flight_q + {{COUNT_BITS - 1{retire}}, 1'b1};
    at_limit_q <= in_flight_q[COUNT_BITS-1] || {{8 - COUNT_BITS{1'b0}}, in_flight_q} > most_in_flight;
    if (rst) in_flight_q <= 0;
  end

  wire                         unused_in_ready;
  wire [$clog2(OUTSTANDING):0] unused_level;

  olympus_fifo #(.WIDTH(CHANNELS + 8), .DEPTH(OUTSTANDING)) u_order (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (issue),
    .in_ready  (unused_in_ready),
    .in_data   ({grant, len}),
    .out_valid (oldest_valid),
    .out_ready (oldest_ready),
    .out_data  ({oldest_owner, oldest_len}),
    .level     (unused_level)
  );

endmodule

`default_nettype wire
