// Offers a run's elements to a core's stream port, job by job.
//
// A core with a start signal sees a job's elements only while it is busy with that job, and what it
// has not read by `done` is dropped. A free-running core sees the jobs with no gap between them.
// Latency: one cycle. Throughput: one element a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_stream_feed #(
  parameter WIDTH        = 32,
  parameter HEIGHT       = 16,  // elements in a job, or 0 to take them from `height`
  parameter PACKET       = 4,   // elements from one `out_last` to the next, or 0 for a job
  parameter FREE_RUNNING = 0,   // 1 ignores `busy` and `done`
  parameter FLUSH        = 0,   // 1 offers zeros after the last job
  parameter AHEAD        = 2    // jobs that the core can finish before this does
) (
  input  wire             clk,
  input  wire             rst,

  input  wire      [31:0] jobs,
  // 1 or more, and steady from before the end of reset
  input  wire      [31:0] height,
  input  wire             busy,
  input  wire             done,
  // A pulse for each job
  output wire             finished,
  output wire      [31:0] jobs_finished,
  output wire             all_finished,

  input  wire             in_valid,
  output wire             in_ready,
  input  wire [WIDTH-1:0] in_data,

  output wire             out_valid,
  input  wire             out_ready,
  output wire [WIDTH-1:0] out_data,
  output wire             out_first,
  output wire             out_last
);

  localparam LEGAL = WIDTH >= 1 && AHEAD >= 1
    && (HEIGHT == 0 ? PACKET == 0 : HEIGHT >= 1 && PACKET >= 1 && HEIGHT % PACKET == 0)
    && (FREE_RUNNING == 0 || FREE_RUNNING == 1) && (FLUSH == 0 || FLUSH == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire             valid, ends_job, overtaken, unused_full;
  wire [WIDTH-1:0] data;
  // The job's elements are all gone, and the core is not yet done.
  reg              waiting_q;
  reg              first_q;

  wire flushing = FLUSH != 0 && all_finished;
  wire has_next = valid && !waiting_q && !all_finished;
  wire offered  = FREE_RUNNING != 0 || (busy && !overtaken);
  wire take     = has_next && (offered ? out_ready : overtaken);
  wire step     = take || (flushing && out_ready);
  wire spent    = waiting_q || (take && ends_job);

  assign finished  = spent && (FREE_RUNNING != 0 || overtaken || done);
  assign out_valid = (has_next && offered) || flushing;
  assign out_data  = flushing ? {WIDTH{1'b0}} : data;
  assign out_first = first_q;

  always @(posedge clk) begin
    waiting_q <= spent && !finished;
    if (step) first_q <= ends_job;
    if (rst) begin
      waiting_q <= 1'b0;
      first_q   <= 1'b1;
    end
  end

  olympus_skid #(.WIDTH(WIDTH)) u_input (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (in_valid),
    .in_ready  (in_ready),
    .in_data   (in_data),
    .out_valid (valid),
    .out_ready (take),
    .out_data  (data)
  );

  generate
    if (HEIGHT == 0) begin : g_variable
      reg [31:0] left_q;
      reg        last_q;

      assign {ends_job, out_last} = {2{last_q}};

      always @(posedge clk) begin
        if (step) {left_q, last_q} <= {left_q - 32'd1, left_q == 32'd2};
        if (rst || (step && last_q)) {left_q, last_q} <= {height, height == 32'd1};
      end
    end else begin : g_fixed
      wire [(HEIGHT > 1 ? $clog2(HEIGHT) : 1)-1:0] unused_index;
      wire [(PACKET > 1 ? $clog2(PACKET) : 1)-1:0] unused_place;

      olympus_row_counter #(.ROWS(HEIGHT)) u_job (
        .clk  (clk),
        .rst  (rst),
        .step (step),
        .row  (unused_index),
        .last (ends_job)
      );

      olympus_row_counter #(.ROWS(PACKET)) u_packet (
        .clk  (clk),
        .rst  (rst),
        .step (step),
        .row  (unused_place),
        .last (out_last)
      );

      wire unused_height = &{1'b0, height};
    end
  endgenerate

  olympus_tokens #(.MOST(AHEAD)) u_jobs_behind (
    .clk  (clk),
    .rst  (rst || FREE_RUNNING != 0),
    .give (done),
    .take (finished),
    .any  (overtaken),
    .full (unused_full)
  );

  olympus_job_counter u_jobs (
    .clk   (clk),
    .rst   (rst),
    .jobs  (jobs),
    .step  (finished),
    .count (jobs_finished),
    .all   (all_finished)
  );

endmodule

`default_nettype wire
