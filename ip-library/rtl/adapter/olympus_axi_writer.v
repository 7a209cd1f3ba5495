// Serves the writes of a core's AXI4 master in on-chip arrays.
//
// When idle it takes an address and its data in their first cycle, since Bambu's master does not
// hold them. The response follows the last write by one cycle. Throughput: one beat a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_axi_writer #(
  parameter ADDR_BITS = 32,
  parameter DATA_BITS = 32,
  parameter ID_BITS   = 1,
  parameter LOW_LANES = 0    // 1 if the addressed byte travels in the lowest lane, as for Bambu
) (
  input  wire                   clk,
  input  wire                   rst,

  input  wire                   awvalid,
  output wire                   awready,
  input  wire   [ADDR_BITS-1:0] awaddr,
  input  wire             [7:0] awlen,
  input  wire             [2:0] awsize,
  input  wire             [1:0] awburst,
  input  wire     [ID_BITS-1:0] awid,

  input  wire                   wvalid,
  output wire                   wready,
  input  wire   [DATA_BITS-1:0] wdata,
  input  wire [DATA_BITS/8-1:0] wstrb,

  output wire                   bvalid,
  input  wire                   bready,
  output wire     [ID_BITS-1:0] bid,

  // A request that is not blocked is a write
  output wire                   request,
  output wire   [ADDR_BITS-1:0] address,
  output wire   [DATA_BITS-1:0] word,
  output wire [DATA_BITS/8-1:0] mask,
  input  wire                   blocked
);

  localparam LEGAL = ADDR_BITS >= 32
    && DATA_BITS >= 8 && DATA_BITS <= 1024 && DATA_BITS == 1 << $clog2(DATA_BITS) && ID_BITS >= 1
    && (LOW_LANES == 0 || LOW_LANES == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LANE_MASK = LOW_LANES != 0 ? DATA_BITS / 8 - 1 : 0;

  wire                   active, last;
  wire     [ID_BITS-1:0] id;
  reg                    has_beat_q, bvalid_q;
  reg    [DATA_BITS-1:0] wdata_q;
  reg  [DATA_BITS/8-1:0] wstrb_q;
  reg      [ID_BITS-1:0] bid_q;

  wire       step = request && !blocked;
  wire [6:0] lane = address[6:0] & LANE_MASK[6:0];

  assign request = active && has_beat_q && (!last || bready || !bvalid_q);
  assign word    = wdata_q << {lane, 3'd0};
  assign mask    = wstrb_q << lane;
  assign wready  = !has_beat_q || step;
  assign bvalid  = bvalid_q;
  assign bid     = bid_q;

  always @(posedge clk) begin
    if (wready) begin
      has_beat_q <= wvalid;
      wdata_q    <= wdata;
      wstrb_q    <= wstrb;
    end
    if (bready) bvalid_q <= 1'b0;
    if (step && last) begin
      bvalid_q <= 1'b1;
      bid_q    <= id;
    end
    if (rst) begin
      has_beat_q <= 1'b0;
      bvalid_q   <= 1'b0;
    end
  end

  olympus_axi_burst #(.ADDR_BITS(ADDR_BITS), .ID_BITS(ID_BITS)) u_burst (
    .clk     (clk),
    .rst     (rst),
    .axvalid (awvalid),
    .axready (awready),
    .axaddr  (awaddr),
    .axlen   (awlen),
    .axsize  (awsize),
    .axburst (awburst),
    .axid    (awid),
    .active  (active),
    .address (address),
    .id      (id),
    .last    (last),
    .step    (step)
  );

endmodule

`default_nettype wire
