// Keeps the writer and the reader of a sliding window's circular buffer apart.
//
// The reader may begin a row of windows once the rows under it are written. The writer may go on
// while it overwrites nothing from the reader's topmost row on. Both permissions are registers.

`timescale 1ns / 1ps
`default_nettype none

module olympus_window_flow #(
  parameter ROWS      = 4,
  parameter ROW_WORDS = 4,
  parameter EXTENT    = 1,   // the rows from the top of a window to its bottom
  parameter STRIDE    = 1,
  parameter PAD       = 0,
  parameter PLACES    = ROWS,
  parameter DEPTH     = 32
) (
  input  wire                     clk,
  input  wire                     rst,

  input  wire                     in_valid,
  output wire                     in_ready,
  output wire                     write,          // one cycle after the word is taken
  output wire [$clog2(DEPTH)-1:0] write_address,

  output wire                     has_rows,
  input  wire                     row_read,       // the last word of a row of windows is read
  input  wire                     last_row
);

  localparam LEGAL = ROWS >= 1 && ROW_WORDS >= 1 && PAD < EXTENT && DEPTH >= 8;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam REACH        = (PLACES - 1) * STRIDE + EXTENT;
  localparam ROW_BITS     = $clog2((REACH > PAD + ROWS ? REACH : PAD + ROWS) + 1);
  localparam IMAGE_BITS   = $clog2(DEPTH / (ROWS * ROW_WORDS) + 3) + 1;
  localparam POINTER_BITS = $clog2(DEPTH + (ROWS + PAD + STRIDE) * ROW_WORDS) + 2;

  localparam integer ROW_JUMP    = STRIDE * ROW_WORDS;
  localparam integer IMAGE_JUMP  = (ROWS - (PLACES - 1) * STRIDE) * ROW_WORDS;
  // The limit leaves room for the two words that may be taken before `room_q` falls.
  localparam integer FIRST_LIMIT = DEPTH - 2 - PAD * ROW_WORDS;

  // ---- The writer --------------------------------------------------------------------------------

  reg                    room_q, write_q;
  reg [POINTER_BITS-1:0] pointer_q, limit_q;
  reg              [2:0] row_read_q, last_row_q;   // they wait until the RAM has been read

  wire [POINTER_BITS-1:0] beyond = pointer_q - limit_q;

  assign in_ready      = room_q;
  assign write         = write_q;
  assign write_address = pointer_q[$clog2(DEPTH)-1:0];

  always @(posedge clk) begin
    write_q    <= in_valid && room_q;
    room_q     <= beyond[POINTER_BITS-1];
    row_read_q <= {row_read_q[1:0], row_read};
    last_row_q <= {last_row_q[1:0], last_row};
    if (write_q) pointer_q <= pointer_q + 1'b1;
    if (row_read_q[2])
      limit_q <= limit_q
        + (last_row_q[2] ? IMAGE_JUMP[POINTER_BITS-1:0] : ROW_JUMP[POINTER_BITS-1:0]);
    if (rst) begin
      write_q    <= 1'b0;
      room_q     <= 1'b0;
      row_read_q <= 0;
      pointer_q  <= 0;
      limit_q    <= FIRST_LIMIT[POINTER_BITS-1:0];
    end
  end

  // ---- The reader --------------------------------------------------------------------------------

  // Rows count from the top of the padding. A window that reaches below its image waits for the
  // next image's number.
  reg [IMAGE_BITS-1:0] written_image_q, needed_image_q;
  reg   [ROW_BITS-1:0] written_row_q, needed_row_q;
  // A one for each row of windows that may be read.
  reg            [3:0] granted_q;

  wire [IMAGE_BITS+ROW_BITS-1:0] ahead =
    {written_image_q, written_row_q} - {needed_image_q, needed_row_q};
  wire grant = !ahead[IMAGE_BITS+ROW_BITS-1] && !granted_q[3];

  wire [(ROW_WORDS > 1 ? $clog2(ROW_WORDS) : 1)-1:0] unused_word;
  wire           [(ROWS > 1 ? $clog2(ROWS) : 1)-1:0] unused_row;
  wire       [(PLACES > 1 ? $clog2(PLACES) : 1)-1:0] unused_place;
  wire                                               ends_row, ends_image, grants_last;

  assign has_rows = granted_q[0];

  olympus_row_counter #(.ROWS (ROW_WORDS)) u_words (
    .clk (clk), .rst (rst), .step (write_q), .row (unused_word), .last (ends_row)
  );

  olympus_row_counter #(.ROWS (ROWS)) u_rows (
    .clk (clk), .rst (rst), .step (write_q && ends_row), .row (unused_row), .last (ends_image)
  );

  olympus_row_counter #(.ROWS (PLACES)) u_places (
    .clk (clk), .rst (rst), .step (grant), .row (unused_place), .last (grants_last)
  );

  always @(posedge clk) begin
    if (write_q && ends_row) begin
      written_row_q <= ends_image ? PAD[ROW_BITS-1:0] : written_row_q + 1'b1;
      if (ends_image) written_image_q <= written_image_q + 1'b1;
    end
    if (grant) begin
      needed_row_q <= grants_last ? EXTENT[ROW_BITS-1:0] : needed_row_q + STRIDE[ROW_BITS-1:0];
      if (grants_last) needed_image_q <= needed_image_q + 1'b1;
    end
    if (grant != row_read) granted_q <= grant ? {granted_q[2:0], 1'b1} : {1'b0, granted_q[3:1]};
    if (rst) begin
      {written_image_q, written_row_q} <= {{IMAGE_BITS{1'b0}}, PAD[ROW_BITS-1:0]};
      {needed_image_q, needed_row_q}   <= {{IMAGE_BITS{1'b0}}, EXTENT[ROW_BITS-1:0]};
      granted_q                        <= 0;
    end
  end

endmodule

`default_nettype wire
