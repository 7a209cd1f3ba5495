// Reads runs of lines through a read port, and gives the lines in order.
//
// It asks for a burst only when its FIFO has room for all of it, so the port never waits for it.
// Throughput: one bus word a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_line_fetcher #(
  parameter BUS_BITS    = 128,
  parameter LINE_BITS   = 512,
  parameter BURST_BEATS = 16,
  parameter FIFO_BEATS  = 128,
  parameter FIFO_BLOCK  = 0   // 1 for block RAM, 0 for LUTs
) (
  input  wire                 clk,
  input  wire                 rst,

  input  wire [7:0]           most_len,
  // No new burst is requested while this is low
  input  wire                 running,

  input  wire                 in_valid,
  output wire                 in_ready,
  input  wire [63:0]          in_addr,
  input  wire [8:0]           in_more_lines,

  output wire                 out_valid,
  input  wire                 out_ready,
  output wire [LINE_BITS-1:0] out_line,

  // To the read port
  output wire                 burst_valid,
  input  wire                 burst_taken,
  output wire [63:0]          burst_addr,
  output wire [7:0]           burst_len,
  input  wire                 beat_valid,
  input  wire [BUS_BITS-1:0]  beat_data
);

  localparam LEGAL = BUS_BITS >= 32 && BUS_BITS <= 1024 && BUS_BITS == 1 << $clog2(BUS_BITS)
    && LINE_BITS >= 32 && LINE_BITS <= 1024 && LINE_BITS == 1 << $clog2(LINE_BITS) && LINE_BITS >= BUS_BITS
    && BURST_BEATS >= 2 && BURST_BEATS <= 256 && BURST_BEATS == 1 << $clog2(BURST_BEATS)
    && FIFO_BEATS >= BURST_BEATS && FIFO_BEATS <= 4096 && FIFO_BEATS == 1 << $clog2(FIFO_BEATS);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam PIECES = LINE_BITS / BUS_BITS;

  wire                        sized, word_valid, word_ready;
  wire [BUS_BITS-1:0]         word;
  wire                        unused_idle, unused_ends_run, unused_in_ready;
  wire [$clog2(FIFO_BEATS):0] unused_level;

  // FIFO words that no requested burst has a claim on
  reg [12:0] room_q;

  assign burst_valid = running && sized && room_q > {5'd0, burst_len};

  always @(posedge clk) begin
    room_q <= room_q + (burst_taken ? ~{5'd0, burst_len} : 13'd0)
      + {12'd0, word_valid && word_ready};
    if (rst) room_q <= FIFO_BEATS[12:0];
  end

  olympus_line_bursts #(
    .BUS_BITS    (BUS_BITS),
    .LINE_BITS   (LINE_BITS),
    .BURST_BEATS (BURST_BEATS)
  ) u_bursts (
    .clk           (clk),
    .rst           (rst),
    .most_len      (most_len),
    .idle          (unused_idle),
    .in_valid      (in_valid),
    .in_ready      (in_ready),
    .in_addr       (in_addr),
    .in_more_lines (in_more_lines),
    .out_valid     (sized),
    .out_ready     (burst_taken),
    .out_addr      (burst_addr),
    .out_len       (burst_len),
    .out_ends_run  (unused_ends_run)
  );

  olympus_fifo #(.WIDTH(BUS_BITS), .DEPTH(FIFO_BEATS), .BLOCK(FIFO_BLOCK)) u_fifo (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (beat_valid),
    .in_ready  (unused_in_ready),
    .in_data   (beat_data),
    .out_valid (word_valid),
    .out_ready (word_ready),
    .out_data  (word),
    .level     (unused_level)
  );

  generate
    if (PIECES == 1) begin : g_whole
      assign {out_valid, word_ready, out_line} = {word_valid, out_ready, word};
    end else begin : g_pieces
      reg [LINE_BITS-1:0]      line_q;
      reg [$clog2(PIECES)-1:0] piece_q;
      reg                      full_q;

      assign {out_valid, word_ready, out_line} = {full_q, !full_q || out_ready, line_q};

      always @(posedge clk) begin
        if (word_ready) full_q <= word_valid && &piece_q;
        if (word_ready && word_valid) begin
          line_q  <= {word, line_q[LINE_BITS-1:BUS_BITS]};
          piece_q <= piece_q + 1'b1;
        end
        if (rst) begin
          full_q  <= 1'b0;
          piece_q <= 0;
        end
      end
    end
  endgenerate

endmodule

`default_nettype wire
