// olympus_trim for words of LANES elements, each of which goes to a marked stream of its own.
//
// A batch that ends within a word gives the higher lanes an element less. Every lane gets each mark.
// Latency: one cycle. Throughput: one word a cycle, and two cycles for each batch.

`timescale 1ns / 1ps
`default_nettype none

module olympus_scatter #(
  parameter WIDTH = 32,  // without the mark
  parameter LANES = 4,
  parameter WORDS = 16   // in a job
) (
  input  wire                       clk,
  input  wire                       rst,

  input  wire                       header_valid,
  output wire                       header_ready,
  input  wire                [31:0] header_data,

  input  wire                       in_valid,
  output wire                       in_ready,
  input  wire     [LANES*WIDTH-1:0] in_data,

  output reg            [LANES-1:0] out_valid,
  input  wire           [LANES-1:0] out_ready,
  output wire [LANES*(WIDTH+1)-1:0] out_data
);

  localparam LEGAL = WIDTH >= 1 && LANES >= 2 && LANES == 1 << $clog2(LANES)
    && WORDS >= 1 && WORDS <= (1 << 29) / LANES;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LANE_BITS = $clog2(LANES);
  localparam WORD_BITS = WORDS > 1 ? $clog2(WORDS) : 1;

  // Of the batch: its whole words that are still to come, and the lanes of the word after them
  reg   [WORD_BITS-1:0] whole_q;
  reg       [LANES-1:0] rest_q;
  reg                   is_full_q, has_whole_q, ends_q;
  // The mark has gone; the job's last word has been taken
  reg                   marked_q, spent_q;
  reg [LANES*WIDTH-1:0] data_q;
  reg                   is_mark_q;
  wire                  is_last;
  wire  [WORD_BITS-1:0] unused_word;

  wire [WORD_BITS-1:0] words   = header_data[LANE_BITS +: WORD_BITS];
  wire                 is_long = header_data[29:0] >> (LANE_BITS + WORD_BITS) != 0;
  wire                 advance = (out_valid & ~out_ready) == 0;
  wire                 passing = !spent_q && (has_whole_q || rest_q[0]);
  wire                 marking = !marked_q && !passing;
  wire                 take    = in_valid && in_ready;

  wire unused_ready_flag = header_data[30];

  assign header_ready = marked_q && spent_q;
  assign in_ready     = !spent_q && advance && !marking;

  always @(posedge clk) begin
    out_valid <= out_valid & ~out_ready;
    if (advance) begin
      out_valid <= {LANES{marking}} | ({LANES{take && passing}} & (rest_q | {LANES{has_whole_q}}));
      data_q    <= in_data;
      is_mark_q <= marking;
      if (marking) marked_q <= 1'b1;
    end
    if (take) begin
      whole_q     <= whole_q - 1'b1;
      has_whole_q <= has_whole_q && (is_full_q || whole_q != 1);
      spent_q     <= is_last;
      if (!has_whole_q) rest_q <= 0;
    end
    if (header_valid && header_ready) begin
      {whole_q, is_full_q, has_whole_q} <= {words, is_long, is_long || words != 0};
      {marked_q, spent_q, ends_q}       <= {2'b00, header_data[31]};

      rest_q <= ~({LANES{1'b1}} << header_data[LANE_BITS-1:0]);
    end
    if (rst) {out_valid, marked_q, spent_q} <= {{LANES{1'b0}}, 2'b11};
  end

  reg mark_ends_q;

  always @(posedge clk) if (advance) mark_ends_q <= ends_q;

  genvar lane;
  generate
    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      wire [WIDTH:0] element = {is_mark_q, data_q[lane*WIDTH +: WIDTH]};

      assign out_data[lane*(WIDTH+1) +: WIDTH+1] = {element[WIDTH:1], is_mark_q ? mark_ends_q : element[0]};
    end
  endgenerate

  olympus_row_counter #(.ROWS(WORDS)) u_words (
    .clk  (clk),
    .rst  (rst),
    .step (take),
    .row  (unused_word),
    .last (is_last)
  );

endmodule

`default_nettype wire
