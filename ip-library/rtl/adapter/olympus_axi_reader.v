// Serves the reads of a core's AXI4 master from on-chip arrays.
//
// Latency: two cycles from the address to the first beat. Throughput: one beat a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_axi_reader #(
  parameter ADDR_BITS = 32,
  parameter DATA_BITS = 32,
  parameter ID_BITS   = 1,
  parameter LOW_LANES = 0    // 1 if the addressed byte travels in the lowest lane, as for Bambu
) (
  input  wire                 clk,
  input  wire                 rst,

  input  wire                 arvalid,
  output wire                 arready,
  input  wire [ADDR_BITS-1:0] araddr,
  input  wire           [7:0] arlen,
  input  wire           [2:0] arsize,
  input  wire           [1:0] arburst,
  input  wire   [ID_BITS-1:0] arid,

  output wire                 rvalid,
  input  wire                 rready,
  output wire [DATA_BITS-1:0] rdata,
  output wire                 rlast,
  output wire   [ID_BITS-1:0] rid,

  // The word follows a request that is not blocked by one cycle, and need not stay
  output wire                 request,
  output wire [ADDR_BITS-1:0] address,
  input  wire                 blocked,
  input  wire [DATA_BITS-1:0] word
);

  localparam LEGAL = ADDR_BITS >= 32
    && DATA_BITS >= 8 && DATA_BITS <= 1024 && DATA_BITS == 1 << $clog2(DATA_BITS) && ID_BITS >= 1
    && (LOW_LANES == 0 || LOW_LANES == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LANE_MASK = LOW_LANES != 0 ? DATA_BITS / 8 - 1 : 0;

  wire                 active, last;
  wire   [ID_BITS-1:0] id;
  reg                  rvalid_q, rlast_q, fresh_q;
  reg    [ID_BITS-1:0] rid_q;
  reg            [6:0] lane_q;
  reg  [DATA_BITS-1:0] held_q;

  wire step = request && !blocked;

  assign request = active && (rready || !rvalid_q);
  assign rvalid  = rvalid_q;
  assign rdata   = (fresh_q ? word : held_q) >> {lane_q, 3'd0};
  assign rlast   = rlast_q;
  assign rid     = rid_q;

  always @(posedge clk) begin
    fresh_q <= step;
    if (fresh_q) held_q <= word;
    if (rready) rvalid_q <= 1'b0;
    if (step) begin
      rvalid_q <= 1'b1;
      rlast_q  <= last;
      rid_q    <= id;
      lane_q   <= address[6:0] & LANE_MASK[6:0];
    end
    if (rst) rvalid_q <= 1'b0;
  end

  olympus_axi_burst #(.ADDR_BITS(ADDR_BITS), .ID_BITS(ID_BITS)) u_burst (
    .clk     (clk),
    .rst     (rst),
    .axvalid (arvalid),
    .axready (arready),
    .axaddr  (araddr),
    .axlen   (arlen),
    .axsize  (arsize),
    .axburst (arburst),
    .axid    (arid),
    .active  (active),
    .address (address),
    .id      (id),
    .last    (last),
    .step    (step)
  );

endmodule

`default_nettype wire
