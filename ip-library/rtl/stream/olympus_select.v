// A one-hot multiplexer. It is combinational, and gives the first choice when nothing is selected.
//
// The selection is encoded first, since a LUT takes four choices by number but only three one-hot.

`timescale 1ns / 1ps
`default_nettype none

module olympus_select #(
  parameter COUNT = 2,
  parameter WIDTH = 8
) (
  input  wire       [COUNT-1:0] select,
  input  wire [COUNT*WIDTH-1:0] choices,
  output wire       [WIDTH-1:0] chosen
);

  localparam LEGAL = COUNT >= 1 && WIDTH >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam INDEX_BITS = COUNT > 1 ? $clog2(COUNT) : 1;

  reg  [INDEX_BITS-1:0] index;
  reg [COUNT*WIDTH-1:0] left;
  integer               i, j, level;

  always @* begin
    index = 0;
    for (i = 0; i < COUNT; i = i + 1) index = index | (select[i] ? i[INDEX_BITS-1:0] : 0);
  end

  // A tree, in which each bit of the index halves the choices. A chain maps to more levels.
  always @* begin
    left = choices;
    for (level = 0; level < INDEX_BITS; level = level + 1) begin
      for (j = 0; j + (1 << level) < COUNT; j = j + (2 << level)) begin
        if (index[level]) left[j*WIDTH +: WIDTH] = left[(j + (1 << level))*WIDTH +: WIDTH];
      end
    end
  end

  assign chosen = left[WIDTH-1:0];

endmodule

`default_nettype wire
