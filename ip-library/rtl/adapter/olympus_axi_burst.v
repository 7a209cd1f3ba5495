// Takes the address channel of a core's AXI4 master, and steps through the beats of each burst.
//
// It takes FIXED and INCR bursts of any size, and the next burst in the cycle of the last step.

`timescale 1ns / 1ps
`default_nettype none

module olympus_axi_burst #(
  parameter ADDR_BITS = 32,  // a burst does not carry beyond bit 31
  parameter ID_BITS   = 1
) (
  input  wire                 clk,
  input  wire                 rst,

  input  wire                 axvalid,
  output wire                 axready,
  input  wire [ADDR_BITS-1:0] axaddr,
  input  wire           [7:0] axlen,
  input  wire           [2:0] axsize,
  input  wire           [1:0] axburst,
  input  wire   [ID_BITS-1:0] axid,

  // The present beat
  output wire                 active,
  output wire [ADDR_BITS-1:0] address,
  output wire   [ID_BITS-1:0] id,
  output wire                 last,
  input  wire                 step
);

  localparam LEGAL = ADDR_BITS >= 32 && ID_BITS >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [1:0] FIXED = 2'b00;

  reg                 active_q, last_q;
  reg [ADDR_BITS-1:0] address_q;
  reg           [7:0] left_q, stride_q, aligned_q;
  reg   [ID_BITS-1:0] id_q;

  assign axready = !active_q || (step && last_q);
  assign active  = active_q;
  assign address = address_q;
  assign id      = id_q;
  assign last    = last_q;

  always @(posedge clk) begin
    if (axready) begin
      active_q  <= axvalid;
      address_q <= axaddr;
      left_q    <= axlen;
      last_q    <= axlen == 0;
      stride_q  <= axburst == FIXED ? 8'd0 : 8'd1 << axsize;
      aligned_q <= axburst == FIXED ? 8'hff : 8'hff << axsize;
      id_q      <= axid;
    end else if (step) begin
      address_q[31:0] <= {address_q[31:8], address_q[7:0] & aligned_q} + {24'd0, stride_q};
      left_q          <= left_q - 1'b1;
      last_q          <= left_q == 1;
    end
    if (rst) active_q <= 1'b0;
  end

endmodule

`default_nettype wire
