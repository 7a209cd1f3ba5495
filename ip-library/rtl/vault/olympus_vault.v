// The keys and the cipher of a unit whose buffers are protected. Each opener or sealer has a lane.
//
// Every run needs new keys, one for each lane, which are erased as it ends. A record's nonce is its
// number in the run, so none is used twice under a key. A forged record, or a lack of keys, stops the
// run. WRAPPED keys are followed in the registers by their nonce and their tag.

`timescale 1ns / 1ps
`default_nettype none

module olympus_vault #(
  parameter             LANES   = 2,
  parameter [LANES-1:0] OPENS   = 1,        // the others seal
  parameter [LANES-1:0] HIDES   = 3,        // the others only authenticate
  parameter      [11:0] BASE    = 12'h100,  // of the first key
  parameter             WRAPPED = 1
) (
  input  wire                 clk,
  input  wire                 rst,

  // From the run control
  input  wire                 clear,
  input  wire                 running,
  input  wire                 done,
  input  wire          [31:0] jobs,
  // Until the next run: bit 0 a record was rejected, bit 1 the keys were missing or refused
  output reg            [1:0] errors,
  // Words: the records rejected since the reset, whether there is a challenge, and the challenge
  output wire         [191:0] report,

  // See olympus_key_registers
  input  wire                 address_taken,
  input  wire          [11:0] address,
  input  wire                 data_taken,
  input  wire          [31:0] data,
  input  wire           [3:0] strobes,

  // Used if WRAPPED
  input  wire         [255:0] root_key,
  input  wire                 entropy_valid,
  input  wire          [31:0] entropy,
  input  wire          [63:0] identity,

  // See olympus_record_cipher
  input  wire     [LANES-1:0] request,
  input  wire     [LANES-1:0] beat_valid,
  output wire     [LANES-1:0] beat_ready,
  input  wire [128*LANES-1:0] beat_data,
  input  wire     [LANES-1:0] beat_last,
  output wire     [LANES-1:0] result_valid,
  input  wire     [LANES-1:0] result_ready,
  output wire         [127:0] result_data,
  // A pulse for each record that was sealed, or found genuine
  output wire     [LANES-1:0] passed
);

  localparam LEGAL = LANES >= 1 && BASE % 4 == 0 && (WRAPPED == 0 || WRAPPED == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam WORDS = 8 * LANES + 7 * WRAPPED;
  localparam ALL   = LANES + WRAPPED;

  localparam [LANES:0] ALL_OPEN = {1'b1, OPENS};

  reg          [31:0] rejected_q;
  wire                complete, keyed, refused, forged;
  wire [32*WORDS-1:0] words;

  // The lanes of the cipher; that of the unwrapper is the last.
  wire     [ALL-1:0] asks, in_valid, in_ready, in_associated, in_last, out_valid, out_ready, ended;
  wire [256*ALL-1:0] keys;
  wire [128*ALL-1:0] in_data;
  wire  [96*ALL-1:0] nonces;

  wire rejects = running && forged && ended[LANES-1:0] != 0;

  assign asks[LANES-1:0]          = keyed && errors == 2'd0 ? request : 0;
  assign in_valid[LANES-1:0]      = beat_valid;
  assign in_data[128*LANES-1:0]   = beat_data;
  assign in_associated[LANES-1:0] = ~HIDES;
  assign in_last[LANES-1:0]       = beat_last;
  assign out_ready[LANES-1:0]     = result_ready;
  assign beat_ready               = in_ready[LANES-1:0];
  assign result_valid             = out_valid[LANES-1:0];
  assign passed                   = forged ? 0 : ended[LANES-1:0];
  assign report[31:0]             = rejected_q;

  always @(posedge clk) begin
    errors <= clear ? 2'd0 : errors | {running && (!complete || refused), rejects};
    if (rejects) rejected_q <= rejected_q + 32'd1;
    if (rst) rejected_q <= 32'd0;
  end

  olympus_key_registers #(.BASE(BASE), .WORDS(WORDS)) u_registers (
    .clk           (clk),
    .rst           (rst || done),
    .address_taken (address_taken),
    .address       (address),
    .data_taken    (data_taken),
    .data          (data),
    .strobes       (strobes),
    .words         (words),
    .complete      (complete)
  );

  genvar lane;
  generate
    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      // 64 address bits hold no more records than this counts.
      reg [51:0] record_q;

      always @(posedge clk) record_q <= running ? record_q + {51'd0, ended[lane]} : 52'd0;

      assign nonces[96*lane +: 96] = {44'd0, record_q};
    end

    if (WRAPPED == 0) begin : g_plain
      assign {keys, keyed, refused, report[191:32]} = {words, complete, 161'd0};

      wire unused_secrets = &{1'b0, root_key, entropy_valid, entropy, identity, jobs};
    end else begin : g_wrapped
      assign keys[256*LANES +: 256] = root_key;
      assign nonces[96*LANES +: 96] = words[256*LANES +: 96];
      assign {in_valid[LANES], out_ready[LANES], report[63:33]} = {2'b11, 31'd0};

      olympus_key_unwrapper #(.KEYS(LANES)) u_unwrapper (
        .clk             (clk),
        .redraw          (rst || done),
        .running         (running),
        .entropy_valid   (entropy_valid),
        .entropy         (entropy),
        .challenge       (report[191:64]),
        .has_challenge   (report[32]),
        .identity        (identity),
        .jobs            (jobs),
        .wrapped         (words[256*LANES-1:0]),
        .tag             (words[256*LANES+96 +: 128]),
        .keys            (keys[256*LANES-1:0]),
        .keyed           (keyed),
        .refused         (refused),
        .request         (asks[LANES]),
        .beat_ready      (in_ready[LANES]),
        .beat_data       (in_data[128*LANES +: 128]),
        .beat_associated (in_associated[LANES]),
        .beat_last       (in_last[LANES]),
        .result_valid    (out_valid[LANES]),
        .result_data     (result_data),
        .ended           (ended[LANES]),
        .forged          (forged)
      );
    end
  endgenerate

  olympus_record_cipher #(.LANES(ALL), .OPENS(ALL_OPEN[ALL-1:0])) u_cipher (
    .clk           (clk),
    .rst           (!running),
    .request       (asks),
    .keys          (keys),
    .nonces        (nonces),
    .in_valid      (in_valid),
    .in_ready      (in_ready),
    .in_data       (in_data),
    .in_associated (in_associated),
    .in_last       (in_last),
    .out_valid     (out_valid),
    .out_ready     (out_ready),
    .out_data      (result_data),
    .ended         (ended),
    .forged        (forged)
  );

endmodule

`default_nettype wire
