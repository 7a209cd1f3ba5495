// Takes the keys of one run out of their wrapping under the root key, as a lane of the record cipher.
//
// The associated data is a challenge, the unit's identity and the number of jobs. A new challenge is
// drawn after every run, so wrapped keys are good once. The keys are erased as the run stops.

`timescale 1ns / 1ps
`default_nettype none

module olympus_key_unwrapper #(
  parameter KEYS = 2
) (
  input  wire                clk,
  // At a reset, and after each run
  input  wire                redraw,
  input  wire                running,

  input  wire                entropy_valid,
  input  wire         [31:0] entropy,
  output reg         [127:0] challenge,
  output wire                has_challenge,

  input  wire         [63:0] identity,
  input  wire         [31:0] jobs,
  input  wire [256*KEYS-1:0] wrapped,
  input  wire        [127:0] tag,

  output reg  [256*KEYS-1:0] keys,
  output reg                 keyed,
  output reg                 refused,

  // To and from olympus_record_cipher
  output wire                request,
  input  wire                beat_ready,
  output wire        [127:0] beat_data,
  output wire                beat_associated,
  output wire                beat_last,
  input  wire                result_valid,
  input  wire        [127:0] result_data,
  input  wire                ended,
  input  wire                forged
);

  localparam LEGAL = KEYS >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LAST_STEP = 2 * KEYS + 1;
  localparam STEP_BITS = $clog2(LAST_STEP + 2);

  reg           [2:0] drawn_q;
  reg          [31:0] jobs_q;
  reg [STEP_BITS-1:0] step_q;

  wire [256*KEYS+383:0] message = {tag, wrapped, 32'd0, jobs_q, identity, challenge};

  assign has_challenge   = drawn_q[2];
  assign request         = has_challenge && step_q == 0;
  assign beat_data       = message[128*step_q +: 128];
  assign beat_associated = step_q < 2;
  assign beat_last       = step_q == LAST_STEP[STEP_BITS-1:0];

  always @(posedge clk) begin
    if (entropy_valid && !has_challenge) begin
      {drawn_q, challenge} <= {drawn_q + 3'd1, entropy, challenge[127:32]};
    end
    if (redraw) drawn_q <= 3'd0;

    if (beat_ready) step_q <= step_q + 1'b1;
    // The associated beats come back too, and are shifted out again.
    if (result_valid) keys <= {result_data, keys[256*KEYS-1:128]};
    if (ended) keyed <= !forged;
    // The jobs register can be written during a run, and must stay what was authenticated.
    refused <= !has_challenge || (ended && forged) || jobs != jobs_q;
    if (!running) {jobs_q, step_q, keyed, refused, keys} <= {jobs, {STEP_BITS + 2 + 256*KEYS{1'b0}}};
  end

endmodule

`default_nettype wire
