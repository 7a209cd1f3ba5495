// An array of state in a pipeline, whose reads see every earlier write.
//
// `read_data` is the word at the address of 1 cycle ago, or of 3 with BLOCK, as all writes before
// this cycle have left it. Only cycles with `advance` count. Every word is INITIAL at power-up, and
// again once it is wiped.

`timescale 1ns / 1ps
`default_nettype none

module olympus_state_table #(
  parameter             WIDTH   = 16,
  parameter             DEPTH   = 64,
  parameter             BLOCK   = 0,   // 1 for block RAM, 0 for LUTs
  parameter [WIDTH-1:0] INITIAL = 0
) (
  input  wire                     clk,
  input  wire                     advance,

  input  wire [$clog2(DEPTH)-1:0] read_address,
  output reg          [WIDTH-1:0] read_data,

  input  wire                     write,
  input  wire [$clog2(DEPTH)-1:0] write_address,
  input  wire         [WIDTH-1:0] write_data,

  // Only while nothing is written
  input  wire                     wiping,
  input  wire [$clog2(DEPTH)-1:0] wipe_address
);

  localparam LEGAL = WIDTH >= 1 && DEPTH >= 2 && (BLOCK == 0 || BLOCK == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BITS = $clog2(DEPTH);
  // A wide word has a further bit that is low once it is wiped. That saves a multiplexer before the
  // RAM, and the reset of `read_data` gives INITIAL for free. In block RAM it is a parity bit.
  localparam MARKED = BLOCK != 0 ? WIDTH % 8 == 0 && WIDTH % 9 != 0 : WIDTH >= 3;
  localparam WORD   = MARKED ? WIDTH + 1 : WIDTH;

  localparam [WIDTH:0] WIPED = {1'b0, INITIAL};

  wire             stores  = wiping || (advance && write);
  wire  [BITS-1:0] address = wiping ? wipe_address : write_address;
  wire   [WIDTH:0] marked  = {!wiping, wiping && !MARKED ? INITIAL : write_data};
  wire             hits    = write && write_address == read_address;
  wire             unused  = marked[WIDTH];

  function is_wiped(input [WORD-1:0] word);
    is_wiped = MARKED && !word[WORD-1];
  endfunction

  integer row;

  generate
    if (BLOCK != 0) begin : g_block_ram
      (* ram_style = "block", no_rw_check *) reg [WORD-1:0] ram [0:DEPTH-1];

      // The reads and the writes of one and of two cycles ago, and which writes have met those reads
      reg  [BITS-1:0] address1_q, address2_q;
      reg  [WORD-1:0] word1_q, word2_q;
      reg [WIDTH-1:0] written1_q, written2_q;
      reg             met_at_once_q, met1_q, met2_q;

      wire hits1 = write && write_address == address1_q;
      wire hits2 = write && write_address == address2_q;

      // The last write that met the read, if any did
      wire [1:0] source = hits2 ? 2'd3 : met1_q ? 2'd2 : {1'b0, met2_q};

      initial for (row = 0; row < DEPTH; row = row + 1) ram[row] = WIPED[WORD-1:0];

      always @(posedge clk) if (stores) ram[address] <= marked[WORD-1:0];
      always @(posedge clk) if (advance) word1_q <= ram[read_address];

      always @(posedge clk) if (advance) begin
        {address1_q, written1_q, met_at_once_q} <= {read_address, write_data, hits};
        {address2_q, written2_q, word2_q}       <= {address1_q, written1_q, word1_q};
        {met1_q, met2_q}                        <= {hits1, met_at_once_q};

        if (source == 2'd0 && is_wiped(word2_q)) read_data <= INITIAL;
        else if (source[1]) read_data <= source[0] ? write_data : written1_q;
        else read_data <= source[0] ? written2_q : word2_q[WIDTH-1:0];
      end
    end else begin : g_lut_ram
      (* ram_style = "distributed" *) reg [WORD-1:0] ram [0:DEPTH-1];

      wire [WORD-1:0] word = ram[read_address];

      initial for (row = 0; row < DEPTH; row = row + 1) ram[row] = WIPED[WORD-1:0];

      always @(posedge clk) if (stores) ram[address] <= marked[WORD-1:0];
      always @(posedge clk) if (advance)
        read_data <= !hits && is_wiped(word) ? INITIAL : hits ? write_data : word[WIDTH-1:0];
    end
  endgenerate

endmodule

`default_nettype wire
