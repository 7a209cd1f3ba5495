// One AES-256-GCM that its lanes take turns at, a message at a time.
//
// A lane asks once nothing that another lane does can hold its message up. It gives whole beats, the
// associated ones first, and gets each back: unchanged if associated, and otherwise crypted. A lane
// that seals then gets the tag. One that OPENS gives the tag after its last beat, and hears `forged`.
// Throughput: a beat a cycle, and 25 cycles between messages.

`timescale 1ns / 1ps
`default_nettype none

module olympus_record_cipher #(
  parameter             LANES = 2,
  parameter [LANES-1:0] OPENS = 1
) (
  input  wire                 clk,
  input  wire                 rst,

  input  wire     [LANES-1:0] request,
  input  wire [256*LANES-1:0] keys,
  input  wire  [96*LANES-1:0] nonces,

  input  wire     [LANES-1:0] in_valid,
  output wire     [LANES-1:0] in_ready,
  input  wire [128*LANES-1:0] in_data,
  input  wire     [LANES-1:0] in_associated,
  input  wire     [LANES-1:0] in_last,

  output wire     [LANES-1:0] out_valid,
  input  wire     [LANES-1:0] out_ready,
  output wire         [127:0] out_data,

  // A pulse after each message, with the verdict
  output wire     [LANES-1:0] ended,
  output reg                  forged
);

  localparam LEGAL = LANES >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [1:0] IDLE = 0, BODY = 1, TAG = 2, ENDED = 3;

  reg        [1:0] state_q;
  wire             granted, engine_ready, text_valid, tag_valid;
  wire [LANES-1:0] owner;
  wire     [255:0] key;
  wire      [95:0] nonce;
  wire     [127:0] beat, text, tag;

  wire opens    = (owner & OPENS) != 0;
  wire offered  = (owner & in_valid) != 0;
  wire is_plain = (owner & in_associated) != 0;
  wire is_last  = (owner & in_last) != 0;
  wire has_room = (owner & out_ready) != 0;

  wire feeds  = state_q == BODY && offered && (!is_plain || has_room);
  wire fed    = feeds && engine_ready;
  wire passes = state_q == BODY && offered && is_plain && engine_ready;
  wire closes = state_q == TAG && tag_valid && !text_valid;

  assign in_ready  = fed || (closes && opens) ? owner : 0;
  assign out_valid = text_valid || passes || (closes && !opens) ? owner : 0;
  assign out_data  = text_valid ? text : state_q == TAG ? tag : beat;
  assign ended     = state_q == ENDED ? owner : 0;

  always @(posedge clk) begin
    forged <= opens && beat != tag;
    case (state_q)
      IDLE:    if (granted) state_q <= BODY;
      BODY:    if (fed && is_last) state_q <= TAG;
      TAG:     if (closes && (opens ? offered : has_room)) state_q <= ENDED;
      default: state_q <= IDLE;
    endcase
    if (rst) state_q <= IDLE;
  end

  olympus_arbiter #(.COUNT(LANES)) u_turns (
    .clk         (clk),
    .rst         (rst),
    .request     (request),
    .grant_valid (granted),
    .grant_ready (state_q == ENDED),
    .grant       (owner)
  );

  olympus_select #(.COUNT(LANES), .WIDTH(256)) u_key (.select(owner), .choices(keys), .chosen(key));
  olympus_select #(.COUNT(LANES), .WIDTH(96)) u_nonce (.select(owner), .choices(nonces), .chosen(nonce));
  olympus_select #(.COUNT(LANES), .WIDTH(128)) u_beat (.select(owner), .choices(in_data), .chosen(beat));

  wire [4:0] unused_bytes;
  wire       unused_last;

  olympus_aes_gcm u_engine (
    .clk           (clk),
    .rst           (rst),
    .start         (state_q == IDLE && granted),
    .key           (key),
    .nonce         (nonce),
    .counter       (32'd2),
    .decrypt       (opens),
    .in_valid      (feeds),
    .in_ready      (engine_ready),
    .in_data       (beat),
    .in_bytes      (5'd16),
    .in_associated (is_plain),
    .in_last       (is_last),
    .out_valid     (text_valid),
    .out_ready     (has_room),
    .out_data      (text),
    .out_bytes     (unused_bytes),
    .out_last      (unused_last),
    .tag_valid     (tag_valid),
    .tag           (tag)
  );

endmodule

`default_nettype wire
