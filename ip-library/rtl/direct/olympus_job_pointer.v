// Where the present job's part of a direct array starts. Jobs lie a multiple of 128 bytes apart.
//
// Latency: one cycle. `base` and `bytes` hold still from before the end of reset.

`timescale 1ns / 1ps
`default_nettype none

module olympus_job_pointer (
  input  wire        clk,
  input  wire        rst,

  input  wire [63:0] base,
  input  wire [39:0] bytes,
  input  wire        next_job,
  output wire [63:0] pointer
);

  reg [63:0] pointer_q;
  reg [33:0] stride_q;

  assign pointer = pointer_q;

  always @(posedge clk) begin
    stride_q <= {1'b0, bytes[39:7]} + {33'd0, bytes[6:0] != 7'd0};
    if (next_job) pointer_q[63:7] <= pointer_q[63:7] + {23'd0, stride_q};
    if (rst) pointer_q <= base;
  end

endmodule

`default_nettype wire
