// A matrix product over GF(2^8): out[row] is the sum over terms of coefficient[row][term] * in[term],
// where each in and out is WORDS words of LANES bytes. One word of one term a cycle.
//
// Only the first `bytes` of a row count: the rest of their last word is zero, and later words are not
// written. `done` follows `start` by rows * terms * max(1, ceil(bytes / LANES)) + 3 cycles.

`timescale 1ns / 1ps
`default_nettype none

module olympus_gf_combine #(
  parameter LANES      = 4,
  parameter WORDS      = 4,
  parameter STRIDE     = 4,   // between rows of the coefficients
  parameter BITS       = 8,   // of addresses; also holds `rows` and `terms`
  parameter POLYNOMIAL = 285
) (
  input  wire               clk,
  input  wire               rst,
  input  wire               start,
  input  wire    [BITS-1:0] rows,   // 1 or more
  input  wire    [BITS-1:0] terms,  // 1 or more
  input  wire    [BITS-1:0] bytes,
  output wire               done,

  // Both reads take one cycle.
  output reg                read,
  output reg     [BITS-1:0] coefficient_address,
  input  wire         [7:0] coefficient,
  output reg     [BITS-1:0] in_address,
  input  wire [8*LANES-1:0] in,

  output wire               write,
  output wire    [BITS-1:0] out_address,
  output reg  [8*LANES-1:0] out
);

  localparam LEGAL = LANES >= 2 && LANES == 1 << $clog2(LANES) && WORDS >= 1 && STRIDE >= 1
    && BITS >= $clog2(WORDS * LANES + 1) && BITS <= 32 && POLYNOMIAL >= 256 && POLYNOMIAL <= 511;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [31:0] ROW = WORDS, WORD = LANES, COEFFICIENT_ROW = STRIDE;

  reg [BITS-1:0] terms_q, bytes_q, rows_q;  // those left, with the present one
  reg [BITS-1:0] word_q, out_row_q, coefficient_row_q;
  reg            first_term_q;

  wire last_term = terms_q == 1;
  wire last_word = bytes_q <= WORD[BITS-1:0];
  wire last      = last_term && last_word && rows_q == 1;

  wire [BITS-1:0] next_word = last_word ? {BITS{1'b0}} : word_q + 1'b1;
  wire [BITS-1:0] next_row  = coefficient_row_q + COEFFICIENT_ROW[BITS-1:0];

  always @(posedge clk) begin
    first_term_q        <= last_term;
    terms_q             <= terms_q - 1'b1;
    in_address          <= in_address + ROW[BITS-1:0];
    coefficient_address <= coefficient_address + 1'b1;
    if (last_term) begin
      {terms_q, word_q, in_address} <= {terms, next_word, next_word};
      bytes_q             <= last_word ? bytes : bytes_q - WORD[BITS-1:0];
      coefficient_address <= last_word ? next_row : coefficient_row_q;
      if (last_word) begin
        {rows_q, coefficient_row_q} <= {rows_q - 1'b1, next_row};
        out_row_q                   <= out_row_q + ROW[BITS-1:0];
      end
    end
    if (last) read <= 1'b0;
    if (start) begin
      {read, first_term_q, terms_q, bytes_q, rows_q} <= {2'b11, terms, bytes, rows};
      {word_q, out_row_q, coefficient_row_q, in_address, coefficient_address} <= 0;
    end
    if (rst) read <= 1'b0;
  end

  reg    [LANES-1:0] kept_q;
  reg  [8*LANES-1:0] in_q;
  reg          [7:0] factor_q;
  reg          [1:0] first_q;
  wire [8*LANES-1:0] product;
  wire               is_last;

  always @(posedge clk) begin : multiply
    integer lane;
    kept_q <= last_word ? ~({LANES{1'b1}} << bytes_q[$clog2(LANES):0]) : {LANES{1'b1}};
    for (lane = 0; lane < LANES; lane = lane + 1)
      in_q[8*lane +: 8] <= kept_q[lane] ? in[8*lane +: 8] : 8'd0;
    factor_q <= coefficient;
    first_q  <= {first_q[0], first_term_q};
    out      <= first_q[1] ? product : out ^ product;
  end

  olympus_gf_scale #(.BYTES(LANES), .POLYNOMIAL(POLYNOMIAL)) u_scale (
    .factor(factor_q), .in(in_q), .out(product)
  );
  olympus_escort #(.WIDTH(BITS + 1), .CYCLES(3)) u_escort (
    .clk(clk), .rst(rst), .in_valid(read && last_term), .in_tag({last, out_row_q + word_q}),
    .out_valid(write), .out_tag({is_last, out_address})
  );

  assign done = write && is_last;

endmodule

`default_nettype wire
