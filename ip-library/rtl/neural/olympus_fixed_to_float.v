// Rounds a magnitude to the nearest float32, with ties to even. What is too small for a normal
// number becomes zero, and nothing may be too large.
//
// Latency: STAGES + 2 cycles. The magnitude is zero, or has fewer than 2^STAGES leading zeros.

`timescale 1ns / 1ps
`default_nettype none

module olympus_fixed_to_float #(
  parameter BITS   = 16,
  parameter STAGES = $clog2(BITS)
) (
  input  wire            clk,
  input  wire [BITS-1:0] magnitude,
  input  wire            negative,
  input  wire      [9:0] exponent,   // signed and biased: that of the magnitude's highest bit
  output wire     [31:0] number
);

  localparam LEGAL = BITS >= 2 && STAGES >= 1 && STAGES <= 7;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire   [BITS-1:0] aligned;
  wire [STAGES-1:0] places;
  wire        [9:0] later_exponent;
  wire              later_negative;

  olympus_align_left #(.BITS (BITS), .STAGES (STAGES)) u_align (
    .clk (clk), .number (magnitude), .aligned (aligned), .places (places)
  );

  olympus_delay #(.WIDTH (11), .CYCLES (STAGES)) u_delay (
    .clk (clk), .in ({negative, exponent}), .out ({later_negative, later_exponent})
  );

  wire [BITS+25:0] bits = {aligned, 26'd0};

  reg [22:0] fraction_q;
  reg  [9:0] exponent_q;
  reg        negative_q, is_up_q, is_zero_q;
  reg [31:0] number_q;

  assign number = number_q;

  always @(posedge clk) begin
    fraction_q <= bits[BITS+24 -: 23];
    is_up_q    <= bits[BITS+1] && (bits[BITS+2] || bits[BITS:0] != 0);
    is_zero_q  <= !bits[BITS+25];
    exponent_q <= later_exponent - {{10-STAGES{1'b0}}, places};
    negative_q <= later_negative;
    // A carry out of the fraction raises the exponent, as it should.
    number_q   <= {negative_q, {exponent_q[7:0], fraction_q} + {30'd0, is_up_q}};
    if (is_zero_q || exponent_q[9] || exponent_q == 0) number_q <= 0;
  end

endmodule

`default_nettype wire
