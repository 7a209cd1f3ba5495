// Drives a route many times, each time at speeds that are drawn from its segments' profiles.
//
// A step needs the profile for the time that the last step reached, so one drive is a chain of reads.
// DRIVES of them go round together, and each cycle serves the next whose profile has come.
//
//   new drives -> ready -> read the profile -> waiting -> olympus_ptdr_step -> ready, or its duration

`timescale 1ns / 1ps
`default_nettype none

module olympus_ptdr #(
  parameter SEGMENTS = 160,
  parameter SAMPLES  = 1024
) (
  input  wire                        ap_clk,
  input  wire                        ap_rst,
  input  wire                        ap_start,
  output wire                        ap_done,
  output wire                        ap_idle,
  output wire                        ap_ready,

  input  wire [16:0]                 used_segments,
  input  wire [16:0]                 used_samples,
  input  wire [15:0]                 step,
  input  wire [29:0]                 departure,
  input  wire [30:0]                 seed,

  output wire [$clog2(SEGMENTS)-1:0] lengths_address0,
  output wire                        lengths_ce0,
  input  wire [31:0]                 lengths_q0,
  output wire [$clog2(SEGMENTS)-1:0] speeds_address0,
  output wire                        speeds_ce0,
  input  wire [15:0]                 speeds_q0,
  output wire [$clog2(SAMPLES)-1:0]  durations_address0,
  output wire                        durations_ce0,
  output wire                        durations_we0,
  output wire [31:0]                 durations_d0,

  input  wire [63:0]                 profiles,
  output wire                        m_axi_profiles_ARVALID,
  input  wire                        m_axi_profiles_ARREADY,
  output wire [63:0]                 m_axi_profiles_ARADDR,
  input  wire                        m_axi_profiles_RVALID,
  output wire                        m_axi_profiles_RREADY,
  input  wire [127:0]                m_axi_profiles_RDATA
);

  localparam LEGAL = SEGMENTS >= 2 && SEGMENTS <= 65536 && SAMPLES >= 2 && SAMPLES <= 65536;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  // More than the cycles of a round that misses the cache, so that the steps seldom pause.
  localparam DRIVES = 128;
  localparam SEGMENT_BITS = $clog2(SEGMENTS);
  localparam SAMPLE_BITS = $clog2(SAMPLES);
  localparam [29:0] QUARTER_MS = 900_000;
  localparam [29:0] WEEK_MS = 672 * QUARTER_MS;
  localparam [30:0] SEED_STRIDE = 31'h1e37_79b9;
  // Its sample and segment, the micrometres driven there, the quarter-hour and the milliseconds into
  // it, the milliseconds since the departure, and the random state
  localparam DRIVE_BITS = SAMPLE_BITS + SEGMENT_BITS + 42 + 10 + 20 + 30 + 32;

  // ---- Beginning and ending drives

  reg        busy_q;
  reg [9:0]  first_quarter_q;
  reg [29:0] first_ms_q;
  reg [30:0] seed_q;
  reg [16:0] begun_q;
  reg [7:0]  under_way_q;

  wire                    stepped, ends_segment;
  wire [SAMPLE_BITS-1:0]  stepped_sample;
  wire [SEGMENT_BITS-1:0] stepped_segment;
  wire [41:0]             stepped_driven;
  wire [9:0]              stepped_quarter;
  wire [19:0]             stepped_ms;
  wire [29:0]             stepped_elapsed;
  wire [31:0]             stepped_random;

  wire [16:0] next_segment = {{17 - SEGMENT_BITS{1'b0}}, stepped_segment} + {16'd0, ends_segment};
  wire        arrives = stepped && (next_segment == used_segments || stepped_elapsed >= WEEK_MS);
  wire        goes_on = stepped && !arrives;
  wire        is_set_up = busy_q && first_ms_q < QUARTER_MS;
  wire        begins = is_set_up && !goes_on && begun_q != used_samples && under_way_q != DRIVES;

  assign ap_idle  = !busy_q && !ap_start;
  assign ap_done  = is_set_up && begun_q == used_samples && under_way_q == 0;
  assign ap_ready = ap_done;

  assign durations_address0 = stepped_sample;
  assign durations_ce0      = arrives;
  assign durations_we0      = arrives;
  assign durations_d0       = {2'd0, stepped_elapsed};

  always @(posedge ap_clk) begin
    under_way_q <= under_way_q + {7'd0, begins} - {7'd0, arrives};
    if (!is_set_up) {first_quarter_q, first_ms_q} <= {first_quarter_q + 10'd1, first_ms_q - QUARTER_MS};
    if (begins) {begun_q, seed_q} <= {begun_q + 17'd1, seed_q + SEED_STRIDE};
    if (!busy_q) begin
      {first_quarter_q, first_ms_q}  <= {10'd0, departure};
      {seed_q, begun_q, under_way_q} <= {seed, 17'd0, 8'd0};
    end
    busy_q <= !ap_rst && (busy_q ? !ap_done : ap_start);
  end

  wire [DRIVE_BITS-1:0] new_drive =
    {begun_q[SAMPLE_BITS-1:0], {SEGMENT_BITS{1'b0}}, 42'd0, first_quarter_q, first_ms_q[19:0], 30'd0, seed_q, 1'b1};
  wire [DRIVE_BITS-1:0] old_drive = {
    stepped_sample, next_segment[SEGMENT_BITS-1:0], stepped_driven, stepped_quarter, stepped_ms,
    stepped_elapsed, stepped_random
  };

  // ---- Reading profiles. Each queue has room for all drives.

  reg        asks_q;
  reg [25:0] profile_q;

  wire                  has_ready, has_waiting;
  wire [DRIVE_BITS-1:0] ready_drive, waiting_drive;
  wire [1:0]            unused_room;
  wire [15:0]           unused_levels;

  wire                    can_ask = !asks_q || m_axi_profiles_ARREADY;
  wire [SEGMENT_BITS-1:0] ready_segment = ready_drive[134 +: SEGMENT_BITS];
  wire [9:0]              ready_quarter = ready_drive[82 +: 10];

  assign m_axi_profiles_ARVALID = asks_q;
  assign m_axi_profiles_ARADDR  = profiles + {34'd0, profile_q, 4'd0};
  assign m_axi_profiles_RREADY  = has_waiting;

  always @(posedge ap_clk) begin
    if (can_ask) begin
      asks_q    <= has_ready;
      profile_q <= {{26 - SEGMENT_BITS{1'b0}}, ready_segment} * 26'd672 + {16'd0, ready_quarter};
    end
    if (ap_rst) asks_q <= 1'b0;
  end

  olympus_fifo #(.WIDTH(DRIVE_BITS), .DEPTH(DRIVES)) u_ready (
    .clk       (ap_clk),
    .rst       (ap_rst),
    .in_valid  (goes_on || begins),
    .in_ready  (unused_room[0]),
    .in_data   (goes_on ? old_drive : new_drive),
    .out_valid (has_ready),
    .out_ready (can_ask),
    .out_data  (ready_drive),
    .level     (unused_levels[7:0])
  );

  olympus_fifo #(.WIDTH(DRIVE_BITS), .DEPTH(DRIVES)) u_waiting (
    .clk       (ap_clk),
    .rst       (ap_rst),
    .in_valid  (has_ready && can_ask),
    .in_ready  (unused_room[1]),
    .in_data   (ready_drive),
    .out_valid (has_waiting),
    .out_ready (m_axi_profiles_RVALID),
    .out_data  (waiting_drive),
    .level     (unused_levels[15:8])
  );

  // ---- Stepping

  wire steps = has_waiting && m_axi_profiles_RVALID;

  assign {lengths_ce0, lengths_address0} = {steps, waiting_drive[134 +: SEGMENT_BITS]};
  assign {speeds_ce0, speeds_address0}   = {steps, waiting_drive[134 +: SEGMENT_BITS]};

  olympus_ptdr_step #(.TAG_BITS(SAMPLE_BITS + SEGMENT_BITS)) u_step (
    .clk              (ap_clk),
    .rst              (ap_rst),
    .step             (step),
    .in_valid         (steps),
    .in_tag           (waiting_drive[DRIVE_BITS-1:134]),
    .in_driven        (waiting_drive[133:92]),
    .in_time          (waiting_drive[91:32]),
    .in_random        (waiting_drive[31:0]),
    .in_profile       (m_axi_profiles_RDATA),
    .length           (lengths_q0),
    .speed            (speeds_q0),
    .out_valid        (stepped),
    .out_tag          ({stepped_sample, stepped_segment}),
    .out_ends_segment (ends_segment),
    .out_driven       (stepped_driven),
    .out_time         ({stepped_quarter, stepped_ms, stepped_elapsed}),
    .out_random       (stepped_random)
  );

endmodule

`default_nettype wire
