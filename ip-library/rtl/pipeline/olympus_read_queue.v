// Makes a stream of words that are read from a RAM: each follows its handshake by one cycle.
//
// Latency: three cycles. Throughput: one word a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_read_queue #(
  parameter WIDTH = 32
) (
  input  wire             clk,
  input  wire             rst,

  input  wire             in_valid,
  output wire             in_ready,
  input  wire [WIDTH-1:0] in_data,

  output wire             out_valid,
  input  wire             out_ready,
  output wire [WIDTH-1:0] out_data
);

  localparam LEGAL = WIDTH >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg        arriving_q;
  wire [3:0] level;
  wire       unused_ready;

  assign in_ready = level < 4'd4;

  always @(posedge clk) arriving_q <= in_valid && in_ready && !rst;

  olympus_fifo #(.WIDTH(WIDTH), .DEPTH(8)) u_words (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (arriving_q),
    .in_ready  (unused_ready),
    .in_data   (in_data),
    .out_valid (out_valid),
    .out_ready (out_ready),
    .out_data  (out_data),
    .level     (level)
  );

endmodule

`default_nettype wire
