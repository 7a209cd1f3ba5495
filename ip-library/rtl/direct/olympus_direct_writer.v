// The write half of a core's AXI master, led to its arrays in the card's memory.
//
// It serves FIXED and INCR bursts of any size, in order, with up to 32 in flight. A burst is answered
// once the memory has answered all of it, so a read that waits for that sees the new data.
// Throughput: one beat a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_direct_writer #(
  parameter DATA_BITS   = 32,
  parameter ID_BITS     = 1,
  parameter LOW_LANES   = 0,  // 1 if the addressed byte travels in the lowest lane, as for Bambu
  parameter BUS_BITS    = 128,
  parameter BURST_BEATS = 16,
  parameter FIFO_BEATS  = 128,
  parameter FIFO_BLOCK  = 0,
  // As for olympus_direct_request
  parameter ARRAYS      = 2,
  parameter [64*ARRAYS-1:0] ORIGINS     = {64'h6000_0000, 64'h4000_0000},
  parameter [8*ARRAYS-1:0]  WINDOW_BITS = {8'd29, 8'd29},
  parameter [ARRAYS-1:0]    READ_ONLY   = 1
) (
  input  wire                   clk,
  input  wire                   rst,

  input  wire [7:0]             most_len,
  input  wire                   running,
  input  wire                   busy,
  input  wire [64*ARRAYS-1:0]   pointers,
  input  wire [40*ARRAYS-1:0]   lengths,

  input  wire                   awvalid,
  output wire                   awready,
  input  wire [63:0]            awaddr,
  input  wire [7:0]             awlen,
  input  wire [2:0]             awsize,
  input  wire [1:0]             awburst,
  input  wire [ID_BITS-1:0]     awid,
  input  wire                   wvalid,
  output wire                   wready,
  input  wire [DATA_BITS-1:0]   wdata,
  input  wire [DATA_BITS/8-1:0] wstrb,
  output wire                   bvalid,
  input  wire                   bready,
  output wire [ID_BITS-1:0]     bid,

  output wire [ARRAYS-1:0]      beyond,
  output wire [ARRAYS-1:0]      forbidden,
  output wire                   no_array,
  output wire                   bad_burst,
  // All that the core has asked for is in bursts that the port has taken
  output wire                   written,

  // To the write port
  output wire                   burst_valid,
  input  wire                   burst_taken,
  output wire [63:0]            burst_addr,
  output wire [7:0]             burst_len,
  output wire                   beat_valid,
  input  wire                   beat_ready,
  output wire [BUS_BITS-1:0]    beat_data,
  output wire [BUS_BITS/8-1:0]  beat_strobes,
  input  wire                   port_addressed,
  input  wire                   port_answered
);

  localparam LEGAL = DATA_BITS >= 8 && DATA_BITS <= 1024 && DATA_BITS == 1 << $clog2(DATA_BITS)
    && (LOW_LANES == 0 || LOW_LANES == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam LINE_BITS = DATA_BITS > BUS_BITS ? DATA_BITS : BUS_BITS;
  localparam BYTES = DATA_BITS / 8;
  localparam WORD = $clog2(BYTES);
  localparam LAST_BYTE = BYTES - 1;
  localparam LAST_WORD = LINE_BITS / DATA_BITS - 1;

  wire               checked, can_walk, can_store, can_answer, at_end, reaches_end, in_burst;
  wire               ends_line, line_ready, has_no_request, has_no_run, answered, has_id, is_due;
  wire [ARRAYS-1:0]  array, walked_array, starts_beyond;
  wire [63:0]        addr;
  wire [8:0]         more_lines;
  wire [27:0]        walk;
  wire [ID_BITS-1:0] id;
  wire [15:0]        position;
  wire [39:0]        length;
  wire               unused_last, unused_full;
  wire [5:0]         unused_level;

  // The line that is being filled, and whether it has had its last beat
  reg [LINE_BITS-1:0]   line_q;
  reg [LINE_BITS/8-1:0] strobes_q;
  reg                   full_q;
  reg [ARRAYS-1:0]      spilt_q;

  initial line_q = 0;

  wire                 goes = can_walk && can_store && can_answer;
  wire                 step = wvalid && wready;
  wire [15:0]          word = position >> WORD & LAST_WORD[15:0];
  wire [15:0]          lane = LOW_LANES != 0 ? position & LAST_BYTE[15:0] : 16'd0;
  wire [DATA_BITS-1:0] data = wdata << 8 * lane;
  wire [BYTES-1:0]     strobes = wstrb << lane;
  wire                 is_at_end = reaches_end && position[15:WORD] == length[15:WORD];
  wire [BYTES-1:0]     outside = is_at_end ? {BYTES{1'b1}} << (length[15:0] & LAST_BYTE[15:0]) : 0;

  assign wready  = in_burst && (!full_q || line_ready);
  assign bvalid  = has_id && is_due;
  assign beyond  = starts_beyond | spilt_q;
  assign written = has_no_request && has_no_run && spilt_q == 0;

  genvar i;
  generate
    for (i = 0; i < LINE_BITS / 8; i = i + 1) begin : g_byte
      localparam OWN_WORD = i / BYTES;
      wire is_written = step && word == OWN_WORD[15:0] && strobes[i%BYTES] && !outside[i%BYTES];

      always @(posedge clk) begin
        if (is_written) line_q[8*i +: 8] <= data[8*(i%BYTES) +: 8];
        strobes_q[i] <= !rst && (is_written || (strobes_q[i] && !(full_q && line_ready)));
      end
    end
  endgenerate

  always @(posedge clk) begin
    full_q <= step ? ends_line : full_q && !line_ready;
    if (step && (strobes & outside) != 0) spilt_q <= walked_array;
    if (rst) begin
      full_q  <= 1'b0;
      spilt_q <= 0;
    end
  end

  olympus_direct_request #(
    .ARRAYS      (ARRAYS),
    .DATA_BITS   (DATA_BITS),
    .LINE_BITS   (LINE_BITS),
    .ID_BITS     (ID_BITS),
    .ORIGINS     (ORIGINS),
    .WINDOW_BITS (WINDOW_BITS),
    .FORBIDDEN   (READ_ONLY)
  ) u_request (
    .clk            (clk),
    .rst            (rst),
    .pointers       (pointers),
    .lengths        (lengths),
    .busy           (busy),
    .idle           (has_no_request),
    .axi_valid      (awvalid),
    .axi_ready      (awready),
    .axi_addr       (awaddr),
    .axi_len        (awlen),
    .axi_size       (awsize),
    .axi_burst      (awburst),
    .axi_id         (awid),
    .beyond         (starts_beyond),
    .forbidden      (forbidden),
    .no_array       (no_array),
    .bad_burst      (bad_burst),
    .out_valid      (checked),
    .out_ready      (goes),
    .out_array      (array),
    .out_addr       (addr),
    .out_more_lines (more_lines),
    .out_walk       (walk),
    .out_id         (id),
    .out_at_end     (at_end)
  );

  olympus_burst_walk #(.LINE_BITS(LINE_BITS), .EXTRA_BITS(ARRAYS + 1), .DEPTH(4)) u_walk (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (checked && goes),
    .in_ready  (can_walk),
    .in_walk   (walk),
    .in_extra  ({at_end, array}),
    .valid     (in_burst),
    .step      (step),
    .position  (position),
    .last      (unused_last),
    .ends_line (ends_line),
    .extra     ({reaches_end, walked_array})
  );

  olympus_select #(.COUNT(ARRAYS), .WIDTH(40)) u_length (
    .select  (walked_array),
    .choices (lengths),
    .chosen  (length)
  );

  olympus_line_storer #(
    .BUS_BITS    (BUS_BITS),
    .LINE_BITS   (LINE_BITS),
    .BURST_BEATS (BURST_BEATS),
    .FIFO_BEATS  (FIFO_BEATS),
    .FIFO_BLOCK  (FIFO_BLOCK)
  ) u_storer (
    .clk            (clk),
    .rst            (rst),
    .most_len       (most_len),
    .running        (running),
    .idle           (has_no_run),
    .answered       (answered),
    .in_valid       (checked && can_walk && can_answer),
    .in_ready       (can_store),
    .in_addr        (addr),
    .in_more_lines  (more_lines),
    .line_valid     (full_q),
    .line_ready     (line_ready),
    .line           (line_q),
    .line_strobes   (strobes_q),
    .burst_valid    (burst_valid),
    .burst_taken    (burst_taken),
    .burst_addr     (burst_addr),
    .burst_len      (burst_len),
    .beat_valid     (beat_valid),
    .beat_ready     (beat_ready),
    .beat_data      (beat_data),
    .beat_strobes   (beat_strobes),
    .port_addressed (port_addressed),
    .port_answered  (port_answered)
  );

  olympus_fifo #(.WIDTH(ID_BITS), .DEPTH(32)) u_ids (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (checked && goes),
    .in_ready  (can_answer),
    .in_data   (id),
    .out_valid (has_id),
    .out_ready (is_due && bready),
    .out_data  (bid),
    .level     (unused_level)
  );

  olympus_tokens #(.MOST(33)) u_answers (
    .clk  (clk),
    .rst  (rst),
    .give (answered),
    .take (bvalid && bready),
    .any  (is_due),
    .full (unused_full)
  );

  wire unused_bits = &{1'b0, length[39:16]};

endmodule

`default_nettype wire
