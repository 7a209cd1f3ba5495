// Serves the read ports of an array that lies in the card's memory, as a RAM with a latency of one would.
//
// Each port keeps a line. A read of another raises `stall` from the next cycle until that has come, and
// the core must stand still meanwhile. A read beyond the array gives zero.

`timescale 1ns / 1ps
`default_nettype none

module olympus_pager #(
  parameter PORTS     = 2,
  parameter WORD_BITS = 32,
  parameter LINE_BITS = 512
) (
  input  wire                       clk,
  input  wire                       rst,

  input  wire [39:0]                bytes,
  // The next job may have other data
  input  wire                       forget,
  output wire                       stall,

  input  wire [PORTS-1:0]           reads,
  // In words
  input  wire [40*PORTS-1:0]        addresses,
  output wire [WORD_BITS*PORTS-1:0] words,

  // To olympus_direct_reader
  output wire                       arvalid,
  input  wire                       arready,
  output wire [63:0]                araddr,
  input  wire                       rvalid,
  input  wire [LINE_BITS-1:0]       rdata
);

  localparam LEGAL = PORTS >= 1 && WORD_BITS >= 8 && WORD_BITS == 1 << $clog2(WORD_BITS)
    && LINE_BITS >= WORD_BITS && LINE_BITS == 1 << $clog2(LINE_BITS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam WORD = $clog2(WORD_BITS / 8);
  localparam LANE = $clog2(LINE_BITS / WORD_BITS);
  localparam LAST_LANE = LINE_BITS / WORD_BITS - 1;

  reg  [PORTS-1:0]    unasked_q, waiting_q;
  wire [PORTS-1:0]    misses;
  wire [40*PORTS-1:0] lines;
  wire [39:0]         asked_line;

  // Ports ask, and so are answered, from the lowest up.
  wire [PORTS-1:0] asker = unasked_q & -unasked_q;
  wire [PORTS-1:0] answered = rvalid ? waiting_q & -waiting_q : 0;

  assign stall   = waiting_q != 0;
  assign arvalid = unasked_q != 0;
  assign araddr  = {24'd0, asked_line} << LANE + WORD;

  always @(posedge clk) begin
    unasked_q <= rst ? 0 : misses | (unasked_q & ~(arready ? asker : 0));
    waiting_q <= rst ? 0 : misses | (waiting_q & ~answered);
  end

  genvar i;
  generate
    for (i = 0; i < PORTS; i = i + 1) begin : g_port
      reg [39:0]          address_q;
      reg [LINE_BITS-1:0] line_q;
      reg                 has_line_q;

      wire [39:0] address = addresses[40*i +: 40];
      wire        is_within = address < bytes >> WORD;
      wire [15:0] lane = address_q[15:0] & LAST_LANE[15:0];

      assign misses[i] = reads[i] && is_within && !(has_line_q && address >> LANE == address_q >> LANE);
      assign lines[40*i +: 40] = address_q >> LANE;
      assign words[WORD_BITS*i +: WORD_BITS] = has_line_q ? line_q[lane*WORD_BITS +: WORD_BITS] : 0;

      always @(posedge clk) begin
        if (reads[i]) {address_q, has_line_q} <= {address, is_within};
        if (answered[i]) line_q <= rdata;
        if (rst || forget) has_line_q <= 1'b0;
      end
    end
  endgenerate

  olympus_select #(.COUNT(PORTS), .WIDTH(40)) u_line (
    .select  (asker),
    .choices (lines),
    .chosen  (asked_line)
  );

endmodule

`default_nettype wire
