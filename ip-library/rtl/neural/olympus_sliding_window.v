// Takes images pixel by pixel, and gives what lies under a window at each of its places.
//
// A pixel is WORDS words. The reader's loops are, from the outermost: the window's row and column,
// the GROUPS of a pixel's words, REPEATS, the kernel's row and column, and the words of a group.
// TAPS_Y x TAPS_X places of the kernel are read at once, each from its own copy of a circular buffer.
//
// Latency: 4 + BLOCK cycles from `go` to its word. Throughput: one word a cycle on each side, if
// DEPTH lets the writer run far enough ahead. It must at least hold the rows of one window.

`timescale 1ns / 1ps
`default_nettype none

module olympus_sliding_window #(
  parameter WIDTH      = 8,
  parameter ROWS       = 4,
  parameter COLUMNS    = 4,
  parameter WORDS      = 1,
  parameter GROUPS     = 1,
  parameter REPEATS    = 1,
  parameter KERNEL_Y   = 1,
  parameter KERNEL_X   = 1,
  parameter STRIDE_Y   = 1,
  parameter STRIDE_X   = 1,
  parameter DILATION_Y = 1,
  parameter DILATION_X = 1,
  parameter PAD_Y      = 0,         // before the image
  parameter PAD_X      = 0,
  parameter PLACES_Y   = ROWS,
  parameter PLACES_X   = COLUMNS,
  parameter TAPS_Y     = 1,
  parameter TAPS_X     = 1,
  parameter DEPTH      = 32,
  parameter BLOCK      = 0          // 1 for block RAM, 0 for LUTs
) (
  input  wire                           clk,
  input  wire                           rst,

  input  wire                           in_valid,
  output wire                           in_ready,
  input  wire               [WIDTH-1:0] in_data,

  // What lies outside the image
  input  wire               [WIDTH-1:0] padding,

  input  wire                           go,
  output wire                           out_valid,
  output wire [TAPS_Y*TAPS_X*WIDTH-1:0] out_data
);

  localparam ROW_WORDS = COLUMNS * WORDS;
  localparam EXTENT_Y  = (KERNEL_Y - 1) * DILATION_Y + 1;
  localparam EXTENT_X  = (KERNEL_X - 1) * DILATION_X + 1;

  localparam LEGAL = WORDS % GROUPS == 0 && KERNEL_Y % TAPS_Y == 0 && KERNEL_X % TAPS_X == 0
    && PAD_Y < EXTENT_Y && DEPTH == 1 << $clog2(DEPTH) && DEPTH >= EXTENT_Y * ROW_WORDS + 4;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam REACH_Y   = (PLACES_Y - 1) * STRIDE_Y + EXTENT_Y;
  localparam REACH_X   = (PLACES_X - 1) * STRIDE_X + EXTENT_X;
  localparam PADS_Y    = PAD_Y > 0 || REACH_Y > ROWS;
  localparam PADS_X    = PAD_X > 0 || REACH_X > COLUMNS;
  localparam Y_BITS    = $clog2(REACH_Y + PAD_Y + ROWS + 1);
  localparam X_BITS    = $clog2(REACH_X + PAD_X + COLUMNS + 1);
  localparam ADDR_BITS = $clog2(DEPTH);
  localparam LOOPS     = 7;

  // ---- The reader's loops, the innermost first ---------------------------------------------------

  localparam OF_ADDRESS = 0, OF_Y = 1, OF_X = 2;

  function integer count(input integer loop);
    case (loop)
      0:       count = WORDS / GROUPS;
      1:       count = KERNEL_X / TAPS_X;
      2:       count = KERNEL_Y / TAPS_Y;
      3:       count = REPEATS;
      4:       count = GROUPS;
      5:       count = PLACES_X;
      default: count = PLACES_Y;
    endcase
  endfunction

  // What one turn of a loop adds. The images are loop number LOOPS.
  function integer stride(input integer of, input integer loop);
    integer y, x, words;
    begin
      y      = loop == 2 ? TAPS_Y * DILATION_Y : loop == 6 ? STRIDE_Y : 0;
      x      = loop == 1 ? TAPS_X * DILATION_X : loop == 5 ? STRIDE_X : 0;
      words  = loop == 0 ? 1 : loop == 4 ? WORDS / GROUPS : loop == LOOPS ? ROWS * ROW_WORDS : 0;
      stride = of == OF_Y ? y : of == OF_X ? x : y * ROW_WORDS + x * WORDS + words;
    end
  endfunction

  // The same, less what the loops within it have added.
  function integer jump(input integer of, input integer loop);
    integer inner;
    begin
      jump = stride(of, loop);
      for (inner = 0; inner < loop; inner = inner + 1)
        jump = jump - (count(inner) - 1) * stride(of, inner);
    end
  endfunction

  wire             has_rows;
  wire             read = go && has_rows;
  wire [LOOPS-1:0] last;

  genvar loop;
  generate
    for (loop = LOOPS; loop >= 0; loop = loop - 1) begin : g_loop
      localparam integer ADDRESS_JUMP = jump(OF_ADDRESS, loop);
      localparam integer Y_JUMP       = jump(OF_Y, loop);
      localparam integer X_JUMP       = jump(OF_X, loop);
      wire [ADDR_BITS+Y_BITS+X_BITS-1:0] own =
        {ADDRESS_JUMP[ADDR_BITS-1:0], Y_JUMP[Y_BITS-1:0], X_JUMP[X_BITS-1:0]};
      // Those of the first loop from here outwards that goes on.
      wire [ADDR_BITS+Y_BITS+X_BITS-1:0] jumps;
      if (loop == LOOPS) begin : g_images
        assign jumps = own;
      end else begin : g_counted
        localparam integer COUNT = count(loop);
        localparam [LOOPS-1:0] NOT_INNER = {LOOPS{1'b1}} << loop;
        wire [(COUNT > 1 ? $clog2(COUNT) : 1)-1:0] unused_turn;
        assign jumps = last[loop] ? g_loop[loop+1].jumps : own;
        olympus_row_counter #(.ROWS (COUNT)) u_turns (
          .clk (clk), .rst (rst), .step (read && &(last | NOT_INNER)), .row (unused_turn),
          .last (last[loop])
        );
      end
    end
  endgenerate

  // These are one cycle behind the loops. The image begins at (PAD_Y, PAD_X).
  localparam integer FIRST_ADDRESS = -PAD_Y * ROW_WORDS - PAD_X * WORDS;

  reg [ADDR_BITS-1:0] address_q, address_jump_q;
  reg    [Y_BITS-1:0] y_q, y_jump_q;
  reg    [X_BITS-1:0] x_q, x_jump_q;
  reg     [BLOCK+3:0] valid_q;

  assign out_valid = valid_q[BLOCK+3];

  always @(posedge clk) begin
    {address_jump_q, y_jump_q, x_jump_q} <= read && !rst ? g_loop[0].jumps : 0;
    address_q <= address_q + address_jump_q;
    y_q       <= y_q + y_jump_q;
    x_q       <= x_q + x_jump_q;
    valid_q   <= {valid_q[BLOCK+2:0], read};
    if (rst) begin
      address_q <= FIRST_ADDRESS[ADDR_BITS-1:0];
      y_q       <= 0;
      x_q       <= 0;
      valid_q   <= 0;
    end
  end

  // ---- The buffers -------------------------------------------------------------------------------

  wire                 write;
  wire [ADDR_BITS-1:0] write_address;
  reg      [WIDTH-1:0] write_data_q;

  always @(posedge clk) write_data_q <= in_data;

  olympus_window_flow #(
    .ROWS      (ROWS),
    .ROW_WORDS (ROW_WORDS),
    .EXTENT    (EXTENT_Y),
    .STRIDE    (STRIDE_Y),
    .PAD       (PAD_Y),
    .PLACES    (PLACES_Y),
    .DEPTH     (DEPTH)
  ) u_flow (
    .clk           (clk),
    .rst           (rst),
    .in_valid      (in_valid),
    .in_ready      (in_ready),
    .write         (write),
    .write_address (write_address),
    .has_rows      (has_rows),
    .row_read      (read && &last[LOOPS-2:0]),
    .last_row      (last[LOOPS-1])
  );

  genvar tap;
  generate
    for (tap = 0; tap < TAPS_Y * TAPS_X; tap = tap + 1) begin : g_tap
      localparam integer DOWN   = tap / TAPS_X * DILATION_Y;
      localparam integer ACROSS = tap % TAPS_X * DILATION_X;
      localparam integer OFFSET = DOWN * ROW_WORDS + ACROSS * WORDS;
      localparam integer TO_Y   = DOWN - PAD_Y;
      localparam integer TO_X   = ACROSS - PAD_X;

      // Before the image, these wrap round to beyond it.
      wire [Y_BITS-1:0] y = y_q + TO_Y[Y_BITS-1:0];
      wire [X_BITS-1:0] x = x_q + TO_X[X_BITS-1:0];

      reg [ADDR_BITS-1:0] read_address_q;
      reg    [Y_BITS-1:0] tap_y_q;
      reg    [X_BITS-1:0] tap_x_q;
      reg     [WIDTH-1:0] word_q, out_q;
      reg                 is_padding_q;
      wire    [WIDTH-1:0] word;
      wire                is_padding;

      assign out_data[tap*WIDTH +: WIDTH] = out_q;

      always @(posedge clk) begin
        read_address_q <= address_q + OFFSET[ADDR_BITS-1:0];
        tap_y_q        <= y;
        tap_x_q        <= x;
        is_padding_q   <= PADS_Y && tap_y_q >= ROWS[Y_BITS-1:0]
          || PADS_X && tap_x_q >= COLUMNS[X_BITS-1:0];
        out_q          <= is_padding ? padding : word;
      end

      if (BLOCK != 0) begin : g_block_ram
        (* ram_style = "block", no_rw_check *) reg [WIDTH-1:0] ram [0:DEPTH-1];
        reg [WIDTH-1:0] later_word_q;
        reg             later_is_padding_q;
        assign {is_padding, word} = {later_is_padding_q, later_word_q};
        always @(posedge clk) if (write) ram[write_address] <= write_data_q;
        always @(posedge clk) word_q <= ram[read_address_q];
        always @(posedge clk) {later_is_padding_q, later_word_q} <= {is_padding_q, word_q};
      end else begin : g_lut_ram
        (* ram_style = "distributed", no_rw_check *) reg [WIDTH-1:0] ram [0:DEPTH-1];
        assign {is_padding, word} = {is_padding_q, word_q};
        always @(posedge clk) if (write) ram[write_address] <= write_data_q;
        always @(posedge clk) word_q <= ram[read_address_q];
      end
    end
  endgenerate

endmodule

`default_nettype wire
