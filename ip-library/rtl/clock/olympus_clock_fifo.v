// A FIFO between two unrelated clocks: DEPTH words in LUTs, and one output register.
//
// Only the pointers cross, in Gray code. The resets come from `olympus_clock_reset`.
// Latency: a cycle of `in_clk`, and three of `out_clk`. From DEPTH 16 it keeps the slower side busy.

`timescale 1ns / 1ps
`default_nettype none

module olympus_clock_fifo #(
  parameter WIDTH = 8,
  parameter DEPTH = 16
) (
  input  wire             in_clk,
  input  wire             in_rst,
  input  wire             in_valid,
  output wire             in_ready,
  input  wire [WIDTH-1:0] in_data,

  input  wire             out_clk,
  input  wire             out_rst,
  output wire             out_valid,
  input  wire             out_ready,
  output wire [WIDTH-1:0] out_data
);

  localparam LEGAL = WIDTH >= 1 && DEPTH >= 2 && DEPTH == 1 << $clog2(DEPTH);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam ADDR_BITS = $clog2(DEPTH);

  function automatic [ADDR_BITS:0] gray(input [ADDR_BITS:0] count);
    gray = count ^ (count >> 1);
  endfunction

  // Counts that are DEPTH apart differ in these bits of their codes.
  localparam [ADDR_BITS:0] LAP = gray(DEPTH[ADDR_BITS:0]);

  (* ram_style = "distributed" *) reg [WIDTH-1:0] ram [0:DEPTH-1];

  reg  [ADDR_BITS:0] writes_q, writes_code_q, reads_q, reads_code_q;
  reg                out_valid_q;
  reg    [WIDTH-1:0] out_data_q;
  wire [ADDR_BITS:0] writes_seen, reads_seen;

  initial {writes_q, writes_code_q, reads_q, reads_code_q, out_valid_q} = 0;

  wire advance = out_ready || !out_valid_q;
  wire write   = in_valid && in_ready;
  wire read    = advance && reads_code_q != writes_seen;

  assign in_ready  = !in_rst && writes_code_q != (reads_seen ^ LAP);
  assign out_valid = out_valid_q;
  assign out_data  = out_data_q;

  olympus_synchroniser #(.WIDTH(ADDR_BITS + 1)) u_reads (
    .clk (in_clk),
    .rst (in_rst),
    .in  (reads_code_q),
    .out (reads_seen)
  );

  olympus_synchroniser #(.WIDTH(ADDR_BITS + 1)) u_writes (
    .clk (out_clk),
    .rst (out_rst),
    .in  (writes_code_q),
    .out (writes_seen)
  );

  always @(posedge in_clk) begin
    if (write) ram[writes_q[ADDR_BITS-1:0]] <= in_data;
    if (write) {writes_q, writes_code_q} <= {writes_q + 1'b1, gray(writes_q + 1'b1)};
    if (in_rst) {writes_q, writes_code_q} <= 0;
  end

  always @(posedge out_clk) begin
    if (read) out_data_q <= ram[reads_q[ADDR_BITS-1:0]];
    if (read) {reads_q, reads_code_q} <= {reads_q + 1'b1, gray(reads_q + 1'b1)};
    if (advance) out_valid_q <= read;
    if (out_rst) {reads_q, reads_code_q, out_valid_q} <= 0;
  end

endmodule

`default_nettype wire
