// One replica's array in external memory, as one more channel of a read port and of a write port.
//
// It keeps the line, a bus word or more, that was last read. A write is taken at once, changes that
// line if it lies there, and goes on to the memory. A read of another line waits until every write
// has had its response, and then fetches it. A row beyond ROWS never reaches the memory.
//
// Nothing starts unless `running`, and what has started ends by itself. Reset only an idle port.

`timescale 1ns / 1ps
`default_nettype none

module olympus_external_state #(
  parameter        BUS_BITS = 128,
  parameter        WIDTH    = 32,
  parameter        ROWS     = 1000,
  parameter        ROW_BITS = 10,
  parameter [63:0] OFFSET   = 128    // from `base`
) (
  input  wire                  clk,
  input  wire                  rst,

  input  wire                  running,
  // A multiple of 128
  input  wire           [63:0] base,

  // The word follows a read that is not stalled by one cycle
  input  wire                  read_enable,
  input  wire   [ROW_BITS-1:0] read_row,
  output reg       [WIDTH-1:0] read_word,
  output wire                  read_stalled,

  input  wire                  write_enable,
  input  wire   [ROW_BITS-1:0] write_row,
  input  wire      [WIDTH-1:0] write_word,
  input  wire    [WIDTH/8-1:0] write_mask,
  output wire                  write_stalled,

  // To the read port
  output reg                   fetch_burst_valid,
  input  wire                  fetch_burst_taken,
  output wire           [63:0] fetch_burst_addr,
  output wire            [7:0] fetch_burst_len,
  input  wire                  fetch_beat_valid,
  input  wire   [BUS_BITS-1:0] fetch_beat_data,

  // To the write port
  output reg                   store_burst_valid,
  input  wire                  store_burst_taken,
  output wire           [63:0] store_burst_addr,
  output wire            [7:0] store_burst_len,
  output wire                  store_beat_valid,
  input  wire                  store_beat_ready,
  output wire   [BUS_BITS-1:0] store_beat_data,
  output wire [BUS_BITS/8-1:0] store_beat_strobes,

  // The handshakes on that port's AW and B channels, whoever's burst it is
  input  wire                  port_addressed,
  input  wire                  port_answered
);

  localparam LEGAL = BUS_BITS >= 32 && BUS_BITS <= 1024 && BUS_BITS == 1 << $clog2(BUS_BITS)
    && WIDTH >= 8 && WIDTH <= 512 && WIDTH == 1 << $clog2(WIDTH) && ROWS >= 1
    && ROW_BITS >= 1 && ROW_BITS <= 31 && ROW_BITS >= $clog2(ROWS) && OFFSET % 128 == 0;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LINE_BITS  = WIDTH > BUS_BITS ? WIDTH : BUS_BITS;
  localparam LINE_BYTES = LINE_BITS / 8;
  localparam LANES      = LINE_BITS / WIDTH;
  localparam LANE_BITS  = $clog2(LANES);
  localparam BEATS      = LINE_BITS / BUS_BITS;
  localparam BEAT_BITS  = BEATS > 1 ? $clog2(BEATS) : 1;
  localparam LAST_BEAT  = BEATS - 1;

  wire [31:0] read_at    = {{32 - ROW_BITS{1'b0}}, read_row};
  wire [31:0] write_at   = {{32 - ROW_BITS{1'b0}}, write_row};
  wire [31:0] read_line  = read_at >> LANE_BITS;
  wire [31:0] write_line = write_at >> LANE_BITS;

  wire  [LINE_BITS-1:0] line;
  wire [LINE_BYTES-1:0] strobes;
  reg  [LINE_BYTES-1:0] strobes_q;
  reg       [WIDTH-1:0] word_q;
  reg            [63:0] addr_q;
  reg            [31:0] tag_q;
  reg                   held_q, fetching_q;
  // Of the last write: its address is in the port's register, and its data has yet to leave
  reg                   addressing_q, sending_q;
  // The port's writes that have had no response, and how many of them it takes to reach ours
  reg             [7:0] unanswered_q, ahead_q;

  wire [BEAT_BITS-1:0] beat;
  wire                 last_beat;

  wire is_free = running && !fetching_q && !store_burst_valid && !addressing_q && !sending_q;
  wire misses  = read_enable && read_at < ROWS && !(held_q && tag_q == read_line);
  wire fetches = misses && is_free && ahead_q == 8'd0;
  wire stores  = write_enable && !write_stalled && write_at < ROWS;

  wire [7:0] unanswered_d = unanswered_q + {7'd0, port_addressed} - {7'd0, port_answered};

  assign read_stalled  = misses;
  assign write_stalled = misses || !is_free;

  assign {fetch_burst_addr, store_burst_addr} = {2{addr_q}};
  assign {fetch_burst_len, store_burst_len}   = {2{LAST_BEAT[7:0]}};

  wire [LINE_BITS-1:0] stored = {LANES{word_q}};

  assign store_beat_valid   = 1'b1;
  assign store_beat_data    = stored[beat*BUS_BITS +: BUS_BITS];
  assign store_beat_strobes = strobes_q[beat*(BUS_BITS/8) +: BUS_BITS/8];

  always @(posedge clk) begin
    read_word <= line[read_at % LANES * WIDTH +: WIDTH];
    if (is_free) addr_q <= base + OFFSET + ({32'd0, misses ? read_line : write_line} << $clog2(LINE_BYTES));

    if (fetches) {fetch_burst_valid, fetching_q, held_q, tag_q} <= {3'b110, read_line};
    if (fetch_burst_taken) fetch_burst_valid <= 1'b0;
    if (fetch_beat_valid && last_beat) {fetching_q, held_q} <= 2'b01;

    if (stores) {store_burst_valid, sending_q, word_q, strobes_q} <= {2'b11, write_word, strobes};
    if (store_beat_ready && last_beat) sending_q <= 1'b0;
    unanswered_q <= unanswered_d;
    if (port_answered && ahead_q != 8'd0) ahead_q <= ahead_q - 8'd1;
    if (addressing_q && port_addressed) {addressing_q, ahead_q} <= {1'b0, unanswered_d};
    if (store_burst_taken) {store_burst_valid, addressing_q} <= 2'b01;

    if (rst) begin
      {fetch_burst_valid, fetching_q, held_q}      <= 3'd0;
      {store_burst_valid, addressing_q, sending_q} <= 3'd0;
      {unanswered_q, ahead_q}                      <= 16'd0;
    end
  end

  genvar at;
  generate
    for (at = 0; at < LINE_BYTES; at = at + 1) begin : g_byte
      localparam IN_WORD = at % (WIDTH / 8);
      localparam BEAT    = at / (BUS_BITS / 8);

      reg [7:0] byte_q;

      always @(posedge clk) begin
        if (fetch_beat_valid && beat == BEAT[BEAT_BITS-1:0]) begin
          byte_q <= fetch_beat_data[8*at % BUS_BITS +: 8];
        end
        if (stores && strobes[at] && tag_q == write_line) byte_q <= write_word[8*IN_WORD +: 8];
      end

      assign line[8*at +: 8] = byte_q;
      assign strobes[at]     = write_mask[IN_WORD] && write_at % LANES == at / (WIDTH / 8);
    end
  endgenerate

  // A fetch and a store are never under way together.
  olympus_row_counter #(.ROWS(BEATS)) u_beats (
    .clk  (clk),
    .rst  (rst),
    .step (fetch_beat_valid || store_beat_ready),
    .row  (beat),
    .last (last_beat)
  );

endmodule

`default_nettype wire
