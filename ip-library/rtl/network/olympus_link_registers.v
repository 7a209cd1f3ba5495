// The registers of one end of a link, which take 128 bytes of the Role's own window.
//
//   0x00  epoch: a write restarts this end, and erases its key     0x04  the other end's rank
//   0x08  frames    0x0c  timeouts, or repeated frames             0x10  rejected datagrams
//   0x14  bit 0 a challenge is ready, 1 a key is installed, 2 one is being unwrapped
//   0x18  the next word of a wrapped key    0x1c  a write unwraps it    0x20  the challenge
//
// An end is held in reset until its first epoch. No register shows a key.

`timescale 1ns / 1ps
`default_nettype none

module olympus_link_registers #(
  parameter [11:0] BASE = 12'h880
) (
  input  wire         clk,
  input  wire         rst,

  input  wire  [11:0] address,
  input  wire         write,
  input  wire  [31:0] write_data,
  output reg   [31:0] read_data,

  output reg          restart,
  output reg   [31:0] epoch,
  output reg    [7:0] peer_rank,
  input  wire         count_frame,
  input  wire         count_repeat,
  input  wire         count_rejected,

  output wire         wrap_write,
  output wire         unwrap,
  input  wire   [2:0] key_state,
  input  wire [127:0] challenge
);

  localparam LEGAL = BASE % 128 == 0;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg [31:0] frames_q, repeats_q, rejected_q;
  reg        started_q;

  wire       mine   = address[11:7] == BASE[11:7];
  wire       writes = write && mine;
  wire [4:0] word   = address[6:2];

  assign wrap_write = writes && word == 5'd6;
  assign unwrap     = writes && word == 5'd7;

  always @(posedge clk) begin
    restart <= rst || !started_q || (writes && word == 5'd0);
    if (writes && word == 5'd0) {started_q, epoch} <= {1'b1, write_data};
    if (writes && word == 5'd1) peer_rank <= write_data[7:0];
    if (count_frame) frames_q <= frames_q + 32'd1;
    if (count_repeat) repeats_q <= repeats_q + 32'd1;
    if (count_rejected) rejected_q <= rejected_q + 32'd1;
    if (restart) {frames_q, repeats_q, rejected_q} <= 0;
    if (rst) {started_q, epoch, peer_rank} <= 0;
  end

  always @* begin
    case (word)
      5'd0:                     read_data = epoch;
      5'd1:                     read_data = {24'd0, peer_rank};
      5'd2:                     read_data = frames_q;
      5'd3:                     read_data = repeats_q;
      5'd4:                     read_data = rejected_q;
      5'd5:                     read_data = {29'd0, key_state};
      5'd8, 5'd9, 5'd10, 5'd11: read_data = challenge[32*word[1:0] +: 32];
      default:                  read_data = 32'd0;
    endcase
    if (!mine) read_data = 32'd0;
  end

  wire unused_bits = &{1'b0, address[1:0]};

endmodule

`default_nettype wire
