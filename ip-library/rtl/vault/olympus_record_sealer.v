// Turns the text of a protected buffer into records, through a lane of olympus_vault: the reverse of
// olympus_record_opener. It takes words as olympus_write_channel does, and gives rows to olympus_pack.
//
// A record is sealed only once all of it is in the FIFO, so the cipher never waits for the kernel.

`timescale 1ns / 1ps
`default_nettype none

module olympus_record_sealer #(
  parameter SLACK = 6  // words that may still arrive after `in_room` falls
) (
  input  wire         clk,
  input  wire         rst,

  output reg          in_room,
  input  wire         in_valid,
  input  wire [127:0] in_data,
  // High from the cycle after the last whole word. A word that comes with it is padded with zeros.
  input  wire         in_end,

  output wire         out_valid,
  input  wire         out_ready,
  // It follows the handshake by one cycle
  output reg  [127:0] out_data,
  output wire         out_end,

  // To and from the vault
  output wire         request,
  output wire         beat_valid,
  input  wire         beat_ready,
  output wire [127:0] beat_data,
  output wire         beat_last,
  input  wire         result_valid,
  output wire         result_ready,
  input  wire [127:0] result_data,
  input  wire         passed
);

  localparam LEGAL = SLACK >= 0 && SLACK <= 256;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam HIGH_WATER = 512 - SLACK;

  // Beats: in the FIFO, and fed of this record
  reg  [9:0] held_q;
  reg  [8:0] fed_q;
  reg        ended_q;
  wire [9:0] unused_level;
  wire       unused_ready;

  wire feeds = beat_valid && beat_ready;

  assign request      = held_q >= 10'd256 || (ended_q && held_q != 10'd0);
  assign beat_last    = &fed_q[7:0] || (ended_q && held_q == 10'd1);
  assign out_valid    = result_valid;
  assign result_ready = out_ready;
  assign out_end      = ended_q && held_q == 10'd0 && fed_q == 9'd0;

  always @(posedge clk) begin
    in_room <= held_q < HIGH_WATER[9:0];
    held_q  <= held_q + {9'd0, in_valid} - {9'd0, feeds};
    fed_q   <= passed ? 9'd0 : fed_q + {8'd0, feeds};
    ended_q <= in_end;
    // The vault's results are shared, and those of other lanes may be clear text.
    if (out_valid && out_ready) out_data <= result_data;
    if (rst) {held_q, fed_q, ended_q} <= 0;
  end

  olympus_fifo #(.WIDTH(128), .DEPTH(512), .BLOCK(1)) u_records (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (in_valid),
    .in_ready  (unused_ready),
    .in_data   (in_data),
    .out_valid (beat_valid),
    .out_ready (beat_ready),
    .out_data  (beat_data),
    .level     (unused_level)
  );

endmodule

`default_nettype wire
