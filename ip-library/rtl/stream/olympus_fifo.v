// A first-word-fall-through FIFO: DEPTH words of RAM and one output register.
//
// Latency: two cycles. Throughput: one word a cycle. The RAM is read synchronously, so it can be
// LUTs or block RAM.

`timescale 1ns / 1ps
`default_nettype none

module olympus_fifo #(
  parameter WIDTH = 8,
  parameter DEPTH = 32,
  parameter BLOCK = 0    // 1 for block RAM, 0 for LUTs
) (
  input  wire                   clk,
  input  wire                   rst,

  input  wire                   in_valid,
  output wire                   in_ready,
  input  wire       [WIDTH-1:0] in_data,

  output wire                   out_valid,
  input  wire                   out_ready,
  output wire       [WIDTH-1:0] out_data,

  // Words in the RAM, not counting the output register
  output wire [$clog2(DEPTH):0] level
);

  localparam LEGAL = WIDTH >= 1 && DEPTH >= 2 && DEPTH == 1 << $clog2(DEPTH)
    && (BLOCK == 0 || BLOCK == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam ADDR_BITS = $clog2(DEPTH);

  reg [ADDR_BITS-1:0] write_addr_q, read_addr_q;
  reg   [ADDR_BITS:0] level_q;
  reg                 out_valid_q;
  reg     [WIDTH-1:0] out_data_q;

  wire advance = out_ready || !out_valid_q;
  wire write   = in_valid && in_ready;
  wire read    = advance && level_q != 0;

  assign in_ready  = !level_q[ADDR_BITS];
  assign out_valid = out_valid_q;
  assign out_data  = out_data_q;
  assign level     = level_q;

  always @(posedge clk) begin
    if (write) write_addr_q <= write_addr_q + 1'b1;
    if (read) read_addr_q <= read_addr_q + 1'b1;
    if (write != read) level_q <= level_q + {{ADDR_BITS{read}}, 1'b1};
    if (advance) out_valid_q <= read;
    if (rst) begin
      write_addr_q <= 0;
      read_addr_q  <= 0;
      level_q      <= 0;
      out_valid_q  <= 1'b0;
    end
  end

  generate
    if (BLOCK != 0) begin : g_block_ram
      (* ram_style = "block", no_rw_check *) reg [WIDTH-1:0] ram [0:DEPTH-1];
      always @(posedge clk) if (write) ram[write_addr_q] <= in_data;
      always @(posedge clk) if (read) out_data_q <= ram[read_addr_q];
    end else begin : g_lut_ram
      (* ram_style = "distributed" *) reg [WIDTH-1:0] ram [0:DEPTH-1];
      always @(posedge clk) if (write) ram[write_addr_q] <= in_data;
      always @(posedge clk) if (read) out_data_q <= ram[read_addr_q];
    end
  endgenerate

endmodule

`default_nettype wire
