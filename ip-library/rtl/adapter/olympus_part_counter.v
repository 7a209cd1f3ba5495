// Follows a walk along one partitioned dimension of an array, and tells which part it is in.
//
// The walk stays in a part for RUN steps, and begins again in part 0 after SPAN steps. Past the last
// part, a cyclic partition goes on in the first, and a block partition stays.

`timescale 1ns / 1ps
`default_nettype none

module olympus_part_counter #(
  parameter SPAN   = 8,
  parameter RUN    = 2,
  parameter PARTS  = 2,
  parameter CYCLIC = 1   // 1 for cyclic, 0 for block
) (
  input  wire             clk,
  input  wire             rst,

  input  wire             step,
  // One-hot
  output wire [PARTS-1:0] part,
  // This step ends the span, so the next dimension out takes one too
  output wire             carry
);

  localparam LEGAL = SPAN >= 1 && RUN >= 1 && PARTS >= 1 && (CYCLIC == 0 || CYCLIC == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire [(SPAN > 1 ? $clog2(SPAN) : 1)-1:0] unused_place;
  wire   [(RUN > 1 ? $clog2(RUN) : 1)-1:0] unused_place_in_run;
  wire                                     span_ends, run_ends;

  assign carry = step && span_ends;

  olympus_row_counter #(.ROWS(SPAN)) u_span (
    .clk  (clk),
    .rst  (rst),
    .step (step),
    .row  (unused_place),
    .last (span_ends)
  );

  olympus_row_counter #(.ROWS(RUN)) u_run (
    .clk  (clk),
    .rst  (rst || carry),
    .step (step),
    .row  (unused_place_in_run),
    .last (run_ends)
  );

  olympus_rotor #(.COUNT(PARTS)) u_part (
    .clk  (clk),
    .rst  (rst || carry),
    .step (step && run_ends && (CYCLIC != 0 || !part[PARTS-1])),
    .at   (part)
  );

endmodule

`default_nettype wire
