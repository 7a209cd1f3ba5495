// An `olympus_crossbar` for cores that still want the answer to their last read of a set.
//
// A core may read in the cycle in which it gives a set up. So read data, which is the lowest
// READ_BITS of a response, comes from the set of the cycle before.

`timescale 1ns / 1ps
`default_nettype none

module olympus_overlap_crossbar #(
  parameter CORES         = 2,
  parameter SETS          = 4,
  parameter REACH         = 2,
  parameter ENABLE_BITS   = 2,
  parameter REQUEST_BITS  = 40,
  parameter RESPONSE_BITS = 32,
  parameter READ_BITS     = 16
) (
  input  wire                           clk,
  input  wire         [CORES*REACH-1:0] uses,

  input  wire   [CORES*ENABLE_BITS-1:0] core_enables,
  input  wire  [CORES*REQUEST_BITS-1:0] core_requests,
  output wire [CORES*RESPONSE_BITS-1:0] core_responses,

  output wire    [SETS*ENABLE_BITS-1:0] set_enables,
  output wire   [SETS*REQUEST_BITS-1:0] set_requests,
  input  wire  [SETS*RESPONSE_BITS-1:0] set_responses
);

  localparam LEGAL = READ_BITS >= 0 && READ_BITS <= RESPONSE_BITS;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [RESPONSE_BITS-1:0] NO_BITS    = 0;
  localparam [RESPONSE_BITS-1:0] IS_PRESENT = ~NO_BITS << READ_BITS;

  reg          [CORES*REACH-1:0] used_q;
  wire [CORES*RESPONSE_BITS-1:0] present, earlier;
  wire                [SETS-1:0] unused_enables, unused_requests;

  always @(posedge clk) used_q <= uses;

  genvar core;
  generate
    for (core = 0; core < CORES; core = core + 1) begin : g_core
      localparam LOW = core * RESPONSE_BITS;

      assign core_responses[LOW +: RESPONSE_BITS] =
        present[LOW +: RESPONSE_BITS] & IS_PRESENT | earlier[LOW +: RESPONSE_BITS] & ~IS_PRESENT;
    end
  endgenerate

  olympus_crossbar #(
    .CORES         (CORES),
    .SETS          (SETS),
    .REACH         (REACH),
    .ENABLE_BITS   (ENABLE_BITS),
    .REQUEST_BITS  (REQUEST_BITS),
    .RESPONSE_BITS (RESPONSE_BITS)
  ) u_now (
    .uses           (uses),
    .core_enables   (core_enables),
    .core_requests  (core_requests),
    .core_responses (present),
    .set_enables    (set_enables),
    .set_requests   (set_requests),
    .set_responses  (set_responses)
  );

  olympus_crossbar #(
    .CORES         (CORES),
    .SETS          (SETS),
    .REACH         (REACH),
    .ENABLE_BITS   (1),
    .REQUEST_BITS  (1),
    .RESPONSE_BITS (RESPONSE_BITS)
  ) u_before (
    .uses           (used_q),
    .core_enables   ({CORES{1'b0}}),
    .core_requests  ({CORES{1'b0}}),
    .core_responses (earlier),
    .set_enables    (unused_enables),
    .set_requests   (unused_requests),
    .set_responses  (set_responses)
  );

endmodule

`default_nettype wire
