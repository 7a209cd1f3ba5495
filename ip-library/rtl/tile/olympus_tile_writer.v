// Writes a tile: joins the bursts of olympus_tile_bursts with the words of a pipeline that cannot
// be stopped, and gives `done` once the memory has answered them all.
//
// The outputs of the data channel are zero while it is not valid, so that those of several tiles can
// be joined by OR. Throughput: one word a cycle, and a burst every two.

`timescale 1ns / 1ps
`default_nettype none

module olympus_tile_writer #(
  parameter WIDTH     = 64,
  parameter UNDER_WAY = 8    // as for olympus_catch
) (
  input  wire               clk,
  input  wire               rst,

  input  wire               start,
  output wire               done,

  input  wire               has_bursts,
  input  wire               burst_valid,
  output wire               burst_ready,
  input  wire         [7:0] burst_len,

  output wire               room,
  input  wire               in_valid,
  input  wire   [WIDTH-1:0] in_data,
  // Otherwise the memory keeps its word
  input  wire               in_is_new,

  output wire               awvalid,
  input  wire               awready,
  output wire               wvalid,
  input  wire               wready,
  output wire   [WIDTH-1:0] wdata,
  output wire [WIDTH/8-1:0] wstrb,
  output wire               wlast,
  input  wire               bvalid
);

  localparam LEGAL = WIDTH >= 8 && WIDTH % 8 == 0 && UNDER_WAY >= 1 && UNDER_WAY <= 16;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  wire             has_room_for_len, has_len, has_word, is_new;
  wire       [7:0] len;
  wire [WIDTH-1:0] word;
  wire       [3:0] unused_level;
  reg        [7:0] beat_q, unanswered_q;
  reg              waiting_q, is_noted_q;

  // A burst's length is noted first, since its data must not wait for the address to be taken.
  wire notes = burst_valid && !is_noted_q && !unanswered_q[7];
  wire sends = wvalid && wready;

  assign awvalid     = is_noted_q;
  assign burst_ready = is_noted_q && awready;
  assign wvalid      = has_len && has_word;
  assign wdata       = wvalid ? word : 0;
  assign wstrb       = {(WIDTH / 8){wvalid && is_new}};
  assign wlast       = wvalid && beat_q == len;
  assign done        = waiting_q && !has_bursts && unanswered_q == 0;

  always @(posedge clk) begin
    is_noted_q   <= is_noted_q ? !awready : notes && has_room_for_len;
    waiting_q    <= start || (waiting_q && !done);
    unanswered_q <= unanswered_q + {7'd0, burst_ready} - {7'd0, waiting_q && bvalid};
    if (sends) beat_q <= wlast ? 8'd0 : beat_q + 8'd1;
    if (rst) {is_noted_q, waiting_q, unanswered_q, beat_q} <= 18'd0;
  end

  olympus_fifo #(.WIDTH(8), .DEPTH(8)) u_lens (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (notes),
    .in_ready  (has_room_for_len),
    .in_data   (burst_len),
    .out_valid (has_len),
    .out_ready (sends && wlast),
    .out_data  (len),
    .level     (unused_level)
  );

  olympus_catch #(.WIDTH(WIDTH + 1), .DEPTH(32), .UNDER_WAY(UNDER_WAY)) u_words (
    .clk       (clk),
    .rst       (rst),
    .room      (room),
    .in_valid  (in_valid),
    .in_data   ({in_is_new, in_data}),
    .out_valid (has_word),
    .out_ready (sends),
    .out_data  ({is_new, word})
  );

endmodule

`default_nettype wire
