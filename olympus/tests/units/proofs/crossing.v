// A FIFO between two clocks loses, repeats, changes and reorders no word, whenever either clock
// ticks and whenever a reset comes. Each reset reaches the other side.
//
// The inputs are free, and the words count up from each reset. No output may ever rise.

module crossing #(
  parameter DEPTH  = 2,
  parameter INWARD = 1   // from the bus to the unit
) (
  input  wire bus_clk,
  input  wire own_clk,
  input  wire rst,
  input  wire in_valid,
  input  wire out_ready,
  output wire gives_a_wrong_word,
  output wire withdraws_a_word,
  output wire misses_a_reset
);

  localparam WIDTH = $clog2(DEPTH) + 1;

  wire             bus_rst, own_rst, in_ready, out_valid;
  wire [WIDTH-1:0] out_data;
  reg    [WIDTH:0] sent = 0, taken = 0;
  reg              stalled = 0, was_reset = 0, is_under_way = 0;

  wire in_clk  = INWARD ? bus_clk : own_clk, in_rst  = INWARD ? bus_rst : own_rst;
  wire out_clk = INWARD ? own_clk : bus_clk, out_rst = INWARD ? own_rst : bus_rst;

  olympus_clock_reset u_reset (.bus_clk, .rst, .bus_rst, .own_clk, .own_rst);

  olympus_clock_fifo #(.WIDTH(WIDTH), .DEPTH(DEPTH)) u_fifo (
    .in_clk, .in_rst, .in_valid, .in_ready, .in_data(sent[WIDTH-1:0]),
    .out_clk, .out_rst, .out_valid, .out_ready, .out_data
  );

  always @(posedge in_clk) sent <= in_rst ? 0 : sent + (in_valid && in_ready);

  always @(posedge out_clk) begin
    taken   <= out_rst ? 0 : taken + (out_valid && out_ready);
    stalled <= !out_rst && out_valid && !out_ready;
  end

  // What a unit gets just before its reset arrives does not matter.
  wire is_awaited = !own_rst && (is_under_way || bus_rst && !was_reset);
  wire matters    = !out_rst && !is_awaited;

  always @($global_clock) {was_reset, is_under_way} <= {bus_rst, is_awaited};

  assign gives_a_wrong_word = matters && out_valid && (taken == sent || out_data != taken[WIDTH-1:0]);
  assign withdraws_a_word   = matters && stalled && !out_valid;
  assign misses_a_reset     = !bus_rst && (is_awaited || own_rst);

endmodule

// Stands in front of each synchroniser: a bit that has only just changed is seen as old or as new.
module unsettled #(
  parameter WIDTH = 1
) (
  input  wire [WIDTH-1:0] in,
  output wire [WIDTH-1:0] seen
);

  reg  [WIDTH-1:0] old = 0;
  wire [WIDTH-1:0] is_late = $anyseq;

  always @($global_clock) old <= in;

  assign seen = is_late & old | ~is_late & in;

endmodule
