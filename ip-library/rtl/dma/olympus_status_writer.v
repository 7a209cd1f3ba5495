// Writes the 64-byte status record in one burst, as one more channel of a write port.
//
// The record must hold still from `send` until the port is idle again.

`timescale 1ns / 1ps
`default_nettype none

module olympus_status_writer #(
  parameter BUS_BITS = 512
) (
  input  wire                  clk,
  input  wire                  rst,

  // A multiple of 128
  input  wire           [63:0] base,
  input  wire          [511:0] record,
  input  wire                  send,
  output wire                  sent,

  // To the write port
  output wire                  burst_valid,
  input  wire                  burst_taken,
  output wire           [63:0] burst_addr,
  output wire            [7:0] burst_len,
  output wire                  beat_valid,
  input  wire                  beat_ready,
  output wire   [BUS_BITS-1:0] beat_data,
  output wire [BUS_BITS/8-1:0] beat_strobes
);

  localparam LEGAL = BUS_BITS >= 32 && BUS_BITS <= 1024 && BUS_BITS == 1 << $clog2(BUS_BITS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BEATS     = BUS_BITS < 512 ? 512 / BUS_BITS : 1;
  localparam BEAT_BITS = BEATS > 1 ? $clog2(BEATS) : 1;
  localparam LAST_BEAT = BEATS - 1;

  reg                  sent_q;
  wire [BEAT_BITS-1:0] beat;
  wire                 unused_last;

  wire [1023:0] padded  = {512'd0, record};
  wire  [127:0] strobes = {64'd0, {64{1'b1}}};

  assign sent         = sent_q;
  assign burst_valid  = send && !sent_q;
  assign burst_addr   = {base[63:7], 7'd0};
  assign burst_len    = LAST_BEAT[7:0];
  assign beat_valid   = 1'b1;
  assign beat_data    = padded[beat*BUS_BITS +: BUS_BITS];
  assign beat_strobes = strobes[BUS_BITS/8-1:0];

  always @(posedge clk) sent_q <= !rst && (sent_q || burst_taken);

  olympus_row_counter #(.ROWS(BEATS)) u_beats (
    .clk  (clk),
    .rst  (rst),
    .step (beat_ready),
    .row  (beat),
    .last (unused_last)
  );

  wire unused_bits = &{1'b0, base[6:0], strobes};

endmodule

`default_nettype wire
