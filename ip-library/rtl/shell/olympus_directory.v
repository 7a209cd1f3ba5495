// The registers by which a host knows a top module and chooses whose interrupts it gets.
//
//   0x10  identity, read-only
//   0x14  the plan's id, read-only
//   0x30  watched: one bit for each unit, all set after a reset
//   0x34  pending: the units' interrupts, read-only
//
// Every other offset reads as zero, so that another block's data can be ORed in.

`timescale 1ns / 1ps
`default_nettype none

module olympus_directory #(
  parameter        UNITS    = 2,
  parameter [31:0] IDENTITY = 0,
  parameter [31:0] PLAN_ID  = 0
) (
  input  wire             clk,
  input  wire             rst,

  input  wire      [11:0] address,
  input  wire             write,
  input  wire      [31:0] write_data,
  input  wire       [3:0] write_strobes,
  output reg       [31:0] read_data,

  input  wire [UNITS-1:0] pending,
  // Both follow `pending` by one cycle
  output wire             any_watched_pending,
  output wire             all_watched_pending
);

  localparam LEGAL = UNITS >= 1 && UNITS <= 32;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [9:0] AT_IDENTITY = 'h10 / 4, AT_PLAN_ID = 'h14 / 4;
  localparam [9:0] AT_WATCHED = 'h30 / 4, AT_PENDING = 'h34 / 4;

  reg [UNITS-1:0] watched_q;
  reg             any_q, all_q;
  integer         i;

  assign any_watched_pending = any_q;
  assign all_watched_pending = all_q;

  always @(posedge clk) begin
    for (i = 0; i < UNITS; i = i + 1) begin
      if (write && address[11:2] == AT_WATCHED && write_strobes[i/8]) watched_q[i] <= write_data[i];
    end
    any_q <= !rst && (pending & watched_q) != 0;
    all_q <= !rst && (pending & watched_q) == watched_q;
    if (rst) watched_q <= {UNITS{1'b1}};
  end

  always @* begin
    read_data = 32'd0;
    case (address[11:2])
      AT_IDENTITY: read_data = IDENTITY;
      AT_PLAN_ID:  read_data = PLAN_ID;
      AT_WATCHED:  read_data[UNITS-1:0] = watched_q;
      AT_PENDING:  read_data[UNITS-1:0] = pending;
      default:     ;
    endcase
  end

  wire unused_bits = &{1'b0, address[1:0], write_data, write_strobes};

endmodule

`default_nettype wire
