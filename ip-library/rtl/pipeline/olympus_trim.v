// Turns jobs of a fixed size into batches: it passes as many steps of each as its header says, then
// a mark, and drops the rest of the job.
//
// A header has the number of steps in its low 30 bits, and bit 31 ends the stream. A number above
// STEPS counts as STEPS. No latency. Throughput: one element a cycle, and a cycle for each mark.

`timescale 1ns / 1ps
`default_nettype none

module olympus_trim #(
  parameter WIDTH = 32,  // without the mark
  parameter STEPS = 16,  // in a job
  parameter STEP  = 1    // elements in a step
) (
  input  wire             clk,
  input  wire             rst,

  input  wire             header_valid,
  output wire             header_ready,
  input  wire      [31:0] header_data,

  input  wire             in_valid,
  output wire             in_ready,
  input  wire [WIDTH-1:0] in_data,

  output wire             out_valid,
  input  wire             out_ready,
  output wire   [WIDTH:0] out_data
);

  localparam LEGAL = WIDTH >= 1 && STEPS >= 1 && STEPS <= 1 << 30 && STEP >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam STEP_BITS = STEPS > 1 ? $clog2(STEPS) : 1;

  // The mark has gone; the job's last element has been taken
  reg                  marked_q, spent_q;
  wire [STEP_BITS-1:0] step;
  wire                 ends_step, last_step;

  wire passing  = !marked_q && !spent_q && header_data[29:0] != {{30 - STEP_BITS{1'b0}}, step};
  wire take     = in_valid && in_ready;
  wire marked_d = marked_q || (header_valid && !passing && out_ready);
  wire spent_d  = spent_q || (take && ends_step && last_step);

  assign in_ready     = header_valid && (passing ? out_ready : marked_q && !spent_q);
  assign out_valid    = header_valid && (passing ? in_valid : !marked_q);
  assign header_ready = marked_d && spent_d;

  wire unused_ready_flag = header_data[30];

  wire [WIDTH:0] element = {1'b0, in_data};
  wire [WIDTH:0] mark    = {1'b1, {WIDTH{header_data[31]}}};

  assign out_data = passing ? element : mark;

  always @(posedge clk) begin
    marked_q <= marked_d && !header_ready && !rst;
    spent_q  <= spent_d && !header_ready && !rst;
  end

  wire [(STEP > 1 ? $clog2(STEP) : 1)-1:0] unused_place;

  olympus_row_counter #(.ROWS(STEP)) u_elements (
    .clk  (clk),
    .rst  (rst),
    .step (take),
    .row  (unused_place),
    .last (ends_step)
  );

  olympus_row_counter #(.ROWS(STEPS)) u_steps (
    .clk  (clk),
    .rst  (rst),
    .step (take && ends_step),
    .row  (step),
    .last (last_step)
  );

endmodule

`default_nettype wire
