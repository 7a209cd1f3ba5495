// Turns runs of lines into bursts that the memory allows: none is too long, or crosses 4 KiB.
//
// A run that is legal as it is stays one burst. Latency: two cycles. Throughput: one burst a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_line_bursts #(
  parameter BUS_BITS    = 512,
  parameter LINE_BITS   = 512,
  parameter BURST_BEATS = 64
) (
  input  wire        clk,
  input  wire        rst,

  // From olympus_transfer_limits
  input  wire [7:0]  most_len,
  output wire        idle,

  input  wire        in_valid,
  output wire        in_ready,
  // On a bus word
  input  wire [63:0] in_addr,
  input  wire [8:0]  in_more_lines,

  output wire        out_valid,
  input  wire        out_ready,
  output wire [63:0] out_addr,
  output wire [7:0]  out_len,
  output wire        out_ends_run
);

  localparam LEGAL = BUS_BITS >= 32 && BUS_BITS <= 1024 && BUS_BITS == 1 << $clog2(BUS_BITS)
    && LINE_BITS >= 32 && LINE_BITS <= 1024 && LINE_BITS == 1 << $clog2(LINE_BITS) && LINE_BITS >= BUS_BITS
    && BURST_BEATS >= 2 && BURST_BEATS <= 256 && BURST_BEATS == 1 << $clog2(BURST_BEATS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BYTE = $clog2(BUS_BITS / 8);
  localparam PIECE = $clog2(LINE_BITS / BUS_BITS);
  localparam MOST_LEN = BURST_BEATS - 1;

  // Like AXI's lengths, each count here is one less than the words.
  reg [63:BYTE] word_q, out_word_q;
  reg [13:0]    left_q;
  reg [7:0]     out_len_q;
  reg           active_q, out_valid_q, out_ends_q;

  wire [13:0] in_page = {{2 + BYTE{1'b0}}, ~word_q[11:BYTE]};
  wire [13:0] longest = {6'd0, most_len & MOST_LEN[7:0]};
  wire [13:0] allowed = in_page < longest ? in_page : longest;
  wire        ends = left_q <= allowed;
  wire        cut = active_q && (!out_valid_q || out_ready);

  assign in_ready     = !active_q || (cut && ends);
  assign idle         = !active_q && !out_valid_q;
  assign out_valid    = out_valid_q;
  assign out_addr     = {out_word_q, {BYTE{1'b0}}};
  assign out_len      = out_len_q;
  assign out_ends_run = out_ends_q;

  always @(posedge clk) begin
    out_valid_q <= cut || (out_valid_q && !out_ready);
    if (cut) begin
      out_word_q <= word_q;
      out_len_q  <= ends ? left_q[7:0] : allowed[7:0];
      out_ends_q <= ends;
      word_q     <= word_q + {{50 - BYTE{1'b0}}, allowed} + 1'b1;
      left_q     <= left_q + ~allowed;
    end
    if (in_ready) begin
      active_q <= in_valid;
      word_q   <= in_addr[63:BYTE];
      left_q   <= ~(~{5'd0, in_more_lines} << PIECE);
    end
    if (rst) begin
      active_q    <= 1'b0;
      out_valid_q <= 1'b0;
    end
  end

  wire unused_bits = &{1'b0, in_addr[BYTE-1:0]};

endmodule

`default_nettype wire
