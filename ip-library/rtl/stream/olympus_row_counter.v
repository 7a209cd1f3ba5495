// Counts the rows of a job from 0 to ROWS - 1, again and again, with a registered `last`.

`timescale 1ns / 1ps
`default_nettype none

module olympus_row_counter #(
  parameter ROWS     = 16,
  parameter ROW_BITS = ROWS > 1 ? $clog2(ROWS) : 1
) (
  input  wire                clk,
  input  wire                rst,

  input  wire                step,
  output wire [ROW_BITS-1:0] row,
  output wire                last
);

  localparam LEGAL = ROWS >= 1 && ROW_BITS >= 1 && ROW_BITS >= $clog2(ROWS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BEFORE_LAST = ROWS - 2;

  reg [ROW_BITS-1:0] row_q;
  reg                last_q;

  assign row  = ROWS == 1 ? 0 : row_q;
  assign last = ROWS == 1 || last_q;

  always @(posedge clk) begin
    if (step) begin
      row_q  <= row_q + 1'b1;
      last_q <= row_q == BEFORE_LAST[ROW_BITS-1:0];
    end
    if (rst || (step && last_q)) begin
      row_q  <= 0;
      last_q <= 1'b0;
    end
  end

endmodule

`default_nettype wire
