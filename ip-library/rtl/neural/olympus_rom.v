// A ROM that is loaded from a file of hexadecimal words.
//
// Latency: one cycle in LUTs, and two in block RAM, whose output register it uses.

`timescale 1ns / 1ps
`default_nettype none

module olympus_rom #(
  parameter WIDTH = 8,
  parameter DEPTH = 16,
  parameter BLOCK = 0,   // 1 for block RAM, 0 for LUTs
  parameter FILE  = ""
) (
  input  wire                     clk,
  input  wire [$clog2(DEPTH)-1:0] address,
  output wire         [WIDTH-1:0] data
);

  localparam LEGAL = WIDTH >= 1 && DEPTH >= 2 && (BLOCK == 0 || BLOCK == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg [WIDTH-1:0] data_q;

  assign data = data_q;

  generate
    if (BLOCK != 0) begin : g_block_ram
      (* rom_style = "block" *) reg [WIDTH-1:0] rom [0:DEPTH-1];
      reg [WIDTH-1:0] word_q;
      initial if (FILE != "") $readmemh(FILE, rom);
      always @(posedge clk) word_q <= rom[address];
      always @(posedge clk) data_q <= word_q;
    end else begin : g_luts
      (* rom_style = "logic" *) reg [WIDTH-1:0] rom [0:DEPTH-1];
      initial if (FILE != "") $readmemh(FILE, rom);
      always @(posedge clk) data_q <= rom[address];
    end
  endgenerate

endmodule

`default_nettype wire
