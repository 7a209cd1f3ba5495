// Places an address of a core's bus against one array. It is combinational.
//
// The array lies in a far larger window, so that an index beyond it reaches no other array, and
// still tells which one was meant. With 64 bits, the upper half of the address has a window too.
// A core that keeps only the lower half finds the array all the same.

`timescale 1ns / 1ps
`default_nettype none

module olympus_bounds #(
  parameter        ADDR_BITS   = 64,
  parameter [63:0] BASE        = 64'h0001_8000_4400_0000,
  parameter        BYTES       = 4000,
  parameter        WINDOW_BITS = 28  // of the lower half
) (
  input  wire [ADDR_BITS-1:0] address,
  output wire                 is_near,
  output wire                 is_within
);

  localparam LEGAL = (ADDR_BITS == 32 || ADDR_BITS == 64) && BYTES >= 1 && BYTES <= 1 << 29
    && WINDOW_BITS >= $clog2(BYTES) && WINDOW_BITS <= 31 && BASE % (64'd1 << $clog2(BYTES)) == 0;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BITS = $clog2(BYTES + 1);
  localparam SPAN = $clog2(BYTES);

  wire [31:0] lower = address[31:0];
  wire [31:0] upper = ADDR_BITS > 32 ? address[ADDR_BITS-1 -: 32] : 32'd0;
  wire        is_below_end;

  wire in_lower_window = lower >> WINDOW_BITS == BASE[31:0] >> WINDOW_BITS;
  wire in_upper_window = BASE[63:48] != 0 && upper[31:16] == BASE[63:48];

  assign is_near   = upper == 0 ? in_lower_window : in_upper_window;
  assign is_within = (upper == 0 || upper == BASE[63:32]) && lower >> SPAN == BASE[31:0] >> SPAN &&
                     (BITS > SPAN || is_below_end);

  olympus_below #(.BITS(BITS), .LIMIT(BYTES[BITS-1:0])) u_end (
    .number   (lower[BITS-1:0]),
    .is_below (is_below_end)
  );

endmodule

`default_nettype wire
