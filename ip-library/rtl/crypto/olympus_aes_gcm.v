// AES-256-GCM with a 96-bit nonce and a 128-bit tag, in either direction, 16 bytes a cycle.
//
// `start` samples key, nonce and decrypt, and abandons any message before it. The message follows
// as beats: first the associated data, then the text. Only the last beat of each may be short, and
// a beat of no bytes counts for nothing, so it can carry in_last. Each beat of text gives one beat
// out, a cycle later, with zeros beyond its bytes. Byte 0 is always the lowest.
//
// in_ready rises 18 cycles after `start`, and tag_valid 4 cycles after the last beat; it stays high
// until the next `start`. When decrypting, the caller compares the tags and must hold back the text
// until they agree. Reset erases the key and all that depends on it.

`timescale 1ns / 1ps
`default_nettype none

module olympus_aes_gcm (
  input  wire         clk,
  input  wire         rst,

  input  wire         start,
  input  wire [255:0] key,
  input  wire  [95:0] nonce,
  input  wire  [31:0] counter,  // of the first block of text: 2 in GCM; read 2 cycles after `start`
  input  wire         decrypt,

  input  wire         in_valid,
  output wire         in_ready,
  input  wire [127:0] in_data,
  input  wire   [4:0] in_bytes,       // 0 to 16; a message has less than 2^36 - 32 of each kind
  input  wire         in_associated,  // authenticated, and not encrypted
  input  wire         in_last,

  output reg          out_valid,
  input  wire         out_ready,
  output reg  [127:0] out_data,
  output reg    [4:0] out_bytes,
  output reg          out_last,

  output reg          tag_valid,
  output wire [127:0] tag
);

  function [31:0] big_endian(input [31:0] word);
    big_endian = {word[7:0], word[15:8], word[23:16], word[31:24]};
  endfunction

  function [63:0] length_field(input [35:0] bytes);
    length_field = {big_endian({bytes[28:0], 3'd0}), big_endian({25'd0, bytes[35:29]})};
  endfunction

  reg [16:0] warming_q;  // one-hot: cycles since the start
  reg  [2:0] closing_q;  // one-hot: cycles since the last beat
  reg        streaming_q, decrypt_q;

  assign in_ready = streaming_q && (out_ready || !out_valid);

  wire takes      = in_valid && in_ready;
  wire takes_text = takes && !in_associated;
  wire advance    = !streaming_q && warming_q != 0 || takes_text && in_bytes != 0;

  // The cipher runs ahead: a block of zeros gives the hash key, counter 1 the tag's mask, and the
  // rest of the key stream waits in its pipeline.

  reg   [95:0] nonce_q;
  reg   [31:0] counter_q;
  reg  [127:0] hash_key_q, mask_q;
  wire [127:0] key_stream;

  olympus_aes256 u_cipher (
    .clk(clk), .rst(rst), .load(start), .key(key), .advance(advance),
    .in({big_endian(counter_q), warming_q[0] ? 96'd0 : nonce_q}), .out(key_stream)
  );

  always @(posedge clk) begin
    warming_q <= {warming_q[15:0], 1'b0};
    closing_q <= {closing_q[1:0], takes && in_last};
    if (advance) counter_q <= warming_q[1] ? counter : counter_q + 1'b1;
    if (warming_q[15]) hash_key_q <= key_stream;
    if (warming_q[16]) {mask_q, streaming_q} <= {key_stream, 1'b1};
    if (takes && in_last) streaming_q <= 1'b0;
    if (closing_q[2]) tag_valid <= 1'b1;
    if (start) {warming_q, counter_q, nonce_q, decrypt_q} <= {17'd1, 32'd0, nonce, decrypt};
    if (start || rst) {streaming_q, closing_q, tag_valid} <= 0;
    if (rst) {warming_q, hash_key_q, mask_q} <= 0;
  end

  wire [127:0] kept;
  genvar place;
  generate
    for (place = 0; place < 16; place = place + 1) begin : g_byte
      assign kept[8*place +: 8] = {8{in_bytes > place}};
    end
  endgenerate

  wire [127:0] crypted = (in_data ^ key_stream) & kept;

  always @(posedge clk) begin
    if (out_ready) out_valid <= 1'b0;
    if (takes_text) {out_valid, out_data, out_bytes, out_last} <= {1'b1, crypted, in_bytes, in_last};
    if (rst) {out_valid, out_data} <= 0;
  end

  // The hash covers the associated data, the cipher text and their lengths. Adding the mask as one
  // more block leaves the tag.

  reg  [35:0] associated_bytes_q, text_bytes_q;
  reg [127:0] hashed_q;
  reg         hashes_q;

  always @(posedge clk) begin
    if (takes && in_associated) associated_bytes_q <= associated_bytes_q + {31'd0, in_bytes};
    if (takes_text) text_bytes_q <= text_bytes_q + {31'd0, in_bytes};
    hashes_q <= takes && in_bytes != 0 || closing_q[0] || closing_q[1];
    hashed_q <= closing_q[0] ? {length_field(text_bytes_q), length_field(associated_bytes_q)}
              : closing_q[1] ? mask_q
              : in_associated || decrypt_q ? in_data & kept : crypted;
    if (start) {associated_bytes_q, text_bytes_q, hashes_q} <= 0;
    if (rst) {hashed_q, hashes_q} <= 0;
  end

  olympus_ghash u_hash (
    .clk(clk), .clear(start || rst), .key(hash_key_q), .valid(hashes_q), .block(hashed_q),
    .state(tag)
  );

endmodule

`default_nettype wire
