// A float32 as a loose number, the form in which the float blocks hand values on.
//
// A loose number is mantissa * 2^(exponent - OFFSET). The mantissa is in two's complement and need
// not be normalised; the exponent has 10 bits; OFFSET is a constant that each block states. Zero has
// the exponent 0. The exponent 1023 means "not finite", and so survives every alignment.
//
// Here OFFSET is 125 + WIDTH. Subnormal numbers count as zero. No latency.

`timescale 1ns / 1ps
`default_nettype none

module olympus_float_unpack #(
  parameter WIDTH = 25  // of the mantissa
) (
  input  wire      [31:0] value,
  output wire       [9:0] exponent,
  output wire [WIDTH-1:0] mantissa
);

  localparam LEGAL = WIDTH >= 25;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire  [7:0] biased    = value[30:23];
  wire [24:0] magnitude = biased == 8'd0 ? 25'd0 : {2'b01, value[22:0]};
  wire [24:0] exact     = (magnitude ^ {25{value[31]}}) + {24'd0, value[31]};

  assign exponent = {{2{&biased}}, biased};
  assign mantissa = {exact, {(WIDTH - 25){1'b0}}};

endmodule

`default_nettype wire
