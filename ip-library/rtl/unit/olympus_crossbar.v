// Connects each core to the buffer set that it is running on.
//
// It is combinational, since a core's memory port cannot wait. Job j pairs core j mod CORES with set
// j mod SETS, so only the pairs that can meet are wired: REACH sets for each core.

`timescale 1ns / 1ps
`default_nettype none

module olympus_crossbar #(
  parameter CORES         = 2,
  parameter SETS          = 3,
  parameter REACH         = 3,   // SETS / gcd(CORES, SETS)
  parameter ENABLE_BITS   = 2,
  parameter REQUEST_BITS  = 40,
  parameter RESPONSE_BITS = 32
) (
  // Bit c * REACH + i: core c is running on set (c + i * CORES) mod SETS
  input  wire         [CORES*REACH-1:0] uses,

  input  wire   [CORES*ENABLE_BITS-1:0] core_enables,
  input  wire  [CORES*REQUEST_BITS-1:0] core_requests,
  output wire [CORES*RESPONSE_BITS-1:0] core_responses,

  // A set that no core is running on sees no enables, and any request
  output wire    [SETS*ENABLE_BITS-1:0] set_enables,
  output wire   [SETS*REQUEST_BITS-1:0] set_requests,
  input  wire  [SETS*RESPONSE_BITS-1:0] set_responses
);

  localparam LEGAL = CORES >= 1 && SETS >= CORES && REACH >= 1 && REACH * CORES % SETS == 0
    && ENABLE_BITS >= 1 && REQUEST_BITS >= 1 && RESPONSE_BITS >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam VISITORS = CORES * REACH / SETS;

  // The pairs repeat after CORES * REACH jobs, so a pair is named by its first job.
  genvar core, set, turn;
  generate
    for (core = 0; core < CORES; core = core + 1) begin : g_core
      wire [REACH*RESPONSE_BITS-1:0] responses;

      for (turn = 0; turn < REACH; turn = turn + 1) begin : g_turn
        localparam SET = (core + turn * CORES) % SETS;

        assign responses[turn*RESPONSE_BITS +: RESPONSE_BITS] =
          set_responses[SET*RESPONSE_BITS +: RESPONSE_BITS];
      end

      olympus_select #(.COUNT(REACH), .WIDTH(RESPONSE_BITS)) u_response (
        .select  (uses[core*REACH +: REACH]),
        .choices (responses),
        .chosen  (core_responses[core*RESPONSE_BITS +: RESPONSE_BITS])
      );
    end

    for (set = 0; set < SETS; set = set + 1) begin : g_set
      wire              [VISITORS-1:0] visitor;
      wire  [VISITORS*ENABLE_BITS-1:0] enables;
      wire [VISITORS*REQUEST_BITS-1:0] requests;
      wire           [ENABLE_BITS-1:0] enabled;

      for (turn = 0; turn < VISITORS; turn = turn + 1) begin : g_turn
        localparam JOB  = set + turn * SETS;
        localparam CORE = JOB % CORES;

        assign visitor[turn] = uses[CORE*REACH+JOB/CORES];
        assign enables[turn*ENABLE_BITS +: ENABLE_BITS] =
          core_enables[CORE*ENABLE_BITS +: ENABLE_BITS];
        assign requests[turn*REQUEST_BITS +: REQUEST_BITS] =
          core_requests[CORE*REQUEST_BITS +: REQUEST_BITS];
      end

      assign set_enables[set*ENABLE_BITS +: ENABLE_BITS] = visitor != 0 ? enabled : 0;

      olympus_select #(.COUNT(VISITORS), .WIDTH(ENABLE_BITS)) u_enables (
        .select  (visitor),
        .choices (enables),
        .chosen  (enabled)
      );

      olympus_select #(.COUNT(VISITORS), .WIDTH(REQUEST_BITS)) u_request (
        .select  (visitor),
        .choices (requests),
        .chosen  (set_requests[set*REQUEST_BITS +: REQUEST_BITS])
      );
    end
  endgenerate

endmodule

`default_nettype wire
