// Lets the elements of a marked stream out only in whole groups, so that no mark falls within one.
//
// What is left of a batch stays for the next, also from run to run, and its mark goes ahead. Before a
// mark that ends the stream, zeros complete the last group.
// Latency: three cycles after a group's last element. Throughput: one element a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_regroup #(
  parameter WIDTH = 8,   // without the mark, which is the top bit
  parameter GROUP = 6,
  parameter DEPTH = 32,  // as for olympus_fifo
  parameter BLOCK = 0    // as for olympus_fifo
) (
  input  wire           clk,
  input  wire           rst,

  input  wire           in_valid,
  output wire           in_ready,
  input  wire [WIDTH:0] in_data,

  output wire           out_valid,
  input  wire           out_ready,
  output wire [WIDTH:0] out_data
);

  localparam LEGAL = WIDTH >= 1 && GROUP >= 2 && DEPTH >= GROUP && DEPTH == 1 << $clog2(DEPTH)
    && (BLOCK == 0 || BLOCK == 1);

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  // A mark has been taken, and waits for the whole groups before it; a group has been begun
  reg                      marking_q, ends_q, is_begun_q;
  wire                     has_room, has_element, has_group, fills, empties, unused_full;
  wire         [WIDTH-1:0] element;
  wire   [$clog2(DEPTH):0] unused_level;
  wire [$clog2(GROUP)-1:0] unused_in_place, unused_out_place;

  wire padding = marking_q && ends_q && is_begun_q;
  wire offered = padding || (in_valid && !in_data[WIDTH] && !marking_q);
  wire stored  = offered && has_room;
  wire given   = has_element && has_group && out_ready;
  wire is_mark = marking_q && !padding && !has_group;

  assign in_ready  = has_room && !marking_q;
  assign out_valid = is_mark || (has_element && has_group);
  assign out_data  = is_mark ? {1'b1, {WIDTH{ends_q}}} : {1'b0, element};

  always @(posedge clk) begin
    if (in_valid && in_ready) {marking_q, ends_q} <= {in_data[WIDTH], in_data[0]};
    if (is_mark && out_ready) marking_q <= 1'b0;
    if (stored) is_begun_q <= !fills;
    if (rst) {marking_q, is_begun_q} <= 2'b00;
  end

  olympus_fifo #(.WIDTH(WIDTH), .DEPTH(DEPTH), .BLOCK(BLOCK)) u_elements (
    .clk       (clk),
    .rst       (rst),
    .in_valid  (offered),
    .in_ready  (has_room),
    .in_data   (marking_q ? {WIDTH{1'b0}} : in_data[WIDTH-1:0]),
    .out_valid (has_element),
    .out_ready (has_group && out_ready),
    .out_data  (element),
    .level     (unused_level)
  );

  olympus_row_counter #(.ROWS(GROUP)) u_stored (
    .clk  (clk),
    .rst  (rst),
    .step (stored),
    .row  (unused_in_place),
    .last (fills)
  );

  olympus_row_counter #(.ROWS(GROUP)) u_given (
    .clk  (clk),
    .rst  (rst),
    .step (given),
    .row  (unused_out_place),
    .last (empties)
  );

  olympus_tokens #(.MOST(DEPTH / GROUP + 2)) u_groups (
    .clk  (clk),
    .rst  (rst),
    .give (stored && fills),
    .take (given && empties),
    .any  (has_group),
    .full (unused_full)
  );

endmodule

`default_nettype wire
