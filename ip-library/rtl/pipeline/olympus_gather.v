// Merges several streams into one, and keeps the order of each.
//
// A blocking gather takes TURN elements from each input in turn. The other kind takes from any that
// has one, starting after the last that it served. An input that has reached a mark is passed over;
// when all have, one mark goes on, and the next turn is input 0's.
// Latency: one cycle. Throughput: one element a cycle.

`timescale 1ns / 1ps
`default_nettype none

module olympus_gather #(
  parameter WIDTH    = 33,  // with the mark
  parameter INPUTS   = 3,
  parameter MARKED   = 1,   // 1 if the top bit is a mark
  parameter BLOCKING = 0,
  parameter TURN     = 1
) (
  input  wire                    clk,
  input  wire                    rst,

  input  wire       [INPUTS-1:0] in_valid,
  output wire       [INPUTS-1:0] in_ready,
  input  wire [INPUTS*WIDTH-1:0] in_data,

  output wire                    out_valid,
  input  wire                    out_ready,
  output wire        [WIDTH-1:0] out_data
);

  localparam LEGAL = WIDTH >= 1 && INPUTS >= 1 && (MARKED == 0 || MARKED == 1)
    && (BLOCKING == 0 || BLOCKING == 1) && TURN >= 1;

  generate if (!LEGAL) begin : g_illegal
    parameters_must_be_LEGAL u_error ();
  end endgenerate

  // Ones for the input whose turn it is, and for those above it
  reg  [INPUTS-1:0] due_q;
  reg               valid_q;
  reg   [WIDTH-1:0] data_q;
  wire [INPUTS-1:0] at_mark;
  wire  [WIDTH-1:0] data;
  wire              turn_ends;

  wire [INPUTS-1:0] eligible = ~at_mark & (BLOCKING != 0 ? {INPUTS{1'b1}} : in_valid);
  wire [INPUTS-1:0] first    = (eligible & due_q) != 0 ? eligible & due_q : eligible;
  wire [INPUTS-1:0] chosen   = first & -first;

  wire advance     = out_ready || !valid_q;
  wire all_at_mark = &at_mark;
  wire has_element = (chosen & in_valid) != 0;

  assign in_ready  = {INPUTS{advance}} & (chosen | {INPUTS{all_at_mark}});
  assign out_valid = valid_q;
  assign out_data  = data_q;

  always @(posedge clk) begin
    if (advance) begin
      valid_q <= has_element || all_at_mark;
      data_q  <= data;
      if (has_element) due_q <= turn_ends ? -chosen ^ chosen : -chosen;
      if (all_at_mark) due_q <= 0;
    end
    if (rst) begin
      valid_q <= 1'b0;
      due_q   <= 0;
    end
  end

  genvar number;
  generate
    for (number = 0; number < INPUTS; number = number + 1) begin : g_input
      assign at_mark[number] = MARKED != 0 && in_valid[number] && in_data[number*WIDTH+WIDTH-1];
    end
  endgenerate

  olympus_select #(.COUNT(INPUTS), .WIDTH(WIDTH)) u_data (
    .select  (chosen | {{INPUTS - 1{1'b0}}, all_at_mark}),
    .choices (in_data),
    .chosen  (data)
  );

  localparam ROWS = BLOCKING != 0 ? TURN : 1;

  wire [(ROWS > 1 ? $clog2(ROWS) : 1)-1:0] unused_place;

  olympus_row_counter #(.ROWS(ROWS)) u_turn (
    .clk  (clk),
    .rst  (rst),
    .step (advance && has_element),
    .row  (unused_place),
    .last (turn_ends)
  );

endmodule

`default_nettype wire
