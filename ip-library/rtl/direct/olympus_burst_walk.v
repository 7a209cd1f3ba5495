// Queues the bursts of a core, and steps through the beats of the oldest.
//
// Latency: two cycles. Throughput: one beat a cycle, with no gap between bursts.

`timescale 1ns / 1ps
`default_nettype none

module olympus_burst_walk #(
  parameter LINE_BITS  = 512,
  parameter EXTRA_BITS = 1,
  parameter DEPTH      = 32
) (
  input  wire                  clk,
  input  wire                  rst,

  input  wire                  in_valid,
  output wire                  in_ready,
  // Whether it is FIXED, AXI's size and length, and the low bits of its offset in the array
  input  wire [27:0]           in_walk,
  input  wire [EXTRA_BITS-1:0] in_extra,

  output wire                  valid,
  input  wire                  step,
  output wire [15:0]           position,
  output wire                  last,
  // No later beat of the burst is in this line
  output wire                  ends_line,
  output wire [EXTRA_BITS-1:0] extra
);

  localparam LEGAL = EXTRA_BITS >= 1 && DEPTH >= 2
    && LINE_BITS >= 32 && LINE_BITS <= 1024 && LINE_BITS == 1 << $clog2(LINE_BITS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LINE = $clog2(LINE_BITS / 8);

  wire        is_fixed;
  wire [2:0]  size;
  wire [7:0]  len;
  wire [15:0] start;

  reg         started_q;
  reg  [7:0]  beat_q;
  reg  [15:0] position_q;

  wire [15:0] beat_end = position | ~(16'hffff << size);

  assign position  = started_q && !is_fixed ? position_q : start;
  assign last      = beat_q == len;
  assign ends_line = last || (!is_fixed && &beat_end[LINE-1:0]);

  always @(posedge clk) begin
    if (step) begin
      started_q  <= 1'b1;
      beat_q     <= beat_q + 8'd1;
      position_q <= beat_end + 16'd1;
    end
    if (rst || (step && last)) begin
      started_q <= 1'b0;
      beat_q    <= 8'd0;
    end
  end

  wire [$clog2(DEPTH):0] unused_level;

  olympus_fifo #(.WIDTH(EXTRA_BITS + 28), .DEPTH(DEPTH)) u_bursts (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (in_valid),
    .in_ready  (in_ready),
    .in_data   ({in_extra, in_walk}),
    .out_valid (valid),
    .out_ready (step && last),
    .out_data  ({extra, is_fixed, size, len, start}),
    .level     (unused_level)
  );

endmodule

`default_nettype wire
