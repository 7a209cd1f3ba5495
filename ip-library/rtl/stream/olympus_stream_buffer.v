// A FIFO of exactly CAPACITY elements, which tells each side what it can count on.
//
// The writer can give CAPACITY - `held` elements, and the reader take `readable`, one in each cycle
// and without a wait. Latency: two cycles. Throughput: one element a cycle, from a CAPACITY of 3.

`timescale 1ns / 1ps
`default_nettype none

module olympus_stream_buffer #(
  parameter WIDTH    = 32,
  parameter CAPACITY = 7,
  parameter DEPTH    = 8,   // as for olympus_fifo
  parameter BLOCK    = 0    // as for olympus_fifo
) (
  input  wire                   clk,
  input  wire                   rst,

  input  wire                   in_valid,
  output wire                   in_ready,
  input  wire       [WIDTH-1:0] in_data,
  output wire [$clog2(DEPTH):0] held,

  output wire                   out_valid,
  input  wire                   out_ready,
  output wire       [WIDTH-1:0] out_data,
  output wire [$clog2(DEPTH):0] readable
);

  localparam LEGAL = WIDTH >= 1 && DEPTH >= 2 && DEPTH == 1 << $clog2(DEPTH)
    && CAPACITY >= 1 && CAPACITY <= DEPTH + 1 && (BLOCK == 0 || BLOCK == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BITS = $clog2(DEPTH) + 1;

  wire [BITS-1:0] in_ram;
  wire            ram_has_room;

  assign held     = in_ram + {{BITS - 1{1'b0}}, out_valid};
  assign readable = out_valid ? held : {BITS{1'b0}};
  assign in_ready = ram_has_room && held != CAPACITY[BITS-1:0];

  olympus_fifo #(.WIDTH(WIDTH), .DEPTH(DEPTH), .BLOCK(BLOCK)) u_fifo (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (in_valid && in_ready),
    .in_ready  (ram_has_room),
    .in_data   (in_data),
    .out_valid (out_valid),
    .out_ready (out_ready),
    .out_data  (out_data),
    .level     (in_ram)
  );

endmodule

`default_nettype wire
