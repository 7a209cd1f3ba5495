// A direct-mapped cache of read-only lines, which goes on past any number of misses.
//
// A miss takes its tag at once, and its data when its turn comes. Answers keep the order of the
// requests, so a later hit on that line always finds the data there. Other runs pass through.
// After reset it takes LINES cycles to forget all tags.
// Latency of a hit: four cycles. Throughput: one line a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_line_cache #(
  parameter LINE_BITS = 512,
  parameter LINES     = 512,
  parameter IN_FLIGHT = 128
) (
  input  wire                 clk,
  input  wire                 rst,

  input  wire                 in_valid,
  output wire                 in_ready,
  input  wire [63:0]          in_addr,
  input  wire [8:0]           in_more_lines,
  // Nothing writes it during a run
  input  wire                 in_is_constant,

  output wire                 out_valid,
  input  wire                 out_ready,
  output wire [LINE_BITS-1:0] out_line,

  // To olympus_line_fetcher
  output wire                 fetch_valid,
  input  wire                 fetch_ready,
  output wire [63:0]          fetch_addr,
  output wire [8:0]           fetch_more_lines,
  input  wire                 fetched_valid,
  output wire                 fetched_ready,
  input  wire [LINE_BITS-1:0] fetched_line
);

  localparam LEGAL = IN_FLIGHT >= 2 && LINES >= 2 && LINES == 1 << $clog2(LINES)
    && LINE_BITS >= 32 && LINE_BITS <= 1024 && LINE_BITS == 1 << $clog2(LINE_BITS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LINE = $clog2(LINE_BITS / 8);
  localparam ROW_BITS = $clog2(LINES);
  localparam TAG_BITS = 64 - LINE - ROW_BITS;

  // ---- Looking up

  reg [ROW_BITS:0] swept_q;
  reg              valid_q, is_kept_q;
  reg [63:0]       addr_q;
  reg [8:0]        more_q;
  // The request before this one took the row, too late for the tag that was read.
  reg              overtaken_q, same_line_q;

  wire                is_swept = swept_q[ROW_BITS];
  // Higher bits are mixed in, or a column of a table would crowd into a few rows.
  wire [ROW_BITS-1:0] in_row = in_addr[LINE +: ROW_BITS] ^ in_addr[LINE+ROW_BITS +: ROW_BITS];
  wire [ROW_BITS-1:0] row = addr_q[LINE +: ROW_BITS] ^ addr_q[LINE+ROW_BITS +: ROW_BITS];
  wire [TAG_BITS:0]   tag = {1'b1, addr_q[63 -: TAG_BITS]};
  wire [TAG_BITS:0]   known_tag;
  wire                has_room;

  wire hits = is_kept_q && (overtaken_q ? same_line_q : known_tag == tag);
  wire leaves = valid_q && has_room && (hits || fetch_ready);
  wire takes_row = leaves && is_kept_q;

  assign in_ready         = is_swept && (!valid_q || leaves);
  assign fetch_valid      = valid_q && has_room && !hits;
  assign fetch_addr       = addr_q;
  assign fetch_more_lines = more_q;

  always @(posedge clk) begin
    if (!is_swept) swept_q <= swept_q + 1'b1;
    if (in_ready) begin
      valid_q     <= in_valid;
      is_kept_q   <= in_is_constant && in_more_lines == 9'd0;
      addr_q      <= in_addr;
      more_q      <= in_more_lines;
      overtaken_q <= takes_row && in_row == row;
      same_line_q <= in_addr[63:LINE] == addr_q[63:LINE];
    end
    if (rst) begin
      swept_q <= 0;
      valid_q <= 1'b0;
    end
  end

  olympus_ram_simple #(.ADDR_BITS(ROW_BITS), .WIDTH(TAG_BITS + 1)) u_tags (
    .clk      (clk),
    .wr_en    (takes_row || !is_swept),
    .wr_addr  (is_swept ? row : swept_q[ROW_BITS-1:0]),
    .wr_data  ({is_swept, tag[TAG_BITS-1:0]}),
    .rd_en    (in_ready),
    .rd_blank (1'b0),
    .rd_addr  (in_row),
    .rd_data  (known_tag)
  );

  // ---- Answering

  wire                       next_valid, next_hits, next_is_kept;
  wire [ROW_BITS-1:0]        next_row;
  wire [8:0]                 next_more;
  wire [LINE_BITS-1:0]       kept_line;
  wire [$clog2(IN_FLIGHT):0] unused_level;

  reg                 out_valid_q, hit_q;
  reg [8:0]           passed_q;
  reg [LINE_BITS-1:0] fetched_q;

  wire advance = !out_valid_q || out_ready;
  wire answers = advance && next_valid && (next_hits || fetched_valid);
  wire is_last = passed_q == next_more;

  assign fetched_ready = advance && next_valid && !next_hits;
  assign out_valid     = out_valid_q;
  assign out_line      = hit_q ? kept_line : fetched_q;

  always @(posedge clk) begin
    if (advance) begin
      out_valid_q <= answers;
      hit_q       <= next_hits;
      fetched_q   <= fetched_line;
    end
    if (answers) passed_q <= is_last ? 9'd0 : passed_q + 9'd1;
    if (rst) begin
      out_valid_q <= 1'b0;
      passed_q    <= 9'd0;
    end
  end

  olympus_fifo #(.WIDTH(ROW_BITS + 11), .DEPTH(IN_FLIGHT)) u_order (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (leaves),
    .in_ready  (has_room),
    .in_data   ({hits, is_kept_q, row, more_q}),
    .out_valid (next_valid),
    .out_ready (answers && is_last),
    .out_data  ({next_hits, next_is_kept, next_row, next_more}),
    .level     (unused_level)
  );

  olympus_ram_simple #(.ADDR_BITS(ROW_BITS), .WIDTH(LINE_BITS)) u_lines (
    .clk      (clk),
    .wr_en    (answers && !next_hits && next_is_kept),
    .wr_addr  (next_row),
    .wr_data  (fetched_line),
    .rd_en    (advance),
    .rd_blank (1'b0),
    .rd_addr  (next_row),
    .rd_data  (kept_line)
  );

endmodule

`default_nettype wire
