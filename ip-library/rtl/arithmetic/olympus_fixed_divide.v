// A quotient in signed fixed point, rounded to the nearest value. It saturates, also for b = 0.
//
// Latency: WIDTH + 3 cycles. One quotient a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_fixed_divide #(
  parameter WIDTH    = 16,
  parameter FRACTION = 8
) (
  input  wire             clk,
  input  wire [WIDTH-1:0] a,
  input  wire [WIDTH-1:0] b,
  output reg  [WIDTH-1:0] result
);

  localparam LEGAL = WIDTH >= 2 && FRACTION >= 0 && FRACTION < WIDTH;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg [WIDTH-1:0] a_q, b_q;
  reg             opposite_q;

  always @(posedge clk) begin
    a_q        <= (a ^ {WIDTH{a[WIDTH-1]}}) + {{(WIDTH - 1){1'b0}}, a[WIDTH-1]};
    b_q        <= (b ^ {WIDTH{b[WIDTH-1]}}) + {{(WIDTH - 1){1'b0}}, b[WIDTH-1]};
    opposite_q <= a[WIDTH-1] ^ b[WIDTH-1];
  end

  // The quotient counts halves of the last place.
  wire [2*WIDTH-1:0] dividend = {{WIDTH{1'b0}}, a_q} << FRACTION + 1;
  wire   [WIDTH-1:0] halves, remainder;
  wire               negative, too_large;

  olympus_long_divide #(.WIDTH(WIDTH), .STEPS(WIDTH)) u_divide (
    .clk(clk), .dividend(dividend), .divisor(b_q), .quotient(halves), .remainder(remainder)
  );
  olympus_delay #(.WIDTH(2), .CYCLES(WIDTH)) u_wait (
    .clk(clk), .in({opposite_q, dividend[WIDTH +: WIDTH] >= b_q}), .out({negative, too_large})
  );

  reg [WIDTH-1:0] rounded_q;
  reg             negative_q, saturates_q;

  // Minus the rounded magnitude is the inverse of the halves, halved, plus their last bit.
  always @(posedge clk) begin
    rounded_q   <= ({1'b0, halves[WIDTH-1:1]} ^ {WIDTH{negative}})
                 + {{(WIDTH - 1){1'b0}}, halves[0] ^ negative};
    negative_q  <= negative;
    saturates_q <= too_large || &halves;
    result      <= saturates_q ? {negative_q, {(WIDTH - 1){!negative_q}}} : rounded_q;
  end

  wire unused = &{1'b0, remainder};

endmodule

`default_nettype wire
