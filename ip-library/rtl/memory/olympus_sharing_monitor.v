// Watches a core's ports to one array, and latches any sign that an edge of the array is false.
//
// A write to a type-a neighbour is taken to destroy every word. Words are trusted again as they are
// rewritten from word 0 upwards. It is a sign if another word is then read, or is left to be
// stored. With a type-b neighbour, two reads or two writes in one cycle are a sign.
// No violation is missed, but a needless read looks like one. `suspect` follows within 3 cycles.

`timescale 1ns / 1ps
`default_nettype none

module olympus_sharing_monitor #(
  parameter PORTS     = 2,
  parameter ADDR_BITS = 4,
  parameter HEIGHT    = 12,
  parameter FILLED    = 1,   // 1 if the array holds data when a job starts
  parameter STORED    = 1    // 1 if the DMA reads it after the job
) (
  input  wire                       clk,
  input  wire                       rst,

  // High from a job's first cycle through its last, and in its last
  input  wire                       busy,
  input  wire                       done,

  input  wire [PORTS-1:0]           reads,
  input  wire [PORTS-1:0]           writes,
  input  wire [PORTS*ADDR_BITS-1:0] addr,

  // Any type-a neighbour; any type-b neighbour
  input  wire                       overlay_writes,
  input  wire                       rival_reads,
  input  wire                       rival_writes,

  output wire                       suspect
);

  localparam LEGAL = PORTS >= 1 && HEIGHT >= 1 && ADDR_BITS >= 1 && ADDR_BITS <= 31
    && ADDR_BITS >= $clog2(HEIGHT) && (FILLED == 0 || FILLED == 1) && (STORED == 0 || STORED == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam [ADDR_BITS:0] END = HEIGHT[ADDR_BITS:0];
  localparam [ADDR_BITS:0] ONE = 1;

  // The ports are registered, so that the monitor adds no logic to the core's paths.
  reg [PORTS-1:0]           reads_q, writes_q;
  reg [PORTS*ADDR_BITS-1:0] addr_q;
  reg                       overlay_writes_q, rival_reads_q, rival_writes_q, done_q, ended_q;

  // The array has data of this job; some may be destroyed; the words below `fresh` are not.
  reg               holds_q, damaged_q, suspect_q;
  reg [ADDR_BITS:0] fresh_q;

  // The next job may begin in the cycle in which the last one's end is judged.
  wire holds   = ended_q ? FILLED != 0 : holds_q;
  wire damaged = damaged_q && !ended_q;

  reg [ADDR_BITS:0] word;
  reg               bad_read, writes_first, writes_second;
  integer           port;
  always @* begin
    {bad_read, writes_first, writes_second} = 3'b000;
    for (port = 0; port < PORTS; port = port + 1) begin
      word = {1'b0, addr_q[port*ADDR_BITS +: ADDR_BITS]};
      if (reads_q[port] && word < END && (holds && overlay_writes_q || damaged && word >= fresh_q))
        bad_read = 1'b1;
      if (writes_q[port] && word == fresh_q) writes_first = 1'b1;
      if (writes_q[port] && word == fresh_q + ONE) writes_second = 1'b1;
    end
  end

  wire contended = |reads_q && rival_reads_q || |writes_q && rival_writes_q;
  wire bad_end   = STORED != 0 && ended_q && damaged_q && fresh_q != END;

  assign suspect = suspect_q;

  always @(posedge clk) begin
    reads_q          <= reads & {PORTS{busy}};
    writes_q         <= writes & {PORTS{busy}};
    addr_q           <= addr;
    overlay_writes_q <= overlay_writes && busy;
    rival_reads_q    <= rival_reads;
    rival_writes_q   <= rival_writes;
    done_q           <= done && busy;
    ended_q          <= done_q;

    holds_q   <= holds || |writes_q;
    damaged_q <= damaged || overlay_writes_q && (holds || |writes_q);
    if (overlay_writes_q) fresh_q <= {(ADDR_BITS+1){1'b0}};
    else if (writes_first) fresh_q <= fresh_q + (writes_second ? ONE + ONE : ONE);
    if (bad_read || contended || bad_end) suspect_q <= 1'b1;

    if (rst) begin
      holds_q   <= FILLED != 0;
      damaged_q <= 1'b0;
      suspect_q <= 1'b0;
    end
  end

endmodule

`default_nettype wire
