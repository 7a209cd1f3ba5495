// Multiplies each byte of a vector by one factor, in GF(2^8). No latency.

`timescale 1ns / 1ps
`default_nettype none

module olympus_gf_scale #(
  parameter BYTES      = 1,
  parameter POLYNOMIAL = 285  // irreducible
) (
  input  wire         [7:0] factor,
  input  wire [8*BYTES-1:0] in,
  output wire [8*BYTES-1:0] out
);

  localparam LEGAL = BYTES >= 1 && POLYNOMIAL >= 256 && POLYNOMIAL <= 511;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [31:0] REDUCER = POLYNOMIAL;

  // Bit b of every byte contributes factor * x^b.
  genvar place;
  generate
    for (place = 0; place < 8; place = place + 1) begin : g_bit
      wire         [7:0] multiple;
      wire [8*BYTES-1:0] sum;
      wire [8*BYTES-1:0] one   = in >> place & {BYTES{8'h01}};
      wire [8*BYTES-1:0] two   = one | one << 1;
      wire [8*BYTES-1:0] four  = two | two << 2;
      wire [8*BYTES-1:0] share = (four | four << 4) & {BYTES{multiple}};
      if (place == 0) begin : g_first
        assign {multiple, sum} = {factor, share};
      end else begin : g_later
        wire [7:0] half = g_bit[place-1].multiple;
        assign multiple = {half[6:0], 1'b0} ^ (half[7] ? REDUCER[7:0] : 8'd0);
        assign sum      = g_bit[place-1].sum ^ share;
      end
    end
  endgenerate

  assign out = g_bit[7].sum;

endmodule

`default_nettype wire
