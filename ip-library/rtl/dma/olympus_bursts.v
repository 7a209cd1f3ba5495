// Cuts a buffer into bursts.
//
// Words become available all at once through `load`, or singly through `push`. A burst ends on a
// multiple of the longest length, so it never crosses 4 KiB; only the last, after `ended`, stops short.
// It offers a burst every other cycle. Reset loads the address, which must be on a bus word.

`timescale 1ns / 1ps
`default_nettype none

module olympus_bursts #(
  parameter BUS_BYTES   = 64,
  parameter BURST_BEATS = 16,
  parameter COUNT_BITS  = 20
) (
  input  wire                  clk,
  input  wire                  rst,

  input  wire           [63:0] base,
  // A power of two, less one; it shortens the bursts if it is below BURST_BEATS
  input  wire            [7:0] most_len,
  input  wire                  load,
  input  wire [COUNT_BITS-1:0] load_words,
  input  wire                  push,
  input  wire                  ended,
  // Every word added so far is in a burst that was taken
  output wire                  empty,

  output wire                  burst_valid,
  input  wire                  burst_ready,
  output wire           [63:0] burst_addr,
  // Beats less one, as AXI counts them
  output wire            [7:0] burst_len
);

  localparam LEGAL = BUS_BYTES >= 4 && BUS_BYTES <= 128 && BUS_BYTES == 1 << $clog2(BUS_BYTES)
    && BURST_BEATS >= 2 && BURST_BEATS <= 256 && BURST_BEATS == 1 << $clog2(BURST_BEATS)
    && BURST_BEATS * BUS_BYTES <= 4096 && COUNT_BITS > $clog2(BURST_BEATS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BYTE_BITS = $clog2(BUS_BYTES);
  localparam LEN_BITS  = $clog2(BURST_BEATS);
  localparam PAGE_BITS = 64 - BYTE_BITS - LEN_BITS;

  // The address in whole bursts, and the word within the first of them
  reg  [PAGE_BITS-1:0] page_q;
  reg   [LEN_BITS-1:0] word_q;
  // Words waiting, less one: the top bit is set when there are none
  reg   [COUNT_BITS:0] waiting_q;
  reg   [LEN_BITS-1:0] len_q;
  // A burst leaves the count in its first cycle on offer, so that the adder does not wait for the port.
  reg                  valid_q, is_new_q;

  wire [LEN_BITS-1:0] whole_len = ~word_q & most_len[LEN_BITS-1:0];
  wire [LEN_BITS-1:0] last_word = word_q | most_len[LEN_BITS-1:0];

  wire is_empty = waiting_q[COUNT_BITS];
  wire is_whole = waiting_q[COUNT_BITS-1:LEN_BITS] != 0 || waiting_q[LEN_BITS-1:0] >= whole_len;
  wire is_due   = !is_empty && (is_whole || ended);
  // In two's complement, ~len is -(len + 1).
  wire [COUNT_BITS:0] taken  = is_new_q ? ~{{COUNT_BITS + 1 - LEN_BITS{1'b0}}, len_q} : 0;
  wire [COUNT_BITS:0] change = load ? {1'b0, load_words} : taken;
  wire [LEN_BITS+7:0] padded_len = {8'd0, len_q};

  assign empty       = is_empty && !valid_q;
  assign burst_valid = valid_q;
  assign burst_addr  = {page_q, word_q, {BYTE_BITS{1'b0}}};
  assign burst_len   = padded_len[7:0];

  always @(posedge clk) begin
    waiting_q <= waiting_q + change + {{COUNT_BITS{1'b0}}, push};
    is_new_q  <= !valid_q && is_due;
    if (!valid_q) begin
      valid_q <= is_due;
      len_q   <= is_whole ? whole_len : waiting_q[LEN_BITS-1:0];
    end else if (burst_ready) begin
      valid_q <= 1'b0;
      word_q  <= last_word + 1'b1;
      if (&last_word) page_q <= page_q + 1'b1;
    end
    if (rst) begin
      {page_q, word_q} <= base[63:BYTE_BITS];
      waiting_q        <= {COUNT_BITS + 1{1'b1}};
      valid_q          <= 1'b0;
      is_new_q         <= 1'b0;
    end
  end

  wire unused_bits = &{1'b0, base[BYTE_BITS-1:0], most_len, padded_len[LEN_BITS+7:8]};

endmodule

`default_nettype wire
