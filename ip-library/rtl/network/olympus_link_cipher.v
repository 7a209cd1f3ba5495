// Seals or opens the frames of a link with AES-256-GCM, and keeps the link's key.
//
// A frame's header is its associated data, and bytes 4 to 15 of it are the nonce. The tag follows as
// one more beat. When opening, the last beat out carries only the verdict.
//
// After a reset the block has no key, and draws one challenge, which is good for one attempt. A key
// arrives as nonce, cipher text and tag under the root key, with the challenge, the epoch and
// IDENTITY as associated data. Without a key nothing is sealed, and all that arrives is bad.

`timescale 1ns / 1ps
`default_nettype none

module olympus_link_cipher #(
  parameter        OPENS    = 0,  // 0 seals, 1 opens
  parameter        HIDES    = 1,  // 0 only authenticates: the whole frame is associated data
  parameter [63:0] IDENTITY = 0   // of this end of this link in this plan
) (
  input  wire         clk,
  input  wire         rst,
  input  wire  [31:0] epoch,

  input  wire [255:0] root_key,
  input  wire         entropy_valid,
  input  wire  [31:0] entropy,
  input  wire         wrap_write,
  input  wire  [31:0] wrap_data,
  input  wire         unwrap,
  output wire   [2:0] key_state,
  output reg  [127:0] challenge,

  input  wire         in_valid,
  output wire         in_ready,
  input  wire [127:0] in_data,
  input  wire         in_last,
  input  wire         in_bad,

  output wire         out_valid,
  input  wire         out_ready,
  output wire [127:0] out_data,
  output wire         out_last,
  output wire         out_bad
);

  localparam LEGAL = (OPENS == 0 || OPENS == 1) && (HIDES == 0 || HIDES == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [2:0] IDLE = 0, UNWRAP = 1, CHECK = 2, HEADER = 3, BODY = 4, TAG = 5, REFUSE = 6;

  reg   [2:0] state_q;
  reg   [2:0] drawn_q;
  reg   [1:0] step_q;
  reg         asked_q, spent_q, keyed_q;
  reg [479:0] wrap_q;
  reg [255:0] key_q;

  wire         engine_ready, text_valid, tag_valid;
  wire [127:0] text, tag;

  wire has_challenge = drawn_q[2] && !spent_q;
  wire unwrapping    = state_q == UNWRAP || state_q == CHECK;
  wire begins_unwrap = state_q == IDLE && asked_q;
  wire begins_frame  = state_q == IDLE && keyed_q && in_valid && !(OPENS != 0 && in_last);

  // When opening, the last beat is the tag: it waits at the input while an empty beat ends the message.
  wire is_tag   = OPENS != 0 && in_last;
  wire in_frame = state_q == HEADER || state_q == BODY;
  wire is_plain = in_frame && !is_tag && (state_q == HEADER || HIDES == 0);
  wire feeds    = in_frame && in_valid && (!is_plain || out_ready);
  wire fed      = feeds && engine_ready;
  wire closes   = state_q == TAG && tag_valid && !text_valid;

  wire [127:0] wrap_beat = step_q == 2'd0 ? challenge :
                           step_q == 2'd1 ? {32'd0, epoch, IDENTITY} :
                           step_q == 2'd2 ? wrap_q[223:96] : wrap_q[351:224];

  assign key_state = {asked_q || unwrapping, keyed_q, has_challenge};
  assign in_ready  = in_frame ? fed && !is_tag :
                     OPENS != 0 && out_ready && (closes || state_q == REFUSE);
  assign out_valid = state_q == REFUSE ? in_valid && in_last :
                     keyed_q && (text_valid || closes || (is_plain && in_valid && engine_ready));
  assign out_data  = !keyed_q ? 128'd0 : is_plain ? in_data : closes && OPENS == 0 ? tag : text;
  assign out_last  = closes || state_q == REFUSE;
  assign out_bad   = state_q == REFUSE || in_bad || in_data != tag;

  always @(posedge clk) begin
    if (entropy_valid && !drawn_q[2]) begin
      {drawn_q, challenge} <= {drawn_q + 3'd1, entropy, challenge[127:32]};
    end
    if (wrap_write) wrap_q <= {wrap_data, wrap_q[479:32]};
    if (unwrap && has_challenge) {asked_q, spent_q} <= 2'b11;
    if (unwrapping && text_valid) key_q <= {text, key_q[255:128]};
    case (state_q)
      IDLE: begin
        // A refused key is erased here, which keeps the comparison of tags off its 256 bits.
        if (!keyed_q) key_q <= 256'd0;
        if (OPENS != 0 && in_valid) state_q <= REFUSE;
        if (begins_frame) state_q <= HEADER;
        if (begins_unwrap) {state_q, asked_q, step_q} <= {UNWRAP, 3'd0};
      end
      UNWRAP: if (engine_ready) {state_q, step_q} <= {step_q == 2'd3 ? CHECK : UNWRAP, step_q + 2'd1};
      CHECK: if (tag_valid) begin
        state_q <= IDLE;
        if (tag == wrap_q[479:352]) keyed_q <= 1'b1;
      end
      HEADER, BODY: if (fed) state_q <= in_last ? TAG : BODY;
      default: if (out_valid && out_ready && out_last) state_q <= IDLE;
    endcase
    if (rst) {state_q, drawn_q, asked_q, spent_q, keyed_q, key_q, challenge} <= 0;
  end

  wire [4:0] unused_bytes;
  wire       unused_last;

  olympus_aes_gcm u_engine (
    .clk           (clk),
    .rst           (rst),
    .start         (begins_unwrap || begins_frame),
    .key           (keyed_q ? key_q : root_key),
    .nonce         (keyed_q ? in_data[127:32] : wrap_q[95:0]),
    .counter       (32'd2),
    .decrypt       (OPENS != 0 || !keyed_q),
    .in_valid      (feeds || state_q == UNWRAP),
    .in_ready      (engine_ready),
    .in_data       (unwrapping ? wrap_beat : in_data),
    .in_bytes      (!unwrapping && is_tag ? 5'd0 : 5'd16),
    .in_associated (unwrapping ? !step_q[1] : is_plain || is_tag),
    .in_last       (unwrapping ? step_q == 2'd3 : in_last),
    .out_valid     (text_valid),
    .out_ready     (unwrapping || out_ready),
    .out_data      (text),
    .out_bytes     (unused_bytes),
    .out_last      (unused_last),
    .tag_valid     (tag_valid),
    .tag           (tag)
  );

endmodule

`default_nettype wire
