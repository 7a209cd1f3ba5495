// One step of a drive: draws a level of service, and goes on at that speed for `step` milliseconds,
// or to the end of the segment.
//
// Latency: 23 cycles, of which 16 divide. Throughput: one step a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_ptdr_step #(
  parameter TAG_BITS = 18
) (
  input  wire                clk,
  input  wire                rst,
  input  wire [15:0]         step,

  input  wire                in_valid,
  input  wire [TAG_BITS-1:0] in_tag,
  // Micrometres into the segment
  input  wire [41:0]         in_driven,
  // The quarter-hour of the week, the milliseconds into it, and those since the departure
  input  wire [59:0]         in_time,
  input  wire [31:0]         in_random,
  // Four levels, and then their cumulative probabilities
  input  wire [127:0]        in_profile,
  // Of the segment, a cycle later
  input  wire [31:0]         length,
  input  wire [15:0]         speed,

  output reg                 out_valid,
  output reg  [TAG_BITS-1:0] out_tag,
  output reg                 out_ends_segment,
  output reg  [41:0]         out_driven,
  output reg  [59:0]         out_time,
  output reg  [31:0]         out_random
);

  localparam LEGAL = TAG_BITS >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [19:0] QUARTER_MS = 900_000;
  localparam [31:0] SCRAMBLER = 32'h2545_f491;
  localparam STAGES = 22;
  localparam CARRIED_BITS = TAG_BITS + 60 + 32;

  wire [31:0] shifted_once = in_random ^ in_random << 13;
  wire [31:0] shifted_twice = shifted_once ^ shifted_once >> 17;
  wire [31:0] random = shifted_twice ^ shifted_twice << 5;

  // What only passes through, the newest lowest
  reg [STAGES-1:0]              valid_q;
  reg [STAGES*CARRIED_BITS-1:0] carried_q;

  // The rest, by the number of its stage
  reg [127:0] profile1_q, profile2_q;
  reg [41:0]  driven1_q, driven2_q, driven3_q, driven4_q, driven5_q;
  reg [41:0]  length2_q, left3_q, left4_q, left5_q;
  reg [31:0]  draw2_q, scaled4_q;
  reg [15:0]  speed2_q, speed3_q, level3_q;
  reg [16:0]  speed5_q;
  reg [32:0]  travel5_q;

  wire [15:0] draw = draw2_q[31:16];
  wire [16:0] speed4 = scaled4_q[31:15] == 0 ? 17'd1 : scaled4_q[31:15];
  wire        ends5 = {9'd0, travel5_q} >= left5_q;

  always @(posedge clk) begin
    valid_q   <= rst ? 0 : {valid_q[STAGES-2:0], in_valid};
    carried_q <= {carried_q[(STAGES-1)*CARRIED_BITS-1:0], in_tag, in_time, random};
    {driven5_q, driven4_q, driven3_q, driven2_q, driven1_q} <= {driven4_q, driven3_q, driven2_q, driven1_q, in_driven};
    {profile2_q, profile1_q} <= {profile1_q, in_profile};
    {speed3_q, speed2_q}     <= {speed2_q, speed};

    draw2_q   <= carried_q[31:0] * SCRAMBLER;
    length2_q <= length * 42'd1000;

    level3_q <= profile2_q[64 +: 16] > draw ? profile2_q[0 +: 16]
      : profile2_q[80 +: 16] > draw ? profile2_q[16 +: 16]
      : profile2_q[96 +: 16] > draw ? profile2_q[32 +: 16]
      : profile2_q[48 +: 16];
    {left5_q, left4_q, left3_q} <= {left4_q, left3_q, length2_q - driven2_q};

    scaled4_q <= speed3_q * level3_q;

    speed5_q  <= speed4;
    travel5_q <= speed4 * step;
  end

  // Divides the distance by the speed. Each stage shifts one bit of the quotient into its low end.
  // A whole step is divided too, which gives `step` again.
  reg [17*33-1:0] quotient_q;
  reg [16*17-1:0] divisor_q;
  reg [17*43-1:0] place_q;

  wire [32:0] distance = ends5 ? left5_q[32:0] : travel5_q;
  wire [41:0] driven = ends5 ? 42'd0 : driven5_q + {9'd0, travel5_q};

  always @(posedge clk) begin
    quotient_q[32:0] <= distance;
    divisor_q        <= {divisor_q[15*17-1:0], speed5_q};
    place_q          <= {place_q[16*43-1:0], ends5, driven};
  end

  genvar i;
  generate
    for (i = 0; i < 16; i = i + 1) begin : g_divide
      wire [32:0] earlier = quotient_q[33*i +: 33];
      wire [17:0] difference = earlier[32:15] - {1'b0, divisor_q[17*i +: 17]};
      wire        fits = earlier[32:15] >= {1'b0, divisor_q[17*i +: 17]};
      wire        unused_bit = difference[17];

      always @(posedge clk) quotient_q[33*(i+1) +: 33] <= {fits ? difference[16:0] : earlier[31:15], earlier[14:0], fits};
    end
  endgenerate

  wire [TAG_BITS-1:0] tag;
  wire [9:0]          quarter;
  wire [19:0]         ms;
  wire [29:0]         elapsed;
  wire [31:0]         last_random;
  wire [16:0]         remainder;
  wire [15:0]         quotient;

  assign {tag, quarter, ms, elapsed, last_random} = carried_q[(STAGES-1)*CARRIED_BITS +: CARRIED_BITS];
  assign {remainder, quotient} = quotient_q[16*33 +: 33];

  wire [15:0] taken = quotient + {15'd0, remainder != 0};
  wire [19:0] later_ms = ms + {4'd0, taken};
  wire [9:0]  next_quarter = quarter == 10'd671 ? 10'd0 : quarter + 10'd1;

  always @(posedge clk) begin
    out_valid  <= !rst && valid_q[STAGES-1];
    out_tag    <= tag;
    out_random <= last_random;
    {out_ends_segment, out_driven} <= place_q[16*43 +: 43];
    out_time[29:0]  <= elapsed + {14'd0, taken};
    out_time[59:30] <= later_ms < QUARTER_MS ? {quarter, later_ms} : {next_quarter, later_ms - QUARTER_MS};
  end

  wire unused_bits = &{1'b0, draw2_q[15:0], scaled4_q[14:0], profile2_q[127:112]};

endmodule

`default_nettype wire
