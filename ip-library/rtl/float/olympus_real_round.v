// The floating-point number nearest to mantissa * 2^(exponent - 2 * bias - POINT).
//
// Only seven bits below the last place decide, and a tie goes to the even number. Too large a
// number gives infinity, and a subnormal one gives +0.
// Latency: 6 cycles, or 7 for a WIDTH above 64. One number a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_real_round #(
  parameter EXPONENT = 8,
  parameter FRACTION = 23,
  parameter WIDTH    = 32,
  parameter POINT    = 29
) (
  input  wire                       clk,
  input  wire          [EXPONENT:0] exponent,
  input  wire                 [1:0] infinities,  // negative and positive; both for NaN
  input  wire           [WIDTH-1:0] mantissa,    // two's complement
  output reg  [EXPONENT+FRACTION:0] result
);

  localparam LEGAL = EXPONENT >= 8 && EXPONENT <= 15 && WIDTH >= FRACTION + 8 && WIDTH <= 256
    && POINT >= 0 && POINT < WIDTH;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam STEPS = WIDTH > 64 ? 4 : 3;
  localparam [31:0] OFFSET = WIDTH - 1 - POINT - ((1 << EXPONENT - 1) - 1);

  wire sign = mantissa[WIDTH-1];

  reg [WIDTH-1:0] absolute_q;
  always @(posedge clk) absolute_q <= (mantissa ^ {WIDTH{sign}}) + {{(WIDTH - 1){1'b0}}, sign};

  // Each step shifts by 0 to 3 digits, of 64, 16, 4 and then 1 bits.
  genvar step;
  generate
    for (step = 0; step < STEPS; step = step + 1) begin : g_step
      localparam SCALE = 2 * (STEPS - 1 - step);
      localparam DIGIT = 1 << SCALE;
      wire [WIDTH-1:0] value;
      wire       [7:0] zeros;
      if (step == 0) begin : g_first
        assign {zeros, value} = {8'd0, absolute_q};
      end else begin : g_later
        assign {zeros, value} = {g_step[step-1].zeros_q, g_step[step-1].value_q};
      end
      wire [WIDTH+191:0] padded = {value, 192'd0};
      wire [1:0] digits = |padded[WIDTH+191 -: DIGIT] ? 2'd0
                        : |padded[WIDTH+191-DIGIT -: DIGIT] || 2 * DIGIT >= WIDTH ? 2'd1
                        : |padded[WIDTH+191-2*DIGIT -: DIGIT] ? 2'd2 : 2'd3;
      wire unused = &{1'b0, padded};

      reg [WIDTH-1:0] value_q;
      reg       [7:0] zeros_q;
      always @(posedge clk) begin
        value_q <= digits[1] ? (digits[0] ? value << 3 * DIGIT : value << 2 * DIGIT)
                             : (digits[0] ? value << DIGIT : value);
        zeros_q <= zeros | {6'd0, digits} << SCALE;
      end
    end
  endgenerate

  wire  [WIDTH-1:0] normal = g_step[STEPS-1].value_q;
  wire [EXPONENT:0] exponent_late;
  wire        [1:0] infinities_late;
  wire              negative;

  olympus_delay #(.WIDTH(EXPONENT + 1), .CYCLES(STEPS)) u_exponent (
    .clk(clk), .in(exponent), .out(exponent_late)
  );
  olympus_delay #(.WIDTH(3), .CYCLES(STEPS + 2)) u_signs (
    .clk(clk), .in({sign, infinities}), .out({negative, infinities_late})
  );

  reg [EXPONENT+2:0] unshifted_q, biased_q;
  reg [FRACTION-1:0] fraction_q;
  reg                up_q, zero_q;

  wire [FRACTION-1:0] fraction  = normal[WIDTH-2 -: FRACTION];
  wire          [6:0] below     = normal[WIDTH-2-FRACTION -: 7];
  wire                vanishes  = zero_q || biased_q[EXPONENT+2] || ~|biased_q;
  wire                overflows = |biased_q[EXPONENT+1:EXPONENT] || &biased_q[EXPONENT-1:0];

  wire [EXPONENT+FRACTION-1:0] rounded =
    {biased_q[EXPONENT-1:0], fraction_q} + {{(EXPONENT + FRACTION - 1){1'b0}}, up_q};

  always @(posedge clk) begin
    unshifted_q <= {2'b00, exponent_late} + OFFSET[EXPONENT+2:0];

    biased_q   <= unshifted_q - {{(EXPONENT - 5){1'b0}}, g_step[STEPS-1].zeros_q};
    fraction_q <= fraction;
    up_q       <= below[6] && (fraction[0] || |below[5:0]);
    zero_q     <= !normal[WIDTH-1];

    result <= {negative, rounded};
    if (|infinities_late || vanishes || overflows) result[FRACTION-2:0] <= {(FRACTION - 1){1'b0}};
    if (|infinities_late)
      result[FRACTION-1 +: EXPONENT+2] <= {!infinities_late[0], {EXPONENT{1'b1}}, &infinities_late};
    else if (vanishes)
      result[FRACTION-1 +: EXPONENT+2] <= {(EXPONENT + 2){1'b0}};
    else if (overflows)
      result[FRACTION-1 +: EXPONENT+1] <= {{EXPONENT{1'b1}}, 1'b0};
  end

  wire unused = &{1'b0, normal};

endmodule

`default_nettype wire
