// The variances of ROWS interleaved series, and from them each sample's gain:
//
//   K = P / (P + r),   P' = (1 - K) P + q;   or for a missing sample   K = 0,   P' = P + q
//
// G = max(P, r) / (P + r) lies from 1/2 to 1. So one division of aligned numbers gives K as G or
// 1 - G, and (1 - K) P as G min(P, r) with its full precision, however far apart P and r are.
//
// A variance is an exponent of 10 bits, 64 above that of a float32, over 48 bits with a leading one;
// or all zeros. A row may return after 48 cycles. Latency: 42 cycles to `gain`, and 49 to `p`.

`timescale 1ns / 1ps
`default_nettype none

module olympus_kalman_variance #(
  parameter ROWS = 4,  // 1 to 2^BITS
  parameter BITS = 2
) (
  input  wire            clk,
  input  wire            rst,
  input  wire            valid,
  input  wire [BITS-1:0] row,
  input  wire            first,     // the row starts from p0
  input  wire            missing,
  input  wire     [30:0] p0, q, r,  // float32s without a sign
  output reg      [33:0] gain,      // a fraction
  output reg      [31:0] p          // P' as a float32
);

  (* ram_style = "distributed" *) reg [57:0] states [0:ROWS-1];

  function [57:0] widened(input [30:0] value);
    widened = value[30:23] == 8'd0 ? 58'd0 : {{2'b00, value[30:23]} + 10'd64, 1'b1, value[22:0], 24'd0};
  endfunction

  function [5:0] lag(input [9:0] larger, input [9:0] lesser);
    reg [9:0] difference;
    begin
      difference = larger - lesser;
      lag        = |difference[9:6] ? 6'd63 : difference[5:0];
    end
  endfunction

  // Cycles 1 to 5: the sum.

  reg [57:0] q_q, r_q, p_q, kept_q;
  reg [45:0] larger_q, lesser_q;
  reg [35:0] top_q, bottom_q, late_top_q, aligned_q, numerator_q;
  reg [36:0] denominator_q;
  reg  [5:0] lag_q;
  reg  [1:0] case_q;
  reg        missing_q;

  wire p_is_larger = p_q[57:24] >= r_q[57:24];

  always @(posedge clk) begin
    {q_q, r_q}       <= {widened(q), widened(r)};
    {p_q, missing_q} <= {first ? widened(p0) : states[row], missing};

    {larger_q, lesser_q} <= p_is_larger ? {p_q[57:12], r_q[57:12]} : {r_q[57:12], p_q[57:12]};
    {kept_q, case_q}     <= {p_is_larger && !missing_q ? r_q : p_q, missing_q, p_is_larger};

    {top_q, bottom_q, lag_q}     <= {larger_q[35:0], lesser_q[35:0], lag(larger_q[45:36], lesser_q[45:36])};
    {late_top_q, aligned_q}      <= {top_q, bottom_q >> lag_q};
    {numerator_q, denominator_q} <= {late_top_q, {1'b0, late_top_q} + {1'b0, aligned_q}};
  end

  // Cycles 6 to 41: a bit of G in each. Equal operands give all ones.

  genvar stage;
  generate
    for (stage = 0; stage < 36; stage = stage + 1) begin : g_divide
      reg     [36:0] remainder_q, divisor_q;
      reg  [stage:0] quotient_q;
      wire    [36:0] remainder, divisor;
      wire    [38:0] trial  = {1'b0, remainder, 1'b0} - {2'b00, divisor};
      wire           unused = trial[37];

      if (stage == 0) begin : g_first
        assign {remainder, divisor} = {1'b0, numerator_q, denominator_q};
        always @(posedge clk) quotient_q <= !trial[38];
      end else begin : g_later
        assign {remainder, divisor} = {g_divide[stage-1].remainder_q, g_divide[stage-1].divisor_q};
        always @(posedge clk) quotient_q <= {g_divide[stage-1].quotient_q, !trial[38]};
      end

      always @(posedge clk) {remainder_q, divisor_q} <= {trial[38] ? remainder << 1 : trial[36:0], divisor};
    end
  endgenerate

  wire     [35:0] share = g_divide[35].quotient_q;
  wire     [57:0] kept, late_kept;
  wire            is_missing, is_share, late_missing, writes;
  wire [BITS-1:0] written_row;

  olympus_delay #(.WIDTH(60), .CYCLES(39)) u_kept (
    .clk(clk), .in({kept_q, case_q}), .out({kept, is_missing, is_share})
  );
  olympus_delay #(.WIDTH(59), .CYCLES(2)) u_late_kept (
    .clk(clk), .in({kept, is_missing}), .out({late_kept, late_missing})
  );
  olympus_escort #(.WIDTH(BITS), .CYCLES(47)) u_row (
    .clk(clk), .rst(rst), .in_valid(valid), .in_tag(row), .out_valid(writes), .out_tag(written_row)
  );

  // Cycles 42 to 49: the product, plus q.

  reg [71:0] product_q, late_product_q;
  reg [57:0] posterior_q, augend_q, late_augend_q, next_q;
  reg [47:0] addend_q, shifted_q;
  reg [48:0] sum_q;
  reg  [9:0] sum_exponent_q;
  reg  [5:0] addend_lag_q;

  wire        q_is_larger = q_q[57:48] > posterior_q[57:48];
  wire [57:0] augend      = q_is_larger ? q_q : posterior_q;
  wire [57:0] addend      = q_is_larger ? posterior_q : q_q;
  wire [57:0] next        = sum_q[48] ? {sum_exponent_q + 10'd1, sum_q[48:1]} : {sum_exponent_q, sum_q[47:0]};
  wire [32:0] rounded     = {next_q[57:48] - 10'd64, next_q[46:24]} + {32'd0, next_q[23]};

  always @(posedge clk) begin
    gain           <= is_missing ? 34'd0 : is_share ? share[35:2] : ~share[35:2];
    product_q      <= kept[47:12] * share;
    late_product_q <= product_q;
    posterior_q    <= late_missing || !late_kept[47] ? late_kept
                    : late_product_q[71] ? {late_kept[57:48], late_product_q[71:24]}
                    : {late_kept[57:48] - 10'd1, late_product_q[70:23]};

    {augend_q, addend_q, addend_lag_q} <= {augend, addend[47:0], lag(augend[57:48], addend[57:48])};
    {late_augend_q, shifted_q}         <= {augend_q, addend_q >> addend_lag_q};
    {sum_exponent_q, sum_q}            <= {late_augend_q[57:48], {1'b0, late_augend_q[47:0]} + {1'b0, shifted_q}};
    if (writes) states[written_row] <= next;

    next_q <= next;
    p      <= next_q[57:48] <= 10'd64 ? 32'd0 : rounded[32:23] >= 10'd255 ? 32'h7f7fffff : {1'b0, rounded[30:0]};
  end

  wire unused = &{1'b0, g_divide[35].remainder_q, g_divide[35].divisor_q, late_product_q[22:0],
                  next_q[47], next_q[22:0]};

endmodule

`default_nettype wire
