// Goes once through the rows of a memory each time that its core is put into reset, so that they can
// be set to zero. Wipers take turns, since their memories may share a RAM: `done` is the next `due`.
//
// One row a cycle. Nothing resets it at power-up, when the core is in reset already.

`timescale 1ns / 1ps
`default_nettype none

module olympus_wiper #(
  parameter ROWS     = 16,
  parameter ROW_BITS = ROWS > 1 ? $clog2(ROWS) : 1
) (
  input  wire                clk,
  input  wire                core_rst,

  input  wire                due,
  output wire                done,

  output wire                wipes,
  output wire [ROW_BITS-1:0] row
);

  localparam LEGAL = ROWS >= 1 && ROW_BITS >= 1 && ROW_BITS >= $clog2(ROWS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LAST_ROW = ROWS - 1;

  reg [ROW_BITS-1:0] row_q;
  reg                done_q;

  initial {done_q, row_q} = 0;

  assign wipes = core_rst && due && !done_q;
  assign row   = row_q;
  assign done  = done_q;

  always @(posedge clk) begin
    if (wipes) {done_q, row_q} <= {row_q == LAST_ROW[ROW_BITS-1:0], row_q + 1'b1};
    if (!core_rst) {done_q, row_q} <= 0;
  end

endmodule

`default_nettype wire
