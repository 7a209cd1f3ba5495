// A sum of products in signed fixed point. It is exact until the end, where it is rounded to the
// nearest value (a tie goes up), and saturates.
//
// With GROWTH, the sum runs on from the cycle that has `first`, for at most 2^GROWTH cycles.
// Latency: that of olympus_fixed_product + clog2(TERMS) + 2 cycles, and one more for each of
// NEGATED and GROWTH. One set of terms a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_fixed_dot #(
  parameter WIDTH    = 32,
  parameter FRACTION = 24,
  parameter TERMS    = 3,
  parameter PRODUCTS = 2,  // so many terms are a * b, and the rest are a alone
  parameter NEGATED  = 0,  // a bit for each of the first 31 terms
  parameter GROWTH   = 0
) (
  input  wire                   clk,
  input  wire                   first,
  input  wire [WIDTH*TERMS-1:0] a,
  input  wire [WIDTH*TERMS-1:0] b,
  output reg        [WIDTH-1:0] result
);

  localparam LEGAL = WIDTH >= 2 && WIDTH <= 53 && FRACTION >= 0 && FRACTION < WIDTH && TERMS >= 1
    && PRODUCTS >= 0 && PRODUCTS <= TERMS && NEGATED >= 0 && GROWTH >= 0;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam PRODUCT_CYCLES = $clog2((WIDTH + 24) / 26 * ((WIDTH + 15) / 17)) + 2;
  localparam SUM_CYCLES     = PRODUCT_CYCLES + (NEGATED != 0 ? 1 : 0) + $clog2(TERMS);
  localparam SUM_BITS       = 2 * WIDTH + $clog2(TERMS);
  localparam TOTAL          = SUM_BITS + GROWTH;

  wire [2*WIDTH*TERMS-1:0] terms;

  genvar term;
  generate
    for (term = 0; term < TERMS; term = term + 1) begin : g_term
      wire [2*WIDTH-1:0] value;
      if (term < PRODUCTS) begin : g_product
        olympus_fixed_product #(.WIDTH(WIDTH)) u_product (
          .clk(clk), .a(a[WIDTH*term +: WIDTH]), .b(b[WIDTH*term +: WIDTH]), .product(value)
        );
      end else begin : g_alone
        wire [WIDTH-1:0] late;
        olympus_delay #(.WIDTH(WIDTH), .CYCLES(PRODUCT_CYCLES)) u_wait (
          .clk(clk), .in(a[WIDTH*term +: WIDTH]), .out(late)
        );
        assign value = {{WIDTH{late[WIDTH-1]}}, late} << FRACTION;
      end

      if (NEGATED == 0) begin : g_plain
        assign terms[2*WIDTH*term +: 2*WIDTH] = value;
      end else begin : g_signed
        reg [2*WIDTH-1:0] value_q;
        always @(posedge clk) value_q <= (NEGATED >> term) % 2 == 1 ? -value : value;
        assign terms[2*WIDTH*term +: 2*WIDTH] = value_q;
      end
    end
  endgenerate

  wire [SUM_BITS-1:0] sum;
  olympus_sum_tree #(.TERMS(TERMS), .WIDTH(2 * WIDTH)) u_sum (.clk(clk), .terms(terms), .sum(sum));

  wire [TOTAL-1:0] total;
  generate
    if (GROWTH == 0) begin : g_once
      assign total = sum;
    end else begin : g_running
      wire restarts;
      olympus_delay #(.CYCLES(SUM_CYCLES)) u_first (.clk(clk), .in(first), .out(restarts));

      reg [TOTAL-1:0] total_q;
      always @(posedge clk)
        total_q <= (restarts ? {TOTAL{1'b0}} : total_q) + {{GROWTH{sum[SUM_BITS-1]}}, sum};
      assign total = total_q;
    end
  endgenerate

  localparam KEPT = TOTAL - FRACTION;

  wire [TOTAL:0] halves = {total, 1'b0};
  reg [KEPT-1:0] rounded_q;
  wire           fits = &rounded_q[KEPT-1:WIDTH-1] || ~|rounded_q[KEPT-1:WIDTH-1];

  always @(posedge clk) begin
    rounded_q <= total[TOTAL-1:FRACTION] + {{(KEPT - 1){1'b0}}, halves[FRACTION]};
    result    <= fits ? rounded_q[WIDTH-1:0]
                      : {rounded_q[KEPT-1], {(WIDTH - 1){!rounded_q[KEPT-1]}}};
  end

  wire unused = &{1'b0, first, b, halves};

endmodule

`default_nettype wire
