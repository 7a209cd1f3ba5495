// The sending half of a reliable link: cuts items into frames, and keeps each until it is delivered.
//
// A frame is a header and up to 64 beats of 16 bytes. An item takes PIECE_BITS of them, or whole beats.
//
//   byte 0 "L"   1 flags: ends with a mark, the mark's bit   2 pieces   4 epoch   8 sequence
//
// A frame closes when it is full, at a mark, or when no other is under way. It is sent again when a
// later one has overtaken it, and after each TIMEOUT without progress. Every copy is the same.

`timescale 1ns / 1ps
`default_nettype none

module olympus_link_store #(
  parameter WIDTH      = 32,   // of an item
  parameter PIECE_BITS = 32,
  parameter TIMEOUT    = 4096  // in cycles
) (
  input  wire             clk,
  input  wire             rst,
  input  wire      [31:0] epoch,

  // A mark carries only bit 0
  input  wire             item_valid,
  output wire             item_ready,
  input  wire             item_mark,
  input  wire [WIDTH-1:0] item_data,

  output reg              beat_valid,
  input  wire             beat_ready,
  output wire     [127:0] beat_data,
  output reg              beat_last,
  // Of the frame on offer, with its header
  output wire       [6:0] beats,

  // The receiver has delivered all frames before `base`, and holds those in these slots
  input  wire             ack_valid,
  input  wire      [47:0] ack_base,
  input  wire      [15:0] ack_held,

  output wire             closed,
  output reg              timed_out
);

  localparam LEGAL = WIDTH >= 1
    && PIECE_BITS >= 8 && PIECE_BITS <= 128 && PIECE_BITS == 1 << $clog2(PIECE_BITS)
    && (WIDTH <= PIECE_BITS || PIECE_BITS == 128) && TIMEOUT >= 2 && TIMEOUT <= 65535;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LANES  = 128 / PIECE_BITS;
  localparam SHIFT  = $clog2(LANES);
  localparam PIECES = (WIDTH + PIECE_BITS - 1) / PIECE_BITS;
  localparam FULL   = 64 * LANES;
  localparam SPARE  = LANES - 1;

  // Frames from base_q up to next_q are under way; frame n lies in slot n mod 16.
  reg [47:0] base_q, next_q, acked_q;
  reg [12:0] descriptors [0:15];

  // Filling

  reg [10:0] count_q;
  reg [15:0] piece_q;

  wire [PIECES*PIECE_BITS:0] padded = {{PIECES * PIECE_BITS - WIDTH + 1{1'b0}}, item_data};

  wire        is_full    = next_q[4:0] == (base_q[4:0] ^ 5'd16);
  wire        is_idle    = next_q[4:0] == base_q[4:0];
  wire        offered    = item_valid && !is_full;
  wire        writes     = offered && !item_mark;
  wire        marks      = offered && item_mark;
  wire        item_ends  = piece_q == PIECES[15:0] - 16'd1;
  wire [10:0] count      = count_q + {10'd0, writes};
  wire [10:0] row        = count_q >> SHIFT;
  wire [15:0] lane       = {15'd0, writes} << (count_q[3:0] & SPARE[3:0]);

  assign item_ready = !is_full && (item_mark || item_ends);
  assign closed     = marks || (writes && count_q == FULL[10:0] - 11'd1) || (count_q != 0 && is_idle);

  always @(posedge clk) begin
    count_q <= closed ? 11'd0 : count;
    if (writes) piece_q <= item_ends ? 16'd0 : piece_q + 16'd1;
    if (closed) begin
      descriptors[next_q[3:0]] <= {marks && item_data[0], marks, count};
      next_q                   <= next_q + 48'd1;
    end
    if (rst) {count_q, piece_q, next_q} <= 0;
  end

  // Deciding what is due

  reg  [15:0] due_q, open_q, held_q, timer_q;
  reg   [3:0] slot_q;
  reg         hurried_q;
  reg         closed_q;  // a cycle late, which keeps `item_valid` off the slots' flags
  reg   [3:0] filled_q;  // the slot that was closed
  integer     i;

  wire [3:0] oldest  = base_q[3:0];
  wire       settled = base_q[4:0] == acked_q[4:0];  // they are at most 16 apart
  wire       begins  = !beat_valid && due_q[slot_q];
  // A slot is never refilled while it is being read, whatever an acknowledgement claims.
  wire       frees   = !settled && slot_q != oldest;
  wire       hurries = settled && held_q != 0 && !held_q[oldest] && !hurried_q;

  wire restarts_timer = is_idle || frees || timed_out;

  always @(posedge clk) begin
    if (ack_valid && ack_base >= acked_q && ack_base <= next_q) begin
      {acked_q, held_q} <= {ack_base, ack_held};
    end
    timer_q   <= restarts_timer ? 16'd0 : timer_q + 16'd1;
    timed_out <= !restarts_timer && timer_q == TIMEOUT[15:0] - 16'd1;
    if (hurries) hurried_q <= 1'b1;
    // The oldest goes again even if it is held, in case the news of its delivery was lost.
    for (i = 0; i < 16; i = i + 1)
      if (open_q[i] && (oldest == i[3:0] ? timed_out || hurries : timed_out && !held_q[i]))
        due_q[i] <= 1'b1;
    if (begins) due_q[slot_q] <= 1'b0;
    {closed_q, filled_q} <= {closed, next_q[3:0]};
    if (closed_q) begin
      due_q[filled_q]  <= 1'b1;
      open_q[filled_q] <= 1'b1;
    end
    if (frees) begin
      due_q[oldest]       <= 1'b0;
      open_q[oldest]      <= 1'b0;
      {hurried_q, base_q} <= {1'b0, base_q + 48'd1};
    end
    if (rst) {due_q, open_q} <= 0;
    if (rst) {held_q, timer_q, timed_out, hurried_q, closed_q, base_q, acked_q} <= 0;
  end

  // Sending

  reg  [47:0] sequence_q;
  reg  [12:0] descriptor_q;
  reg   [6:0] beat_q, rows_q;
  wire [127:0] stored;

  wire [12:0] descriptor = descriptors[slot_q];
  wire [10:0] rows       = (descriptor[10:0] + SPARE[10:0]) >> SHIFT;
  wire        moves      = beat_valid && beat_ready;

  assign beats     = rows_q + 7'd1;
  assign beat_data = beat_q != 0 ? stored :
                     {16'd0, sequence_q, epoch, 5'd0, descriptor_q[10:0], 6'd0, descriptor_q[12:11], "L"};

  always @(posedge clk) begin
    if (begins) begin
      {beat_valid, beat_last, beat_q} <= {1'b1, descriptor[10:0] == 0, 7'd0};
      rows_q                          <= rows[6:0];
      {descriptor_q, sequence_q}      <= {descriptor, base_q + {44'd0, slot_q - oldest}};
    end else if (moves && !beat_last) begin
      {beat_last, beat_q} <= {beat_q + 7'd1 == rows_q, beat_q + 7'd1};
    end else if (moves || !beat_valid) begin
      {beat_valid, slot_q} <= {1'b0, slot_q + 4'd1};
    end
    if (rst) {beat_valid, slot_q} <= 0;
  end

  olympus_ram_simple #(.ADDR_BITS(10), .WIDTH(128), .LANES(LANES)) u_frames (
    .clk      (clk),
    .wr_en    (lane[LANES-1:0]),
    .wr_addr  ({next_q[3:0], row[5:0]}),
    .wr_data  ({LANES{padded[PIECE_BITS*piece_q +: PIECE_BITS]}}),
    .rd_en    (moves),
    .rd_blank (1'b0),
    .rd_addr  ({slot_q, beat_q[5:0]}),
    .rd_data  (stored)
  );

  wire unused_bits = &{1'b0, row[10:6], rows[10:7], lane};

endmodule

`default_nettype wire
