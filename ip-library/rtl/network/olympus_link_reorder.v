// The receiving half of a reliable link: holds up to 16 frames, and gives out their items in order.
//
// A frame is written to its slot as it arrives, but counts as held only once its last beat has
// come with a good verdict. So nothing of a bad frame is given out. olympus_link_store has the format.

`timescale 1ns / 1ps
`default_nettype none

module olympus_link_reorder #(
  parameter WIDTH      = 32,  // of an item
  parameter PIECE_BITS = 32
) (
  input  wire             clk,
  input  wire             rst,
  input  wire      [31:0] epoch,

  // With the last beat: whether it is only a verdict, and whether the frame is bad
  input  wire             beat_valid,
  output wire             beat_ready,
  input  wire     [127:0] beat_data,
  input  wire             beat_last,
  input  wire             beat_empty,
  input  wire             beat_bad,

  output wire             item_valid,
  input  wire             item_ready,
  output wire             item_mark,
  output wire [WIDTH-1:0] item_data,

  // The first frame that has not been given out, and the slots that are full
  output reg       [47:0] base,
  output reg       [15:0] held,

  // One of the first three follows each frame
  output wire             accepted,
  output wire             repeated,
  output wire             rejected,
  output wire             delivered
);

  localparam LEGAL = WIDTH >= 1
    && PIECE_BITS >= 8 && PIECE_BITS <= 128 && PIECE_BITS == 1 << $clog2(PIECE_BITS)
    && (WIDTH <= PIECE_BITS || PIECE_BITS == 128);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LANES  = 128 / PIECE_BITS;
  localparam SHIFT  = $clog2(LANES);
  localparam PIECES = (WIDTH + PIECE_BITS - 1) / PIECE_BITS;
  localparam FULL   = 64 * LANES;
  localparam SPARE  = LANES - 1;

  reg [12:0] descriptors [0:15];

  // Arriving

  reg  [6:0] beats_q;
  reg  [3:0] slot_q;
  reg [12:0] descriptor_q;
  reg        formed_q, wanted_q, judging_q;

  wire        takes = beat_valid && beat_ready;
  wire        fills = takes && !beat_empty;
  wire [47:0] ahead = beat_data[111:64] - base;
  wire [10:0] rows  = (descriptor_q[10:0] + SPARE[10:0]) >> SHIFT;
  wire  [6:0] row   = beats_q - 7'd1;
  wire        sound = formed_q && row == rows[6:0];

  assign beat_ready = !judging_q;
  assign accepted   = judging_q && sound && wanted_q;
  assign repeated   = judging_q && sound && !wanted_q;
  assign rejected   = judging_q && !sound;

  always @(posedge clk) begin
    if (fills && beats_q == 0) begin
      slot_q       <= beat_data[67:64];
      descriptor_q <= {beat_data[9:8], beat_data[26:16]};
      wanted_q     <= ahead[47:4] == 0 && !held[beat_data[67:64]];
      formed_q     <= beat_data[7:0] == "L" && beat_data[15:10] == 0 && beat_data[127:112] == 0 &&
                      beat_data[31:16] <= FULL[15:0] && beat_data[63:32] == epoch;
    end
    if (fills && beats_q != 7'd127) beats_q <= beats_q + 7'd1;
    if (takes && beat_last && beat_bad) formed_q <= 1'b0;
    judging_q <= takes && beat_last;
    if (accepted) descriptors[slot_q] <= descriptor_q;
    if (rst || judging_q) {beats_q, formed_q, judging_q} <= 0;
  end

  // Giving out: a piece is read, and in the next stage joined to those before it.

  reg  [10:0] count_q;
  reg   [3:0] lane_q;
  reg  [15:0] piece_q;
  reg         read_q, mark_q, bit_q;
  wire [127:0] stored;

  wire [12:0] descriptor = descriptors[base[3:0]];
  wire [10:0] read_row   = count_q >> SHIFT;
  wire        item_ends  = mark_q || piece_q == PIECES[15:0] - 16'd1;
  wire        advance    = !item_valid || item_ready;
  wire        reads      = advance && held[base[3:0]] && count_q != descriptor[10:0];

  wire        [PIECE_BITS-1:0] piece = stored[PIECE_BITS*lane_q +: PIECE_BITS];
  wire [PIECES*PIECE_BITS-1:0] joined;

  assign delivered  = advance && held[base[3:0]] && !reads;
  assign item_valid = read_q && item_ends;
  assign item_mark  = mark_q;
  assign item_data  = mark_q ? {{WIDTH - 1{1'b0}}, bit_q} : joined[WIDTH-1:0];

  always @(posedge clk) begin
    if (advance) begin
      read_q          <= reads || (delivered && descriptor[11]);
      {bit_q, mark_q} <= {descriptor[12], !reads};
      lane_q          <= count_q[3:0] & SPARE[3:0];
      if (read_q) piece_q <= item_ends ? 16'd0 : piece_q + 16'd1;
    end
    if (reads) count_q <= count_q + 11'd1;
    if (accepted) held[slot_q] <= 1'b1;
    if (delivered) begin
      held[base[3:0]] <= 1'b0;
      {count_q, base} <= {11'd0, base + 48'd1};
    end
    if (rst) held <= 0;
    if (rst) {count_q, base, read_q, piece_q} <= 0;
  end

  generate
    if (PIECES == 1) begin : g_whole
      assign joined = piece;
    end else begin : g_pieces
      reg [(PIECES-1)*PIECE_BITS-1:0] earlier_q;
      assign joined = {piece, earlier_q};
      always @(posedge clk) if (read_q && advance) earlier_q <= joined[PIECES*PIECE_BITS-1:PIECE_BITS];
    end
  endgenerate

  olympus_ram_simple #(.ADDR_BITS(10), .WIDTH(128)) u_frames (
    .clk      (clk),
    .wr_en    (fills && !row[6] && wanted_q),
    .wr_addr  ({slot_q, row[5:0]}),
    .wr_data  (beat_data),
    .rd_en    (reads),
    .rd_blank (1'b0),
    .rd_addr  ({base[3:0], read_row[5:0]}),
    .rd_data  (stored)
  );

  wire unused_bits = &{1'b0, ahead[3:0], rows[10:7], read_row[10:6], joined};

endmodule

`default_nettype wire
