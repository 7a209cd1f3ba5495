// Shifts a number left until its highest bit is set, by at most 2^STAGES - 1 places.
//
// Latency: STAGES cycles.

`timescale 1ns / 1ps
`default_nettype none

module olympus_align_left #(
  parameter BITS   = 16,
  parameter STAGES = $clog2(BITS)
) (
  input  wire              clk,
  input  wire   [BITS-1:0] number,
  output wire   [BITS-1:0] aligned,
  output wire [STAGES-1:0] places
);

  localparam LEGAL = STAGES >= 1 && 1 << (STAGES - 1) < BITS;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  genvar stage;
  generate
    for (stage = 0; stage < STAGES; stage = stage + 1) begin : g_stage
      localparam STEP = 1 << (STAGES - 1 - stage);
      wire [BITS-1:0] given;
      wire            shifts = given[BITS-1 -: STEP] == 0;
      reg  [BITS-1:0] bits_q;
      reg   [stage:0] places_q;
      always @(posedge clk) bits_q <= shifts ? given << STEP : given;
      if (stage == 0) begin : g_first
        assign given = number;
        always @(posedge clk) places_q <= shifts;
      end else begin : g_later
        assign given = g_stage[stage-1].bits_q;
        always @(posedge clk) places_q <= {g_stage[stage-1].places_q, shifts};
      end
    end
  endgenerate

  assign aligned = g_stage[STAGES-1].bits_q;
  assign places  = g_stage[STAGES-1].places_q;

endmodule

`default_nettype wire
