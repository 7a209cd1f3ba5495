// One port of an array on a core's buses: it picks, among the users that ask for the array, the one
// that has the port in this cycle. The lowest number wins.
//
// It is combinational, but for `served`, which tells whose read data the memory now shows.

`timescale 1ns / 1ps
`default_nettype none

module olympus_window #(
  parameter USERS    = 2,
  parameter ROW_BITS = 4
) (
  input  wire                      clk,

  input  wire          [USERS-1:0] request,
  input  wire [USERS*ROW_BITS-1:0] rows,
  output wire          [USERS-1:0] granted,
  output wire          [USERS-1:0] blocked,
  output wire          [USERS-1:0] served,

  output wire                      enable,
  output wire       [ROW_BITS-1:0] row
);

  localparam LEGAL = USERS >= 1 && ROW_BITS >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg [USERS-1:0] served_q;

  assign granted = request & -request;
  assign blocked = request & ~granted;
  assign served  = served_q;
  assign enable  = request != 0;

  always @(posedge clk) served_q <= granted;

  olympus_select #(.COUNT(USERS), .WIDTH(ROW_BITS)) u_row (
    .select  (granted),
    .choices (rows),
    .chosen  (row)
  );

endmodule

`default_nettype wire
