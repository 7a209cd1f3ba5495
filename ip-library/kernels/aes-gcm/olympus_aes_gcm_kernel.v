// AES-256-GCM of one message in memory, 16 bytes a cycle.
//
// The engine takes a word in every cycle once it is ready, so each read is issued as the word before
// it is taken. A message that fails authentication is then wiped from `result`.

`timescale 1ns / 1ps
`default_nettype none

module olympus_aes_gcm_kernel #(
  parameter BITS = 8  // holds the words of the text, and of the associated data; up to 27
) (
  input  wire            ap_clk,
  input  wire            ap_rst,
  input  wire            ap_start,
  output wire            ap_done,
  output wire            ap_idle,
  output wire            ap_ready,

  input  wire    [255:0] key,
  input  wire     [95:0] nonce,

  output wire [BITS-1:0] associated_address0,
  output wire            associated_ce0,
  input  wire    [127:0] associated_q0,

  output wire [BITS-1:0] text_address0,
  output wire            text_ce0,
  input  wire    [127:0] text_q0,

  output reg  [BITS-1:0] result_address0,
  output wire            result_ce0,
  output wire            result_we0,
  output wire    [127:0] result_d0,

  input  wire    [127:0] tag_i,
  output wire    [127:0] tag_o,
  output wire            tag_o_ap_vld,

  output wire      [7:0] authentic,
  output wire            authentic_ap_vld,

  input  wire     [31:0] n,  // bytes of text
  input  wire     [31:0] m,  // bytes of associated data
  input  wire      [1:0] decrypt  // 1 to decrypt; 2 to encrypt a piece, whose counter is in `tag`
);

  wire decrypts = decrypt[0], is_piece = decrypt[1];

  wire start, in_ready, out_valid, tag_valid, unused_last;
  wire [127:0] out_data;
  wire   [4:0] out_bytes;
  wire         unused = &{1'b0, n[31:BITS+4], m[31:BITS+4]};

  olympus_call u_call (
    .ap_clk(ap_clk), .ap_rst(ap_rst), .ap_start(ap_start), .ap_done(ap_done), .ap_idle(ap_idle),
    .ap_ready(ap_ready), .start(start), .finish(authentic_ap_vld)
  );

  // Reading. Each of the two parts is at least one beat, which may be empty.

  reg [BITS-1:0] word_q;
  reg [BITS+3:0] remaining_q;
  reg            reading_q, in_text_q;
  reg            beat_valid_q, beat_text_q, beat_last_q;
  reg      [4:0] beat_bytes_q;

  wire moves     = in_ready || !beat_valid_q;
  wire part_ends = remaining_q <= 16;
  wire reads     = moves && reading_q && remaining_q != 0;

  assign {associated_address0, associated_ce0} = {word_q, reads && !in_text_q};
  assign {text_address0, text_ce0}             = {word_q, reads && in_text_q};

  always @(posedge ap_clk) begin
    if (moves) begin
      {beat_valid_q, beat_text_q, beat_last_q} <= {reading_q, in_text_q, in_text_q && part_ends};
      beat_bytes_q <= part_ends ? remaining_q[4:0] : 5'd16;
      word_q       <= part_ends ? {BITS{1'b0}} : word_q + 1'b1;
      remaining_q  <= part_ends ? n[BITS+3:0] : remaining_q - 16;
      if (part_ends) {reading_q, in_text_q} <= {reading_q && !in_text_q, 1'b1};
    end
    if (start) {reading_q, in_text_q, word_q, remaining_q} <= {2'b10, {BITS{1'b0}}, m[BITS+3:0]};
    if (ap_rst) {reading_q, beat_valid_q} <= 2'b00;
  end

  olympus_aes_gcm u_engine (
    .clk(ap_clk), .rst(ap_rst), .start(start), .key(key), .nonce(nonce), .decrypt(decrypts),
    .counter(is_piece ? tag_i[31:0] : 32'd2),
    .in_valid(beat_valid_q), .in_ready(in_ready), .in_data(beat_text_q ? text_q0 : associated_q0),
    .in_bytes(beat_bytes_q), .in_associated(!beat_text_q), .in_last(beat_last_q),
    .out_valid(out_valid), .out_ready(1'b1), .out_data(out_data), .out_bytes(out_bytes),
    .out_last(unused_last), .tag_valid(tag_valid), .tag(tag_o)
  );

  // Writing, and the verdict. The right tag for a forged message is never given out.

  reg waiting_q, judged_q, forged_q;

  wire wiping = judged_q && forged_q;

  assign result_ce0       = out_valid && out_bytes != 0 || wiping;
  assign result_we0       = result_ce0;
  assign result_d0        = wiping ? 128'd0 : out_data;
  assign authentic        = {7'd0, !forged_q};
  assign authentic_ap_vld = judged_q && (!forged_q || result_address0 == 0);
  assign tag_o_ap_vld     = authentic_ap_vld && !decrypts;

  wire [BITS-1:0] last_word = result_address0 - {{(BITS - 1){1'b0}}, result_address0 != 0};

  always @(posedge ap_clk) begin
    if (result_ce0) result_address0 <= result_address0 + {{(BITS - 1){wiping}}, 1'b1};
    if (waiting_q && tag_valid) begin
      {waiting_q, judged_q, forged_q} <= {2'b01, decrypts && tag_o != tag_i};
      result_address0                 <= last_word;
    end
    if (authentic_ap_vld) judged_q <= 1'b0;
    if (start) {waiting_q, result_address0} <= {1'b1, {BITS{1'b0}}};
    if (ap_rst) {waiting_q, judged_q} <= 2'b00;
  end

endmodule

`default_nettype wire
