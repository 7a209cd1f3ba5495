// Takes marks round a core that knows nothing of them.
//
// A mark waits at the inputs until every call before it has finished and its results have left. Then
// it goes to each output. Fewer than 65,536 calls may be under way.

`timescale 1ns / 1ps
`default_nettype none

module olympus_barrier #(
  parameter HEIGHT  = 4,  // elements of the first input in a call
  parameter COUNTS  = 1,  // parties that count finished calls
  parameter OUTPUTS = 2
) (
  input  wire                 clk,
  input  wire                 rst,

  // The core's side: its first input takes an element; an output offers one
  input  wire                 entering,
  input  wire [16*COUNTS-1:0] finished,
  input  wire                 leaving,

  // Every input has a mark; they are taken with `passed`
  input  wire                 waiting,
  output wire                 passed,

  output wire   [OUTPUTS-1:0] out_valid,
  input  wire   [OUTPUTS-1:0] out_ready
);

  localparam LEGAL = HEIGHT >= 1 && COUNTS >= 1 && OUTPUTS >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg        [15:0] calls_q;
  // A result takes fewer than eight cycles from the end of its call to an output.
  reg         [3:0] quiet_q;
  reg [OUTPUTS-1:0] sent_q;
  wire              ends_call;

  assign out_valid = {OUTPUTS{quiet_q[3]}} & ~sent_q;
  assign passed    = &sent_q;

  always @(posedge clk) begin
    if (entering && ends_call) calls_q <= calls_q + 16'd1;
    if (!quiet_q[3]) quiet_q <= waiting && !leaving && finished == {COUNTS{calls_q}} ? quiet_q + 4'd1 : 4'd0;
    sent_q <= sent_q | (out_valid & out_ready);
    if (rst || passed) begin
      quiet_q <= 4'd0;
      sent_q  <= 0;
    end
    if (rst) calls_q <= 16'd0;
  end

  wire [(HEIGHT > 1 ? $clog2(HEIGHT) : 1)-1:0] unused_place;

  olympus_row_counter #(.ROWS(HEIGHT)) u_elements (
    .clk  (clk),
    .rst  (rst),
    .step (entering),
    .row  (unused_place),
    .last (ends_call)
  );

endmodule

`default_nettype wire
