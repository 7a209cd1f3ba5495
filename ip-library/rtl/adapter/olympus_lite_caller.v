// Calls a core through its AXI4-Lite registers as a processor would, by a fixed list of steps.
//
// A step writes or reads consecutive words, polls until bit 1 (`ap_done`) is set, or calls a core
// whose control is on pins. Against the slaves of HLS tools, a write takes four cycles and a read three.

`timescale 1ns / 1ps
`default_nettype none

module olympus_lite_caller #(
  parameter STEPS     = 2,
  parameter ADDR_BITS = 6,
  // For each step, the first in the lowest bits: its kind, and the offsets of its first and last word
  parameter         [2*STEPS-1:0] KINDS  = {2'd2, 2'd0},
  parameter [ADDR_BITS*STEPS-1:0] FIRSTS = 0,
  parameter [ADDR_BITS*STEPS-1:0] LASTS  = 0
) (
  input  wire                 clk,
  input  wire                 rst,

  input  wire                 start,
  output wire                 ready,
  output wire                 done,

  // One-hot
  output wire     [STEPS-1:0] step,
  // The step's word to write follows `fetch` by one cycle, and stays
  output wire                 fetch,
  input  wire  [32*STEPS-1:0] words,
  // `rdata` is the word that a read step asked for
  output wire                 store,

  output wire                 core_start,
  input  wire                 core_ready,
  input  wire                 core_done,

  // For both reads and writes. Responses are always taken.
  output wire [ADDR_BITS-1:0] address,
  output wire                 awvalid,
  input  wire                 awready,
  output wire                 wvalid,
  input  wire                 wready,
  output wire          [31:0] wdata,
  input  wire                 bvalid,
  output wire                 arvalid,
  input  wire                 arready,
  input  wire                 rvalid,
  input  wire                 rdata_done
);

  localparam LEGAL = STEPS >= 1 && ADDR_BITS >= 3;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam           [1:0] WRITE = 2'd0, READ = 2'd1, POLL = 2'd2, CALL = 2'd3;
  localparam [ADDR_BITS-1:0] WORD_BYTES = 4;

  wire           [1:0] kind;
  wire [ADDR_BITS-1:0] next_first, last;
  reg  [ADDR_BITS-1:0] address_q;
  reg                  busy_q, begin_q, done_q, calling_q;
  reg                  awvalid_q, wvalid_q, arvalid_q, core_start_q;

  wire answered  = busy_q && (bvalid || rvalid || (calling_q && core_done));
  wire step_done = answered && (kind == POLL ? rdata_done : address_q == last);
  wire all_done  = step_done && step[STEPS-1];

  assign ready      = start && !busy_q && !done_q;
  assign done       = done_q;
  assign fetch      = begin_q && kind == WRITE;
  assign store      = rvalid && kind == READ;
  assign core_start = core_start_q;
  assign address    = address_q;
  assign awvalid    = awvalid_q;
  assign wvalid     = wvalid_q;
  assign arvalid    = arvalid_q;

  always @(posedge clk) begin
    busy_q       <= ready || (busy_q && !all_done);
    begin_q      <= ready || (answered && !all_done);
    done_q       <= all_done;
    awvalid_q    <= fetch || (awvalid_q && !awready);
    wvalid_q     <= fetch || (wvalid_q && !wready);
    arvalid_q    <= (begin_q && (kind == READ || kind == POLL)) || (arvalid_q && !arready);
    calling_q    <= (begin_q && kind == CALL) || (calling_q && !core_done);
    core_start_q <= (begin_q && kind == CALL) || (core_start_q && !core_ready && !core_done);
    if (step_done) address_q <= next_first;
    else if (answered && kind != POLL) address_q <= address_q + WORD_BYTES;
    if (rst) begin
      {busy_q, begin_q, done_q, calling_q}           <= 4'd0;
      {awvalid_q, wvalid_q, arvalid_q, core_start_q} <= 4'd0;
      address_q                                      <= FIRSTS[ADDR_BITS-1:0];
    end
  end

  olympus_rotor #(.COUNT(STEPS)) u_step (
    .clk  (clk),
    .rst  (rst),
    .step (step_done),
    .at   (step)
  );

  olympus_select #(.COUNT(STEPS), .WIDTH(2)) u_kind (
    .select  (step),
    .choices (KINDS),
    .chosen  (kind)
  );

  olympus_select #(.COUNT(STEPS), .WIDTH(ADDR_BITS)) u_next_first (
    .select  (step << 1),
    .choices (FIRSTS),
    .chosen  (next_first)
  );

  olympus_select #(.COUNT(STEPS), .WIDTH(ADDR_BITS)) u_last (
    .select  (step),
    .choices (LASTS),
    .chosen  (last)
  );

  olympus_select #(.COUNT(STEPS), .WIDTH(32)) u_word (
    .select  (step),
    .choices (words),
    .chosen  (wdata)
  );

endmodule

`default_nettype wire
