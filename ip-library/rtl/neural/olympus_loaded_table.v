// A table that the host fills after each reset, in words of 32 bits: row by row, the lowest bits first.
//
// Tables take their words one after another, each while `is_due` says that those before it are full.
// Latency: none with one row, else one cycle in LUTs and two in block RAM.

`timescale 1ns / 1ps
`default_nettype none

module olympus_loaded_table #(
  parameter WIDTH        = 40,
  parameter DEPTH        = 16,
  parameter BLOCK        = 0,   // 1 for block RAM, 0 for LUTs
  parameter ADDRESS_BITS = DEPTH > 1 ? $clog2(DEPTH) : 1
) (
  input  wire                    clk,
  input  wire                    rst,

  input  wire                    load_valid,
  input  wire             [31:0] load_data,
  input  wire                    is_due,
  output reg                     is_full,

  input  wire [ADDRESS_BITS-1:0] address,
  output wire        [WIDTH-1:0] data
);

  localparam LEGAL = WIDTH >= 1 && DEPTH >= 1 && (BLOCK == 0 || BLOCK == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam COLUMNS = (WIDTH + 31) / 32;

  wire [ADDRESS_BITS-1:0] row;
  wire      [COLUMNS-1:0] column;
  wire                    is_last_row;

  wire takes    = load_valid && is_due && !is_full;
  wire ends_row = takes && column[COLUMNS-1];
  wire unused   = &{1'b0, load_data, address, row};

  always @(posedge clk) is_full <= !rst && (is_full || (ends_row && is_last_row));

  olympus_rotor #(.COUNT(COLUMNS)) u_column (.clk(clk), .rst(rst), .step(takes), .at(column));

  olympus_row_counter #(.ROWS(DEPTH), .ROW_BITS(ADDRESS_BITS)) u_row (
    .clk(clk), .rst(rst), .step(ends_row), .row(row), .last(is_last_row)
  );

  genvar place;
  generate
    for (place = 0; place < COLUMNS; place = place + 1) begin : g_column
      localparam BITS = place < COLUMNS - 1 ? 32 : WIDTH - 32 * place;

      wire           writes = takes && column[place];
      reg [BITS-1:0] data_q;

      assign data[32*place +: BITS] = data_q;

      if (DEPTH == 1) begin : g_register
        always @(posedge clk) if (writes) data_q <= load_data[BITS-1:0];
      end else if (BLOCK != 0) begin : g_block_ram
        (* ram_style = "block", no_rw_check *) reg [BITS-1:0] ram [0:DEPTH-1];
        reg [BITS-1:0] word_q;
        always @(posedge clk) if (writes) ram[row] <= load_data[BITS-1:0];
        always @(posedge clk) word_q <= ram[address];
        always @(posedge clk) data_q <= word_q;
      end else begin : g_luts
        (* ram_style = "distributed" *) reg [BITS-1:0] ram [0:DEPTH-1];
        always @(posedge clk) if (writes) ram[row] <= load_data[BITS-1:0];
        always @(posedge clk) data_q <= ram[address];
      end
    end
  endgenerate

endmodule

`default_nettype wire
