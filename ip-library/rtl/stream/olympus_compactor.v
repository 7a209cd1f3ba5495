// Packs the kept lanes of a stream's words into full words, in their order.
//
// Each element is given its lane by a running count, and reaches it through a butterfly network, in
// which elements with consecutive lanes never collide. A tag travels beside each word. `flush` sends
// what is left, with zeros after it. Latency: clog2(LANES) + 2 cycles with `advance`.

`timescale 1ns / 1ps
`default_nettype none

module olympus_compactor #(
  parameter WIDTH = 8,
  parameter LANES = 4
) (
  input  wire                   clk,
  input  wire                   rst,
  input  wire                   advance,

  input  wire       [LANES-1:0] in_keep,
  input  wire [LANES*WIDTH-1:0] in_data,
  input  wire                   in_tag,
  // The kept lanes of the word that came a cycle ago, and its tag
  output reg  [$clog2(LANES):0] counted,
  output reg                    counted_tag,

  input  wire                   flush,
  output wire                   holds,
  output wire                   out_valid,
  output wire [LANES*WIDTH-1:0] out_data,
  output wire                   out_tag
);

  localparam LEGAL = WIDTH >= 1 && LANES >= 2 && LANES == 1 << $clog2(LANES);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam BITS = $clog2(LANES);

  function [BITS:0] ones(input [LANES-1:0] bits);
    integer place;
    begin
      ones = 0;
      for (place = 0; place < LANES; place = place + 1) ones = ones + {{BITS{1'b0}}, bits[place]};
    end
  endfunction

  reg       [LANES-1:0] keep_q, held_q;
  reg [LANES*WIDTH-1:0] data_q;
  reg        [BITS-1:0] next_lane_q;
  reg          [BITS:0] tags_q;
  wire      [LANES-1:0] arrived;

  wire fills = &(held_q | arrived);

  assign holds     = held_q != 0;
  assign out_valid = fills || (flush && holds);
  assign out_tag   = tags_q[BITS];

  always @(posedge clk) begin
    if (advance) begin
      {keep_q, data_q, counted, counted_tag} <= {in_keep, in_data, ones(in_keep), in_tag};

      next_lane_q <= next_lane_q + counted[BITS-1:0];
      tags_q      <= {tags_q[BITS-1:0], counted_tag};
      held_q      <= out_valid ? held_q & arrived : held_q | arrived;
    end
    if (rst) {keep_q, counted, counted_tag, next_lane_q, tags_q, held_q} <= 0;
  end

  genvar level, lane;
  generate
    for (level = 0; level <= BITS; level = level + 1) begin : g_level
      for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
        reg             valid_q;
        reg  [BITS-1:0] goal_q;
        reg [WIDTH-1:0] element_q;

        if (level == 0) begin : g_first
          wire  [BITS:0] below = ones(in_keep & ~({LANES{1'b1}} << lane));
          reg [BITS-1:0] below_q;

          wire unused_top = below[BITS];

          always @(posedge clk) begin
            if (advance) begin
              below_q <= below[BITS-1:0];
              {valid_q, goal_q, element_q} <= {keep_q[lane], next_lane_q + below_q, data_q[lane*WIDTH +: WIDTH]};
            end
            if (rst) valid_q <= 1'b0;
          end
        end else begin : g_later
          localparam OTHER = lane ^ (1 << level - 1);
          localparam SIDE  = lane > OTHER;

          wire stays = g_level[level-1].g_lane[lane].valid_q && g_level[level-1].g_lane[lane].goal_q[level-1] == SIDE;
          wire comes = g_level[level-1].g_lane[OTHER].valid_q && g_level[level-1].g_lane[OTHER].goal_q[level-1] == SIDE;

          always @(posedge clk) begin
            if (advance) begin
              valid_q   <= stays || comes;
              goal_q    <= stays ? g_level[level-1].g_lane[lane].goal_q : g_level[level-1].g_lane[OTHER].goal_q;
              element_q <= stays ? g_level[level-1].g_lane[lane].element_q : g_level[level-1].g_lane[OTHER].element_q;
            end
            if (rst) valid_q <= 1'b0;
          end
        end

        if (level == BITS) begin : g_last
          reg [WIDTH-1:0] waiting_q;

          wire unused_goal = &{1'b0, goal_q};

          assign arrived[lane]                = valid_q;
          assign out_data[lane*WIDTH +: WIDTH] = held_q[lane] ? waiting_q : element_q & {WIDTH{valid_q}};

          always @(posedge clk) if (advance && valid_q) waiting_q <= element_q;
        end
      end
    end
  endgenerate

endmodule

`default_nettype wire
