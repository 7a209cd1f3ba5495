// The end of a link that takes a kernel's items and sends them to another node.
//
//   items -> store -> cipher, if protected -> FIFO -> datagrams;  acknowledgements -> store
//
// Throughput: an item a cycle, up to the network's 8 bytes. Inside, frames move twice as fast, so
// that the FIFO hides the cipher's pause between them.

`timescale 1ns / 1ps
`default_nettype none

module olympus_link_sender #(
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

  input  wire             item_valid,
  output wire             item_ready,
  input  wire             item_mark,
  input  wire [WIDTH-1:0] item_data
);

  localparam LEGAL = WIDTH >= 1
    && PIECE_BITS >= 8 && PIECE_BITS <= 128 && PIECE_BITS == 1 << $clog2(PIECE_BITS)
    && (WIDTH <= PIECE_BITS || PIECE_BITS == 128) && PROTECTION >= 0 && PROTECTION <= 2
    && BASE % 128 == 0;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire         restart, wrap_write, unwrap, closed, timed_out;
  wire  [31:0] epoch;
  wire   [7:0] peer_rank;
  wire   [2:0] key_state;
  wire [127:0] challenge;

  // An acknowledgement: "A", a zero, the slots that are held, the epoch, and the base.

  reg [63:0] ack_header_q;
  reg [47:0] ack_base_q;
  reg        ack_q, stray_q;

  wire is_ack = in_bytes == 16'd16 && ack_header_q[15:0] == {8'd0, "A"} &&
                ack_header_q[63:32] == epoch && in_data[63:48] == 0;

  assign in_ready = 1'b1;

  always @(posedge clk) begin
    if (in_valid && !in_last) ack_header_q <= in_data;
    ack_base_q <= in_data[47:0];
    ack_q      <= in_valid && in_last && is_ack;
    stray_q    <= in_valid && in_last && !is_ack;
  end

  wire         frame_valid, frame_ready, frame_last, sealed_valid, sealed_ready, sealed_last;
  wire [127:0] frame_data, sealed_data;
  wire   [6:0] beats;

  olympus_link_store #(.WIDTH(WIDTH), .PIECE_BITS(PIECE_BITS)) u_store (
    .clk        (clk),
    .rst        (restart),
    .epoch      (epoch),
    .item_valid (item_valid),
    .item_ready (item_ready),
    .item_mark  (item_mark),
    .item_data  (item_data),
    .beat_valid (frame_valid),
    .beat_ready (frame_ready),
    .beat_data  (frame_data),
    .beat_last  (frame_last),
    .beats      (beats),
    .ack_valid  (ack_q),
    .ack_base   (ack_base_q),
    .ack_held   (ack_header_q[31:16]),
    .closed     (closed),
    .timed_out  (timed_out)
  );

  generate
    if (PROTECTION == 0) begin : g_plain
      assign {sealed_valid, sealed_data, sealed_last} = {frame_valid && !restart, frame_data, frame_last};
      assign {frame_ready, key_state, challenge}      = {sealed_ready, 131'd0};

      wire unused_secrets = &{1'b0, root_key, entropy_valid, entropy, wrap_write, unwrap, IDENTITY};
    end else begin : g_protected
      wire unused_bad;

      olympus_link_cipher #(.OPENS(0), .HIDES(PROTECTION == 2 ? 1 : 0), .IDENTITY(IDENTITY)) u_cipher (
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
        .in_valid      (frame_valid),
        .in_ready      (frame_ready),
        .in_data       (frame_data),
        .in_last       (frame_last),
        .in_bad        (1'b0),
        .out_valid     (sealed_valid),
        .out_ready     (sealed_ready),
        .out_data      (sealed_data),
        .out_last      (sealed_last),
        .out_bad       (unused_bad)
      );
    end
  endgenerate

  // The switch is owed every beat of a datagram that has begun, so one that a restart cuts short
  // is filled up with zeros.

  reg  [6:0] owed_q, length_q;
  reg        cut_q, upper_q;
  wire       room, queued_last;
  wire [127:0] queued;

  wire [6:0] length = owed_q != 0 ? length_q : beats + (PROTECTION != 0 ? 7'd1 : 7'd0);
  wire [6:0] owed   = owed_q != 0 ? owed_q : length;
  wire       pushes = cut_q ? owed_q != 0 : sealed_valid && !restart;

  assign sealed_ready = room && !cut_q;
  assign out_data     = upper_q ? queued[127:64] : queued[63:0];
  assign out_last     = upper_q && queued_last;
  assign out_peer     = {PEER_PORT, peer_rank};

  assign out_bytes[3:0] = 4'd0;

  always @(posedge clk) begin
    if (pushes && room) {owed_q, length_q} <= {owed - 7'd1, length};
    cut_q <= restart || (cut_q && owed_q != 0);
    if (out_valid && out_ready) upper_q <= !upper_q;
    if (rst) {owed_q, upper_q, cut_q} <= 1;
  end

  wire [5:0] unused_level;

  olympus_fifo #(.WIDTH(136), .DEPTH(32)) u_queue (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (pushes),
    .in_ready  (room),
    .in_data   ({length, owed == 7'd1, cut_q ? 128'd0 : sealed_data}),
    .out_valid (out_valid),
    .out_ready (out_ready && upper_q),
    .out_data  ({out_bytes[10:4], queued_last, queued}),
    .level     (unused_level)
  );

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
    .count_frame    (closed),
    .count_repeat   (timed_out),
    .count_rejected (stray_q),
    .wrap_write     (wrap_write),
    .unwrap         (unwrap),
    .key_state      (key_state),
    .challenge      (challenge)
  );

  wire unused_bits = &{1'b0, in_peer, sealed_last};

endmodule

`default_nettype wire
