// Turns a stream into the items of a pipeline: the turns of each phase before its first element, its
// elements, and the turns of each phase after its last. The mark that ends the stream follows those.
//
// Once that mark has `drained`, WORDS addresses are wiped while the next stream waits. A reset wipes
// them too, unless no item has come since power-up.
// Latency: one cycle. Throughput: an item or a mark in every INTERVAL cycles with `advance`.

`timescale 1ns / 1ps
`default_nettype none

module olympus_sequencer #(
  parameter                           BEFORE     = 1,
  parameter                           AFTER      = 1,
  // The turns of each phase, the first in the lowest bits; those of the stream are ignored
  parameter [32*(BEFORE+1+AFTER)-1:0] COUNTS     = {32'd4, 32'd1, 32'd1},
  parameter                           INDEX_BITS = 2,
  parameter                           INTERVAL   = 2,
  parameter                           WORDS      = 4
) (
  input  wire                                       clk,
  input  wire                                       rst,
  input  wire                                       advance,

  input  wire                                       in_valid,
  output wire                                       in_ready,
  input  wire                                       in_mark,
  input  wire                                       in_ends,

  output reg                                        item,
  output reg                                        mark,
  output reg                                        ends,
  // For an item: a bit for each phase, and the number of its turn
  output reg                       [BEFORE+AFTER:0] phase,
  output reg                       [INDEX_BITS-1:0] index,

  input  wire                                       drained,
  output wire                                       wiping,
  output wire [(WORDS > 1 ? $clog2(WORDS) : 1)-1:0] wipe_address
);

  localparam LEGAL = BEFORE >= 0 && AFTER >= 0 && INDEX_BITS >= 1 && INDEX_BITS <= 32
    && INTERVAL >= 1 && WORDS >= 0;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  localparam PHASES = BEFORE + 1 + AFTER;
  // After any phase that follows the stream, one more step passes its mark.
  localparam STEPS  = AFTER > 0 ? PHASES + 1 : PHASES;

  wire      [STEPS-1:0] step, is_over;
  wire [INDEX_BITS-1:0] turn;
  wire                  is_closed, is_due;

  wire is_end    = in_mark && in_ends;
  wire streaming = step[BEFORE];
  wire passing   = AFTER > 0 ? (streaming && !is_end) || step[STEPS-1] : streaming;
  wire go        = advance && in_valid && is_due && !is_closed;

  assign in_ready = go && passing;

  initial item = 1'b0;

  always @(posedge clk) begin
    if (advance) begin
      item  <= go && !(in_mark && (streaming || passing));
      mark  <= in_ready && in_mark;
      ends  <= in_ends;
      phase <= step[PHASES-1:0];
      index <= turn;
    end
    if (rst) {item, mark} <= 2'b00;
  end

  genvar number;
  generate
    for (number = 0; number < STEPS; number = number + 1) begin : g_step
      if (number == BEFORE || number == PHASES) begin : g_stream
        assign is_over[number] = is_end;
      end else begin : g_counted
        localparam [31:0] LAST = COUNTS[32*number +: 32] - 32'd1;

        assign is_over[number] = LAST == 0 || turn == LAST[INDEX_BITS-1:0];
      end
    end

    if (STEPS == 1) begin : g_stream_alone
      assign {step, turn} = {1'b1, {INDEX_BITS{1'b0}}};

      wire unused_bits = &{1'b0, is_over};
    end else begin : g_phases
      reg      [STEPS-1:0] step_q;
      reg [INDEX_BITS-1:0] turn_q;

      wire moves_on = (step & is_over) != 0;

      assign {step, turn} = {step_q, turn_q};

      always @(posedge clk) begin
        if (go) turn_q <= moves_on ? {INDEX_BITS{1'b0}} : turn_q + 1'b1;
        if (go && moves_on) step_q <= {step_q[STEPS-2:0], step_q[STEPS-1]};
        if (rst) {step_q, turn_q} <= {{STEPS - 1{1'b0}}, 1'b1, {INDEX_BITS{1'b0}}};
      end
    end

    if (INTERVAL == 1) begin : g_every_cycle
      assign is_due = 1'b1;
    end else begin : g_interval
      localparam        BITS = $clog2(INTERVAL);
      localparam [31:0] GAP  = INTERVAL - 1;

      reg [BITS-1:0] left_q;
      reg            is_due_q;

      assign is_due = is_due_q;

      always @(posedge clk) begin
        if (advance) begin
          left_q   <= is_due_q ? GAP[BITS-1:0] : left_q - 1'b1;
          is_due_q <= is_due_q ? !go : left_q == 1;
        end
        if (rst) is_due_q <= 1'b1;
      end
    end

    if (WORDS == 0) begin : g_no_memory
      assign {is_closed, wiping, wipe_address} = 3'b000;

      wire unused_drained = drained;
    end else begin : g_wipe
      reg  is_used_q, is_closed_q, wiping_q;
      wire is_last;

      initial {is_used_q, is_closed_q, wiping_q} = 3'b010;

      assign {is_closed, wiping} = {is_closed_q, wiping_q};

      always @(posedge clk) begin
        if (item) is_used_q <= 1'b1;
        if (in_ready && is_end) is_closed_q <= 1'b1;
        if (drained && is_closed_q) wiping_q <= 1'b1;
        if (wiping_q && is_last) {is_closed_q, wiping_q} <= 2'b00;
        if (rst) {is_closed_q, wiping_q} <= {2{is_used_q || item}};
      end

      olympus_row_counter #(.ROWS(WORDS)) u_address (
        .clk  (clk),
        .rst  (rst),
        .step (wiping_q),
        .row  (wipe_address),
        .last (is_last)
      );
    end
  endgenerate

endmodule

`default_nettype wire
