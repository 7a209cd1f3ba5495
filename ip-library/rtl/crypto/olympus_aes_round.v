// One round of AES encryption. Byte 0 of a block is its lowest. No latency.

`timescale 1ns / 1ps
`default_nettype none

module olympus_aes_round #(
  parameter LAST = 0  // 1: the last round, which does not mix columns
) (
  input  wire [127:0] in,
  input  wire [127:0] key,
  output wire [127:0] out
);

  localparam LEGAL = LAST == 0 || LAST == 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  function [7:0] doubled(input [7:0] value);
    doubled = {value[6:0], 1'b0} ^ (value[7] ? 8'h1b : 8'h00);
  endfunction

  genvar column, row;
  generate
    for (column = 0; column < 4; column = column + 1) begin : g_column
      wire [31:0] shifted;
      for (row = 0; row < 4; row = row + 1) begin : g_row
        localparam PLACE = 8 * (4 * column + row);
        olympus_aes_sbox u_sbox (
          .in(in[8*(4*((column+row)%4)+row) +: 8]), .out(shifted[8*row +: 8])
        );
        wire [7:0] own   = shifted[8*row +: 8];
        wire [7:0] next  = shifted[8*((row+1)%4) +: 8];
        wire [7:0] rest  = shifted[8*((row+2)%4) +: 8] ^ shifted[8*((row+3)%4) +: 8];
        wire [7:0] mixed = doubled(own ^ next) ^ next ^ rest;
        assign out[PLACE +: 8] = (LAST != 0 ? own : mixed) ^ key[PLACE +: 8];
      end
    end
  endgenerate

endmodule

`default_nettype wire
