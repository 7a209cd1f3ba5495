// One register in place of the Helmholtz core's arithmetic, which is too large for an ECP5.

module helmholtz_datapath (
  input  wire        clk,
  input  wire        rst,
  input  wire        pointwise,
  input  wire        matrix_write,
  input  wire [3:0]  matrix_row,
  input  wire [3:0]  matrix_column,
  input  wire [63:0] matrix_data,
  input  wire        in_valid,
  input  wire [63:0] in_data,
  input  wire [63:0] in_factor,
  output reg         out_valid,
  output reg  [63:0] out_data
);

  always @(posedge clk) begin
    out_valid <= in_valid;
    out_data  <= in_data ^ in_factor ^ matrix_data;
  end

endmodule
