// Registers that can be written and never read. They listen to the writes that olympus_registers
// answers, and have no path to its read data.
//
// Only whole words are taken. Reset erases them all.

`timescale 1ns / 1ps
`default_nettype none

module olympus_key_registers #(
  parameter [11:0] BASE  = 12'h100,
  parameter        WORDS = 8
) (
  input  wire                clk,
  input  wire                rst,

  // The handshakes of the control port; the address comes in an earlier cycle than its data
  input  wire                address_taken,
  input  wire         [11:0] address,
  input  wire                data_taken,
  input  wire         [31:0] data,
  input  wire          [3:0] strobes,

  output wire [32*WORDS-1:0] words,
  // Every word has been written since the reset
  output reg                 complete
);

  localparam LEGAL = BASE % 4 == 0 && WORDS >= 1 && WORDS <= 1024;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg        [9:0] word_q;
  wire [WORDS-1:0] written;

  always @(posedge clk) begin
    if (address_taken) word_q <= address[11:2] - BASE[11:2];
    complete <= &written && !rst;
  end

  genvar word;
  generate
    for (word = 0; word < WORDS; word = word + 1) begin : g_word
      reg [32:0] held_q;

      always @(posedge clk) begin
        if (data_taken && &strobes && word_q == word) held_q <= {1'b1, data};
        if (rst) held_q <= 33'd0;
      end

      assign {written[word], words[32*word +: 32]} = held_q;
    end
  endgenerate

  wire unused_bits = &{1'b0, address[1:0]};

endmodule

`default_nettype wire
