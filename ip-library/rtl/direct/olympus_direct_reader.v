// The read half of a core's AXI master, led to its arrays in the card's memory.
//
//   request -> cache -> fetcher -> read port        line -> the core's word
//
// It serves FIXED and INCR bursts of any size, in order, with up to 64 in flight, or 128 with a cache.
// Between the core and the port all moves in lines, which are as wide as the wider of the two.
// Latency beyond the read port's: 8 cycles, and 8 in all for a hit. Throughput: one beat a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_direct_reader #(
  parameter DATA_BITS   = 32,
  parameter ID_BITS     = 1,
  parameter LOW_LANES   = 0,  // 1 if the addressed byte travels in the lowest lane, as for Bambu
  parameter BUS_BITS    = 128,
  parameter BURST_BEATS = 16,
  parameter FIFO_BEATS  = 128,
  parameter FIFO_BLOCK  = 0,
  parameter CACHE_LINES = 512,  // 0 for no cache; with one, a line has at least 512 bits
  // As for olympus_direct_request
  parameter ARRAYS      = 2,
  parameter [64*ARRAYS-1:0] ORIGINS     = {64'h6000_0000, 64'h4000_0000},
  parameter [8*ARRAYS-1:0]  WINDOW_BITS = {8'd29, 8'd29},
  parameter [ARRAYS-1:0]    CONSTANT    = 1
) (
  input  wire                   clk,
  input  wire                   rst,

  input  wire [7:0]             most_len,
  input  wire                   running,
  input  wire                   busy,
  input  wire [64*ARRAYS-1:0]   pointers,
  input  wire [40*ARRAYS-1:0]   lengths,

  input  wire                   arvalid,
  output wire                   arready,
  input  wire [63:0]            araddr,
  input  wire [7:0]             arlen,
  input  wire [2:0]             arsize,
  input  wire [1:0]             arburst,
  input  wire [ID_BITS-1:0]     arid,
  output wire                   rvalid,
  input  wire                   rready,
  output wire [DATA_BITS-1:0]   rdata,
  output wire                   rlast,
  output wire [ID_BITS-1:0]     rid,

  output wire [ARRAYS-1:0]      beyond,
  output wire                   no_array,
  output wire                   bad_burst,

  // To the read port
  output wire                   burst_valid,
  input  wire                   burst_taken,
  output wire [63:0]            burst_addr,
  output wire [7:0]             burst_len,
  input  wire                   beat_valid,
  input  wire [BUS_BITS-1:0]    beat_data
);

  localparam LEGAL = DATA_BITS >= 8 && DATA_BITS <= 1024 && DATA_BITS == 1 << $clog2(DATA_BITS)
    && (LOW_LANES == 0 || LOW_LANES == 1) && CACHE_LINES >= 0;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam WIDER = DATA_BITS > BUS_BITS ? DATA_BITS : BUS_BITS;
  localparam LINE_BITS = CACHE_LINES != 0 && WIDER < 512 ? 512 : WIDER;
  localparam WORD = $clog2(DATA_BITS / 8);
  // Hits queue behind a miss, and can come in every cycle of its trip to the memory.
  localparam IN_FLIGHT = CACHE_LINES != 0 ? 128 : 64;
  localparam LAST_WORD = LINE_BITS / DATA_BITS - 1;
  localparam LANE_MASK = LOW_LANES != 0 ? DATA_BITS / 8 - 1 : 0;

  wire                 checked, can_walk, can_fetch, in_burst, ends_line, line_valid;
  wire [ARRAYS-1:0]    array, unused_forbidden;
  wire [63:0]          addr, fetch_addr;
  wire [8:0]           more_lines, fetch_more_lines;
  wire [27:0]          walk;
  wire [ID_BITS-1:0]   id;
  wire [15:0]          position;
  wire [LINE_BITS-1:0] line, fetched_line;
  wire                 fetch_valid, fetch_ready, fetched_valid, fetched_ready;
  wire                 unused_idle, unused_at_end;

  wire        goes = can_walk && can_fetch;
  wire        line_ready = in_burst && rready && ends_line;
  wire [15:0] word = position >> WORD & LAST_WORD[15:0];

  assign rvalid = in_burst && line_valid;
  assign rdata  = line[word*DATA_BITS +: DATA_BITS] >> 8 * (position & LANE_MASK[15:0]);

  olympus_direct_request #(
    .ARRAYS      (ARRAYS),
    .DATA_BITS   (DATA_BITS),
    .LINE_BITS   (LINE_BITS),
    .ID_BITS     (ID_BITS),
    .ORIGINS     (ORIGINS),
    .WINDOW_BITS (WINDOW_BITS),
    .FORBIDDEN   ({ARRAYS{1'b0}})
  ) u_request (
    .clk            (clk),
    .rst            (rst),
    .pointers       (pointers),
    .lengths        (lengths),
    .busy           (busy),
    .idle           (unused_idle),
    .axi_valid      (arvalid),
    .axi_ready      (arready),
    .axi_addr       (araddr),
    .axi_len        (arlen),
    .axi_size       (arsize),
    .axi_burst      (arburst),
    .axi_id         (arid),
    .beyond         (beyond),
    .forbidden      (unused_forbidden),
    .no_array       (no_array),
    .bad_burst      (bad_burst),
    .out_valid      (checked),
    .out_ready      (goes),
    .out_array      (array),
    .out_addr       (addr),
    .out_more_lines (more_lines),
    .out_walk       (walk),
    .out_id         (id),
    .out_at_end     (unused_at_end)
  );

  olympus_burst_walk #(.LINE_BITS(LINE_BITS), .EXTRA_BITS(ID_BITS), .DEPTH(IN_FLIGHT)) u_walk (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (checked && can_fetch),
    .in_ready  (can_walk),
    .in_walk   (walk),
    .in_extra  (id),
    .valid     (in_burst),
    .step      (rvalid && rready),
    .position  (position),
    .last      (rlast),
    .ends_line (ends_line),
    .extra     (rid)
  );

  generate
    if (CACHE_LINES != 0) begin : g_cached
      olympus_line_cache #(.LINE_BITS(LINE_BITS), .LINES(CACHE_LINES), .IN_FLIGHT(IN_FLIGHT)) u_cache (
        .clk              (clk),
        .rst              (rst),
        .in_valid         (checked && can_walk),
        .in_ready         (can_fetch),
        .in_addr          (addr),
        .in_more_lines    (more_lines),
        .in_is_constant   ((array & CONSTANT) != 0),
        .out_valid        (line_valid),
        .out_ready        (line_ready),
        .out_line         (line),
        .fetch_valid      (fetch_valid),
        .fetch_ready      (fetch_ready),
        .fetch_addr       (fetch_addr),
        .fetch_more_lines (fetch_more_lines),
        .fetched_valid    (fetched_valid),
        .fetched_ready    (fetched_ready),
        .fetched_line     (fetched_line)
      );
    end else begin : g_uncached
      assign {fetch_valid, can_fetch} = {checked && can_walk, fetch_ready};
      assign {fetch_addr, fetch_more_lines} = {addr, more_lines};
      assign {line_valid, fetched_ready, line} = {fetched_valid, line_ready, fetched_line};

      wire unused_bits = &{1'b0, array, CONSTANT};
    end
  endgenerate

  olympus_line_fetcher #(
    .BUS_BITS    (BUS_BITS),
    .LINE_BITS   (LINE_BITS),
    .BURST_BEATS (BURST_BEATS),
    .FIFO_BEATS  (FIFO_BEATS),
    .FIFO_BLOCK  (FIFO_BLOCK)
  ) u_fetcher (
    .clk           (clk),
    .rst           (rst),
    .most_len      (most_len),
    .running       (running),
    .in_valid      (fetch_valid),
    .in_ready      (fetch_ready),
    .in_addr       (fetch_addr),
    .in_more_lines (fetch_more_lines),
    .out_valid     (fetched_valid),
    .out_ready     (fetched_ready),
    .out_line      (fetched_line),
    .burst_valid   (burst_valid),
    .burst_taken   (burst_taken),
    .burst_addr    (burst_addr),
    .burst_len     (burst_len),
    .beat_valid    (beat_valid),
    .beat_data     (beat_data)
  );

endmodule

`default_nettype wire
