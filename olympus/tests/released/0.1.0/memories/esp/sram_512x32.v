module sram_512x32 (
  input CLK,
  input CE0, WE0, input [8:0] A0, input [31:0] D0, WEM0, output reg [31:0] Q0,
  input CE1, WE1, input [8:0] A1, input [31:0] D1, WEM1, output reg [31:0] Q1
);
  reg [31:0] words[0:511];

  always @(posedge CLK) begin
    if (CE0) Q0 <= words[A0];
    if (CE1) Q1 <= words[A1];
    if (CE0 && WE0) words[A0] <= D0 & WEM0 | words[A0] & ~WEM0;
    if (CE1 && WE1) words[A1] <= D1 & WEM1 | words[A1] & ~WEM1;
  end
endmodule
