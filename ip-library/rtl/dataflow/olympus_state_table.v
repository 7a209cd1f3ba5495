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

  wire             stores  = wiping || (advance && write);
  wire  [BITS-1:0] address = wiping ? wipe_address : write_address;
  wire [WIDTH-1:0] data    = wiping ? INITIAL : write_data;
  wire             hits    = write && write_address == read_address;

  integer row;

  generate
    if (BLOCK != 0) begin : g_block_ram
      (* ram_style = "block", no_rw_check *) reg [WIDTH-1:0] ram [0:DEPTH-1];

      // For the reads of one and of two cycles ago: the RAM's word, and the last write since, if any
      reg  [BITS-1:0] address1_q, address2_q;
      reg [WIDTH-1:0] word1_q, word2_q, newer1_q, newer2_q;
      reg             is_stale1_q, is_stale2_q;

      wire hits1 = write && write_address == address1_q;
      wire hits2 = write && write_address == address2_q;

      initial for (row = 0; row < DEPTH; row = row + 1) ram[row] = INITIAL;

      always @(posedge clk) if (stores) ram[address] <= data;
      always @(posedge clk) if (advance) word1_q <= ram[read_address];

      always @(posedge clk) if (advance) begin
        {address1_q, is_stale1_q, newer1_q} <= {read_address, hits, data};
        {address2_q, is_stale2_q, word2_q}  <= {address1_q, hits1 || is_stale1_q, word1_q};

        newer2_q  <= hits1 ? write_data : newer1_q;
        read_data <= hits2 ? write_data : is_stale2_q ? newer2_q : word2_q;
      end
    end else begin : g_lut_ram
      (* ram_style = "distributed" *) reg [WIDTH-1:0] ram [0:DEPTH-1];

      initial for (row = 0; row < DEPTH; row = row + 1) ram[row] = INITIAL;

      always @(posedge clk) if (stores) ram[address] <= data;
      always @(posedge clk) if (advance) read_data <= hits ? write_data : ram[read_address];
    end
  endgenerate

endmodule

`default_nettype wire
