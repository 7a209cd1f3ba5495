// The end of a link that takes another node's frames and gives their items to a kernel, in order.
//
//   datagrams -> FIFO -> cipher, if protected -> reorder -> items;  reorder -> acknowledgements
//
// The sender stays within the 16 frames that can be held, so a slow kernel never blocks the network.

`timescale 1ns / 1ps
`default_nettype none

module olympus_link_receiver #(
  parameter        WIDTH      = 32,       // of an item
  parameter        PIECE_BITS = 32,
  parameter        PROTECTION = 0,        // 0 none, 1 authenticated, 2 confidential
  parameter [11:0] BASE       = 12'h880,  // of its registers
  parameter [15:0] PEER_PORT  = 2719,
  parameter [63:0] IDENTITY   = 0         // what its key is bound to
) (
  input  wire             clk,
  input  wire             rst,

  // The Role's own registers
  input  wire      [11:0] address,
  input  wire             write,
  input  wire      [31:0] write_data,
  output wire      [31:0] read_data,

  // From olympus_secrets
  input  wire     [255:0] root_key,
  input  wire             entropy_valid,
  input  wire      [31:0] entropy,

  // An endpoint of olympus_udp_switch
  input  wire             in_valid,
  output wire             in_ready,
  input  wire      [63:0] in_data,
  input  wire             in_last,
  input  wire      [23:0] in_peer,
  input  wire      [15:0] in_bytes,
  output wire             out_valid,
  input  wire             out_ready,
  output wire      [63:0] out_data,
  output wire             out_last,
  output wire      [23:0] out_peer,
  output wire      [10:0] out_bytes,

  output wire             item_valid,
  input  wire             item_ready,
  output wire             item_mark,
  output wire [WIDTH-1:0] item_data
);

  localparam LEGAL = WIDTH >= 1
    && PIECE_BITS >= 8 && PIECE_BITS <= 128 && PIECE_BITS == 1 << $clog2(PIECE_BITS)
    && (WIDTH <= PIECE_BITS || PIECE_BITS == 128) && PROTECTION >= 0 && PROTECTION <= 2
    && BASE % 128 == 0;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire         restart, wrap_write, unwrap, accepted, repeated, rejected, delivered;
  wire  [31:0] epoch;
  wire   [7:0] peer_rank;
  wire   [2:0] key_state;
  wire [127:0] challenge;

  // Two words make a beat. A datagram that is not whole beats is bad.

  reg   [63:0] lower_q;
  reg          upper_q;
  wire         queued_valid, queued_ready, queued_last, queued_bad;
  wire [127:0] queued_data;
  wire   [5:0] unused_level;

  always @(posedge clk) begin
    if (in_valid && in_ready) {upper_q, lower_q} <= {!upper_q && !in_last, in_data};
    if (rst) upper_q <= 1'b0;
  end

  olympus_fifo #(.WIDTH(130), .DEPTH(32)) u_queue (
    .clk       (clk),
    .rst       (restart),
    .in_valid  (in_valid && (upper_q || in_last)),
    .in_ready  (in_ready),
    .in_data   ({in_bytes[3:0] != 4'd0, in_last, in_data, lower_q}),
    .out_valid (queued_valid),
    .out_ready (queued_ready),
    .out_data  ({queued_bad, queued_last, queued_data}),
    .level     (unused_level)
  );

  wire         frame_valid, frame_ready, frame_last, frame_bad;
  wire [127:0] frame_data;

  generate
    if (PROTECTION == 0) begin : g_plain
      assign {frame_valid, frame_data} = {queued_valid, queued_data};
      assign {frame_last, frame_bad}   = {queued_last, queued_bad};
      assign {queued_ready, key_state, challenge} = {frame_ready, 131'd0};

      wire unused_secrets = &{1'b0, root_key, entropy_valid, entropy, wrap_write, unwrap, IDENTITY};
    end else begin : g_protected
      olympus_link_cipher #(.OPENS(1), .HIDES(PROTECTION == 2 ? 1 : 0), .IDENTITY(IDENTITY)) u_cipher (
        .clk           (clk),
        .rst           (restart),
        .epoch         (epoch),
        .root_key      (root_key),
        .entropy_valid (entropy_valid),
        .entropy       (entropy),
        .wrap_write    (wrap_write),
        .wrap_data     (write_data),
        .unwrap        (unwrap),
        .key_state     (key_state),
        .challenge     (challenge),
        .in_valid      (queued_valid),
        .in_ready      (queued_ready),
        .in_data       (queued_data),
        .in_last       (queued_last),
        .in_bad        (queued_bad),
        .out_valid     (frame_valid),
        .out_ready     (frame_ready),
        .out_data      (frame_data),
        .out_last      (frame_last),
        .out_bad       (frame_bad)
      );
    end
  endgenerate

  wire [47:0] base;
  wire [15:0] held;

  olympus_link_reorder #(.WIDTH(WIDTH), .PIECE_BITS(PIECE_BITS)) u_reorder (
    .clk        (clk),
    .rst        (restart),
    .epoch      (epoch),
    .beat_valid (frame_valid),
    .beat_ready (frame_ready),
    .beat_data  (frame_data),
    .beat_last  (frame_last),
    .beat_empty (PROTECTION != 0 && frame_last),
    .beat_bad   (frame_bad),
    .item_valid (item_valid),
    .item_ready (item_ready),
    .item_mark  (item_mark),
    .item_data  (item_data),
    .base       (base),
    .held       (held),
    .accepted   (accepted),
    .repeated   (repeated),
    .rejected   (rejected),
    .delivered  (delivered)
  );

  // One acknowledgement tells all that has happened since the last. They are 512 cycles apart,
  // which leaves this node's line to its own links.

  reg [127:0] ack_q;
  reg   [1:0] words_q;
  reg   [8:0] rest_q;
  reg         news_q;

  wire answers = news_q && !out_valid && rest_q == 9'd0;

  assign out_valid = words_q != 2'd0;
  assign out_last  = words_q == 2'd1;
  assign out_data  = out_last ? ack_q[127:64] : ack_q[63:0];
  assign out_peer  = {PEER_PORT, peer_rank};
  assign out_bytes = 11'd16;

  always @(posedge clk) begin
    if (out_valid && out_ready) words_q <= words_q - 2'd1;
    if (answers || rest_q != 9'd0) rest_q <= rest_q + 9'd1;
    if (answers) {news_q, words_q, ack_q} <= {3'b010, 16'd0, base, epoch, held, 8'd0, "A"};
    if (accepted || repeated || delivered) news_q <= 1'b1;
    if (restart) news_q <= 1'b0;
    if (rst) {words_q, rest_q} <= 0;
  end

  olympus_link_registers #(.BASE(BASE)) u_registers (
    .clk            (clk),
    .rst            (rst),
    .address        (address),
    .write          (write),
    .write_data     (write_data),
    .read_data      (read_data),
    .restart        (restart),
    .epoch          (epoch),
    .peer_rank      (peer_rank),
    .count_frame    (accepted),
    .count_repeat   (repeated),
    .count_rejected (rejected),
    .wrap_write     (wrap_write),
    .unwrap         (unwrap),
    .key_state      (key_state),
    .challenge      (challenge)
  );

  wire unused_bits = &{1'b0, in_peer, in_bytes[15:4]};

endmodule

`default_nettype wire
