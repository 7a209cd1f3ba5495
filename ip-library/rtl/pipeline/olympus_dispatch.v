// Hands the elements of one stream to several: in turn, by key, or to all.
//
// By key, an element goes to output (key mod OUTPUTS). A mark goes to every output, and the next
// turn is output 0's. Latency: two cycles. Throughput: one element a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_dispatch #(
  parameter WIDTH     = 33,  // with the mark
  parameter OUTPUTS   = 3,
  parameter MARKED    = 1,   // 1 if the top bit is a mark
  parameter BROADCAST = 0,
  parameter KEY_LOW   = 0,
  parameter KEY_BITS  = 0,   // 0 takes turns
  parameter TURN      = 1    // elements in a turn
) (
  input  wire               clk,
  input  wire               rst,

  input  wire               in_valid,
  output wire               in_ready,
  input  wire   [WIDTH-1:0] in_data,

  output wire [OUTPUTS-1:0] out_valid,
  input  wire [OUTPUTS-1:0] out_ready,
  output wire   [WIDTH-1:0] out_data
);

  localparam LEGAL = WIDTH >= 1 && OUTPUTS >= 1 && (MARKED == 0 || MARKED == 1)
    && (BROADCAST == 0 || BROADCAST == 1) && TURN >= 1 && KEY_LOW >= 0
    && KEY_BITS >= 0 && KEY_BITS <= 32 && KEY_LOW + KEY_BITS <= WIDTH
    && (KEY_BITS == 0 || (OUTPUTS >= 2 && OUTPUTS <= 256));

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  reg                held_valid_q;
  reg    [WIDTH-1:0] held_q, data_q;
  reg  [OUTPUTS-1:0] pending_q;
  wire [OUTPUTS-1:0] chosen;

  wire advance = (pending_q & ~out_ready) == 0;
  wire is_mark = MARKED != 0 && held_q[WIDTH-1];

  assign in_ready  = advance;
  assign out_valid = pending_q;
  assign out_data  = data_q;

  always @(posedge clk) begin
    pending_q <= pending_q & ~out_ready;
    if (advance) begin
      held_valid_q <= in_valid;
      held_q       <= in_data;
      data_q       <= held_q;
      pending_q    <= {OUTPUTS{held_valid_q}} & (chosen | {OUTPUTS{is_mark}});
    end
    if (rst) begin
      held_valid_q <= 1'b0;
      pending_q    <= 0;
    end
  end

  genvar digit, value, number;
  generate
    if (BROADCAST != 0) begin : g_broadcast
      assign chosen = {OUTPUTS{1'b1}};
    end else if (KEY_BITS != 0) begin : g_key
      // A division would be slow. Each hexadecimal digit's remainder is looked up, the remainders are
      // added, and the small sum is looked up again.
      localparam DIGITS   = (KEY_BITS + 3) / 4;
      localparam SUMS     = DIGITS * (OUTPUTS - 1) + 1;
      localparam SUM_BITS = $clog2(SUMS);

      wire        [KEY_BITS+3:0] key = {4'd0, in_data[KEY_LOW +: KEY_BITS]};
      wire [DIGITS*SUM_BITS-1:0] remainders;
      reg         [SUM_BITS-1:0] sum_d, sum_q;
      integer                    place;

      for (digit = 0; digit < DIGITS; digit = digit + 1) begin : g_digit
        wire [SUM_BITS-1:0] remainder_of [0:15];

        for (value = 0; value < 16; value = value + 1) begin : g_value
          localparam REMAINDER = (1 << 4 * digit) % OUTPUTS * value % OUTPUTS;

          assign remainder_of[value] = REMAINDER[SUM_BITS-1:0];
        end

        assign remainders[digit*SUM_BITS +: SUM_BITS] = remainder_of[key[4*digit +: 4]];
      end

      always @* begin
        sum_d = 0;
        for (place = 0; place < DIGITS; place = place + 1) begin
          sum_d = sum_d + remainders[place*SUM_BITS +: SUM_BITS];
        end
      end

      always @(posedge clk) if (advance) sum_q <= sum_d;

      for (number = 0; number < OUTPUTS; number = number + 1) begin : g_output
        wire [(1<<SUM_BITS)-1:0] is_own;

        for (value = 0; value < 1 << SUM_BITS; value = value + 1) begin : g_sum
          assign is_own[value] = value % OUTPUTS == number;
        end

        assign chosen[number] = is_own[sum_q];
      end

      wire unused_bits = &{1'b0, key};
    end else begin : g_in_turn
      wire step    = advance && held_valid_q;
      wire restart = rst || (step && is_mark);
      wire turn_ends;
      wire [(TURN > 1 ? $clog2(TURN) : 1)-1:0] unused_place;

      olympus_row_counter #(.ROWS(TURN)) u_turn (
        .clk  (clk),
        .rst  (restart),
        .step (step),
        .row  (unused_place),
        .last (turn_ends)
      );

      olympus_rotor #(.COUNT(OUTPUTS)) u_next (
        .clk  (clk),
        .rst  (restart),
        .step (step && turn_ends),
        .at   (chosen)
      );
    end
  endgenerate

endmodule

`default_nettype wire
