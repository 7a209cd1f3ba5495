// One term of olympus_real_dot: a * b, or a alone, shifted to the exponent of the largest term.
//
// `exponent` is the sum of the two biased ones, or 0 for a zero. Subnormal numbers count as zero.
// It and `infinities` take 1 cycle. `largest` must come SEARCH cycles later, and `aligned` follows
// that by 4. One term a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_real_term #(
  parameter EXPONENT = 8,
  parameter FRACTION = 23,
  parameter MULTIPLY = 1,
  parameter SEARCH   = 2
) (
  input  wire                       clk,
  input  wire [EXPONENT+FRACTION:0] a,
  input  wire [EXPONENT+FRACTION:0] b,

  output reg           [EXPONENT:0] exponent,
  output reg                  [1:0] infinities,  // negative and positive; both for NaN

  input  wire          [EXPONENT:0] largest,
  output reg         [FRACTION+8:0] aligned      // two's complement; 1.0 is bit FRACTION + 6
);

  localparam LEGAL = EXPONENT >= 6 && (MULTIPLY == 0 || MULTIPLY == 1) && SEARCH >= 2;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam SIGN  = EXPONENT + FRACTION;
  localparam WIDTH = FRACTION + 8;
  localparam SHIFT = $clog2(WIDTH);

  wire [SIGN:0] factor = MULTIPLY != 0 ? b : {2'b00, {(EXPONENT - 1){1'b1}}, {FRACTION{1'b0}}};

  wire [EXPONENT-1:0] a_biased = a[FRACTION +: EXPONENT];
  wire [EXPONENT-1:0] b_biased = factor[FRACTION +: EXPONENT];

  wire negative = a[SIGN] ^ factor[SIGN];
  wire zero     = ~|a_biased || ~|b_biased;
  wire special  = &a_biased || &b_biased;
  wire nan      = zero || &a_biased && |a[FRACTION-1:0] || &b_biased && |factor[FRACTION-1:0];

  always @(posedge clk) begin
    exponent   <= zero ? {(EXPONENT + 1){1'b0}} : {1'b0, a_biased} + {1'b0, b_biased};
    infinities <= special ? {negative || nan, !negative || nan} : 2'b00;
  end

  wire [WIDTH-1:0] magnitude;
  generate
    if (MULTIPLY != 0) begin : g_product
      wire [WIDTH-1:0] product;
      olympus_real_significand #(.FRACTION(FRACTION)) u_product (
        .clk(clk), .a(a[FRACTION-1:0]), .b(b[FRACTION-1:0]), .product(product)
      );
      if (SEARCH == 2) begin : g_in_time
        assign magnitude = product;
      end else begin : g_early
        olympus_delay #(.WIDTH(WIDTH), .CYCLES(SEARCH - 2)) u_wait (
          .clk(clk), .in(product), .out(magnitude)
        );
      end
    end else begin : g_alone
      wire [FRACTION-1:0] late;
      olympus_delay #(.WIDTH(FRACTION), .CYCLES(SEARCH + 2)) u_wait (
        .clk(clk), .in(a[FRACTION-1:0]), .out(late)
      );
      assign magnitude = {2'b01, late, 6'd0};
    end
  endgenerate

  wire [EXPONENT:0] own;
  wire              subtracts;
  olympus_delay #(.WIDTH(EXPONENT + 1), .CYCLES(SEARCH)) u_own (.clk(clk), .in(exponent), .out(own));
  olympus_delay #(.CYCLES(SEARCH + 4)) u_sign (.clk(clk), .in(negative), .out(subtracts));

  wire [EXPONENT:0] distance = largest - own;

  reg [SHIFT-1:0] shift_q;
  reg       [3:0] fine_q;
  reg             gone_q, gone_late_q;
  reg [WIDTH-1:0] coarse_q, shifted_q;

  // Shifts go by 16, 4 and 1 places, because a LUT holds one choice among four.
  wire [WIDTH-1:0] by_fours = coarse_q >> {fine_q[3:2], 2'd0};

  always @(posedge clk) begin
    shift_q <= distance[SHIFT-1:0];
    gone_q  <= ~|own || |distance[EXPONENT:SHIFT];

    coarse_q    <= magnitude >> {shift_q[SHIFT-1:4], 4'd0};
    fine_q      <= shift_q[3:0];
    gone_late_q <= gone_q;

    shifted_q <= gone_late_q ? {WIDTH{1'b0}} : by_fours >> fine_q[1:0];

    aligned <= ({1'b0, shifted_q} ^ {(WIDTH + 1){subtracts}}) + {{WIDTH{1'b0}}, subtracts};
  end

endmodule

`default_nettype wire
